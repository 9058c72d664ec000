//! Spreads values into the texels that have none, so that filtering never meets black.

use glam::{IVec2, UVec2, Vec4};

use super::kind::TexelKind;

/// The order in which texels are filled, which serves every picture of a bake.
pub(super) struct Padding {
    size: UVec2,
    /// Each texel, with a bit for each of its neighbours that has a value by then.
    steps: Vec<(u32, u16)>,
}

impl Padding {
    /// Fills all that is buried, and then so many `rings` of empty texels.
    pub fn new(kinds: &mut [TexelKind], size: UVec2, rings: u32) -> Self {
        let mut padding = Self { size, steps: Vec::new() };
        padding.dilate(kinds, TexelKind::Buried, u32::MAX);
        // A chart that is buried whole stays black, and has its padding too.
        let buried = kinds.iter_mut().filter(|kind| **kind == TexelKind::Buried);
        buried.for_each(|kind| *kind = TexelKind::Filled);
        padding.dilate(kinds, TexelKind::Empty, rings);
        padding
    }

    /// Gives each texel the mean of those neighbours.
    pub fn fill(&self, values: &mut [[f32; 4]]) {
        for &(at, sources) in &self.steps {
            let all = around(at, self.size).filter(|(bit, _)| sources >> bit & 1 == 1);
            let sum: Vec4 = all.map(|(_, next)| Vec4::from(values[next as usize])).sum();
            values[at as usize] = (sum / sources.count_ones() as f32).into();
        }
    }

    fn dilate(&mut self, kinds: &mut [TexelKind], wanted: TexelKind, rings: u32) {
        let size = self.size;
        let mut ring = border(kinds, size.x as usize, |kind| kind == wanted);
        for _ in 0..rings {
            let step = |&at: &u32| {
                let has_value = |&(_, next): &(i32, u32)| {
                    matches!(kinds[next as usize], TexelKind::Sampled | TexelKind::Filled)
                };
                let sources = around(at, size).filter(has_value).map(|(bit, _)| 1 << bit).sum();
                (sources != 0).then_some((at, sources))
            };
            let filled: Vec<(u32, u16)> = ring.iter().filter_map(step).collect();
            filled.iter().for_each(|&(at, _)| kinds[at as usize] = TexelKind::Filled);
            let beside = filled.iter().flat_map(|&(at, _)| around(at, size)).map(|(_, next)| next);
            ring = beside.filter(|&at| kinds[at as usize] == wanted).collect();
            ring.sort_unstable();
            ring.dedup();
            self.steps.extend(filled);
            if ring.is_empty() {
                break;
            }
        }
    }
}

/// The texels that are wanted and may lie beside one that is not.
fn border(kinds: &[TexelKind], width: usize, is_wanted: impl Fn(TexelKind) -> bool) -> Vec<u32> {
    let is_inner = |at: usize| {
        let rows = [at.saturating_sub(width), at, (at + width).min(kinds.len() - 1)];
        let row = |middle: usize| &kinds[middle.saturating_sub(1)..(middle + 2).min(kinds.len())];
        rows.into_iter().all(|middle| row(middle).iter().all(|&kind| is_wanted(kind)))
    };
    let all = (0..kinds.len()).filter(|&at| is_wanted(kinds[at]) && !is_inner(at));
    all.map(|at| at as u32).collect()
}

/// A texel and its eight neighbours, each with its number among those nine.
fn around(at: u32, size: UVec2) -> impl Iterator<Item = (i32, u32)> {
    let middle = UVec2::new(at % size.x, at / size.x);
    (0..9).filter_map(move |step| {
        let place = middle.wrapping_add_signed(IVec2::new(step % 3, step / 3) - 1);
        place.cmplt(size).all().then(|| (step, place.y * size.x + place.x))
    })
}
