//! Traces one pixel of one attachment, in each run of draws before that is drawn.

use std::sync::{Arc, Mutex, PoisonError};

use goldraster_core::device::GpuModel;
use goldraster_core::glam::UVec2;
use goldraster_core::pipeline::Surfaces;
use goldraster_core::{Device, DeviceOptions, Format, Pass, Result, Trace};

use super::draw::{Slot, Step};
use super::run::{Run, Target};
use crate::model::{Draw, Image};

/// A pixel to trace, and what has been found of it.
#[derive(Debug)]
pub struct Probe {
    /// Its shaders store nothing, so a trace leaves no mark.
    device: Device,
    image: Arc<Image>,
    level: u32,
    layer: u32,
    pixel: UVec2,
    found: Mutex<Vec<TracedRun>>,
}

/// What draws with no barrier among them do to the pixel.
#[derive(Debug)]
pub struct TracedRun {
    /// Each of its fragments has a place among the `draws`.
    pub trace: Trace,
    /// Whether the attachment is cleared first.
    pub clears: bool,
    /// The format that it is drawn in.
    pub format: Format,
    /// The address of each draw's command, or `None` for a clear.
    pub draws: Vec<Option<usize>>,
}

impl Probe {
    /// One on a pixel of a layer of a level of an image, with threads like those of `device`.
    pub fn new(
        device: &Device,
        image: Arc<Image>,
        level: u32,
        layer: u32,
        pixel: UVec2,
    ) -> Result<Self> {
        let model = GpuModel { only_watches: true, ..GpuModel::default() };
        let device = Device::new(DeviceOptions { model, ..device.options() })?;
        Ok(Self { device, image, level, layer, pixel, found: Mutex::default() })
    }

    /// The runs that it has traced since the last call.
    pub fn take(&mut self) -> Vec<TracedRun> {
        std::mem::take(self.found.get_mut().unwrap_or_else(PoisonError::into_inner))
    }

    pub(super) fn trace(&self, run: &Run) -> Result<()> {
        let is_probed = |Target { claim, .. }: &&Target| {
            std::ptr::eq(claim.image, &*self.image)
                && (claim.level, claim.slices.start) == (self.level, self.layer)
        };
        let target = run.targets.iter().find(is_probed);
        let Some(target) = target.filter(|_| self.pixel.cmplt(run.size).all()) else {
            return Ok(());
        };
        let slot = if let Slot::Color(slot) = target.slot { slot } else { NO_COLOR };
        let address = |&step: &usize| match run.steps[step] {
            Step::Draw { draw, .. } => Some(std::ptr::from_ref::<Draw>(draw).addr()),
            Step::Clear { .. } => None,
        };
        let trace = |pass: &Pass, surfaces: Surfaces, steps: &[usize]| {
            Ok(TracedRun {
                trace: pass.trace_surfaces(&self.device, surfaces, slot, self.pixel.into())?,
                clears: target.clear.is_some(),
                format: target.format,
                draws: steps.iter().map(address).collect(),
            })
        };
        // Whether a shader needs quads is decided by the current device.
        let traced = self.device.run(|| run.with_pass(&self.device, trace))?;
        self.found.lock().unwrap_or_else(PoisonError::into_inner).push(traced);
        Ok(())
    }
}

const NO_COLOR: usize = goldraster_base::limits::COLOR_TARGETS;
