//! Accesses on a device that only watches: nothing is stored, and one lane's reads are noted.

use std::cell::RefCell;

use glam::{IVec3, Vec3, Vec4};
use goldraster_core::Wrap;
use goldraster_core::pipeline::{ReadPlace, TracedRead};

use super::accessor::Accessor;
use super::bindings::Binding;
use super::images::lookup;
use crate::ir::{Access, LookUp, Memory, Slot};

/// Later reads of a fragment are noted only if they give NaN, and up to twice as many.
const MOST_READS: usize = 256;

struct Watch {
    lane: usize,
    reads: Vec<TracedRead>,
}

thread_local! {
    static WATCH: RefCell<Option<Watch>> = const { RefCell::new(None) };
}

/// What one `lane` of the code that `work` runs reads. Each resource is a slot.
pub fn reads_of(lane: usize, work: impl FnOnce()) -> Vec<TracedRead> {
    WATCH.set(Some(Watch { lane, reads: Vec::new() }));
    work();
    WATCH.take().map(|watch| watch.reads).unwrap_or_default()
}

/// Has `perform` do what is left of an access without its store.
#[cold]
pub(super) fn access(it: &mut Accessor, perform: fn(&mut Accessor, Access)) {
    let access = match it.step.access {
        Access::Write { .. } | Access::WriteTexel { .. } => return,
        Access::Atomic { memory, word, .. } => Access::Read { memory, word },
        Access::AtomicTexel { slot, .. } => Access::ReadTexel { slot },
        other => other,
    };
    WATCH.with_borrow_mut(|watch| {
        let watch = watch.as_mut().filter(|watch| it.lanes >> watch.lane & 1 == 1);
        // Results may take the registers of operands.
        let place = watch.as_ref().and_then(|watch| place(it, access, watch.lane));
        perform(it, access);
        if let Access::AtomicTexel { .. } = it.step.access {
            it.give_first_of_texel();
        }
        let Some((Watch { lane, reads }, (slot, place))) = watch.zip(place) else { return };
        let channel = |at: usize| match it.step.channels[at] {
            Some(_) if it.step.access.gives_texel() => it.texel.lists()[at][*lane],
            _ => it.channel(at).map_or(0.0, |row| f32::from_bits(row[*lane])),
        };
        let value = Vec4::from([0, 1, 2, 3].map(channel));
        if reads.len() < if value.is_nan() { 2 * MOST_READS } else { MOST_READS } {
            reads.push(TracedRead { resource: slot.into(), place, value });
        }
    });
}

fn place(it: &Accessor, access: Access, lane: usize) -> Option<(Slot, ReadPlace)> {
    let int = |operand: usize| it.bits(operand)[lane] as i32;
    let float = |operand: usize| f32::from_bits(it.bits(operand)[lane]);
    let texel = |first: usize| IVec3::from([0, 1, 2].map(|axis| int(first + axis)));
    Some(match access {
        Access::Read { memory: Memory::Buffer(slot), word } => {
            (slot, ReadPlace::Word((word as usize).saturating_add(it.bits(1)[lane] as usize)))
        }
        Access::LookUp(how) => {
            let (Binding::Texture(view), Binding::Sampler(sampler)) =
                (it.binding(how.texture), it.binding(how.sampler))
            else {
                return None;
            };
            let scale = if sampler.unnormalized { view.size().as_vec3() } else { Vec3::ONE };
            let along = |axis: usize| {
                wrapped(float(LookUp::COORDINATE + axis) / scale[axis], sampler.wraps[axis])
            };
            let coordinates = Vec3::from([0, 1, 2].map(along));
            let layer = if how.has_layer { float(LookUp::LAYER) } else { 0.0 };
            let operand = |number: usize| &it.rows[usize::from(it.step.operands[number])];
            let level =
                view.levels_read(it.device, sampler, &lookup(how, true, operand)).lane(lane);
            (how.texture, ReadPlace::Filtered { coordinates, layer, level })
        }
        Access::Fetch { slot } => (slot, ReadPlace::Texel { at: texel(0), level: int(3) }),
        Access::ReadTexel { slot } => (slot, ReadPlace::Texel { at: texel(1), level: 0 }),
        _ => return None,
    })
}

fn wrapped(coordinate: f32, wrap: Wrap) -> f32 {
    match wrap {
        Wrap::Repeat => coordinate.rem_euclid(1.0),
        Wrap::Mirror => 1.0 - (coordinate.rem_euclid(2.0) - 1.0).abs(),
        Wrap::Clamp | Wrap::Border => coordinate.clamp(0.0, 1.0),
    }
}
