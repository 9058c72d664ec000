//! A view with its sampler, which is what a closure samples.

use std::fmt;
use std::ops::Range;

use glam::{UVec2, Vec2, Vec4};

use super::compare::Compare;
use super::fetch::{self, Fetch};
use super::footprint::Footprints;
use super::lod::Measure;
use super::lookup::{Lod, Lookup};
use super::sample::Reader;
use super::sampler::Sampler;
use super::storage::TextureStorage;
use super::texels::Channels;
use super::view::TextureView;
use crate::Image;
use crate::device::Device;
use crate::lanes::{Floats, Ints, LANES, Vec2s, Vec4s};

/// What shaders sample: a [`TextureView`] of any kind, with a [`Sampler`]. Coordinate (0, 0) is its
/// top-left corner and (1, 1) its bottom-right. Clones share their texels.
#[derive(Clone)]
pub struct Texture {
    view: TextureView,
    sampler: Sampler,
}

impl Texture {
    /// Prepares an `image` of any size for sampling, with mipmaps if the sampler reads them.
    pub fn new(image: Image, sampler: Sampler) -> Self {
        Self::with_needed_mipmaps(TextureStorage::from_image(image, sampler.srgb), sampler)
    }

    /// For storage of one level, in a format that can be filtered.
    pub(crate) fn with_needed_mipmaps(mut storage: TextureStorage, sampler: Sampler) -> Self {
        if sampler.mip.is_some() {
            storage.generate_mipmaps().expect("its format can be filtered");
        }
        Self::from_view((&storage).into(), sampler)
    }

    /// Pairs any view with any sampler. This costs next to nothing.
    pub fn from_view(view: TextureView, sampler: Sampler) -> Self {
        Self { view, sampler }
    }

    /// Width and height in texels.
    #[inline]
    pub fn size(&self) -> UVec2 {
        self.view.size().truncate()
    }

    /// What is read.
    pub fn view(&self) -> &TextureView {
        &self.view
    }

    /// How it is read.
    pub fn sampler(&self) -> Sampler {
        self.sampler
    }

    /// Its first level and layer, as [`TextureView::to_image`] gives them. For a texture from
    /// [`new`](Self::new) that is the image, but floats are decoded from sRGB.
    pub fn to_image(&self) -> Image {
        self.view.to_image(0, 0).expect("every view has a first level and layer")
    }

    /// Whether sampling it takes derivatives, as the trilinear filter does.
    pub fn takes_derivatives(&self) -> bool {
        self.sampler.takes_derivatives()
    }

    /// The colour at each fragment's coordinate.
    #[inline(always)]
    pub fn sample(&self, uv: Vec2s) -> Vec4s {
        self.look_up(&Lookup::new(&uv))
    }

    /// [`sample`](Self::sample) into `color`, which spares a copy of both.
    #[inline(always)]
    pub fn sample_into(&self, uv: &Vec2s, color: &mut Vec4s) {
        self.read(&Lookup::new(uv), &mut Channels::all(color.lists_mut()));
    }

    /// Like [`sample`](Self::sample), but it reads no texel outside `bounds`: see [`Lookup::within`].
    #[inline(always)]
    pub fn sample_within(&self, uv: Vec2s, bounds: Vec4s) -> Vec4s {
        self.look_up(&Lookup::new(&uv).within(&bounds))
    }

    /// [`sample_within`](Self::sample_within) into `color`.
    #[inline(always)]
    pub fn sample_within_into(&self, uv: &Vec2s, bounds: &Vec4s, color: &mut Vec4s) {
        self.read(&Lookup::new(uv).within(bounds), &mut Channels::all(color.lists_mut()));
    }

    /// The red of [`sample`](Self::sample), for less work.
    #[inline(always)]
    pub fn sample_red(&self, uv: Vec2s) -> Floats {
        self.channel(&Lookup::new(&uv), 0)
    }

    /// The alpha of [`sample`](Self::sample), for less work.
    #[inline(always)]
    pub fn sample_alpha(&self, uv: Vec2s) -> Floats {
        self.channel(&Lookup::new(&uv), 3)
    }

