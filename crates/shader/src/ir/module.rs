//! What a front end gives: one stage's instructions and its interface.

use std::fmt;

use goldraster_core::Result;

use super::builder::Builder;
use super::entry_point::EntryPoint;
use super::types::Type;
use crate::source::{Source, Span, Stage};

/// Compiles a source again, with a builder that tracks undefined values or relaxes precision.
pub type Recompile = Box<dyn Fn(Builder, &Source) -> Result<EntryPoint> + Send + Sync>;

/// One stage's compiled shader, ready to be linked with the other's.
pub struct Module {
    pub(crate) source: Source,
    pub(crate) uniforms: Vec<Global>,
    /// Attributes, or else varyings and system values.
    pub(crate) inputs: Vec<Global>,
    /// A vertex shader's varyings.
    pub(crate) outputs: Vec<Global>,
    pub(crate) entry_point: EntryPoint,
    pub(crate) recompile: Recompile,
}

/// A uniform, an input or an output.
#[derive(Clone)]
pub struct Global {
    pub name: String,
    pub ty: Type,
    pub span: Span,
    /// Whether the entry point, or anything that it calls, names it.
    pub is_used: bool,
    /// Its first word among the stage's uniforms, inputs or varyings.
    pub word: usize,
    pub system_value: Option<SystemValue>,
}

/// An input that the pipeline supplies.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SystemValue {
    FragCoord,
    FrontFacing,
    PointCoord,
}

impl Module {
    /// The names of the varyings that a fragment shader reads, or that a vertex shader hands on.
    pub fn varyings(&self) -> impl Iterator<Item = &str> {
        let is_read = |input: &&Global| {
            self.source.stage == Stage::Fragment && input.is_used && input.system_value.is_none()
        };
        self.inputs.iter().filter(is_read).chain(&self.outputs).map(|global| global.name.as_str())
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Module({:?})", self.source.path)
    }
}
