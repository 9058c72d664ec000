//! 1×1 views, and the two ways of drawing one.

mod batched;
mod hierarchy;
mod literal;
mod split;
#[cfg(test)]
mod tests;

use glam::Vec3;

use super::BakeMethod;
use super::world::World;
use crate::Result;
use batched::Batched;
pub(super) use hierarchy::Hierarchy;
use literal::Literal;

/// A back counts as this much deeper than it is, so that of two faces that lie back to back a view
/// sees the one that is turned to it.
const BACK_DEPTH: f32 = 1.0 + 1.0 / (1 << 14) as f32;

/// A camera with one pixel.
#[derive(Clone, Copy, Debug)]
pub(super) struct View {
    pub origin: Vec3,
    /// Of unit length.
    pub direction: Vec3,
    /// The depth of the far plane.
    pub reach: f32,
}

/// What a view's pixel shows.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sight {
    pub triangle: u32,
    pub weights: Vec3,
}

impl View {
    #[inline(always)]
    pub fn along(origin: Vec3, direction: Vec3) -> Self {
        Self { origin, direction, reach: f32::MAX }
    }

    /// Stops just short, so that the surface that `target` lies on is not in the way.
    #[inline(always)]
    pub fn between(origin: Vec3, target: Vec3) -> Self {
        let distance = origin.distance(target).max(f32::MIN_POSITIVE);
        Self { origin, direction: (target - origin) * distance.recip(), reach: distance * 0.9999 }
    }
}

/// Draws view after view on one thread, and counts them.
pub(super) struct Eye<'a> {
    drawer: Drawer<'a>,
    views: u64,
}

enum Drawer<'a> {
    Batched(Box<Batched<'a>>),
    Literal(Box<Literal<'a>>),
}

impl<'a> Eye<'a> {
    pub fn new(world: &'a World, hierarchy: &'a Hierarchy, method: BakeMethod) -> Self {
        let drawer = match method {
            BakeMethod::Batched => Drawer::Batched(Box::new(Batched::new(world, hierarchy))),
            BakeMethod::Literal => Drawer::Literal(Box::new(Literal::new(world, hierarchy))),
        };
        Self { drawer, views: 0 }
    }

    /// The nearest surface; of several at one depth, the last.
    #[inline(always)]
    pub fn see(&mut self, view: &View) -> Option<Sight> {
        self.draw::<false>(view)
    }

    /// Whether the view shows nothing: the shadow test.
    #[inline(always)]
    pub fn is_clear(&mut self, view: &View) -> bool {
        self.draw::<true>(view).is_none()
    }

    #[inline(always)]
    fn draw<const ANY: bool>(&mut self, view: &View) -> Option<Sight> {
        self.views += 1;
        match &mut self.drawer {
            Drawer::Batched(batched) => batched.draw::<ANY>(view),
            Drawer::Literal(literal) => literal.draw(view),
        }
    }

    /// How many views it drew, unless the pipeline refused one.
    pub fn finish(self) -> Result<u64> {
        match self.drawer {
            Drawer::Batched(_) => Ok(self.views),
            Drawer::Literal(literal) => literal.outcome.map(|()| self.views),
        }
    }
}