    /// Like [`sample`](Self::sample), with `bias` added to the level of detail: 1 is twice as blurred.
    #[inline(always)]
    pub fn sample_bias(&self, uv: Vec2s, bias: impl Into<Floats>) -> Vec4s {
        self.look_up(&Lookup::new(&uv).bias(&bias.into()))
    }

    /// The colour at a level of detail, where 0 is the full size and 1.5 is between the next two.
    /// It takes no derivatives.
    #[inline(always)]
    pub fn sample_level(&self, uv: Vec2s, level: impl Into<Floats>) -> Vec4s {
        self.look_up(&Lookup::new(&uv).level(&level.into()))
    }

    /// Like [`sample`](Self::sample), as if `uv` changed by `ddx` and `ddy` from pixel to pixel.
    #[inline(always)]
    pub fn sample_gradients(&self, uv: Vec2s, ddx: Vec2s, ddy: Vec2s) -> Vec4s {
        self.look_up(&Lookup::new(&uv).gradients(&ddx, &ddy))
    }

    /// How far `reference` passes `test` against the red of the full-size image, from 0 to 1. Each
    /// texel is compared and the answers are filtered, which softens a shadow map's edges.
    #[inline(always)]
    pub fn compare(&self, uv: Vec2s, test: Compare, reference: impl Into<Floats>) -> Floats {
        Floats(self.passed(Lookup::new(&uv).reference(&reference.into()), test))
    }

    /// The texel in column `x` and row `y` of a level, with no filter or wrap. If there is no such
    /// texel, it is 0 in each channel that the format has.
    #[inline(always)]
    pub fn fetch(&self, x: Ints, y: Ints, level: u32) -> Vec4s {
        self.fetch_from(&Fetch::new(&x, &y).level(&Ints::splat(level as i32)))
    }

    /// Any filtered read: of an array or a 3D texture, with an offset, a comparison or a gather.
    #[inline(always)]
    pub fn look_up(&self, lookup: &Lookup) -> Vec4s {
        // Zeros would be a call to `memset`, which takes longer.
        let mut color = Vec4s::from(1.0);
        self.read(lookup, &mut Channels::all(color.lists_mut()));
        color
    }

    /// Any read of texels by number: of a layer, a slice or a sample.
    #[inline(always)]
    pub fn fetch_from(&self, fetch: &Fetch) -> Vec4s {
        let mut color = Vec4s::from(1.0);
        Device::with_current(|device| self.view.fetch(device, fetch, 0..4, &mut color));
        color
    }

    /// The colour at one coordinate of the full-size image, for vertex and one-pixel closures.
    pub fn at(&self, uv: Vec2) -> Vec4 {
        self.look_up_one(&Lookup::new(&uv))
    }

    /// [`sample_level`](Self::sample_level) at one coordinate.
    pub fn at_level(&self, uv: Vec2, level: f32) -> Vec4 {
        self.look_up_one(&Lookup::new(&uv).level(&level))
    }

    /// [`sample_gradients`](Self::sample_gradients) at one coordinate.
    pub fn at_gradients(&self, uv: Vec2, ddx: Vec2, ddy: Vec2) -> Vec4 {
        self.look_up_one(&Lookup::new(&uv).gradients(&ddx, &ddy))
    }

    /// [`compare`](Self::compare) at one coordinate.
    pub fn compare_at(&self, uv: Vec2, test: Compare, reference: f32) -> f32 {
        self.passed(Lookup::new(&uv).reference(&reference), test)[0]
    }

    /// [`fetch`](Self::fetch) of one texel.
    pub fn texel(&self, x: i32, y: i32, level: u32) -> Vec4 {
        self.fetch_one(&Fetch::one(&x, &y).level(&(level as i32)))
    }

    /// [`look_up`](Self::look_up) at one place.
    pub fn look_up_one(&self, lookup: &Lookup<1>) -> Vec4 {
        let mut color = [[0.0]; 4];
        self.read(lookup, &mut Channels::all(&mut color));
        color.map(|[value]| value).into()
    }

