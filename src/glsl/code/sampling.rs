//! Texture look-ups.

use glam::Vec4;

use super::{Batch, Context, Lookup, Step};
use crate::lanes::{Floats, Ints, Mask, Vec2s, Vec3s, Vec4s, vectorize};
use crate::{CubeMap, Texture};

/// GameMaker repeats a tile's edge for this many texels around it.
const TILE_BORDER: f32 = 2.0;

/// What a sampler reads.
#[derive(Clone, Copy, Debug)]
pub enum Bound<'a> {
    Flat(&'a Texture),
    Cube(&'a CubeMap),
    /// One colour everywhere.
    Plain(Vec4),
}

impl Bound<'_> {
    pub fn takes_derivatives(&self) -> bool {
        match self {
            Self::Flat(texture) => texture.takes_derivatives(),
            Self::Cube(cube) => cube.takes_derivatives(),
            Self::Plain(_) => false,
        }
    }
}

/// Reads each lane's texture into `texel`. Nearly always they all have the same one.
#[inline(never)]
pub(super) fn sample(
    lookup: Lookup,
    step: &Step,
    rows: &[Floats],
    context: &Context,
    batch: &Batch,
    texel: &mut Vec4s,
) {
    vectorize(
        #[inline(always)]
        || {
            let samplers = Ints(bytemuck::cast(rows[usize::from(step.operands[0])].0));
            let mut unread = !0_u64;
            while unread != 0 {
                let sampler = samplers.0[unread.trailing_zeros() as usize];
                let bound =
                    context.textures.get(sampler as usize).unwrap_or(&Bound::Plain(Vec4::W));
                let tile = batch.tile.filter(|_| sampler == 0);
                let lanes = samplers.cmpeq(sampler).to_bits();
                if unread == !0 {
                    read(bound, lookup, step, rows, tile, texel);
                } else {
                    let earlier = *texel;
                    read(bound, lookup, step, rows, tile, texel);
                    *texel = Mask::from_bits(lanes).select(*texel, earlier);
                }
                unread &= !lanes;
            }
        },
    );
}

#[inline(never)]
fn read(
    bound: &Bound,
    lookup: Lookup,
    step: &Step,
    rows: &[Floats],
    tile: Option<&Vec4s>,
    texel: &mut Vec4s,
) {
    vectorize(
        #[inline(always)]
        || {
            let [_, x, y, z, level, dx, dy] = step.operands.map(|row| &rows[usize::from(row)]);
            let texture = match (bound, lookup) {
                (Bound::Flat(texture), _) => texture,
                (Bound::Plain(color), _) => return *texel = (*color).into(),
                (Bound::Cube(cube), Lookup::Level) => {
                    return *texel = cube.sample_level(Vec3s::new(*x, *y, *z), *level);
                }
                (Bound::Cube(cube), Lookup::Bias) => {
                    return *texel = cube.sample_bias(Vec3s::new(*x, *y, *z), *level);
                }
                (Bound::Cube(cube), _) => return *texel = cube.sample(Vec3s::new(*x, *y, *z)),
            };
            let uv = Vec2s::new(*x, *y);
            match (lookup, tile, step.out) {
                (Lookup::Plain, Some(tile), _) => *texel = near_tile(texture, uv, tile),
                (Lookup::Plain, None, 0b0001) => texel.x = texture.sample_red(uv),
                (Lookup::Plain, None, 0b1000) => texel.w = texture.sample_alpha(uv),
                (Lookup::Plain, ..) => *texel = texture.sample(uv),
                (Lookup::Bias, ..) => *texel = texture.sample_bias(uv, *level),
                (Lookup::Level, ..) => *texel = texture.sample_level(uv, *level),
                (Lookup::Gradients, ..) => {
                    *texel =
                        texture.sample_gradients(uv, Vec2s::new(*z, *level), Vec2s::new(*dx, *dy))
                }
            }
        },
    );
}

/// Stays inside the tile wherever `uv` is on it or its border.
#[inline(always)]
fn near_tile(texture: &Texture, uv: Vec2s, tile: &Vec4s) -> Vec4s {
    let reach = TILE_BORDER / texture.size().as_vec2();
    let is_near = uv.x.cmpge(tile.x - reach.x)
        & uv.x.cmple(tile.z + reach.x)
        & uv.y.cmpge(tile.y - reach.y)
        & uv.y.cmple(tile.w + reach.y);
    texture.sample_within(uv, is_near.select(*tile, crate::shaders::WHOLE))
}
