//! The resources that accesses reach.

use std::ops::Range;
use std::sync::atomic::AtomicU32;

use glam::UVec3;
use goldraster_core::{Device, Format, Ints, Sampler, TextureView, Vec4s};

/// What is bound to one resource. One of the wrong kind is as good as missing.
#[derive(Clone, Copy)]
pub enum Binding<'a> {
    /// The words of a buffer's range.
    Buffer(&'a [AtomicU32]),
    /// An image that is sampled or fetched from.
    Texture(&'a TextureView),
    /// A sampler.
    Sampler(&'a Sampler),
    /// A storage image or a texel buffer.
    Texels(&'a dyn Texels),
    /// Reads give zeros, and writes are dropped.
    Missing,
}

/// A storage image or a texel buffer. Integers are bits in the floats.
///
/// `at` is x, y, and the slice or layer, and lies within [`size`](Self::size) in each of `lanes`.
pub trait Texels: Sync {
    /// Its width, its height, and its depth or layers.
    fn size(&self) -> UVec3;

    /// It decides what a read outside gives.
    fn format(&self) -> Format;

    /// The addresses of its texels, which tell whether another binding shares them.
    fn addresses(&self) -> Range<usize>;

    /// Reads a texel for each of `lanes`. The others may be left as anything.
    fn read(&self, device: &Device, at: &[Ints; 3], lanes: u64, texels: &mut Vec4s);

    /// Writes a texel for each of `lanes`, the lowest first. No two threads call it at once.
    fn write(&self, device: &Device, at: &[Ints; 3], lanes: u64, texels: &Vec4s);
}

impl<'a> Binding<'a> {
    /// No words, unless it is a buffer.
    #[inline(always)]
    pub(crate) fn words(self) -> &'a [AtomicU32] {
        if let Self::Buffer(words) = self { words } else { &[] }
    }

    /// The memory of a kind that shaders can write.
    pub(crate) fn addresses(self) -> Range<usize> {
        if let Self::Texels(texels) = self {
            return texels.addresses();
        }
        let words = self.words().as_ptr_range();
        words.start.addr()..words.end.addr()
    }
}
