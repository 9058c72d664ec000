//! Walk mode: the keys move a body through the level, and the camera goes with it.

use glam::{Vec2, Vec3};
use goldraster_scene::scene::editing;

use super::Game;
use crate::window::rig::Axes;
use crate::{Bounds, Level, LevelNode, Result};

/// The share of a body's height at which its eyes are.
const EYES: f32 = 0.9;
/// In the body's own widths a second.
const SPEED: f32 = 5.0;

impl Game {
    /// Takes the level's player for a body, or else makes one where the camera is. If the camera
    /// is to look out of it, returns how far that must move, and the level way to face.
    pub fn start_walking(&mut self, view: &Axes) -> Result<Option<(Vec3, Vec3)>> {
        let up = editing::up(self.scene.level());
        let ahead = up.world(up.on_ground(view.forward.as_vec3()).extend(0.0));
        let Some(player) = self.scene.level().player() else {
            self.walker = Some(self.scene.play(|level| add_stand_in(level, view))?);
            return Ok((!view.is_parallel).then_some((Vec3::ZERO, ahead)));
        };
        self.walker = Some(player);
        if view.is_parallel || editing::has_mesh(&self.scene, player) {
            return Ok(None);
        }
        let Bounds { min, max } = up.upright_box(self.body(player));
        let eyes = up.world(min.midpoint(max).with_z(min.z + (max.z - min.z) * EYES));
        Ok(Some((eyes - view.eye.as_vec3(), ahead)))
    }

    pub fn stop_walking(&mut self) -> Result<()> {
        let stand_in = self.walker.take().filter(|_| self.scene.level().player().is_none());
        self.scene.play(|level| stand_in.map_or(Ok(()), |node| level.set_visible(node, false)))
    }

    /// Walks to the right and forwards, for so many seconds each. Returns how far the body went,
    /// and what happened on the way.
    pub fn walk(&mut self, way: Vec2, view: &Axes) -> Result<(Vec3, Option<String>)> {
        let Some(walker) = self.walker else { return Ok((Vec3::ZERO, None)) };
        let up = editing::up(self.scene.level());
        let from = self.scene.level().nodes()[walker].position;
        let [right, forward, top] = [view.right, view.forward, -view.down]
            .map(|way| up.on_ground(way.normalize().as_vec3()));
        // From straight above, forwards is up the picture.
        let forward = if forward.length() > 0.01 { forward } else { top };
        let by = way.x * right.normalize_or_zero() + way.y * forward.normalize_or_zero();
        let body = self.body(walker);
        let speed = SPEED * up.on_ground(body.max - body.min).max_element();
        let events = self.scene.play(|level| level.walk(walker, by * speed))?;
        Ok((self.scene.level().nodes()[walker].position - from, self.tell(&events)))
    }

    /// A line on the walk, while there is one.
    pub fn walk_status(&self) -> Option<String> {
        let inventory = &self.scene.level().nodes()[self.walker?].inventory;
        let items = inventory.iter().map(|(item, count)| format!("   {item}: {count}"));
        Some(format!("walking; G stops{}", items.collect::<String>()))
    }

    fn body(&self, node: usize) -> Bounds {
        self.scene.level().nodes()[node].bounds().unwrap_or_default()
    }
}

/// A level's units are unknown, so the body takes its size from the view.
fn add_stand_in(level: &mut Level, view: &Axes) -> Result<usize> {
    let up = editing::up(level);
    let (position, width, [low, high]) = if view.is_parallel {
        let width = view.down.length() as f32 / 24.0;
        let middle = (view.eye + view.forward * view.distance).as_vec3();
        let middle = if up.is_room { middle.with_z(0.0) } else { middle };
        (middle, width, up.room_height().unwrap_or([0.0, 3.0 * width]))
    } else {
        let eye = view.eye.as_vec3();
        let drop = up.upright(eye).z - ground_below(level, eye).unwrap_or(0.0);
        let drop = if drop > 0.0 { drop } else { view.distance as f32 / 4.0 };
        (eye, drop / 3.0, [-drop, drop / EYES - drop])
    };
    let half = Vec2::splat(width / 2.0);
    let body = up.world_box(Bounds { min: (-half).extend(low), max: half.extend(high) });
    editing::add_body(level, position, body)
}

/// The height of the highest solid top under a point.
fn ground_below(level: &Level, point: Vec3) -> Option<f32> {
    let up = editing::up(level);
    let top = up.upright(point);
    let column = up.world_box(Bounds { min: top.with_z(f32::MIN), max: top });
    let nodes = level.overlapping(column).into_iter().map(|node| &level.nodes()[node]);
    let solids = nodes.filter(|node| node.is_solid).filter_map(LevelNode::bounds);
    solids.map(|solid| up.upright_box(solid).max.z).filter(|&z| z < top.z).reduce(f32::max)
}
