//! Cameras: from the world to Direct3D's clip space, where y is up and 0 ≤ z ≤ w.

use glam::{DVec4, Mat4, Vec2, Vec3, Vec4};
use goldraster_base::{Error, Result};
use goldraster_core::Winding;

use super::gamemaker::{
    matrix_build_lookat, matrix_build_projection_ortho, matrix_build_projection_perspective_fov,
};
use super::{Bounds, Mesh};

/// How far in front of depth 0 GameMaker puts a room's camera.
const ROOM_DISTANCE: f32 = 16_000.0;

/// A view and a projection. Angles are degrees, and `aspect` is width over height.
///
/// ```
/// use goldraster::Camera;
/// use goldraster::glam::{Vec3, Vec4};
///
/// let camera = Camera::perspective(Vec3::Z, Vec3::ZERO, Vec3::Y, 60.0, 16.0 / 9.0, 0.1, 100.0)?;
/// let target = camera.projection * camera.view * Vec4::W;
/// assert_eq!((target.x, target.y, target.w), (0.0, 0.0, 1.0));
/// # Ok::<(), goldraster::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// From the world to the camera's own space.
    pub view: Mat4,
    /// From there to clip space: x right, y up, 0 ≤ z ≤ w.
    pub projection: Mat4,
    /// Where the camera is in the world.
    pub eye: Vec3,
    /// How a triangle that faces the camera is wound in the picture.
    pub front: Winding,
}

impl Camera {
    /// Leaves positions as they are, for meshes that are already in clip space.
    pub const IDENTITY: Self = Self {
        view: Mat4::IDENTITY,
        projection: Mat4::IDENTITY,
        eye: Vec3::ZERO,
        front: Winding::CounterClockwise,
    };

    /// A GameMaker room's camera: x right, y down, smaller z nearer. It sees the rectangle of
    /// `size` whose top-left corner is `position`.
    pub fn pixel(position: Vec2, size: Vec2) -> Result<Self> {
        require(position.is_finite(), "position", position, "finite")?;
        require(size.is_finite() && size.x != 0.0 && size.y != 0.0, "size", size, NOT_ZERO)?;
        let eye = (position.as_dvec2() + size.as_dvec2() / 2.0).as_vec2().extend(-ROOM_DISTANCE);
        let projection = matrix_build_projection_ortho(size.x, size.y, 1.0, 2.0 * ROOM_DISTANCE);
        Self::gamemaker(Mat4::from_translation(-eye), projection).standing_at(eye)
    }

    /// A right-handed perspective with the vertical field of view `fov`. A `near` above `far`
    /// reverses depth.
    pub fn perspective(
        position: Vec3,
        target: Vec3,
        up: Vec3,
        fov: f32,
        aspect: f32,
        near: f32,
        far: f32,
    ) -> Result<Self> {
        require(fov > 0.0 && fov < 180.0, "fov", fov, "between 0 and 180 degrees")?;
        require(near > 0.0, "near", near, "above 0")?;
        require(far > 0.0, "far", far, "above 0")?;
        check_frustum(aspect, near, far)?;
        let projection = matrix_build_projection_perspective_fov(fov, aspect, near, far);
        Self::right_handed(position, target, up, projection)
    }

    /// A right-handed parallel projection that sees `height` units from bottom to top.
    pub fn orthographic(
        position: Vec3,
        target: Vec3,
        up: Vec3,
        height: f32,
        aspect: f32,
        near: f32,
        far: f32,
    ) -> Result<Self> {
        require(height.is_normal(), "height", height, NOT_ZERO)?;
        check_frustum(aspect, near, far)?;
        let projection = matrix_build_projection_ortho(height * aspect, height, near, far);
        Self::right_handed(position, target, up, projection)
    }

    /// The matrices that a program passed to its GPU. They may be singular; if `view` is, the eye
    /// is the origin.
    pub fn from_matrices(view: Mat4, projection: Mat4) -> Self {
        let eye = view.as_dmat4().inverse_or_zero().w_axis.truncate().as_vec3();
        let eye = if eye.is_finite() { eye } else { Vec3::ZERO };
        Self { view, projection, eye, front: Winding::CounterClockwise }
    }

    /// The matrices given to a GameMaker camera, whose clip y points down.
    pub fn gamemaker(view: Mat4, projection: Mat4) -> Self {
        let projection = Mat4::from_scale(Vec3::new(1.0, -1.0, 1.0)) * projection;
        Self { front: Winding::Clockwise, ..Self::from_matrices(view, projection) }
    }

