//! What a journal and a capture are made of.

use goldraster_core::glam::UVec2;
use goldraster_core::{Aspect, Dimension, Format, Result};
use xxhash_rust::xxh3::Xxh3;

use super::part::Slice;
use crate::model::{BufferImageCopy, Command, PassBegin, Transfer};

/// A whole render pass, a dispatch or a transfer. What the host wrote is a transfer too.
#[derive(Clone, Debug)]
pub struct Step {
    /// The program's labels that are open as it begins, the outermost first.
    pub labels: Vec<String>,
    /// Its commands, but for queries and events.
    pub commands: Vec<Command>,
}

impl Step {
    /// The start of its pass, if it is one.
    pub fn pass(&self) -> Option<&PassBegin> {
        if let Command::BeginPass(begin) = self.commands.first()? { Some(begin) } else { None }
    }

    /// The transfer that it is, if it is one.
    pub fn transfer(&self) -> Option<&Transfer> {
        if let Command::Transfer(transfer) = self.commands.first()? { Some(transfer) } else { None }
    }
}

/// Colours that the program read back or presented.
#[derive(Clone, Debug)]
pub struct Picture {
    /// Where they are.
    pub slice: Slice,
    /// Their top-left corner there.
    pub origin: UVec2,
    /// Their width and height.
    pub size: UVec2,
    /// Whether they were presented, so that their alpha was not seen.
    pub is_presented: bool,
    /// What [`checksum`](Self::checksum) gave when the program got them.
    pub digest: u64,
}

impl Picture {
    /// What a copy to a buffer is about to read, if that is colours. Of several slices, it is the first.
    pub(super) fn of_copy(copy: &BufferImageCopy) -> Option<Self> {
        let BufferImageCopy { image: layers, offset, extent, .. } = copy;
        let is_deep = layers.image.descriptor().dimension == Dimension::D3;
        let layer = if is_deep { offset.z } else { layers.layers.start };
        let slice = Slice { image: layers.image.clone(), level: layers.level, layer };
        Self::new(slice, offset.truncate(), extent.truncate(), false)
    }

    pub(super) fn new(
        slice: Slice,
        origin: UVec2,
        size: UVec2,
        is_presented: bool,
    ) -> Option<Self> {
        let picture = Self { slice, origin, size, is_presented, digest: 0 };
        Some(Self { digest: picture.is_valid().then(|| picture.checksum())?.ok()?, ..picture })
    }

    /// The format of its image.
    pub fn format(&self) -> Format {
        self.slice.image.descriptor().format
    }

    /// Whether it is some colours of its image.
    pub fn is_valid(&self) -> bool {
        let Slice { image, level, layer } = &self.slice;
        let whole = image.descriptor();
        let format = whole.format;
        let is_color = !format.is_compressed() && format.depth().or(format.stencil()).is_none();
        is_color
            && whole.samples == 1
            && *level < whole.levels
            && *layer < whole.level_layers(*level)
            && self.size.min_element() > 0
            && self.origin.saturating_add(self.size).cmple(self.slice.size()).all()
    }

    /// A checksum of the bytes that a valid one has now.
    pub fn checksum(&self) -> Result<u64> {
        let Slice { image, level, layer } = &self.slice;
        let texel = self.format().block_bytes();
        let pitch = self.slice.size().x as usize * texel;
        let contents = image.contents();
        let rows = contents.storage().bytes(Aspect::Main, *level)?.chunks(pitch);
        let top = *layer as usize * self.slice.size().y as usize + self.origin.y as usize;
        let mut hasher = Xxh3::new();
        for row in rows.skip(top).take(self.size.y as usize) {
            hasher.update(&row[self.origin.x as usize * texel..][..self.size.x as usize * texel]);
        }
        Ok(hasher.digest())
    }

    /// This one and the `next` as one, if that goes on below it or to its right. Some programs read a
    /// picture in strips.
    pub(super) fn joined(&self, next: &Self) -> Option<Self> {
        let size = (next.origin + next.size).saturating_sub(self.origin);
        let adjoins = |axis: UVec2| {
            next.origin == self.origin + self.size * axis && size == self.size + next.size * axis
        };
        let is_rest = self.slice.key() == next.slice.key() && UVec2::AXES.into_iter().any(adjoins);
        is_rest.then(|| Self::new(self.slice.clone(), self.origin, size, false))?
    }
}
