//! The level of detail of a look-up: from its gradients to its footprints, with bias and clamps.

use fearless_simd::{dispatch, f32x16, prelude::*};
use glam::Vec3;

use super::cube::{face_of, onto_face};
use super::descriptor::Dimension;
use super::footprint::{Footprints, Gradients, Probe, Probes};
use super::lookup::{Lod, Lookup};
use super::sampler::Sampler;
use super::view::TextureView;
use crate::device::{Device, Feature, Footprint, note_derivative};
use crate::lanes::{LANES, each, math};
use crate::limits;

const QUADS: usize = LANES / 4;

/// What a level of detail depends on, beside the look-up.
#[derive(Clone, Copy)]
pub(super) struct Measure<'a> {
    pub device: &'a Device,
    pub view: &'a TextureView,
    pub sampler: &'a Sampler,
}

impl Measure<'_> {
    #[inline(never)]
    pub fn footprints<const N: usize>(self, lookup: &Lookup<N>) -> Footprints<N> {
        let Self { device, sampler, .. } = self;
        let estimated = sampler.lod_bias + device.model().map_or(0.0, |gpu| gpu.lod_bias);
        let zeros = &const { [0.0; N] };
        let (mut footprints, biases, bias) = match lookup.lod {
            Lod::Quads(biases) if N == LANES => {
                let coordinates =
                    lookup.coordinates.map(|list| list.first_chunk().expect("it is a batch"));
                (spread(device, &self.of_quads(coordinates)), biases.unwrap_or(zeros), estimated)
            }
            Lod::Gradients([ddx, ddy]) => {
                let gradients = self.in_texels(lookup.coordinates, ddx, ddy);
                (self.of_gradients(&gradients), zeros, estimated)
            }
            Lod::Level(levels) => {
                (Footprints { lods: *levels, probes: None }, zeros, sampler.lod_bias)
            }
            Lod::FullSize | Lod::Quads(_) => return Footprints { lods: *zeros, probes: None },
        };
        device.vectorize(
            #[inline(always)]
            || {
                for (lod, own) in footprints.lods.iter_mut().zip(biases) {
                    *lod =
                        math::min(math::max(*lod + (own + bias), sampler.min_lod), sampler.max_lod);
                }
            },
        );
        footprints
    }

    /// One footprint for each quad.
    fn of_quads(self, coordinates: [&[f32; LANES]; 3]) -> Footprints<QUADS> {
        note_derivative();
        let gpu = self.device.model();
        let lane = gpu.and_then(|gpu| gpu.derivative_lane).unwrap_or(0);
        let mut gradients = self.quad_gradients(coordinates, lane);
        if let Some(choice) = gpu.map(|gpu| gpu.footprint).filter(|&it| it != Footprint::OfLane) {
            let others = self.quad_gradients(coordinates, !lane);
            choose(&mut gradients.ddx, &others.ddx, choice);
            choose(&mut gradients.ddy, &others.ddy, choice);
        }
        self.of_gradients(&gradients)
    }

    /// The differences in the row and the column of one `lane` of each quad.
    #[inline(never)]
    fn quad_gradients(self, coordinates: [&[f32; LANES]; 3], lane: usize) -> Gradients<QUADS> {
        let mut firsts = [[0.0; QUADS]; 3];
        let mut ddx = [[0.0; QUADS]; 3];
        let mut ddy = [[0.0; QUADS]; 3];
        let axes =
            if matches!(self.view.dimension, Dimension::D3 | Dimension::Cube) { 3 } else { 2 };
        dispatch!(self.device.level(), simd => for axis in 0..axes {
            let [a, b, c, d] = bytemuck::cast_ref::<_, [[f32; QUADS]; 4]>(coordinates[axis]);
            let (left, right) = f32x16::load_array_ref(simd, a).deinterleave(f32x16::load_array_ref(simd, b));
            let (later_left, later_right) = f32x16::load_array_ref(simd, c).deinterleave(f32x16::load_array_ref(simd, d));
            let (top_left, bottom_left) = left.deinterleave(later_left);
            let (top_right, bottom_right) = right.deinterleave(later_right);
            firsts[axis] = top_left.into();
            ddx[axis] = if lane & 2 == 0 { top_right - top_left } else { bottom_right - bottom_left }.into();
            ddy[axis] = if lane & 1 == 0 { bottom_left - top_left } else { bottom_right - top_right }.into();
        });
        self.in_texels(firsts.each_ref(), ddx.each_ref(), ddy.each_ref())
    }

    /// Scales the changes of `coordinates`. A cube's are measured on the face that they point to.
    #[inline(never)]
    fn in_texels<const N: usize>(
        self,
        coordinates: [&[f32; N]; 3],
        ddx: [&[f32; N]; 3],
        ddy: [&[f32; N]; 3],
    ) -> Gradients<N> {
        let size = match self.view.dimension {
            Dimension::D1 => self.view.size().as_vec3() * Vec3::X,
            Dimension::D2 => self.view.size().as_vec3().with_z(0.0),
            Dimension::D3 | Dimension::Cube => self.view.size().as_vec3(),
        };
        self.device.vectorize(
            #[inline(always)]
            || {
                let mut scaled = [[[0.0; N]; 3]; 2];
                for ([u, v, w], changes) in scaled.iter_mut().zip([ddx, ddy]) {
                    if self.view.dimension != Dimension::Cube {
                        *u = each!(i => changes[0][i] * size.x);
                        *v = each!(i => changes[1][i] * size.y);
                        *w = each!(i => changes[2][i] * size.z);
                        continue;
                    }
                    for i in 0..N {
                        let direction =
                            Vec3::new(coordinates[0][i], coordinates[1][i], coordinates[2][i]);
                        let face = face_of(direction);
                        let at = onto_face(face, direction);
                        let change =
                            onto_face(face, Vec3::new(changes[0][i], changes[1][i], changes[2][i]));
                        // The quotient rule.
                        let on_face =
                            (change.truncate() - at.truncate() * (change.z / at.z)) / at.z;
                        [u[i], v[i]] = (on_face * (0.5 * size.x)).into();
                    }
                }
                let [ddx, ddy] = scaled;
                Gradients { ddx, ddy }
            },
        )
    }

    #[inline(never)]
    fn of_gradients<const N: usize>(self, gradients: &Gradients<N>) -> Footprints<N> {
        let Self { device, view, sampler } = self;
        let may_probe =
            sampler.mip.is_some() && view.dimension == Dimension::D2 && !view.format().is_integer();
        if sampler.max_anisotropy <= 1 || !may_probe {
            let lods = device.vectorize(
                #[inline(always)]
                || gradients.isotropic(),
            );
            return Footprints { lods, probes: None };
        }
        device.usage().note(Feature::Anisotropy);
        let most = sampler.max_anisotropy.min(limits::ANISOTROPY) as f32;
        let size = view.size().truncate().as_vec2();
        match device.model().and_then(|gpu| gpu.anisotropy) {
            Some(way) => gradients.anisotropic(size, |sides| Probe::khronos(sides, most, way)),
            None => device.vectorize(
                #[inline(always)]
                || {
                    gradients.anisotropic(
                        size,
                        #[inline(always)]
                        |sides| Probe::direct3d(sides, most),
                    )
                },
            ),
        }
    }
}

