//! How other GPUs, within the rules, read a texture.

use glam::{Vec2, Vec3};

use super::descriptor::Dimension;
use super::sampler::{FilterMode, Sampler};
use super::texels::Channels;
use super::view::TextureView;
use crate::device::{Device, GpuModel};
use crate::format::{Format, Numeric};
use crate::lanes::math;

/// In steps of the format. Each mipmap is made from the one before and rounded, so their errors
/// add up.
const MIPMAP_DRIFT: f32 = 0.5;

/// Moves coordinates by the errors of a GPU's addressing.
pub(super) fn displace<const N: usize>(
    device: &Device,
    gpu: &GpuModel,
    view: &TextureView,
    coordinates: &mut [[f32; N]; 3],
) {
    if view.dimension == Dimension::Cube {
        let [x, y, z] = coordinates;
        for i in 0..N {
            [x[i], y[i], z[i]] = turn(Vec3::new(x[i], y[i], z[i]), view.size().x, gpu).into();
        }
        return;
    }
    let along_w = |error: Vec2| error.extend(error.x * error.y.signum());
    let fixed = along_w(gpu.texel_shift) / view.size().as_vec3();
    let relative = along_w(gpu.coordinate_error);
    let (size, pull) = (view.size().as_vec3(), gpu.texel_pull.extend(0.0));
    device.vectorize(
        #[inline(always)]
        || {
            for (axis, list) in coordinates.iter_mut().enumerate() {
                let (fixed, relative) = (fixed[axis], relative[axis]);
                let (size, pull) = (size[axis], pull[axis] / size[axis]);
                for value in list {
                    let texels = *value * size;
                    let pull = if texels - texels.floor() < 0.5 { pull } else { -pull };
                    *value += fixed + pull + relative * math::max(value.abs(), 1.0);
                }
            }
        },
    );
}

/// A direction moved within its face and, if the faces have seams, kept from its neighbours.
fn turn(direction: Vec3, side: u32, gpu: &GpuModel) -> Vec3 {
    let size = direction.abs();
    let largest = size.max_element();
    let texel = 2.0 / side as f32;
    let shift = (gpu.texel_shift * texel + gpu.coordinate_error * 2.0) * largest;
    let mut moved = direction + Vec3::new(shift.x, shift.y, shift.x * gpu.sign(0));
    if gpu.has_cube_seams {
        let reach = Vec3::splat(largest * (1.0 - texel / 2.0));
        moved = Vec3::select(size.cmpeq(Vec3::splat(largest)), moved, moved.max(-reach).min(reach));
    }
    moved
}

/// Adds the error of filtering at the texels' own precision, and of making the mipmaps that `lods`
/// read. No GPU misses 0 or 1.
pub(super) fn misfilter<const N: usize>(
    device: &Device,
    gpu: &GpuModel,
    (view, sampler): (&TextureView, &Sampler),
    lods: Option<&[f32; N]>,
    out: &mut Channels<N>,
) {
    let format = match view.format().numeric() {
        Numeric::Uint | Numeric::Sint => return,
        Numeric::Float => Format::Rgba16f,
        _ => view.format().decompressed(),
    };
    let is_nearest = [sampler.minify, sampler.magnify] == [FilterMode::Nearest; 2];
    // How often a value is rounded: sRGB when it is decoded, and the first mipmap when it is made.
    let roundings = match sampler.mip {
        None if is_nearest && format.is_srgb() => 0.5,
        None if is_nearest => return,
        None => 1.0,
        Some(_) => 1.5,
    };
    let is_flat = view.dimension != Dimension::Cube;
    let lods = lods.filter(|_| is_flat && sampler.mip.is_some()).unwrap_or(&const { [0.0; N] });
    let last = (view.levels() - 1) as f32;
    let is_bounded = matches!(format.numeric(), Numeric::Unorm | Numeric::Srgb);
    device.vectorize(
        #[inline(always)]
        || {
            for (channel, list) in out.each() {
                let error = gpu.filter_error[channel] * roundings;
                if error == 0.0 {
                    continue;
                }
                let steps = format.precision(list, channel);
                let drift = MIPMAP_DRIFT.copysign(error);
                for (i, value) in list.iter_mut().enumerate() {
                    let halvings = math::max(math::min(lods[i], last) - 1.0, 0.0);
                    let error = (error + drift * halvings) * steps[i];
                    let changed =
                        *value + if (*value == 0.0) | (*value == 1.0) { 0.0 } else { error };
                    *value = if is_bounded { math::saturate(changed) } else { changed };
                }
            }
        },
    );
}
