//! SPIR-V's types. A value of any of them is a flat list of words.

use std::rc::Rc;

use goldraster_core::Result;
use spirv::{Decoration, Dim, StorageClass};

use super::decorations::Decorations;
use super::instruction::malformed;
use crate::ir::{Scalar, Value};

/// The words of a pointer, an image or a sampler, which say what is known only as the shader runs.
pub const HANDLE_WORDS: usize = 4;

pub struct Type {
    pub kind: Kind,
    /// How many a value of it has.
    pub words: usize,
    /// How many types it unfolds to, itself included.
    pub parts: usize,
    /// How deeply types nest in it.
    pub height: usize,
    pub decorations: Decorations,
}

pub enum Kind {
    /// Also a function's type.
    Void,
    Scalar(Scalar),
    Vector(Sequence),
    /// Of columns.
    Matrix(Sequence),
    /// A runtime array has the length 0.
    Array(Sequence),
    Struct(Vec<Member>),
    Pointer(StorageClass, Rc<Type>),
    /// With or without a sampler.
    Image(Image),
    Sampler,
}

pub struct Sequence {
    pub element: Rc<Type>,
    pub length: usize,
}

pub struct Member {
    pub ty: Rc<Type>,
    /// Its first word in a value of the struct.
    pub word: usize,
    pub decorations: Decorations,
}

#[derive(Clone, Copy)]
pub struct Image {
    pub dim: Dim,
    pub is_arrayed: bool,
    pub is_storage: bool,
    pub has_sampler: bool,
}

/// How the matrices of one member lie in a buffer.
#[derive(Clone, Copy, Default)]
pub struct MatrixLayout {
    /// In words.
    stride: usize,
    is_row_major: bool,
}

impl Type {
    pub fn new(kind: Kind, decorations: Decorations) -> Self {
        let (words, parts, height) = match &kind {
            Kind::Void => (0, 0, 0),
            Kind::Scalar(_) => (1, 0, 0),
            Kind::Vector(all) | Kind::Matrix(all) | Kind::Array(all) => {
                let Sequence { element, length } = all;
                let parts = element.parts.saturating_mul(*length);
                (element.words.saturating_mul(*length), parts, element.height)
            }
            Kind::Struct(members) => {
                members.iter().fold((0, 0, 0), |(words, parts, height), it| {
                    let ty = &it.ty;
                    (
                        ty.words.saturating_add(words),
                        ty.parts.saturating_add(parts),
                        ty.height.max(height),
                    )
                })
            }
            Kind::Pointer(_, pointee) => (HANDLE_WORDS, 0, pointee.height),
            Kind::Image(_) | Kind::Sampler => (HANDLE_WORDS, 0, 0),
        };
        Self { kind, words, parts: parts.saturating_add(1), height: height + 1, decorations }
    }

    pub fn sequence(&self) -> Option<&Sequence> {
        match &self.kind {
            Kind::Vector(all) | Kind::Matrix(all) | Kind::Array(all) => Some(all),
            _ => None,
        }
    }

    /// What it is an array of, or of arrays of; any other type is its own.
    pub fn innermost(&self) -> &Self {
        if let Kind::Array(all) = &self.kind { all.element.innermost() } else { self }
    }

    /// What its first word holds, unless it has structs.
    pub fn scalar(&self) -> Option<Scalar> {
        match self.kind {
            Kind::Scalar(scalar) => Some(scalar),
            _ => self.sequence()?.element.scalar(),
        }
    }

    pub fn pointee(&self) -> Result<&Rc<Self>> {
        let Kind::Pointer(_, pointee) = &self.kind else {
            return Err(malformed("this is no pointer"));
        };
        Ok(pointee)
    }

    /// How many columns a matrix has.
    pub fn columns(&self) -> Result<usize> {
        let Kind::Matrix(all) = &self.kind else { return Err(malformed("this is no matrix")) };
        Ok(all.length)
    }

    /// A member or an element, and its first word.
    pub fn part(&self, index: usize) -> Result<(&Rc<Self>, usize)> {
        let part = match &self.kind {
            Kind::Struct(members) => members.get(index).map(|member| (&member.ty, member.word)),
            _ => (self.sequence().filter(|all| index < all.length))
                .map(|all| (&all.element, index.saturating_mul(all.element.words))),
        };
        part.ok_or_else(|| malformed(format!("the index {index} names no part")))
    }

    /// What each word holds. Like all that unfolds a type, it takes as long as it has parts.
    pub fn scalars(&self) -> Vec<Scalar> {
        match (&self.kind, self.sequence()) {
            (Kind::Struct(members), _) => members.iter().flat_map(|it| it.ty.scalars()).collect(),
            (_, Some(Sequence { length: 0, .. })) => Vec::new(),
            (_, Some(all)) => all.element.scalars().repeat(all.length),
            _ => vec![self.scalar().unwrap_or(Scalar::Int); self.words],
        }
    }

    pub fn zeros(&self) -> Vec<Value> {
        let zero = |scalar| if scalar == Scalar::Bool { Value::FALSE } else { Value::ZERO };
        self.scalars().into_iter().map(zero).collect()
    }

    /// The words from one element to the next in a buffer.
    pub fn stride(&self, layout: MatrixLayout) -> usize {
        match (&self.kind, layout.is_row_major) {
            (Kind::Array(_), _) => in_words(self.decorations.get(Decoration::ArrayStride)),
            (Kind::Matrix(_), false) | (Kind::Vector(_), true) => layout.stride,
            _ => 1,
        }
    }

    /// Lists where each word lies in a buffer, if the whole lies at `start`.
    pub fn lay_out(&self, start: usize, layout: MatrixLayout, places: &mut Vec<usize>) {
        match (&self.kind, self.sequence()) {
            (Kind::Struct(members), _) => {
                for member in members {
                    member.ty.lay_out(
                        start.saturating_add(member.offset()),
                        member.layout(),
                        places,
                    );
                }
            }
            (_, Some(all)) => {
                for index in 0..all.length {
                    let offset = index.saturating_mul(self.stride(layout));
                    all.element.lay_out(start.saturating_add(offset), layout, places);
                }
            }
            _ => places.extend(std::iter::repeat_n(start, self.words)),
        }
    }
}

impl Member {
    /// Its first word in a buffer's struct.
    pub fn offset(&self) -> usize {
        in_words(self.decorations.get(Decoration::Offset))
    }

    pub fn layout(&self) -> MatrixLayout {
        let is_matrix = matches!(self.ty.innermost().kind, Kind::Matrix(_));
        MatrixLayout {
            stride: in_words(self.decorations.get(Decoration::MatrixStride)),
            is_row_major: is_matrix && self.decorations.has(Decoration::RowMajor),
        }
    }
}

fn in_words(bytes: Option<u32>) -> usize {
    bytes.unwrap_or(0) as usize / 4
}
