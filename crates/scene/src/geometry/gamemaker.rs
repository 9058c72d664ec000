//! GameMaker's matrix functions, under their GML names.
//!
//! A matrix's `to_cols_array` is the GML array, and `matrix * vector` applies it. Angles are
//! degrees. Each result is worked out in doubles and rounded once.
//!
//! ```
//! use goldraster::gamemaker::matrix_build;
//! use goldraster::glam::{Vec3, vec3};
//!
//! let matrix = matrix_build(vec3(100.0, 50.0, 0.0), vec3(0.0, 0.0, 90.0), Vec3::ONE);
//! assert_eq!(matrix.transform_point3(Vec3::X), vec3(100.0, 49.0, 0.0));
//! ```

use glam::{DMat3, DVec3, Mat4, Vec3, Vec4};
use goldraster_base::{Error, Result};

use super::transform::{sin_cos_degrees, translated, turns};

/// Turns about y, then x, then z, each left-handed; then scales; then moves.
pub fn matrix_build(position: Vec3, rotation: Vec3, scale: Vec3) -> Mat4 {
    let [x, y, z] = turns(-rotation);
    translated(DMat3::from_diagonal(scale.as_dvec3()) * z * x * y, position)
}

/// The matrix that applies `first` and then `second`.
pub fn matrix_multiply(first: Mat4, second: Mat4) -> Mat4 {
    (second.as_dmat4() * first.as_dmat4()).as_mat4()
}

/// A view from `position` that looks along +z at `target`.
///
/// Where GameMaker gives NaN, because the two are equal or `up` lies along the line between them,
/// this gives an error.
pub fn matrix_build_lookat(position: Vec3, target: Vec3, up: Vec3) -> Result<Mat4> {
    let eye = position.as_dvec3();
    let forward = (target.as_dvec3() - eye).try_normalize().ok_or_else(|| {
        Error::new(format!("a camera at {position} cannot look at {target}"))
            .help("`position` and `target` must be different, finite points")
    })?;
    let right = up.as_dvec3().normalize_or_zero().cross(forward);
    if right.length() < 1e-7 {
        return Err(Error::new(format!("`up` is {up}, which is zero or along the camera's view"))
            .help("give an `up` that points across the view, such as [0, 0, -1] to look down y"));
    }
    let right = right.normalize();
    let row = |axis: DVec3| axis.extend(-eye.dot(axis)).as_vec4();
    Ok(Mat4::from_cols(row(right), row(forward.cross(right)), row(forward), Vec4::W).transpose())
}

/// A perspective from its vertical field of view. Negative arguments flip the picture.
///
/// Like the other projections, it is the identity if either of the first two arguments is 0 or
/// `near` equals `far`.
pub fn matrix_build_projection_perspective_fov(fov: f32, aspect: f32, near: f32, far: f32) -> Mat4 {
    if is_flat(fov, aspect, near, far) {
        return Mat4::IDENTITY;
    }
    let (sin, cos) = sin_cos_degrees(f64::from(fov) / 2.0);
    perspective(cos / sin / f64::from(aspect), cos / sin, near.into(), far.into())
}

/// A perspective from the size of its near plane.
pub fn matrix_build_projection_perspective(width: f32, height: f32, near: f32, far: f32) -> Mat4 {
    if is_flat(width, height, near, far) {
        return Mat4::IDENTITY;
    }
    let [width, height, near, far] = [width, height, near, far].map(f64::from);
    perspective(2.0 * near / width, 2.0 * near / height, near, far)
}

/// A parallel projection.
pub fn matrix_build_projection_ortho(width: f32, height: f32, near: f32, far: f32) -> Mat4 {
    if is_flat(width, height, near, far) {
        return Mat4::IDENTITY;
    }
    let [width, height, near, far] = [width, height, near, far].map(f64::from);
    let scale = DVec3::new(2.0 / width, 2.0 / height, 1.0 / (far - near));
    translated(DMat3::from_diagonal(scale), Vec3::new(0.0, 0.0, (near / (near - far)) as f32))
}

fn is_flat(first: f32, second: f32, near: f32, far: f32) -> bool {
    first == 0.0 || second == 0.0 || near == far
}

fn perspective(x_scale: f64, y_scale: f64, near: f64, far: f64) -> Mat4 {
    let z_scale = far / (far - near);
    Mat4::from_cols(
        Vec4::new(x_scale as f32, 0.0, 0.0, 0.0),
        Vec4::new(0.0, y_scale as f32, 0.0, 0.0),
        Vec4::new(0.0, 0.0, z_scale as f32, 1.0),
        Vec4::new(0.0, 0.0, (-near * z_scale) as f32, 0.0),
    )
}
