//! Lays out a destroyed node's inventory around it.

use glam::{DVec2, Vec2};
use goldraster_base::{Error, Result, limits};

use super::node::LevelNode;
use super::state::Level;
use super::too_many::too_many_values;
use crate::Bounds;
use crate::description::Touch;

/// In radians. Turning by it, as a sunflower's seeds do, keeps neighbours evenly apart.
const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;
/// How many places within solid boxes one item passes over before it settles for one.
const TRIES: usize = 16;

impl Level {
    /// Refuses a spill that cannot be finished, before any of it is done.
    pub(super) fn check_spill(&self, owner: usize) -> Result<()> {
        let mut total = self.nodes.len() as u64;
        let mut values = self.inherited;
        for (preset, &count) in &self.nodes[owner].inventory {
            values = values.saturating_add(self.item(preset)?.weight() * u64::from(count));
            total += u64::from(count);
        }
        if total <= limits::NODES as u64 {
            return (values <= limits::INHERITED_VALUES as u64)
                .then_some(())
                .ok_or_else(too_many_values);
        }
        let title = self.title(owner);
        let most = limits::NODES;
        Err(Error::new(format!("{title} carries too much to spill: the limit is {most} nodes")))
    }

    /// Stands each item on a spiral around the owner, level with the bottom of its box.
    pub(super) fn spill(&mut self, owner: usize) -> Result<()> {
        let mut items = Vec::new();
        for (preset, count) in std::mem::take(&mut self.change(owner).inventory) {
            let body = self.upright_body(self.item(&preset)?);
            items.push((preset, count, body));
        }
        let width = |body: Bounds| (body.max - body.min).truncate().max_element();
        let owner_body = self.upright_body(&self.nodes[owner]);
        let widest = items.iter().map(|item| width(item.2)).fold(0.0, f32::max);
        let spacing = f64::from(widest.max(width(owner_body) / 4.0));
        let centre = self.up.upright(self.nodes[owner].position) + middle_of_base(owner_body);
        let mut spots = (0..).map(|spot| spiral(spot) * spacing).map(|spot| spot.as_vec2());

        let mut placed = Vec::new();
        for &(ref preset, count, body) in &items {
            for _ in 0..count {
                let place = |spot: Vec2| centre + spot.extend(0.0) - middle_of_base(body);
                let mut places = spots.by_ref().take(TRIES).map(place);
                let first = places.next().unwrap_or(centre);
                let mut places = [first].into_iter().chain(places);
                let is_free =
                    |&at: &_| self.is_free(Bounds { min: at + body.min, max: at + body.max });
                placed.push((preset, self.up.world(places.find(is_free).unwrap_or(first))));
            }
        }
        for (preset, position) in placed {
            // A spawned node is saved whole, so it needs no original.
            let item = self.spawn(preset, position)?;
            self.nodes[item].touch = Touch::Collect;
            self.nodes[item].is_solid = false;
        }
        Ok(())
    }

    fn upright_body(&self, node: &LevelNode) -> Bounds {
        self.up.upright_box(node.body.unwrap_or_default())
    }

    /// Whether no solid box is in the upper half of this one, which leaves out the floor.
    fn is_free(&self, mut upright: Bounds) -> bool {
        upright.min.z = upright.min.z.midpoint(upright.max.z);
        !self.overlapping(self.up.world_box(upright)).iter().any(|&at| self.nodes[at].is_solid)
    }
}

fn middle_of_base(body: Bounds) -> glam::Vec3 {
    body.min.midpoint(body.max).with_z(body.min.z)
}

fn spiral(spot: u32) -> DVec2 {
    let (sin, cos) = libm::sincos(f64::from(spot) * GOLDEN_ANGLE);
    DVec2::new(cos, sin) * (f64::from(spot) + 0.5).sqrt()
}
