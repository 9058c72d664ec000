//! What a device was asked to do, written down as it happens, for `goldraster run --capture`.
//!
//! `recording` cuts the commands into [`Step`]s, and appends each to a file with its `footprint`:
//! what it reads and writes. `shadows` notice what the host has written in between, which becomes a
//! step too. A capture is those steps that one [`Picture`] depends on, in the same encoding: `codec`
//! has its grammar, and the files in `schema` what is stored of each type.

mod codec;
mod entry;
mod footprint;
mod part;
mod pass_footprint;
mod recording;
mod schema;
mod shadows;
mod step;
mod vertex_ranges;

pub use codec::{Input, Objects, Output, Stored, Table, damaged, within};
pub use entry::{Entry, HEADER, Record, Span};
pub use footprint::footprint;
pub use part::{Effect, Part, Slice, Touch};
pub use recording::Journal;
pub use step::{Picture, Step};
