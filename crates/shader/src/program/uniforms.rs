//! The values of a program's uniforms.

use super::layout::UniformLayout;
use crate::source::{PerStage, Stage};

const STAGES: [Stage; 2] = [Stage::Vertex, Stage::Fragment];

/// The bits of every uniform, by its index in a [`UniformLayout`]. A `bool` is true unless it is 0,
/// and a sampler holds its slot.
#[derive(Clone, Debug)]
pub struct Uniforms<'a> {
    layout: &'a UniformLayout,
    pub(super) words: PerStage<Vec<u32>>,
}

impl<'a> Uniforms<'a> {
    /// All zero.
    pub fn new(layout: &'a UniformLayout) -> Self {
        Self { layout, words: layout.blank.clone() }
    }

    /// What they are the values of.
    pub fn layout(&self) -> &'a UniformLayout {
        self.layout
    }

    /// Sets the first words of a uniform, and the rest to zero.
    pub fn set(&mut self, index: usize, new: &[u32]) {
        let uniform = &self.layout.uniforms()[index];
        for stage in STAGES {
            let Some(first) = *uniform.first_word.of(stage) else { continue };
            let words = &mut self.words.of_mut(stage)[first..][..uniform.ty.words()];
            let padded = new.iter().chain(std::iter::repeat(&0));
            words.iter_mut().zip(padded).for_each(|(word, new)| *word = *new);
        }
    }

    /// All the words of a uniform.
    pub fn get(&self, index: usize) -> &[u32] {
        let uniform = &self.layout.uniforms()[index];
        let in_stage = |stage| {
            let first = (*uniform.first_word.of(stage))?;
            Some(&self.words.of(stage)[first..][..uniform.ty.words()])
        };
        STAGES.into_iter().find_map(in_stage).expect("some stage declares it")
    }
}
