//! The targets that a scene's canvases are drawn in.

use std::collections::BTreeMap;

use super::draws::DrawList;
use crate::{Image, Result, Target};

/// Memory for [`Scene::render_on`](super::Scene::render_on) to draw in. Nothing in it affects the
/// next frame.
///
/// ```
/// # std::env::set_current_dir("../..").unwrap();
/// let scene = goldraster::Scene::open("scenes/features/triangle.toml")?;
/// let mut targets = goldraster::Targets::new();
/// for _ in 0..3 {
///     assert_eq!(scene.render_on(&mut targets)?, scene.render()?);
/// }
/// # Ok::<(), goldraster::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Targets {
    by_canvas: Vec<Option<Target>>,
    /// The last picture of each canvas, whose memory serves again once its user has dropped it.
    pub(super) pictures: BTreeMap<usize, Image>,
}

impl Targets {
    /// Holds nothing until the first frame.
    pub fn new() -> Self {
        Self::default()
    }

    /// The targets of a pass, in order, cleared if it clears.
    pub(super) fn ready(&mut self, list: &DrawList) -> Result<Vec<&mut Target>> {
        for &(index, canvas) in list.targets.iter().filter(|_| list.clears) {
            let (width, height, format, samples) =
                (list.size.x, list.size.y, canvas.format, canvas.samples);
            let fits = |old: &Target| {
                (old.width(), old.height(), old.format(), old.samples())
                    == (width, height, format, samples)
            };
            self.by_canvas.resize_with(self.by_canvas.len().max(index + 1), || None);
            let slot = &mut self.by_canvas[index];
            let target = match slot.take().filter(fits) {
                Some(old) => slot.insert(old),
                None => slot.insert(Target::with_format(width, height, format, samples)?),
            };
            target.clear(canvas.clear, canvas.clear_depth);
        }
        let mut all: Vec<_> = self.by_canvas.iter_mut().map(Option::as_mut).collect();
        Ok(list.targets.iter().filter_map(|&(index, _)| all[index].take()).collect())
    }

    /// The target of a canvas that this frame has cleared.
    pub(super) fn get(&mut self, canvas: usize) -> &mut Target {
        self.by_canvas[canvas].as_mut().expect("a canvas is cleared before it is used")
    }
}
