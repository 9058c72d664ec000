//! One shot, and the ways to hold a frame against it.

use std::ops::Range;

use goldraster_base::Result;
use goldraster_core::device::{Bias, Bug, Feature, GpuModel};
use goldraster_core::{Device, DeviceOptions};
use rayon::prelude::*;

use super::channel::{Channel, Precision};
use super::ink::Balance;
use super::interval::{Interval, distance, largest};
use super::legal::{Baseline, Legal};
use super::lines::REACH;
use super::nodes::Nodes;
use super::picture::{Grid, Picture, count_nonzero};
use super::replay::Replayer;
use super::strength::Strength;
use super::tolerances::GpuTolerances;
use crate::suspect::Redraw;

/// Beyond this many levels a pixel is simply wrong, so that a few cannot outweigh many.
const MOST_LEVELS: u8 = 16;

/// Replays only sample what GPUs may do, so a picture may have this many near misses, and one
/// more for so many pixels.
const NEAR_MISSES: u64 = 6;
const PIXELS_PER_NEAR_MISS: u64 = 8192;

/// No extra replay is drawn past so many. Finding the nodes takes about two more.
const MOST_REPLAYS: usize = 38;

pub(super) struct Trial<C> {
    /// It weighs the pictures, and those that draw the replays are like it.
    pub device: Device,
    pub tolerances: GpuTolerances,
    pub shot: Picture<C>,
    pub judges_alpha: bool,
    /// For each pixel, all ones if it counts and 0 if it is ignored.
    pub mask: Vec<u8>,
    pub nodes: Nodes,
}

pub(super) struct Finding<C> {
    pub legal: Legal<C>,
    pub strength: Strength,
    /// For each pixel, how many levels the shot is outside; 0 where it is ignored or a near miss.
    pub excess: Vec<u8>,
    pub near_misses: u64,
    /// How many of the pixels outside are so only for want of ink.
    pub short_of_ink: u64,
    pub has_thin_shapes: bool,
}

impl<C: Channel> Trial<C> {
    /// Replays a frame on devices that make this mistake.
    pub fn replayer<'a>(&'a self, redraw: Redraw<'a>, bug: Option<Bug>) -> Replayer<'a, C> {
        let options = DeviceOptions { bug, ..self.device.options() };
        Replayer::new(redraw, options, &self.shot, self.judges_alpha)
    }

    /// Holds the shot against the replayer's frame.
    pub fn hold(&self, replayer: &mut Replayer<C>) -> Result<Finding<C>> {
        let baseline = self.nearest_baseline(replayer)?;
        let base = baseline.gpu;
        let precision = Precision::of([&self.shot.image, &baseline.exact.image]);
        let legal = Legal::new(&self.device, replayer, baseline, self.tolerances, precision)?;
        let mut excess = legal.excess(&self.shot);
        excess.iter_mut().zip(&self.mask).for_each(|(levels, mask)| *levels &= mask);
        let near_misses = self.clear_near_misses(&mut excess, &legal, replayer, base)?;

        let strength = Strength::new(&legal.shading.exact, &legal.spans(), &self.mask, &self.nodes);
        let owner = |pixel| self.loose_node_near(pixel, &strength);
        let balance = Balance::new(&legal, &self.shot, |pixel| self.mask[pixel] != 0, owner);
        let mut short_of_ink = 0;
        for pixel in balance.short {
            if excess[pixel] == 0 {
                excess[pixel] = legal.own(pixel).excess(self.shot.colors()[pixel]);
                short_of_ink += u64::from(excess[pixel] > 0);
            }
        }
        let has_thin_shapes = balance.has_thin_shapes;
        Ok(Finding { legal, strength, excess, near_misses, short_of_ink, has_thin_shapes })
    }

