//! Views that colour whatever is seen at each pixel: its normal, its uv or its node.

use std::collections::BTreeSet;

use glam::{Mat3, Vec2, Vec3, Vec4, vec3};
use goldraster_base::{Image, Result};
use goldraster_core::{Flat, Format, Fragment, Pass, Texture, Vec3s, Vec4s};

use super::diagram::{BACKDROP, Diagram, node_color, paint, run, solid};
use crate::scene::{Content, Draw, Shader, Stage};
use crate::{Lighting, Lit};

goldraster_core::varyings! {
    struct Spot => Spots { uv: Vec2, tile: Flat<Vec4>, alpha: f32, frame: Mat3 }
}

#[derive(Clone, Copy)]
enum Quantity {
    Normal,
    Uv,
    /// The draw's number from 1, in the three bytes of a colour.
    Draw,
}

pub fn normals(stage: &Stage) -> Result<Diagram> {
    let axes = Vec3::AXES.into_iter().zip(["x", "y", "z"]);
    let legend = axes.map(|(axis, name)| (axis * 0.5 + 0.5, format!("faces +{name}")));
    Ok(Diagram::new(measure(stage, Quantity::Normal, BACKDROP)?, legend))
}

pub fn uv(stage: &Stage) -> Result<Diagram> {
    let legend = [
        (vec3(0.0, 0.0, 0.25), "uv (0, 0)"),
        (vec3(1.0, 0.0, 0.5), "just short of (1, 0)"),
        (vec3(0.0, 1.0, 0.5), "just short of (0, 1)"),
    ];
    Ok(Diagram::new(measure(stage, Quantity::Uv, BACKDROP)?, legend))
}

/// The node that is seen at each pixel.
pub fn nodes_seen(stage: &Stage) -> Result<Vec<Option<usize>>> {
    let numbers = measure(stage, Quantity::Draw, Vec3::ZERO)?;
    let drawn: Vec<_> = stage.list.shown().map(|draw| draw.node).collect();
    let node = |&[low, middle, high, _]: &[u8; 4]| {
        let number = u32::from_le_bytes([low, middle, high, 0]).checked_sub(1)?;
        Some(drawn[number as usize])
    };
    Ok(numbers.to_rgba8().as_chunks().0.iter().map(node).collect())
}

pub fn nodes(content: &Content, stage: &Stage) -> Result<Diagram> {
    let nodes = nodes_seen(stage)?;
    let seen: BTreeSet<_> = nodes.chunk_by(PartialEq::eq).filter_map(|run| run[0]).collect();
    let picture = paint(&stage.list, &nodes, |node| node.map_or(BACKDROP, node_color))?;
    let legend = seen.into_iter().map(|node| (node_color(node), content.label(node).to_string()));
    Ok(Diagram::new(picture, legend))
}

fn measure(stage: &Stage, quantity: Quantity, clear: Vec3) -> Result<Image> {
    let darkness = Lighting::default();
    let mut pass = Pass::new();
    for (number, draw) in (1_u32..).zip(stage.list.shown()) {
        let lit = match &draw.material.shader {
            Shader::Lit(lit) => stage.lit(lit, draw),
            _ => Lit {
                texture: draw.material.texture.map(|id| stage.texture(id)),
                ..Lit::new(&darkness)
            },
        };
        record(&mut pass, draw, stage.placer(draw)?, lit, quantity, number);
    }
    run(&pass, &stage.list, Format::Rgba8, clear)
}

fn record<'a>(
    pass: &mut Pass<'a>,
    draw: &'a Draw,
    place: impl Fn(usize) -> Vec4 + Send + Sync + 'a,
    lit: Lit<'a>,
    quantity: Quantity,
    number: u32,
) {
    let turn = Mat3::from_mat4(draw.world);
    let turn_normals = lit.normal_matrix(draw.world);
    let [low, middle, high, _] = number.to_le_bytes().map(|byte| f32::from(byte) / 255.0);
    pass.draw_numbered(
        draw.mesh,
        1,
        solid(draw),
        move |v, index| {
            let normal = (turn_normals * v.normal).normalize_or_zero();
            let tangent = (turn * v.tangent.truncate()).normalize_or_zero();
            let frame = Mat3::from_cols(tangent, normal.cross(tangent) * v.tangent.w, normal);
            let alpha = v.color.w * draw.material.color.w;
            (place(index.vertex as usize), Spot { uv: v.uv, tile: Flat(v.uv_bounds), alpha, frame })
        },
        #[inline(always)]
        move |f| {
            let rgb = match quantity {
                Quantity::Normal => normal(f, &lit, draw) * 0.5 + 0.5,
                Quantity::Uv => {
                    let cells = (f.uv * 8.0).floor();
                    (f.uv - f.uv.floor()).extend((cells.x + cells.y).modulo(2.0) * 0.25 + 0.25)
                }
                Quantity::Draw => vec3(low, middle, high).into(),
            };
            rgb.extend(lit.texture.map_or(f.alpha, |texture| f.alpha * sample(f, texture, draw).w))
        },
    );
}

#[inline(always)]
fn normal(f: &Fragment<Spot>, lit: &Lit, draw: &Draw) -> Vec3s {
    let [tangent, bitangent, mut normal] = f.frame;
    if let Some(map) = lit.normal_map {
        let bump = sample(f, map, draw).xyz() * 2.0 - 1.0;
        normal = tangent * bump.x + bitangent * bump.y + normal * bump.z;
    }
    if lit.vegetation { f.is_front().select(normal, -normal) } else { normal }.normalize()
}

#[inline(always)]
fn sample(f: &Spots, texture: &Texture, draw: &Draw) -> Vec4s {
    if draw.mesh.is_tiled() { texture.sample_within(f.uv, f.tile) } else { texture.sample(f.uv) }
}
