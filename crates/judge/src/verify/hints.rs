//! Finds the suspects that explain a failure.
//!
//! Each round costs more for a suspect than the last, and has fewer: one picture of a [`Sample`],
//! one whole picture, a trial on the sample, and a whole trial. Only the last makes a hint.

use goldraster_base::Result;
use goldraster_core::Rect;

use super::channel::Channel;
use super::picture::{Picture, count_nonzero};
use super::replay::Replayer;
use super::sample::Sample;
use super::trial::Trial;
use super::usual_suspects;
use super::verification::{Hint, Verification};
use crate::difference::dimensions;
use crate::replayable::Replayable;
use crate::suspect::{Redraw, Suspect};

/// How many suspects may get a whole picture, and how many a whole trial.
const SHORTLIST: usize = 12;
const FINALISTS: usize = 3;

/// By how much a sample may overestimate what a suspect leaves: by a factor, and by a share of the
/// pixels outside.
const SAMPLING_FACTOR: f64 = 2.0;
const SAMPLING_SHARE: f64 = 0.05;

struct Inquiry<'a, C> {
    trial: &'a Trial<C>,
    frame: &'a dyn Replayable,
    found: &'a Verification,
    /// `None` if the frame can only be drawn whole.
    sample: Option<Sample<C>>,
}

/// A suspect must bring the frame nearer to the shot, and clear three quarters of the pixels that
/// are outside. Once one clears them all, those that do not are dropped.
pub(super) fn find<C: Channel>(
    trial: &Trial<C>,
    frame: &dyn Replayable,
    found: &Verification,
) -> Result<Vec<Hint>> {
    let sample = frame.draws_windows().then(|| Sample::new(trial, &found.excess));
    let inquiry = Inquiry { trial, frame, found, sample };
    let mut hints = Vec::new();
    let mut most = found.outside_pixels / 4;
    for Finalist { suspect, misfit } in inquiry.finalists() {
        // Rounding is always legal in bytes, so a picture that fits but for it needs no trial.
        let unexplained_pixels = match misfit == 0 && !found.shot.is_float() {
            true => 0,
            false if inquiry.may_leave_at_most(most, &suspect)? => {
                count_nonzero(&inquiry.excess_under(&suspect)?)
            }
            false => continue,
        };
        if unexplained_pixels == 0 {
            most = 0;
        }
        hints.push(Hint { cause: suspect.cause, message: suspect.message, unexplained_pixels });
    }
    hints.retain(|hint| hint.unexplained_pixels <= most);
    if hints.is_empty() {
        hints.extend(inquiry.missing_part()?);
    }
    Ok(hints)
}

struct Finalist<'a> {
    suspect: Suspect<'a>,
    misfit: u64,
}

