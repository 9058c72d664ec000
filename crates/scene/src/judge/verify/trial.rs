//! One shot, and the ways to hold a frame against it.

use glam::I64Vec2;
use rayon::prelude::*;

use super::legal::{Draw, Legal};
use super::range::{colors, count_nonzero, distance, is_opaque, largest};
use super::replay::{Frame, adopt_everywhere, has_met, in_bytes};
use super::slack::Slack;
use super::{Verifier, shot};
use crate::judge::words;
use crate::lanes::{Bias, Rarity, Variation};
use crate::{Error, Image, Rect, Result};

/// Beyond this many levels a pixel is simply wrong, so that a few cannot outweigh many.
const MOST_LEVELS: u8 = 16;

/// Replays only sample what GPUs may do, so a picture may have this many near misses, and one
/// more for so many pixels.
const NEAR_MISSES: u64 = 6;
const PIXELS_PER_NEAR_MISS: u64 = 8192;

pub(super) struct Trial {
    slack: Slack,
    /// As bytes.
    pub shot: Image,
    /// Whether the frame has an alpha that the shot lacks.
    pub drops_alpha: bool,
    /// For each pixel, all ones if it counts and 0 if it is ignored.
    pub mask: Vec<u8>,
}

pub(super) struct Finding {
    pub legal: Legal,
    /// For each pixel, how many levels the shot is outside; 0 where it is ignored or pardoned.
    pub excess: Vec<u8>,
    pub near_misses: u64,
}

impl Trial {
    /// A shot with full alpha everywhere is taken to have none.
    pub fn new(verifier: &Verifier, shot: &Image, frame_has_alpha: bool) -> Result<Self> {
        let shot = in_bytes(shot.clone());
        let drops_alpha = frame_has_alpha && is_opaque(&shot);
        let mask = mask(&shot, &verifier.ignore)?;
        Ok(Self { slack: Slack::of(verifier.profile), shot, drops_alpha, mask })
    }

    /// One replay, with only the channels that are judged.
    pub fn draw(&self, frame: &mut Frame, variation: Variation) -> Result<Image> {
        adopt_everywhere(variation);
        let picture = in_bytes(frame()?);
        shot::check_fit(&self.shot, [picture.width(), picture.height()])?;
        Ok(if self.drops_alpha { picture.opaque() } else { picture })
    }

    /// Holds the shot against the frame under `base`. A GPU has one sample pattern and one unit of
    /// depth bias for the whole picture, so those that are nearer to the shot are taken.
    pub fn hold(&self, frame: &mut Frame, mut base: Variation) -> Result<Finding> {
        let draw = &mut |variation| self.draw(frame, variation);
        let (mut exact, mut is_multisampled) = (draw(base)?, false);
        if has_met(Rarity::Multisampling) {
            let mirrored = Variation { mirrors_samples: true, ..base };
            let other = draw(mirrored)?;
            is_multisampled = other != exact;
            if !self.slack.is_direct3d && self.misfit(&other) < self.misfit(&exact) {
                (base, exact) = (mirrored, other);
            }
        }
        if has_met(Rarity::Bias) {
            let float = Variation { bias: Bias::Float, ..base };
            let other = draw(float)?;
            if self.misfit(&other) < self.misfit(&exact) {
                (base, exact) = (float, other);
            }
        }
        let legal = Legal::new(exact, self.slack, base, is_multisampled, draw)?;
        let mut excess = legal.excess(&self.shot);
        excess.iter_mut().zip(&self.mask).for_each(|(levels, mask)| *levels &= mask);
        let (outside, judged) = (count_nonzero(&excess), count_nonzero(&self.mask));
        let mut near_misses = 0;
        if (1..=NEAR_MISSES + judged / PIXELS_PER_NEAR_MISS).contains(&outside) {
            self.pardon(&mut excess, &legal, base, draw)?;
            near_misses = outside - count_nonzero(&excess);
        }
        Ok(Finding { legal, excess, near_misses })
    }

    /// Clears the pixels that are only just outside, and those that one more replay comes near.
    fn pardon(
        &self,
        excess: &mut [u8],
        legal: &Legal,
        base: Variation,
        draw: &mut Draw,
    ) -> Result<()> {
        let outside: Vec<_> = (0..excess.len()).filter(|&pixel| excess[pixel] > 0).collect();
        let mut left = outside.clone();
        left.retain(|&pixel| !legal.is_near_miss(pixel, excess[pixel]));
        for variation in self.slack.long_shots(base) {
            if !left.is_empty() {
                let replay = draw(variation)?;
                left.retain(|&pixel| {
                    let gap = distance(colors(&replay)[pixel], colors(&self.shot)[pixel]);
                    gap > largest(legal.slack_around(pixel))
                });
            }
        }
        outside.iter().filter(|pixel| !left.contains(pixel)).for_each(|&pixel| excess[pixel] = 0);
        Ok(())
    }

    /// How badly one picture matches the shot, rounding aside.
    pub fn misfit(&self, picture: &Image) -> u64 {
        let width = self.shot.width() as usize;
        let [drawn, shot] = [picture, &self.shot].map(|picture| colors(picture).par_chunks(width));
        let row = |((drawn, shot), mask): ((&[_], &[_]), &[u8])| {
            let levels = drawn.iter().zip(shot).zip(mask).map(|((&a, &b), mask)| {
                u32::from((distance(a, b) & mask).saturating_sub(1).min(MOST_LEVELS))
            });
            u64::from(levels.sum::<u32>())
        };
        drawn.zip(shot).zip(self.mask.par_chunks(width)).map(row).sum()
    }
}

fn mask(shot: &Image, ignored: &[Rect]) -> Result<Vec<u8>> {
    let size = crate::judge::comparison::dimensions(shot);
    let mut mask = vec![u8::MAX; colors(shot).len()];
    for &Rect { x, y, width, height } in ignored {
        let corner = I64Vec2::new(x.into(), y.into());
        let [min, max] = [corner, corner + I64Vec2::new(width.into(), height.into())]
            .map(|at| at.clamp(I64Vec2::ZERO, size.as_i64vec2()));
        if min.cmpeq(max).any() {
            return Err(Error::new(format!(
                "the region to ignore, {x},{y},{width},{height}, has no pixel of the {} shot",
                words::size(size)
            ))
            .help("give its left, top, width and height in pixels"));
        }
        let rows = mask.chunks_mut(size.x as usize).take(max.y as usize).skip(min.y as usize);
        rows.for_each(|row| row[min.x as usize..max.x as usize].fill(0));
    }
    if mask.iter().all(|&counts| counts == 0) {
        return Err(Error::new("every pixel is ignored, so there is nothing to judge"));
    }
    Ok(mask)
}
