//! A frame as plain data: its passes, and the draws of each.

use glam::{Affine3, Mat4, UVec2, Vec4};
use goldraster_core::State;

use crate::scene::material::Material;
use crate::scene::render_target::RenderTarget;
use crate::{Camera, Harmonics, Lighting, Mesh, Tone};

/// One pass: its targets may be cleared, and then these are drawn on them in order.
pub(crate) struct DrawList<'a> {
    /// The target that the pass is run for, and its place among the scene's render targets.
    pub render_target: &'a RenderTarget,
    pub index: usize,
    /// All of its targets, each with its place. Depth and stencil are the first's.
    pub targets: Vec<(usize, &'a RenderTarget)>,
    pub size: UVec2,
    pub clears: bool,
    pub draws: Vec<Draw<'a>>,
    /// For a frame's last pass: what earlier ones drew on its render target since that was cleared.
    pub kept: Vec<Draw<'a>>,
}

impl<'a> DrawList<'a> {
    /// Every draw that the render target shows once this pass has run.
    pub fn shown(&self) -> impl Iterator<Item = &Draw<'a>> {
        self.kept.iter().chain(&self.draws)
    }

    /// Which of the targets a render target is.
    pub fn slot_of(&self, render_target: usize) -> Option<usize> {
        self.targets.iter().position(|&(index, _)| index == render_target)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Draw<'a> {
    /// The node's place in the file.
    pub node: usize,
    pub mesh: &'a Mesh,
    /// Where the mesh starts in the node's, if it is only a piece of that.
    pub first_primitive: usize,
    pub material: &'a Material,
    pub world: Mat4,
    pub lightmap_rect: Vec4,
    pub lightmap_scale: f32,
    pub is_moving: bool,
    pub tone: Tone,
    pub camera: Camera,
    /// The material's state, fitted to this mesh, the camera and the size of the pass.
    pub state: State,
}

impl Draw<'_> {
    /// From the mesh to clip space, to the bit as the built-in shaders have it.
    pub fn to_clip(self) -> Mat4 {
        self.camera.to_clip(self.world)
    }

    /// What the probes give at the middle of a moving mesh that takes baked light, and their
    /// shadow mask.
    pub fn probe(&self, lighting: &Lighting) -> Option<(Harmonics, Vec4)> {
        let bounds = (self.is_moving && self.lightmap_scale > 0.0).then(|| self.mesh.bounds())?;
        lighting.probes.with_shadows_at(
            Affine3::from_mat4(self.world).transform_point3(bounds.min.midpoint(bounds.max)),
        )
    }
}