    /// A GameMaker camera, from the arguments of `matrix_build_lookat` and
    /// `matrix_build_projection_perspective_fov`, negative ones included.
    pub fn gamemaker_perspective(
        position: Vec3,
        target: Vec3,
        up: Vec3,
        fov: f32,
        aspect: f32,
        near: f32,
        far: f32,
    ) -> Result<Self> {
        require(fov != 0.0 && fov.abs() < 180.0, "fov", fov, "between -180 and 180, and not 0")?;
        check_frustum(aspect, near, far)?;
        let projection = matrix_build_projection_perspective_fov(fov, aspect, near, far);
        Self::gamemaker(matrix_build_lookat(position, target, up)?, projection)
            .standing_at(position)
    }

    /// From the space of a mesh that `world` places to clip space, rounded once.
    pub fn to_clip(&self, world: Mat4) -> Mat4 {
        (self.projection.as_dmat4() * self.view.as_dmat4() * world.as_dmat4()).as_mat4()
    }

    /// Whether `mesh`, placed by `world`, might touch a pixel. When this is false, leaving the mesh
    /// out changes no picture of any size.
    pub fn may_see(&self, mesh: &Mesh, world: Mat4) -> bool {
        // Lines and points reach 0.7 pixels past their vertices, and a viewport may be 1 pixel wide.
        let reach = if mesh.topology().has_faces() { 1.0 } else { 2.5 };
        self.may_see_box(mesh.bounds(), world, reach)
    }

    /// The same for whatever lies in a box, and reaches so many half viewports from the middle.
    pub(crate) fn may_see_box(&self, bounds: Bounds, world: Mat4, reach: f64) -> bool {
        let planes = [
            DVec4::new(1.0, 0.0, 0.0, reach),
            DVec4::new(-1.0, 0.0, 0.0, reach),
            DVec4::new(0.0, 1.0, 0.0, reach),
            DVec4::new(0.0, -1.0, 0.0, reach),
            DVec4::new(0.0, 0.0, 1.0, 0.0),
            DVec4::new(0.0, 0.0, -1.0, 1.0),
        ];
        let [projection, view, world] = [self.projection, self.view, world].map(|m| m.as_dmat4());
        let to_clip = projection * view * world;
        let corners = bounds.corners().map(|corner| to_clip * corner.as_dvec3().extend(1.0));
        // More than a shader's floats can stray, in whatever order it multiplies.
        let farthest = bounds.min.abs().max(bounds.max.abs()).as_dvec3().extend(1.0);
        let rounding = projection.abs() * view.abs() * world.abs() * farthest * 2e-6 + 1e-30;
        !planes.iter().any(|plane| {
            corners.iter().all(|&corner| plane.dot(corner) < -plane.abs().dot(rounding))
        })
    }

    /// From a projection that looks along +z, as GameMaker's do.
    fn right_handed(position: Vec3, target: Vec3, up: Vec3, projection: Mat4) -> Result<Self> {
        let half_turn = Mat4::from_diagonal(Vec4::new(-1.0, 1.0, -1.0, 1.0));
        let view = half_turn * matrix_build_lookat(position, target, up)?;
        let projection = Mat4 { z_axis: -projection.z_axis, ..projection };
        Self::from_matrices(view, projection).standing_at(position)
    }

    /// Sets the eye exactly, and refuses matrices that have overflowed.
    fn standing_at(self, eye: Vec3) -> Result<Self> {
        if self.view.is_finite() && self.projection.is_finite() {
            return Ok(Self { eye, ..self });
        }
        Err(Error::new("the camera's numbers are too large or too small to make its matrices"))
    }
}

const NOT_ZERO: &str = "finite and not 0";

fn check_frustum(aspect: f32, near: f32, far: f32) -> Result<()> {
    require(aspect.is_normal(), "aspect", aspect, NOT_ZERO)?;
    require(near.is_finite(), "near", near, "finite")?;
    require(far.is_finite() && far != near, "far", far, "finite and differ from `near`")
}

fn require(holds: bool, name: &str, value: impl std::fmt::Display, rule: &str) -> Result<()> {
    if holds {
        return Ok(());
    }
    Err(Error::new(format!("the camera's `{name}` is {value}, but it must be {rule}")))
}
