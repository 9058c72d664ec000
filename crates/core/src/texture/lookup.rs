//! What any read of a flat texture comes down to, for `N` lanes.

use std::hint::select_unpredictable as select;

use glam::Vec2;

use super::address::{Axis, Mode, Taps};
use super::texels::{Channels, Texels, mix, mix_safely};
use super::{Compare, Filter, Sampler, Wrap, mipmap};
use crate::lanes::{each, math, vectorize};

#[derive(Clone, Copy)]
pub(super) struct Lookup<'a, const N: usize> {
    pub uv: [&'a [f32; N]; 2],
    /// The least u and v and the greatest u and v that may be read, in place of the wrap.
    pub bounds: Option<&'a [[f32; N]; 4]>,
    pub detail: Detail<'a, N>,
    /// Makes each texel 1 if these pass against its red, and 0 if not, before it is filtered.
    pub comparison: Option<(Compare, &'a [f32; N])>,
}

/// What chooses the mipmaps.
#[derive(Clone, Copy)]
pub(super) enum Detail<'a, const N: usize> {
    FullSize,
    Level(&'a [f32; N]),
    /// u and v along x, u and v along y; and what is added to the level.
    Gradients(&'a [[f32; N]; 4], &'a [f32; N]),
}

impl<'a, const N: usize> Lookup<'a, N> {
    #[inline(always)]
    pub fn new(uv: [&'a [f32; N]; 2], detail: Detail<'a, N>) -> Self {
        Self { uv, bounds: None, detail, comparison: None }
    }

    #[inline(always)]
    pub fn read(&self, levels: &[Texels], sampler: &Sampler, out: &mut Channels<N>) {
        match sampler.filter {
            Filter::Trilinear => self.read_mipmaps(levels, sampler, out),
            _ => self.filter(&levels[0], sampler, out),
        }
    }

    #[inline(never)]
    fn read_mipmaps(&self, levels: &[Texels], sampler: &Sampler, out: &mut Channels<N>) {
        match self.detail {
            Detail::Level(details) => {
                let filter = |level: &_, out: &mut Channels<N>| self.filter(level, sampler, out);
                mipmap::trilinear(levels, details, out, &filter);
            }
            Detail::Gradients(gradients, bias) => {
                let size = levels[0].size.as_vec2();
                let footprints = Footprints::new(gradients, bias, size, sampler.most_reads());
                self.average(&footprints, levels, sampler, out);
            }
            Detail::FullSize => self.filter(&levels[0], sampler, out),
        }
    }

    /// The mean of each lane's reads. It is a running one, so that equal reads give themselves.
    #[inline(never)]
    pub fn average(
        &self,
        Footprints { reads, details, long_side }: &Footprints<N>,
        levels: &[Texels],
        sampler: &Sampler,
        out: &mut Channels<N>,
    ) {
        let (mut next, first) = ([[0.0; N]; 4], out.first);
        let next = &mut next[..out.lists.len()];
        for read in 0..reads.iter().fold(1.0, |most, &reads| math::max(most, reads)) as u8 {
            let (is_first, read) = (read == 0, f32::from(read));
            let moved: [[f32; N]; 2] = [0, 1].map(|axis| {
                let step = |i: usize| long_side[axis][i] * ((read + 0.5) / reads[i] - 0.5);
                each!(i => self.uv[axis][i] + select(reads[i] > 1.0, step(i), 0.0))
            });
            let lookup = Lookup { uv: moved.each_ref(), detail: Detail::Level(details), ..*self };
            if is_first {
                lookup.read(levels, sampler, out);
                continue;
            }
            lookup.read(levels, sampler, &mut Channels { lists: next, first });
            let shares: [f32; N] = each!(i => select(read < reads[i], 1.0 / (read + 1.0), 0.0));
            for (mean, next) in out.lists.iter_mut().zip(&*next) {
                *mean = each!(i => mix_safely(mean[i], next[i], shares[i]));
            }
        }
    }

    #[inline(always)]
    fn filter(&self, level: &Texels, sampler: &Sampler, out: &mut Channels<N>) {
        let is_usual = sampler.filter != Filter::Nearest
            && matches!(sampler.wrap, Wrap::Repeat | Wrap::Clamp)
            && (self.bounds.is_none() && self.comparison.is_none());
        match (level.packed(), out.as_batch()) {
            (Some(packed), Some(mut out)) if is_usual => {
                packed.bilinear([self.uv[0], self.uv[1]], sampler.wrap, &mut out)
            }
            _ => self.filter_any(level, sampler, out),
        }
    }

    #[inline(never)]
    fn filter_any(&self, level: &Texels, sampler: &Sampler, out: &mut Channels<N>) {
        let modes =
            self.bounds.map_or([Mode::Wrap(sampler.wrap); 2], |[left, top, right, bottom]| {
                [Mode::Within(left, right), Mode::Within(top, bottom)]
            });
        let across = Axis { size: level.size.x, mode: modes[0] };
        let down = Axis { size: level.size.y, mode: modes[1] };
        let [u, v] = self.uv;
        vectorize(
            #[inline(always)]
            || {
                if sampler.filter == Filter::Nearest {
                    return self.texels(level, &across.nearest(u), &down.nearest(v), out);
                }
                let (x, y) = (across.linear(u), down.linear(v));
                match self.comparison {
                    None => level.bilinear(&x, &y, out),
                    Some(_) => self.mix_comparisons(level, &x, &y, out),
                }
            },
        );
        if sampler.wrap == Wrap::Border && self.bounds.is_none() {
            self.add_border([across, down], sampler, out);
        }
    }

    #[inline(always)]
    fn texels(&self, level: &Texels, x: &[u32; N], y: &[u32; N], out: &mut Channels<N>) {
        level.nearest(x, y, out);
        if self.comparison.is_some() {
            self.compare(&mut out.lists[0]);
        }
    }

    fn compare(&self, reds: &mut [f32; N]) {
        if let Some((compare, references)) = self.comparison {
            let [less, equal, greater] =
                [0, 1, 2].map(|new| u8::from(compare.passes(new, 1)).into());
            *reds = each!(i => {
                select(references[i] < reds[i], less, select(references[i] > reds[i], greater, equal))
            });
        }
    }

    #[inline(never)]
    fn mix_comparisons(&self, level: &Texels, x: &Taps<N>, y: &Taps<N>, out: &mut Channels<N>) {
        let [[a, b], [c, d]] = [&y.before, &y.after].map(|row| {
            [&x.before, &x.after].map(|column| {
                let mut passed = [[0.0; N]];
                self.texels(level, column, row, &mut Channels::all(&mut passed));
                passed[0]
            })
        });
        out.lists[0] =
            each!(i => mix(mix(a[i], b[i], x.share[i]), mix(c[i], d[i], x.share[i]), y.share[i]));
    }

    /// `out` was read as if clamped, which gives the mean of the taps that are inside.
    #[inline(never)]
    fn add_border(&self, [across, down]: [Axis<N>; 2], sampler: &Sampler, out: &mut Channels<N>) {
        let ([u, v], is_linear) = (self.uv, sampler.filter != Filter::Nearest);
        let inside: [f32; N] =
            each!(i => across.share_inside(u[i], is_linear) * down.share_inside(v[i], is_linear));
        for (list, &value) in
            out.lists.iter_mut().zip(&sampler.border_color().as_ref()[out.first..])
        {
            let mut border = [value; N];
            self.compare(&mut border);
            *list = each!(i => {
                select(inside[i] == 0.0, border[i], mix_safely(list[i], border[i], 1.0 - inside[i]))
            });
        }
    }
}

/// How each lane's pixel lies on the texture, by the formula of [`Sampler::anisotropy`].
pub(super) struct Footprints<const N: usize> {
    pub reads: [f32; N],
    pub details: [f32; N],
    /// Its u and its v.
    pub long_side: [[f32; N]; 2],
}

impl<const N: usize> Footprints<N> {
    #[inline(never)]
    pub fn new(gradients: &[[f32; N]; 4], bias: &[f32; N], size: Vec2, most: u32) -> Self {
        let mut all = Self { reads: [1.0; N], details: [0.0; N], long_side: [[0.0; N]; 2] };
        vectorize(
            #[inline(always)]
            || {
                for i in 0..N {
                    let [x, y, z, w]: [f32; 4] = each!(part => gradients[part][i]);
                    let (across, down) = (Vec2::new(x, y) * size, Vec2::new(z, w) * size);
                    let (across, down) = (across.length_squared(), down.length_squared());
                    let (long, short) = (math::max(across, down), math::min(across, down));
                    let ratio = (long / math::max(short, 1.0)).sqrt().ceil();
                    let reads = math::min(math::max(ratio, 1.0), most as f32);
                    all.reads[i] = reads;
                    all.details[i] = mipmap::detail(long / (reads * reads)) + bias[i];
                    all.long_side[0][i] = select(across >= down, x, z);
                    all.long_side[1][i] = select(across >= down, y, w);
                }
            },
        );
        all
    }
}
