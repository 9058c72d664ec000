//! Views of a scene that show why its picture is wrong.

mod depth;
mod overdraw;
mod surface;
mod wireframe;

use std::fmt;
use std::str::FromStr;

use glam::{Vec3, vec3};
use rayon::prelude::*;

use crate::scene::{DrawList, suggest};
use crate::texture::to_byte;
use crate::{Error, Format, Image, Pass, Result, Scene, Target, Targets};

pub(super) use surface::nodes_seen;

/// Where nothing is drawn.
const BACKDROP: Vec3 = vec3(0.04, 0.05, 0.1);

/// What [`Scene::show`] draws in place of the colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Show {
    /// The depth buffer, from white for the nearest to dark grey for the farthest.
    Depth,
    /// The normal that lighting uses, in the world: x, y and z as red, green and blue.
    Normals,
    /// Texture coordinates: u as red and v as green, over a checker of eighths.
    Uv,
    /// How many fragments cover each pixel, hidden ones included.
    Overdraw,
    /// The edges of the visible triangles, over the dimmed picture.
    Wireframe,
    /// A colour for each node.
    Nodes,
}

/// A diagnostic picture, and what its colours mean.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Diagram {
    /// Opaque, and of the scene's size.
    pub picture: Image,
    /// Red, green and blue bytes, each with its meaning.
    pub legend: Vec<([u8; 3], String)>,
}

impl Scene {
    /// Draws a diagnostic view of the picture.
    pub fn show(&self, show: Show) -> Result<Diagram> {
        let mut targets = Targets::new();
        let stage = self.stage(&mut targets)?;
        match show {
            Show::Depth => depth::draw(&stage, &mut targets),
            Show::Normals => surface::normals(&stage),
            Show::Uv => surface::uv(&stage),
            Show::Overdraw => overdraw::draw(&stage),
            Show::Wireframe => wireframe::draw(&stage, &mut targets),
            Show::Nodes => surface::nodes(self, &stage),
        }
    }
}

impl Show {
    /// Every view.
    pub const ALL: &[Self] =
        &[Self::Depth, Self::Normals, Self::Uv, Self::Overdraw, Self::Wireframe, Self::Nodes];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Depth => "depth",
            Self::Normals => "normals",
            Self::Uv => "uv",
            Self::Overdraw => "overdraw",
            Self::Wireframe => "wireframe",
            Self::Nodes => "nodes",
        }
    }
}

impl fmt::Display for Show {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Show {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let all = || Self::ALL.iter().copied();
        all().find(|show| show.name() == name).ok_or_else(|| {
            Error::new(format!("there is no view `{name}`"))
                .help(suggest(name, all().map(Self::name)))
        })
    }
}

impl Diagram {
    fn new(picture: Image, legend: impl IntoIterator<Item = (Vec3, impl Into<String>)>) -> Self {
        let entry =
            |(color, meaning): (Vec3, _)| (color.to_array().map(to_byte), Into::into(meaning));
        Self { picture: picture.opaque(), legend: legend.into_iter().map(entry).collect() }
    }
}

/// Runs a pass on a new target with the size and depth of `list`'s, and one sample a pixel.
fn run(pass: &Pass, list: &DrawList, format: Format, clear: Vec3) -> Result<Image> {
    let mut target = Target::with_format(list.size.x, list.size.y, format, 1)?;
    target.clear(clear.extend(1.0), list.canvas.clear_depth);
    pass.render(&mut target)?;
    Ok(target.to_image())
}

/// A picture from a value for each pixel.
fn paint<T: Sync>(
    list: &DrawList,
    values: &[T],
    color: impl Fn(&T) -> Vec3 + Sync,
) -> Result<Image> {
    let pixels: Vec<_> =
        values.par_iter().map(|value| color(value).extend(1.0).to_array().map(to_byte)).collect();
    Image::from_rgba8(list.size.x, list.size.y, pixels.into_flattened())
}

/// A bright colour for a node, far in hue from those of the nodes just before and after it.
fn node_color(node: usize) -> Vec3 {
    let hue = (node as f64 * 0.618_033_988_749_895 + 0.55).fract() as f32;
    let pure = ((hue + vec3(1.0, 2.0 / 3.0, 1.0 / 3.0)).fract() * 6.0 - 3.0).abs() - 1.0;
    let paleness = [0.3, 0.15, 0.5][node % 3];
    pure.clamp(Vec3::ZERO, Vec3::ONE).lerp(Vec3::ONE, paleness) * 0.95
}
