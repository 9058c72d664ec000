//! An atlas with its covered texels numbered, so that anything about them can be a plain list.

use std::sync::Arc;

use glam::{IVec2, UVec2};
use rayon::prelude::*;

use crate::atlas::{Atlas, Cover, CoveredArea, by_texel};

/// In place of a texel's number.
pub(crate) const NONE: u32 = u32::MAX;

pub(crate) struct Canvas {
    pub atlas: Atlas,
    /// The covers of each block.
    pub groups: Vec<Vec<Cover>>,
    /// The place of each covered texel, counted in rows from the top.
    pub texels: Vec<u32>,
    /// The number of the texel at each place.
    pub numbers: Arc<[u32]>,
}

impl Canvas {
    pub fn new(atlas: Atlas) -> Self {
        let groups = atlas.covers();
        let texels = groups.iter().flat_map(|group| by_texel(group)).map(|it| it[0].texel);
        let texels: Vec<_> = texels.collect();
        let mut numbers = vec![NONE; atlas.extent().element_product() as usize];
        (0..).zip(&texels).for_each(|(number, &texel)| numbers[texel as usize] = number);
        Self { atlas, groups, texels, numbers: numbers.into() }
    }

    pub fn number_at(&self, place: UVec2) -> Option<usize> {
        let is_within = place.x < self.atlas.size.x;
        let at =
            is_within.then(|| place.y as usize * self.atlas.size.x as usize + place.x as usize);
        self.numbers.get(at?).filter(|&&number| number != NONE).map(|&number| number as usize)
    }

    pub fn beside(&self, number: usize, step: IVec2) -> Option<usize> {
        self.number_at(self.atlas.place_of(self.texels[number]).wrapping_add_signed(step))
    }

    /// A texel and those of its eight neighbours that are covered.
    pub fn around(&self, number: usize) -> impl Iterator<Item = usize> {
        let middle = self.atlas.place_of(self.texels[number]);
        let steps = (0..9).map(|step| IVec2::new(step % 3, step / 3) - 1);
        steps.filter_map(move |step| self.number_at(middle.wrapping_add_signed(step)))
    }

    /// A value for each texel that `is_wanted`, from its number, first face and covered area. Any
    /// other, and one that has no area after all, gets the default. A thread's calls share a state.
    pub fn map<S, T: Default + Send>(
        &self,
        is_wanted: impl Fn(usize) -> bool + Sync,
        state: impl Fn() -> S + Sync,
        value: impl Fn(&mut S, usize, u32, &CoveredArea) -> T + Sync,
    ) -> Vec<T> {
        let start = || (state(), CoveredArea::default());
        let groups = self.groups.par_iter().map_init(start, |(state, area), group| {
            let texel = |covers: &[Cover]| {
                let number = self.numbers[covers[0].texel as usize] as usize;
                match is_wanted(number) && area.cut(&self.atlas, covers) {
                    true => value(state, number, covers[0].face, area),
                    false => T::default(),
                }
            };
            by_texel(group).map(texel).collect::<Vec<_>>()
        });
        let mut all = Vec::with_capacity(self.texels.len());
        groups.collect::<Vec<_>>().into_iter().for_each(|group| all.extend(group));
        all
    }
}
