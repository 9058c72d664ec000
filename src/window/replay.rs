//! A capture in the window: its picture, its surfaces, and the frame after each draw.

use std::path::PathBuf;

use glam::UVec2;

use super::subject::{Shot, Step, Subject, plain};
use crate::{Capture, Diagram, Error, Image, Result, Workers};

pub(super) struct Replay<'a> {
    capture: Capture,
    golden: Option<PathBuf>,
    workers: &'a Workers,
    /// The last draw that is drawn, unless the frame is whole.
    draw: Option<usize>,
    /// The number of the surface that the user has chosen.
    surface: Option<usize>,
}

impl<'a> Replay<'a> {
    pub fn new(capture: Capture, golden: Option<PathBuf>, workers: &'a Workers) -> Self {
        Self { capture, golden, workers, draw: None, surface: None }
    }

    /// The nearest of these numbers in one direction. The whole frame comes after the last.
    fn next(from: Option<usize>, numbers: Vec<usize>, is_forward: bool) -> Option<usize> {
        match (from, is_forward) {
            (None, true) => numbers.first().copied(),
            (None, false) => numbers.last().copied(),
            (Some(from), true) => numbers.into_iter().find(|&number| number > from),
            (Some(from), false) => numbers.into_iter().rfind(|&number| number < from),
        }
    }
}

impl Subject for Replay<'_> {
    fn size(&self) -> UVec2 {
        self.capture.summary().picture.size.into()
    }

    fn draw(&mut self, _: &Shot) -> Result<Diagram> {
        let surface =
            self.surface.map(|number| self.capture.summary().surfaces[number].name.clone());
        self.capture.select_surface(surface.as_deref())?;
        self.capture.stop_after(self.draw)?;
        self.workers.run(|| self.capture.render()).map(plain)
    }

    fn explain(&mut self, _: &Shot, at: UVec2) -> Option<Result<String>> {
        Some(
            self.workers
                .run(|| self.capture.explain(at.x, at.y))
                .map(|history| history.to_string()),
        )
    }

    fn step(&mut self, step: Step) -> bool {
        let summary = self.capture.summary();
        match step {
            Step::Draw { is_forward } => {
                self.draw = Self::next(self.draw, (0..summary.draws.len()).collect(), is_forward);
            }
            Step::Pass { is_forward } => {
                let ends = summary.passes.iter().filter_map(|pass| pass.draws.clone().next_back());
                self.draw = Self::next(self.draw, ends.collect(), is_forward);
            }
            Step::Surface => {
                self.surface = Self::next(self.surface, (0..summary.surfaces.len()).collect(), true)
            }
            Step::Home => (self.draw, self.surface) = (None, None),
        }
        true
    }

    fn status(&self) -> Option<String> {
        let surface = self.draw.or(self.surface).and(self.capture.surface().ok())?;
        let after = self.draw.map(|draw| format!(" after {}", self.capture.summary().draws[draw]));
        Some(format!("surface `{surface}`{}", after.unwrap_or_default()))
    }

    fn second(&self) -> Result<Image> {
        let none =
            || Error::new("there is no picture to compare with").help("name one with --golden");
        Image::open(self.golden.as_ref().ok_or_else(none)?)
    }
}
