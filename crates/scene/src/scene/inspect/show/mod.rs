//! Views of a scene that show why its picture is wrong.

mod depth;
mod diagram;
mod light;
mod overdraw;
mod surface;
mod wireframe;

use goldraster_base::Result;

use crate::scene::{Content, Targets, frame};
pub use diagram::Diagram;
pub use surface::nodes_seen;

/// What [`Scene::show`](crate::Scene::show) draws in place of the colours.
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
    /// The light alone: every surface as matt white.
    Light,
    /// A chequer whose squares are the lightmap's texels.
    Texels,
}

names! {
    Show, "view": Depth = "depth", Normals = "normals", Uv = "uv", Overdraw = "overdraw",
    Wireframe = "wireframe", Nodes = "nodes", Light = "light", Texels = "texels"
}

impl Show {
    pub(crate) fn draw(self, content: &Content) -> Result<Diagram> {
        let mut targets = Targets::new();
        let stage = frame::stage(content, &mut targets)?;
        match self {
            Self::Depth => depth::draw(&stage, &mut targets),
            Self::Normals => surface::normals(&stage),
            Self::Uv => surface::uv(&stage),
            Self::Overdraw => overdraw::draw(&stage),
            Self::Wireframe => wireframe::draw(&stage, &mut targets),
            Self::Nodes => surface::nodes(content, &stage),
            Self::Light => light::light(&stage),
            Self::Texels => light::texels(&stage),
        }
    }
}
