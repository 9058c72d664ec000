//! Divides triangles into groups that few rays meet, by the surface area heuristic.

use glam::Vec3;
use goldraster_scene::Bounds;

use super::row::WIDTH;

const BINS: usize = 16;

const NOWHERE: Bounds = Bounds { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

pub(super) struct Item {
    pub bounds: Bounds,
    pub triangle: u32,
}

pub(super) struct Group<'a> {
    pub items: &'a mut [Item],
    pub bounds: Bounds,
}

impl<'a> Group<'a> {
    pub fn new(items: &'a mut [Item]) -> Self {
        Self { bounds: items.iter().fold(NOWHERE, |all, item| union(all, item.bounds)), items }
    }

    /// At most one group for each lane.
    pub fn divide(self, evenly: bool) -> Vec<Self> {
        let need =
            |group: &Self| if evenly { group.items.len() as f32 } else { area(group.bounds) };
        let mut groups = vec![self];
        while groups.len() < WIDTH {
            let large = (0..groups.len()).filter(|&at| groups[at].items.len() > WIDTH);
            let Some(at) = large.max_by(|&a, &b| need(&groups[a]).total_cmp(&need(&groups[b])))
            else {
                break;
            };
            let items = groups.swap_remove(at).items;
            let cut = if evenly { None } else { partition(items) }.unwrap_or(items.len() / 2);
            let (low, high) = items.split_at_mut(cut);
            groups.extend([Self::new(low), Self::new(high)]);
        }
        groups
    }
}

/// Moves the items on one side of the cheapest plane to the front, and says how many they are.
fn partition(items: &mut [Item]) -> Option<usize> {
    let middle = |item: &Item| item.bounds.min + item.bounds.max;
    let Bounds { min, max } = Bounds::around(items.iter().map(middle));
    let scale = BINS as f32 / (max - min).max(Vec3::splat(1e-30));
    let bin = |item: &Item, axis| (((middle(item) - min) * scale)[axis] as usize).min(BINS - 1);
    let mut bins = [[(NOWHERE, 0_usize); BINS]; 3];
    for item in &*items {
        for (axis, bins) in bins.iter_mut().enumerate() {
            let (bounds, count) = &mut bins[bin(item, axis)];
            *bounds = union(*bounds, item.bounds);
            *count += 1;
        }
    }
    let planes = bins.iter().enumerate().flat_map(|(axis, bins)| {
        let below = costs(bins.iter());
        let above = costs(bins.iter().rev());
        (1..BINS).map(move |cut| (below[cut - 1] + above[BINS - 1 - cut], axis, cut))
    });
    let (_, axis, cut) =
        planes.filter(|plane| plane.0.is_finite()).min_by(|a, b| a.0.total_cmp(&b.0))?;
    let mut low = 0;
    for at in 0..items.len() {
        if bin(&items[at], axis) < cut {
            items.swap(low, at);
            low += 1;
        }
    }
    Some(low)
}

/// The cost of the first bin, of the first two, and so on. A leaf costs the same however full.
fn costs<'a>(bins: impl Iterator<Item = &'a (Bounds, usize)>) -> [f32; BINS] {
    let mut costs = [f32::INFINITY; BINS];
    let mut all = NOWHERE;
    let mut total = 0;
    for (cost, &(bounds, count)) in costs.iter_mut().zip(bins) {
        all = union(all, bounds);
        total += count;
        if total > 0 {
            *cost = area(all) * total.div_ceil(WIDTH) as f32;
        }
    }
    costs
}

fn union(a: Bounds, b: Bounds) -> Bounds {
    Bounds { min: a.min.min(b.min), max: a.max.max(b.max) }
}

fn area(bounds: Bounds) -> f32 {
    let Vec3 { x, y, z } = bounds.max - bounds.min;
    x * y + y * z + z * x
}
