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
mod loops;
mod places;
mod statements;
mod undefined;

use std::collections::HashMap;

use super::code::{Builder, Op, Value};
use super::text::{Source, Span, Stage};
use super::tree::{Expression, Statement, Storage, Unit, Variable};
use super::types::{Scalar, Type};
use crate::{Result, limits};
use branches::Branch;
use effects::Effects;
use places::{Place, Space};
use statements::Frame;
pub use undefined::Site;

/// A uniform, attribute, varying or output.
#[derive(Clone)]
pub struct Global {
    pub name: String,
    pub ty: Type,
    pub span: Span,
    /// Whether `main`, or anything that it calls, names it.
    pub is_used: bool,
    /// Its first word among the stage's uniforms, inputs or outputs.
    pub word: usize,
}

/// One stage, before it is linked with the other.
pub struct Lowered {
    pub builder: Builder,
    pub uniforms: Vec<Global>,
    pub inputs: Vec<Global>,
    pub outputs: Vec<Global>,
    /// The words of the outputs.
    pub results: Vec<Value>,
    /// The most words that large arrays take at once.
    pub memory: usize,
    /// How many elements of `gl_FragData` it writes to.
    pub colors: usize,
    /// Where its values may become undefined, if that is tracked. They are numbered from 1.
    pub sites: Vec<Site>,
}

impl Lowered {
    pub fn output(&self, name: &str) -> &[Value] {
        let output = self.outputs.iter().find(|output| output.name == name);
        output.map_or(&[], |output| &self.results[output.word..][..output.ty.words()])
    }

    /// The words of a fragment shader's colours.
    pub fn color_words(&self) -> &[Value] {
        match self.colors {
            0 => self.output("gl_FragColor"),
            count => &self.output("gl_FragData")[..4 * count],
        }
    }
}

/// The slot that says which lanes have been discarded.
const DISCARDED: usize = 0;

struct Lowering<'a> {
    source: &'a Source,
    unit: &'a Unit<'a>,
    code: Builder,
    /// The words of the variables that are in scope, and of flags and passing values.
    slots: Vec<Value>,
    /// Where each variable is. There is no recursion, so that is one place at a time.
    homes: Vec<Place>,
    is_used: Vec<bool>,
    branches: Vec<Branch>,
    frame: Frame,
    /// The functions that are being inlined.
    calls: Vec<usize>,
    effects: HashMap<usize, Effects>,
    /// Words of memory that are in use, and the most that have been.
    memory: usize,
    most_memory: usize,
    /// Where in the user's text it is.
    span: Span,
    depth: usize,
    work: usize,
    sites: Vec<Site>,
}

/// The words of a constant expression.
pub fn constant(source: &Source, expression: &Expression) -> Result<Vec<Value>> {
    Lowering::new(source, &Unit::default(), Builder::default()).value(expression)
}

pub fn lower(source: &Source, unit: &Unit) -> Result<Lowered> {
    lower_into(Builder::default(), source, unit)
}

/// Like [`lower`], with marks on the values that are undefined.
pub fn lower_tracked(source: &Source, unit: &Unit) -> Result<Lowered> {
    lower_into(Builder::new(true), source, unit)
}

fn lower_into(code: Builder, source: &Source, unit: &Unit) -> Result<Lowered> {
    let mut lowering = Lowering::new(source, unit, code);
    let is_vertex = source.stage == Stage::Vertex;
    let those = |test: &dyn Fn(&Variable) -> bool| -> Vec<usize> {
        (0..unit.variables.len()).filter(|&index| test(&unit.variables[index])).collect()
    };
    let uniforms = those(&|it| it.storage == Storage::Uniform);
    let inputs =
        those(&|it| it.storage == if is_vertex { Storage::Attribute } else { Storage::Varying });
    let varyings = those(&|it| is_vertex && it.storage == Storage::Varying);
    let mut outputs = those(&|it| {
        it.storage == Storage::Plain && it.span == Span::PREAMBLE && it.name.starts_with("gl_")
    });
    outputs.extend(&varyings);

    lowering.place_uniforms(&uniforms)?;
    lowering.place_inputs(&inputs)?;
    varyings.into_iter().try_for_each(|varying| lowering.declare(varying, None))?;
    lowering.start_globals()?;
    lowering.call(unit.main, &[])?;
    let mut results = Vec::new();
    for &output in &outputs {
        results.extend(lowering.read(&lowering.homes[output].clone(), &unit.variables[output].ty)?);
    }
    Ok(Lowered {
        uniforms: lowering.describe(&uniforms),
        inputs: lowering.describe(&inputs),
        outputs: lowering.describe(&outputs),
        results,
        memory: lowering.most_memory,
        colors: if unit
            .variables
            .iter()
            .any(|it| it.name == "gl_FragData" && it.first_write.is_some())
        {
            unit.colors.max(1)
        } else {
            0
        },
        builder: lowering.code,
        sites: lowering.sites,
    })
}

