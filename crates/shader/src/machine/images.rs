//! Accesses to textures, samplers and storage images.

use glam::{IVec3, UVec3, Vec4};
use goldraster_core::lanes::LANES;
use goldraster_core::{Fetch, Floats, Ints, Lookup, Mask, Vec4s};

use super::accessor::Accessor;
use super::bindings::{Binding, Texels};
use super::journal::TexelWrite;
use crate::ir::{AtomicOp, LodMode, LookUp, Slot};

/// The operands after the mask, and after the coordinates.
const AT: usize = 1;
const VALUE: usize = 4;

impl<'a> Accessor<'a> {
    pub(super) fn look_up(&mut self, how: LookUp) {
        let (Binding::Texture(view), Binding::Sampler(sampler)) =
            (self.binding(how.texture), self.binding(how.sampler))
        else {
            return *self.texel = 0.0.into();
        };
        let operand = |number: usize| &self.rows[usize::from(self.step.operands[number])];
        let lookup = lookup(how, view.has_lod(self.device, sampler), operand);
        let read = |lookup: &Lookup, texel: &mut Vec4s| {
            view.look_up(self.device, sampler, lookup, self.step.wanted.clone(), texel);
        };
        if !how.has_offset {
            return read(&lookup, self.texel);
        }
        // Only a gather's offsets may differ between lanes.
        let offsets: [&Ints; 3] =
            [0, 1, 2].map(|axis| bytemuck::cast_ref(operand(LookUp::OFFSET + axis)));
        let mut unread = self.lanes;
        while unread != 0 {
            let offset = offsets.map(|row| row.lane(unread.trailing_zeros() as usize));
            let [x, y, z] = [0, 1, 2].map(|axis| offsets[axis].cmpeq(offset[axis]).to_bits());
            let lookup = &lookup.offset(IVec3::from(offset));
            if unread == self.lanes {
                read(lookup, self.texel);
            } else {
                let mut own = Vec4s::from(0.0);
                read(lookup, &mut own);
                *self.texel = Mask::from_bits(x & y & z).select(own, *self.texel);
            }
            unread &= !(x & y & z);
        }
    }

    pub(super) fn fetch(&mut self, slot: Slot) {
        let Binding::Texture(view) = self.binding(slot) else { return *self.texel = 0.0.into() };
        let operand =
            |number: usize| bytemuck::cast_ref(&self.rows[usize::from(self.step.operands[number])]);
        let fetch = Fetch::new(operand(0), operand(1))
            .layer(operand(2))
            .level(operand(3))
            .sample(operand(4));
        view.fetch(self.device, &fetch, self.step.wanted.clone(), self.texel);
    }

    pub(super) fn size(&mut self, slot: Slot) {
        let binding = self.binding(slot);
        let of_level = |level: u32| match binding {
            Binding::Texture(view) if level < view.levels() => {
                (view.size() >> level).max(UVec3::ONE).extend(view.layers()).to_array()
            }
            Binding::Texels(image) => image.size().extend(image.size().z).to_array(),
            _ => [0; 4],
        };
        let sizes = self.bits(0).map(of_level);
        for channel in 0..4 {
            if let Some(out) = self.channel(channel) {
                *out = sizes.map(|size| size[channel]);
            }
        }
    }

    pub(super) fn counts(&mut self, slot: Slot) {
        self.give_all(match self.binding(slot) {
            Binding::Texture(view) => [view.levels(), view.samples(), 0, 0],
            Binding::Texels(_) => [1, 1, 0, 0],
            _ => [0; 4],
        });
    }

    pub(super) fn lod_range(&mut self, slot: Slot) {
        self.give_all(match self.binding(slot) {
            Binding::Sampler(it) => [it.lod_bias, it.min_lod, it.max_lod, 0.0].map(f32::to_bits),
            _ => [0; 4],
        });
    }

    pub(super) fn read_texel(&mut self, slot: Slot) {
        let Binding::Texels(image) = self.binding(slot) else { return *self.texel = 0.0.into() };
        let mut outside = self.lanes;
        if let Some(Place { at, lanes, .. }) = self.place(slot) {
            image.read(self.device, &at, lanes, self.texel);
            outside &= !lanes;
        }
        if outside != 0 {
            let absent = Vec4::from(image.format().absent_texel());
            *self.texel = Mask::from_bits(outside).select(absent, *self.texel);
        }
    }

    pub(super) fn write_texel(&mut self, slot: Slot) {
        let Some(Place { image, at, lanes }) = self.place(slot) else { return };
        let [x, y, z, w] =
            [0, 1, 2, 3].map(|at| bytemuck::cast::<_, Floats>(*self.bits(VALUE + at)));
        let texels = Vec4s::new(x, y, z, w);
        match &mut self.journal {
            Some(journal) => journal.write_texels(TexelWrite { slot, at, lanes, texels }),
            None => image.write(self.device, &at, lanes, &texels),
        }
    }

    pub(super) fn atomic_texel(&mut self, slot: Slot, op: AtomicOp) {
        let mut olds = [0; LANES];
        if let Some(Place { image, at, lanes }) = self.place(slot) {
            for lane in self.turns(lanes, op) {
                image.read(self.device, &at, 1 << lane, self.texel);
                olds[lane] = self.texel.x.lane(lane).to_bits();
                let new = op.apply(olds[lane], self.bits(VALUE)[lane], self.bits(VALUE + 1)[lane]);
                self.texel.x.set_lane(lane, f32::from_bits(new));
                image.write(self.device, &at, 1 << lane, self.texel);
            }
        }
        if let Some(out) = self.channel(0) {
            *out = olds;
        }
    }

    /// `None` if no lane names a texel that exists.
    fn place(&self, slot: Slot) -> Option<Place<'a>> {
        let Binding::Texels(image) = self.binding(slot) else { return None };
        let size = image.size();
        let mut lanes = self.lanes;
        let at = self.device.vectorize(
            #[inline(always)]
            || {
                let at: [Ints; 3] = [0, 1, 2].map(|axis| bytemuck::cast(*self.bits(AT + axis)));
                for (along, size) in at.iter().zip(size.to_array()) {
                    lanes &= along.cmpge(0).to_bits() & along.cmplt(size as i32).to_bits();
                }
                at
            },
        );
        (lanes != 0).then_some(Place { image, at, lanes })
    }
}

/// Some texels of a storage image.
struct Place<'a> {
    image: &'a dyn Texels,
    at: [Ints; 3],
    lanes: u64,
}

/// A look-up's operands, but for its offset.
#[inline(always)]
pub(super) fn lookup<'a>(
    how: LookUp,
    has_lod: bool,
    operand: impl Fn(usize) -> &'a Floats,
) -> Lookup<'a> {
    let vector = |first: usize| [operand(first), operand(first + 1), operand(first + 2)];
    let at = || Lookup::new(vector(LookUp::COORDINATE));
    let mut lookup = match (how.gather, how.lod) {
        (Some(channel), _) => at().gather(channel.into()),
        _ if !has_lod => at().full_size(),
        (_, LodMode::Implicit) => at(),
        (_, LodMode::Bias) => at().bias(operand(LookUp::LOD)),
        (_, LodMode::Explicit) => at().level(operand(LookUp::LOD)),
        (_, LodMode::Gradients) => at().gradients(vector(LookUp::DDX), vector(LookUp::DDY)),
    };
    if how.has_layer {
        lookup = lookup.layer(operand(LookUp::LAYER));
    }
    if how.has_reference {
        lookup = lookup.reference(operand(LookUp::REFERENCE));
    }
    lookup
}