/// Takes the `other` gradient of a quad where that is the shorter, or the longer.
fn choose(own: &mut [[f32; QUADS]; 3], other: &[[f32; QUADS]; 3], choice: Footprint) {
    for quad in 0..QUADS {
        let length =
            |[u, v, w]: &[[f32; QUADS]; 3]| Vec3::new(u[quad], v[quad], w[quad]).length_squared();
        if (length(other) > length(own)) == (choice == Footprint::Longest) {
            own.iter_mut().zip(other).for_each(|(own, other)| own[quad] = other[quad]);
        }
    }
}

/// Each quad's footprint, for all of its lanes.
#[inline(always)]
fn spread<const N: usize>(device: &Device, quads: &Footprints<QUADS>) -> Footprints<N> {
    let lanes = |values: &[f32; QUADS]| {
        device.vectorize(
            #[inline(always)]
            || {
                let mut lanes = [0.0; N];
                for (quad, &value) in lanes.as_chunks_mut::<4>().0.iter_mut().zip(values) {
                    *quad = [value; 4];
                }
                lanes
            },
        )
    };
    let probes = |Probes { counts, line }: &Probes<QUADS>| Probes {
        counts: lanes(counts),
        line: line.each_ref().map(lanes),
    };
    Footprints { lods: lanes(&quads.lods), probes: quads.probes.as_ref().map(probes) }
}
