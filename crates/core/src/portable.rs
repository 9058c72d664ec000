//! Stand-ins for functions of glam whose last bits depend on the CPU, the platform or its features.
//!
//! Each gives everywhere what glam gives with its features `scalar-math` and `libm`. For the rest of
//! what `Vec4`, `Mat4` and `Quat` do, go through `DVec4`, `DMat4` and `DQuat`, which are never SIMD.
//! Angles are radians.
//!
//! ```
//! # use goldraster_core as goldraster;
//! use goldraster::glam::{Mat4, Vec3};
//! use goldraster::portable;
//!
//! let world = Mat4::from_translation(Vec3::X) * portable::from_rotation_y(0.5);
//! let back = world.as_dmat4().inverse().as_mat4();
//! assert!((back * world).abs_diff_eq(Mat4::IDENTITY, 1e-6));
//! ```

#![expect(clippy::disallowed_types, reason = "making a `Quat` is portable")]

use glam::{DQuat, DVec3, Mat4, Quat, Vec2, Vec3, Vec4, vec4};

/// `Vec4::dot`, summed from x on.
#[inline(always)]
pub fn dot(a: Vec4, b: Vec4) -> f32 {
    a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w
}

/// `Vec2::from_angle`: the cosine and the sine.
pub fn from_angle(angle: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(angle);
    Vec2::new(cos, sin)
}

/// `Vec2::to_angle`: from +x towards +y, within -π to π.
pub fn to_angle(direction: Vec2) -> f32 {
    libm::atan2f(direction.y, direction.x)
}

/// `Mat4::from_rotation_x`.
pub fn from_rotation_x(angle: f32) -> Mat4 {
    let (sin, cos) = libm::sincosf(angle);
    Mat4::from_cols(Vec4::X, vec4(0.0, cos, sin, 0.0), vec4(0.0, -sin, cos, 0.0), Vec4::W)
}

/// `Mat4::from_rotation_y`.
pub fn from_rotation_y(angle: f32) -> Mat4 {
    let (sin, cos) = libm::sincosf(angle);
    Mat4::from_cols(vec4(cos, 0.0, -sin, 0.0), Vec4::Y, vec4(sin, 0.0, cos, 0.0), Vec4::W)
}

/// `Mat4::from_rotation_z`.
pub fn from_rotation_z(angle: f32) -> Mat4 {
    let (sin, cos) = libm::sincosf(angle);
    Mat4::from_cols(vec4(cos, sin, 0.0, 0.0), vec4(-sin, cos, 0.0, 0.0), Vec4::Z, Vec4::W)
}

/// `Quat::from_axis_angle`, about a unit `axis`. Apply it with `Mat4::from_quat`.
pub fn from_axis_angle(axis: Vec3, angle: f32) -> Quat {
    let (sin, cos) = libm::sincosf(angle * 0.5);
    Quat::from_vec4((axis * sin).extend(cos))
}

/// `DQuat::from_axis_angle`, about a unit `axis`.
pub fn from_axis_angle_f64(axis: DVec3, angle: f64) -> DQuat {
    let (sin, cos) = libm::sincos(angle * 0.5);
    DQuat::from_vec4((axis * sin).extend(cos))
}
