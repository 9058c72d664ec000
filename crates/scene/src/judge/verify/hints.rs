//! Finds the suspects that explain a failure.

use glam::Vec2;

use super::channel::Channel;
use super::picture::{Picture, count_nonzero};
use super::replay::Frame;
use super::suspects::{self, Suspect};
use super::trial::Trial;
use super::verification::{Hint, Verification};
use crate::scene::Mistake;
use crate::{Image, Result, Scene, Targets};
use goldraster_core::device::{Device, DeviceOptions, GpuModel};

/// How many suspects get a whole trial, after one picture of each has ranked them.
const FINALISTS: usize = 3;

/// A suspect must bring the frame nearer to the shot, and clear three quarters of the pixels that
/// are outside. Once one clears them all, those that do not are dropped.
pub(super) fn find<C: Channel>(
    trial: &Trial<C>,
    frame: &mut Frame,
    scene: Option<&Scene>,
    found: &Verification,
) -> Result<Vec<Hint>> {
    let (mut ranked, misfit) = (Vec::new(), trial.misfit(&Picture::new(found.expected.clone())));
    for suspect in suspects::all(found, scene) {
        // A mistake may make a frame that cannot be drawn, and then it is not the one.
        let picture = commit(&suspect, frame, scene, |frame| {
            let mut replayer = trial.replayer(frame);
            replayer.bug = suspect.bug;
            replayer.draw(suspect.variation)
        });
        ranked.extend(picture.map(|picture| (trial.misfit(&picture), suspect)));
    }
    ranked.retain(|(own, _)| *own < misfit);
    ranked.sort_by_key(|(own, _)| *own);
    let (mut hints, mut tried) = (Vec::new(), Vec::new());
    for (_, suspect) in ranked {
        if tried.len() < FINALISTS && !tried.contains(&suspect.cause) {
            tried.push(suspect.cause);
            let finding = commit(&suspect, frame, scene, |it| {
                let mut replayer = trial.replayer(it);
                replayer.bug = suspect.bug;
                trial.hold(&mut replayer, suspect.variation)
            })?;
            let unexplained_pixels = count_nonzero(&finding.excess);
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
        let picture = match (&mut own, scene) {
            (Some(own), _) => own(),
            (None, Some(scene)) if suspect.moves_only_output => with_surfaces_in_place(scene),
            _ => frame(),
        }?;
        Ok(suspect.retouches.iter().fold(picture, |picture, retouch| retouch.apply(picture)))
    })
}

/// Draws a scene, and leaves the variation's shift of vertices to its last pass.
fn with_surfaces_in_place(scene: &Scene) -> Result<Image> {
    let moved = Device::current().options();
    let mut targets = Targets::new();
    let model = GpuModel { vertex_shift: Vec2::ZERO, ..moved.model };
    let stage = Device::new(DeviceOptions { model, ..moved })?.run(|| scene.stage(&mut targets))?;
    let picture = stage.render(&mut targets)?.to_image();
    Ok(if scene.keeps_alpha() { picture } else { picture.opaque() })
}

/// Whether most of the pixels that are outside show what lies behind some node.
fn missing_part<C: Channel>(
    trial: &Trial<C>,
    scene: Option<&Scene>,
    found: &Verification,
) -> Result<Option<Hint>> {
    let Some(scene) = scene else { return Ok(None) };
    let (mut left, mut names) = (found.excess.clone(), Vec::new());
    for (node, count) in found.nodes.iter().take(FINALISTS) {
        let without = scene.with_mistake(Mistake::NoNode(node.index));
        let excess =
            trial.hold(&mut trial.replayer(&mut frame_of(&without)), GpuModel::default())?.excess;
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

/// Draws a scene again and again in the same memory.
pub(super) fn frame_of(scene: &Scene) -> impl FnMut() -> Result<Image> + Send {
    let mut targets = Targets::new();
    move || scene.render_on(&mut targets)
}
