//! A few small windows on a failure. Drawing only those is enough to rule most suspects out.

use glam::UVec2;
use goldraster_base::{Image, Pixels, Result};
use goldraster_core::Rect;

use super::channel::Channel;
use super::nodes::Nodes;
use super::picture::{Picture, count_nonzero};
use super::trial::Trial;
use crate::difference::dimensions;
use crate::suspect::{Redraw, Suspect};

const WINDOWS: u64 = 8;
const SIDE: u32 = 32;
const WINDOW_PIXELS: usize = (SIDE * SIDE) as usize;

pub(super) struct Sample<C> {
    /// No two overlap.
    pub windows: Vec<Rect>,
    /// For each window, how many of the shot's wrong pixels each of its own stands for.
    weights: Vec<f64>,
    /// Its shot is the windows, one below the other.
    trial: Trial<C>,
}

impl<C: Channel> Sample<C> {
    /// Each window lies in an equal share of the pixels that have some `excess`.
    pub fn new(whole: &Trial<C>, excess: &[u8]) -> Self {
        let size = dimensions(&whole.shot.image);
        let row = |y| (0..size.x).step_by(SIDE as usize).map(move |x| window_at(x, y));
        let outside = count_nonzero(excess);
        let share = outside as f64 / WINDOWS as f64;
        let middles_up_to = |count: u64| (count as f64 / share).round();
        let mut windows = Vec::new();
        let mut weights = Vec::new();
        let mut passed = 0;
        for window in (0..size.y).step_by(SIDE as usize).flat_map(row) {
            let own = pixels(window, size).flatten().filter(|&at| excess[at] > 0).count() as u64;
            let shares = middles_up_to(passed + own) - middles_up_to(passed);
            if shares > 0.0 {
                windows.push(window);
                weights.push(shares * share / own as f64);
            }
            passed += own;
        }
        let trial = Trial {
            device: whole.device.clone(),
            tolerances: whole.tolerances,
            shot: Picture::new(cut(&whole.shot.image, &windows)),
            judges_alpha: whole.judges_alpha,
            mask: gather(&whole.mask, &windows, size),
            nodes: Nodes::default(),
        };
        Self { windows, weights, trial }
    }

    /// An estimate of [`Trial::misfit`] for the part of a whole picture that is wrong.
    pub fn misfit_of(&self, picture: &Image) -> f64 {
        self.misfit(&Picture::new(cut(picture, &self.windows)))
    }

    /// The same for a suspect's picture, which `redraw` draws in the windows.
    pub fn misfit_under(&self, suspect: &Suspect, redraw: Redraw) -> Result<f64> {
        let mut replayer = self.trial.replayer(self.cutting(redraw), suspect.bug);
        Ok(self.misfit(&replayer.draw(Default::default())?))
    }

    /// An estimate of how many of the pixels outside stay so under a suspect.
    pub fn unexplained_under(&self, suspect: &Suspect, redraw: Redraw) -> Result<f64> {
        let mut replayer = self.trial.replayer(self.cutting(redraw), suspect.bug);
        let excess = self.trial.hold(&mut replayer)?.excess;
        let counts = excess.chunks(WINDOW_PIXELS).map(count_nonzero);
        Ok(counts.zip(&self.weights).map(|(count, weight)| count as f64 * weight).sum())
    }

    fn misfit(&self, picture: &Picture<C>) -> f64 {
        let own = |window: usize| window * WINDOW_PIXELS..(window + 1) * WINDOW_PIXELS;
        let weighed = |(window, weight)| self.trial.misfit_in(picture, own(window)) as f64 * weight;
        self.weights.iter().enumerate().map(weighed).sum()
    }

    fn cutting<'a>(&'a self, mut redraw: Redraw<'a>) -> Redraw<'a> {
        Box::new(move |device| Ok(cut(&redraw(device)?, &self.windows)))
    }
}

fn window_at(x: u32, y: u32) -> Rect {
    Rect { x: x as i32, y: y as i32, width: SIDE, height: SIDE }
}

/// The number of each of a window's pixels, unless it lies past the edge of the picture.
fn pixels(window: Rect, size: UVec2) -> impl Iterator<Item = Option<usize>> {
    let [left, top] = [window.x, window.y].map(|edge| edge as u32);
    let number = move |x, y| (x < size.x && y < size.y).then(|| (y * size.x + x) as usize);
    (top..top + SIDE).flat_map(move |y| (left..left + SIDE).map(move |x| number(x, y)))
}

/// The values in the windows, with zeros past the edge.
fn gather<T: Copy + Default>(values: &[T], windows: &[Rect], size: UVec2) -> Vec<T> {
    let all = windows.iter().flat_map(|&window| pixels(window, size));
    all.map(|pixel| pixel.map_or(T::default(), |at| values[at])).collect()
}

/// The windows of a picture, one below the other.
fn cut(picture: &Image, windows: &[Rect]) -> Image {
    let size = dimensions(picture);
    let pixels = match picture.pixels() {
        Pixels::Bytes(all) => {
            Pixels::Bytes(gather(all.as_chunks::<4>().0, windows, size).into_flattened())
        }
        Pixels::Floats(all) => {
            Pixels::Floats(gather(all.as_chunks::<4>().0, windows, size).into_flattened())
        }
    };
    Image::from_pixels(SIDE, SIDE * windows.len() as u32, pixels)
}
