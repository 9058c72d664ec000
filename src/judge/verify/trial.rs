//! One shot, and the ways to hold a frame against it.

use glam::I64Vec2;
use rayon::prelude::*;

use super::legal::Legal;
use super::profile::Slack;
use super::range::{colors, distance};
use super::replay::{Frame, Replayer, in_bytes};
use super::{Verifier, shot};
use crate::judge::words;
use crate::lanes::Variation;
use crate::{Error, Image, Rect, Result};

/// Beyond this many levels a pixel is simply wrong, so that a few cannot outweigh many.
const MOST_LEVELS: u8 = 16;

pub(super) struct Trial<'a> {
    pub replayer: &'a Replayer,
    pub slack: Slack,
    /// As bytes.
    pub shot: Image,
    pub judges_alpha: bool,
    /// For each pixel, all ones if it counts and 0 if it is ignored.
    pub mask: Vec<u8>,
}

impl<'a> Trial<'a> {
    /// A shot with full alpha everywhere is taken to have none.
    pub fn new(verifier: &Verifier, replayer: &'a Replayer, shot: &Image) -> Result<Self> {
        let shot = in_bytes(shot.clone());
        let judges_alpha = colors(&shot).iter().fold(255, |all, color| all & color[3]) != 255;
        let mask = mask(&shot, &verifier.ignore)?;
        Ok(Self { replayer, slack: verifier.profile.slack(), shot, judges_alpha, mask })
    }

    /// One replay, with only the channels that are judged.
    pub fn draw(&self, frame: &mut Frame, variation: Variation) -> Result<Image> {
        let picture = self.replayer.draw(frame, variation)?;
        shot::check_fit(&self.shot, [picture.width(), picture.height()])?;
        Ok(if self.judges_alpha { picture } else { picture.opaque() })
    }

    /// What is legal for the frame under `base`. A GPU has one sample pattern for the whole
    /// picture, so the one that is nearer to the shot is taken.
    pub fn legal(&self, frame: &mut Frame, mut base: Variation) -> Result<Legal> {
        let mut exact = self.draw(frame, base)?;
        let mirrored = Variation { mirrors_samples: true, ..base };
        let other = self.draw(frame, mirrored)?;
        let is_multisampled = other != exact;
        if is_multisampled && !self.slack.is_direct3d && self.misfit(&other) < self.misfit(&exact) {
            (base, exact) = (mirrored, other);
        }
        Legal::new(exact, self.slack, base, is_multisampled, &mut |variation| {
            self.draw(frame, variation)
        })
    }

    /// For each pixel, how many levels the shot is outside; 0 where it is ignored.
    pub fn excess(&self, legal: &Legal) -> Vec<u8> {
        let mut excess = legal.excess(&self.shot);
        excess.iter_mut().zip(&self.mask).for_each(|(levels, mask)| *levels &= mask);
        excess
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
