//! Spreads light into the texels that have none, so that filtering never meets black.

use glam::{IVec2, UVec2, Vec4};

use super::kind::TexelKind;

/// Fills so many `rings` of the `wanted` kind, each with the mean of its neighbours that have light.
pub(super) fn dilate(
    lights: &mut [[f32; 4]],
    kinds: &mut [TexelKind],
    size: UVec2,
    wanted: TexelKind,
    rings: u32,
) {
    let has_light = |kind: TexelKind| matches!(kind, TexelKind::Sampled | TexelKind::Filled);
    let mut ring = border(kinds, size.x as usize, |kind| kind == wanted);
    for _ in 0..rings {
        let mean = |&at: &usize| {
            let lit = around(at, size).filter(|&next| has_light(kinds[next]));
            let sum: Vec4 = lit.map(|next| Vec4::from(lights[next])).sum();
            (sum.w > 0.0).then(|| (at, sum / sum.w))
        };
        let filled: Vec<_> = ring.iter().filter_map(mean).collect();
        for &(at, light) in &filled {
            lights[at] = light.into();
            kinds[at] = TexelKind::Filled;
        }
        ring.clear();
        ring.extend(
            filled.iter().flat_map(|&(at, _)| around(at, size)).filter(|&at| kinds[at] == wanted),
        );
        ring.sort_unstable();
        ring.dedup();
        if ring.is_empty() {
            break;
        }
    }
}

/// The texels that are wanted and may lie beside one that is not.
fn border(kinds: &[TexelKind], width: usize, is_wanted: impl Fn(TexelKind) -> bool) -> Vec<usize> {
    let is_inner = |at: usize| {
        let rows = [at.saturating_sub(width), at, (at + width).min(kinds.len() - 1)];
        let row = |middle: usize| &kinds[middle.saturating_sub(1)..(middle + 2).min(kinds.len())];
        rows.into_iter().all(|middle| row(middle).iter().all(|&kind| is_wanted(kind)))
    };
    (0..kinds.len()).filter(|&at| is_wanted(kinds[at]) && !is_inner(at)).collect()
}

/// A texel and its eight neighbours.
fn around(at: usize, size: UVec2) -> impl Iterator<Item = usize> {
    let middle = UVec2::new(at as u32 % size.x, at as u32 / size.x);
    let places =
        (0..9).map(move |step| middle.wrapping_add_signed(IVec2::new(step % 3, step / 3) - 1));
    places
        .filter(move |place| place.cmplt(size).all())
        .map(move |place| (place.y * size.x + place.x) as usize)
}
