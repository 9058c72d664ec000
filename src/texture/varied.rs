//! How textures are read under a [`Variation`]. A plain render never comes here.

use std::borrow::Cow;

use glam::{Vec2, Vec3, Vec4};

use super::mipmap::QUADS;
use super::texels::Channels;
use super::{Filter, Format, Sampler, Texture, Wrap};
use crate::lanes::{
    Fault, LANES, Variation, Vec2s, Vec3s, Vec4s, each, math, variation, vectorize,
};

impl Format {
    /// The distance from each value of a channel to the next that this format holds, near enough.
    #[inline(always)]
    pub(crate) fn steps<const N: usize>(self, values: &[f32; N], channel: usize) -> [f32; N] {
        match self {
            // The slope of sRGB's curve.
            Self::Rgba8Srgb if channel < 3 => {
                each!(i => math::max(2.28 * math::saturate(values[i]).sqrt(), 0.08) / 255.0)
            }
            Self::Rgba8 | Self::Rgba8Srgb => [1.0 / 255.0; N],
            Self::Rgba16f => each!(i => math::min(values[i].abs(), 65504.0) / 1024.0),
            Self::Rgba32f => each!(i => math::min(values[i].abs(), f32::MAX) * f32::EPSILON),
        }
    }
}

impl Texture {
    #[inline(never)]
    pub(super) fn sample_varied(&self, uv: &Vec2s, bounds: Option<&Vec4s>, out: Channels<LANES>) {
        let (gpu, size) = (variation(), self.size().as_vec2());
        let (mut moved, mut color) = (*uv, Vec4s::from(0.0));
        shift([&mut moved.x.0, &mut moved.y.0], size, &gpu);
        self.mistaken(gpu.fault).sample_exactly(&moved, bounds, Channels::all(color.lists_mut()));
        misfilter(color.lists_mut(), [&uv.x.0, &uv.y.0], self.sampler(), self.is_float(), &gpu);
        out.lists.copy_from_slice(&color.lists()[out.first..][..out.lists.len()]);
    }

    #[inline(never)]
    pub(super) fn at_varied(&self, uv: Vec2, ddx: Vec2, ddy: Vec2) -> Vec4 {
        let (gpu, mut u, mut v) = (variation(), [uv.x], [uv.y]);
        shift([&mut u, &mut v], self.size().as_vec2(), &gpu);
        let (moved, scale) = (Vec2::new(u[0], v[0]), math::exp2(gpu.detail_bias));
        let color = self.mistaken(gpu.fault).at_exactly(moved, ddx * scale, ddy * scale);
        let mut lists = color.to_array().map(|value| [value]);
        misfilter(&mut lists, [&u, &v], self.sampler(), self.is_float(), &gpu);
        lists.map(|[value]| value).into()
    }

    /// The texture with the sampler that a faulty program gave it.
    fn mistaken(&self, fault: Option<Fault>) -> Cow<'_, Self> {
        let own = self.sampler();
        let sampler = match fault {
            Some(Fault::Nearest) => own.filter(Filter::Nearest),
            Some(Fault::Linear) if own.filter == Filter::Nearest => own.filter(Filter::Linear),
            Some(Fault::NoMipmaps) if own.filter == Filter::Trilinear => own.filter(Filter::Linear),
            Some(Fault::Clamp) => own.wrap(Wrap::Clamp),
            Some(Fault::Repeat) => own.wrap(Wrap::Repeat),
            Some(Fault::Mirror) => own.wrap(Wrap::Mirror),
            _ => own,
        };
        if sampler == own { Cow::Borrowed(self) } else { Cow::Owned(self.read_with(sampler)) }
    }
}

/// A cube map's colours, from a way to read them exactly.
#[inline(never)]
pub(super) fn cube_colors(
    direction: &Vec3s,
    (side, sampler, is_float): (u32, Sampler, bool),
    exactly: &dyn Fn(Vec3s) -> Vec4s,
) -> Vec4s {
    let (gpu, mut turned) = (variation(), *direction);
    for i in 0..LANES {
        let Vec3s { x, y, z } = &mut turned;
        [x.0[i], y.0[i], z.0[i]] = turn(Vec3::new(x.0[i], y.0[i], z.0[i]), side, &gpu).into();
    }
    let mut color = exactly(turned);
    misfilter(color.lists_mut(), [&turned.x.0, &turned.y.0], sampler, is_float, &gpu);
    color
}

