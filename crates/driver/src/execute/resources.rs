//! From descriptors to what shaders read and write.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ops::Range;

use goldraster_core::{Aspect, Dimension, Result, TextureDescriptor, TextureStorage, TextureView};
use goldraster_shader::spirv::{Binding, Bound, Resource, ResourceKind};

use super::loans::{Claim, Loans};
use super::texels::StoredTexels;
use crate::model::{Bindings, BufferView, Descriptor, Draw, ImageView, Shared};

/// A draw or a dispatch: what its shaders use, and what was bound for it.
#[derive(Clone, Copy)]
pub struct User<'c> {
    pub resources: &'c [Resource],
    pub bindings: &'c Bindings,
}

impl<'c> User<'c> {
    pub fn of_draw(draw: &'c Draw) -> Self {
        Self { resources: draw.pipeline.program().resources(), bindings: &draw.bindings }
    }

    fn get(self, resource: &Resource) -> Option<(&'c Descriptor, u32)> {
        self.bindings.get(resource.set, resource.binding, resource.element)
    }

    fn descriptors(self, kind: ResourceKind) -> impl Iterator<Item = &'c Descriptor> {
        let resources = self.resources.iter().filter(move |resource| resource.kind == kind);
        resources.filter_map(move |resource| Some(self.get(resource)?.0))
    }
}

/// Views are known by where they are.
fn address<T>(view: &T) -> usize {
    std::ptr::from_ref(view).addr()
}

/// The views that some users have, each once.
#[derive(Default)]
pub struct Resources<'c> {
    textures: BTreeMap<usize, TextureView>,
    buffers: BTreeMap<usize, &'c BufferView>,
    images: BTreeMap<usize, StorageImage<'c>>,
    /// One for each level that has storage images. They may overlap, and so share it.
    levels: Vec<Claim<'c>>,
}

struct StorageImage<'c> {
    view: &'c ImageView,
    slices: Range<u32>,
    /// Its place among the levels.
    level: usize,
}

impl<'c> Resources<'c> {
    /// Finds those of `users`, and adds their storage images to the `claims` of their attachments.
    pub fn find(
        users: impl Iterator<Item = User<'c>> + Clone,
        claims: &mut Vec<Claim<'c>>,
    ) -> Result<Self> {
        let mut found = Self::default();
        for descriptor in users.clone().flat_map(|user| user.descriptors(ResourceKind::Texels)) {
            match descriptor {
                Descriptor::Texels(view) => drop(found.buffers.insert(address(view), view)),
                Descriptor::Image { view: Some(view), .. } => found.add_storage(view)?,
                _ => {}
            }
        }
        claims.extend_from_slice(&found.levels);
        for descriptor in users.flat_map(|user| user.descriptors(ResourceKind::Texture)) {
            if let Descriptor::Image { view: Some(view), .. } = descriptor
                && let Entry::Vacant(entry) = found.textures.entry(address(&**view))
            {
                entry.insert(sampled(view, claims)?);
            }
        }
        Ok(found)
    }

    fn add_storage(&mut self, view: &'c ImageView) -> Result<()> {
        let level = view.levels.start;
        let slices = match view.dimension {
            Dimension::D3 => 0..view.image.descriptor().level_layers(level),
            _ => view.layers.clone(),
        };
        let claim = Claim::new(&view.image, view.aspect, level, slices.clone())?;
        let known = self.levels.iter().position(|other| other.shares_level_with(&claim));
        let level = known.unwrap_or_else(|| {
            self.levels.push(claim);
            self.levels.len() - 1
        });
        let hull = &mut self.levels[level].slices;
        *hull = hull.start.min(slices.start)..hull.end.max(slices.end);
        self.images.insert(address(view), StorageImage { view, slices, level });
        Ok(())
    }

