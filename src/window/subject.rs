//! What a window shows: the user's closure, picture files, or a scene.

use std::path::PathBuf;
use std::time::Duration;

use glam::UVec2;
use goldraster_judge::dimensions;

use super::frame::Frame;
use super::game::Game;
use super::rig::Rig;
use super::watch::Watch;
use crate::{Diagram, Error, Image, Result, Show, description};

/// Everything that decides a picture. While it stays the same, nothing is drawn.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Shot {
    pub size: UVec2,
    pub lens: Option<description::Camera>,
    pub show: Option<Show>,
    pub time: Duration,
}

/// A move through a capture's frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Step {
    Draw {
        is_forward: bool,
    },
    Pass {
        is_forward: bool,
    },
    /// To the next one.
    Surface,
    /// Back to the program's picture.
    Home,
}

pub(super) trait Subject {
    /// The size that it has of itself.
    fn size(&self) -> UVec2;

    /// Its own camera, if it has one to move.
    fn rig(&self) -> Option<Rig> {
        None
    }

    /// The picture, with a legend if it is one of the [`modes`](Self::modes).
    fn draw(&mut self, shot: &Shot) -> Result<Diagram>;

    /// The views that it has beside the picture.
    fn modes(&self) -> &'static [Show] {
        &[]
    }

    /// Takes a step, and says whether it is of the kind that can.
    fn step(&mut self, _: Step) -> bool {
        false
    }

    /// Where those steps have led.
    fn status(&self) -> Option<String> {
        None
    }

    /// How a pixel got its colour, if it can tell.
    fn explain(&mut self, _: &Shot, _: UVec2) -> Option<Result<String>> {
        None
    }

    /// The node that a pixel shows.
    fn node_at(&mut self, _: &Shot, _: UVec2) -> Result<Option<usize>> {
        Ok(None)
    }

    /// Its level, if it is a scene.
    fn game(&self) -> Option<&Game> {
        None
    }

    fn game_mut(&mut self) -> Option<&mut Game> {
        None
    }

    /// The picture to compare with.
    fn second(&self) -> Result<Image> {
        Err(Error::new("there is nothing to compare this picture with"))
    }

    /// What its picture and the second one are called.
    fn labels(&self) -> [String; 2] {
        ["picture".into(), "golden".into()]
    }

    /// Loads its files again if they have changed. After an error it is as it was.
    fn reload(&mut self, _now: Duration) -> Option<Result<()>> {
        None
    }

    /// What was amiss in those files, once.
    fn take_warnings(&mut self) -> Vec<Error> {
        Vec::new()
    }
}

pub(super) fn plain(picture: Image) -> Diagram {
    Diagram { picture, legend: Vec::new() }
}

/// A closure that draws each frame.
pub(super) struct Painter<F> {
    pub size: UVec2,
    pub draw: F,
}

impl<F: FnMut(&Frame) -> Result<Image>> Subject for Painter<F> {
    fn size(&self) -> UVec2 {
        self.size
    }

    fn rig(&self) -> Option<Rig> {
        Some(Rig::new(description::Camera::default(), self.size))
    }

    fn draw(&mut self, shot: &Shot) -> Result<Diagram> {
        let frame = Frame {
            width: shot.size.x,
            height: shot.size.y,
            camera: shot.lens.unwrap_or_default().fit(self.size, shot.size)?,
            seconds: shot.time.as_secs_f32(),
        };
        (self.draw)(&frame).map(plain)
    }
}

/// One picture file, or two to compare.
pub(super) struct Pictures {
    paths: Vec<PathBuf>,
    images: Vec<Image>,
    watch: Watch,
}

impl Pictures {
    pub fn open(paths: Vec<PathBuf>) -> Result<Self> {
        let mut watch = Watch::default();
        watch.follow(paths.iter().cloned());
        Ok(Self { images: paths.iter().map(Image::open).collect::<Result<_>>()?, paths, watch })
    }
}

impl Subject for Pictures {
    fn size(&self) -> UVec2 {
        dimensions(&self.images[0])
    }

    fn draw(&mut self, _: &Shot) -> Result<Diagram> {
        Ok(plain(self.images[0].clone()))
    }

    fn second(&self) -> Result<Image> {
        let none = || Error::new("there is no second picture").help("goldraster view A.png B.png");
        self.images.get(1).cloned().ok_or_else(none)
    }

    fn labels(&self) -> [String; 2] {
        [0, 1]
            .map(|at| self.paths.get(at).map(|path| path.display().to_string()).unwrap_or_default())
    }

    fn reload(&mut self, now: Duration) -> Option<Result<()>> {
        self.watch.has_changed(now).then(|| {
            self.images = self.paths.iter().map(Image::open).collect::<Result<_>>()?;
            Ok(())
        })
    }
}
