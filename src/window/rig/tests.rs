//! What each motion does to points in the picture, for every kind of camera.

use glam::{UVec2, Vec2, Vec3, uvec2, vec2, vec3};

use super::Rig;
use crate::description::{Camera, Look};

const SIZE: UVec2 = uvec2(400, 300);
const LOOK: Look = Look { far: 100.0, ..Look::new([3.0, 2.0, 4.0], [0.0; 3]) };

/// Cameras that look at the origin: right- and left-handed, mirrored, and as bare matrices.
fn solid_rigs() -> Vec<Rig> {
    let z_up = Look { up: [0.0, 0.0, -1.0], ..LOOK };
    let lenses = [
        Camera::Perspective { look: LOOK, fov: 60.0 },
        Camera::Perspective { look: Look { near: 100.0, far: 0.1, ..LOOK }, fov: 60.0 },
        Camera::Orthographic { look: LOOK, height: 5.0 },
        Camera::GameMaker { look: LOOK, fov: 60.0, aspect: None },
        Camera::GameMaker { look: z_up, fov: -60.0, aspect: Some(-1.3) },
    ];
    let both = |lens: Camera| [lens, as_matrices(lens)];
    lenses.into_iter().flat_map(both).map(|lens| Rig::new(lens, SIZE)).collect()
}

fn as_matrices(camera: Camera) -> Camera {
    let fitted = camera.fit(SIZE, SIZE).unwrap();
    let [view, projection] = [fitted.view, fitted.projection].map(|it| it.to_cols_array());
    Camera::Matrices { view, projection }
}

fn flat_rigs() -> [Rig; 2] {
    let room = Camera::Pixel { position: [-200.0, -150.0], size: None };
    [room, as_matrices(room)].map(|lens| Rig::new(lens, SIZE))
}

fn camera(rig: &Rig) -> crate::Camera {
    rig.lens.fit(SIZE, SIZE).unwrap()
}

/// Where a point is in the picture, from 0 to 1 with y down.
fn seen(rig: &Rig, point: Vec3) -> Vec2 {
    let clip = (camera(rig).projection * camera(rig).view).project_point3(point);
    vec2(clip.x, -clip.y) / 2.0 + 0.5
}

#[track_caller]
fn assert_near(found: Vec2, expected: Vec2) {
    assert!(found.abs_diff_eq(expected, 1e-3), "{found} is not {expected}");
}

#[test]
fn an_orbit_keeps_the_target_and_its_distance_while_the_near_side_follows_the_drag() {
    for mut rig in solid_rigs() {
        rig.orbit(vec2(0.05, -0.05), SIZE);
        assert_near(seen(&rig, Vec3::ZERO), vec2(0.5, 0.5));
        assert!((camera(&rig).eye.length() - Vec3::from(LOOK.position).length()).abs() < 1e-3);
        let near_side = seen(&rig, Vec3::from(LOOK.position) * 0.2);
        assert!(near_side.x > 0.51 && near_side.y < 0.49, "{near_side}");
    }
}

#[test]
fn an_orbit_stops_short_of_the_pole() {
    let mut rig = solid_rigs()[0];
    (0..50).for_each(|_| rig.orbit(vec2(0.0, 0.3), SIZE));
    let eye = camera(&rig).eye.normalize();
    assert!(eye.y > 0.999 && eye.x > 0.0 && eye.z > 0.0, "{eye}");
}

#[test]
fn looking_around_turns_towards_the_drag_on_the_spot() {
    for mut rig in solid_rigs() {
        rig.look_around(vec2(0.02, 0.02), SIZE);
        assert!(camera(&rig).eye.abs_diff_eq(Vec3::from(LOOK.position), 1e-3));
        assert!(seen(&rig, Vec3::ZERO).cmplt(Vec2::splat(0.49)).all());
    }
}

#[test]
fn a_pan_follows_the_pointer_exactly_and_a_room_pans_instead_of_turning() {
    for mut rig in solid_rigs().into_iter().chain(flat_rigs()) {
        rig.pan(vec2(0.25, -0.1), SIZE);
        assert_near(seen(&rig, Vec3::ZERO), vec2(0.75, 0.4));
    }
    for mut rig in flat_rigs() {
        rig.orbit(vec2(0.25, -0.1), SIZE);
        assert_near(seen(&rig, Vec3::ZERO), vec2(0.75, 0.4));
    }
}

#[test]
fn a_zoom_enlarges_about_the_pointer() {
    for mut rig in solid_rigs().into_iter().chain(flat_rigs()) {
        let pointer = vec2(0.9, 0.3);
        rig.zoom(2.0, pointer, SIZE);
        assert_near(seen(&rig, Vec3::ZERO), pointer + (0.5 - pointer) / (0.85 * 0.85));
    }
}

#[test]
fn flight_goes_right_and_up_as_the_picture_shows_them_and_forwards_comes_closer() {
    for mut rig in solid_rigs().into_iter().chain(flat_rigs()) {
        rig.fly(vec3(0.1, 0.2, 0.0), SIZE);
        let target = seen(&rig, Vec3::ZERO);
        assert!(target.x < 0.45 && (target.y - 0.7).abs() < 1e-3, "{target}");
    }
    let mut rig = solid_rigs()[0];
    rig.fly(vec3(0.0, 0.0, 0.5), SIZE);
    // The picture is 2·tan(30°) times the distance high.
    assert!(camera(&rig).eye.abs_diff_eq(Vec3::from(LOOK.position) * (1.0 - 0.577_35), 1e-3));
}

#[test]
fn no_motion_breaks_a_camera() {
    let singular = Rig::new(Camera::Matrices { view: [0.0; 16], projection: [0.0; 16] }, SIZE);
    for mut rig in solid_rigs().into_iter().chain(flat_rigs()).chain([singular]) {
        for notches in [30.0, -30.0] {
            for _ in 0..100 {
                rig.zoom(notches, vec2(0.2, 0.2), SIZE);
                rig.orbit(vec2(0.3, 0.3), SIZE);
                assert!(camera(&rig).view.is_finite() && camera(&rig).projection.is_finite());
            }
        }
    }
}
