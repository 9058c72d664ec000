//! A run of draws with no barrier among them, which is one pass of the rasterizer's.

use goldraster_base::limits::COLOR_TARGETS;
use goldraster_core::glam::{UVec2, Vec4};
use goldraster_core::pipeline::{Surface, Surfaces};
use goldraster_core::{Device, Error, Format, Pass, Rect, Result};
use rayon::prelude::*;

use super::calls::Call;
use super::draw::{self, Frame, Slot, Step};
use super::indices::IndexCache;
use super::loans::{Claim, Loans, lend};
use super::resources::{Resources, User};
use crate::model::Draw;

/// One plane of an attachment.
pub struct Target<'c> {
    pub slot: Slot,
    pub claim: Claim<'c>,
    pub format: Format,
    pub clear: Option<Vec4>,
    pub resolve: Option<Claim<'c>>,
}

pub struct Run<'c> {
    /// The render area.
    pub rect: Rect,
    /// From the framebuffer's top-left corner to that area's far one.
    pub size: UVec2,
    pub targets: Vec<Target<'c>>,
    pub steps: Vec<Step<'c>>,
}

impl Run<'_> {
    pub fn render(&self, device: &Device) -> Result<()> {
        self.with_pass(device, |pass, surfaces, _| pass.render_surfaces(device, surfaces))
    }

    /// Gives `work` its pass, what that draws into, and the step that each of the pass's draws is of.
    pub fn with_pass<R>(
        &self,
        device: &Device,
        work: impl FnOnce(&Pass, Surfaces, &[usize]) -> Result<R>,
    ) -> Result<R> {
        let targets = self.targets.iter();
        let mut claims: Vec<_> =
            targets.flat_map(|it| [&it.claim].into_iter().chain(&it.resolve)).cloned().collect();
        let resources = Resources::find(self.draws().map(User::of_draw), &mut claims)?;
        let mut calls = Vec::with_capacity(self.steps.len());
        let mut cache = IndexCache::default();
        for (number, step) in self.steps.iter().enumerate() {
            if let Step::Draw { draw, .. } = step {
                Call::read(draw, &mut cache, |call| calls.push((number, *draw, call)))?;
            }
        }
        lend(&claims, |mut loans| {
            let surfaces = self.surfaces(&mut loans)?;
            let resources = resources.with_storage(&mut loans);
            let frame = Frame { device, area: self.rect, samples: surfaces.samples };
            // Following descriptors is mostly a wait for memory, which threads can share.
            let bound = calls
                .par_iter()
                .with_min_len(256)
                .map(|(_, draw, _)| resources.bound(User::of_draw(draw)));
            let mut calls = calls.iter().zip(bound.collect::<Vec<_>>()).peekable();
            let mut pass = Pass::new();
            let mut owners = Vec::new();
            for (number, step) in self.steps.iter().enumerate() {
                match step {
                    Step::Clear { clear, rect } => draw::record_clear(&mut pass, *clear, *rect),
                    Step::Draw { draw, counter } => {
                        while let Some(((_, _, call), bound)) =
                            calls.next_if(|((own, ..), _)| *own == number)
                        {
                            frame.record(&mut pass, draw, call, bound, counter.as_deref())?;
                        }
                    }
                }
                owners.resize(pass.draw_count(), number);
            }
            work(&pass, surfaces, &owners)
        })
    }

    fn draws(&self) -> impl Iterator<Item = &Draw> + Clone {
        self.steps.iter().filter_map(|step| match step {
            Step::Draw { draw, .. } => Some(*draw),
            Step::Clear { .. } => None,
        })
    }

    fn surfaces<'a>(&self, loans: &mut Loans<'a>) -> Result<Surfaces<'a>> {
        let of_target = self.targets.first().map(|it| it.claim.image.descriptor().samples);
        let of_pipeline = || self.draws().next().map(|draw| draw.pipeline.description.samples);
        let samples = of_target.or_else(of_pipeline).unwrap_or(1).max(1);
        let mut surfaces = Surfaces { size: self.size, samples, ..Surfaces::default() };
        for Target { slot, claim, format, clear, resolve } in &self.targets {
            let rows = claim.rows(loans.take(), UVec2::ZERO);
            let resolve = resolve.as_ref().map(|claim| claim.rows(loans.take_mut(), UVec2::ZERO));
            let place = match *slot {
                Slot::Color(slot) => surfaces.colors.get_mut(slot).ok_or_else(|| {
                    Error::new(format!("a subpass has over {COLOR_TARGETS} colour attachments"))
                })?,
                Slot::Depth => &mut surfaces.depth,
                Slot::Stencil => &mut surfaces.stencil,
            };
            *place = Some(Surface { format: *format, rows, clear: *clear, resolve });
        }
        Ok(surfaces)
    }
}
