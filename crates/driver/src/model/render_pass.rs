//! Render passes, and the clears in them.

use std::ops::Range;
use std::sync::Arc;

use goldraster_core::glam::Vec4;
use goldraster_core::{Rect, Store};

use super::image::ImageView;

/// What a pass does with one attachment as it begins and ends. One that it does not clear is
/// loaded, even if the program does not care.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Attachment {
    /// Whether its colour or depth is cleared.
    pub clears: bool,
    /// Whether that is kept.
    pub store: Store,
    /// Whether its stencil is cleared.
    pub clears_stencil: bool,
    /// Whether that is kept.
    pub stencil_store: Store,
}

/// The attachments that some draws use, by their numbers in the pass.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Subpass {
    /// Those that its shaders read, through descriptors.
    pub inputs: Vec<Option<usize>>,
    /// One for each of a shader's colours.
    pub colors: Vec<Option<usize>>,
    /// What each colour is resolved into; it may be shorter.
    pub resolves: Vec<Option<usize>>,
    /// Depth and stencil.
    pub depth_stencil: Option<usize>,
}

/// The shape of a pass, without its images.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RenderPass {
    /// Its attachments.
    pub attachments: Vec<Attachment>,
    /// Its subpasses, in order.
    pub subpasses: Vec<Subpass>,
}

/// What a clear stores. Each plane takes its own part.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ClearValue {
    /// Linear; for a format of integers, their bits.
    pub color: Vec4,
    /// From 0 to 1.
    pub depth: f32,
    /// The stencil.
    pub stencil: u8,
}

/// The start of a pass.
#[derive(Clone, Debug)]
pub struct PassBegin {
    /// Its shape.
    pub pass: Arc<RenderPass>,
    /// The framebuffer's view for each attachment.
    pub views: Arc<[Arc<ImageView>]>,
    /// The framebuffer's layers. Draws reach the first, and clears and resolves all.
    pub layers: u32,
    /// The only pixels that it changes.
    pub area: Rect,
    /// For each attachment, as far as any is cleared.
    pub clear_values: Vec<ClearValue>,
}

/// A clear of one attachment of the current subpass.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AttachmentClear {
    /// One of its colours.
    Color {
        /// Which.
        slot: usize,
        /// Linear; for a format of integers, their bits.
        color: Vec4,
    },
    /// Its depth, its stencil, or both.
    DepthStencil {
        /// The depth, if it is cleared.
        depth: Option<f32>,
        /// The stencil, if it is cleared.
        stencil: Option<u8>,
    },
}

/// Where a clear in a pass reaches.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClearRect {
    /// Its pixels.
    pub rect: Rect,
    /// Its layers of the framebuffer.
    pub layers: Range<u32>,
}
