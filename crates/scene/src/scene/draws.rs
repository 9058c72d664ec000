//! A frame as plain data: its passes, and the draws of each.

use glam::{Affine3, Mat4, UVec2, Vec4};
use rayon::prelude::*;

use super::Scene;
use super::canvas::Canvas;
use super::material::Material;
use super::node::{Node, Role};
use super::passes::Step;
use super::workload::check_draws;
use crate::description;
use crate::{Camera, Compare, Harmonics, Lighting, Mesh, Rect, Result, State};

/// Fewer nodes than this are not worth handing to another thread.
const NODES_PER_JOB: usize = 256;

/// One pass: its targets may be cleared, and then these are drawn on them in order.
pub(crate) struct DrawList<'a> {
    /// The target that the pass is run for, and its place among the scene's canvases.
    pub canvas: &'a Canvas,
    pub index: usize,
    /// All of its targets, each with its place. Depth and stencil are the first's.
    pub targets: Vec<(usize, &'a Canvas)>,
    pub size: UVec2,
    pub clears: bool,
    pub draws: Vec<Draw<'a>>,
    /// For a frame's last pass: what earlier ones drew on its canvas since that was cleared.
    pub kept: Vec<Draw<'a>>,
}

impl<'a> DrawList<'a> {
    /// Every draw that the canvas shows once this pass has run.
    pub fn shown(&self) -> impl Iterator<Item = &Draw<'a>> {
        self.kept.iter().chain(&self.draws)
    }

    /// Which of the targets a canvas is.
    pub fn slot_of(&self, canvas: usize) -> Option<usize> {
        self.targets.iter().position(|&(index, _)| index == canvas)
    }
}

#[derive(Clone, Copy)]
pub struct Draw<'a> {
    /// The node's place in the file.
    pub node: usize,
    pub mesh: &'a Mesh,
    pub material: &'a Material,
    pub world: Mat4,
    pub lightmap_rect: Vec4,
    pub is_moving: bool,
    pub camera: Camera,
    /// The material's state, fitted to this mesh, the camera and the size of the pass.
    pub state: State,
}

impl Draw<'_> {
    /// From the mesh to clip space, to the bit as the built-in shaders have it.
    pub fn to_clip(self) -> Mat4 {
        self.camera.to_clip(self.world)
    }

    /// What the probes give at the middle of a moving mesh.
    pub fn probe(&self, lighting: &Lighting) -> Option<Harmonics> {
        let bounds = self.is_moving.then(|| self.mesh.bounds())?;
        lighting
            .probes
            .at(Affine3::from_mat4(self.world).transform_point3(bounds.min.midpoint(bounds.max)))
    }
}

impl Scene {
    /// The passes that come before the last one that draws on `canvas`, and that one.
    pub(crate) fn frame(&self, canvas: usize) -> Result<(Vec<DrawList<'_>>, DrawList<'_>)> {
        let steps = self.steps(canvas);
        let nodes = self.nodes_within_limits(&steps)?;
        let lists = steps.iter().zip(nodes).map(|(step, nodes)| self.draw_list(step, &nodes));
        let mut lists = lists.collect::<Result<Vec<_>>>()?;
        check_draws(&lists)?;
        let mut last = lists.pop().expect("a frame has a pass");
        (last.index, last.canvas) = (canvas, &self.canvases[canvas]);
        if !last.clears {
            let earlier: Vec<_> =
                lists.iter().filter(|list| list.slot_of(canvas).is_some()).collect();
            let cleared = earlier.iter().rposition(|list| list.clears).unwrap_or(0);
            last.kept = earlier[cleared..].iter().flat_map(|list| list.draws.clone()).collect();
        }
        Ok((lists, last))
    }

    /// The camera of a canvas, unless a pass has its `own`.
    pub(super) fn camera_of(
        &self,
        canvas: usize,
        own: Option<description::Camera>,
    ) -> Result<Camera> {
        let canvas = &self.canvases[canvas];
        match (own.or(canvas.camera), self.fixed_camera) {
            (None, Some(fixed)) => Ok(fixed),
            (own, _) => {
                own.unwrap_or(self.camera).fit(canvas.written_size, canvas.size(self.output_size))
            }
        }
    }

    fn draw_list(&self, step: &Step, nodes: &[usize]) -> Result<DrawList<'_>> {
        let index = step.targets[0];
        let (canvas, camera) = (&self.canvases[index], self.camera_of(index, step.camera)?);
        let draws = (nodes.par_iter().with_min_len(NODES_PER_JOB))
            .map(|&number| (number, &self.nodes[number]))
            .filter(|(_, node)| node.visible)
            .filter_map(|(number, node)| self.draw(number, node, canvas, camera))
            .flat_map_iter(|draw| self.parts_of(draw))
            .filter(|draw| {
                draw.material.moves_vertices() || draw.camera.may_see(draw.mesh, draw.world)
            });
        Ok(DrawList {
            canvas,
            index,
            targets: step.targets.iter().map(|&index| (index, &self.canvases[index])).collect(),
            size: canvas.size(self.output_size),
            clears: step.clears,
            draws: draws.collect(),
            kept: Vec::new(),
        })
    }

    /// A node that places a model with its own materials has a draw for each of its parts.
    pub(super) fn parts_of<'a>(&'a self, whole: Draw<'a>) -> impl Iterator<Item = Draw<'a>> {
        let parts = self.assets.placed.parts(&self.nodes[whole.node], whole.world);
        let draws = parts.into_iter().flatten().map(move |part| {
            let (mesh, material) = (&self.assets.meshes[part.mesh], &self.materials[part.material]);
            let world = (whole.world.as_dmat4() * part.world.as_dmat4()).as_mat4();
            Draw { mesh, material, world, state: material.state.front(whole.camera.front), ..whole }
        });
        draws.chain(parts.is_none().then_some(whole))
    }

    pub(super) fn draw(
        &self,
        number: usize,
        node: &Node,
        canvas: &Canvas,
        camera: Camera,
    ) -> Option<Draw<'_>> {
        let (mesh, material) = (node.mesh?, &self.materials[node.material]);
        let fit = |rect| scaled(rect, canvas.written_size, canvas.size(self.output_size));
        let mut draw = Draw {
            node: number,
            mesh: &self.assets.meshes[mesh.index],
            material,
            world: node.world,
            lightmap_rect: node.lightmap_rect,
            is_moving: node.role == Role::Moving,
            camera,
            state: material.state,
        };
        draw.state.viewport = draw.state.viewport.map(fit);
        draw.state.scissor = draw.state.scissor.map(fit);
        if mesh.is_screen {
            (draw.world, draw.camera) = (Mat4::IDENTITY, Camera::IDENTITY);
            (draw.state.depth_test, draw.state.depth_write) = (Compare::Always, false);
        }
        draw.state.front = draw.camera.front;
        let is_empty = draw.state.viewport.is_some_and(|area| area.width == 0 || area.height == 0);
        (!is_empty).then_some(draw)
    }
}

/// The same part of a target that has grown `from` one size `to` another. Each edge is rounded by
/// itself, so that rectangles that touched still do.
fn scaled(rect: Rect, from: UVec2, to: UVec2) -> Rect {
    let span = |start: i32, length: u32, axis: usize| {
        let scale = f64::from(to[axis]) / f64::from(from[axis]);
        let [start, end] =
            [start, start + length as i32].map(|edge| (f64::from(edge) * scale + 0.5).floor());
        (start as i32, (end - start) as u32)
    };
    let ((x, width), (y, height)) = (span(rect.x, rect.width, 0), span(rect.y, rect.height, 1));
    Rect { x, y, width, height }
}
