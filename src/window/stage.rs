//! Keeps the picture up to date with the subject, its camera and the window, drawing no more often
//! and no finer than it must.

use std::time::{Duration, Instant};

use glam::{UVec2, Vec2, Vec3};
use goldraster_judge::{as_bytes, dimensions};
use goldraster_scene::scene::editing::Surroundings;

use super::game::Game;
use super::layers::{Layer, Layers};
use super::pilot::Pilot;
use super::rig::{Axes, Rig};
use super::subject::{Shot, Step, Subject};
use crate::{Diagram, Error, Result, Show, description};

/// A moving camera aims for frames of this length, if whole ones take twice as long.
const SMOOTH_FRAME: Duration = Duration::from_millis(25);
const COARSEST: u32 = 8;
/// How long after its last move a camera counts as moving.
const SETTLING: Duration = Duration::from_millis(250);

pub(super) struct Stage<'a> {
    subject: Box<dyn Subject + 'a>,
    pub layers: Layers,
    /// The subject's own camera, and the one that the user has moved.
    home: Option<Rig>,
    pub rig: Option<Rig>,
    pub show: Option<Show>,
    pub legend: Vec<([u8; 3], String)>,
    /// The time in the animation.
    pub time: Duration,
    /// The room to fill; with none, the subject is drawn at its own size.
    pub room: Option<UVec2>,
    drawn: Option<Shot>,
    moving_until: Duration,
    /// The size that the picture stands for, which is larger than it while the camera moves.
    full_size: UVec2,
    pub frame_time: Duration,
    full_frame_time: Duration,
    load_error: Option<Error>,
    draw_error: Option<Error>,
}

impl<'a> Stage<'a> {
    /// Draws the first picture, through `lens` if there is one.
    pub fn new(
        mut subject: Box<dyn Subject + 'a>,
        lens: Option<description::Camera>,
    ) -> Result<Self> {
        let size = subject.size();
        let rig = subject.rig().map(|own| lens.map_or(own, |lens| Rig::new(lens, size)));
        let shot = Shot { size, lens: rig.map(|rig| rig.lens), show: None, time: Duration::ZERO };
        let start = Instant::now();
        let picture = subject.draw(&shot)?.picture;
        let full_size = dimensions(&picture);
        let layers = Layers::new(picture, subject.labels());
        Ok(Self {
            subject,
            layers,
            home: rig,
            rig,
            show: None,
            legend: Vec::new(),
            time: Duration::ZERO,
            room: None,
            drawn: Some(shot),
            moving_until: Duration::ZERO,
            full_size,
            frame_time: start.elapsed(),
            full_frame_time: start.elapsed(),
            load_error: None,
            draw_error: None,
        })
    }

    /// Why the picture is out of date.
    pub fn error(&self) -> Option<&Error> {
        self.load_error.as_ref().or(self.draw_error.as_ref())
    }

    /// The size of what is shown, at full resolution.
    pub fn shown_size(&self) -> UVec2 {
        match self.layers.shown {
            Layer::First => self.full_size,
            _ => dimensions(self.layers.image()),
        }
    }

    /// Changes the camera, which ends a comparison. `change` gets the picture's size.
    pub fn steer(&mut self, now: Duration, change: impl FnOnce(&mut Rig, UVec2)) {
        self.steer_by(now, |rig, _, size| change(rig, size));
    }

    /// Flies right, up and forwards, for so many seconds each.
    pub fn fly(&mut self, now: Duration, way: Vec3) {
        self.steer_by(now, |rig, pilot, size| match pilot {
            Some(pilot) => pilot.fly(rig, way, size),
            None => rig.fly(way, size),
        });
    }

    pub fn zoom(&mut self, now: Duration, notches: f32, place: Vec2) {
        self.steer_by(now, |rig, pilot, size| match pilot {
            Some(pilot) => pilot.zoom(rig, notches, place, size),
            None => rig.zoom(notches, place, size),
        });
    }

    /// There is a pilot for a perspective camera in a scene.
    fn steer_by(&mut self, now: Duration, change: impl FnOnce(&mut Rig, Option<&Pilot>, UVec2)) {
        let has_depth = self.view().is_some_and(|view| !view.is_parallel);
        let (Some(rig), Some(home)) = (&mut self.rig, &self.home) else { return };
        let game = self.subject.game().filter(|_| has_depth);
        let pilot = game.and_then(|game| Surroundings::of(&game.scene)).and_then(Pilot::new);
        change(rig, pilot.as_ref(), self.full_size);
        pilot.inspect(|pilot| pilot.fit_range(rig, home, self.full_size));
        self.moving_until = now + SETTLING;
        self.layers.set_second(None);
    }

    pub fn reset(&mut self) {
        self.rig = self.home;
        self.show = None;
        self.subject.step(Step::Home);
        self.game_mut().into_iter().for_each(Game::restart);
        self.outdate();
    }

    /// Has the subject drawn again, since it has changed. This ends a comparison.
    pub fn outdate(&mut self) {
        self.drawn = None;
        self.layers.set_second(None);
    }

    pub fn game(&self) -> Option<&Game> {
        self.subject.game()
    }

