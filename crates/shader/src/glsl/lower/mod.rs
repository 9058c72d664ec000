//! From a checked tree to operations on single words.
//!
//! Lowering walks the tree as if it ran it, with [`Value`]s in the variables. So every call is
//! inlined, and whatever is constant is worked out now. A branch runs under a mask, and at its end
//! each variable that it changed takes the new value where the mask is set. `break`, `continue` and
//! `return` set flags, and what follows them is a branch on the flag.

mod branches;
mod builtins;
mod calls;
mod effects;
mod expressions;
mod interface;
mod loops;
mod operators;
mod place;
mod state;
mod statements;
mod undefined;
mod variables;

use goldraster_core::Result;

use super::tree::{Expression, Unit};
use crate::ir::{Builder, Value};
use crate::source::Source;
use state::Lowering;

pub use interface::Lowered;

pub fn lower(builder: Builder, source: &Source, unit: &Unit) -> Result<Lowered> {
    Lowering::new(source, unit, builder).stage()
}

/// The words of a constant expression.
pub fn constant(source: &Source, expression: &Expression) -> Result<Vec<Value>> {
    Lowering::new(source, &Unit::default(), Builder::default()).value(expression)
}
