//! From a scene's nodes to the draws of a frame.

use glam::{Affine3, Mat4, UVec2};
use goldraster_base::Result;
use goldraster_core::{Compare, Rect};
use rayon::prelude::*;

use super::draws::{Draw, DrawList};
use super::schedule::passes_for;
use super::workload::{check_draws, nodes_within_limits};
use crate::Camera;
use crate::scene::content::Content;
use crate::scene::node::{Node, Role};
use crate::scene::pass::PassPlan;
use crate::scene::render_target::RenderTarget;

/// Fewer nodes than this are not worth handing to another thread.
const NODES_PER_JOB: usize = 256;

/// The passes that come before the last one that draws on `render_target`, and that one.
pub fn draw_lists(
    content: &Content,
    render_target: usize,
) -> Result<(Vec<DrawList<'_>>, DrawList<'_>)> {
    let plans = passes_for(content, render_target);
    let nodes = nodes_within_limits(content, &plans)?;
    let lists = plans.iter().zip(nodes).map(|(plan, nodes)| draw_list(content, plan, &nodes));
    let mut lists = lists.collect::<Result<Vec<_>>>()?;
    check_draws(&lists)?;
    lists.iter_mut().for_each(cut_into_pieces);
    let mut last = lists.pop().expect("a frame has a pass");
    last.index = render_target;
    last.render_target = &content.render_targets[render_target];
    if !last.clears {
        let earlier: Vec<_> =
            lists.iter().filter(|list| list.slot_of(render_target).is_some()).collect();
        let cleared = earlier.iter().rposition(|list| list.clears).unwrap_or(0);
        last.kept = earlier[cleared..].iter().flat_map(|list| list.draws.clone()).collect();
    }
    Ok((lists, last))
}

fn draw_list<'a>(content: &'a Content, plan: &PassPlan, nodes: &[usize]) -> Result<DrawList<'a>> {
    let index = plan.targets[0];
    let render_target = &content.render_targets[index];
    let camera = content.camera_of(index, plan.camera)?;
    let draws = (nodes.par_iter().with_min_len(NODES_PER_JOB))
        .map(|&number| (number, &content.nodes[number]))
        .filter(|(_, node)| node.visible)
        .filter_map(|(number, node)| draw(content, number, node, render_target, camera))
        .flat_map_iter(|draw| parts_in_order(content, draw))
        .filter(|draw| {
            draw.material.moves_vertices() || draw.camera.may_see(draw.mesh, draw.world)
        });
    Ok(DrawList {
        render_target,
        index,
        targets: plan
            .targets
            .iter()
            .map(|&index| (index, &content.render_targets[index]))
            .collect(),
        size: render_target.size(content.output_size),
        clears: plan.clears,
        draws: draws.collect(),
        kept: Vec::new(),
    })
}

/// Replaces each draw of a large tile map by those of its pieces that the camera may see.
fn cut_into_pieces(list: &mut DrawList) {
    // A probe is chosen by the middle of the whole mesh.
    let may_be_cut =
        |draw: &Draw| draw.mesh.has_pieces() && !draw.is_moving && !draw.material.moves_vertices();
    if !list.draws.iter().any(may_be_cut) {
        return;
    }
    for whole in std::mem::take(&mut list.draws) {
        if !may_be_cut(&whole) {
            list.draws.push(whole);
            continue;
        }
        let pieces = whole.mesh.pieces(&|it| whole.camera.may_see_box(it, whole.world, 1.0));
        list.draws.extend(pieces.into_iter().map(|piece| Draw {
            mesh: piece.mesh,
            first_primitive: piece.first_primitive,
            ..whole
        }));
    }
}

/// As in the model's own scene, those that blend come last, the farthest from the eye first.
fn parts_in_order<'a>(content: &'a Content, whole: Draw<'a>) -> impl Iterator<Item = Draw<'a>> {
    let is_model = content.assets.placed.parts(&content.nodes[whole.node], whole.world).is_some();
    let blends = move |part: &Draw| is_model && !part.state.depth_write;
    let distance = |part: &Draw| {
        let bounds = part.mesh.bounds();
        let middle =
            Affine3::from_mat4(part.world).transform_point3(bounds.min.midpoint(bounds.max));
        middle.distance_squared(part.camera.eye)
    };
    let mut blended: Vec<_> = parts_of(content, whole).filter(blends).collect();
    blended.sort_by(|a, b| distance(b).total_cmp(&distance(a)));
    parts_of(content, whole).filter(move |part| !blends(part)).chain(blended)
}

/// A node that places a model with its own materials has a draw for each of its parts.
pub fn parts_of<'a>(content: &'a Content, whole: Draw<'a>) -> impl Iterator<Item = Draw<'a>> {
    let parts = content.assets.placed.parts(&content.nodes[whole.node], whole.world);
    let draws = parts.into_iter().flatten().map(move |part| {
        let mesh = &content.assets.meshes[part.mesh];
        let material = &content.materials[part.material];
        let world = (whole.world.as_dmat4() * part.world).as_mat4();
        let lightmap_scale = whole.lightmap_scale * part.lightmap_scale;
        Draw {
            mesh,
            material,
            world,
            lightmap_scale,
            state: material.state.front(whole.camera.front),
            ..whole
        }
    });
    draws.chain(parts.is_none().then_some(whole))
}

pub fn draw<'a>(
    content: &'a Content,
    number: usize,
    node: &Node,
    render_target: &RenderTarget,
    camera: Camera,
) -> Option<Draw<'a>> {
    let mesh = node.mesh?;
    let material = &content.materials[node.material];
    let fit =
        |rect| scaled(rect, render_target.written_size, render_target.size(content.output_size));
    let mut draw = Draw {
        node: number,
        mesh: &content.assets.meshes[mesh.index],
        first_primitive: 0,
        material,
        world: node.world,
        lightmap_rect: node.lightmap_rect,
        lightmap_scale: node.lightmap_scale,
        is_moving: node.role == Role::Moving,
        tone: render_target.tone,
        camera,
        state: material.state,
    };
    draw.state.viewport = draw.state.viewport.map(fit);
    draw.state.scissor = draw.state.scissor.map(fit);
    if mesh.is_screen {
        draw.world = Mat4::IDENTITY;
        draw.camera = Camera::IDENTITY;
        draw.state.depth_test = Compare::Always;
        draw.state.depth_write = false;
    }
    draw.state.front = draw.camera.front;
    let is_empty = draw.state.viewport.is_some_and(|area| area.width == 0 || area.height == 0);
    (!is_empty).then_some(draw)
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
    let (x, width) = span(rect.x, rect.width, 0);
    let (y, height) = span(rect.y, rect.height, 1);
    Rect { x, y, width, height }
}
