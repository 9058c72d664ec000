//! What a viewer knows, and the steps that its actions share.

use std::path::PathBuf;
use std::time::Duration;

use glam::{UVec2, Vec2, uvec2};

use crate::window::canvas::Canvas;
use crate::window::input::Controls;
use crate::window::loupe::{Loupe, Placement};
use crate::window::rig::Rig;
use crate::window::stage::{Stage, fit_into};

/// A window opens no larger than this, and a picture smaller than `TINY` opens magnified.
const LARGEST_OPENING: UVec2 = uvec2(1920, 1080);
const TINY: u32 = 128;
pub(super) const NOTICE_TIME: Duration = Duration::from_secs(3);

/// What the user is doing with the links.
#[derive(Default)]
pub(super) struct Linking {
    /// Until the user chooses, they are shown if there are any.
    pub is_shown: Option<bool>,
    /// The node that the next link starts from.
    pub start: Option<usize>,
    /// Whether the user has been told that closing would lose links.
    pub is_warned: bool,
}

/// Text for the terminal.
#[derive(Default)]
pub struct Printed {
    pub results: String,
    pub messages: String,
}

pub(in crate::window) struct Viewer<'a> {
    pub(super) name: String,
    pub stage: Stage<'a>,
    pub(super) controls: Controls,
    pub(super) loupe: Loupe,
    pub(super) linking: Linking,
    /// `None` if there is no animation.
    pub(super) is_playing: Option<bool>,
    pub screenshots: PathBuf,
    pub(super) now: Duration,
    pub(super) window: UVec2,
    pub(super) pointer: Vec2,
    /// The open panel's text, and the pixel that it is about.
    pub(super) reading: Option<(String, Option<UVec2>)>,
    /// How many lines down that has been scrolled.
    pub(super) scrolled: f32,
    /// A short message, and when it goes.
    pub(super) notice: Option<(String, Duration)>,
    /// The bottom line and the error, as they are on the canvas.
    pub(super) status: String,
    pub(super) error: Option<String>,
    pub canvas: Canvas,
    pub printed: Printed,
    pub is_closed: bool,
}

impl<'a> Viewer<'a> {
    pub fn new(name: String, stage: Stage<'a>, is_animated: bool) -> Self {
        Self {
            name,
            window: opening_size(stage.shown_size()),
            stage,
            controls: Controls::default(),
            loupe: Loupe::default(),
            linking: Linking::default(),
            is_playing: is_animated.then_some(true),
            screenshots: PathBuf::new(),
            now: Duration::ZERO,
            pointer: Vec2::ZERO,
            reading: None,
            scrolled: 0.0,
            notice: None,
            status: String::new(),
            error: None,
            canvas: Canvas::default(),
            printed: Printed::default(),
            is_closed: false,
        }
    }

    pub fn size(&self) -> UVec2 {
        self.window
    }

    pub(super) fn placement(&self) -> Placement {
        self.loupe.place(self.window, self.stage.shown_size())
    }

    pub(super) fn steer(&mut self, change: impl FnOnce(&mut Rig, UVec2)) {
        self.stage.steer(self.now, change);
    }

    pub(super) fn explain(&mut self) {
        self.scrolled = 0.0;
        self.stage.settle();
        self.reading =
            self.placement().pixel(self.pointer).map(|at| (self.stage.explain(at), Some(at)));
        if let Some((story, _)) = &self.reading {
            self.printed.results += &format!("{}\n", story.trim_end());
        }
    }

    pub(super) fn notify(&mut self, text: String) {
        self.printed.messages += &format!("{text}\n");
        self.notice = Some((text, self.now + NOTICE_TIME));
    }
}

fn opening_size(picture: UVec2) -> UVec2 {
    match picture.max_element() {
        longest @ ..TINY => picture * (4 * TINY / longest),
        _ if picture.cmple(LARGEST_OPENING).all() => picture,
        _ => fit_into(picture, LARGEST_OPENING),
    }
}
