//! A render pass, from its beginning to its end. Its draws wait, and run together until a subpass
//! ends or a barrier comes.

use std::ops::Range;

use goldraster_core::glam::{I64Vec2, UVec2, Vec4};
use goldraster_core::{Aspect, Device, Error, Format, Rect, Result, Store};

use super::clear::{self, Area, plane_value};
use super::draw::{Slot, Step, intersection};
use super::loans::Claim;
use super::probe::Probe;
use super::queries::Counter;
use super::run::{Run, Target};
use crate::model::{AttachmentClear, ClearRect, ClearValue, Draw, ImageView, PassBegin, Subpass};

const ASPECTS: [Aspect; 2] = [Aspect::Main, Aspect::Stencil];

pub struct OpenPass<'c> {
    device: &'c Device,
    probe: Option<&'c Probe>,
    begin: &'c PassBegin,
    subpass: usize,
    /// For each attachment and aspect, the clear that waits for its next use.
    clears: Vec<[Option<Vec4>; 2]>,
    steps: Vec<Step<'c>>,
}

impl<'c> OpenPass<'c> {
    pub fn new(device: &'c Device, probe: Option<&'c Probe>, begin: &'c PassBegin) -> Result<Self> {
        let attachments = &begin.pass.attachments;
        let is_known = |number| number < attachments.len().min(begin.views.len());
        let subpasses = &begin.pass.subpasses;
        if subpasses.is_empty() || !subpasses.iter().flat_map(attachments_of).all(is_known) {
            return Err(Error::new("a render pass lacks a subpass, or an image for an attachment"));
        }
        let clears = attachments.iter().zip(&*begin.views).enumerate().map(|(at, (it, view))| {
            let value = begin.clear_values.get(at).copied().unwrap_or_default();
            let value = |aspect| plane_value(value, view.format, aspect);
            [
                it.clears.then(|| value(Aspect::Main)),
                it.clears_stencil.then(|| value(Aspect::Stencil)),
            ]
        });
        let mut pass =
            Self { device, probe, begin, subpass: 0, clears: clears.collect(), steps: Vec::new() };
        pass.begin_subpass()?;
        Ok(pass)
    }

    pub fn draw(&mut self, draw: &'c Draw, counter: Option<Counter>) {
        self.steps.push(Step::Draw { draw, counter });
    }

    pub fn clear(&mut self, clear: AttachmentClear, place: &ClearRect) -> Result<()> {
        let rect = intersection(place.rect, self.begin.area);
        let subpass = self.subpass();
        let (attachment, values) = match clear {
            AttachmentClear::Color { slot, color } => {
                (subpass.colors.get(slot).copied().flatten(), [Some(color), None])
            }
            AttachmentClear::DepthStencil { depth, stencil } => {
                let value = ClearValue {
                    depth: depth.unwrap_or(0.0),
                    stencil: stencil.unwrap_or(0),
                    ..ClearValue::default()
                };
                let value = |aspect| plane_value(value, Format::Depth32fStencil8, aspect);
                let values =
                    [depth.map(|_| value(Aspect::Main)), stencil.map(|_| value(Aspect::Stencil))];
                (subpass.depth_stencil, values)
            }
        };
        let Some(attachment) = attachment else { return Ok(()) };
        if self.steps.is_empty() && rect == self.begin.area && self.is_one_rectangle() {
            let waiting = self.clears[attachment].iter_mut();
            waiting.zip(values).for_each(|(waiting, value)| *waiting = value.or(*waiting));
        } else if place.layers.contains(&0) {
            self.steps.push(Step::Clear { clear, rect });
        }
        self.clear_now(attachment, values, place.layers.start.max(1)..place.layers.end, rect)
    }

    pub fn barrier(&mut self) -> Result<()> {
        if self.steps.is_empty() { Ok(()) } else { self.run(false) }
    }

    pub fn next_subpass(&mut self) -> Result<()> {
        if self.subpass + 1 == self.begin.pass.subpasses.len() {
            return Err(Error::new("a render pass has no more subpasses"));
        }
        self.end_subpass()?;
        self.subpass += 1;
        self.begin_subpass()
    }

    pub fn end_subpass(&mut self) -> Result<()> {
        self.run(true)?;
        let Subpass { colors, resolves, .. } = self.subpass();
        for (source, target) in colors.iter().zip(resolves).filter_map(|(a, b)| a.zip(*b)) {
            self.clears[target] = [None; 2];
            if let Some(area) = area_of(self.begin.area).filter(|_| !self.is_one_rectangle()) {
                let layers = 0..self.begin.layers;
                let [source, target] = [source, target].map(|at| &*self.begin.views[at]);
                let from = claim(source, Aspect::Main, layers.clone())?;
                let to = claim(target, Aspect::Main, layers)?;
                clear::resolve(self.device, &from, source.format, area, &to, area.origin)?;
            }
        }
        Ok(())
    }