impl<'a, C: Channel> Inquiry<'a, C> {
    /// The suspects that fit best, each of another cause. Of two that fit equally, the earlier wins.
    fn finalists(&self) -> Vec<Finalist<'a>> {
        let innocent_misfit = self.trial.misfit(&Picture::new(self.found.expected.clone()));
        let rank = |suspect: Suspect<'a>| {
            // A mistake may make a frame that cannot be drawn, and then it is not the one.
            let picture = self.replayer(&suspect).draw(Default::default()).ok()?;
            let misfit = self.trial.misfit(&picture);
            (misfit < innocent_misfit).then_some(Finalist { suspect, misfit })
        };
        let mut ranked: Vec<_> = self.shortlist().into_iter().filter_map(rank).collect();
        ranked.sort_by_key(|it| it.misfit);

        let mut finalists: Vec<Finalist> = Vec::new();
        for next in ranked {
            if finalists.iter().all(|earlier| earlier.suspect.cause != next.suspect.cause) {
                finalists.push(next);
            }
        }
        finalists.truncate(FINALISTS);
        finalists
    }

    /// The suspects that improve the sample at least half as much as the best does, in their order.
    fn shortlist(&self) -> Vec<Suspect<'a>> {
        let blamed: Vec<_> = self.found.nodes.iter().map(|(node, _)| node.index).collect();
        let mut suspects = usual_suspects::of_any_frame();
        suspects.extend(self.frame.suspects(&blamed));
        suspects.extend(usual_suspects::of_brightness(self.found).into_iter().flatten());
        let Some(sample) = &self.sample else { return suspects };

        let innocent_misfit = sample.misfit_of(&self.found.expected);
        if innocent_misfit == 0.0 {
            // Floats can be wrong by less than a misfit shows.
            return suspects;
        }
        let gain = |suspect: &Suspect<'a>| {
            let misfit = sample.misfit_under(suspect, self.redraw(suspect, Some(&sample.windows)));
            misfit.map_or(0.0, |misfit| innocent_misfit - misfit)
        };
        let gains: Vec<_> = suspects.iter().map(gain).collect();
        let mut best: Vec<_> = (0..gains.len()).filter(|&at| gains[at] > 0.0).collect();
        best.sort_by(|&a, &b| gains[b].total_cmp(&gains[a]));
        best.truncate(SHORTLIST);
        let is_listed = |at: usize| best.contains(&at) && 2.0 * gains[at] >= gains[best[0]];
        (0..).zip(suspects).filter_map(|(at, suspect)| is_listed(at).then_some(suspect)).collect()
    }

    /// Whether the sample leaves it possible that so few pixels are outside under a suspect.
    fn may_leave_at_most(&self, most: u64, suspect: &Suspect<'a>) -> Result<bool> {
        let Some(sample) = &self.sample else { return Ok(true) };
        let redraw = self.redraw(suspect, Some(&sample.windows));
        let slack = SAMPLING_SHARE * self.found.outside_pixels as f64;
        Ok(sample.unexplained_under(suspect, redraw)? <= SAMPLING_FACTOR * most as f64 + slack)
    }

    /// For each pixel, how many levels the shot is outside under a suspect.
    fn excess_under(&self, suspect: &Suspect<'a>) -> Result<Vec<u8>> {
        Ok(self.trial.hold(&mut self.replayer(suspect))?.excess)
    }

    fn replayer(&self, suspect: &Suspect<'a>) -> Replayer<'a, C> {
        self.trial.replayer(self.redraw(suspect, None), suspect.bug)
    }

    /// Draws the frame of a program that makes the suspect's mistake.
    fn redraw(&self, suspect: &Suspect<'a>, windows: Option<&[Rect]>) -> Redraw<'a> {
        let size = dimensions(&self.found.shot);
        let retouches = suspect.retouches.clone();
        let source = |&window| retouches.iter().rfold(window, |to, it| it.source(to, size));
        let sources: Option<Vec<_>> = windows.map(|all| all.iter().map(source).collect());
        let mut redraw = match (&suspect.frame, &sources) {
            (Some(own), _) => own(sources.as_deref()),
            (None, Some(sources)) => self.frame.redraw_windows(sources),
            (None, None) => self.frame.redraw(),
        };
        Box::new(move |device| {
            Ok(retouches.iter().fold(redraw(device)?, |picture, it| it.apply(picture)))
        })
    }

    /// Whether most of the pixels that are outside show what lies behind some node.
    fn missing_part(&self) -> Result<Option<Hint>> {
        let found = self.found;
        let mut left = found.excess.clone();
        let mut names = Vec::new();
        for (node, count) in found.nodes.iter().take(FINALISTS) {
            let Some(without) = self.frame.without(node.index) else { continue };
            if !self.may_clear(count / 2, &without)? {
                continue;
            }
            let excess = self.excess_under(&without)?;
            let rest: Vec<_> = left.iter().zip(excess).map(|(&a, b)| a.min(b)).collect();
            if count_nonzero(&left) - count_nonzero(&rest) > count / 2 {
                left = rest;
                names.push(node.to_string());
            }
        }
        let unexplained_pixels = count_nonzero(&left);
        Ok((unexplained_pixels <= found.outside_pixels / 2).then(|| Hint {
            cause: "missing_triangles",
            message: format!("some triangles of {} are missing", names.join(" and ")),
            unexplained_pixels,
        }))
    }

    /// Whether a suspect's picture is nearer to the shot, by half, at a fair part of so many of the
    /// pixels outside. A sample may miss a node altogether, so this takes the whole picture.
    fn may_clear(&self, least: u64, suspect: &Suspect<'a>) -> Result<bool> {
        let pictures = [
            self.replayer(suspect).draw(Default::default())?,
            Picture::new(self.found.expected.clone()),
        ];
        let is_nearer = |&pixel: &usize| {
            let [own, innocent] = pictures.each_ref().map(|it| self.trial.distance(it, pixel));
            own <= innocent / 2
        };
        let outside = (0..self.found.excess.len()).filter(|&pixel| self.found.excess[pixel] > 0);
        Ok(outside.filter(is_nearer).count() as u64 >= least / 2)
    }
}
