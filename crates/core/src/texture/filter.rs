//! Filtering within one mip level: wraps, slices, comparisons and borders.

use std::hint::select_unpredictable as select;

use glam::IVec3;

use super::address::{Axis, Mode, Taps};
use super::descriptor::Dimension;
use super::lookup::Lookup;
use super::mix::{mix_four, mix_safely};
use super::plain::Reads;
use super::sampler::{FilterMode, Sampler, Wrap};
use super::texels::{Channels, Texels, as_batch};
use crate::device::Device;
use crate::lanes::each;

/// Where `N` lanes read, whichever the level.
#[derive(Clone, Copy)]
pub(super) struct Site<'a, const N: usize> {
    pub device: &'a Device,
    pub sampler: &'a Sampler,
    pub dimension: Dimension,
    /// On a cube, its coordinates are those on the face. With a reference, only red is asked for.
    pub lookup: &'a Lookup<'a, N>,
    /// The slices of the layers or faces, unless all read the first.
    pub slices: Option<&'a [u32; N]>,
}

impl<'a, const N: usize> Site<'a, N> {
    #[inline(always)]
    pub fn filter(&self, level: &Texels, filter: FilterMode, out: &mut Channels<N>) {
        let [across, down, _] = self.sampler.wraps;
        if self.dimension == Dimension::D3 || across == Wrap::Border || down == Wrap::Border {
            self.filter_with_border(level, filter, out);
        } else if !self.filter_quickly(level, filter, out) {
            self.filter_slice(level, filter, out);
        }
    }

    /// Tries the fast paths of a batch that reads one slice, with no border.
    #[inline(always)]
    fn filter_quickly(&self, level: &Texels, filter: FilterMode, out: &mut Channels<N>) -> bool {
        let Lookup { coordinates: [u, v, _], offset, bounds, reference, .. } = *self.lookup;
        let (Some(u), Some(v), Some(batch)) = (as_batch(u), as_batch(v), &mut out.as_batch())
        else {
            return false;
        };
        let slice = self.slices.map_or(0, |slices| slices[0]);
        let differs = |slices: &[u32; N]| slices.iter().fold(0, |bits, it| bits | it ^ slice) != 0;
        if self.dimension != Dimension::D2 || bounds.is_some() || self.slices.is_some_and(differs) {
            return false;
        }
        let [across, down, _] = self.sampler.wraps;
        let reads = Reads {
            coordinates: [u, v],
            wraps: [across, down],
            offset: offset.truncate(),
            first_row: slice * level.size.y,
        };
        if level.read_plain(self.device, &reads, batch) {
            reference.inspect(|references| self.compare(references, &mut out.lists[0]));
            return true;
        }
        (filter == FilterMode::Linear && reference.is_none() && offset == IVec3::ZERO)
            && (across == down && across != Wrap::Mirror)
            && level.bilinear_inside(self.device, &reads, batch)
    }

    /// What is read as if clamped is the mean of the taps that are inside.
    #[inline(never)]
    fn filter_with_border(&self, level: &Texels, filter: FilterMode, out: &mut Channels<N>) {
        self.device.vectorize(
            #[inline(always)]
            || {
                let mut inside = [1.0; N];
                for (number, u) in self.lookup.coordinates.iter().enumerate() {
                    let axis = self.axis(level, number);
                    if axis.has_border() {
                        inside = each!(i => inside[i] * axis.weight_inside(u[i], filter));
                    }
                }
                let count = |weight: f32| inside.iter().map(|&it| u32::from(it == weight)).sum::<u32>();
                match self.dimension {
                    _ if count(0.0) == N as u32 => {}
                    Dimension::D3 => self.filter_volume(level, filter, out),
                    _ => self.filter_slice(level, filter, out),
                }
                if count(1.0) == N as u32 {
                    return;
                }
                for (channel, list) in out.each() {
                    let border = self.border(channel);
                    *list = each!(i => {
                        select(inside[i] == 0.0, border[i], mix_safely(list[i], border[i], 1.0 - inside[i]))
                    });
                }
            },
        );
    }

