//! Draws a frame again and again, each time on a device that imitates another GPU.

use std::collections::BTreeSet;

use goldraster_base::{Error, Image, Result};
use goldraster_core::device::{Bug, Feature, GpuModel};
use goldraster_core::{Device, DeviceOptions};

use super::channel::Channel;
use super::picture::Picture;
use super::shot::check_fit;
use crate::suspect::Redraw;

/// The features that decide which replays a frame needs.
const FEATURES: [Feature; 9] = [
    Feature::Lines,
    Feature::Multisampling,
    Feature::DepthBias,
    Feature::Anisotropy,
    Feature::Shader,
    Feature::UndefinedPosition,
    Feature::RelaxedPrecision,
    Feature::Atomics,
    Feature::Resampling,
];

pub(super) struct Replayer<'a, C> {
    redraw: Redraw<'a>,
    /// Those of every replay's device, but for its model.
    options: DeviceOptions,
    /// Every replay must have its size.
    shot: &'a Picture<C>,
    judges_alpha: bool,
    /// What the replays so far have used, and why they had undefined results.
    features: Vec<Feature>,
    pub undefined: BTreeSet<String>,
    first: Option<Image>,
    /// How many replays there have been, but for those that follow undefined results.
    pub count: usize,
}

impl<'a, C: Channel> Replayer<'a, C> {
    pub fn new(
        redraw: Redraw<'a>,
        options: DeviceOptions,
        shot: &'a Picture<C>,
        judges_alpha: bool,
    ) -> Self {
        let undefined = BTreeSet::new();
        Self {
            redraw,
            options,
            shot,
            judges_alpha,
            features: Vec::new(),
            undefined,
            first: None,
            count: 0,
        }
    }

    /// One replay, with only the channels that are judged.
    pub fn draw(&mut self, model: GpuModel) -> Result<Picture<C>> {
        self.draw_on(DeviceOptions { model, ..self.options })
    }

    pub fn draw_group(&mut self, [a, b, c, d]: [GpuModel; 4]) -> Result<[Picture<C>; 4]> {
        Ok([self.draw(a)?, self.draw(b)?, self.draw(c)?, self.draw(d)?])
    }

    /// What lies behind the frame's lines, if it has any. A device makes only one mistake, so under
    /// a suspect's bug that is not known.
    pub fn draw_without_lines(&mut self, model: GpuModel) -> Result<Option<Picture<C>>> {
        let options = DeviceOptions { model, bug: Some(Bug::NoLines), ..self.options };
        let is_possible = self.has_used(Feature::Lines) && self.options.bug.is_none();
        is_possible.then(|| self.draw_on(options)).transpose()
    }

    /// The first replay, with all its channels and range.
    pub fn into_first(self) -> Image {
        self.first.expect("a trial has replays")
    }

    pub fn has_used(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    fn draw_on(&mut self, options: DeviceOptions) -> Result<Picture<C>> {
        let device = Device::new(options)?;
        let image = (self.redraw)(&device)?;
        self.count += usize::from(options.model.stand_in.is_none());
        let usage = device.usage();
        if !usage.has(Feature::Pass) {
            return Err(drew_nothing());
        }
        check_fit(&self.shot.image, [image.width(), image.height()])?;
        self.features.extend(FEATURES.into_iter().filter(|&feature| usage.has(feature)));
        self.undefined.extend(usage.undefined());
        self.first.get_or_insert_with(|| image.clone());
        Ok(Picture::new(if self.judges_alpha { image } else { image.opaque() }))
    }
}

/// Such a frame looks the same on every GPU, so a right shot would be blamed.
fn drew_nothing() -> Error {
    Error::new("the frame given to `verify` drew nothing when it was called for a replay").help(
        "render its passes on every call: do not return a kept picture, and do not draw on other \
         threads, `Workers` or devices",
    )
}
