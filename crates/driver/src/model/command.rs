//! The list that a command buffer is.

use std::ops::Range;
use std::sync::Arc;

use super::buffer::Buffer;
use super::draw::{Dispatch, Draw};
use super::query::{Event, QueryPool};
use super::render_pass::{AttachmentClear, ClearRect, PassBegin};
use super::transfer::Transfer;

/// One step. Nothing binds or sets state: the [`Recorder`](super::Recorder) has resolved that.
#[derive(Clone, Debug)]
pub enum Command {
    /// Starts a pass, and its first subpass.
    BeginPass(Box<PassBegin>),
    /// Starts the next subpass.
    NextSubpass,
    /// Ends the pass.
    EndPass,
    /// Draws, in a pass.
    Draw(Draw),
    /// Clears part of an attachment, in a pass.
    ClearAttachment(AttachmentClear, ClearRect),
    /// A barrier, or a wait for events. In a pass, later draws see what earlier ones wrote.
    Barrier,
    /// Runs a compute shader.
    Dispatch(Dispatch),
    /// Moves or sets data.
    Transfer(Box<Transfer>),
    /// Starts to count the samples that draws leave.
    BeginQuery,
    /// Makes that count the result of one query.
    EndQuery(Arc<QueryPool>, u32),
    /// Makes queries' results unavailable.
    ResetQueries(Arc<QueryPool>, Range<u32>),
    /// Stores the results that are available.
    CopyQueries {
        /// Whose.
        pool: Arc<QueryPool>,
        /// Which.
        queries: Range<u32>,
        /// It starts with the first result.
        target: Buffer,
        /// The bytes from one result to the next.
        stride: u64,
        /// Whether numbers have 64 bits, and not 32.
        is_wide: bool,
        /// Whether each is followed by 1 if it is available, and 0 if not.
        with_availability: bool,
    },
    /// Sets or resets an event.
    SetEvent(Arc<Event>, bool),
    /// Opens a group of commands under the program's name for it.
    BeginLabel(String),
    /// Closes the last group.
    EndLabel,
    /// Marks a place.
    InsertLabel(String),
}

impl From<Transfer> for Command {
    fn from(transfer: Transfer) -> Self {
        Self::Transfer(transfer.into())
    }
}
