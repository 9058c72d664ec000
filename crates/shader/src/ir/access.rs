//! Instructions that reach memory and images, which are bound from outside.

use super::lod::LodMode;

/// A resource's place among those of its stage.
pub type Slot = u16;

/// Operands are called a, b, c and so on. The results are `Channel`s, which follow at once. What is
/// out of range reads as zero, and is not written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    /// The four words from `word` + b on, where the mask a is set.
    Read { memory: Memory, word: u32 },
    /// Puts c and the operands after it there.
    Write { memory: Memory, word: u32, count: u8 },
    /// Changes the word at `word` + b by c and d, lane after lane, and gives what it held.
    Atomic { memory: Memory, word: u32, op: AtomicOp },
    /// How many words a buffer has.
    Length { slot: Slot },

    /// A filtered read. [`LookUp`] names its operands.
    LookUp(LookUp),
    /// The texel at (a, b), in the layer or slice c, the level d and the sample e.
    Fetch { slot: Slot },
    /// The width, height, depth and layers of the level a.
    Size { slot: Slot },
    /// How many levels and samples a texture has.
    Counts { slot: Slot },
    /// A sampler's bias, and its least and greatest level of detail.
    LodRange { slot: Slot },

    /// The texel of a storage image at (b, c, d), where the mask a is set.
    ReadTexel { slot: Slot },
    /// Puts the four operands from e on there.
    WriteTexel { slot: Slot },
    /// As `Atomic`, by e and f.
    AtomicTexel { slot: Slot, op: AtomicOp },
}

impl Access {
    pub fn writes(self) -> bool {
        use Access::*;
        matches!(self, Write { .. } | Atomic { .. } | WriteTexel { .. } | AtomicTexel { .. })
    }

    /// Whether its first operand is a mask.
    pub fn is_masked(self) -> bool {
        self.writes() || matches!(self, Self::Read { .. } | Self::ReadTexel { .. })
    }

    /// Whether its channels are those of one texel.
    pub fn gives_texel(self) -> bool {
        matches!(self, Self::LookUp(_) | Self::Fetch { .. } | Self::ReadTexel { .. })
    }

    pub fn arity(self) -> usize {
        match self {
            Self::Length { .. } | Self::Counts { .. } | Self::LodRange { .. } => 0,
            Self::Size { .. } => 1,
            Self::Read { .. } => 2,
            Self::Write { count, .. } => 2 + usize::from(count),
            Self::Atomic { .. } | Self::ReadTexel { .. } => 4,
            Self::Fetch { .. } => 5,
            Self::AtomicTexel { .. } => 6,
            Self::WriteTexel { .. } => 8,
            Self::LookUp(_) => LookUp::OPERANDS,
        }
    }
}

/// Words that invocations share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Memory {
    Buffer(Slot),
    Workgroup,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AtomicOp {
    Add,
    IntMin,
    IntMax,
    UintMin,
    UintMax,
    And,
    Or,
    Xor,
    Exchange,
    CompareExchange,
}

impl AtomicOp {
    /// What a word that held `old` holds next.
    #[inline(always)]
    pub fn apply(self, old: u32, value: u32, comparator: u32) -> u32 {
        match self {
            Self::Add => old.wrapping_add(value),
            Self::IntMin => (old as i32).min(value as i32) as u32,
            Self::IntMax => (old as i32).max(value as i32) as u32,
            Self::UintMin => old.min(value),
            Self::UintMax => old.max(value),
            Self::And => old & value,
            Self::Or => old | value,
            Self::Xor => old ^ value,
            Self::CompareExchange if old != comparator => old,
            Self::Exchange | Self::CompareExchange => value,
        }
    }
}

/// A read of a texture through a sampler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LookUp {
    pub texture: Slot,
    pub sampler: Slot,
    pub lod: LodMode,
    pub has_layer: bool,
    pub has_reference: bool,
    pub has_offset: bool,
    /// The channel that it gathers, in place of filtering.
    pub gather: Option<u8>,
}

/// Where each of its operands starts. Vectors have three.
impl LookUp {
    pub const COORDINATE: usize = 0;
    pub const LAYER: usize = 3;
    pub const REFERENCE: usize = 4;
    pub const OFFSET: usize = 5;
    /// The bias or the level. It shares its place with the gradient along x.
    pub const LOD: usize = 8;
    pub const DDX: usize = 8;
    pub const DDY: usize = 11;
    pub const OPERANDS: usize = 14;
}
