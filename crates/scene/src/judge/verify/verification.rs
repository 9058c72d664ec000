//! What was found about one shot.

use glam::UVec2;
use rayon::prelude::*;

use super::legal::Legal;
use super::range::{Color, colors, count_nonzero};
use super::trial::{Finding, Trial};
use super::wording::{percent, range_text};
use super::{Hint, Profile};
use crate::judge::{heat_map, words};
use crate::{Image, NodeLabel};

/// A pixel is held tightly if its legal colours span at most so many levels in each channel.
const TIGHT_LEVELS: u8 = 16;

/// Whether a conforming GPU could have drawn a shot. Printing it tells how much a pass proves, or
/// where a failure is and what may have caused it.
#[derive(Clone)]
#[non_exhaustive]
pub struct Verification {
    /// Whether every pixel that was judged has a legal colour.
    pub conforms: bool,
    /// The GPUs that count as conforming.
    pub profile: Profile,
    /// How many pixels were not ignored.
    pub judged_pixels: u64,
    /// How many of those have legal colours that span at most 16 levels in each channel.
    pub tight_pixels: u64,
    /// How many have a colour that is not legal.
    pub outside_pixels: u64,
    /// How many more lie just outside, and were let pass because they are few enough to be chance.
    pub near_misses: u64,
    /// How far the worst is from a legal colour, in levels of 255.
    pub max_levels: u8,
    /// The first pixel that is so far off.
    pub worst_pixel: Option<UVec2>,
    /// The top-left and bottom-right pixel of the box round those outside.
    pub region: Option<[UVec2; 2]>,
    /// The nodes that should be seen at those pixels, each with its count, the largest first.
    pub nodes: Vec<(NodeLabel, u64)>,
    /// The mistakes that would give such a picture, the likeliest first.
    pub hints: Vec<Hint>,
    /// Why the verdict proves less than it seems to.
    pub warnings: Vec<String>,
    /// The frame as goldraster draws it, in the channels that were judged.
    pub expected: Image,
    /// The shot, likewise.
    pub(crate) shot: Image,
    /// For each pixel, how many levels it is outside.
    pub(super) excess: Vec<u8>,
    /// The worst pixel's colour and legal ranges, as people read them.
    pub(super) worst_values: String,
}

impl Verification {
    pub(super) fn new(profile: Profile, trial: &Trial, finding: Finding) -> Self {
        let Finding { ref legal, excess, near_misses } = finding;
        let mut found = Self {
            conforms: true,
            profile,
            judged_pixels: 0,
            tight_pixels: 0,
            outside_pixels: 0,
            near_misses,
            max_levels: 0,
            worst_pixel: None,
            region: None,
            nodes: Vec::new(),
            hints: Vec::new(),
            warnings: Vec::new(),
            expected: legal.exact.clone(),
            shot: trial.shot.clone(),
            excess,
            worst_values: String::new(),
        };
        found.locate(legal);
        found.weigh(legal, &trial.mask);
        found
    }

    /// Finds where the pixels outside are.
    fn locate(&mut self, legal: &Legal) {
        let width = self.shot.width() as usize;
        for (y, row) in self.excess.chunks(width).enumerate() {
            let most = row.iter().fold(0, |most, &levels| most.max(levels));
            if most == 0 {
                continue;
            }
            let at = |x: Option<usize>| UVec2::new(x.unwrap_or(0) as u32, y as u32);
            let first = at(row.iter().position(|&levels| levels > 0));
            let last = at(row.iter().rposition(|&levels| levels > 0));
            let [min, max] = self.region.unwrap_or([first, last]);
            self.region = Some([min.min(first), max.max(last)]);
            self.outside_pixels += count_nonzero(row);
            if most > self.max_levels {
                self.max_levels = most;
                self.worst_pixel = Some(at(row.iter().position(|&levels| levels == most)));
            }
        }
        if let Some(at) = self.worst_pixel {
            let pixel = at.y as usize * width + at.x as usize;
            let ranges = [legal.shading(pixel)].into_iter().chain(legal.jump(pixel));
            let ranges: Vec<_> = ranges.map(range_text).collect();
            let color = words::pixel(&self.shot, at);
            self.worst_values = format!("it is {color}, and may be {}", ranges.join(" or "));
            self.conforms = false;
        }
    }

    /// Finds how much a pass proves. A plain background proves little, so the warning leaves it out.
    fn weigh(&mut self, legal: &Legal, mask: &[u8]) {
        let (widths, exact) = (legal.widths(), colors(&legal.exact));
        let (background, width) = (commonest(exact), self.shot.width() as usize);
        let rows =
            widths.par_chunks(width).zip(exact.par_chunks(width)).zip(mask.par_chunks(width));
        let tally = |((widths, colors), mask): ((&[u8], &[Color]), &[u8])| {
            let mut counts = [0_u32; 4];
            for ((&width, &color), &mask) in widths.iter().zip(colors).zip(mask) {
                let (judged, tight) = (u32::from(mask & 1), u32::from(width <= TIGHT_LEVELS));
                let drawn = judged & (u32::from(color != background) | (1 - tight));
                let marks = [judged, judged & tight, drawn, drawn & tight];
                counts = std::array::from_fn(|at| counts[at] + marks[at]);
            }
            counts
        };
        let sum = |a: [u32; 4], b: [u32; 4]| std::array::from_fn(|at| a[at] + b[at]);
        let [judged, tight, drawn, drawn_tight] = rows.map(tally).reduce(|| [0; 4], sum);
        (self.judged_pixels, self.tight_pixels) = (judged.into(), tight.into());
        if !self.conforms {
            return;
        }
        let hidden = "so this scene could hide most bugs";
        if drawn == 0 {
            self.warnings.push(format!("the frame is all one colour, {hidden}"));
        } else if drawn_tight < drawn / 2 {
            self.warnings.push(format!(
                "only {}% of what is drawn is held tightly, {hidden}; the usual causes are noise, \
                 fine textures without mipmaps, and triangles smaller than a pixel",
                percent(drawn_tight.into(), drawn.into())
            ));
        }
    }

    /// A picture of where the shot fails, coloured like [`heat_map`](crate::heat_map) by how many
    /// levels each pixel is from a legal colour.
    pub fn heat_map(&self) -> Image {
        let width = self.shot.width() as usize;
        heat_map::paint(&self.shot, |at| self.excess[at.y as usize * width + at.x as usize].into())
    }
}

/// The colour that most of an even sample of the pixels have.
fn commonest(colors: &[Color]) -> Color {
    let mut sample: Vec<_> = colors.iter().step_by((colors.len() / 256) | 1).copied().collect();
    sample.sort_unstable();
    sample.chunk_by(PartialEq::eq).max_by_key(|run| run.len()).map_or([0; 4], |run| run[0])
}
