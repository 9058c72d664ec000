//! Views of a scene that show why its picture is wrong.

mod depth;
mod overdraw;
mod surface;
mod wireframe;

use glam::{Vec3, vec3};
use rayon::prelude::*;

use crate::scene::DrawList;
use crate::{Format, Image, Pass, Result, Scene, Target, Targets};
use goldraster_base::to_byte;

pub(super) use surface::nodes_seen;

/// Where nothing is drawn.
const BACKDROP: Vec3 = vec3(0.04, 0.05, 0.1);

/// What [`Scene::show`] draws in place of the colours.
///
/// ```
/// # std::env::set_current_dir("../..").unwrap();
/// use goldraster::{Scene, Show};
///
/// let diagram = Scene::open("scenes/features/sun.toml")?.show(Show::Normals)?;
/// assert_eq!(diagram.legend[0], ([255, 128, 128], "faces +x".into()));
/// # Ok::<(), goldraster::Error>(())
/// ```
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

names! {
    Show, "view": Depth = "depth", Normals = "normals", Uv = "uv", Overdraw = "overdraw",
    Wireframe = "wireframe", Nodes = "nodes"
}

/// A diagnostic picture, and what its colours mean.
#[derive(Clone, Debug, PartialEq)]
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
