//! The types of uniforms, inputs and outputs, spelt as in GLSL. A value of any of them is a flat list of words.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// What one word holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    /// True unless it is 0.
    Bool,
    /// Signed, with 32 bits.
    Int,
    /// With 32 bits.
    Float,
}

/// The type of a value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// The result of a function that has none.
    Void,
    /// Of 1 to 4 components: a scalar is a vector of one.
    Vector(Scalar, usize),
    /// Square, and stored column by column.
    Matrix(usize),
    /// Its word is a slot among a draw's textures.
    Sampler2d,
    /// Likewise.
    SamplerCube,
    /// Its fields' words, in order.
    Struct(Arc<Struct>),
    /// An element, which is no array, and a length.
    Array(Arc<Type>, usize),
}

/// A type with named fields.
#[derive(Debug, PartialEq, Eq)]
pub struct Struct {
    pub(crate) name: String,
    pub(crate) fields: Vec<(String, Type)>,
    words: usize,
    /// How deeply structs nest in it.
    pub(crate) height: usize,
    has_array: bool,
    has_sampler: bool,
}

// Its fields may unfold to a great many, and every call looks up its arguments' types.
impl Hash for Struct {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl Struct {
    pub(crate) fn new(name: &str, fields: Vec<(String, Type)>) -> Self {
        let types = || fields.iter().map(|(_, ty)| ty);
        let height = |ty: &Type| match ty.element() {
            Type::Struct(inner) => inner.height,
            _ => 0,
        };
        Self {
            name: name.into(),
            words: types().map(Type::words).sum(),
            height: 1 + types().map(height).max().unwrap_or(0),
            has_array: types().any(Type::has_array),
            has_sampler: types().any(Type::has_sampler),
            fields,
        }
    }

    /// Each field's name, type and first word.
    pub(crate) fn layout(&self) -> impl Iterator<Item = (&str, &Type, usize)> {
        self.fields.iter().scan(0, |next, (name, ty)| {
            Some((name.as_str(), ty, std::mem::replace(next, *next + ty.words())))
        })
    }
}

impl Type {
    /// `bool`
    pub const BOOL: Self = Self::Vector(Scalar::Bool, 1);
    /// `int`
    pub const INT: Self = Self::Vector(Scalar::Int, 1);
    /// `float`
    pub const FLOAT: Self = Self::Vector(Scalar::Float, 1);

    /// The type that a keyword names.
    pub(crate) fn named(word: &str) -> Option<Self> {
        Some(match word.as_bytes() {
            b"void" => Self::Void,
            b"bool" => Self::BOOL,
            b"int" => Self::INT,
            b"float" => Self::FLOAT,
            b"sampler2D" => Self::Sampler2d,
            b"samplerCube" => Self::SamplerCube,
            [family @ .., digit @ b'2'..=b'4'] => match (family, usize::from(digit - b'0')) {
                (b"vec", size) => Self::Vector(Scalar::Float, size),
                (b"ivec", size) => Self::Vector(Scalar::Int, size),
                (b"bvec", size) => Self::Vector(Scalar::Bool, size),
                (b"mat", size) => Self::Matrix(size),
                _ => return None,
            },
            _ => return None,
        })
    }

    /// How many numbers it holds.
    pub fn words(&self) -> usize {
        match self {
            Self::Void => 0,
            Self::Vector(_, size) => *size,
            Self::Matrix(size) => size * size,
            Self::Sampler2d | Self::SamplerCube => 1,
            Self::Struct(inner) => inner.words,
            Self::Array(element, length) => element.words().saturating_mul(*length),
        }
    }

    /// What a scalar, vector or matrix is made of.
    pub fn scalar(&self) -> Option<Scalar> {
        match self {
            Self::Vector(scalar, _) => Some(*scalar),
            Self::Matrix(_) => Some(Scalar::Float),
            _ => None,
        }
    }

    /// What each word holds.
    pub(crate) fn scalars(&self) -> Vec<Scalar> {
        match self {
            Self::Struct(inner) => inner.fields.iter().flat_map(|(_, ty)| ty.scalars()).collect(),
            Self::Array(element, length) => element.scalars().repeat(*length),
            _ => vec![self.scalar().unwrap_or(Scalar::Int); self.words()],
        }
    }

    /// An array's element; any other type is its own.
    pub fn element(&self) -> &Self {
        if let Self::Array(element, _) = self { element } else { self }
    }

    /// What `[]` gives, and how many of those there are.
    pub fn indexed(&self) -> Option<(Self, usize)> {
        match self {
            Self::Vector(scalar, size @ 2..) => Some((Self::Vector(*scalar, 1), *size)),
            Self::Matrix(size) => Some((Self::Vector(Scalar::Float, *size), *size)),
            Self::Array(element, length) => Some((Self::clone(element), *length)),
            _ => None,
        }
    }

    pub(crate) fn has_array(&self) -> bool {
        matches!(self, Self::Array(..)) || matches!(self, Self::Struct(inner) if inner.has_array)
    }

    /// Whether it is a sampler, or holds one.
    pub fn has_sampler(&self) -> bool {
        match self.element() {
            Self::Struct(inner) => inner.has_sampler,
            element => matches!(element, Self::Sampler2d | Self::SamplerCube),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Void => f.write_str("void"),
            Self::Vector(Scalar::Bool, 1) => f.write_str("bool"),
            Self::Vector(Scalar::Int, 1) => f.write_str("int"),
            Self::Vector(Scalar::Float, 1) => f.write_str("float"),
            Self::Vector(Scalar::Bool, size) => write!(f, "bvec{size}"),
            Self::Vector(Scalar::Int, size) => write!(f, "ivec{size}"),
            Self::Vector(Scalar::Float, size) => write!(f, "vec{size}"),
            Self::Matrix(size) => write!(f, "mat{size}"),
            Self::Sampler2d => f.write_str("sampler2D"),
            Self::SamplerCube => f.write_str("samplerCube"),
            Self::Struct(inner) => f.write_str(&inner.name),
            Self::Array(element, length) => write!(f, "{element}[{length}]"),
        }
    }
}