    /// Takes the loans of the claims that `find` added.
    pub fn with_storage<'a, 'l: 'a>(self, loans: &mut Loans<'l>) -> Lent<'a>
    where
        'c: 'a,
    {
        let levels: Vec<Shared> = self.levels.iter().map(|_| loans.take_mut().into()).collect();
        let buffers =
            self.buffers.into_iter().map(|(at, view)| (at, StoredTexels::of_buffer(view)));
        let images = self.images.into_iter().map(|(at, StorageImage { view, slices, level })| {
            let claim = &self.levels[level];
            let start = (slices.start - claim.slices.start) as usize * claim.slice_bytes();
            let size = claim.size().extend(slices.len() as u32);
            (at, StoredTexels { memory: levels[level], start, format: view.format, size })
        });
        Lent { textures: self.textures, texels: buffers.chain(images).collect() }
    }
}

/// [`Resources`] that are ready for shaders.
pub struct Lent<'a> {
    textures: BTreeMap<usize, TextureView>,
    texels: BTreeMap<usize, StoredTexels<'a>>,
}

impl Lent<'_> {
    pub fn bound<'b>(&'b self, user: User<'b>) -> Bound<'b> {
        let bindings = user.resources.iter().map(|resource| {
            let (descriptor, offset) = user.get(resource)?;
            self.binding(resource.kind, descriptor, offset)
        });
        Bound {
            bindings: bindings.map(|binding| binding.unwrap_or(Binding::Missing)).collect(),
            push_constants: &user.bindings.push_constants,
        }
    }

    fn binding<'b>(
        &'b self,
        kind: ResourceKind,
        descriptor: &'b Descriptor,
        dynamic_offset: u32,
    ) -> Option<Binding<'b>> {
        Some(match (kind, descriptor) {
            (ResourceKind::Buffer, Descriptor::Buffer { buffer, offset, size }) => {
                Binding::Buffer(buffer.words(offset.saturating_add(dynamic_offset.into()), *size))
            }
            (ResourceKind::Texture, Descriptor::Image { view: Some(view), .. }) => {
                Binding::Texture(self.textures.get(&address(&**view))?)
            }
            (ResourceKind::Sampler, Descriptor::Image { sampler: Some(sampler), .. }) => {
                Binding::Sampler(sampler)
            }
            (ResourceKind::Texels, Descriptor::Image { view: Some(view), .. }) => {
                Binding::Texels(self.texels.get(&address(&**view))?)
            }
            (ResourceKind::Texels, Descriptor::Texels(view)) => {
                Binding::Texels(self.texels.get(&address(view))?)
            }
            _ => return None,
        })
    }
}

/// A view to sample while `claims` are lent. It sees the texels as they are now.
pub fn sampled(view: &ImageView, claims: &[Claim]) -> Result<TextureView> {
    let whole = view.image.descriptor();
    let is_written = claims.iter().any(|claim| {
        claim.writes
            && std::ptr::eq(claim.image, &*view.image)
            && view.levels.contains(&claim.level)
    });
    // A write copies all layers of a level that a view shares, which may be many more than its own.
    if is_written && view.layers.len() < whole.layers as usize && view.dimension != Dimension::Cube
    {
        return snapshot(view);
    }
    view.image.contents().view(&view.descriptor())
}

/// A view with texels of its own.
fn snapshot(view: &ImageView) -> Result<TextureView> {
    let whole = view.image.descriptor();
    let part = |level| Claim::new(&view.image, view.aspect, level, view.layers.clone());
    let first = part(view.levels.start)?;
    let shape = TextureDescriptor::new(first.format(), first.size().x, first.size().y)
        .layers(view.layers.len() as u32)
        .levels(view.levels.len() as u32)
        .samples(whole.samples);
    let mut storage = TextureStorage::new(shape)?;
    let contents = view.image.contents();
    for (own, level) in (0..).zip(view.levels.clone()) {
        let bytes = &contents.storage().bytes(view.aspect, level)?[part(level)?.bytes()];
        storage.bytes_mut(Aspect::Main, own)?.copy_from_slice(bytes);
    }
    let descriptor = view.descriptor().aspect(Aspect::Main);
    TextureView::new(&storage, &descriptor.levels(0..shape.levels).layers(0..shape.layers))
}
