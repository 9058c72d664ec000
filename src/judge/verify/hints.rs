//! Finds the suspects that explain a failure.

use std::fmt;

use super::replay::Frame;
use super::suspects::{self, Suspect};
use super::trial::Trial;
use super::verification::count_outside;
use super::{Verification, frame_of};
use crate::{Result, Scene};

/// How many suspects get a whole trial, after one picture of each has ranked them.
const FINALISTS: usize = 3;

/// A mistake that would give the shot, or most of what is wrong with it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hint {
    /// A fixed name for its kind, such as `upside_down`. docs/verify.md lists them.
    pub cause: &'static str,
    /// The mistake, in words.
    pub message: String,
    /// How many pixels are still outside once it is allowed for.
    pub unexplained_pixels: u64,
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.unexplained_pixels {
            0 => write!(f, "{} (this explains every pixel)", self.message),
            left => write!(f, "{} (this explains all but {left})", self.message),
        }
    }
}

/// A suspect must bring the frame nearer to the shot, and clear three quarters of the pixels that
/// are outside. Once one clears them all, those that do not are dropped.
pub(super) fn find(
    trial: &Trial,
    frame: &mut Frame,
    scene: Option<&Scene>,
    found: &Verification,
) -> Result<Vec<Hint>> {
    let (mut ranked, misfit) = (Vec::new(), trial.misfit(&found.expected));
    for suspect in suspects::all(found, scene) {
        // A mistake may make a frame that cannot be drawn, and then it is not the one.
        let picture = commit(&suspect, frame, scene, |frame| trial.draw(frame, suspect.variation));
        ranked.extend(picture.map(|picture| (trial.misfit(&picture), suspect)));
    }
    ranked.retain(|(own, _)| *own < misfit);
    ranked.sort_by_key(|(own, _)| *own);
    let (mut hints, mut tried) = (Vec::new(), Vec::new());
    for (_, suspect) in ranked {
        if tried.len() < FINALISTS && !tried.contains(&suspect.cause) {
            tried.push(suspect.cause);
            let legal = commit(&suspect, frame, scene, |it| trial.legal(it, suspect.variation))?;
            let unexplained_pixels = count_outside(&trial.excess(&legal));
            hints.push(Hint { cause: suspect.cause, message: suspect.message, unexplained_pixels });
        }
    }
    let is_solved = hints.iter().any(|hint| hint.unexplained_pixels == 0);
    let most = if is_solved { 0 } else { found.outside_pixels / 4 };
    hints.retain(|hint| hint.unexplained_pixels <= most);
    if hints.is_empty() {
        hints.extend(missing_part(trial, scene, found)?);
    }
    Ok(hints)
}

/// Gives `work` the frame of a program that makes the suspect's mistake.
fn commit<R>(
    suspect: &Suspect,
    frame: &mut Frame,
    scene: Option<&Scene>,
    work: impl FnOnce(&mut Frame) -> R,
) -> R {
    let changed = scene.zip(suspect.mistake).map(|(scene, mistake)| scene.with_mistake(mistake));
    let mut own = changed.as_ref().map(frame_of);
    work(&mut || {
        let picture = own.as_mut().map_or_else(&mut *frame, |own| own())?;
        Ok(suspect.retouches.iter().fold(picture, |picture, retouch| retouch.apply(picture)))
    })
}

/// Whether most of the pixels that are outside show what lies behind some node.
fn missing_part(
    trial: &Trial,
    scene: Option<&Scene>,
    found: &Verification,
) -> Result<Option<Hint>> {
    let Some(scene) = scene else { return Ok(None) };
    let (mut left, mut names) = (found.excess.clone(), Vec::new());
    for (node, count) in found.nodes.iter().take(FINALISTS) {
        let without = scene.with_mistake(crate::scene::Mistake::NoNode(node.index));
        let excess = trial.excess(&trial.legal(&mut frame_of(&without), Default::default())?);
        let rest: Vec<_> = left.iter().zip(excess).map(|(&a, b)| a.min(b)).collect();
        if count_outside(&left) - count_outside(&rest) > count / 2 {
            left = rest;
            names.push(node.to_string());
        }
    }
    let unexplained_pixels = count_outside(&left);
    Ok((unexplained_pixels <= found.outside_pixels / 2).then(|| Hint {
        cause: "missing_triangles",
        message: format!("some triangles of {} are missing", names.join(" and ")),
        unexplained_pixels,
    }))
}