    fn subpass(&self) -> &'c Subpass {
        &self.begin.pass.subpasses[self.subpass]
    }

    /// Whether the pass is just what the rasterizer draws: one layer, from its top-left corner on.
    /// Then clears and resolves happen in its tiles.
    fn is_one_rectangle(&self) -> bool {
        let PassBegin { area, layers, .. } = *self.begin;
        (area.x, area.y) == (0, 0) && layers <= 1
    }

    /// Does the clears that cannot wait for the tiles.
    fn begin_subpass(&mut self) -> Result<()> {
        let subpass = self.subpass();
        for attachment in attachments_of(subpass) {
            if !self.is_one_rectangle() || subpass.inputs.contains(&Some(attachment)) {
                let values = std::mem::take(&mut self.clears[attachment]);
                self.clear_now(attachment, values, 0..self.begin.layers.max(1), self.begin.area)?;
            }
        }
        Ok(())
    }

    fn clear_now(
        &self,
        attachment: usize,
        values: [Option<Vec4>; 2],
        layers: Range<u32>,
        rect: Rect,
    ) -> Result<()> {
        let view = &self.begin.views[attachment];
        let Some(area) = area_of(rect).filter(|_| !layers.is_empty()) else { return Ok(()) };
        for (aspect, format) in planes(view) {
            if let Some(value) = values[aspect as usize] {
                let target = claim(view, aspect, layers.clone())?;
                clear::clear(self.device, &target, format, area, value)?;
            }
        }
        Ok(())
    }

    /// Runs the steps that wait, which may be the subpass's last.
    fn run(&mut self, is_last: bool) -> Result<()> {
        let steps = std::mem::take(&mut self.steps);
        let Some(area) = area_of(self.begin.area) else { return Ok(()) };
        let Subpass { colors, resolves, depth_stencil, .. } = self.subpass();
        let mut targets = Vec::new();
        let colors = colors.iter().enumerate().map(|(slot, it)| (Some(slot), it));
        for (color, attachment) in colors.chain([(None, depth_stencil)]) {
            let Some(attachment) = *attachment else { continue };
            let view = &*self.begin.views[attachment];
            let ends_in_tiles = is_last && self.is_one_rectangle();
            let resolve = color.and_then(|slot| *resolves.get(slot)?).filter(|_| ends_in_tiles);
            let resolve = resolve.map(|at| claim(&self.begin.views[at], Aspect::Main, 0..1));
            let resolve = resolve.transpose()?;
            for (aspect, format) in planes(view) {
                let slot = match (color, aspect) {
                    (Some(slot), _) => Slot::Color(slot),
                    (None, Aspect::Main) => Slot::Depth,
                    (None, Aspect::Stencil) => Slot::Stencil,
                };
                let clear = self.clears[attachment][aspect as usize].take();
                let is_changed = clear.is_some() || steps.iter().any(|step| step.writes(slot));
                let is_kept = !ends_in_tiles || self.is_needed_later(attachment, aspect);
                let claim = claim(view, aspect, 0..1)?.writing(is_changed && is_kept);
                targets.push(Target { slot, claim, format, clear, resolve: resolve.clone() });
            }
        }
        let run = Run { rect: self.begin.area, size: area.origin + area.size, targets, steps };
        self.probe.map_or(Ok(()), |probe| probe.trace(&run))?;
        run.render(self.device)
    }

    fn is_needed_later(&self, attachment: usize, aspect: Aspect) -> bool {
        let pass = &self.begin.pass;
        let own = &pass.attachments[attachment];
        let store = if aspect == Aspect::Main { own.store } else { own.stencil_store };
        let mut later = pass.subpasses[self.subpass + 1..].iter().flat_map(attachments_of);
        store == Store::Keep || later.any(|other| other == attachment)
    }
}

fn attachments_of(subpass: &Subpass) -> impl Iterator<Item = usize> {
    let Subpass { inputs, colors, resolves, depth_stencil } = subpass;
    inputs.iter().chain(colors).chain(resolves).chain([depth_stencil]).flatten().copied()
}

/// The planes that an attachment has, each with its format.
fn planes(view: &ImageView) -> impl Iterator<Item = (Aspect, Format)> {
    let format = view.format;
    let main = format.depth().or(format.stencil().is_none().then_some(format));
    ASPECTS.into_iter().zip([main, format.stencil()]).filter_map(|(aspect, it)| Some((aspect, it?)))
}

/// Some `layers` of an attachment, counted from its first.
fn claim(view: &ImageView, aspect: Aspect, layers: Range<u32>) -> Result<Claim<'_>> {
    let [start, end] = [layers.start, layers.end].map(|it| view.layers.start.saturating_add(it));
    Claim::new(&view.image, aspect, view.levels.start, start..end)
}

/// The part of `rect` that an image could have, unless that is empty.
fn area_of(Rect { x, y, width, height }: Rect) -> Option<Area> {
    let corner = I64Vec2::new(x.into(), y.into());
    let held = |at: I64Vec2| at.clamp(I64Vec2::ZERO, UVec2::MAX.as_i64vec2()).as_uvec2();
    let origin = held(corner);
    let size = held(corner + I64Vec2::new(width.into(), height.into())) - origin;
    (size.min_element() > 0).then_some(Area { origin, size })
}
