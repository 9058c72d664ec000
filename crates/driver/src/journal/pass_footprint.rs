//! What a render pass does to its attachments. One that it loads but never looks at must not tie it
//! to the frame before.

use goldraster_core::{Aspect, Blend, Compare, Rect, Store};

use super::part::{Effect, Part, Slice, Touch};
use crate::model::{
    Arguments, AttachmentClear, Command, Draw, Dynamic, ImageView, PassBegin, Subpass,
};

#[derive(Default)]
pub struct Attachments {
    pub touches: Vec<Touch>,
    /// What is wholly cleared before anything looks at it.
    pub cleared: Vec<Part>,
}

/// What has happened so far to one plane of an attachment.
#[derive(Clone, Copy, Default)]
struct Plane {
    is_used: bool,
    /// Whether nothing is left of what it held.
    is_fresh: bool,
    is_covered: bool,
    /// Whether what it held has reached another attachment.
    is_read: bool,
    is_written: bool,
}

pub fn attachments(begin: &PassBegin, commands: &[Command]) -> Attachments {
    let mut walk = Walk { begin, planes: vec![Default::default(); begin.views.len()] };
    let mut subpasses = begin.pass.subpasses.iter();
    let mut current: Option<&Subpass> = None;
    for command in commands {
        match (command, current) {
            (Command::BeginPass(_) | Command::NextSubpass | Command::EndPass, _) => {
                current.into_iter().for_each(|subpass| walk.end(subpass));
                current = subpasses.next().inspect(|subpass| walk.begin(subpass));
            }
            (Command::Draw(draw), Some(subpass)) => walk.draw(subpass, draw),
            (Command::ClearAttachment(clear, place), Some(subpass)) => {
                let has_all_layers =
                    place.layers.start == 0 && place.layers.end >= begin.layers.max(1);
                walk.clear(subpass, *clear, Some(place.rect).filter(|_| has_all_layers));
            }
            _ => {}
        }
    }
    walk.finish()
}

struct Walk<'a> {
    begin: &'a PassBegin,
    /// For each attachment and aspect.
    planes: Vec<[Plane; 2]>,
}

