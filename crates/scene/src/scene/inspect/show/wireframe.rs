//! The edges of the visible triangles.

use glam::{Mat4, Vec3, Vec4};
use goldraster_base::Result;
use goldraster_core::{Blend, Compare, Pass, Primitives, State, Topology, Vec3s, Vec4s};

use super::diagram::{Diagram, node_color};
use crate::scene::{Draw, Stage};
use crate::{Camera, Mesh, Targets, Unlit};

/// Laid over the picture, so that the lines stand out.
const VEIL: Vec4 = Vec4::new(0.0, 0.0, 0.0, 0.7);

/// Draws every triangle again over the finished picture, whose depth hides what lies behind.
pub fn draw(stage: &Stage, targets: &mut Targets) -> Result<Diagram> {
    let most = stage.list.shown().map(|draw| draw.mesh.primitives().len()).max();
    let corners: Vec<u32> = (0..3 * most.unwrap_or(0) as u32).collect();
    let screen = Mesh::screen();
    let mut pass = Pass::new();
    let veil = State::new().blend(Blend::NORMAL).depth_test(Compare::Always).depth_write(false);
    Unlit { color: VEIL, ..Unlit::default() }.draw(
        &mut pass,
        &screen,
        Mat4::IDENTITY,
        &Camera::IDENTITY,
        veil,
    );
    for draw in stage.list.shown() {
        record(&mut pass, draw, stage.placer(draw)?, &corners);
    }
    let target = stage.render(targets)?;
    pass.render(target)?;
    Ok(Diagram { picture: target.to_image().opaque(), legend: Vec::new() })
}

/// `corners` counts from 0. A corner's number tells its vertex, and also its place in its triangle.
fn record<'a>(
    pass: &mut Pass<'a>,
    draw: &'a Draw,
    place: impl Fn(usize) -> Vec4 + Send + Sync + 'a,
    corners: &'a [u32],
) {
    let mesh = draw.mesh;
    let color = node_color(draw.node);
    let (topology, each) = match mesh.topology() {
        Topology::Points => (Topology::Points, 1),
        Topology::Lines | Topology::LineStrip => (Topology::Lines, 2),
        _ => (Topology::Triangles, 3),
    };
    let depth_test = match draw.state.depth_test {
        Compare::Less => Compare::LessEqual,
        Compare::Greater => Compare::GreaterEqual,
        Compare::NotEqual => Compare::Always,
        inclusive => inclusive,
    };
    let state =
        State { blend: Blend::NORMAL, alpha_test: None, color_mask: [true; 4], ..draw.state };
    let state = State { stencil: None, back_stencil: None, alpha_to_coverage: false, ..state };
    pass.draw(
        Primitives::new(topology, &corners[..each * mesh.primitives().len()]),
        state.depth_test(depth_test).depth_write(false),
        move |&number| {
            let primitive = number as usize / each;
            let corner = number as usize % each;
            let at = mesh.topology().corners(primitive)[corner];
            let vertex = mesh.indices().map_or(at, |indices| indices[at] as usize);
            // A line or point is all edge.
            let barycentrics = if each == 3 { Vec3::AXES[corner] } else { Vec3::ZERO };
            (place(vertex), barycentrics)
        },
        #[inline(always)]
        move |barycentrics| line(**barycentrics, color),
    );
}

/// Opaque on the nearest edge, and clear a pixel away from it.
#[inline(always)]
fn line(barycentrics: Vec3s, color: Vec3) -> Vec4s {
    let dx = barycentrics.ddx();
    let dy = barycentrics.ddy();
    let pixels = barycentrics / (dx * dx + dy * dy).max(f32::MIN_POSITIVE).sqrt();
    Vec3s::from(color).extend((1.1 - pixels.x.min(pixels.y).min(pixels.z)).saturate())
}
