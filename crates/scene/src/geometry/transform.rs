//! Placing things in the world, with angles in degrees.

use glam::{DMat3, DMat4, DVec3, Mat3, Mat4, Vec3};

/// A node's world matrix: translate · rotate z · rotate y · rotate x · scale.
///
/// `rotation` is in degrees, and each turn is right-handed. Multiples of 90 are exact.
pub fn world_matrix(position: Vec3, rotation: Vec3, scale: Vec3) -> Mat4 {
    let [x, y, z] = turns(rotation);
    translated(z * y * x * DMat3::from_diagonal(scale.as_dvec3()), position)
}

/// What turns the normals of a mesh that `world` places: its inverse transpose up to a positive
/// scale, which a flattened mesh has too. Normalize what it gives.
pub fn normal_matrix(world: Mat4) -> Mat3 {
    let cofactors = cofactors(DMat3::from_mat4(world.as_dmat4()));
    let largest = cofactors.abs().to_cols_array().into_iter().fold(f64::MIN_POSITIVE, f64::max);
    (cofactors / largest).as_mat3()
}

/// The inverse transpose times the determinant's magnitude, which needs no division.
pub fn cofactors(linear: DMat3) -> DMat3 {
    let DMat3 { x_axis: x, y_axis: y, z_axis: z } = linear;
    let sign = if linear.determinant() < 0.0 { -1.0 } else { 1.0 };
    DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * sign
}

/// The right-handed turns about x, y and z.
pub(super) fn turns(degrees: Vec3) -> [DMat3; 3] {
    let [(sx, cx), (sy, cy), (sz, cz)] = degrees.as_dvec3().to_array().map(sin_cos_degrees);
    [
        DMat3::from_cols(DVec3::X, DVec3::new(0.0, cx, sx), DVec3::new(0.0, -sx, cx)),
        DMat3::from_cols(DVec3::new(cy, 0.0, -sy), DVec3::Y, DVec3::new(sy, 0.0, cy)),
        DMat3::from_cols(DVec3::new(cz, sz, 0.0), DVec3::new(-sz, cz, 0.0), DVec3::Z),
    ]
}

/// `linear` and then a move to `position`, rounded once.
pub(super) fn translated(linear: DMat3, position: Vec3) -> Mat4 {
    DMat4 { w_axis: position.as_dvec3().extend(1.0), ..DMat4::from_mat3(linear) }.as_mat4()
}

/// Sine and cosine, exact at multiples of 90 degrees.
pub(super) fn sin_cos_degrees(degrees: f64) -> (f64, f64) {
    let degrees = degrees % 360.0;
    let quarters = (degrees / 90.0).round();
    let (sin, cos) = libm::sincos((degrees - quarters * 90.0).to_radians());
    match (quarters as i32).rem_euclid(4) {
        0 => (sin, cos),
        1 => (cos, -sin),
        2 => (-sin, -cos),
        _ => (-cos, sin),
    }
}
