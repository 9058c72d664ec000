//! How textures are read under a [`Variation`]. A plain render never comes here.

use glam::{Vec2, Vec3, Vec4};

use super::lookup::{Detail, Lookup};
use super::mipmap::QUADS;
use super::texels::Channels;
use super::{Filter, Format, Sampler, Texture, Wrap};
use crate::lanes::{Fault, LANES, Variation, Vec3s, Vec4s, each, math, variation, vectorize};

impl Format {
    /// The distance from each value of a channel to the next that this format holds, near enough.
    #[inline(always)]
    pub(crate) fn steps<const N: usize>(self, values: &[f32; N], channel: usize) -> [f32; N] {
        match self.widened() {
            // The slope of sRGB's curve.
            Self::Rgba8Srgb if channel < 3 => {
                each!(i => math::max(2.28 * math::saturate(values[i]).sqrt(), 0.08) / 255.0)
            }
            Self::Rgba8 | Self::Rgba8Srgb => [1.0 / 255.0; N],
            Self::Rgba16f => each!(i => math::min(values[i].abs(), 65504.0) / 1024.0),
            _ => each!(i => math::min(values[i].abs(), f32::MAX) * f32::EPSILON),
        }
    }
}

impl Texture {
    #[inline(never)]
    pub(super) fn read_varied<const N: usize>(&self, lookup: &Lookup<N>, out: Channels<N>) {
        let gpu = variation();
        let [mut u, mut v] = lookup.uv.map(|list| *list);
        shift([&mut u, &mut v], self.size().as_vec2(), &gpu);
        let (mut moved, mut color, biased) =
            (Lookup { uv: [&u, &v], ..*lookup }, [[0.0; N]; 4], &mut [0.0; N]);
        let axes;
        if let Detail::Gradients(mut gradients, bias) = lookup.detail {
            if gpu.has_elliptic_footprints && self.sampler().most_reads() > 1 {
                axes = ellipse_axes(gradients, self.size().as_vec2());
                gradients = &axes;
            }
            *biased = bias.map(|bias| bias + gpu.detail_bias);
            moved.detail = Detail::Gradients(gradients, biased);
        }
        let count = if lookup.comparison.is_some() { 1 } else { 4 };
        moved.read(&self.levels, &self.mistaken(&gpu), &mut Channels::all(&mut color[..count]));
        misfilter(&mut color, self.sampler(), self.levels[0].format.is_float(), &gpu);
        out.lists.copy_from_slice(&color[out.first..][..out.lists.len()]);
    }

    /// The sampler that a faulty program gave it.
    fn mistaken(&self, gpu: &Variation) -> Sampler {
        let own = self.sampler();
        match gpu.fault {
            Some(Fault::Nearest) => own.filter(Filter::Nearest),
            Some(Fault::Linear) if own.filter == Filter::Nearest => own.filter(Filter::Linear),
            Some(Fault::NoMipmaps) if own.filter == Filter::Trilinear => own.filter(Filter::Linear),
            Some(Fault::Clamp) => own.wrap(Wrap::Clamp),
            Some(Fault::Repeat) => own.wrap(Wrap::Repeat),
            Some(Fault::Mirror) => own.wrap(Wrap::Mirror),
            _ => own,
        }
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
    misfilter(color.lists_mut(), sampler, is_float, &gpu);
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
    misfilter(&mut lists, sampler, is_float, &gpu);
    lists.map(|[value]| value).into()
}

/// The derivatives that choose each quad's level of detail.
#[inline(never)]
pub(super) fn quad_slopes(values: &[f32; LANES]) -> [[f32; QUADS]; 2] {
    let chosen = variation().derivative_lane.unwrap_or(0);
    [1, 2].map(|step| {
        each!(quad => values[4 * quad + (chosen | step)] - values[4 * quad + (chosen & !step)])
    })
}

/// The long and short axes of the ellipse that each lane's pair of gradients spans on the texels.
fn ellipse_axes<const N: usize>(gradients: &[[f32; N]; 4], size: Vec2) -> [[f32; N]; 4] {
    let mut axes = *gradients;
    for i in 0..N {
        let [u, v] = [0, 1].map(|at| Vec2::new(gradients[at][i], gradients[at + 2][i]) * size[at]);
        let (uu, uv, vv) = (u.dot(u), u.dot(v), v.dot(v));
        let long_squared = (uu + vv + Vec2::new(uu - vv, 2.0 * uv).length()) / 2.0;
        let way = if uu > vv { [long_squared - vv, uv] } else { [uv, long_squared - uu] };
        if let Some(way) = Vec2::from(way).try_normalize() {
            let long = long_squared.sqrt();
            let (long, short) = (way * long / size, way.perp() * u.perp_dot(v) / long / size);
            [axes[0][i], axes[1][i], axes[2][i], axes[3][i]] = [long.x, long.y, short.x, short.y];
        }
    }
    axes
}

fn shift<const N: usize>(lists: [&mut [f32; N]; 2], size: Vec2, gpu: &Variation) {
    if gpu.fault == Some(Fault::TexturesUpsideDown) {
        lists[1].iter_mut().for_each(|v| *v = 1.0 - *v);
    }
    let texels = match gpu.fault {
        Some(Fault::TexelsOff(only, off)) if only.as_vec2() == size => gpu.texel_shift + off,
        _ => gpu.texel_shift,
    };
    vectorize(
        #[inline(always)]
        || {
            for (axis, list) in lists.into_iter().enumerate() {
                let (fixed, share) = (texels[axis] / size[axis], gpu.coordinate_error[axis]);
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

/// Adds the error of filtering at the texels' own precision. No GPU misses 0 or 1.
fn misfilter<const N: usize>(
    lists: &mut [[f32; N]; 4],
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
        Filter::Trilinear => 1.5,
    };
    vectorize(
        #[inline(always)]
        || {
            for (channel, list) in lists.iter_mut().enumerate() {
                let error = gpu.filter_error[channel] * roundings;
                if error == 0.0 {
                    continue;
                }
                let steps = format.steps(list, channel);
                for (value, step) in list.iter_mut().zip(steps) {
                    let is_exact = (*value == 0.0) | (*value == 1.0);
                    let changed = *value + if is_exact { 0.0 } else { error * step };
                    *value = if is_float { changed } else { math::saturate(changed) };
                }
            }
        },
    );
    if gpu.fault == Some(Fault::SwappedTexels) {
        lists.swap(0, 2);
    }
    if gpu.fault == Some(Fault::PremultipliedTexels) {
        let [red, green, blue, alpha] = lists;
        for list in [red, green, blue] {
            list.iter_mut().zip(&*alpha).for_each(|(value, alpha)| *value *= alpha);
        }
    }
}