    /// A GPU has one sample pattern, one unit of depth bias and one `pow` for the whole picture, so
    /// those that are nearer to the shot are taken.
    fn nearest_baseline(&self, replayer: &mut Replayer<C>) -> Result<Baseline<C>> {
        let gpu = GpuModel::default();
        let mut nearest = Baseline { gpu, exact: replayer.draw(gpu)?, is_multisampled: false };
        if replayer.has_used(Feature::Multisampling) {
            let gpu = GpuModel { mirrors_samples: true, ..gpu };
            let mirrored = replayer.draw(gpu)?;
            nearest.is_multisampled = mirrored != nearest.exact;
            if !self.tolerances.is_direct3d {
                self.take_if_nearer(&mut nearest, gpu, mirrored);
            }
        }
        if replayer.has_used(Feature::DepthBias) {
            let gpu = GpuModel { bias: Bias::Fixed, ..nearest.gpu };
            self.take_if_nearer(&mut nearest, gpu, replayer.draw(gpu)?);
        }
        // A sharp filter undershoots beside every edge, and a gamma's `pow` is then given that.
        if replayer.has_used(Feature::Resampling) {
            let gpu = GpuModel { has_unsigned_pow: true, ..nearest.gpu };
            self.take_if_nearer(&mut nearest, gpu, replayer.draw(gpu)?);
        }
        Ok(nearest)
    }

    fn take_if_nearer(&self, nearest: &mut Baseline<C>, gpu: GpuModel, exact: Picture<C>) {
        if self.misfit(&exact) < self.misfit(&nearest.exact) {
            nearest.gpu = gpu;
            nearest.exact = exact;
        }
    }

    /// If few pixels are outside, clears those that are only just so, and those that an extra
    /// replay comes near. Says how many that is.
    fn clear_near_misses(
        &self,
        excess: &mut [u8],
        legal: &Legal<C>,
        replayer: &mut Replayer<C>,
        base: GpuModel,
    ) -> Result<u64> {
        let most = NEAR_MISSES + count_nonzero(&self.mask) / PIXELS_PER_NEAR_MISS;
        if !(1..=most).contains(&count_nonzero(excess)) {
            return Ok(0);
        }
        let shot = self.shot.colors();
        let outside: Vec<_> = (0..excess.len()).filter(|&pixel| excess[pixel] > 0).collect();
        let mut left = outside.clone();
        left.retain(|&pixel| !legal.is_near_miss(pixel, shot[pixel]));
        for gpu in self.tolerances.extra_replays(base) {
            if left.is_empty() || replayer.count >= MOST_REPLAYS {
                break;
            }
            let replay = replayer.draw(gpu)?;
            left.retain(|&pixel| {
                let gap = Interval::of(replay.colors()[pixel]).gap(shot[pixel]);
                gap > largest(legal.shading.tolerance_around(pixel))
            });
        }
        outside.iter().filter(|pixel| !left.contains(pixel)).for_each(|&pixel| excess[pixel] = 0);
        Ok((outside.len() - left.len()) as u64)
    }

    /// The loosely held node that is seen nearest to a pixel, if it may have moved so far.
    fn loose_node_near(&self, pixel: usize, strength: &Strength) -> Option<usize> {
        if strength.loose_nodes.is_empty() {
            return None;
        }
        let near = (0..=REACH).flat_map(|reach| self.shot.grid().around(pixel, reach));
        near.filter_map(|near| self.nodes.at(near))
            .find(|node| strength.loose_nodes.contains_key(node))
    }

    /// How badly one picture matches the shot, rounding aside.
    pub fn misfit(&self, picture: &Picture<C>) -> u64 {
        let Grid { width, height } = self.shot.grid();
        (0..height)
            .into_par_iter()
            .map(|y| self.misfit_in(picture, y * width..(y + 1) * width))
            .sum()
    }

    /// The same for a run of pixels.
    pub fn misfit_in(&self, picture: &Picture<C>, pixels: Range<usize>) -> u64 {
        let [drawn, shot] = [picture, &self.shot].map(|picture| &picture.colors()[pixels.clone()]);
        let levels = drawn.iter().zip(shot).zip(&self.mask[pixels]).map(|((&a, &b), mask)| {
            u32::from((distance::<C>(a, b) & mask).saturating_sub(1).min(MOST_LEVELS))
        });
        u64::from(levels.sum::<u32>())
    }

    /// How many levels one pixel of a picture is from the shot's.
    pub fn distance(&self, picture: &Picture<C>, pixel: usize) -> u8 {
        distance(picture.colors()[pixel], self.shot.colors()[pixel])
    }
}
