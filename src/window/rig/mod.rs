//! Camera motion, for every kind of camera that a scene can have.
//!
//! Directions come from the camera's own matrices, so a drag to the right moves things to the right
//! whether the camera is left- or right-handed, mirrored or upside down.

use glam::{DAffine3, DMat4, DQuat, DVec2, DVec3, Mat4, UVec2, Vec2, Vec3};

use crate::description::Camera;
use crate::portable::from_axis_angle_f64;

/// Radians for a drag across the picture's height.
const TURN: f64 = 3.0;
/// How near to straight up or down a turn may bring the view, in radians.
const POLE: f64 = 0.02;
/// One notch of the wheel.
const ZOOM_STEP: f64 = 0.85;
/// The narrowest and the widest field of view that keys reach, in degrees.
const FOVS: [f32; 2] = [5.0, 140.0];

/// Moves a camera. Drags and places are shares of the picture, with y down.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Rig {
    pub lens: Camera,
    /// The size that a pixel camera sees unless it has one of its own.
    written: UVec2,
    /// What the camera orbits.
    pivot: DVec3,
}

/// The view at the pivot, in the world.
pub(super) struct Axes {
    pub eye: DVec3,
    /// From one edge of the picture to the other.
    pub right: DVec3,
    pub down: DVec3,
    /// Of length 1.
    pub forward: DVec3,
    pub distance: f64,
    pub is_parallel: bool,
}

impl Rig {
    pub fn new(lens: Camera, written: UVec2) -> Self {
        let mut rig = Self { lens, written, pivot: DVec3::ZERO };
        rig.pivot = match (rig.lens.look().map(|look| look.target), lens.fit(written, written)) {
            (Some(target), _) => Vec3::from(target).as_dvec3(),
            (None, Ok(camera)) => guess_pivot(&camera),
            (None, Err(_)) => DVec3::ZERO,
        };
        rig
    }

    /// Turns the scene about the pivot, so that its near side follows the drag. 2D scenes pan.
    pub fn orbit(&mut self, drag: Vec2, size: UVec2) {
        self.turn(drag, size, |rig, _| rig.pivot);
    }

    /// Turns the camera where it stands, towards the drag. 2D scenes pan.
    pub fn look_around(&mut self, drag: Vec2, size: UVec2) {
        self.turn(drag, size, |_, axes| axes.eye);
    }

    /// Slides the camera, so that what is as far away as the pivot follows the drag exactly.
    pub fn pan(&mut self, drag: Vec2, size: UVec2) {
        self.change(size, |rig, axes| rig.slide(-axes.across(drag.as_dvec2())));
    }

    /// Comes closer to what is at `place`, and keeps it there.
    pub fn zoom(&mut self, notches: f32, place: Vec2, size: UVec2) {
        let factor = libm::pow(ZOOM_STEP, notches.into());
        self.change(size, |rig, axes| {
            rig.slide(axes.across(place.as_dvec2() - 0.5) * (1.0 - factor));
            if axes.is_parallel { rig.widen(factor as f32) } else { rig.approach(factor, axes) }
        });
    }

    /// Moves right, up and forwards; by 1, as far as the picture is high at the pivot. Forwards is
    /// up the picture for a parallel projection, where nothing would come closer.
    pub fn fly(&mut self, way: Vec3, size: UVec2) {
        self.change(size, |rig, axes| {
            let way = way.as_dvec3();
            let up = -axes.down.normalize();
            let forward = if axes.is_parallel { up } else { axes.forward };
            let way = way.x * axes.right.normalize() + way.y * up + way.z * forward;
            rig.slide(way * axes.down.length());
        });
    }

    /// Turns the camera where it stands, to look along `direction`.
    pub fn face(&mut self, direction: DVec3, size: UVec2) {
        self.change(size, |rig, axes| {
            let turn = DQuat::from_rotation_arc(axes.forward, direction.normalize_or(axes.forward));
            rig.carry(DAffine3::from_rotation_translation(turn, axes.eye - turn * axes.eye));
        });
    }

    /// Moves the pivot along the line of sight, to this distance. The picture stays as it is.
    pub fn refocus(&mut self, distance: f64, size: UVec2) {
        self.change(size, |rig, axes| rig.pivot_at(axes.eye + axes.forward * distance));
    }

    /// Widens the field of view, and gives the new one; `None` if the camera is not given by one.
    pub fn widen_view(&mut self, degrees: f32) -> Option<f32> {
        let (Camera::Perspective { fov, .. } | Camera::GameMaker { fov, .. }) = &mut self.lens
        else {
            return None;
        };
        *fov = (fov.abs() + degrees).clamp(FOVS[0], FOVS[1]).copysign(*fov);
        Some(fov.abs())
    }

    /// Makes a change, unless the camera is singular or would become so.
    fn change(&mut self, size: UVec2, change: impl FnOnce(&mut Self, &Axes)) {
        let mut changed = *self;
        if let Some(axes) = self.axes(size) {
            change(&mut changed, &axes);
        }
        if changed.axes(size).is_some() {
            *self = changed;
        }
    }

    pub fn axes(&self, size: UVec2) -> Option<Axes> {
        let camera = self.lens.fit(self.written, size).ok()?;
        let to_clip = to_clip(&camera);
        let to_world = to_clip.try_inverse()?;
        let depth = to_clip.project_point3(self.pivot).z;
        let point = |x, y| to_world.project_point3(DVec3::new(x, y, depth));
        let eye = camera.eye.as_dvec3();
        let axes = Axes {
            eye,
            right: point(1.0, 0.0) - point(-1.0, 0.0),
            down: point(0.0, -1.0) - point(0.0, 1.0),
            forward: (self.pivot - eye).try_normalize()?,
            distance: self.pivot.distance(eye),
            is_parallel: to_clip.row(3).truncate() == DVec3::ZERO,
        };
        axes.right.cross(axes.down).try_normalize().map(|_| axes)
    }

