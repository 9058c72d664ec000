//! Texture look-ups.

use glam::Vec4;
use goldraster_core::{Device, Floats, Ints, Lookup, Texture, Vec4s};

use super::code::Sample;
use crate::ir::LodMode;

/// What a draw's samplers read. Each sampler has a slot.
pub trait Textures {
    /// Reads what is in `slot`. Channels that the shader has no use for may be left out.
    fn sample(&self, slot: usize, read: &TextureRead, texel: &mut Vec4s);

    /// Whether reading what is in `slot` takes derivatives.
    fn takes_derivatives(&self, slot: usize) -> bool;
}

/// A shader's read of some texture, for all lanes of a batch.
pub struct TextureRead<'a> {
    pub(super) device: &'a Device,
    pub(super) sample: &'a Sample,
    pub(super) rows: &'a [Floats],
}

impl<'a> TextureRead<'a> {
    /// The device that it runs on.
    #[inline(always)]
    pub fn device(&self) -> &'a Device {
        self.device
    }

    /// How its level of detail is found.
    #[inline(always)]
    pub fn mode(&self) -> LodMode {
        self.sample.mode
    }

    /// The coordinate in a 2D texture.
    #[inline(always)]
    pub fn uv(&self) -> [&'a Floats; 2] {
        self.operands(1)
    }

    /// What the shader asks for.
    #[inline(always)]
    pub fn lookup(&self) -> Lookup<'a> {
        let at = || Lookup::new(self.operands::<3>(1));
        match self.mode() {
            LodMode::Implicit => at(),
            LodMode::Bias => at().bias(self.operand(4)),
            LodMode::Explicit => at().level(self.operand(4)),
            LodMode::Gradients => {
                Lookup::new(self.uv()).gradients(self.operands::<2>(3), self.operands::<2>(5))
            }
        }
    }

    /// Does a `lookup` in `texture`, for the channels that the shader has a use for.
    #[inline(always)]
    pub fn perform(&self, texture: &Texture, lookup: &Lookup, texel: &mut Vec4s) {
        let channels = self.sample.fetched.clone();
        texture.view().look_up(self.device, &texture.sampler(), lookup, channels, texel);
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
    fn operands<const N: usize>(&self, first: usize) -> [&'a Floats; N] {
        std::array::from_fn(|later| self.operand(first + later))
    }

    #[inline(always)]
    fn operand(&self, number: usize) -> &'a Floats {
        &self.rows[usize::from(self.sample.operands[number])]
    }
}

/// What one sampler reads.
#[derive(Clone, Copy, Debug)]
pub enum BoundTexture<'a> {
    /// A texture of the sampler's own dimension.
    Texture(&'a Texture),
    /// One colour everywhere.
    Plain(Vec4),
}

impl BoundTexture<'_> {
    /// What a sampler reads until it is given something.
    pub const UNSET: Self = Self::Plain(Vec4::W);
}

/// By their slots. A lane that nothing reads may name any slot.
impl Textures for Vec<BoundTexture<'_>> {
    fn sample(&self, slot: usize, read: &TextureRead, texel: &mut Vec4s) {
        match *self.get(slot).unwrap_or(&BoundTexture::UNSET) {
            BoundTexture::Texture(texture) => read.perform(texture, &read.lookup(), texel),
            BoundTexture::Plain(color) => *texel = color.into(),
        }
    }

    fn takes_derivatives(&self, slot: usize) -> bool {
        matches!(self.get(slot), Some(BoundTexture::Texture(it)) if it.takes_derivatives())
    }
}
