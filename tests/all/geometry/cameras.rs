use goldraster::glam::{Mat4, Vec2, Vec3, vec2, vec3};
use goldraster::{Camera, Mesh, Topology, Winding, world_matrix};
use proptest::prelude::*;

#[track_caller]
fn assert_shows(camera: Camera, point: Vec3, expected: Vec3) {
    let shown = (camera.projection * camera.view).project_point3(point);
    assert!(shown.abs_diff_eq(expected, 1e-6), "{shown} is not {expected}");
}

fn perspective(fov: f32, near: f32, far: f32) -> goldraster::Result<Camera> {
    Camera::perspective(Vec3::Z, Vec3::ZERO, Vec3::Y, fov, 2.0, near, far)
}

#[test]
fn a_pixel_camera_is_a_gamemaker_room() {
    let camera = Camera::pixel(vec2(10.0, 20.0), vec2(640.0, 360.0)).unwrap();
    assert_shows(camera, vec3(10.0, 20.0, -15999.0), vec3(-1.0, 1.0, 0.0));
    assert_shows(camera, vec3(650.0, 380.0, 16000.0), vec3(1.0, -1.0, 1.0));
    assert_eq!(camera.front, Winding::Clockwise);
}

#[test]
fn depth_runs_from_near_to_far_either_way() {
    let near_corner = vec3(2.0, 1.0, 0.0);
    let far_corner = vec3(-8.0, -4.0, -3.0);
    assert_shows(perspective(90.0, 1.0, 4.0).unwrap(), near_corner, vec3(1.0, 1.0, 0.0));
    assert_shows(perspective(90.0, 1.0, 4.0).unwrap(), far_corner, vec3(-1.0, -1.0, 1.0));
    assert_shows(perspective(90.0, 4.0, 1.0).unwrap(), near_corner, Vec3::ONE);
    let camera = Camera::orthographic(Vec3::X, Vec3::ZERO, Vec3::Y, 2.0, 2.0, 1.0, 5.0).unwrap();
    assert_shows(camera, vec3(-1.0, 1.0, -2.0), vec3(1.0, 1.0, 0.25));
}

#[test]
fn a_gamemaker_camera_is_upright_with_negative_arguments() {
    let camera = |s: f32| {
        Camera::gamemaker_perspective(-Vec3::X, Vec3::ZERO, Vec3::Z, s * 90.0, s, 1.0, 9.0)
    };
    assert_shows(camera(1.0).unwrap(), vec3(0.0, 1.0, 1.0), vec3(1.0, -1.0, 0.0));
    assert_shows(camera(-1.0).unwrap(), vec3(0.0, 1.0, 1.0), vec3(1.0, 1.0, 0.0));
}

#[test]
fn degenerate_cameras_are_errors_but_singular_matrices_are_not() {
    let look = |target, up| Camera::perspective(Vec3::ZERO, target, up, 60.0, 1.0, 1.0, 2.0);
    let cases = [
        (perspective(180.0, 1.0, 2.0), "`fov`"),
        (perspective(f32::NAN, 1.0, 2.0), "`fov`"),
        (perspective(60.0, 0.0, 2.0), "`near`"),
        (perspective(60.0, 2.0, 2.0), "`far`"),
        (perspective(1e-44, 1.0, 2.0), "too small"),
        (look(Vec3::ZERO, Vec3::Y), "cannot look at"),
        (look(-Vec3::Y, Vec3::Y), "`up`"),
        (look(Vec3::X, Vec3::NAN), "`up`"),
        (Camera::pixel(Vec2::ZERO, Vec2::X), "`size`"),
    ];
    for (camera, expected) in cases {
        assert!(
            camera.as_ref().is_err_and(|error| error.message().contains(expected)),
            "{camera:?}"
        );
    }
    assert_eq!(Camera::from_matrices(Mat4::ZERO, Mat4::ZERO).eye, Vec3::ZERO);
    assert_eq!(Camera::from_matrices(Mat4::from_translation(Vec3::X), Mat4::ZERO).eye, -Vec3::X);
}

#[test]
fn nodes_turn_about_x_then_y_then_z_and_quarter_turns_are_exact() {
    let world = world_matrix(vec3(0.0, 0.0, 10.0), vec3(90.0, -270.0, 450.0), vec3(1.0, 2.0, 3.0));
    // Scaled (1, 2, 3); about x (1, -3, 2); about y (2, -3, -1); about z (3, 2, -1).
    assert_eq!(world.project_point3(Vec3::ONE), vec3(3.0, 2.0, 9.0));
}

#[test]
fn meshes_out_of_view_are_culled_but_points_that_may_reach_in_are_not() {
    let camera = perspective(90.0, 1.0, 10.0).unwrap();
    let cube = Mesh::cube();
    let sees = |x, y, z| camera.may_see(&cube, Mat4::from_translation(vec3(x, y, z)));
    assert!(sees(0.0, 0.0, 0.0) && sees(12.0, 0.0, -4.0));
    assert!(!sees(14.0, 0.0, -4.0) && !sees(0.0, -8.0, -4.0));
    assert!(!sees(0.0, 0.0, 1.5) && !sees(0.0, 0.0, -10.5));
    let point = Mesh::builder([vec3(2.0, 0.0, 0.5)]).topology(Topology::Points).build().unwrap();
    assert!(Camera::IDENTITY.may_see(&point, Mat4::IDENTITY));
}

proptest! {
    #![proptest_config(crate::seeded(256))]

    #[test]
    fn a_vertex_that_floats_put_in_view_is_never_culled(
        offset in prop::array::uniform3(-1e6f32..1e6),
        rotation in prop::array::uniform3(0f32..360.0),
    ) {
        // Far from the origin and on the view's very edge, rounding decides what is inside.
        let eye = Vec3::from(offset);
        let camera = Camera::perspective(eye, eye - Vec3::Z, Vec3::Y, 90.0, 1.0, 0.1, 9.0).unwrap();
        let world = world_matrix(eye + vec3(2.0, 0.0, -2.0), rotation.into(), Vec3::splat(0.01));
        let mesh = Mesh::builder([Vec3::X; 3]).build().unwrap();
        let Camera { view, projection, .. } = camera;
        let vertex = Vec3::X.extend(1.0);
        for clip in [projection * view * world * vertex, projection * (view * (world * vertex))] {
            prop_assert!(clip.x > clip.w || camera.may_see(&mesh, world));
        }
    }
}
