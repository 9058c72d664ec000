//! Lines, points and thin shapes, taken as a whole.
//!
//! An error of coverage may take any one pixel from such a shape, but gives it another. So over an
//! area, its *ink* is kept: how much brighter or darker the pixels are than they could be. A shot
//! fails where it has far less ink than every replay.
//!
//! Ink is the square of that difference. A narrower line is legal and a dimmer one is not, and only
//! the square tells them apart.

use std::collections::{BTreeMap, BTreeSet};

use glam::UVec2;
use rayon::prelude::*;

use super::channel::Channel;
use super::coverage::{Jump, Stray};
use super::interval::{Color, Interval};
use super::legal::Legal;
use super::picture::{Grid, Picture};
use super::tolerances::COVERAGE_REPLAYS;

/// An area is short of ink if it has less than these shares of the least replay's and of the
/// middle one's.
const SHARE_OF_LEAST: f64 = 0.8;
const SHARE_OF_MEDIAN: f64 = 0.6;

/// It must also lack so many pixels' worth. A window may cut a shape anywhere, so it gets more.
const NODE_PIXELS: f64 = 0.75;
const WINDOW_PIXELS: f64 = 3.0;

/// A window that has so many pixels' worth in every replay holds a shape, and not just specks.
const SHAPE_PIXELS: f64 = 8.0;

/// The smallest windows are two by two cells of this side. Each next size is twice as large.
const CELL: u32 = 8;

/// What the ink of a shot shows.
#[derive(Default)]
pub(super) struct Balance {
    /// The thin pixels of the areas that are short of ink.
    pub short: BTreeSet<usize>,
    /// Whether the frame has shapes that only their ink holds.
    pub has_thin_shapes: bool,
}

impl Balance {
    /// The areas are windows of every size, and the pixels for which `owner` gives the same node.
    pub fn new<C: Channel>(
        legal: &Legal<C>,
        shot: &Picture<C>,
        is_judged: impl Fn(usize) -> bool,
        owner: impl Fn(usize) -> Option<usize> + Sync,
    ) -> Self {
        let thin = thin_pixels(legal, is_judged);
        let weigh = |(number, side): (usize, Side)| {
            let own = thin.iter().filter(|pixel| pixel.sides[number]);
            let inks = own.map(|it| (it.jump.pixel, Ink::of(it, side, &legal.shading.exact, shot)));
            Self::of_side(inks, shot.grid(), &owner)
        };
        Side::all().into_par_iter().enumerate().map(weigh).reduce(
            Self::default,
            |mut all, mut one| {
                all.short.append(&mut one.short);
                Self { has_thin_shapes: all.has_thin_shapes | one.has_thin_shapes, ..all }
            },
        )
    }

    fn of_side(
        inks: impl Iterator<Item = (usize, Ink)>,
        grid: Grid,
        owner: impl Fn(usize) -> Option<usize>,
    ) -> Self {
        let mut pixels = Vec::new();
        let mut nodes = BTreeMap::<usize, Ink>::new();
        let mut cells = Cells::new();
        for (pixel, ink) in inks {
            pixels.push(pixel);
            owner(pixel).into_iter().for_each(|node| nodes.entry(node).or_default().add(&ink));
            cells.entry((grid.place(pixel) / CELL).into()).or_default().add(&ink);
        }
        nodes.retain(|_, ink| ink.is_short(NODE_PIXELS));
        let is_of_short_node =
            |pixel: &usize| owner(*pixel).is_some_and(|it| nodes.contains_key(&it));
        let short = pixels.iter().copied().filter(is_of_short_node).collect();
        let mut balance = Self { short, has_thin_shapes: false };

        let mut side = CELL;
        while side == CELL || (side as usize) < grid.width.max(grid.height) {
            let mut windows = gather(&cells, windows_of);
            balance.has_thin_shapes |= windows.values().any(Ink::is_shape);
            windows.retain(|_, ink| ink.is_short(WINDOW_PIXELS));
            let is_in_short_window = |pixel: &usize| {
                windows_of(grid.place(*pixel) / side)
                    .iter()
                    .any(|it| windows.contains_key(&it.to_array()))
            };
            if !windows.is_empty() {
                balance.short.extend(pixels.iter().copied().filter(is_in_short_window));
            }
            cells = gather(&cells, |cell| [cell / 2]);
            side *= 2;
        }
        balance
    }
}

/// By column and row.
type Cells = BTreeMap<[u32; 2], Ink>;

/// The four windows that hold a cell, each named by its last cell.
fn windows_of(cell: UVec2) -> [UVec2; 4] {
    [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|step| cell + step)
}

