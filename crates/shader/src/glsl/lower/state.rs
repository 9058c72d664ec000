//! What lowering keeps track of, and its limits.

use std::collections::{BTreeSet, HashMap};

use goldraster_base::limits;
use goldraster_core::Result;

use super::place::{Place, Space};
use crate::glsl::tree::Unit;
use crate::ir::{Builder, Locals, Op, Precision, Scalar, Type, Value};
use crate::source::{Source, Span};

/// The slot that says which lanes have been discarded.
pub const DISCARDED: usize = 0;

pub struct Lowering<'a> {
    pub source: &'a Source,
    pub unit: &'a Unit<'a>,
    pub builder: Builder,
    /// The words of the variables that are in scope, and of flags and passing values.
    pub slots: Locals,
    /// Where each variable is. There is no recursion, so that is one place at a time.
    pub places: Vec<Place>,
    pub is_used: Vec<bool>,
    pub frame: Frame,
    /// The functions that are being inlined.
    pub calls: Vec<usize>,
    pub effects: HashMap<usize, Effects>,
    /// Words of memory that are in use, and the most that have been.
    pub memory: usize,
    pub most_memory: usize,
    /// Where in the user's text it is.
    pub span: Span,
    depth: usize,
    work: usize,
}

/// The slots that jumps write to.
#[derive(Clone, Copy, Default)]
pub struct Frame {
    /// Who has left the function. The words of its result follow.
    pub returned: usize,
    pub result_words: usize,
    /// Who has left the innermost loop, and who its present round. Outside loops, both are
    /// `returned`.
    pub stopped: usize,
    pub skipping: usize,
}

/// What a loop or a function may do.
#[derive(Clone, Default)]
pub struct Effects {
    /// The variables that it assigns to, and does not itself declare.
    pub writes: BTreeSet<usize>,
    pub returns: bool,
    pub discards: bool,
    /// About how many expressions it evaluates.
    pub size: usize,
}

impl<'a> Lowering<'a> {
    pub fn new(source: &'a Source, unit: &'a Unit, builder: Builder) -> Self {
        Self {
            source,
            unit,
            builder,
            slots: Locals::new(&[Value::FALSE]),
            places: vec![Place::at(Space::Slots, 0); unit.variables.len()],
            is_used: vec![false; unit.variables.len()],
            frame: Frame::default(),
            calls: Vec::new(),
            effects: HashMap::new(),
            memory: 0,
            most_memory: 0,
            span: Span::PREAMBLE,
            depth: 0,
            work: 0,
        }
    }

    /// A word as it is stored outside registers, where a `bool` is a number.
    pub fn as_scalar(&mut self, stored: Value, scalar: Scalar) -> Value {
        if scalar != Scalar::Bool {
            return stored;
        }
        let is_zero = self.builder.op(Op::IntEqual, &[stored, Value::ZERO]);
        self.builder.not(is_zero)
    }

    /// The `words` of a value whose floats have this precision.
    pub fn held_at(&mut self, precision: Precision, words: Vec<Value>, ty: &Type) -> Vec<Value> {
        if precision == Precision::Full {
            return words;
        }
        let held = |(word, scalar)| match scalar {
            Scalar::Float => self.builder.relax(word),
            _ => word,
        };
        words.into_iter().zip(ty.scalars()).map(held).collect()
    }

    pub fn within_numbers(&self, words: usize, span: Span, what: &str) -> Result<()> {
        if words > limits::SHADER_NUMBERS {
            let message =
                format!("with this, the {what} hold more than {} numbers", limits::SHADER_NUMBERS);
            return Err(self.source.error(span, message));
        }
        Ok(())
    }

    /// Runs a rule that may call itself, through other functions too.
    pub fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= 2 * limits::SHADER_NESTING {
            return Err(self.source.too_deep(self.span));
        }
        self.spend(1)?;
        self.depth += 1;
        let result = rule(self);
        self.depth -= 1;
        result
    }

    /// Counts work that may leave no operation behind.
    pub fn spend(&mut self, work: usize) -> Result<()> {
        self.work += work;
        if self.builder.len().max(self.work / 8) > limits::SHADER_OPERATIONS {
            let most = limits::SHADER_OPERATIONS;
            let message =
                format!("with its calls written out, the shader grows past {most} operations here");
            return Err(self
                .source
                .error(self.span, message)
                .help("make repeated calls from a loop"));
        }
        Ok(())
    }
}
