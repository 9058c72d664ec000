//! How textures are read under a [`Variation`]. A plain render never comes here.

mod footprint;
mod rounding;

use glam::{Vec2, Vec3, Vec4};

use super::lookup::{Detail, Lookup};
use super::mipmap::{self, QUADS};
use super::texels::Channels;
use super::{Filter, Sampler, Texture, Wrap};
use crate::lanes::{
    Fault, Floats, LANES, Variation, Vec3s, Vec4s, each, math, note_derivative, variation,
    vectorize,
};
use footprint::{isotropic_details, quad_gradients};
use rounding::misfilter;

impl Texture {
    #[inline(never)]
    pub(super) fn read_varied<const N: usize>(&self, lookup: &Lookup<N>, mut out: Channels<N>) {
        let (gpu, size) = (variation(), self.size().as_vec2());
        let [mut u, mut v] = lookup.uv.map(|list| *list);
        shift([&mut u, &mut v], size, &gpu);
        let mut moved = Lookup { uv: [&u, &v], ..*lookup };
        let (sampler, clamped) = (self.mistaken(&gpu), &mut [0.0; N]);
        if let Some((test, references)) = lookup.comparison.filter(|_| gpu.clamps_references) {
            *clamped = references.map(math::saturate);
            moved.comparison = Some((test, clamped));
        }
        let read = |out: &mut Channels<N>| {
            let footprints;
            let details = match lookup.detail {
                Detail::Gradients(gradients, bias) if sampler.filter == Filter::Trilinear => {
                    footprints = footprint::of_lanes(gradients, bias, size, sampler, &gpu);
                    moved.average(&footprints, &self.levels, &sampler, out);
                    Some(&footprints.details)
                }
                detail => {
                    moved.read(&self.levels, &sampler, out);
                    if let Detail::Level(details) = detail { Some(details) } else { None }
                }
            };
            let kind = (self.sampler(), self.levels[0].format.is_float());
            misfilter(out, kind, details.map(|list| (list, self.levels.len() - 1)), &gpu);
        };
        if gpu.fault.is_none() || lookup.comparison.is_some() {
            return read(&mut out);
        }
        // A fault may mix the channels.
        let mut color = [[0.0; N]; 4];
        read(&mut Channels::all(&mut color));
        mistake_texels(&mut color, &gpu);
        out.lists.copy_from_slice(&color[out.first..][..out.lists.len()]);
    }

    /// Reads with the derivatives that this thread's GPU takes from each 2×2 quad.
    #[inline(never)]
    pub(super) fn read_quads_varied(
        &self,
        uv: [&[f32; LANES]; 2],
        bounds: Option<&[[f32; LANES]; 4]>,
        bias: Option<&Floats>,
        out: Channels<LANES>,
    ) {
        note_derivative();
        let (gpu, size) = (variation(), self.size().as_vec2());
        let (gradients, bias) =
            (quad_gradients(uv, size, &gpu), bias.map_or(&[0.0; LANES], |it| &it.0));
        let read = |detail| self.read_varied(&Lookup { bounds, ..Lookup::new(uv, detail) }, out);
        if self.sampler().most_reads() > 1 {
            read(Detail::Gradients(&gradients.each_ref().map(mipmap::spread), bias));
        } else {
            let details = mipmap::spread(&isotropic_details(&gradients, size));
            read(Detail::Level(&each!(i => details[i] + (bias[i] + gpu.detail_bias))));
        }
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
    misfilter(&mut Channels::all(color.lists_mut()), (sampler, is_float), None, &gpu);
    mistake_texels(color.lists_mut(), &gpu);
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
    misfilter(&mut Channels::all(&mut lists), (sampler, is_float), None, &gpu);
    mistake_texels(&mut lists, &gpu);
    lists.map(|[value]| value).into()
}

/// The derivatives that choose each quad's level of detail in a cube map.
#[inline(never)]
pub(super) fn quad_slopes(values: &[f32; LANES]) -> [[f32; QUADS]; 2] {
    let chosen = variation().derivative_lane.unwrap_or(0);
    [1, 2].map(|step| {
        each!(quad => values[4 * quad + (chosen | step)] - values[4 * quad + (chosen & !step)])
    })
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

fn mistake_texels<const N: usize>(lists: &mut [[f32; N]; 4], gpu: &Variation) {
    match gpu.fault {
        Some(Fault::SwappedTexels) => lists.swap(0, 2),
        Some(Fault::PremultipliedTexels) => premultiply(lists),
        _ => {}
    }
}

pub fn premultiply<const N: usize>([red, green, blue, alpha]: &mut [[f32; N]; 4]) {
    for list in [red, green, blue] {
        list.iter_mut().zip(&*alpha).for_each(|(value, alpha)| *value *= alpha);
    }
}
