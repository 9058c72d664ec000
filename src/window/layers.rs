//! The picture, the one to compare it with, and their difference.

use std::cell::OnceCell;

use glam::UVec2;
use goldraster_judge::{dimensions, levels_apart, words};

use crate::{Comparison, Image, Tolerance, heat_map};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Layer {
    First,
    Second,
    Difference,
}

pub(super) struct Layers {
    pub shown: Layer,
    labels: [String; 2],
    first: Image,
    second: Option<Image>,
    /// The heat map and its figures, once they have been asked for.
    difference: OnceCell<(Image, String)>,
}

impl Layers {
    pub fn new(first: Image, labels: [String; 2]) -> Self {
        Self { shown: Layer::First, labels, first, second: None, difference: OnceCell::new() }
    }

    pub fn set_first(&mut self, image: Image) {
        self.first = image;
        self.difference.take();
    }

    /// With no second picture, the first is shown.
    pub fn set_second(&mut self, image: Option<Image>) {
        if image.is_none() {
            self.shown = Layer::First;
        }
        self.second = image;
        self.difference.take();
    }

    pub fn is_comparing(&self) -> bool {
        self.second.is_some()
    }

    pub fn second_is_bytes(&self) -> bool {
        self.second.as_ref().is_some_and(|second| !second.is_float())
    }

    pub fn image(&self) -> &Image {
        match (self.shown, &self.second) {
            (Layer::Second, Some(second)) => second,
            (Layer::Difference, Some(second)) => &self.difference(second).0,
            _ => &self.first,
        }
    }

    /// What is shown, while there is a choice.
    pub fn label(&self) -> Option<&str> {
        self.second.as_ref().map(|second| match self.shown {
            Layer::First => self.labels[0].as_str(),
            Layer::Second => &self.labels[1],
            Layer::Difference => &self.difference(second).1,
        })
    }

    /// The numbers to write in a magnified pixel, and whether the two pictures differ there.
    pub fn channels(&self, at: UVec2) -> Option<([String; 4], bool)> {
        let own = words::channels(self.image(), at)?;
        let Some(second) = &self.second else { return Some((own, false)) };
        let levels = levels_apart(&self.first, second, at);
        let is_heat = self.shown == Layer::Difference;
        Some((
            if is_heat { levels.to_array().map(words::number) } else { own },
            levels.max_element() > 0.0,
        ))
    }

    /// A pixel's place, and its value in each picture.
    pub fn describe(&self, at: UVec2) -> String {
        let place = format!("({}, {})", at.x, at.y);
        let first = words::pixel(&self.first, at);
        let Some(second) = &self.second else { return format!("{place} {first}") };
        let [a, b] = &self.labels;
        format!("{place}  {a} {first}  {b} {}", words::pixel(second, at))
    }

    fn difference(&self, second: &Image) -> &(Image, String) {
        self.difference.get_or_init(|| (heat_map(second, &self.first), self.figures(second)))
    }

    fn figures(&self, second: &Image) -> String {
        let [a, b] = [&self.first, second].map(dimensions);
        if a != b {
            return format!(
                "difference: the sizes differ, {} and {}",
                words::size(a),
                words::size(b)
            );
        }
        let found = Comparison::new(second, &self.first, Tolerance::default());
        let Some(at) = found.worst_pixel else { return "difference: none".into() };
        let count = found.differing_pixels;
        let levels = words::number(found.max_levels);
        format!("difference: {count} pixels, up to {levels} levels at ({}, {})", at.x, at.y)
    }
}
