//! All the samples of a bake, on the atlas that they belong to.

use std::sync::OnceLock;

use crate::atlas::Atlas;
use crate::block::TexelBlock;
use crate::canvas::Canvas;
use crate::light::Scenery;
use crate::links::Links;
use crate::survey::Survey;

pub(crate) struct Estimate {
    pub canvas: Canvas,
    pub blocks: Vec<TexelBlock>,
    /// Made when they are first needed, as is the survey of the present epoch.
    pub links: OnceLock<Links>,
    pub survey: Option<Survey>,
}

impl Estimate {
    pub fn new(atlas: Atlas, is_directional: bool) -> Self {
        let canvas = Canvas::new(atlas);
        let blocks = TexelBlock::all(&canvas, is_directional);
        Self { canvas, blocks, links: OnceLock::new(), survey: None }
    }

    pub fn links(&self, scenery: &Scenery) -> &Links {
        self.links.get().unwrap_or_else(|| {
            // Not made within the lock, since a waiting thread may be given a task that asks again.
            let links = Links::new(scenery, &self.canvas);
            self.links.get_or_init(|| links)
        })
    }
}