    #[inline(never)]
    fn filter_volume(&self, level: &Texels, filter: FilterMode, out: &mut Channels<N>) {
        let mut slices = Taps::blank();
        self.locate(level, 2, filter, &mut slices);
        Site { slices: Some(&slices.before), ..*self }.filter_slice(level, filter, out);
        if filter == FilterMode::Linear {
            let mut room = [[0.0; N]; 4];
            let mut behind = out.like(&mut room);
            Site { slices: Some(&slices.after), ..*self }.filter_slice(level, filter, &mut behind);
            mix_in(self.device, out, &behind, &slices.fraction);
        }
    }

    #[inline(never)]
    fn filter_slice(&self, level: &Texels, filter: FilterMode, out: &mut Channels<N>) {
        self.device.vectorize(
            #[inline(always)]
            || {
                if filter == FilterMode::Nearest {
                    let (x, y) = (&mut [1; N], &mut [1; N]);
                    self.locate_nearest(level, 0, x);
                    self.locate_nearest(level, 1, y);
                    return self.texels(level, x, y, out);
                }
                let (x, y) = (&mut Taps::blank(), &mut Taps::blank());
                self.locate_linear(level, 0, x);
                self.locate_linear(level, 1, y);
                if self.lookup.reference.is_none() {
                    return level.bilinear(self.device, x, y, out);
                }
                let [a, b, c, d] = &self.corners(level, [x, y], 0);
                out.lists[0] =
                    each!(i => mix_four([a[i], b[i], c[i], d[i]], x.fraction[i], y.fraction[i]));
            },
        );
    }

