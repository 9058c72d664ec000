//! Runs the IR on whole batches. It knows no language, and nothing of where its inputs come from.
//!
//! `schedule` keeps the nodes that some outputs need, `allocate` gives their values registers, and
//! `assemble` writes the steps of a [`Code`]. `run` interprets those, `native` does their
//! arithmetic faster where it can, and `tracker` follows undefined values through them when asked.

mod accessor;
mod allocate;
mod assemble;
mod bindings;
mod buffers;
mod code;
mod images;
mod journal;
mod lanes;
mod memory;
mod native;
mod results;
mod run;
mod schedule;
mod scratch;
mod shared_words;
mod textures;
mod tracker;
mod watch;
mod wide;

pub use accessor::Shared;
pub use assemble::assemble;
pub use bindings::{Binding, Texels};
pub use code::Code;
pub use journal::Journal;
pub use results::{FIRST_VARYING, Results, TakeBatch, collect_vertices};
pub use run::{Batch, DrawState, EndlessLoop, run, run_workgroup};
pub use scratch::PrologueId;
pub use textures::{BoundTexture, TextureRead, Textures};
pub use tracker::Taint;
pub use watch::reads_of;
