//! A pixel's footprint on a texture, and the reads that cover it (Direct3D 11.3, 7.18.11).

use std::hint::select_unpredictable as select;

use glam::{Vec2, Vec3};

use crate::device::Anisotropy;
use crate::lanes::{each, math};

/// How far the coordinates move from pixel to pixel, in full-size texels.
#[repr(align(64))]
pub(super) struct Gradients<const N: usize> {
    pub ddx: [[f32; N]; 3],
    pub ddy: [[f32; N]; 3],
}

/// How each lane's footprint is read.
#[repr(C, align(64))]
pub(super) struct Footprints<const N: usize> {
    pub lods: [f32; N],
    pub probes: Option<Probes<N>>,
}

/// The reads of an anisotropic filter.
pub(super) struct Probes<const N: usize> {
    pub counts: [f32; N],
    /// The u and v of the line that they are spread along.
    pub line: [[f32; N]; 2],
}

/// One lane of that, with the line in texels.
#[derive(Clone, Copy)]
pub(super) struct Probe {
    lod: f32,
    count: f32,
    line: Vec2,
}

impl<const N: usize> Gradients<N> {
    #[inline(always)]
    pub fn lane(&self, i: usize) -> [Vec3; 2] {
        let Self { ddx, ddy } = self;
        [Vec3::new(ddx[0][i], ddx[1][i], ddx[2][i]), Vec3::new(ddy[0][i], ddy[1][i], ddy[2][i])]
    }

    /// Whether no pixel spans more than a texel.
    #[inline(always)]
    pub fn are_short(&self) -> bool {
        let mut short = 0;
        for i in 0..N {
            let [across, down] = self.lane(i);
            short += u32::from((across.length_squared() <= 1.0) & (down.length_squared() <= 1.0));
        }
        short == N as u32
    }

    /// The level at which one read spans the longer of the two.
    #[inline(always)]
    pub fn isotropic(&self) -> [f32; N] {
        each!(i => {
            let [across, down] = self.lane(i);
            0.5 * math::log2(math::max(across.length_squared(), down.length_squared()))
        })
    }

    /// The reads that `probe` finds for each lane, on a texture of `size`.
    #[inline(always)]
    pub fn anisotropic(&self, size: Vec2, probe: impl Fn([Vec2; 2]) -> Probe) -> Footprints<N> {
        let mut lods = [0.0; N];
        let mut probes = Probes { counts: [1.0; N], line: [[0.0; N]; 2] };
        for (i, lod) in lods.iter_mut().enumerate() {
            let [across, down] = self.lane(i);
            let found = probe([across.truncate(), down.truncate()]);
            *lod = found.lod;
            probes.counts[i] = found.count;
            probes.line[0][i] = found.line.x / size.x;
            probes.line[1][i] = found.line.y / size.y;
        }
        Footprints { lods, probes: Some(probes) }
    }
}

/// The ellipse that two gradients span.
struct Ellipse {
    major: f32,
    minor: f32,
    /// The major axis, with that length.
    axis: Vec2,
}

impl Ellipse {
    #[inline(always)]
    fn of([across, down]: [Vec2; 2]) -> Self {
        let u = Vec2::new(across.x, down.x);
        let v = Vec2::new(across.y, down.y);
        let [uu, uv, vv] = [u.dot(u), u.dot(v), v.dot(v)];
        let major_squared = (uu + vv + Vec2::new(uu - vv, 2.0 * uv).length()) / 2.0;
        let major = major_squared.sqrt();
        let way = Vec2::new(
            select(uu > vv, major_squared - vv, uv),
            select(uu > vv, uv, major_squared - uu),
        );
        // Any way will do for a circle.
        let scale = major / way.length();
        let has_way = scale < f32::INFINITY;
        let axis =
            Vec2::new(select(has_way, way.x * scale, major), select(has_way, way.y * scale, 0.0));
        Self { major, minor: u.perp_dot(v).abs() / major, axis }
    }
}

impl Probe {
    /// By the formula of [`Sampler::anisotropy`](crate::Sampler::anisotropy).
    #[inline(always)]
    pub fn direct3d(sides: [Vec2; 2], most: f32) -> Self {
        let Ellipse { major, minor, axis } = Ellipse::of(sides);
        let minor = math::max(minor, major / most);
        // A ratio that rounding leaves a hair above a whole number takes no further read.
        let count = (major / math::max(minor, 1.0) - 1.0 / 256.0).ceil();
        Self { lod: math::log2(minor), count: math::min(math::max(count, 1.0), most), line: axis }
    }

    /// By that of `EXT_texture_filter_anisotropic`, with Vulkan's unrounded ratio for the level.
    pub fn khronos(sides @ [across, down]: [Vec2; 2], most: f32, way: Anisotropy) -> Self {
        let Ellipse { major, minor, axis } = match way {
            Anisotropy::Derivatives => {
                let is_across = across.length_squared() >= down.length_squared();
                let [long, short] = if is_across { sides } else { [down, across] };
                Ellipse { major: long.length(), minor: short.length(), axis: long }
            }
            Anisotropy::Ellipse => Ellipse::of(sides),
            Anisotropy::EllipseAlong(side) => {
                Ellipse { axis: sides[side % 2], ..Ellipse::of(sides) }
            }
        };
        let ratio = math::min(math::max(major / minor, 1.0), most);
        let count = ratio.ceil();
        Self { lod: math::log2(major / ratio), count, line: axis * (count / (count + 1.0)) }
    }
}