    #[inline(always)]
    fn axis(&self, level: &Texels, number: usize) -> Axis<'a, N> {
        let size = [level.size.x, level.size.y, level.slices][number];
        let mode = match (self.dimension, number, self.lookup.bounds) {
            (Dimension::Cube, 0 | 1, _) => {
                return Axis { size: size - 2, mode: Mode::Face, offset: 0 };
            }
            (Dimension::D1, 1, _) | (Dimension::D1 | Dimension::D2 | Dimension::Cube, 2, _) => {
                Mode::Wrap(Wrap::Clamp)
            }
            (_, 0 | 1, Some(bounds)) => Mode::Within(&bounds[number], &bounds[number + 2]),
            _ => Mode::Wrap(self.sampler.wraps[number]),
        };
        Axis { size, mode, offset: self.lookup.offset[number] }
    }

    /// Finds the columns, rows or slices to read. The nearest filter's are `before`.
    #[inline(never)]
    fn locate(&self, level: &Texels, number: usize, filter: FilterMode, taps: &mut Taps<N>) {
        self.device.vectorize(
            #[inline(always)]
            || match filter {
                FilterMode::Nearest => self.locate_nearest(level, number, &mut taps.before),
                FilterMode::Linear => self.locate_linear(level, number, taps),
            },
        );
    }

    #[inline(always)]
    fn locate_nearest(&self, level: &Texels, number: usize, texels: &mut [u32; N]) {
        self.axis(level, number).nearest(self.lookup.coordinates[number], texels);
        self.move_to_slices(level, number, texels);
    }

    #[inline(always)]
    fn locate_linear(&self, level: &Texels, number: usize, taps: &mut Taps<N>) {
        self.axis(level, number).linear(self.lookup.coordinates[number], taps);
        self.move_to_slices(level, number, &mut taps.before);
        self.move_to_slices(level, number, &mut taps.after);
    }

    /// The slices lie one above another, so only rows move.
    #[inline(always)]
    fn move_to_slices(&self, level: &Texels, number: usize, texels: &mut [u32; N]) {
        if let Some(slices) = self.slices.filter(|_| number == 1) {
            *texels = each!(i => texels[i].wrapping_add(slices[i].wrapping_mul(level.size.y)));
        }
    }

    /// One channel of the texels at the top left, top right, bottom left and bottom right.
    #[inline(never)]
    fn corners(&self, level: &Texels, [x, y]: [&Taps<N>; 2], channel: usize) -> [[f32; N]; 4] {
        let mut corners = [[1.0; N]; 4];
        if let (Some(x), Some(y), Some(mut batch)) =
            (as_batch(x), as_batch(y), Channels::all(&mut corners).as_batch())
            && level.corners(self.device, [x, y], channel, &mut batch)
        {
            if let Some(references) = self.lookup.reference {
                corners.iter_mut().for_each(|values| self.compare(references, values));
            }
            return corners;
        }
        for (corner, list) in corners.chunks_mut(1).enumerate() {
            let columns = [&x.before, &x.after][corner % 2];
            let rows = [&y.before, &y.after][corner / 2];
            self.texels(level, columns, rows, &mut Channels { lists: list, first: channel });
        }
        corners
    }

    /// One channel of the texels that the linear filter mixes, in the order of
    /// [`Lookup::gather`](crate::Lookup::gather).
    #[inline(never)]
    pub fn gather(&self, level: &Texels, channel: usize) -> [[f32; N]; 4] {
        let (x, y) = (&mut Taps::blank(), &mut Taps::blank());
        self.locate(level, 0, FilterMode::Linear, x);
        self.locate(level, 1, FilterMode::Linear, y);
        let mut corners = self.corners(level, [x, y], channel);
        let [across, down] = [self.axis(level, 0), self.axis(level, 1)];
        if across.has_border() || down.has_border() {
            let border = self.border(channel);
            let [u, v, _] = self.lookup.coordinates;
            for (corner, list) in corners.iter_mut().enumerate() {
                let is_outside = |i: usize| {
                    across.is_tap_outside(u[i], corner % 2) || down.is_tap_outside(v[i], corner / 2)
                };
                *list = each!(i => select(is_outside(i), border[i], list[i]));
            }
        }
        let [top_left, top_right, bottom_left, bottom_right] = corners;
        [bottom_left, bottom_right, top_right, top_left]
    }

    #[inline(always)]
    fn texels(&self, level: &Texels, x: &[u32; N], y: &[u32; N], out: &mut Channels<N>) {
        level.nearest(self.device, x, y, out);
        if let Some(references) = self.lookup.reference {
            self.compare(references, &mut out.lists[0]);
        }
    }

    /// Replaces values by whether the references pass against them.
    #[inline(never)]
    fn compare(&self, references: &[f32; N], values: &mut [f32; N]) {
        let [less, equal, greater] =
            [0, 1, 2].map(|new| u8::from(self.sampler.comparison.passes(new, 1)).into());
        self.device.vectorize(
            #[inline(always)]
            || {
                *values = each!(i => {
                    select(references[i] < values[i], less, select(references[i] > values[i], greater, equal))
                });
            },
        );
    }

    #[inline(always)]
    fn border(&self, channel: usize) -> [f32; N] {
        let mut values = [self.sampler.border_color[channel]; N];
        if let Some(references) = self.lookup.reference {
            self.compare(references, &mut values);
        }
        values
    }
}

/// Moves `out` so far towards `other`. A fraction of 1 or more gives `other` itself.
#[inline(never)]
pub(super) fn mix_in<const N: usize>(
    device: &Device,
    out: &mut Channels<N>,
    other: &Channels<N>,
    fractions: &[f32; N],
) {
    device.vectorize(
        #[inline(always)]
        || {
            for (own, other) in out.lists.iter_mut().zip(&*other.lists) {
                *own = each!(i => select(fractions[i] >= 1.0, other[i], mix_safely(own[i], other[i], fractions[i])));
            }
        },
    );
}
