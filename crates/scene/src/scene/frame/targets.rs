//! The targets that a scene's render targets are drawn in.

use std::collections::BTreeMap;

use goldraster_base::{Image, Result};
use goldraster_core::Target;

use super::draws::DrawList;

/// Memory for [`Scene::render_on`](crate::Scene::render_on) to draw in. Nothing in it affects the
/// next frame.
///
/// ```
/// # std::env::set_current_dir("../..").unwrap();
/// let scene = goldraster::Scene::open("scenes/features/triangle.toml")?;
/// let mut targets = goldraster::Targets::new();
/// for _ in 0..3 {
///     assert_eq!(scene.render_on(&mut targets)?, scene.render()?);
/// }
/// # Ok::<(), goldraster::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Targets {
    by_render_target: Vec<Option<Target>>,
    /// The last picture of each render target, whose memory serves again once its user has dropped it.
    pub(super) pictures: BTreeMap<usize, Image>,
}

impl Targets {
    /// Holds nothing until the first frame.
    pub fn new() -> Self {
        Self::default()
    }

    /// The targets of a pass, in order, cleared if it clears.
    pub(super) fn ready(&mut self, list: &DrawList) -> Result<Vec<&mut Target>> {
        for &(index, render_target) in list.targets.iter().filter(|_| list.clears) {
            let width = list.size.x;
            let height = list.size.y;
            let format = render_target.format;
            let samples = render_target.samples;
            let fits = |old: &Target| {
                (old.width(), old.height(), old.format(), old.samples())
                    == (width, height, format, samples)
            };
            self.by_render_target.resize_with(self.by_render_target.len().max(index + 1), || None);
            let slot = &mut self.by_render_target[index];
            let target = match slot.take().filter(fits) {
                Some(old) => slot.insert(old),
                None => slot.insert(Target::with_format(width, height, format, samples)?),
            };
            target.clear(render_target.clear, render_target.clear_depth);
        }
        let mut all: Vec<_> = self.by_render_target.iter_mut().map(Option::as_mut).collect();
        Ok(list.targets.iter().filter_map(|&(index, _)| all[index].take()).collect())
    }

    /// The target of a render target that this frame has cleared.
    pub(super) fn get(&mut self, render_target: usize) -> &mut Target {
        self.by_render_target[render_target]
            .as_mut()
            .expect("a render_target is cleared before it is used")
    }
}
