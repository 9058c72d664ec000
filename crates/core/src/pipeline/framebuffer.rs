//! A pass's attachments as the tiles see them: where each is loaded from, stored and resolved.

use glam::IVec2;

use super::blocks::Block;
use super::layout::Layout;
use super::output::resolve::Resolver;
use super::rows::{Bands, Texels, Window};
use crate::format::Format;
use crate::lanes::LANES;
use crate::limits::COLOR_TARGETS;
use crate::texture::{picture_format, to_picture};

/// The colours come first among a pass's buffers, and then these.
pub(super) const DEPTH: usize = COLOR_TARGETS;
pub(super) const STENCIL: usize = DEPTH + 1;
pub(super) const BUFFERS: usize = STENCIL + 1;

/// One plane of an attachment.
pub(super) struct Buffer<'m> {
    pub format: Format,
    /// That of its memory, which may be more than the pass draws.
    pub size: IVec2,
    /// What it starts as, in place of what its memory holds.
    pub clear: Option<[u32; 4]>,
    pub memory: Memory<'m>,
    pub resolve: Option<Resolve<'m>>,
}

pub(super) enum Memory<'m> {
    /// It is loaded from, unless the buffer is cleared, and the results are discarded.
    ReadOnly(&'m [u8]),
    Writable(Bands<'m>),
}

/// Where the mean of each pixel's samples goes.
pub(super) struct Resolve<'m> {
    pub bands: Bands<'m>,
    /// Whether that is an image, in the buffer's [`picture_format`].
    pub is_picture: bool,
    /// Whether its alpha is made full, which only an image of bytes allows.
    pub is_opaque: bool,
}

pub(super) struct Framebuffer<'m> {
    pub layout: Layout<'m>,
    buffers: [Option<Buffer<'m>>; BUFFERS],
}

impl<'m> Framebuffer<'m> {
    pub fn new(layout: Layout<'m>) -> Self {
        Self { layout, buffers: Default::default() }
    }

    pub fn attach(&mut self, slot: usize, buffer: Buffer<'m>) {
        match slot {
            DEPTH => self.layout.depth = Some(buffer.format),
            STENCIL => self.layout.has_stencil = true,
            _ => self.layout.colors[slot] = Some(buffer.format),
        }
        self.buffers[slot] = Some(buffer);
    }

    /// Whether a tile that nothing is drawn in has anything to store.
    pub fn changes_every_tile(&self) -> bool {
        let changes = |it: &Buffer| {
            it.resolve.is_some() || (it.clear.is_some() && matches!(it.memory, Memory::Writable(_)))
        };
        self.buffers.iter().flatten().any(changes)
    }
}

/// What a tile needs of its pass.
pub(super) trait Backing: Sync {
    fn layout(&self) -> &Layout<'_>;

    /// A buffer's first contents: for each sample, a plane for each word.
    fn load(&self, slot: usize, origin: IVec2) -> Vec<Block>;

    /// Stores and resolves a buffer. Its `blocks` are empty if the tile never loaded them.
    fn store(&self, slot: usize, origin: IVec2, blocks: &[Block]);
}

impl Backing for Framebuffer<'_> {
    fn layout(&self) -> &Layout<'_> {
        &self.layout
    }

    fn load(&self, slot: usize, origin: IVec2) -> Vec<Block> {
        let Layout { device, size, samples, blocks: plane_length, .. } = self.layout;
        let buffer =
            self.buffers[slot].as_ref().expect("a plan uses only the buffers that there are");
        let words = buffer.format.words();
        let mut blocks = Vec::with_capacity(samples.len() * words * plane_length);
        for &word in samples.iter().flat_map(|_| &buffer.clear.as_ref().unwrap_or(&[0; 4])[..words])
        {
            blocks.resize(blocks.len() + plane_length, Block([word; LANES]));
        }
        if buffer.clear.is_some() {
            return blocks;
        }
        let window = Window::new(buffer.format, size, buffer.size.x, origin);
        for (sample, planes) in blocks.chunks_mut(words * plane_length).enumerate() {
            let mut load = |rows: &[u8]| window.load(device, rows, planes, plane_length);
            match &buffer.memory {
                Memory::Writable(bands) => bands.with(sample, origin, |rows| load(rows)),
                Memory::ReadOnly(bytes) => {
                    let row = sample * buffer.size.y as usize + origin.y as usize;
                    load(&bytes[row * buffer.size.x as usize * buffer.format.block_bytes()..]);
                }
            }
        }
        blocks
    }

    fn store(&self, slot: usize, origin: IVec2, blocks: &[Block]) {
        let Some(buffer) = &self.buffers[slot] else { return };
        let Layout { device, size, samples, blocks: plane_length, .. } = self.layout;
        let untouched = buffer.clear.filter(|_| blocks.is_empty()).map(Texels::Constant);
        if let Memory::Writable(bands) = &buffer.memory
            && (untouched.is_some() || !blocks.is_empty())
        {
            let window = Window::new(buffer.format, size, buffer.size.x, origin);
            for sample in 0..samples.len() {
                let first = sample * buffer.format.words() * plane_length;
                let texels = untouched
                    .unwrap_or_else(|| Texels::Planes { blocks: &blocks[first..], plane_length });
                bands.with(sample, origin, |rows| window.store(device, texels, 0, rows));
            }
        }
        match (&buffer.resolve, untouched) {
            (None, _) => {}
            (Some(resolve), Some(texels)) => self.resolve(buffer.format, resolve, origin, texels),
            (Some(resolve), None) => {
                let loaded = blocks.is_empty().then(|| self.load(slot, origin));
                let blocks = loaded.as_deref().unwrap_or(blocks);
                self.resolve(
                    buffer.format,
                    resolve,
                    origin,
                    Texels::Planes { blocks, plane_length },
                );
            }
        }
    }
}

impl Framebuffer<'_> {
    fn resolve(&self, format: Format, resolve: &Resolve, origin: IVec2, texels: Texels) {
        let Layout { device, size, samples, .. } = self.layout;
        let stored = if resolve.is_picture { picture_format(format) } else { format };
        let converts = stored.without_srgb() != format.without_srgb();
        let mut resolved = Vec::new();
        let texels = match texels {
            Texels::Constant(words) if converts => {
                let mut words = words.map(|word| [word]);
                to_picture(device, format, &mut words);
                Texels::Constant(words.map(|[word]| word))
            }
            Texels::Planes { blocks, plane_length } if converts || samples.len() > 1 => {
                let mut resolver = Resolver::new(device, format, samples.len());
                let mut words = [[0; LANES]; 4];
                resolved.resize(stored.words() * plane_length, Block([0; LANES]));
                for block in 0..plane_length {
                    resolver.resolve(|plane| &blocks[plane * plane_length + block], &mut words);
                    if converts {
                        to_picture(device, format, &mut words);
                    }
                    let planes = resolved[block..].iter_mut().step_by(plane_length);
                    planes.zip(&words).for_each(|(block, words)| block.0 = *words);
                }
                Texels::Planes { blocks: &resolved, plane_length }
            }
            _ => texels,
        };
        let set = if resolve.is_opaque { 255 << 24 } else { 0 };
        let window = Window::new(stored, size, resolve.bands.width, origin);
        resolve.bands.with(0, origin, |rows| window.store(device, texels, set, rows));
    }
}
