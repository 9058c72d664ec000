//! The window without the window: input goes in, and a canvas, a title and text come out.

mod play;
mod state;

use std::path::PathBuf;
use std::time::Duration;

use glam::{Vec2, Vec3Swizzles};
use goldraster_base::printable;
use goldraster_judge::words;

use super::game::Game;
use super::input::{Action, HELP, Input};
use super::layers::Layer;
use super::loupe::{Loupe, VALUES_SCALE};
use super::overlay::{self, Panel};
use crate::Result;
use crate::description::Description;
use state::NOTICE_TIME;
pub(super) use state::{Printed, Viewer};

/// Flight makes up for no more of a slow frame than this, so that the camera does not leap.
const LONGEST_STEP: Duration = Duration::from_millis(100);

impl Viewer<'_> {
    pub fn title(&self) -> String {
        let size = words::size(self.stage.shown_size());
        let mode = self.stage.show.map(|mode| format!(" - {mode}")).unwrap_or_default();
        let error = if self.error.is_some() { " - ERROR" } else { "" };
        let milliseconds = self.stage.frame_time.as_secs_f32() * 1000.0;
        let time = self.stage.rig.map(|_| format!(" - {milliseconds:.1} ms")).unwrap_or_default();
        let unsaved = if self.stage.game().is_some_and(Game::has_unsaved_links) { "*" } else { "" };
        printable(&format!("{}{unsaved} - {size}{mode}{error}{time} - H for help", self.name))
    }

    /// Takes one moment's input, and says whether the canvas has changed.
    pub fn update(&mut self, input: &Input, now: Duration) -> bool {
        let step = now.saturating_sub(std::mem::replace(&mut self.now, now));
        if self.is_playing == Some(true) {
            self.stage.time += step;
        }
        if input.size != self.window {
            self.window = input.size;
            self.stage.room = Some(input.size);
        }
        let is_aiming = self.linking.start.is_some() && self.pointer != input.pointer;
        self.pointer = input.pointer;
        let was_walking = self.is_walking();
        if self.stage.reload(now) {
            self.start_again(was_walking);
        }
        for warning in self.stage.take_warnings() {
            self.printed.messages += &format!("warning: {warning}\n");
        }
        let actions = self.controls.actions(input);
        actions.iter().for_each(|&action| self.act(action, step.min(LONGEST_STEP)));

        let is_redrawn = self.stage.refresh(now);
        if is_redrawn && !actions.iter().any(|it| matches!(it, Action::Explain | Action::Click)) {
            // What was said of a pixel may no longer hold.
            self.reading.take_if(|(_, pixel)| pixel.is_some());
        }
        let has_changed = self.update_texts() || is_redrawn || is_aiming || !actions.is_empty();
        let must_paint = has_changed || self.canvas.size != self.window;
        if must_paint {
            self.paint();
        }
        must_paint
    }

    fn act(&mut self, action: Action, step: Duration) {
        let placed = self.placement();
        let pointer = self.pointer;
        // The mouse moves the picture, not the camera, where the user is looking at pixels.
        let is_still = self.loupe.is_magnified()
            || self.stage.rig.is_none()
            || self.stage.layers.shown != Layer::First;
        let overflow =
            self.reading.as_ref().map_or(0, |(text, _)| overlay::overflow(self.window, text));
        match action {
            Action::Zoom(notches) if overflow > 0 => {
                self.scrolled = (self.scrolled - 3.0 * notches).clamp(0.0, overflow as f32);
            }
            Action::Orbit(by) | Action::Look(by) | Action::Pan(by) if is_still => {
                self.loupe.drag(by, placed)
            }
            Action::Fly(way) if is_still => {
                let by = Vec2::new(-way.x, way.y + way.z) * step.as_secs_f32();
                self.loupe.drag(by * self.window.y as f32, placed);
            }
            Action::Zoom(notches) if is_still => self.loupe.magnify(notches, pointer, placed),
            Action::Fly(way) if self.is_walking() => self.walk(way.xz() * step.as_secs_f32()),
            Action::Orbit(by) | Action::Look(by) | Action::Pan(by) if self.is_walking() => {
                self.steer(|rig, size| rig.look_around(by / placed.extent(), size))
            }
            // It would take a perspective camera out of its body.
            Action::Zoom(_)
                if self.is_walking() && self.stage.view().is_some_and(|it| !it.is_parallel) => {}
            Action::Orbit(by) => self.steer(|rig, size| rig.orbit(by / placed.extent(), size)),
            Action::Look(by) => self.steer(|rig, size| rig.look_around(by / placed.extent(), size)),
            Action::Pan(by) => self.steer(|rig, size| rig.pan(by / placed.extent(), size)),
            Action::Zoom(notches) => self.stage.zoom(self.now, notches, placed.share(pointer)),
            Action::Fly(way) => self.stage.fly(self.now, way * step.as_secs_f32()),
            Action::Widen(degrees) => self.widen(degrees),
            Action::Reset => {
                self.stage.reset();
                self.loupe = Loupe::default();
            }
            Action::Magnify(notches) => self.loupe.magnify(notches, pointer, placed),
            Action::ToggleValues => self.loupe.toggle_values(pointer, placed),
            Action::Click => self.click(),
            Action::Play(play) => self.play(play),
            Action::Explain => self.explain(),
            Action::NextMode => self.stage.next_mode(),
            Action::Step(step) => self.stage.step(step),
            Action::Show(layer) => self.show(layer),
            Action::Flip if self.stage.layers.shown == Layer::First => self.show(Layer::Second),
            Action::Flip => self.show(Layer::First),
            Action::Screenshot => {
                let saved = self.screenshot().map(|path| format!("saved {}", path.display()));
                self.notify(saved.unwrap_or_else(|error| error.to_string()));
            }
            Action::PrintCamera => self.print_camera(),
            Action::Pause => self.is_playing = self.is_playing.map(|is_playing| !is_playing),
            Action::Help => self.toggle_help(),
            Action::Close => self.close(),
        }
    }

    fn show(&mut self, layer: Layer) {
        if let Err(error) = self.stage.show_layer(layer) {
            self.notify(error.to_string());
        }
    }

    fn widen(&mut self, degrees: f32) {
        let mut fov = None;
        self.steer(|rig, _| fov = rig.widen_view(degrees));
        let text = fov.map_or("this has no field of view to change".into(), |it| {
            format!("field of view {it:.0}°")
        });
        self.notice = Some((text, self.now + NOTICE_TIME));
    }

    fn toggle_help(&mut self) {
        if self.reading.take().is_none_or(|(_, pixel)| pixel.is_some()) {
            self.reading = Some((HELP.into(), None));
            self.scrolled = 0.0;
            self.printed.messages += &format!("{HELP}\n");
        }
    }

    fn print_camera(&mut self) {
        let Some(rig) = self.stage.rig else {
            return self.notify("a picture has no camera".into());
        };
        let scene = Description { camera: Some(rig.lens), ..Description::default() }.to_toml();
        self.printed.results += scene.unwrap_or_default().trim_start_matches(|c| c != '[');
        self.notice = Some(("printed the camera in the terminal".into(), self.now + NOTICE_TIME));
    }

    /// Saves what is shown, at its full size and with nothing over it, under a name not yet taken.
    fn screenshot(&mut self) -> Result<PathBuf> {
        self.stage.settle();
        let numbered = |number| self.screenshots.join(format!("screenshot-{number}.png"));
        let path = (1_u64..).map(numbered).find(|path| !path.exists()).unwrap_or_default();
        self.stage.layers.image().save(&path).map(|()| path)
    }

    /// Works out the bottom line and the error, and says whether either has changed.
    fn update_texts(&mut self) -> bool {
        self.notice.take_if(|(_, until)| *until <= self.now);
        let layers = &self.stage.layers;
        let pixel = self.placement().pixel(self.pointer).filter(|_| self.loupe.is_magnified());
        let lines = [
            self.notice.as_ref().map(|(text, _)| text.clone()),
            self.play_status(),
            self.stage.status(),
            layers.label().map(str::to_owned),
            pixel.map(|at| layers.describe(at)),
        ];
        let status = lines.into_iter().flatten().collect::<Vec<_>>().join("\n");
        let error = self.stage.error().map(|error| format!("error: {error}"));
        if let Some(new) = error.as_ref().filter(|_| error != self.error) {
            self.printed.messages += &format!("{new}\n");
            self.reading = None;
        }
        let has_changed = status != self.status || error != self.error;
        self.status = status;
        self.error = error;
        has_changed
    }

    fn paint(&mut self) {
        let placed = self.placement();
        self.canvas.show(self.stage.layers.image(), placed);
        self.paint_links();
        let canvas = &mut self.canvas;
        let layers = &self.stage.layers;
        if placed.scale >= VALUES_SCALE && self.loupe.is_magnified() {
            overlay::values(canvas, placed, |at| layers.channels(at));
        }
        overlay::legend(canvas, &self.stage.legend);
        if let Some((text, pixel)) = &self.reading {
            overlay::panel(canvas, Panel::Reading, text, self.scrolled as usize);
            pixel.inspect(|&at| overlay::mark(canvas, placed, at));
        } else if let Some(error) = &self.error {
            overlay::panel(canvas, Panel::Error, error, 0);
        }
        overlay::panel(canvas, Panel::Status, &self.status, 0);
    }
}
