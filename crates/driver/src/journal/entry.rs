//! The file of a journal: a header, and then records, each with its kind and its length in 8 bytes.
//! It lasts only as long as one run, so it is under no promise.

use std::ops::Range;

use goldraster_core::Format;
use goldraster_core::glam::UVec2;

use super::part::Effect;

/// What a journal starts with. One that could not be kept is emptied.
pub const HEADER: &[u8] = b"goldraster journal\n";

/// The first byte of a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Record {
    /// The next object.
    Object,
    /// A [`Step`](super::Step) or a [`Picture`](super::Picture).
    Body,
    /// The [`Entry`] of the last body.
    Entry,
}

/// What can be known of a body without making its objects.
#[derive(Clone, Debug)]
pub enum Entry {
    /// It is a step.
    Step {
        /// Its footprint.
        spans: Vec<Span>,
    },
    /// It is a picture.
    Picture {
        /// What it is read from.
        span: Span,
        /// Its width and height.
        size: UVec2,
        /// Its image's format.
        format: Format,
        /// The program's name for that image.
        label: Option<String>,
        /// Whether it was presented, and not read back.
        is_presented: bool,
    },
}

/// A [`Touch`](super::Touch), in numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    /// What is done.
    pub effect: Effect,
    /// The number of the memory's or image's object.
    pub resource: u64,
    /// Its bytes or slices.
    pub range: Range<u64>,
}