    pub fn game_mut(&mut self) -> Option<&mut Game> {
        self.subject.game_mut()
    }

    pub fn view(&self) -> Option<Axes> {
        self.rig?.axes(self.full_size)
    }

    pub fn node_at(&mut self, pixel: UVec2) -> Result<Option<usize>> {
        self.subject.node_at(&self.shot(), pixel)
    }

    /// Moves through a capture's frame.
    pub fn step(&mut self, step: Step) {
        if self.subject.step(step) {
            self.outdate();
        }
    }

    pub fn status(&self) -> Option<String> {
        self.subject.status()
    }

    /// The next of the subject's views, and after the last one the picture.
    pub fn next_mode(&mut self) {
        self.step(Step::Surface);
        let modes = self.subject.modes();
        let at = modes.iter().position(|&mode| Some(mode) == self.show);
        self.show = modes.get(at.map_or(0, |at| at + 1)).copied();
        if self.show.is_some() {
            self.layers.set_second(None);
        }
    }

    /// Shows a layer. A comparison takes the subject's own camera and size, as its golden did.
    pub fn show_layer(&mut self, layer: Layer) -> Result<()> {
        if layer != Layer::First && !self.layers.is_comparing() {
            let second = self.subject.second()?;
            self.reset();
            self.layers.set_second(Some(second));
        }
        self.layers.shown = layer;
        Ok(())
    }

    /// The subject's account of a pixel, or else its value.
    pub fn explain(&mut self, at: UVec2) -> String {
        let shot = self.shot();
        let is_drawn = self.layers.shown != Layer::Second;
        match is_drawn.then(|| self.subject.explain(&shot, at)).flatten() {
            Some(story) => story.unwrap_or_else(|error| error.to_string()),
            None => self.layers.describe(at),
        }
    }

    /// Takes up changes to the subject's files, and says whether it did. A moved camera stays,
    /// unless the file's has changed.
    pub fn reload(&mut self, now: Duration) -> bool {
        let Some(loaded) = self.subject.reload(now) else { return false };
        self.load_error = loaded.as_ref().err().cloned();
        if loaded.is_ok() {
            if self.subject.rig() != self.home {
                self.home = self.subject.rig();
                self.rig = self.subject.rig();
            }
            if self.layers.is_comparing() {
                self.layers.set_second(self.subject.second().ok());
            }
            self.drawn = None;
        }
        loaded.is_ok()
    }

    pub fn take_warnings(&mut self) -> Vec<Error> {
        self.subject.take_warnings()
    }

    /// Draws if the picture is out of date, and says whether it did.
    pub fn refresh(&mut self, now: Duration) -> bool {
        let full = self.shot();
        let divisor = if now < self.moving_until { divisor(self.full_frame_time) } else { 1 };
        let shot = Shot { size: (full.size / divisor).max(UVec2::ONE), ..full };
        if self.drawn == Some(shot) || self.drawn == Some(full) {
            return false;
        }
        let start = Instant::now();
        let picture = self.subject.draw(&shot);
        self.drawn = Some(shot);
        self.frame_time = start.elapsed();
        if divisor == 1 {
            self.full_frame_time = self.frame_time;
        }
        self.draw_error = picture.as_ref().err().cloned();
        if let Ok(Diagram { picture, legend }) = picture {
            let size = dimensions(&picture);
            self.full_size = if size == shot.size { full.size } else { size };
            self.legend = legend;
            // A float scene meets a PNG golden at eight bits, as it does in a test.
            let is_coarser = self.rig.is_some() && self.layers.second_is_bytes();
            self.layers.set_first(if is_coarser { as_bytes(&picture) } else { picture });
        }
        true
    }

    /// Brings a coarse picture to its full resolution now.
    pub fn settle(&mut self) {
        self.moving_until = Duration::ZERO;
        self.refresh(Duration::ZERO);
    }

    fn shot(&self) -> Shot {
        let own = self.subject.size();
        let lens = self.rig.map(|rig| rig.lens);
        let size = match (self.room.filter(|_| !self.layers.is_comparing()), lens) {
            (Some(room), Some(lens)) if takes_any_shape(lens) => room,
            (Some(room), Some(_)) => fit_into(own, room),
            _ => own,
        };
        Shot { size, lens, show: self.show, time: self.time }
    }
}

fn takes_any_shape(lens: description::Camera) -> bool {
    matches!(
        lens,
        description::Camera::Perspective { .. }
            | description::Camera::Orthographic { .. }
            | description::Camera::GameMaker { aspect: None, .. }
    )
}

/// The largest size of this `shape` that fits the `room`.
pub(super) fn fit_into(shape: UVec2, room: UVec2) -> UVec2 {
    let scale = (room.as_dvec2() / shape.as_dvec2()).min_element();
    (shape.as_dvec2() * scale).round().as_uvec2().max(UVec2::ONE)
}

/// By how much each side shrinks while the camera moves.
fn divisor(full_frame: Duration) -> u32 {
    let slowness = full_frame.div_duration_f32(SMOOTH_FRAME);
    if slowness < 2.0 { 1 } else { (slowness.sqrt().ceil() as u32).min(COARSEST) }
}
