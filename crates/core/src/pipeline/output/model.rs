//! How other GPUs, within the rules, round colours.

use glam::Vec4;

use crate::device::Device;
use crate::format::Format;
use crate::lanes::LANES;

/// Adds so many of `format`'s steps to each channel. No GPU misses 0 or 1.
#[inline(never)]
pub(super) fn misround(
    device: &Device,
    lists: &mut [[f32; LANES]; 4],
    steps: Vec4,
    format: Format,
) {
    if steps == Vec4::ZERO || format.is_integer() {
        return;
    }
    device.vectorize(
        #[inline(always)]
        || {
            for (channel, (list, steps)) in lists.iter_mut().zip(steps.to_array()).enumerate() {
                if steps == 0.0 {
                    continue;
                }
                let sizes = format.precision(list, channel);
                for (value, size) in list.iter_mut().zip(sizes) {
                    let error = steps * size;
                    *value += if (*value == 0.0) | (*value == 1.0) { 0.0 } else { error };
                }
            }
        },
    );
}
