//! Fits boxes into the atlas, all at one scale that is as large as it can be.

use glam::{DVec2, UVec2};
use goldraster_base::{Error, Result, limits};

/// Each halves the doubt about the scale.
const TRIES: usize = 12;

/// A level stretch of the outline of what is packed so far. It ends where the next starts.
#[derive(Clone, Copy)]
struct Ledge {
    start: u32,
    height: u32,
}

/// The first and the last texel of each box. Each has `padding` texels to itself all round.
pub(super) fn pack(sizes: &[DVec2], atlas: UVec2, padding: u32) -> Result<Vec<[UVec2; 2]>> {
    let mut order: Vec<usize> = (0..sizes.len()).collect();
    order.sort_by(|&a, &b| sizes[b].y.total_cmp(&sizes[a].y));
    let fit = |scale: f64| fit(sizes, &order, scale, atlas, padding);
    let mut best = fit(0.0).ok_or_else(|| too_small(sizes.len(), atlas, padding))?;
    let area: f64 = sizes.iter().map(|size| size.element_product()).sum();
    let longest = sizes.iter().fold(DVec2::ZERO, |longest, &size| longest.max(size));
    let by_area = (atlas.as_dvec2().element_product() / area).sqrt();
    let mut low = 0.0;
    let mut high = by_area.min((atlas.as_dvec2() / longest).min_element());
    for _ in 0..TRIES {
        let scale = f64::midpoint(low, high);
        match fit(scale) {
            Some(places) => {
                best = places;
                low = scale;
            }
            None => high = scale,
        }
    }
    Ok(best)
}

/// Drops each box in turn on the lowest ledge that has room.
fn fit(
    sizes: &[DVec2],
    order: &[usize],
    scale: f64,
    atlas: UVec2,
    padding: u32,
) -> Option<Vec<[UVec2; 2]>> {
    let mut places = vec![[UVec2::ZERO; 2]; sizes.len()];
    let mut outline =
        vec![Ledge { start: 0, height: 0 }, Ledge { start: atlas.x, height: u32::MAX }];
    for &number in order {
        let span = (sizes[number] * scale).round().as_uvec2().max(UVec2::ONE);
        let room = span + 1 + 2 * padding;
        let (first, height) = lowest(&outline, room.x)?;
        if height + room.y > atlas.y {
            return None;
        }
        let start = outline[first].start;
        let end = outline[first].start + room.x;
        let last = outline.partition_point(|ledge| ledge.start <= end) - 1;
        let rest = Ledge { start: end, height: outline[last].height };
        outline.splice(first..=last, [Ledge { start, height: height + room.y }, rest]);
        outline.dedup_by_key(|ledge| ledge.height);
        let corner = UVec2::new(start, height) + padding;
        places[number] = [corner, corner + span];
    }
    Some(places)
}

/// The ledge at whose start a box of this width lies lowest, and how low.
fn lowest(outline: &[Ledge], width: u32) -> Option<(usize, u32)> {
    let mut best = None;
    let mut least = u32::MAX;
    for (first, ledge) in outline.iter().enumerate() {
        if ledge.height < least {
            let under = outline[first..].iter().take_while(|next| next.start < ledge.start + width);
            let height = under.fold(0, |height, next| next.height.max(height));
            if height < least {
                best = Some((first, height));
                least = height;
            }
        }
    }
    best
}

fn too_small(charts: usize, atlas: UVec2, padding: u32) -> Error {
    // Twice the side that the gaps alone take leaves the charts most of the room.
    let side = (2 * (charts.isqrt() as u32 + 1) * (2 + 2 * padding)).next_power_of_two();
    let UVec2 { x, y } = atlas;
    let side = side.min(limits::ATLAS_SIDE);
    Error::new(format!(
        "an atlas of {x}x{y} is too small for {charts} charts with a padding of {padding}"
    ))
    .help(format!(
        "use --atlas {side}x{side} or less --padding, or give small props `moving = true`"
    ))
}
