//! goldraster leaves a user's glam as it is, and `portable` does not depend on how it is built.

use std::mem::offset_of;
use std::process::Command;

use goldraster::glam::{DVec3, Mat4, Vec3, Vec4, vec2, vec3, vec4};
use goldraster::portable;

#[test]
fn a_users_struct_keeps_its_vec4_at_offset_16() {
    #[repr(C)]
    struct Uniforms {
        time: f32,
        color: Vec4,
    }
    assert_eq!([offset_of!(Uniforms, time), offset_of!(Uniforms, color)], [0, 16]);
}

#[test]
fn glam_is_asked_only_for_types() {
    let arguments = ["tree", "--offline", "--invert=glam", "--depth=0", "--format={f}"];
    let output = Command::new(env!("CARGO")).args(arguments).output().unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap().trim(), "f64,i32,i64,std,u32");
}

/// The numbers are from glam 0.34.4 with `scalar-math` and `libm`.
#[test]
fn the_stand_ins_give_the_bits_of_scalar_glam() {
    // Summed in pairs, as SSE2 and NEON do, this is 2 or 0.
    assert_eq!(portable::dot(vec4(1e8, 1.0, -1e8, 1.0), Vec4::ONE), 1.0);
    let cos = -0.801_143_6;
    let sin = 0.598_472_1;
    assert_eq!(portable::from_angle(2.5), vec2(cos, sin));
    assert_eq!(portable::to_angle(vec2(-0.3, 0.7)), 1.975_688_1);
    assert_eq!(portable::from_rotation_x(2.5).y_axis, vec4(0.0, cos, sin, 0.0));
    let turn = portable::from_axis_angle(vec3(0.6, 0.0, 0.8), 5.0);
    assert_eq!(turn.to_array(), [0.359_083_3, 0.0, 0.478_777_7, cos]);
    let turn = portable::from_axis_angle_f64(DVec3::Y, 5.0);
    assert_eq!(turn.to_array(), [0.0, 0.598_472_144_103_956_4, 0.0, -0.801_143_615_546_933_7]);
}

#[test]
fn a_rotation_about_an_axis_equals_that_of_its_quaternion() {
    let rotations =
        [portable::from_rotation_x, portable::from_rotation_y, portable::from_rotation_z];
    for (rotation, axis) in rotations.into_iter().zip(Vec3::AXES) {
        let expected = Mat4::from_quat(portable::from_axis_angle(axis, 0.9));
        assert!(rotation(0.9).abs_diff_eq(expected, 1e-6), "about {axis}");
    }
}
