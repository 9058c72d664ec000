//! The start of every filtered read: from a view, a sampler and a look-up to the stages below.

use super::cube::OnFaces;
use super::descriptor::{Dimension, Swizzle};
use super::filter::Site;
use super::footprint::Footprints;
use super::lod::Measure;
use super::lookup::{Lod, Lookup};
use super::sampler::{FilterMode, Sampler};
use super::texels::Channels;
use super::view::TextureView;
use super::{bugs, levels, model};
use crate::device::{Bug, Device};
use crate::format::Numeric;
use crate::lanes::{each, math};

/// A view and a sampler, on a device.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    pub device: &'a Device,
    pub view: &'a TextureView,
    pub sampler: &'a Sampler,
}

impl Reader<'_> {
    #[inline(always)]
    pub fn read<const N: usize>(self, lookup: &Lookup<N>, out: &mut Channels<N>) {
        let is_plain = self.view.swizzle == Swizzle::IDENTITY
            && (lookup.reference.is_none() && lookup.gather.is_none())
            && !self.view.format().is_integer()
            && self.device.bug().is_none();
        if is_plain { self.on_gpu(lookup, out) } else { self.read_unusual(lookup, out) }
    }

    /// The reads whose channels depend on each other, or whose sampler is not the given one.
    #[inline(never)]
    fn read_unusual<const N: usize>(self, lookup: &Lookup<N>, out: &mut Channels<N>) {
        let format = self.view.format();
        let mut sampler = *self.sampler;
        if format.is_integer() {
            sampler = sampler.minify(FilterMode::Nearest).magnify(FilterMode::Nearest);
            sampler.mip = sampler.mip.and(Some(FilterMode::Nearest));
        }
        let bug = self.device.bug();
        let mut moved;
        let mut lookup = *lookup;
        if let Some(bug) = bug.filter(|_| self.view.dimension != Dimension::Cube) {
            sampler = bugs::sampler(bug, sampler);
            moved = lookup.coordinates.map(|list| *list);
            bugs::displace(bug, self.view.size().truncate(), &mut moved);
            lookup.coordinates = moved.each_ref();
        }
        // Fixed-point depth cannot lie outside 0..1, and no more can what it is held against.
        let clamps = format.numeric() == Numeric::Unorm && format.depth().is_some()
            || self.device.model().is_some_and(|gpu| gpu.clamps_references);
        let clamped = lookup.reference.filter(|_| clamps).map(|list| list.map(math::saturate));
        lookup.reference = clamped.as_ref().or(lookup.reference);
        Reader { sampler: &sampler, ..self }.read_channels(&lookup, bug, out);
    }

    fn read_channels<const N: usize>(
        self,
        lookup: &Lookup<N>,
        bug: Option<Bug>,
        out: &mut Channels<N>,
    ) {
        let mut color = [[0.0; N]; 4];
        if let Some(channel) = lookup.gather {
            let source =
                if lookup.reference.is_some() { Swizzle::Red } else { self.view.swizzle[channel] };
            match source.channel() {
                Some(_) => self.on_gpu(
                    &Lookup { gather: source.channel(), ..*lookup },
                    &mut Channels::all(&mut color),
                ),
                None => color = [swizzled(self.view, source, &color); 4],
            }
            out.each().for_each(|(corner, list)| *list = color[corner]);
        } else if lookup.reference.is_some() {
            self.on_gpu(lookup, &mut Channels::all(&mut color[..1]));
            out.lists.fill(color[0]);
        } else {
            self.on_gpu(lookup, &mut Channels::all(&mut color));
            bug.inspect(|bug| bug.in_texels(&mut color));
            out.each().for_each(|(channel, list)| {
                *list = swizzled(self.view, self.view.swizzle[channel], &color)
            });
        }
    }

    /// Finds the footprints, and reads as the device's GPU would.
    #[inline(always)]
    fn on_gpu<const N: usize>(self, lookup: &Lookup<N>, out: &mut Channels<N>) {
        let has_lod = self.sampler.takes_derivatives() && !matches!(lookup.lod, Lod::FullSize);
        let is_flat = self.view.dimension != Dimension::Cube && lookup.layer.is_none();
        if is_flat && !has_lod && lookup.gather.is_none() && self.device.model().is_none() {
            self.site(lookup).filter(&self.view.levels[0], self.sampler.magnify, out);
        } else {
            self.on_gpu_any(lookup, has_lod, out);
        }
    }

    #[inline(never)]
    fn on_gpu_any<const N: usize>(&self, lookup: &Lookup<N>, has_lod: bool, out: &mut Channels<N>) {
        let Self { device, view, sampler } = *self;
        let mut measured = Footprints { lods: [1.0; N], probes: None };
        let measure = Measure { device, view, sampler };
        let footprints =
            (has_lod && measure.find_footprints(lookup, &mut measured)).then_some(&measured);
        let mut site = self.site(lookup);

        let gpu = device.model().filter(|gpu| gpu.changes_filtering());
        let (mut moved, displaced);
        if let Some(gpu) = gpu {
            moved = lookup.coordinates.map(|list| *list);
            model::displace(device, gpu, view, &mut moved);
            displaced = Lookup { coordinates: moved.each_ref(), ..*lookup };
            site.lookup = &displaced;
        }

        let (mut on_faces, on_face, layers);
        if view.dimension == Dimension::Cube {
            on_faces = OnFaces::new(device, site.lookup.coordinates);
            if let Some(cubes) = lookup.layer {
                let firsts = self.first_slices(cubes, 6);
                on_faces.face = each!(i => on_faces.face[i] + firsts[i]);
            }
            let coordinates = [&on_faces.s, &on_faces.t, lookup.coordinates[2]];
            on_face = Lookup { coordinates, ..*lookup };
            site.lookup = &on_face;
            site.slices = Some(&on_faces.face);
        } else if let Some(list) = lookup.layer {
            layers = self.first_slices(list, 1);
            site.slices = Some(&layers);
        }

        match (lookup.gather, footprints) {
            (Some(channel), _) => {
                return out.lists.copy_from_slice(&site.gather(&view.levels[0], channel));
            }
            (None, Some(footprints)) => levels::filter(&site, &view.levels, footprints, out),
            (None, None) => site.filter(&view.levels[0], sampler.magnify, out),
        }
        if let Some(gpu) = gpu {
            model::misfilter(device, gpu, (view, sampler), footprints.map(|it| &it.lods), out);
        }
    }

    #[inline(always)]
    fn site<'a, const N: usize>(self, lookup: &'a Lookup<'a, N>) -> Site<'a, N>
    where
        Self: 'a,
    {
        let Self { device, sampler, view } = self;
        Site { device, sampler, dimension: view.dimension, lookup, slices: None }
    }

    /// The first slice of each lane's element of an array, where an element has so many `layers`.
    #[inline(never)]
    fn first_slices<const N: usize>(self, elements: &[f32; N], layers: u32) -> [u32; N] {
        let last = (self.view.layers() / layers - 1) as f32;
        let slices = layers * self.view.samples();
        self.device.vectorize(
            #[inline(always)]
            || each!(i => (math::to_int(math::min(math::max(elements[i], 0.0), last)) as u32).wrapping_mul(slices)),
        )
    }
}

/// One of a view's channels, from those of its texels.
pub(super) fn swizzled<const N: usize>(
    view: &TextureView,
    source: Swizzle,
    color: &[[f32; N]; 4],
) -> [f32; N] {
    match source.channel() {
        Some(channel) => color[channel],
        None if source == Swizzle::One => [view.format().one(); N],
        None => [0.0; N],
    }
}