    /// [`fetch_from`](Self::fetch_from) of one texel.
    pub fn fetch_one(&self, fetch: &Fetch<1>) -> Vec4 {
        let mut color = [[0.0]; 4];
        Device::with_current(|device| fetch::read(device, &self.view, fetch, &mut color));
        color.map(|[value]| value).into()
    }

    #[inline(always)]
    fn channel(&self, lookup: &Lookup, channel: usize) -> Floats {
        let mut values = Floats::splat(0.0);
        self.read(
            lookup,
            &mut Channels { lists: std::slice::from_mut(&mut values.0), first: channel },
        );
        values
    }

    fn passed<const N: usize>(&self, lookup: Lookup<N>, test: Compare) -> [f32; N] {
        let mut passed = [[0.0; N]];
        let sampler = &self.sampler.comparison(test);
        Device::with_current(|device| {
            Reader { device, view: &self.view, sampler }
                .read(&lookup.full_size(), &mut Channels::all(&mut passed));
        });
        passed[0]
    }

    #[inline(never)]
    fn read<const N: usize>(&self, lookup: &Lookup<N>, out: &mut Channels<N>) {
        Device::with_current(|device| self.read_on(device, lookup, out));
    }

    #[inline(never)]
    fn read_on<const N: usize>(&self, device: &Device, lookup: &Lookup<N>, out: &mut Channels<N>) {
        Reader { device, view: &self.view, sampler: &self.sampler }.read(lookup, out);
    }
}

/// For a shader's machine, which is handed its device and may keep samplers apart from views.
impl TextureView {
    /// [`Texture::look_up`] into those `channels` of `color` that are needed.
    pub fn look_up(
        &self,
        device: &Device,
        sampler: &Sampler,
        lookup: &Lookup,
        channels: Range<usize>,
        color: &mut Vec4s,
    ) {
        let mut out = Channels { first: channels.start, lists: &mut color.lists_mut()[channels] };
        let keeps_lod = matches!(lookup.lod, Lod::FullSize) || self.has_lod(device, sampler);
        let lookup = if keeps_lod { lookup } else { &lookup.full_size() };
        let reader = Reader { device, view: self, sampler };
        if sampler.unnormalized {
            let [u, v, w] = lookup.coordinates;
            let size = self.size().as_vec3();
            let coordinates = [&u.map(|u| u / size.x), &v.map(|v| v / size.y), w];
            return reader.read::<LANES>(&Lookup { coordinates, ..*lookup }, &mut out);
        }
        reader.read::<LANES>(lookup, &mut out);
    }

    /// The level that each lane of a look-up reads, or lies between, before it is held to those that
    /// there are.
    #[doc(hidden)]
    pub fn levels_read(&self, device: &Device, sampler: &Sampler, lookup: &Lookup) -> Floats {
        let mut footprints = Footprints { lods: [0.0; LANES], probes: None };
        let measure = Measure { device, view: self, sampler };
        let has_levels = sampler.mip.is_some() && measure.find_footprints(lookup, &mut footprints);
        if has_levels { Floats(footprints.lods) } else { 0.0.into() }
    }

    /// Whether what `sampler` reads of it depends on the level of detail, as it need not with one
    /// level.
    #[inline(always)]
    pub fn has_lod(&self, device: &Device, sampler: &Sampler) -> bool {
        let is_moot = (self.levels() == 1 && sampler.minify == sampler.magnify)
            && (sampler.max_anisotropy <= 1 && device.model().is_none() && device.bug().is_none());
        sampler.takes_derivatives() && !is_moot
    }

    /// [`Texture::fetch_from`] into those `channels` of `color` that are needed.
    pub fn fetch(&self, device: &Device, fetch: &Fetch, channels: Range<usize>, color: &mut Vec4s) {
        let mut out = Channels { first: channels.start, lists: &mut color.lists_mut()[channels] };
        if !fetch::read_usual(device, self, fetch, &mut out) {
            fetch::read(device, self, fetch, color.lists_mut());
        }
    }
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Texture({}x{}, {:?})", self.size().x, self.size().y, self.sampler)
    }
}
