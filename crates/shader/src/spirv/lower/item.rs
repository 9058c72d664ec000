//! What an id stands for while a shader is lowered.

use std::rc::Rc;

use goldraster_core::Result;

use crate::ir::Value;
use crate::spirv::instruction::malformed;
use crate::spirv::types::{HANDLE_WORDS, MatrixLayout, Type};

#[derive(Clone)]
pub struct Item {
    pub ty: Rc<Type>,
    pub words: Vec<Value>,
    /// What is known now of a pointer, an image or a sampler.
    pub place: Option<Place>,
}

// The words of an item that has a place.
/// The place of a descriptor in its array.
pub const ELEMENT: usize = 0;
/// What a pointer adds to its place's `word`.
pub const OFFSET: usize = 1;
/// A sampled image's sampler's place in its array.
pub const SAMPLER_ELEMENT: usize = 1;
/// The first of a texel's three coordinates.
pub const TEXEL: usize = 1;

#[derive(Clone)]
pub struct Place {
    pub space: Space,
    pub word: usize,
    /// In slots, each value that the offset may have.
    pub choices: Vec<usize>,
    pub layout: MatrixLayout,
}

#[derive(Clone, Copy)]
pub enum Space {
    /// Variables that are values while the shader is lowered, and so registers as it runs.
    Slots,
    /// Those that are too large for that. This one ends before the word `end`.
    Memory {
        end: usize,
    },
    Workgroup,
    PushConstants,
    /// An array of buffers, before one is picked.
    Buffers(Descriptor),
    Buffer(Descriptor),
    /// Images, samplers, or both.
    Opaque(Descriptor),
    Sampled {
        image: Descriptor,
        sampler: Descriptor,
    },
    Texel(Descriptor),
}

#[derive(Clone, Copy)]
pub struct Descriptor {
    pub set: u32,
    pub binding: u32,
    /// The length of its array.
    pub count: usize,
    /// Whether nothing that the shader does can change it.
    pub is_constant: bool,
    /// Whether it is meant to show other workgroups' writes.
    pub is_coherent: bool,
}

impl Item {
    pub fn value(ty: &Rc<Type>, words: Vec<Value>) -> Self {
        Self { ty: ty.clone(), words, place: None }
    }

    /// A pointer to a whole variable, an image or a sampler.
    pub fn handle(ty: &Rc<Type>, space: Space, word: usize) -> Self {
        let place = Place { space, word, choices: vec![0], layout: MatrixLayout::default() };
        Self { ty: ty.clone(), words: vec![Value::ZERO; HANDLE_WORDS], place: Some(place) }
    }

    pub fn place(&self) -> Result<&Place> {
        self.place.as_ref().ok_or_else(|| malformed("a pointer or an image is of no variable"))
    }
}

impl Space {
    /// Whether decorations say where things lie in it.
    pub fn has_layout(self) -> bool {
        matches!(self, Self::Buffer(_) | Self::PushConstants)
    }
}