/// Adds each cell to the larger `areas` that hold it.
fn gather<const N: usize>(cells: &Cells, areas: impl Fn(UVec2) -> [UVec2; N]) -> Cells {
    let mut sums = Cells::new();
    for (&cell, ink) in cells {
        areas(cell.into())
            .into_iter()
            .for_each(|area| sums.entry(area.into()).or_default().add(ink));
    }
    sums
}

/// A channel, and whether ink raises or lowers it.
#[derive(Clone, Copy)]
struct Side {
    channel: usize,
    is_bright: bool,
}

impl Side {
    fn all() -> [Self; 8] {
        std::array::from_fn(|number| Self { channel: number / 2, is_bright: number % 2 == 0 })
    }

    /// A value that ink raises.
    fn value<C: Channel>(self, color: Color<C>) -> f64 {
        let value: f64 = color[self.channel].into();
        if self.is_bright { value } else { -value }
    }

    /// The value with no ink, and how much the most ink adds.
    fn paper_and_contrast<C: Channel>(self, seen: Interval<C>) -> (f64, f64) {
        let [a, b] = [seen.low, seen.high].map(|end| self.value(end));
        (a.min(b), (a - b).abs())
    }
}

/// A pixel that may jump to a colour which none of its neighbours is sure to have.
struct ThinPixel<'a, C> {
    jump: &'a Jump<C>,
    strays: &'a [Stray<C>],
    /// For each of [`Side::all`], whether that is so.
    sides: [bool; 8],
}

/// The edges of thick shapes are left out: they are held by the pixels behind them, and would drown
/// the ink of thin ones.
fn thin_pixels<C: Channel>(
    legal: &Legal<C>,
    is_judged: impl Fn(usize) -> bool,
) -> Vec<ThinPixel<'_, C>> {
    let exact = &legal.shading.exact;
    let counts = |pixel| is_judged(pixel) && legal.undefined.at(pixel) == 0;
    let jumps: Vec<_> = legal.coverage.jumps().filter(|(jump, _)| counts(jump.pixel)).collect();
    let seen = |pixel| {
        legal.coverage.at(pixel).map_or(Interval::of(exact.colors()[pixel]), |jump| jump.seen)
    };
    let thin = jumps.into_par_iter().filter_map(|(jump, strays)| {
        let sure = exact.grid().around(jump.pixel, 1).map(seen).fold(jump.seen, |sure, near| {
            sure.map(|i, [low, high]| [low.most(near.low[i]), high.least(near.high[i])])
        });
        let sides = Side::all().map(|side| {
            let (paper, contrast) = side.paper_and_contrast(jump.seen);
            let sure = side.value(if side.is_bright { sure.low } else { sure.high });
            contrast > 2.0 * jump.tolerance[side.channel].into() && sure < paper + contrast / 2.0
        });
        sides.contains(&true).then_some(ThinPixel { jump, strays, sides })
    });
    thin.collect()
}

/// The ink of an area, on one side.
#[derive(Clone, Default)]
struct Ink {
    /// The last is the exact frame's.
    replays: [f64; COVERAGE_REPLAYS + 1],
    /// With every error of shading in its favour.
    shot: f64,
    /// The most that one of its pixels can have.
    of_one_pixel: f64,
}

impl Ink {
    fn of<C: Channel>(
        thin: &ThinPixel<C>,
        side: Side,
        exact: &Picture<C>,
        shot: &Picture<C>,
    ) -> Self {
        let Jump { pixel, seen, tolerance, .. } = *thin.jump;
        let (paper, contrast) = side.paper_and_contrast(seen);
        let ink = |color, error: f64| {
            let difference = (side.value(color) + error - paper).clamp(0.0, contrast);
            difference * difference
        };
        let mut replays = [ink(exact.colors()[pixel], 0.0); _];
        for &Stray { replay, color, .. } in thin.strays {
            replay.into_iter().for_each(|number| replays[usize::from(number)] = ink(color, 0.0));
        }
        let shot = ink(shot.colors()[pixel], tolerance[side.channel].into());
        Self { replays, shot, of_one_pixel: contrast * contrast }
    }

    fn add(&mut self, other: &Self) {
        self.replays.iter_mut().zip(other.replays).for_each(|(sum, ink)| *sum += ink);
        self.shot += other.shot;
        self.of_one_pixel = self.of_one_pixel.max(other.of_one_pixel);
    }

    fn is_shape(&self) -> bool {
        let least = self.replays.into_iter().fold(f64::INFINITY, f64::min);
        least >= SHAPE_PIXELS * self.of_one_pixel
    }

    fn is_short(&self, pixels: f64) -> bool {
        let mut sorted = self.replays;
        sorted.sort_by(f64::total_cmp);
        let least = sorted[0];
        let median = sorted[sorted.len() / 2];
        self.shot < (SHARE_OF_LEAST * least).min(SHARE_OF_MEDIAN * median)
            && least - self.shot >= pixels * self.of_one_pixel
    }
}
