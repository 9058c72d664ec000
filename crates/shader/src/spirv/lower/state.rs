//! What lowering keeps track of, and its limits.

use std::rc::Rc;

use goldraster_base::limits;
use goldraster_core::{Error, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use super::item::Item;
use crate::ir::shader::{ExecutionModel, Input, Interface};
use crate::ir::{Builder, Locals, Value};
use crate::spirv::analysis::{Analyses, Analysis};
use crate::spirv::instruction::{Id, malformed, too_large};
use crate::spirv::module::{Function, Module};
use crate::spirv::types::Type;

/// The slots that say which lanes have been killed, and which demoted to helpers.
pub const KILLED: usize = 0;
pub const DEMOTED: usize = 1;

pub struct Lowering<'a> {
    pub module: &'a Module<'a>,
    pub model: ExecutionModel,
    pub analyses: Analyses<'a>,
    pub builder: Builder,
    pub interface: Interface,
    /// The value of each of the interface's inputs.
    pub inputs: Vec<Value>,
    pub types: FxHashMap<Id, Rc<Type>>,
    /// There is no recursion, so an id has one at a time.
    pub items: FxHashMap<Id, Rc<Item>>,
    /// Why a type or a constant is missing, which matters only if this entry point uses it.
    pub failures: FxHashMap<Id, Error>,
    /// The words of the variables that are in scope, and of flags and kept values.
    pub slots: Locals,
    pub targets: Vec<Target>,
    /// The first of the `targets` that a lane has jumped to since the last was added.
    pub outermost_jump: usize,
    /// The functions that are being inlined.
    pub frames: Vec<Frame<'a>>,
    /// The headers of the loops that did not unroll.
    pub rolled: FxHashSet<Id>,
    pub loop_functions: Vec<String>,
    pub open_loops: usize,
    /// Words of memory that are in use, and the most that have been.
    pub memory: usize,
    pub most_memory: usize,
    /// The instruction that is being lowered.
    pub op: Option<spirv::Op>,
    depth: usize,
    work: usize,
}

/// A block at which lanes wait for each other.
pub struct Target {
    pub label: Id,
    /// The slot that says which have arrived.
    pub flag: usize,
}

pub struct Frame<'a> {
    pub function: &'a Function<'a>,
    pub analysis: Rc<Analysis>,
    /// The place of the target that `return` jumps to. Those after it are the function's own.
    pub exit: usize,
    /// The slots of its result, and of each kept value.
    pub result: std::ops::Range<usize>,
    pub kept: FxHashMap<Id, std::ops::Range<usize>>,
}

impl<'a> Lowering<'a> {
    pub fn new(module: &'a Module<'a>, builder: Builder, model: ExecutionModel) -> Self {
        Self {
            module,
            model,
            analyses: Analyses::new(module),
            builder,
            interface: Interface::default(),
            inputs: Vec::new(),
            types: FxHashMap::default(),
            items: FxHashMap::default(),
            failures: FxHashMap::default(),
            slots: Locals::new(&[Value::FALSE; 2]),
            targets: Vec::new(),
            outermost_jump: usize::MAX,
            frames: Vec::new(),
            rolled: FxHashSet::default(),
            loop_functions: Vec::new(),
            open_loops: 0,
            memory: 0,
            most_memory: 0,
            op: None,
            depth: 0,
            work: 0,
        }
    }

    pub fn frame(&self) -> &Frame<'a> {
        self.frames.last().expect("blocks are lowered within a call")
    }

    pub fn ty(&self, id: Id) -> Result<Rc<Type>> {
        self.types.get(&id).cloned().ok_or_else(|| self.missing(id))
    }

    pub fn item(&self, id: Id) -> Result<Rc<Item>> {
        self.items.get(&id).cloned().ok_or_else(|| self.missing(id))
    }

    /// The words of a scalar, a vector or a matrix. There is at least one.
    pub fn numbers(&self, id: Id) -> Result<Vec<Value>> {
        let item = self.item(id)?;
        if item.place.is_some() || !(1..=16).contains(&item.words.len()) {
            return Err(malformed(format!("{} holds no numbers", self.module.name(id))));
        }
        Ok(item.words.clone())
    }

    pub fn number(&self, id: Id) -> Result<Value> {
        Ok(self.numbers(id)?[0])
    }

    pub fn constant(&self, id: Id) -> Result<u32> {
        let Value::Word(bits) = self.number(id)? else {
            return Err(malformed(format!("{} is not constant", self.module.name(id))));
        };
        Ok(bits)
    }

    /// Makes it if it is new, which it may be only before the entry point is called.
    pub fn input(&mut self, input: Input) -> Value {
        let known = self.interface.inputs.iter().position(|&other| other == input);
        known.map(|word| self.inputs[word]).unwrap_or_else(|| {
            let is_flat = matches!(input, Input::Component(_, how) if how.is_flat);
            let value = match self.model {
                ExecutionModel::Fragment if !is_flat => {
                    self.builder.interpolated_input(self.inputs.len())
                }
                _ => self.builder.input(self.inputs.len()),
            };
            self.interface.inputs.push(input);
            self.inputs.push(value);
            value
        })
    }

    pub fn require(&self, model: ExecutionModel) -> Result<()> {
        if self.model == model { Ok(()) } else { Err(malformed("this is for another stage")) }
    }

    #[cold]
    fn missing(&self, id: Id) -> Error {
        let undefined = || malformed(format!("{} is not defined", self.module.name(id)));
        self.failures.get(&id).cloned().unwrap_or_else(undefined)
    }

    /// Where lowering stopped, to follow an error's message.
    pub fn whereabouts(&self) -> String {
        let op = self.op.map(|op| format!(", at an Op{op:?}"));
        let name =
            |frame: &Frame| format!(", in the function {}", self.module.name(frame.function.id));
        op.into_iter().chain(self.frames.last().map(name)).collect()
    }

    /// Runs a rule that may call itself.
    pub fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= limits::SPIRV_NESTING {
            return Err(too_large("levels of nesting", limits::SPIRV_NESTING));
        }
        self.depth += 1;
        let result = rule(self);
        self.depth -= 1;
        result
    }

    /// Counts work that may leave no operation behind.
    pub fn spend(&mut self, work: usize) -> Result<()> {
        self.work = self.work.saturating_add(work);
        if self.builder.len().max(self.work / 16) > limits::SPIRV_OPERATIONS {
            return Err(too_large(
                "operations, with its calls written out",
                limits::SPIRV_OPERATIONS,
            ));
        }
        Ok(())
    }

    /// Counts the work of unfolding a type, before it is done.
    pub fn unfold(&mut self, ty: &Type) -> Result<()> {
        if ty.words > limits::SHADER_NUMBERS {
            return Err(too_large("numbers in one value", limits::SHADER_NUMBERS));
        }
        self.spend(ty.parts)
    }

    pub fn zeros(&mut self, ty: &Type) -> Result<Vec<Value>> {
        self.unfold(ty)?;
        Ok(ty.zeros())
    }
}