    fn turn(&mut self, drag: Vec2, size: UVec2, centre: impl Fn(&Self, &Axes) -> DVec3) {
        if self.is_flat(size) {
            return self.pan(drag, size);
        }
        let angles = (drag * size.as_vec2()).as_dvec2() / f64::from(size.y) * TURN;
        self.change(size, |rig, axes| {
            let up = rig
                .lens
                .look()
                .map_or(guess_up(axes), |look| Vec3::from(look.up).as_dvec3().normalize());
            let side = axes.forward.cross(up).normalize();
            // A positive turn about `side` takes the view towards `up`.
            let climb = angles.y * side.cross(axes.forward).dot(axes.down).signum();
            let from_up = libm::acos(axes.forward.dot(up).clamp(-1.0, 1.0));
            let room = |angle: f64| (angle - POLE).max(0.0);
            let climb = climb.clamp(-room(std::f64::consts::PI - from_up), room(from_up));
            let swing = angles.x * up.cross(axes.forward).dot(axes.right).signum();
            let turn = from_axis_angle_f64(up, swing) * from_axis_angle_f64(side, climb);
            let centre = centre(rig, axes);
            rig.carry(DAffine3::from_rotation_translation(turn, centre - turn * centre));
        });
    }

    /// Whether this looks straight along z without perspective, as a room's camera does.
    fn is_flat(&self, size: UVec2) -> bool {
        let along_z = |axes: Axes| axes.is_parallel && axes.right.z == 0.0 && axes.down.z == 0.0;
        self.lens.look().is_none() && self.axes(size).is_some_and(along_z)
    }

    pub fn slide(&mut self, by: DVec3) {
        self.carry(DAffine3::from_translation(by));
    }

    /// Moves the camera and its pivot as one.
    fn carry(&mut self, motion: DAffine3) {
        let moved = |point| motion.transform_point3(Vec3::from(point).as_dvec3()).as_vec3();
        self.pivot = motion.transform_point3(self.pivot);
        match &mut self.lens {
            Camera::Pixel { position, .. } => {
                *position = moved([position[0], position[1], 0.0]).truncate().into();
            }
            Camera::Matrices { view, .. } | Camera::GameMakerMatrices { view, .. } => {
                let old = Mat4::from_cols_array(view).as_dmat4();
                *view = (old * DMat4::from(motion.inverse())).as_mat4().to_cols_array();
            }
            Camera::Perspective { look, .. }
            | Camera::Orthographic { look, .. }
            | Camera::GameMaker { look, .. } => {
                look.position = moved(look.position).into();
                look.target = moved(look.target).into();
            }
        }
    }

    /// Scales the camera's distance from the pivot.
    fn approach(&mut self, factor: f64, axes: &Axes) {
        let pivot = self.pivot;
        self.slide(axes.forward * axes.distance * (1.0 - factor));
        self.pivot_at(pivot);
    }

    fn pivot_at(&mut self, pivot: DVec3) {
        self.pivot = pivot;
        if let Some(look) = self.lens.look_mut() {
            look.target = pivot.as_vec3().into();
        }
    }

    /// Scales what a parallel projection sees, about its middle.
    fn widen(&mut self, factor: f32) {
        match &mut self.lens {
            Camera::Pixel { position, size } => {
                let old = size.map_or(self.written.as_vec2(), Vec2::from);
                *position = (Vec2::from(*position) + old * (1.0 - factor) / 2.0).into();
                *size = Some((old * factor).into());
            }
            Camera::Orthographic { height, .. } => *height *= factor,
            Camera::Matrices { projection, .. } | Camera::GameMakerMatrices { projection, .. } => {
                let shrink = Mat4::from_scale(Vec2::splat(1.0 / factor).extend(1.0));
                *projection = (shrink * Mat4::from_cols_array(projection)).to_cols_array();
            }
            Camera::Perspective { .. } | Camera::GameMaker { .. } => {}
        }
    }
}

impl Axes {
    pub fn across(&self, share: DVec2) -> DVec3 {
        self.right * share.x + self.down * share.y
    }
}

fn to_clip(camera: &crate::Camera) -> DMat4 {
    camera.projection.as_dmat4() * camera.view.as_dmat4()
}

/// Matrices name no target. This takes the point on the line of sight that is nearest to the
/// world's origin, or else one well inside the range of depths.
fn guess_pivot(camera: &crate::Camera) -> DVec3 {
    let to_clip = to_clip(camera);
    let to_world = to_clip.inverse_or_zero();
    let [a, b] = [0.02, 0.98].map(|z| to_world.project_point3(DVec3::new(0.0, 0.0, z)));
    let eye = camera.eye.as_dvec3();
    let (near, far) = if a.distance(eye) < b.distance(eye) { (a, b) } else { (b, a) };
    let sight = (far - near).normalize_or_zero();
    let nearest = near - sight * near.dot(sight);
    let is_seen = (nearest - near).dot(sight) > 0.0 && to_clip.project_point3(nearest).z < 1.0;
    if is_seen && nearest.distance(eye) > 1e-6 { nearest } else { far }
}

/// Nor do they name an up. This takes the world's axis that stands upright in the picture.
fn guess_up(axes: &Axes) -> DVec3 {
    let right = axes.right.normalize();
    let down = axes.down.normalize();
    let uprightness = |axis: &DVec3| axis.dot(down).abs() - 4.0 * axis.dot(right).abs();
    DVec3::AXES.into_iter().max_by(|a, b| uprightness(a).total_cmp(&uprightness(b))).unwrap_or(down)
}

#[cfg(test)]
mod tests;
