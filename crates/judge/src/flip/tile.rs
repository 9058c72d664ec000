//! FLIP's error on one tile of two pictures.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::UVec2;
use goldraster_base::{Image, Pixels};
use goldraster_core::lanes::LANES;
use goldraster_core::{Device, Floats};

use super::color::{self, Encoding};
use super::filters::{FILTERS, RADIUS, convolve};
use crate::difference::is_same_run;

/// One batch wide, and so high that the margin costs little while it all stays in the cache.
pub(super) const TILE: UVec2 = UVec2::new(LANES as u32, 128);

/// The width of a tile with its margins.
const SPAN: usize = LANES + 2 * RADIUS;

pub(super) struct Tile<'a> {
    /// Of one size.
    pub pictures: [&'a Image; 2],
    pub corner: UVec2,
}

/// One picture's tile after each filter has run along the rows, those of the margins included.
#[derive(Default)]
pub(super) struct FilteredRows {
    luminance: Vec<f32>,
    red_green: Vec<f32>,
    blue_yellow: [Vec<f32>; 2],
    smooth: Vec<f32>,
    edge: Vec<f32>,
    point: Vec<f32>,
}

/// What the eye makes of one row of a tile.
struct Percept {
    lab: [Floats; 3],
    edges: Floats,
    points: Floats,
}

impl Tile<'_> {
    /// Whether the pictures agree on all that the tile's errors depend on.
    pub fn is_equal(&self) -> bool {
        let [expected, actual] = self.pictures;
        let first = self.corner.saturating_sub(UVec2::splat(RADIUS as u32));
        let end = (self.corner + TILE + RADIUS as u32).min(self.picture_size());
        (first.y..end.y).all(|y| is_same_run(expected, actual, y, first.x..end.x))
    }

    /// The sum of its pixels' errors, each under the encoding that shows it most.
    pub fn total_error(
        &self,
        device: &Device,
        encodings: &[Encoding],
        scratch: &mut [FilteredRows; 2],
    ) -> f64 {
        let size = (self.picture_size() - self.corner).min(TILE);
        let mut errors = vec![Floats::from(0.0); size.y as usize];
        for &encoding in encodings {
            for (rows, picture) in scratch.iter_mut().zip(self.pictures) {
                self.filter_rows(device, picture, encoding, rows);
            }
            for (row, worst) in errors.iter_mut().enumerate() {
                let [expected, actual] = scratch.each_ref().map(|it| it.percept(device, row));
                device.vectorize(
                    #[inline(always)]
                    || *worst = worst.max(expected.error(&actual)),
                );
            }
        }
        errors.iter().map(|row| f64::from(row.0[..size.x as usize].iter().sum::<f32>())).sum()
    }

    fn picture_size(&self) -> UVec2 {
        UVec2::new(self.pictures[0].width(), self.pictures[0].height())
    }

    /// Past the picture's edge, its last pixel repeats.
    fn filter_rows(
        &self,
        device: &Device,
        picture: &Image,
        encoding: Encoding,
        rows: &mut FilteredRows,
    ) {
        let size = self.picture_size();
        let place = |axis: usize, offset: usize| {
            (self.corner[axis] as usize + offset)
                .saturating_sub(RADIUS)
                .min(size[axis] as usize - 1)
        };
        let columns: [_; SPAN] = std::array::from_fn(|offset| 4 * place(0, offset));
        let table = encoding.table();
        rows.clear();
        for offset in 0..(size.y - self.corner.y).min(TILE.y) as usize + 2 * RADIUS {
            let start = 4 * place(1, offset) * size.x as usize;
            let light = [0, 1, 2].map(|channel| match picture.pixels() {
                Pixels::Bytes(all) => columns.map(|at| table[all[start + at + channel] as usize]),
                Pixels::Floats(all) => columns.map(|at| encoding.light(all[start + at + channel])),
            });
            rows.push(device, &light);
        }
    }
}

impl FilteredRows {
    fn clear(&mut self) {
        let Self { luminance, red_green, blue_yellow: [wide, narrow], smooth, edge, point } = self;
        [luminance, red_green, wide, narrow, smooth, edge, point].into_iter().for_each(Vec::clear);
    }

    /// Adds a row of linear red, green and blue.
    fn push(&mut self, device: &Device, [red, green, blue]: &[[f32; SPAN]; 3]) {
        let filters = &*FILTERS;
        device.vectorize(
            #[inline(always)]
            || {
                let [mut luminance, mut red_green, mut blue_yellow] = [[0.0; SPAN]; 3];
                for x in 0..SPAN {
                    [luminance[x], red_green[x], blue_yellow[x]] =
                        color::to_opponent([red[x], green[x], blue[x]]);
                }
                let [wide, narrow] = &mut self.blue_yellow;
                for (rows, kernel, row) in [
                    (&mut self.luminance, &filters.luminance, &luminance),
                    (&mut self.red_green, &filters.red_green, &red_green),
                    (wide, &filters.blue_yellow[0], &blue_yellow),
                    (narrow, &filters.blue_yellow[1], &blue_yellow),
                    (&mut self.smooth, &filters.smooth, &luminance),
                    (&mut self.edge, &filters.edge, &luminance),
                    (&mut self.point, &filters.point, &luminance),
                ] {
                    rows.extend_from_slice(&convolve(kernel, row, 1).0);
                }
            },
        );
    }

    /// Runs the filters along the columns, for one row of the tile.
    fn percept(&self, device: &Device, row: usize) -> Percept {
        let filters = &*FILTERS;
        let top = row * LANES;
        device.vectorize(
            #[inline(always)]
            || {
                let luminance = convolve(&filters.luminance, &self.luminance[top..], LANES);
                let red_green = convolve(&filters.red_green, &self.red_green[top..], LANES);
                let wide = convolve(&filters.blue_yellow[0], &self.blue_yellow[0][top..], LANES);
                let narrow = convolve(&filters.blue_yellow[1], &self.blue_yellow[1][top..], LANES);
                let edges = length(
                    convolve(&filters.smooth, &self.edge[top..], LANES),
                    convolve(&filters.edge, &self.smooth[top..], LANES),
                );
                let points = length(
                    convolve(&filters.smooth, &self.point[top..], LANES),
                    convolve(&filters.point, &self.smooth[top..], LANES),
                );
                Percept { lab: color::to_lab([luminance, red_green, wide + narrow]), edges, points }
            },
        )
    }
}

impl Percept {
    /// The error of colour, raised where edges or points differ too.
    #[inline(always)]
    fn error(&self, other: &Self) -> Floats {
        let features = (self.edges - other.edges).abs().max((self.points - other.points).abs());
        color::error(&self.lab, &other.lab).powf(1.0 - (features * FRAC_1_SQRT_2).sqrt())
    }
}

#[inline(always)]
fn length(x: Floats, y: Floats) -> Floats {
    (x * x + y * y).sqrt()
}
