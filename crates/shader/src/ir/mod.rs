//! The form that every language is lowered to: operations on single words, in order.
//!
//! Each [`Node`] defines one value for all lanes of a batch: a row of numbers, or a mask of one bit
//! a lane. Calls are inlined. Lanes that part ways all run both sides, and masks pick the results.
//! Only loops jump back, and a side may be jumped over if no lane wants it.
//!
//! A front end makes a [`Module`] or a [`Shader`](shader::Shader) with a [`Builder`]. What each
//! operation means is written once: in `meaning` for the short ones, and in `kernels` for the others.

mod access;
mod builder;
mod entry_point;
mod fold;
pub mod formulas;
mod inexact;
pub mod kernels;
mod locals;
mod lod;
pub mod meaning;
mod module;
mod node;
mod op;
pub mod primitives;
mod print;
mod relax;
pub mod shader;
mod simplify;
mod types;
mod validate;
mod words;

pub use access::{Access, AtomicOp, LookUp, Memory, Slot};
pub use builder::{Builder, PhiUpdate};
pub use entry_point::{EntryPoint, Site};
pub(crate) use locals::{Changes, Locals};
pub use lod::LodMode;
pub use module::{Global, Module, Recompile, SystemValue};
pub use node::{Class, Instruction, MAX_OPERANDS, Node, Value};
pub use op::Op;
pub use relax::Precision;
pub use types::{Scalar, Struct, Type};
