//! What was found about one shot, and how that is told.

use std::fmt;

use glam::UVec2;
use goldraster_base::{Image, Pixels};

use super::profile::Profile;
use crate::label::NodeLabel;
use crate::{heat_map, words};

/// The nodes, or causes, that a text names. The lists have them all.
pub(super) const MOST_NAMED: usize = 5;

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
    /// How many may have any value in some channel, since a shader leaves it undefined or it hangs on
    /// the order of atomics.
    pub undefined_pixels: u64,
    /// How many have a colour that is not legal.
    pub outside_pixels: u64,
    /// How many more lie just outside, and were let pass because they are few enough to be chance.
    pub near_misses: u64,
    /// How far the worst is from a legal colour, in levels of 255. For a float above 1, a level is
    /// a 255th of the legal value.
    pub max_levels: u8,
    /// The first pixel that is so far off.
    pub worst_pixel: Option<UVec2>,
    /// The top-left and bottom-right pixel of the box round those outside.
    pub region: Option<[UVec2; 2]>,
    /// The nodes that should be seen at those pixels, each with its count, the largest first.
    pub nodes: Vec<(NodeLabel, u64)>,
    /// The nodes of whose pixels under half are held tightly, the largest first.
    pub loose_nodes: Vec<NodeLabel>,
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
    /// How many are outside only because, together, they lack ink.
    pub(super) short_of_ink: u64,
    /// The worst pixel's colour and legal intervals, as people read them.
    pub(super) worst_values: String,
}

/// A mistake that would give the shot, or most of what is wrong with it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hint {
    /// A fixed name for its kind, such as `upside_down`. docs/verify.md lists them.
    pub cause: &'static str,
    /// The mistake, in words.
    pub message: String,
    /// How many pixels are still outside once it is allowed for.
    pub unexplained_pixels: u64,
}

impl Verification {
    /// Whether the shot conforms, and with no warning that this proves little.
    pub fn is_conclusive(&self) -> bool {
        self.conforms && self.warnings.is_empty()
    }

    /// A picture of where the shot fails, coloured like [`heat_map`](crate::heat_map) by how many
    /// levels each pixel is from a legal colour.
    pub fn heat_map(&self) -> Image {
        let width = self.shot.width() as usize;
        heat_map::paint(&self.shot, |at| self.excess[at.y as usize * width + at.x as usize].into())
    }

    /// Keeps the figures, and frees the memory that grows with the pixels.
    pub(crate) fn without_pictures(self) -> Self {
        let blank = Image::from_pixels(1, 1, Pixels::Bytes(vec![0; 4]));
        Self { expected: blank.clone(), shot: blank, excess: vec![0], ..self }
    }

    fn write_pass(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let all = self.judged_pixels;
        write!(f, "a conforming GPU ({}) could draw this picture; ", self.profile)?;
        write!(f, "{}% of its {all} pixels are held tightly", percent(self.tight_pixels, all))?;
        match self.near_misses {
            0 => Ok(()),
            1 => f.write_str(", and 1 is a near miss"),
            count => write!(f, ", and {count} are near misses"),
        }
    }

    fn write_failure(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first, last] = self.region.unwrap_or_default();
        let worst = self.worst_pixel.unwrap_or_default();
        let count = self.outside_pixels;
        let all = self.judged_pixels;
        let verb = if count == 1 { "is" } else { "are" };
        writeln!(f, "no conforming GPU ({}) draws this picture", self.profile)?;
        write!(f, "{count} of {all} pixels {verb} outside ({}%), ", percent(count, all))?;
        writeln!(f, "from ({}, {}) to ({}, {})", first.x, first.y, last.x, last.y)?;
        if self.short_of_ink > 0 {
            let legal_alone = self.short_of_ink;
            write!(f, "lines, points or thin shapes are missing or too faint: ")?;
            writeln!(f, "{legal_alone} of those pixels would be legal alone, but not together")?;
        }
        write!(f, "the worst, ({}, {}), ", worst.x, worst.y)?;
        write!(f, "by {} of 255 levels: {}", self.max_levels, self.worst_values)?;
        if !self.nodes.is_empty() {
            write!(f, "\nwhere: {}", self.places().join(", "))?;
        }
        Ok(())
    }

    /// How many of the pixels outside lie on each node.
    fn places(&self) -> Vec<String> {
        let (named, others) = self.nodes.split_at(self.nodes.len().min(MOST_NAMED));
        let sum = |nodes: &[(_, u64)]| nodes.iter().map(|(_, count)| count).sum::<u64>();
        let mut places: Vec<_> =
            named.iter().map(|(node, count)| (*count, node.to_string())).collect();
        let are_draws = others.iter().any(|(node, _)| node.pass.is_some());
        places.push((sum(others), if are_draws { "other draws" } else { "other nodes" }.into()));
        places.push((self.outside_pixels - sum(&self.nodes), "the background".into()));
        places.retain(|&(count, _)| count > 0);
        places.iter().map(|(count, place)| format!("{count} on {place}")).collect()
    }
}

impl fmt::Display for Verification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.conforms { self.write_pass(f) } else { self.write_failure(f) }?;
        self.warnings.iter().try_for_each(|warning| write!(f, "\nwarning: {warning}"))?;
        // Last, since they are found last.
        self.hints.iter().try_for_each(|hint| write!(f, "\nhint: {hint}"))
    }
}

impl fmt::Debug for Verification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.unexplained_pixels {
            0 => write!(f, "{} (this explains every pixel)", self.message),
            left => write!(f, "{} (this explains all but {left})", self.message),
        }
    }
}

/// Only none is 0, and only all is 100.
pub(super) fn percent(part: u64, all: u64) -> String {
    let percent = 100.0 * part as f64 / all as f64;
    words::number(if part < all { percent.min(99.9) } else { percent })
}
