//! Draws a frame again and again, as other GPUs might.

use std::collections::BTreeSet;

use goldraster_core::device::{Bug, Feature, GpuModel};
use goldraster_core::{Device, DeviceOptions, Error, Image, Result};

use super::channel::Channel;
use super::picture::Picture;
use super::shot::check_fit;

/// Draws a whole frame on the present threads.
pub(super) type Frame<'a> = dyn FnMut() -> Result<Image> + Send + 'a;

pub(super) struct Replayer<'a, 'f, C> {
    frame: &'a mut Frame<'f>,
    /// Every replay must have its size.
    shot: &'a Picture<C>,
    judges_alpha: bool,
    pub bug: Option<Bug>,
    /// What the replays so far have used, and why they had undefined results.
    used: Vec<Feature>,
    pub undefined: BTreeSet<String>,
    /// The first replay, just as the frame gave it.
    pub first: Option<Image>,
}

impl<'a, 'f, C: Channel> Replayer<'a, 'f, C> {
    pub fn new(frame: &'a mut Frame<'f>, shot: &'a Picture<C>, judges_alpha: bool) -> Self {
        Self {
            frame,
            shot,
            judges_alpha,
            bug: None,
            used: Vec::new(),
            undefined: BTreeSet::new(),
            first: None,
        }
    }

    /// One replay, with only the channels that are judged.
    pub fn draw(&mut self, gpu: GpuModel) -> Result<Picture<C>> {
        use Feature::*;
        let device = Device::new(DeviceOptions {
            model: gpu,
            bug: self.bug,
            ..Device::current().options()
        })?;
        let image = device.run(&mut *self.frame);
        let all = [Lines, Multisampling, DepthBias, Anisotropy, Pass, Shader, UndefinedPosition];
        let used: Vec<_> = all.into_iter().filter(|&it| device.usage().has(it)).collect();
        self.undefined.extend(device.usage().undefined());
        let image = image?;
        if !used.contains(&Pass) {
            return Err(drew_nothing());
        }
        self.used.extend(used);
        check_fit(&self.shot.image, [image.width(), image.height()])?;
        self.first.get_or_insert_with(|| image.clone());
        Ok(Picture::new(if self.judges_alpha { image } else { image.opaque() }))
    }

    pub fn draw_group(&mut self, [a, b, c, d]: [GpuModel; 4]) -> Result<[Picture<C>; 4]> {
        Ok([self.draw(a)?, self.draw(b)?, self.draw(c)?, self.draw(d)?])
    }

    pub fn has_used(&self, feature: Feature) -> bool {
        self.used.contains(&feature)
    }
}

/// Such a frame looks the same on every GPU, so a right shot would be blamed.
fn drew_nothing() -> Error {
    Error::new("the closure given to `verify` drew nothing when it was called for a replay").help(
        "render the passes inside it on every call: do not return a kept picture, and do not draw \
         on other threads or `Workers`",
    )
}
