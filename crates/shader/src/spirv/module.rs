//! A module's instructions, sorted into its parts. Nothing is evaluated yet.

use goldraster_core::{Error, Result};
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::Op;

use super::decorations::{Decorations, UNDECORATED};
use super::instruction::{Id, Instruction, first, instructions, malformed, string};
use crate::ir::shader::ExecutionModel;

#[derive(Default)]
pub struct Module<'a> {
    entries: Vec<Entry<'a>>,
    /// The operands of each execution mode.
    pub modes: Vec<&'a [u32]>,
    /// The name of each set of extended instructions.
    pub imports: FxHashMap<Id, String>,
    names: FxHashMap<Id, &'a [u32]>,
    /// By an id, and perhaps the number of a member.
    decorations: FxHashMap<(Id, Option<u32>), Decorations>,
    pub types: FxHashSet<Id>,
    /// Types, constants and variables, in order.
    pub globals: Vec<Instruction<'a>>,
    pub functions: FxHashMap<Id, Function<'a>>,
}

pub struct Entry<'a> {
    model: u32,
    name: String,
    pub function: Id,
    /// Its variables; before SPIR-V 1.4, only the inputs and outputs.
    pub interface: &'a [Id],
}

#[derive(Default)]
pub struct Function<'a> {
    pub id: Id,
    pub parameters: Vec<Id>,
    pub variables: Vec<Instruction<'a>>,
    /// Each comes after those that dominate it.
    pub blocks: Vec<Block<'a>>,
    places: FxHashMap<Id, usize>,
}

#[derive(Default)]
pub struct Block<'a> {
    pub label: Id,
    pub phis: Vec<Phi<'a>>,
    pub body: Vec<Instruction<'a>>,
    pub merge: Option<Merge>,
    pub terminator: Terminator<'a>,
}

pub struct Phi<'a> {
    pub ty: Id,
    pub id: Id,
    /// Each is a value and the block that it comes from.
    pub sources: &'a [[Id; 2]],
}

#[derive(Clone, Copy)]
pub enum Merge {
    Selection { merge: Id },
    Loop { merge: Id, continuing: Id },
}

#[derive(Clone, Copy, Default)]
pub enum Terminator<'a> {
    Branch(Id),
    Conditional {
        condition: Id,
        then: Id,
        otherwise: Id,
    },
    Switch {
        selector: Id,
        default: Id,
        /// Each is a literal and a label.
        cases: &'a [[u32; 2]],
    },
    Return(Option<Id>),
    Kill,
    #[default]
    Unreachable,
}

impl<'a> Module<'a> {
    pub fn read(words: &'a [u32]) -> Result<Self> {
        let mut module = Self::default();
        let mut list = instructions(words)?.into_iter();
        while let Some(instruction) = list.next() {
            if instruction.op == Op::Function {
                let [_, id] = first(instruction.operands)?;
                module.functions.insert(id, Function::read(id, &mut list)?);
            } else {
                module.add(instruction)?;
            }
        }
        Ok(module)
    }

    fn add(&mut self, instruction: Instruction<'a>) -> Result<()> {
        let Instruction { op, operands } = instruction;
        let Some((&id, rest)) = operands.split_first() else { return Ok(()) };
        match op {
            Op::EntryPoint => {
                let [model, function] = first(operands)?;
                let (name, interface) = string(&operands[2..]);
                self.entries.push(Entry { model, name, function, interface });
            }
            Op::ExecutionMode | Op::ExecutionModeId => self.modes.push(operands),
            Op::ExtInstImport => _ = self.imports.insert(id, string(rest).0),
            Op::Name => _ = self.names.insert(id, rest),
            Op::Decorate => self.decorations.entry((id, None)).or_default().add(rest),
            Op::MemberDecorate => {
                let [member] = first(rest)?;
                self.decorations.entry((id, Some(member))).or_default().add(&rest[1..]);
            }
            Op::GroupDecorate | Op::GroupMemberDecorate => {
                let group = self.decorations(id).clone();
                for target in rest.chunks(if op == Op::GroupDecorate { 1 } else { 2 }) {
                    let key = (target[0], target.get(1).copied());
                    self.decorations.entry(key).or_default().add_all(&group);
                }
            }
            Op::ExtInst | Op::Line | Op::Source | Op::Capability | Op::MemberName => {}
            _ if format!("{op:?}").starts_with("Type") => {
                self.types.insert(id);
                self.globals.push(instruction);
            }
            Op::Variable | Op::Undef => self.globals.push(instruction),
            _ if (Op::ConstantTrue..=Op::SpecConstantOp).contains(&op) => {
                self.globals.push(instruction)
            }
            _ => {}
        }
        Ok(())
    }

