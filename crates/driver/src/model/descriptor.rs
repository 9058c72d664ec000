//! What shaders are given: descriptor sets and push constants.

use std::sync::Arc;

use goldraster_core::Sampler;

use super::buffer::{Buffer, BufferView};
use super::image::ImageView;

/// One resource of a shader. The shader's own declaration says how it is used.
#[derive(Clone, Debug, Default)]
pub enum Descriptor {
    /// Never written. It reads as zeros.
    #[default]
    Empty,
    /// A uniform or storage buffer.
    Buffer {
        /// The whole buffer, since a dynamic offset moves the range within it.
        buffer: Buffer,
        /// Where the range starts.
        offset: u64,
        /// Its length; `u64::MAX` is all the rest.
        size: u64,
    },
    /// A uniform or storage texel buffer.
    Texels(BufferView),
    /// A sampled or storage image, an input attachment, a sampler, or an image with its sampler.
    Image {
        /// `None` for a sampler alone.
        view: Option<Arc<ImageView>>,
        /// `None` for an image alone. An integer border colour is the bits of its floats.
        sampler: Option<Arc<Sampler>>,
    },
}

/// One binding of a set.
#[derive(Clone, Debug, Default)]
pub struct SetBinding {
    /// Its number in shaders.
    pub number: u32,
    /// If its buffers are dynamic: how many dynamic descriptors the set has before it.
    pub first_dynamic: Option<usize>,
    /// One for each element of its array.
    pub descriptors: Vec<Descriptor>,
}

/// A set as it was when it was bound. Update one through `Arc::make_mut`.
#[derive(Clone, Debug, Default)]
pub struct DescriptorSet {
    /// In the order of their numbers.
    pub bindings: Vec<SetBinding>,
}

impl DescriptorSet {
    /// The binding of this number.
    pub fn binding(&self, number: u32) -> Option<&SetBinding> {
        let at = self.bindings.binary_search_by_key(&number, |binding| binding.number);
        at.ok().map(|at| &self.bindings[at])
    }

    /// How many dynamic offsets it takes.
    pub fn dynamic_count(&self) -> usize {
        let dynamic = self.bindings.iter().filter(|binding| binding.first_dynamic.is_some());
        dynamic.map(|binding| binding.descriptors.len()).sum()
    }
}

/// A set, with its dynamic offsets.
#[derive(Clone, Debug)]
struct BoundSet {
    set: Arc<DescriptorSet>,
    offsets: Vec<u32>,
}

/// All that is bound for one draw or dispatch.
#[derive(Clone, Debug, Default)]
pub struct Bindings {
    sets: Vec<Option<BoundSet>>,
    /// The push constants, as far as any were written.
    pub push_constants: Vec<u32>,
}

impl Bindings {
    /// Makes `set` the one of this `number`.
    pub fn bind(&mut self, number: usize, set: Arc<DescriptorSet>, offsets: &[u32]) {
        self.sets.resize(self.sets.len().max(number + 1), None);
        self.sets[number] = Some(BoundSet { set, offsets: offsets.into() });
    }

    /// One descriptor, and its dynamic offset or 0.
    pub fn get(&self, set: u32, binding: u32, element: u32) -> Option<(&Descriptor, u32)> {
        let BoundSet { set, offsets } = self.sets.get(set as usize)?.as_ref()?;
        let binding = set.binding(binding)?;
        let offset = binding.first_dynamic.and_then(|first| offsets.get(first + element as usize));
        Some((binding.descriptors.get(element as usize)?, offset.copied().unwrap_or(0)))
    }
}
