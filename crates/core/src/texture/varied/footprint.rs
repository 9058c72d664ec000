//! How other GPUs measure a pixel's footprint on a texture.

use glam::Vec2;

use crate::lanes::{Anisotropy, Footprint, LANES, Rarity, Variation, each, math, vectorize};
use crate::texture::Sampler;
use crate::texture::lookup::Footprints;
use crate::texture::mipmap::{self, QUADS};

/// Where each lane reads, and at what level. Khronos's formula is that of
/// `EXT_texture_filter_anisotropic`, with Vulkan's unrounded ratio for the level.
pub(super) fn of_lanes<const N: usize>(
    gradients: &[[f32; N]; 4],
    bias: &[f32; N],
    size: Vec2,
    sampler: Sampler,
    gpu: &Variation,
) -> Footprints<N> {
    let (most, bias) = (sampler.most_reads(), bias.map(|bias| bias + gpu.detail_bias));
    if most > 1 {
        Rarity::Anisotropy.note();
    }
    let Some(way) = gpu.anisotropy.filter(|_| most > 1) else {
        return Footprints::new(gradients, &bias, size, most);
    };
    let mut all = Footprints { reads: [1.0; N], details: bias, long_side: [[0.0; N]; 2] };
    let [ux, vx, uy, vy] = gradients;
    for i in 0..N {
        let sides = [Vec2::new(ux[i], vx[i]) * size, Vec2::new(uy[i], vy[i]) * size];
        let [a, b] = if way == Anisotropy::Derivatives { sides } else { ellipse_axes(sides) };
        let [long, short] = if a.length_squared() >= b.length_squared() { [a, b] } else { [b, a] };
        let ratio = math::min(math::max(long.length() / short.length(), 1.0), most as f32);
        let along = if let Anisotropy::EllipseAlong(axis) = way { sides[axis] } else { long };
        all.reads[i] = ratio.ceil();
        all.details[i] += mipmap::detail((long / ratio).length_squared());
        let side = along / size * (all.reads[i] / (all.reads[i] + 1.0));
        [all.long_side[0][i], all.long_side[1][i]] = side.into();
    }
    all
}

/// u and v along x, and u and v along y, for each quad.
pub(super) fn quad_gradients(
    [u, v]: [&[f32; LANES]; 2],
    size: Vec2,
    gpu: &Variation,
) -> [[f32; QUADS]; 4] {
    let (lane, footprint) = (gpu.derivative_lane.unwrap_or(0), gpu.footprint);
    let mut gradients = [[0.0; QUADS]; 4];
    for (lists, step) in gradients.chunks_mut(2).zip([1, 2]) {
        for (quad, (u, v)) in u.as_chunks::<4>().0.iter().zip(v.as_chunks::<4>().0).enumerate() {
            let [own, other] = [lane & 3, !lane & 3].map(|lane| {
                Vec2::new(u[lane | step] - u[lane & !step], v[lane | step] - v[lane & !step])
            });
            let is_longer = (other * size).length_squared() > (own * size).length_squared();
            let takes_other = match footprint {
                Footprint::OfLane => false,
                Footprint::Shortest => !is_longer,
                Footprint::Longest => is_longer,
            };
            [lists[0][quad], lists[1][quad]] = if takes_other { other } else { own }.into();
        }
    }
    gradients
}

/// The level of detail at which one read spans the longer of each pair of gradients.
pub(super) fn isotropic_details<const N: usize>(
    [ux, vx, uy, vy]: &[[f32; N]; 4],
    size: Vec2,
) -> [f32; N] {
    vectorize(
        #[inline(always)]
        || {
            each!(i => {
                let across = (Vec2::new(ux[i], vx[i]) * size).length_squared();
                mipmap::detail(math::max(across, (Vec2::new(uy[i], vy[i]) * size).length_squared()))
            })
        },
    )
}

/// The long and short axes of the ellipse that a pair of gradients spans.
fn ellipse_axes(sides @ [across, down]: [Vec2; 2]) -> [Vec2; 2] {
    let (u, v) = (Vec2::new(across.x, down.x), Vec2::new(across.y, down.y));
    let (uu, uv, vv) = (u.dot(u), u.dot(v), v.dot(v));
    let long_squared = (uu + vv + Vec2::new(uu - vv, 2.0 * uv).length()) / 2.0;
    let way = if uu > vv { [long_squared - vv, uv] } else { [uv, long_squared - uu] };
    let long = long_squared.sqrt();
    Vec2::from(way)
        .try_normalize()
        .map_or(sides, |way| [way * long, way.perp() * u.perp_dot(v) / long])
}
