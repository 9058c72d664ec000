//! One segment as vector instructions, each of which defines a value. A mask is a vector too, with
//! all bits set in its lanes.

use rustc_hash::FxHashMap;

use crate::ir::meaning::Register;
use crate::machine::allocate::{ALL_LANES, NO_LANES};

/// Where a value lies in memory.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Place {
    Row(Register),
    /// A row whose lanes are all the same, so that its first vector serves.
    Uniform(Register),
    Mask(Register),
    /// Of the texel that was read last.
    Channel(u8),
    Constant(u32),
}

/// What the rows hold that no batch changes.
pub type Uniforms = FxHashMap<Register, Place>;

#[derive(Clone, Copy, PartialEq)]
pub enum Opcode {
    Move,
    Add,
    Subtract,
    Multiply,
    Divide,
    Sqrt,
    Min,
    Max,
    Round(Rounding),
    /// What is out of range, NaN too, gives the least integer.
    Truncate,
    ToFloat,
    IntAdd,
    IntSubtract,
    IntMultiply,
    IntMin,
    IntMax,
    UintMin,
    UintMax,
    And,
    /// The second operand, without the bits of the first.
    AndNot,
    Or,
    Xor,
    ShiftLeft,
    IntShiftRight,
    UintShiftRight,
    Compare(Predicate),
    IntEqual,
    IntGreater,
    /// By the first operand, which is a mask.
    Select,
}

/// These and the predicates have the numbers that instructions take.
#[derive(Clone, Copy, PartialEq)]
pub enum Rounding {
    Nearest = 8,
    Down,
    Up,
    TowardZero,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Predicate {
    Equal,
    Less,
    LessOrEqual,
    Unordered,
}

pub struct Value {
    /// `None` if it is in memory from the start.
    pub opcode: Option<Opcode>,
    operands: [usize; 3],
    count: usize,
    /// Where it may lie. Only the values within one operation have no such place.
    pub home: Option<Place>,
    /// Whether it must be there after the segment.
    pub is_stored: bool,
}

impl Value {
    pub fn operands(&self) -> &[usize] {
        &self.operands[..self.count]
    }
}

pub struct Tape<'a> {
    pub values: Vec<Value>,
    uniforms: &'a Uniforms,
    /// What each place holds by now.
    contents: FxHashMap<Place, usize>,
}

impl<'a> Tape<'a> {
    pub fn new(uniforms: &'a Uniforms) -> Self {
        Self { values: Vec::new(), uniforms, contents: FxHashMap::default() }
    }

    pub fn read(&mut self, place: Place) -> usize {
        let place = match place {
            Place::Row(row) => self.uniforms.get(&row).copied().unwrap_or(place),
            Place::Mask(NO_LANES) => Place::Constant(0),
            Place::Mask(ALL_LANES) => Place::Constant(!0),
            _ => place,
        };
        *self.contents.entry(place).or_insert_with(|| {
            let home = Some(place);
            self.values.push(Value {
                opcode: None,
                operands: [0; 3],
                count: 0,
                home,
                is_stored: false,
            });
            self.values.len() - 1
        })
    }

    pub fn push(&mut self, opcode: Opcode, given: &[usize]) -> usize {
        let mut operands = [0; 3];
        operands[..given.len()].copy_from_slice(given);
        let count = given.len();
        self.values.push(Value {
            opcode: Some(opcode),
            operands,
            count,
            home: None,
            is_stored: false,
        });
        self.values.len() - 1
    }

    /// Makes `value` the result of an operation, and gives the value that `place` then holds. It is
    /// the last on the tape, so that the operation has read all its operands before it is stored.
    pub fn write(&mut self, place: Place, mut value: usize) -> usize {
        if self.values[value].home.is_some() || value + 1 < self.values.len() {
            value = self.push(Opcode::Move, &[value]);
        }
        self.values[value].home = Some(place);
        self.contents.insert(place, value);
        value
    }

    pub fn constant(&self, value: usize) -> Option<u32> {
        if let Some(Place::Constant(bits)) = self.values[value].home { Some(bits) } else { None }
    }
}
