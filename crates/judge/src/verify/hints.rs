//! Finds the suspects that explain a failure.

use goldraster_base::Result;

use super::channel::Channel;
use super::picture::{Picture, count_nonzero};
use super::replay::Replayer;
use super::trial::Trial;
use super::usual_suspects;
use super::verification::{Hint, Verification};
use crate::replayable::Replayable;
use crate::suspect::Suspect;

/// How many suspects get a whole trial, after one picture of each has ranked them.
const FINALISTS: usize = 3;

/// A suspect must bring the frame nearer to the shot, and clear three quarters of the pixels that
/// are outside. Once one clears them all, those that do not are dropped.
pub(super) fn find<C: Channel>(
    trial: &Trial<C>,
    frame: &dyn Replayable,
    found: &Verification,
) -> Result<Vec<Hint>> {
    let mut hints = Vec::new();
    for suspect in finalists(trial, frame, found) {
        let finding = trial.hold(&mut replayer_of(&suspect, trial, frame))?;
        let unexplained_pixels = count_nonzero(&finding.excess);
        hints.push(Hint { cause: suspect.cause, message: suspect.message, unexplained_pixels });
    }
    let is_solved = hints.iter().any(|hint| hint.unexplained_pixels == 0);
    let most = if is_solved { 0 } else { found.outside_pixels / 4 };
    hints.retain(|hint| hint.unexplained_pixels <= most);
    if hints.is_empty() {
        hints.extend(missing_part(trial, frame, found)?);
    }
    Ok(hints)
}

/// The suspects that fit best, each of another cause. Of two that fit equally, the earlier wins.
fn finalists<'a, C: Channel>(
    trial: &Trial<C>,
    frame: &'a dyn Replayable,
    found: &Verification,
) -> Vec<Suspect<'a>> {
    let blamed: Vec<_> = found.nodes.iter().map(|(node, _)| node.index).collect();
    let mut suspects = usual_suspects::of_any_frame();
    suspects.extend(frame.suspects(&blamed));
    suspects.extend(usual_suspects::of_brightness(found).into_iter().flatten());

    let innocent_misfit = trial.misfit(&Picture::new(found.expected.clone()));
    let rank = |suspect: Suspect<'a>| {
        // A mistake may make a frame that cannot be drawn, and then it is not the one.
        let picture = replayer_of(&suspect, trial, frame).draw(Default::default()).ok()?;
        let misfit = trial.misfit(&picture);
        (misfit < innocent_misfit).then_some((misfit, suspect))
    };
    let mut ranked: Vec<_> = suspects.into_iter().filter_map(rank).collect();
    ranked.sort_by_key(|&(misfit, _)| misfit);

    let mut finalists: Vec<Suspect> = Vec::new();
    for (_, suspect) in ranked {
        if finalists.iter().all(|earlier| earlier.cause != suspect.cause) {
            finalists.push(suspect);
        }
    }
    finalists.truncate(FINALISTS);
    finalists
}

/// Replays the frame of a program that makes the suspect's mistake.
fn replayer_of<'a, 'f: 'a, C: Channel>(
    suspect: &Suspect<'f>,
    trial: &'a Trial<C>,
    frame: &'f dyn Replayable,
) -> Replayer<'a, C> {
    let mut redraw = suspect.frame.as_ref().map_or_else(|| frame.redraw(), |own| own());
    let retouches = suspect.retouches.clone();
    let retouched = move |device: &_| {
        Ok(retouches.iter().fold(redraw(device)?, |picture, retouch| retouch.apply(picture)))
    };
    trial.replayer(Box::new(retouched), suspect.bug)
}

/// Whether most of the pixels that are outside show what lies behind some node.
fn missing_part<C: Channel>(
    trial: &Trial<C>,
    frame: &dyn Replayable,
    found: &Verification,
) -> Result<Option<Hint>> {
    let mut left = found.excess.clone();
    let mut names = Vec::new();
    for (node, count) in found.nodes.iter().take(FINALISTS) {
        let Some(without) = frame.without(node.index) else { continue };
        let excess = trial.hold(&mut trial.replayer(without, None))?.excess;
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
