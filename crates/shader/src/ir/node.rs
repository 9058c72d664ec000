//! Instructions, and the values that they take and define.

use std::hash::{Hash, Hasher};

use super::access::{Access, LookUp};
use super::lod::LodMode;
use super::op::Op;

/// The most operands that an instruction has.
pub const MAX_OPERANDS: usize = LookUp::OPERANDS;

/// One word of a value, while a shader is compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// The bits of a constant `float` or `int`.
    Word(u32),
    Truth(bool),
    /// The result of the node at this place.
    Node(u32),
}

impl Value {
    /// Both `0` and `0.0`.
    pub const ZERO: Self = Self::Word(0);
    pub const ONE: Self = Self::float(1.0);
    pub const TRUE: Self = Self::Truth(true);
    pub const FALSE: Self = Self::Truth(false);

    pub const fn float(number: f32) -> Self {
        Self::Word(number.to_bits())
    }

    pub const fn int(number: i32) -> Self {
        Self::Word(number as u32)
    }

    pub fn as_int(self) -> Option<i32> {
        if let Self::Word(bits) = self { Some(bits as i32) } else { None }
    }

    /// The place of the node that defines it, unless it is a constant.
    pub fn node(self) -> Option<usize> {
        if let Self::Node(place) = self { Some(place as usize) } else { None }
    }
}

/// Operands are called a, b, c and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Instruction {
    Compute(Op),
    /// These bits in every lane. Only scheduling makes it, out of a [`Value::Word`].
    Constant {
        bits: u32,
    },
    /// A word of the stage's inputs.
    Input {
        word: u32,
    },
    /// The word of the uniforms at `word` + a.
    Uniform {
        word: u32,
    },
    /// The word of memory at `word` + a.
    Load {
        word: u32,
    },
    /// Puts b there, where the mask c is set.
    Store {
        word: u32,
    },
    /// Reads the texture in the slot a at (b, c, d). Its `Channel`s follow at once.
    Sample(LodMode),
    Access(Access),
    /// One channel of the sample or access a.
    Channel(u8),
    /// Lets the workgroup's other batches catch up, unless the mask a is empty.
    Barrier,
    /// Drops the fragments in the mask a.
    Discard,
    /// What lies before the matching `EndIf` may be jumped over if the mask a is empty.
    If,
    EndIf,
    /// Jumps past the matching `EndLoop` if the mask a is empty. Loops are numbered in order.
    Loop {
        number: u32,
    },
    /// Jumps back unless the mask a is empty.
    EndLoop,

    /// a, which this site makes undefined where the mask b is set. It and those below are only in
    /// code that tracks undefined values.
    Undefined {
        site: u16,
    },
    /// The quads of which some lane is not in the mask a, or has been discarded.
    PartedQuads,
    /// Where the slot a holds a texture with mipmaps.
    HasMipmaps,
}

/// What kind of value an instruction defines.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Row,
    Mask,
}

impl Instruction {
    pub fn class(self) -> Option<Class> {
        use Instruction::*;
        match self {
            Compute(op) if op.gives_mask() => Some(Class::Mask),
            PartedQuads | HasMipmaps => Some(Class::Mask),
            Store { .. } | Sample(_) | Access(_) | Discard | Barrier => None,
            If | EndIf | Loop { .. } | EndLoop => None,
            _ => Some(Class::Row),
        }
    }

    pub fn has_channels(self) -> bool {
        matches!(self, Self::Sample(_) | Self::Access(_))
    }

    /// About how many additions take as long.
    pub fn cost(self) -> usize {
        match self {
            Self::Compute(op) => op.cost(),
            Self::Sample(_) | Self::Access(_) => 40,
            Self::Load { .. } | Self::Store { .. } => 12,
            Self::Undefined { .. } => 0,
            _ => 1,
        }
    }
}

/// An instruction with its operands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Node {
    pub instruction: Instruction,
    operands: [Value; MAX_OPERANDS],
    count: u8,
    /// Whether all of a draw's lanes get the same, which is then computed only once.
    pub is_uniform: bool,
    /// The phi whose value for the next round this is. It then defines nothing new.
    pub phi: Option<Value>,
}

impl Hash for Node {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.instruction.hash(state);
        self.operands().hash(state);
    }
}

impl Node {
    pub fn new(instruction: Instruction, given: &[Value]) -> Self {
        let mut operands = [Value::ZERO; MAX_OPERANDS];
        operands[..given.len()].copy_from_slice(given);
        Self { instruction, operands, count: given.len() as u8, is_uniform: false, phi: None }
    }

    pub fn operands(&self) -> &[Value] {
        &self.operands[..self.count.into()]
    }

    /// Its operands, and the phi that it overwrites.
    pub fn uses(&self) -> impl Iterator<Item = Value> {
        self.operands().iter().copied().chain(self.phi)
    }

    pub fn uses_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.operands[..self.count.into()].iter_mut().chain(&mut self.phi)
    }
}
