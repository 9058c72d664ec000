//! The level of detail of a look-up: from its gradients to its footprints, with bias and clamps.

use fearless_simd::{dispatch, f32x16, prelude::*};
use glam::Vec3;

use super::cube::{face_of, onto_face};
use super::descriptor::Dimension;
use super::footprint::{Footprints, Gradients, Probe, Probes};
use super::lookup::{Lod, Lookup};
use super::sampler::Sampler;
use super::view::TextureView;
use crate::device::{Device, FastPath, Feature, Footprint, note_derivative};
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
    /// Says whether there are any. If not, every lane magnifies the first level.
    #[inline(never)]
    pub fn find_footprints<const N: usize>(
        &self,
        lookup: &Lookup<N>,
        out: &mut Footprints<N>,
    ) -> bool {
        dispatch!(self.device.level(), simd => {
            let Self { device, sampler, .. } = *self;
            let estimated = sampler.lod_bias + device.model().map_or(0.0, |gpu| gpu.lod_bias);
            let zeros = &const { [0.0; N] };
            let (biases, bias) = match &lookup.lod {
                Lod::Quads(biases) if N == LANES => {
                    let gradients = self.of_quads(simd, &lookup.coordinates);
                    let is_plain = (biases.is_none() && device.model().is_none())
                        && (sampler.lod_bias <= 0.0 && sampler.min_lod <= 0.0 && !self.is_anisotropic());
                    if is_plain && gradients.are_short() && device.takes(FastPath::FirstLevel) {
                        return false;
                    }
                    self.spread_footprints(simd, &gradients, out);
                    (biases.unwrap_or(zeros), estimated)
                }
                Lod::Gradients([ddx, ddy]) => {
                    let gradients = self.in_texels(&lookup.coordinates, *ddx, *ddy);
                    match self.is_anisotropic() {
                        true => *out = self.anisotropic(&gradients),
                        false => out.lods = gradients.isotropic(),
                    }
                    (zeros, estimated)
                }
                Lod::Level(levels) => {
                    out.lods = **levels;
                    (zeros, sampler.lod_bias)
                }
                Lod::FullSize | Lod::Quads(_) => return false,
            };
            for (lod, own) in out.lods.iter_mut().zip(biases) {
                *lod = math::min(math::max(*lod + (own + bias), sampler.min_lod), sampler.max_lod);
            }
            true
        })
    }

    /// The gradients that the device's GPU takes for each quad.
    #[inline(always)]
    fn of_quads<S: Simd, const N: usize>(
        &self,
        simd: S,
        coordinates: &[&[f32; N]; 3],
    ) -> Gradients<QUADS> {
        note_derivative();
        let gpu = self.device.model();
        let lane = gpu.and_then(|gpu| gpu.derivative_lane).unwrap_or(0);
        let mut gradients = self.quad_gradients(simd, coordinates, lane);
        if let Some(choice) = gpu.map(|gpu| gpu.footprint).filter(|&it| it != Footprint::OfLane) {
            let others = self.quad_gradients(simd, coordinates, !lane);
            choose(&mut gradients.ddx, &others.ddx, choice);
            choose(&mut gradients.ddy, &others.ddy, choice);
        }
        gradients
    }

    /// One footprint for each quad, in all of its lanes.
    #[inline(always)]
    fn spread_footprints<S: Simd, const N: usize>(
        &self,
        simd: S,
        gradients: &Gradients<QUADS>,
        out: &mut Footprints<N>,
    ) {
        if !self.is_anisotropic() {
            return out.lods = spread(simd, &gradients.isotropic());
        }
        let Footprints { lods, probes } = &self.anisotropic(gradients);
        out.lods = spread(simd, lods);
        if let Some(Probes { counts, line: [u, v] }) = probes {
            let line = [spread(simd, u), spread(simd, v)];
            out.probes = Some(Probes { counts: spread(simd, counts), line });
        }
    }

    /// The differences in the row and the column of one `lane` of each quad.
    #[inline(always)]
    fn quad_gradients<S: Simd, const N: usize>(
        &self,
        simd: S,
        coordinates: &[&[f32; N]; 3],
        lane: usize,
    ) -> Gradients<QUADS> {
        let mut firsts = [[0.0; QUADS]; 3];
        let mut ddx = [[0.0; QUADS]; 3];
        let mut ddy = [[0.0; QUADS]; 3];
        let axes =
            if matches!(self.view.dimension, Dimension::D3 | Dimension::Cube) { 3 } else { 2 };
        for axis in 0..axes {
            let [a, b, c, d] = coordinates[axis].as_chunks().0 else {
                unreachable!("it is a batch")
            };
            let (left, right) =
                f32x16::load_array_ref(simd, a).deinterleave(f32x16::load_array_ref(simd, b));
            let (later_left, later_right) =
                f32x16::load_array_ref(simd, c).deinterleave(f32x16::load_array_ref(simd, d));
            let (top_left, bottom_left) = left.deinterleave(later_left);
            let (top_right, bottom_right) = right.deinterleave(later_right);
            firsts[axis] = top_left.into();
            ddx[axis] =
                if lane & 2 == 0 { top_right - top_left } else { bottom_right - bottom_left }
                    .into();
            ddy[axis] =
                if lane & 1 == 0 { bottom_left - top_left } else { bottom_right - top_right }
                    .into();
        }
        self.in_texels(&firsts.each_ref(), ddx.each_ref(), ddy.each_ref())
    }

    /// Scales the changes of `coordinates`.
    #[inline(always)]
    fn in_texels<const N: usize>(
        &self,
        coordinates: &[&[f32; N]; 3],
        ddx: [&[f32; N]; 3],
        ddy: [&[f32; N]; 3],
    ) -> Gradients<N> {
        let size = self.view.size().as_vec3();
        let size = match self.view.dimension {
            Dimension::D1 => size * Vec3::X,
            Dimension::D2 => size.with_z(0.0),
            Dimension::D3 => size,
            Dimension::Cube => {
                let (ddx, ddy) = (self.on_faces(coordinates, ddx), self.on_faces(coordinates, ddy));
                return Gradients { ddx, ddy };
            }
        };
        let mut scaled = Gradients { ddx: [[0.0; N]; 3], ddy: [[0.0; N]; 3] };
        for (axis, size) in size.to_array().into_iter().enumerate() {
            scaled.ddx[axis] = each!(i => ddx[axis][i] * size);
            scaled.ddy[axis] = each!(i => ddy[axis][i] * size);
        }
        scaled
    }

    /// The changes of a cube's directions, in texels of the faces that they point to.
    #[inline(never)]
    fn on_faces<const N: usize>(
        &self,
        [x, y, z]: &[&[f32; N]; 3],
        [dx, dy, dz]: [&[f32; N]; 3],
    ) -> [[f32; N]; 3] {
        let half = 0.5 * self.view.size().x as f32;
        self.device.vectorize(
            #[inline(always)]
            || {
                let mut changes = [[0.0; N]; 3];
                for i in 0..N {
                    let direction = Vec3::new(x[i], y[i], z[i]);
                    let face = face_of(direction);
                    let at = onto_face(face, direction);
                    let change = onto_face(face, Vec3::new(dx[i], dy[i], dz[i]));
                    // The quotient rule.
                    let on_face = (change.truncate() - at.truncate() * (change.z / at.z)) / at.z;
                    [changes[0][i], changes[1][i]] = (on_face * half).into();
                }
                changes
            },
        )
    }

    #[inline(always)]
    fn is_anisotropic(&self) -> bool {
        let Self { view, sampler, .. } = self;
        (sampler.max_anisotropy > 1 && sampler.mip.is_some())
            && (view.dimension == Dimension::D2 && !view.format().is_integer())
    }

    #[inline(never)]
    fn anisotropic<const N: usize>(&self, gradients: &Gradients<N>) -> Footprints<N> {
        let Self { device, view, sampler } = *self;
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

/// Each quad's value, for all of its lanes.
#[inline(always)]
fn spread<S: Simd, const N: usize>(simd: S, quads: &[f32; QUADS]) -> [f32; N] {
    let quads = f32x16::load_array_ref(simd, quads);
    let (low, high) = quads.interleave(quads);
    let ((a, b), (c, d)) = (low.interleave(low), high.interleave(high));
    let mut lanes = [0.0; N];
    for (lanes, part) in lanes.as_chunks_mut().0.iter_mut().zip([a, b, c, d]) {
        part.store_array(lanes);
    }
    lanes
}