/// [`cube_colors`] for one direction.
#[inline(never)]
pub(super) fn cube_color(
    direction: Vec3,
    (side, sampler, is_float): (u32, Sampler, bool),
    exactly: &dyn Fn(Vec3) -> Vec4,
) -> Vec4 {
    let gpu = variation();
    let mut lists = exactly(turn(direction, side, &gpu)).to_array().map(|value| [value]);
    misfilter(&mut lists, [&[direction.x], &[direction.y]], sampler, is_float, &gpu);
    lists.map(|[value]| value).into()
}

/// The derivatives that choose each quad's level of detail.
#[inline(never)]
pub(super) fn quad_slopes(values: &[f32; LANES]) -> [[f32; QUADS]; 2] {
    let gpu = variation();
    let (scale, chosen) = (math::exp2(gpu.detail_bias), gpu.derivative_lane.unwrap_or(0));
    [1, 2].map(|step| {
        each!(quad => (values[4 * quad + (chosen | step)] - values[4 * quad + (chosen & !step)]) * scale)
    })
}

fn shift<const N: usize>(lists: [&mut [f32; N]; 2], size: Vec2, gpu: &Variation) {
    vectorize(
        #[inline(always)]
        || {
            for (axis, list) in lists.into_iter().enumerate() {
                let (fixed, share) =
                    (gpu.texel_shift[axis] / size[axis], gpu.coordinate_error[axis]);
                for value in list {
                    *value += fixed + share * math::max(value.abs(), 1.0);
                }
            }
        },
    );
}

/// A direction moved within its face and, if the faces have seams, kept from its neighbours.
fn turn(direction: Vec3, side: u32, gpu: &Variation) -> Vec3 {
    let (size, texel) = (direction.abs(), 2.0 / side as f32);
    let largest = size.max_element();
    let shift = (gpu.texel_shift * texel + gpu.coordinate_error * 2.0) * largest;
    let mut moved = direction + Vec3::new(shift.x, shift.y, shift.x * gpu.sign(0));
    if gpu.has_cube_seams {
        let reach = Vec3::splat(largest * (1.0 - texel / 2.0));
        moved = Vec3::select(size.cmpeq(Vec3::splat(largest)), moved, moved.max(-reach).min(reach));
    }
    moved
}

/// Adds the error of filtering at the texels' own precision. A result that is a whole level, as
/// within a plain area, has none.
fn misfilter<const N: usize>(
    lists: &mut [[f32; N]; 4],
    [u, v]: [&[f32; N]; 2],
    sampler: Sampler,
    is_float: bool,
    gpu: &Variation,
) {
    let format = match (is_float, sampler.srgb) {
        (true, _) => Format::Rgba16f,
        (_, true) => Format::Rgba8Srgb,
        _ => Format::Rgba8,
    };
    // How often a value is rounded: sRGB when it is decoded, and mipmaps when they are made.
    let roundings = match sampler.filter {
        Filter::Nearest if format == Format::Rgba8Srgb => 0.5,
        Filter::Nearest => 0.0,
        Filter::Linear => 1.0,
        Filter::Trilinear => 2.0,
    };
    vectorize(
        #[inline(always)]
        || {
            let keys: [u32; N] = each!(i => u[i].to_bits() ^ v[i].to_bits().rotate_left(13));
            for (channel, list) in lists.iter_mut().enumerate() {
                let (steps, error) =
                    (format.steps(list, channel), gpu.filter_error[channel] * roundings);
                for i in 0..N {
                    let level = list[i] * 255.0;
                    let is_whole = (level - level.round_ties_even()).abs() < 1.0 / 4096.0;
                    let error = error * steps[i] * gpu.sign(keys[i].wrapping_add(channel as u32));
                    let value = list[i] + if is_whole { 0.0 } else { error };
                    list[i] = if is_float { value } else { math::saturate(value) };
                }
            }
        },
    );
    if gpu.fault == Some(Fault::PremultipliedTexels) {
        let [red, green, blue, alpha] = lists;
        for list in [red, green, blue] {
            list.iter_mut().zip(&*alpha).for_each(|(value, alpha)| *value *= alpha);
        }
    }
}
