//! Texture look-ups.

use glam::Vec4;

use super::{Lookup, Step};
use crate::lanes::{Floats, Ints, Vec2s, Vec3s, Vec4s, vectorize};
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

/// One look-up of a batch.
pub(super) struct Reading<'a> {
    pub step: &'a Step,
    pub rows: &'a [Floats],
    pub textures: &'a [Bound<'a>],
    pub tile: Option<&'a Vec4s>,
}

impl Reading<'_> {
    /// Reads the texture in one slot. Channels that the code has no use for may be left out.
    #[inline(never)]
    pub fn one(&self, slot: u32, texel: &mut Vec4s) {
        let bound = self.textures.get(slot as usize).unwrap_or(&Bound::Plain(Vec4::W));
        match (bound, self.step.lookup(), self.tile.filter(|_| slot == 0)) {
            (Bound::Flat(texture), Lookup::Plain, None) => {
                let read = u32::from(self.step.out);
                let first = read.trailing_zeros() as usize;
                let channels = if read.is_power_of_two() { first..first + 1 } else { 0..4 };
                texture.sample_channels([self.operand(1), self.operand(2)], channels, texel);
            }
            (bound, _, tile) => self.unusual(bound, tile, texel),
        }
    }

    /// For lanes that name different samplers.
    #[cold]
    pub fn several(&self, texel: &mut Vec4s) {
        let (slots, mut unread) = (Ints(bytemuck::cast(self.operand(0).0)), !0_u64);
        while unread != 0 {
            let (slot, mut own) = (slots.0[unread.trailing_zeros() as usize], Vec4s::from(0.0));
            self.one(slot as u32, &mut own);
            *texel = slots.cmpeq(slot).select(own, *texel);
            unread &= !slots.cmpeq(slot).to_bits();
        }
    }

    #[inline(never)]
    fn unusual(&self, bound: &Bound, tile: Option<&Vec4s>, texel: &mut Vec4s) {
        let [x, y, z, level, dx, dy] = [1, 2, 3, 4, 5, 6].map(|operand| self.operand(operand));
        let (uv, direction) = (|| Vec2s::new(*x, *y), || Vec3s::new(*x, *y, *z));
        *texel = match (bound, self.step.lookup(), tile) {
            (Bound::Plain(color), ..) => (*color).into(),
            (Bound::Cube(cube), Lookup::Level, _) => cube.sample_level(direction(), *level),
            (Bound::Cube(cube), Lookup::Bias, _) => cube.sample_bias(direction(), *level),
            (Bound::Cube(cube), ..) => cube.sample(direction()),
            (Bound::Flat(texture), Lookup::Plain, Some(tile)) => vectorize(
                #[inline(always)]
                || near_tile(texture, Vec2s::new(*x, *y), tile),
            ),
            (Bound::Flat(texture), Lookup::Plain, None) => texture.sample(uv()),
            (Bound::Flat(texture), Lookup::Bias, _) => texture.sample_bias(uv(), *level),
            (Bound::Flat(texture), Lookup::Level, _) => texture.sample_level(uv(), *level),
            (Bound::Flat(texture), Lookup::Gradients, _) => {
                texture.sample_gradients(uv(), Vec2s::new(*z, *level), Vec2s::new(*dx, *dy))
            }
        };
    }

    #[inline(always)]
    fn operand(&self, number: usize) -> &Floats {
        &self.rows[usize::from(self.step.operands[number])]
    }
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
