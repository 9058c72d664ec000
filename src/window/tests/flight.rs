//! Getting inside a level.

use glam::Vec3;

use super::*;
use crate::description::Look;

/// A white room 4 wide, with a red ball in it, on a vast plain; seen from 500 away.
const TOWN: &str = "materials.red.color = '#ff0000'
camera = { kind = 'perspective', position = [0, 0, 500], target = [0, 0, -300], near = 5, far = 5000 }
output.size = [161, 121]
nodes = [
    { mesh = 'cube', scale = 2 },
    { mesh = 'sphere', scale = 0.5, material = 'red' },
    { mesh = 'cube', scale = [2000, 1, 2000], position = [0, -40, 0] },
]";

impl User<'_> {
    fn look(&self) -> Look {
        self.viewer.stage.rig.unwrap().lens.look().unwrap()
    }

    fn sees_red(&self) -> bool {
        let canvas = &self.viewer.canvas;
        canvas.pixels[(canvas.size.y / 2 * canvas.size.x + canvas.size.x / 2) as usize] == 0xff_0000
    }
}

#[test]
fn the_wheel_and_the_keys_each_lead_through_a_wall_to_what_is_inside() {
    let studio = Studio::new();
    studio.write(&[TOWN]);
    for is_wheel in [true, false] {
        let mut user = studio.user();
        let mut steps = 0;
        while !user.sees_red() {
            user.input.wheel = f32::from(is_wheel);
            user.input.held = if is_wheel { Vec::new() } else { vec!['w'] };
            user.tick(Duration::from_millis(100));
            steps += 1;
            assert!(steps < 200, "stalled at {:?}", user.look());
        }
        // The wall is not clipped away before the camera reaches it, nor leapt through.
        assert!((1.5..2.02).contains(&user.look().position[2]), "{:?}", user.look());
        let inside = Vec3::from(user.look().position);
        user.input.held = vec!['w'];
        (0..30).for_each(|_| _ = user.tick(Duration::from_millis(100)));
        let flown = inside.distance(user.look().position.into());
        assert!((0.1..3.0).contains(&flown), "{flown}");
    }
}

#[test]
fn the_scene_stays_in_range_as_the_camera_backs_away() {
    let studio = Studio::new();
    studio.write(&[TOWN]);
    let mut user = studio.user();
    user.input.wheel = -25.0;
    user.tick(Duration::from_millis(20));
    assert!(user.look().position[2] > 5000.0 && user.look().far > user.look().position[2] + 2000.0);
}

#[test]
fn v_changes_the_field_of_view() {
    let studio = Studio::new();
    let mut user = studio.user();
    user.press("vv");
    user.input.shift = true;
    user.press("vc");
    assert!(user.results().contains("fov = 65\n"));
}
