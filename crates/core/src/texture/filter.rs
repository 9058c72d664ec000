//! Filtering within one mip level: wraps, slices, comparisons and borders.

use std::hint::select_unpredictable as select;

use glam::IVec3;

use super::address::{Axis, Mode, Taps};
use super::bilinear::Bilinear;
use super::descriptor::Dimension;
use super::sampler::{FilterMode, Sampler, Wrap};
use super::texels::{Channels, Texels, mix, mix_safely};
use crate::device::{Device, FastPath};
use crate::lanes::each;

/// Where `N` lanes read, whichever the level.
#[derive(Clone, Copy)]
pub(super) struct Site<'a, const N: usize> {
    pub device: &'a Device,
    pub sampler: &'a Sampler,
    pub dimension: Dimension,
    /// On a cube, those on the face.
    pub coordinates: [&'a [f32; N]; 3],
    /// The slices of the layers or faces, unless all read the first.
    pub slices: Option<&'a [u32; N]>,
    pub offset: IVec3,
    pub bounds: Option<&'a [[f32; N]; 4]>,
    /// If set, only red is asked for.
    pub reference: Option<&'a [f32; N]>,
}

impl<'a, const N: usize> Site<'a, N> {
    #[inline(always)]
    pub fn filter(&self, level: &Texels, filter: FilterMode, out: &mut Channels<N>) {
        let [wrap, wrap_v, _] = self.sampler.wraps;
        let is_usual = filter == FilterMode::Linear
            && self.dimension == Dimension::D2
            && (wrap == wrap_v && matches!(wrap, Wrap::Repeat | Wrap::Clamp))
            && (self.slices.is_none() && self.bounds.is_none() && self.reference.is_none())
            && self.offset == IVec3::ZERO;
        match (Bilinear::of(level), out.as_batch()) {
            (Some(fast), Some(mut out)) if is_usual && self.device.takes(FastPath::Bilinear) => {
                fast.read(self.device, [self.coordinates[0], self.coordinates[1]], wrap, &mut out);
            }
            _ => self.filter_any(level, filter, out),
        }
    }

    #[inline(never)]
    fn filter_any(&self, level: &Texels, filter: FilterMode, out: &mut Channels<N>) {
        let axes = self.axes(level);
        let w = self.coordinates[2];
        match (self.dimension, filter) {
            (Dimension::D3, FilterMode::Nearest) => {
                self.filter_slice(level, Some(&axes[2].nearest(self.device, w)), filter, out);
            }
            (Dimension::D3, FilterMode::Linear) => {
                let slices = axes[2].linear(self.device, w);
                let mut room = [[0.0; N]; 4];
                let mut behind = out.like(&mut room);
                self.filter_slice(level, Some(&slices.before), filter, out);
                self.filter_slice(level, Some(&slices.after), filter, &mut behind);
                mix_in(self.device, out, &behind, &slices.fraction);
            }
            _ => self.filter_slice(level, self.slices, filter, out),
        }
        if axes.iter().any(|axis| axis.has_border()) {
            self.add_border(axes, filter, out);
        }
    }

    fn axes(&self, level: &Texels) -> [Axis<'a, N>; 3] {
        let sizes = level.size.extend(level.slices);
        [0, 1, 2].map(|axis| {
            let (size, offset) = (sizes[axis], self.offset[axis]);
            let mode = match (self.dimension, axis, self.bounds) {
                (Dimension::Cube, 0 | 1, _) => {
                    return Axis { size: size - 2, mode: Mode::Face, offset: 0 };
                }
                (Dimension::D1, 1, _) | (Dimension::D1 | Dimension::D2 | Dimension::Cube, 2, _) => {
                    Mode::Wrap(Wrap::Clamp)
                }
                (_, 0 | 1, Some(bounds)) => Mode::Within(&bounds[axis], &bounds[axis + 2]),
                _ => Mode::Wrap(self.sampler.wraps[axis]),
            };
            Axis { size, mode, offset }
        })
    }

