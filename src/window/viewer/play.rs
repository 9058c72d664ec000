//! The viewer's part in a level: linking, firing and walking.

use glam::{Vec2, Vec3};
use goldraster_scene::scene::editing;

use super::state::Viewer;
use crate::window::game::{Chart, Game};
use crate::window::input::Play;
use crate::{Error, Result};

impl Viewer<'_> {
    pub(super) fn play(&mut self, play: Play) {
        let news = match play {
            Play::Link => self.link(),
            Play::ToggleLinks => {
                self.linking.is_shown = Some(!self.shows_links());
                self.linking.start = None;
                self.game().map(|_| None)
            }
            Play::Fire => {
                self.fire().map(|news| news.or(Some("there is nothing to fire here".into())))
            }
            Play::ToggleWalk => self.toggle_walk().map(|()| None),
            Play::Save => self.game().and_then(Game::save).map(Some),
        };
        self.report(news);
    }

    /// Fires what is under the pointer, or else explains the pixel.
    pub(super) fn click(&mut self) {
        match self.is_playable().then(|| self.fire()) {
            None | Some(Ok(None)) => self.explain(),
            Some(news) => self.report(news),
        }
    }

    pub(super) fn is_walking(&self) -> bool {
        self.stage.game().is_some_and(|game| game.walker.is_some())
    }

    /// Walks to the right and forwards, for so many seconds each.
    pub(super) fn walk(&mut self, way: Vec2) {
        let Some(view) = self.stage.view() else { return };
        let news = self.game().and_then(|game| game.walk(way, &view)).map(|(moved, news)| {
            self.follow(moved);
            news
        });
        self.report(news);
    }

    /// After a reload the nodes have new numbers, and the player is back at its start.
    pub(super) fn start_again(&mut self, was_walking: bool) {
        self.linking.start = None;
        let news = self.stage.game_mut().map(|game| std::mem::take(&mut game.news));
        news.into_iter().flatten().for_each(|text| self.notify(text));
        if was_walking {
            if self.stage.game().is_some_and(|game| game.scene.level().player().is_some()) {
                self.stage.reset();
            }
            self.play(Play::ToggleWalk);
        }
    }

    /// Esc ends one thing at a time, and the window last.
    pub(super) fn close(&mut self) {
        if self.linking.start.take().is_some() || self.reading.take().is_some() {
            return;
        }
        let is_unsaved = self.stage.game().is_some_and(Game::has_unsaved_links);
        if self.is_walking() {
            self.play(Play::ToggleWalk);
        } else if is_unsaved && !std::mem::replace(&mut self.linking.is_warned, true) {
            self.notify("there are unsaved links: Ctrl+S saves them, and Esc again quits".into());
        } else {
            self.is_closed = true;
        }
    }

    /// The lines that the level adds to the bottom of the window.
    pub(super) fn play_status(&self) -> Option<String> {
        let game = self.stage.game()?;
        let start = self.linking.start.map(|node| editing::title(game.scene.level(), node));
        let linking =
            start.map(|start| format!("L on another node links {start} to it; Esc stops"));
        linking.or(game.walk_status())
    }

    pub(super) fn paint_links(&mut self) {
        let placed = self.placement();
        let pending = self.linking.start.map(|it| (it, self.pointer));
        let game = self.stage.game().filter(|_| self.is_playable() && self.shows_links());
        if let Some(chart) = game.and_then(|game| Chart::new(&game.scene, placed)) {
            chart.paint(&mut self.canvas, pending);
        }
    }

    fn link(&mut self) -> Result<Option<String>> {
        let Some(node) = self.pointed_at()? else {
            return Ok(Some(
                "point at a node to link it; K marks those that cannot be seen".into(),
            ));
        };
        self.game()?.check_linkable(node)?;
        self.linking.is_warned = false;
        match self.linking.start.take() {
            Some(start) if start == node => {}
            Some(start) => return self.game()?.toggle_link([start, node]).map(Some),
            None => (self.linking.start, self.linking.is_shown) = (Some(node), Some(true)),
        }
        Ok(None)
    }

    fn fire(&mut self) -> Result<Option<String>> {
        let Some(node) = self.pointed_at()? else { return Ok(None) };
        let news = self.game()?.set_off(node);
        if !matches!(news, Ok(None)) {
            self.stage.outdate();
        }
        news
    }

    fn toggle_walk(&mut self) -> Result<()> {
        if self.is_walking() {
            return self.game()?.stop_walking();
        }
        self.game()?;
        let view = self.stage.view().ok_or_else(|| Error::new("this camera cannot be moved"))?;
        if let Some((to_eyes, ahead)) = self.game()?.start_walking(&view)? {
            self.follow(to_eyes);
            self.steer(|rig, size| rig.face(ahead.as_dvec3(), size));
        }
        Ok(())
    }

    fn follow(&mut self, by: Vec3) {
        self.steer(|rig, _| rig.slide(by.as_dvec3()));
        self.stage.outdate();
    }

    fn pointed_at(&mut self) -> Result<Option<usize>> {
        self.stage.settle();
        let placed = self.placement();
        let pointer = self.pointer;
        let shows_links = self.shows_links();
        let chart = Chart::new(&self.game()?.scene, placed).filter(|_| shows_links);
        match (chart.and_then(|chart| chart.mark_at(pointer)), placed.pixel(pointer)) {
            (None, Some(pixel)) => self.stage.node_at(pixel),
            (marked, _) => Ok(marked),
        }
    }

    fn shows_links(&self) -> bool {
        let has_links =
            |game: &Game| game.scene.level().nodes().iter().any(|n| !n.links.is_empty());
        self.linking.is_shown.unwrap_or_else(|| self.stage.game().is_some_and(has_links))
    }

    /// While the user studies pixels, the level keeps out of the way.
    fn is_playable(&self) -> bool {
        let is_studied = self.loupe.is_magnified() || self.stage.layers.is_comparing();
        self.stage.game().is_some() && !is_studied
    }

    fn game(&mut self) -> Result<&mut Game> {
        self.stage.game_mut().ok_or_else(|| Error::new("only a scene has nodes to play with"))
    }

    fn report(&mut self, news: Result<Option<String>>) {
        if let Some(text) = news.unwrap_or_else(|error| Some(error.to_string())) {
            self.notify(text);
        }
    }
}
