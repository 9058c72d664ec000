//! Fits a perspective camera's steps, and how near and far it sees, to the scene round it.

use glam::{DVec3, UVec2, Vec2, Vec3};
use goldraster_scene::scene::editing::Surroundings;

use super::rig::{Axes, Rig};

/// A surface is never taken to be nearer than this share of the scene's size, so that the camera
/// does not stall at a wall, but passes through.
const LEAST_CLEARANCE: f64 = 1.0 / 30.0;

/// A second's flight, in distances to the nearest surface.
const SPEED: f64 = 2.0;

/// The near plane lies within this share of that distance, so that not even a corner of a wide
/// picture cuts into the surface; but no nearer than this share of the least clearance.
const NEAR: f64 = 1.0 / 4.0;
const NEAREST: f64 = 1.0 / 64.0;

const FAR_MARGIN: f64 = 1.05;

pub(super) struct Pilot<'a> {
    scene: Surroundings<'a>,
    least_clearance: f64,
}

impl<'a> Pilot<'a> {
    pub fn new(scene: Surroundings<'a>) -> Option<Self> {
        let least_clearance = scene.size() * LEAST_CLEARANCE;
        least_clearance.is_normal().then_some(Self { scene, least_clearance })
    }

    /// Flies for so many seconds each way. The camera then orbits what it faces, if that is nearer.
    pub fn fly(&self, rig: &mut Rig, way: Vec3, size: UVec2) {
        let Some(view) = rig.axes(size) else { return };
        let stride = SPEED * self.clearance(view.eye);
        rig.fly(way * (stride / view.down.length()) as f32, size);
        let Some(view) = rig.axes(size) else { return };
        let faced = self.scene.ahead(view.eye, view.forward);
        self.focus(rig, if faced.is_finite() { faced } else { view.distance }, size);
    }

    /// Comes closer to what is at `place`, in steps that fit how near that is.
    pub fn zoom(&self, rig: &mut Rig, notches: f32, place: Vec2, size: UVec2) {
        let Some(view) = rig.axes(size) else { return };
        let sight = view.forward + view.across(place.as_dvec2() - 0.5) / view.distance;
        let met = self.scene.ahead(view.eye, sight);
        // The pivot keeps its depth while what is pointed at is not much nearer, as on one object.
        let is_apart =
            met.is_finite() && !(view.distance / 2.0..view.distance * 2.0).contains(&met);
        self.focus(rig, if is_apart { met } else { view.distance }, size);
        rig.zoom(notches, place, size);
    }

    /// Widens the range that the scene's `own` camera sees, if the scene would be cut.
    pub fn fit_range(&self, rig: &mut Rig, own: &Rig, size: UVec2) {
        let (Some(Axes { eye, .. }), Some(own)) = (rig.axes(size), own.lens.look()) else { return };
        let Some(look) = rig.lens.look_mut() else { return };
        let own_near = own.near.min(own.far);
        let own_far = own.near.max(own.far);
        let far = own_far.max((self.scene.farthest(eye) * FAR_MARGIN) as f32);
        let clear = (self.scene.nearest(eye) * NEAR).max(self.least_clearance * NEAREST);
        let near = (clear as f32).min(own_near * (far / own_far));
        [look.near, look.far] = if own.near < own.far { [near, far] } else { [far, near] };
    }

    fn focus(&self, rig: &mut Rig, distance: f64, size: UVec2) {
        let Some(view) = rig.axes(size) else { return };
        rig.refocus(distance.max(self.clearance(view.eye)), size);
    }

    fn clearance(&self, eye: DVec3) -> f64 {
        self.scene.nearest(eye).max(self.least_clearance)
    }
}