impl<'a> Lowering<'a> {
    fn new(source: &'a Source, unit: &'a Unit, code: Builder) -> Self {
        Self {
            source,
            unit,
            code,
            slots: vec![Value::FALSE],
            homes: vec![Place::at(Space::Slots, 0); unit.variables.len()],
            is_used: vec![false; unit.variables.len()],
            branches: Vec::new(),
            frame: Frame::default(),
            calls: Vec::new(),
            effects: HashMap::new(),
            memory: 0,
            most_memory: 0,
            span: Span::PREAMBLE,
            depth: 0,
            work: 0,
            sites: Vec::new(),
        }
    }

    fn place_uniforms(&mut self, uniforms: &[usize]) -> Result<()> {
        let mut word = 0;
        for &uniform in uniforms {
            let Variable { ty, span, .. } = &self.unit.variables[uniform];
            self.homes[uniform] = Place::at(Space::Uniforms, word);
            word += ty.words();
            self.within_numbers(word, *span, "uniforms")?;
        }
        Ok(())
    }

    fn place_inputs(&mut self, inputs: &[usize]) -> Result<()> {
        let first = self.slots.len();
        for &input in inputs {
            let Variable { ty, span, .. } = &self.unit.variables[input];
            self.homes[input] = Place::at(Space::Slots, self.slots.len());
            self.within_numbers(self.slots.len() + ty.words(), *span, "inputs")?;
            for _ in 0..ty.words() {
                self.slots.push(self.code.input(self.slots.len() - first));
            }
        }
        // Only now, since an input's row must not be used before all are filled.
        for &input in inputs.iter().filter(|&&input| self.unit.variables[input].ty == Type::BOOL) {
            let slot = self.homes[input].word;
            self.slots[slot] = self.as_scalar(self.slots[slot], Scalar::Bool);
        }
        for &input in inputs.iter().filter(|_| self.source.stage == Stage::Fragment) {
            let Variable { name, ty, span, .. } = &self.unit.variables[input];
            let slots = self.homes[input].word..self.homes[input].word + ty.words();
            if *ty != Type::BOOL {
                self.span = *span;
                let marked = self.mark_varying(name, self.slots[slots.clone()].to_vec());
                self.slots[slots].copy_from_slice(&marked);
            }
        }
        Ok(())
    }

    /// All exist first, since one's initializer may call a function that uses a later one.
    fn start_globals(&mut self) -> Result<()> {
        let declarations = self.unit.globals.iter().filter_map(|statement| match statement {
            Statement::Declare(variable, initial) => Some((*variable, initial)),
            _ => None,
        });
        declarations.clone().try_for_each(|(variable, _)| self.declare(variable, None))?;
        for (variable, initial) in declarations {
            if let Some(initial) = initial {
                let value = self.value(initial)?;
                self.write(&self.homes[variable].clone(), &value)?;
            }
        }
        Ok(())
    }

    fn describe(&self, variables: &[usize]) -> Vec<Global> {
        let global = |next: &mut usize, &index: &usize| {
            let Variable { name, ty, span, .. } = &self.unit.variables[index];
            let (word, is_used) =
                (std::mem::replace(next, *next + ty.words()), self.is_used[index]);
            Some(Global { name: (*name).into(), ty: ty.clone(), span: *span, is_used, word })
        };
        variables.iter().scan(0, global).collect()
    }

    /// A word as it is stored outside registers, where a `bool` is a number.
    fn as_scalar(&mut self, stored: Value, scalar: Scalar) -> Value {
        if scalar != Scalar::Bool {
            return stored;
        }
        let is_zero = self.code.op(Op::IntEqual, &[stored, Value::ZERO]);
        self.code.not(is_zero)
    }

    fn within_numbers(&self, words: usize, span: Span, what: &str) -> Result<()> {
        if words > limits::SHADER_NUMBERS {
            let message =
                format!("with this, the {what} hold more than {} numbers", limits::SHADER_NUMBERS);
            return Err(self.source.error(span, message));
        }
        Ok(())
    }

    /// Runs a rule that may call itself, through other functions too.
    fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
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
    fn spend(&mut self, work: usize) -> Result<()> {
        self.work += work;
        if self.code.len().max(self.work / 8) > limits::SHADER_OPERATIONS {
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