    fn filter_slice(
        &self,
        level: &Texels,
        slices: Option<&[u32; N]>,
        filter: FilterMode,
        out: &mut Channels<N>,
    ) {
        if filter == FilterMode::Nearest {
            let [across, down, _] = self.axes(level);
            let mut rows = down.nearest(self.device, self.coordinates[1]);
            move_to_slices(self.device, &mut rows, slices, level);
            return self.texels(
                level,
                &across.nearest(self.device, self.coordinates[0]),
                &rows,
                out,
            );
        }
        let [x, y] = &self.taps(level, slices);
        if self.reference.is_none() {
            return level.bilinear(self.device, x, y, out);
        }
        let [top_left, top_right, bottom_left, bottom_right] = &self.corners(level, [x, y], 0);
        self.device.vectorize(
            #[inline(always)]
            || {
                out.lists[0] = each!(i => {
                    let upper = mix(top_left[i], top_right[i], x.fraction[i]);
                    mix(upper, mix(bottom_left[i], bottom_right[i], x.fraction[i]), y.fraction[i])
                });
            },
        );
    }

    /// The columns and rows that the linear filter mixes.
    #[inline(always)]
    fn taps(&self, level: &Texels, slices: Option<&[u32; N]>) -> [Taps<N>; 2] {
        let [across, down, _] = self.axes(level);
        let mut taps = [
            across.linear(self.device, self.coordinates[0]),
            down.linear(self.device, self.coordinates[1]),
        ];
        move_to_slices(self.device, &mut taps[1].before, slices, level);
        move_to_slices(self.device, &mut taps[1].after, slices, level);
        taps
    }

    /// One channel of the texels at the top left, top right, bottom left and bottom right.
    fn corners(&self, level: &Texels, [x, y]: [&Taps<N>; 2], channel: usize) -> [[f32; N]; 4] {
        let mut corners = [[0.0; N]; 4];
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
        let [x, y] = &self.taps(level, self.slices);
        let mut corners = self.corners(level, [x, y], channel);
        let [across, down, _] = self.axes(level);
        if across.has_border() || down.has_border() {
            let border = self.border(channel);
            let [u, v, _] = self.coordinates;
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

    fn texels(&self, level: &Texels, x: &[u32; N], y: &[u32; N], out: &mut Channels<N>) {
        level.nearest(self.device, x, y, out);
        self.compare(&mut out.lists[0]);
    }

    /// Replaces values by whether the references pass against them, if there are any.
    fn compare(&self, values: &mut [f32; N]) {
        let Some(references) = self.reference else { return };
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

    fn border(&self, channel: usize) -> [f32; N] {
        let mut values = [self.sampler.border_color[channel]; N];
        self.compare(&mut values);
        values
    }

    /// `out` was read as if clamped, which gives the mean of the taps that are inside.
    #[inline(never)]
    fn add_border(&self, axes: [Axis<N>; 3], filter: FilterMode, out: &mut Channels<N>) {
        self.device.vectorize(
            #[inline(always)]
            || {
                let mut inside = [1.0; N];
                for (axis, u) in axes.into_iter().zip(self.coordinates).filter(|(axis, _)| axis.has_border()) {
                    inside = each!(i => inside[i] * axis.weight_inside(u[i], filter));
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
}

/// Turns rows of the first slice into those of each lane's own.
#[inline(always)]
fn move_to_slices<const N: usize>(
    device: &Device,
    rows: &mut [u32; N],
    slices: Option<&[u32; N]>,
    level: &Texels,
) {
    #[inline(never)]
    fn add<const N: usize>(device: &Device, rows: &mut [u32; N], slices: &[u32; N], height: u32) {
        device.vectorize(
            #[inline(always)]
            || *rows = each!(i => rows[i].wrapping_add(slices[i].wrapping_mul(height))),
        );
    }
    if let Some(slices) = slices {
        add(device, rows, slices, level.size.y);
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
