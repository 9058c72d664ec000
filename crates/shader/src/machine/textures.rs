//! Texture look-ups.

use glam::Vec4;
use goldraster_core::{CubeMap, Device, Floats, Ints, Texture, Vec2s, Vec3s, Vec4s};

use super::code::Sample;
use crate::ir::LodMode;

/// What a draw's samplers read. Each sampler has a slot.
pub trait Textures {
    /// Reads what is in `slot`. Channels that the shader has no use for may be left out.
    fn sample(&self, slot: usize, lookup: &Lookup, texel: &mut Vec4s);

    /// Whether reading what is in `slot` takes derivatives.
    fn takes_derivatives(&self, slot: usize) -> bool;
}

/// One look-up, for all lanes of a batch.
pub struct Lookup<'a> {
    pub(super) sample: &'a Sample,
    pub(super) rows: &'a [Floats],
}

impl Lookup<'_> {
    /// How its level of detail is found.
    #[inline(always)]
    pub fn mode(&self) -> LodMode {
        self.sample.mode
    }

    /// The coordinate in a 2D texture.
    #[inline(always)]
    pub fn uv(&self) -> Vec2s {
        self.pair(1)
    }

    /// The coordinate in a cube map.
    #[inline(always)]
    pub fn direction(&self) -> Vec3s {
        self.uv().extend(*self.operand(3))
    }

    /// The bias or the explicit level, if its mode has one.
    #[inline(always)]
    pub fn lod(&self) -> Floats {
        *self.operand(4)
    }

    /// The derivatives of the coordinate along x and y, if its mode gives them.
    #[inline(always)]
    pub fn gradients(&self) -> [Vec2s; 2] {
        [self.pair(3), self.pair(5)]
    }

    /// For lanes that name different slots.
    #[cold]
    pub(super) fn in_several_slots(&self, textures: &dyn Textures, texel: &mut Vec4s) {
        let slots = Ints(bytemuck::cast(self.operand(0).0));
        let mut unread = !0_u64;
        while unread != 0 {
            let slot = slots.0[unread.trailing_zeros() as usize];
            let mut own = Vec4s::from(0.0);
            textures.sample(slot as u32 as usize, self, &mut own);
            *texel = slots.cmpeq(slot).select(own, *texel);
            unread &= !slots.cmpeq(slot).to_bits();
        }
    }

    #[inline(always)]
    fn pair(&self, first: usize) -> Vec2s {
        Vec2s::new(*self.operand(first), *self.operand(first + 1))
    }

    #[inline(always)]
    fn operand(&self, number: usize) -> &Floats {
        &self.rows[usize::from(self.sample.operands[number])]
    }
}

/// What one sampler reads.
#[derive(Clone, Copy, Debug)]
pub enum BoundTexture<'a> {
    /// For a `sampler2D`.
    Flat(&'a Texture),
    /// For a `samplerCube`.
    Cube(&'a CubeMap),
    /// One colour everywhere, for either.
    Plain(Vec4),
}

impl BoundTexture<'_> {
    /// What a sampler reads until it is given something.
    pub const UNSET: Self = Self::Plain(Vec4::W);

    /// Apart from the usual look-up, whose stack frame stays small.
    #[inline(never)]
    fn sample(&self, lookup: &Lookup) -> Vec4s {
        match (self, lookup.mode()) {
            (Self::Plain(color), _) => (*color).into(),
            (Self::Cube(cube), LodMode::Explicit) => {
                cube.sample_level(lookup.direction(), lookup.lod())
            }
            (Self::Cube(cube), LodMode::Bias) => cube.sample_bias(lookup.direction(), lookup.lod()),
            (Self::Cube(cube), _) => cube.sample(lookup.direction()),
            (Self::Flat(flat), LodMode::Implicit) => flat.sample(lookup.uv()),
            (Self::Flat(flat), LodMode::Bias) => flat.sample_bias(lookup.uv(), lookup.lod()),
            (Self::Flat(flat), LodMode::Explicit) => flat.sample_level(lookup.uv(), lookup.lod()),
            (Self::Flat(flat), LodMode::Gradients) => {
                let [ddx, ddy] = lookup.gradients();
                flat.sample_gradients(lookup.uv(), ddx, ddy)
            }
        }
    }
}

/// By their slots. A lane that nothing reads may name any slot.
impl Textures for Vec<BoundTexture<'_>> {
    fn sample(&self, slot: usize, lookup: &Lookup, texel: &mut Vec4s) {
        match (self.get(slot).unwrap_or(&BoundTexture::UNSET), lookup.mode()) {
            (BoundTexture::Flat(texture), LodMode::Implicit) => {
                let uv = [lookup.operand(1), lookup.operand(2)];
                Device::with_current(|device| {
                    texture.view().look_up(
                        device,
                        &texture.sampler(),
                        &goldraster_core::Lookup::new(uv),
                        lookup.sample.fetched.clone(),
                        texel,
                    )
                });
            }
            (other, _) => *texel = other.sample(lookup),
        }
    }

    fn takes_derivatives(&self, slot: usize) -> bool {
        match self.get(slot) {
            Some(BoundTexture::Flat(texture)) => texture.takes_derivatives(),
            Some(BoundTexture::Cube(cube)) => cube.takes_derivatives(),
            Some(BoundTexture::Plain(_)) | None => false,
        }
    }
}
