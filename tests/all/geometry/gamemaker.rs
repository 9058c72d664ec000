use goldraster::gamemaker::*;
use goldraster::glam::{Mat4, Vec3, vec3};

#[test]
fn matrix_build_turns_about_y_x_z_and_then_scales() {
    let matrix = matrix_build(vec3(0.0, 0.0, 10.0), Vec3::splat(90.0), vec3(1.0, 10.0, 100.0));
    // About y (-3, 2, 1); about x (-3, 1, -2); about z (1, 3, -2).
    assert_eq!(matrix.project_point3(vec3(1.0, 2.0, 3.0)), vec3(1.0, 30.0, -190.0));
}

#[test]
fn matrix_multiply_applies_its_first_argument_first() {
    let product =
        matrix_multiply(Mat4::from_translation(Vec3::X), Mat4::from_scale(Vec3::splat(2.0)));
    assert_eq!(product.project_point3(Vec3::ZERO), Vec3::X * 2.0);
}

#[test]
fn a_room_s_view_only_moves() {
    let eye = vec3(683.0, 384.0, -16000.0);
    let view = matrix_build_lookat(eye, eye.with_z(0.0), Vec3::Y).unwrap();
    assert_eq!(view, Mat4::from_translation(-eye));
}

#[test]
fn projections_take_their_corners_to_the_corners_of_clip_space() {
    let by_size = matrix_build_projection_perspective(4.0, 2.0, 1.0, 5.0);
    assert!(
        matrix_build_projection_perspective_fov(90.0, 2.0, 1.0, 5.0).abs_diff_eq(by_size, 1e-7)
    );
    assert_eq!(by_size.project_point3(vec3(2.0, 1.0, 1.0)), vec3(1.0, 1.0, 0.0));
    assert_eq!(by_size.project_point3(vec3(10.0, 5.0, 5.0)), Vec3::ONE);
    let ortho = matrix_build_projection_ortho(4.0, -2.0, 1.0, 5.0);
    assert_eq!(ortho.project_point3(vec3(2.0, -1.0, 5.0)), Vec3::ONE);
    assert_eq!(matrix_build_projection_ortho(0.0, 2.0, 1.0, 5.0), Mat4::IDENTITY);
    assert_eq!(matrix_build_projection_perspective(1.0, 1.0, 5.0, 5.0), Mat4::IDENTITY);
}
