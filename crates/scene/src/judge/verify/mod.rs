//! Whether a conforming GPU could have drawn a picture.
//!
//! The frame is drawn again and again (`replay`) with the errors that its `slack` allows. That
//! gives the `legal` colours of each pixel, which a shot is held against (`trial`). If it fails,
//! the usual `suspects` are put through the same trial, and those that fit become `hints`.

mod hints;
mod legal;
mod lines;
mod profile;
mod range;
mod readback;
mod replay;
mod retouch;
mod shot;
mod slack;
mod suspects;
mod trial;
mod verification;
mod wording;

use std::collections::BTreeMap;

pub use hints::Hint;
pub use profile::Profile;
pub use readback::Readback;
pub use verification::Verification;

use super::show::nodes_seen;
use crate::lanes::Variation;
use crate::{Image, Rect, Result, Scene, Targets};
use replay::{Frame, frame_of, in_bytes};
use trial::Trial;

/// Says whether a conforming GPU could have drawn a picture, with no threshold to tune.
///
/// ```
/// # std::env::set_current_dir("../..").unwrap();
/// use goldraster::{Scene, Verifier};
///
/// let scene = Scene::open("scenes/features/triangle.toml")?;
/// # let shot = scene.render()?;
/// // `shot` is the GPU's picture, from `Image::open_shot` or a `Readback`.
/// let found = Verifier::new().verify_scene(&scene, &shot)?;
/// assert!(found.conforms, "{found}");
/// # Ok::<(), goldraster::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Verifier {
    profile: Profile,
    ignore: Vec<Rect>,
    hints: bool,
}

impl Default for Verifier {
    fn default() -> Self {
        Self { profile: Profile::default(), ignore: Vec::new(), hints: true }
    }
}

impl Verifier {
    /// Judges every pixel by the portable profile, and looks for the cause of a failure.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets which GPUs count as conforming.
    #[must_use]
    pub fn profile(self, profile: Profile) -> Self {
        Self { profile, ..self }
    }

    /// Adds a region that is not judged, such as a frame counter.
    #[must_use]
    pub fn ignore(mut self, region: Rect) -> Self {
        self.ignore.push(region);
        self
    }

    /// Sets whether a failure's cause is looked for, which takes several times as long.
    #[must_use]
    pub fn hints(self, hints: bool) -> Self {
        Self { hints, ..self }
    }

    /// Holds `shot` against whatever `frame` draws, through any closures and any number of passes.
    ///
    /// `frame` is called a few dozen times, and must do the same each time: make its targets, draw
    /// them, and return the last one's picture. It runs on threads that imitate other GPUs, so it
    /// must not move its work to other [`Workers`](crate::Workers). Alpha is judged unless the
    /// shot is opaque; [`Image::opaque`] makes it so.
    ///
    /// # Errors
    /// Those of `frame`, a shot of another size, and an ignored region that is none or all of it.
    pub fn verify(
        &self,
        shot: &Image,
        mut frame: impl FnMut() -> Result<Image> + Send,
    ) -> Result<Verification> {
        self.run(shot, &mut frame, None)
    }

    /// Like [`verify`](Self::verify) for a scene, which lets it name nodes, lights and textures.
    /// Alpha is judged only if the scene keeps it.
    pub fn verify_scene(&self, scene: &Scene, shot: &Image) -> Result<Verification> {
        shot::check_fit(shot, scene.size())?;
        let shot = if scene.keeps_alpha() { shot.clone() } else { shot.clone().opaque() };
        self.run(&shot, &mut frame_of(scene), Some(scene))
    }

    fn run(&self, shot: &Image, frame: &mut Frame, scene: Option<&Scene>) -> Result<Verification> {
        replay::apart(|| {
            let trial = Trial::new(self, shot, scene.is_none_or(Scene::keeps_alpha))?;
            let finding = trial.hold(frame, Variation::default())?;
            let mut found = Verification::new(self.profile, &trial, finding);
            replay::adopt_everywhere(Variation::default());
            if trial.drops_alpha && scene.is_some() && !range::is_opaque(&in_bytes(frame()?)) {
                found.warnings.push("the shot has no alpha, so the scene's is not judged".into());
            }
            if let Some(scene) = scene.filter(|_| !found.conforms) {
                blame(&mut found, scene)?;
            }
            if self.hints && !found.conforms {
                found.hints = hints::find(&trial, frame, scene, &found)?;
            }
            Ok(found)
        })
    }
}

/// Counts the pixels outside by the node that should be seen there.
fn blame(found: &mut Verification, scene: &Scene) -> Result<()> {
    let seen = nodes_seen(&scene.stage(&mut Targets::new())?)?;
    let mut counts = BTreeMap::new();
    for (node, _) in seen.into_iter().zip(&found.excess).filter(|&(_, &levels)| levels > 0) {
        node.into_iter().for_each(|node| *counts.entry(node).or_insert(0) += 1);
    }
    found.nodes = counts.into_iter().map(|(node, count)| (scene.label(node), count)).collect();
    found.nodes.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    Ok(())
}