    pub fn entry(&self, name: &str, model: ExecutionModel) -> Result<&Entry<'a>> {
        let model = match model {
            ExecutionModel::Vertex => spirv::ExecutionModel::Vertex,
            ExecutionModel::Fragment => spirv::ExecutionModel::Fragment,
            ExecutionModel::Compute => spirv::ExecutionModel::GLCompute,
        };
        let found = self.entries.iter().find(|it| it.model == model as u32 && it.name == name);
        found.ok_or_else(|| Error::new("the module has no such entry point"))
    }

    pub fn function(&self, id: Id) -> Result<&Function<'a>> {
        self.functions.get(&id).ok_or_else(|| malformed(format!("%{id} is no function")))
    }

    /// The name that the source has for it, if the module keeps that.
    pub fn debug_name(&self, id: Id) -> Option<String> {
        self.names.get(&id).map(|name| string(name).0).filter(|name| !name.is_empty())
    }

    /// Its debug name, or else its number.
    pub fn name(&self, id: Id) -> String {
        self.names.get(&id).map_or_else(|| format!("%{id}"), |name| format!("`{}`", string(name).0))
    }

    pub fn decorations(&self, id: Id) -> &Decorations {
        self.decorations.get(&(id, None)).unwrap_or(&UNDECORATED)
    }

    pub fn member_decorations(&self, id: Id, member: usize) -> &Decorations {
        self.decorations.get(&(id, Some(member as u32))).unwrap_or(&UNDECORATED)
    }

    /// The type and the id of the result of an instruction in a block, and its other operands.
    pub fn result(&self, instruction: Instruction<'a>) -> Option<(Id, Id, &'a [u32])> {
        let (&[ty, id], rest) = instruction.operands.split_first_chunk()?;
        self.types.contains(&ty).then_some((ty, id, rest))
    }
}

impl<'a> Function<'a> {
    fn read(id: Id, list: &mut impl Iterator<Item = Instruction<'a>>) -> Result<Self> {
        let mut function = Self { id, ..Self::default() };
        for instruction in list {
            match (instruction.op, function.blocks.last_mut()) {
                (Op::Line | Op::NoLine | Op::Nop, _) => {}
                (Op::FunctionEnd, _) => return Ok(function),
                (Op::FunctionParameter, _) => {
                    function.parameters.push(first::<2>(instruction.operands)?[1]);
                }
                (Op::Variable, _) => function.variables.push(instruction),
                (Op::Label, _) => {
                    let [label] = first(instruction.operands)?;
                    function.places.insert(label, function.blocks.len());
                    function.blocks.push(Block { label, ..Block::default() });
                }
                (_, Some(block)) => block.add(instruction)?,
                // Debug information may stand there.
                (Op::ExtInst, None) => {}
                (_, None) => return Err(malformed("an instruction is in no block")),
            }
        }
        Err(malformed("a function does not end"))
    }

    /// The place of a block among its blocks.
    pub fn place(&self, label: Id) -> Result<usize> {
        self.places.get(&label).copied().ok_or_else(|| malformed(format!("%{label} is no block")))
    }

    pub fn block(&self, label: Id) -> Result<&Block<'a>> {
        Ok(&self.blocks[self.place(label)?])
    }
}

impl<'a> Block<'a> {
    fn add(&mut self, instruction: Instruction<'a>) -> Result<()> {
        let operands = instruction.operands;
        match instruction.op {
            Op::Phi => {
                let [ty, id] = first(operands)?;
                self.phis.push(Phi { ty, id, sources: operands[2..].as_chunks().0 });
            }
            Op::SelectionMerge => {
                let [merge] = first(operands)?;
                self.merge = Some(Merge::Selection { merge });
            }
            Op::LoopMerge => {
                let [merge, continuing] = first(operands)?;
                self.merge = Some(Merge::Loop { merge, continuing });
            }
            Op::Branch => self.terminator = Terminator::Branch(first::<1>(operands)?[0]),
            Op::BranchConditional => {
                let [condition, then, otherwise] = first(operands)?;
                self.terminator = Terminator::Conditional { condition, then, otherwise };
            }
            Op::Switch => {
                let [selector, default] = first(operands)?;
                let cases = operands[2..].as_chunks().0;
                self.terminator = Terminator::Switch { selector, default, cases };
            }
            Op::Return | Op::ReturnValue => {
                self.terminator = Terminator::Return(operands.first().copied());
            }
            Op::Kill | Op::TerminateInvocation => self.terminator = Terminator::Kill,
            Op::Unreachable => {}
            _ => self.body.push(instruction),
        }
        Ok(())
    }
}

impl Terminator<'_> {
    /// The label at the end of each edge.
    pub fn successors(self) -> Vec<Id> {
        match self {
            Self::Branch(label) => vec![label],
            Self::Conditional { then, otherwise, .. } => vec![then, otherwise],
            Self::Switch { default, cases, .. } => {
                cases.iter().map(|&[_, label]| label).chain([default]).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The value that it reads.
    pub fn operand(self) -> Option<Id> {
        match self {
            Self::Conditional { condition: id, .. } | Self::Switch { selector: id, .. } => Some(id),
            Self::Return(id) => id,
            _ => None,
        }
    }
}