impl Walk<'_> {
    fn change(
        &mut self,
        attachment: Option<usize>,
        aspect: Aspect,
        change: impl FnOnce(&mut Plane),
    ) {
        if let Some(planes) = attachment.and_then(|at| self.planes.get_mut(at)) {
            change(&mut planes[aspect as usize]);
        }
    }

    fn read(&mut self, attachment: Option<usize>, aspect: Aspect) {
        self.change(attachment, aspect, |plane| plane.is_read |= !plane.is_fresh);
    }

    /// Whether all of an attachment lies in both `rect` and the pass's area.
    fn reaches_all(&self, rect: Rect, view: &ImageView) -> bool {
        spans(rect, view) && spans(self.begin.area, view)
    }

    /// Sets the pixels of `rect`, or else some of them.
    fn set(&mut self, attachment: Option<usize>, aspect: Aspect, rect: Option<Rect>) {
        let view = attachment.and_then(|at| self.begin.views.get(at));
        let is_whole = view.zip(rect).is_some_and(|(view, rect)| self.reaches_all(rect, view));
        self.change(attachment, aspect, |plane| {
            plane.is_written = true;
            plane.is_fresh |= is_whole;
        });
    }

    fn begin(&mut self, Subpass { inputs, colors, resolves, depth_stencil }: &Subpass) {
        for &number in inputs.iter().chain(colors).chain(resolves).chain([depth_stencil]).flatten()
        {
            let Some(attachment) = self.begin.pass.attachments.get(number) else { continue };
            for (aspect, clears) in
                [(Aspect::Main, attachment.clears), (Aspect::Stencil, attachment.clears_stencil)]
            {
                let mut is_first = false;
                self.change(Some(number), aspect, |plane| {
                    is_first = !std::mem::replace(&mut plane.is_used, true)
                });
                if is_first && clears {
                    self.set(Some(number), aspect, Some(self.begin.area));
                }
            }
        }
    }

    fn end(&mut self, subpass: &Subpass) {
        for (&source, &target) in subpass.colors.iter().zip(&subpass.resolves) {
            if source.and(target).is_some() {
                self.read(source, Aspect::Main);
                self.set(target, Aspect::Main, Some(self.begin.area));
            }
        }
    }

    fn clear(&mut self, subpass: &Subpass, clear: AttachmentClear, rect: Option<Rect>) {
        match clear {
            AttachmentClear::Color { slot, .. } => {
                self.set(subpass.colors.get(slot).copied().flatten(), Aspect::Main, rect)
            }
            AttachmentClear::DepthStencil { depth, stencil } => {
                self.set(depth.and(subpass.depth_stencil), Aspect::Main, rect);
                self.set(stencil.and(subpass.depth_stencil), Aspect::Stencil, rect);
            }
        }
    }

    fn draw(&mut self, subpass: &Subpass, draw: &Draw) {
        let state = draw.pipeline.state();
        let tests_depth = subpass.depth_stencil.filter(|_| state.depth_test != Compare::Always);
        let uses_stencil = subpass.depth_stencil.filter(|_| state.uses_stencil());
        self.read(tests_depth, Aspect::Main);
        self.read(uses_stencil, Aspect::Stencil);
        self.set(subpass.depth_stencil.filter(|_| state.depth_write), Aspect::Main, None);
        self.set(uses_stencil, Aspect::Stencil, None);
        let is_quad = matches!(draw.arguments, Arguments::Direct { corners, instances, .. } if corners.count <= 6 && instances.count == 1);
        let scissor = draw.state_with(Dynamic::Scissor).scissor.unwrap_or(self.begin.area);
        let is_whole = self.begin.views.iter().any(|view| self.reaches_all(scissor, view));
        let is_solid = is_quad && is_whole && !state.discards && uses_stencil.is_none();
        for (slot, &color) in subpass.colors.iter().enumerate() {
            let mask = state.color_mask_of(slot);
            self.change(color, Aspect::Main, |plane| {
                plane.is_written |= mask != [false; 4];
                plane.is_covered |= is_solid && mask[0] && state.blend_of(slot) == Blend::NONE;
            });
        }
    }

    fn finish(self) -> Attachments {
        let mut found = Attachments::default();
        let Self { begin, planes } = self;
        for ((view, planes), attachment) in
            begin.views.iter().zip(planes).zip(&begin.pass.attachments)
        {
            let has_stencil = view.format.stencil().is_some();
            let has_main = view.format.depth().is_some() || !has_stencil;
            let aspects = [
                (Aspect::Main, has_main, attachment.store),
                (Aspect::Stencil, has_stencil, attachment.stencil_store),
            ];
            for (aspect, _, store) in aspects.into_iter().filter(|&(_, is_there, _)| is_there) {
                let plane = planes[aspect as usize];
                let first = view.layers.start;
                let slices = first..first.saturating_add(begin.layers.max(1));
                let part = Part::texels(&view.image, aspect, view.levels.start, slices);
                let effect = match store {
                    Store::Keep if plane.is_fresh => Effect::Overwrite,
                    Store::Keep if plane.is_covered => Effect::Cover,
                    _ => Effect::Update,
                };
                let effects =
                    [plane.is_read.then_some(Effect::Read), plane.is_written.then_some(effect)];
                let touch = |effect| Touch { effect, part: part.clone() };
                found.touches.extend(effects.into_iter().flatten().map(touch));
                let clears = if aspect == Aspect::Main {
                    attachment.clears
                } else {
                    attachment.clears_stencil
                };
                found.cleared.extend((clears && plane.is_fresh).then_some(part));
            }
        }
        found
    }
}

/// Whether `rect` has all of an attachment's pixels.
fn spans(rect: Rect, view: &ImageView) -> bool {
    let size = Slice::of_view(view).size();
    (rect.x, rect.y) == (0, 0) && rect.width >= size.x && rect.height >= size.y
}
