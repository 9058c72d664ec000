//! Boxes, the broad phase, and walking.

use goldraster::glam::{IVec3, Vec2, Vec3, ivec3, vec2, vec3};
use goldraster::{Bounds, Event, Level};
use proptest::prelude::*;

use super::level;

/// A level with y up, of boxes that are each given by a corner and a size.
fn boxes(all: &[(IVec3, IVec3)]) -> Level {
    let node = |(at, size): &(IVec3, IVec3)| {
        let IVec3 { x, y, z } = size;
        format!(
            "[[nodes]]\nposition = {at}\ncollider = {{ box = [0, 0, {x}, {z}], height = [0, {y}] }}\n"
        )
    };
    level(&format!("level.up = [0, 1, 0]\n{}", all.iter().map(node).collect::<String>()))
}

fn point(range: std::ops::Range<i32>) -> impl Strategy<Value = IVec3> {
    [range.clone(), range.clone(), range].prop_map(IVec3::from)
}

proptest! {
    #![proptest_config(crate::seeded(48))]

    #[test]
    fn the_broad_phase_agrees_with_brute_force_as_boxes_move_and_hide(
        mut all in prop::collection::vec((point(-20..20), prop_oneof![9 => point(0..8), 1 => point(0..90)]), 1..120),
        moves in prop::collection::vec((0..120_usize, point(-20..20), any::<bool>()), 0..40),
    ) {
        let (mut level, mut is_shown) = (boxes(&all), vec![true; all.len()]);
        level.collisions();
        for (node, to, shows) in moves {
            let node = node % all.len();
            level.move_to(node, to.as_vec3()).unwrap();
            level.set_visible(node, shows).unwrap();
            (all[node].0, is_shown[node]) = (to, shows);
        }
        let reaches = |a: usize, b: usize| is_shown[a] && (all[a].0 + all[a].1).cmpge(all[b].0).all();
        let pairs = (0..all.len()).flat_map(|a| (a + 1..all.len()).map(move |b| [a, b]));
        let expected: Vec<_> = pairs.filter(|&[a, b]| reaches(a, b) && reaches(b, a)).collect();
        prop_assert_eq!(level.collisions(), expected);
    }

    #[test]
    fn no_walk_ends_inside_a_solid_box(
        walls in prop::collection::vec((point(-12..12), point(0..7)), 0..60),
        ways in prop::collection::vec([-15.0..15.0_f32, -15.0..15.0_f32], 1..12),
    ) {
        let mut level = boxes(&[&[(IVec3::ZERO, ivec3(2, 4, 2))], &walls[..]].concat());
        let inside = |level: &Level| {
            let Bounds { min, max } = level.nodes()[0].bounds().unwrap();
            level.overlapping(Bounds { min: min + 0.01, max: max - 0.01 })
        };
        inside(&level).into_iter().skip(1).for_each(|wall| level.set_visible(wall, false).unwrap());
        for way in ways {
            level.walk(0, Vec2::from(way)).unwrap();
            prop_assert_eq!(inside(&level), [0]);
        }
    }
}

#[test]
fn a_hundred_thousand_instances_meet_their_neighbours() {
    let mut level = level("level.up = [0, 1, 0]\npresets.crate.mesh = 'cube'");
    for at in 0..100_000 {
        level
            .spawn("crate", vec3((at % 1000) as f32 * 1.5, 0.0, (at / 1000) as f32 * 3.0))
            .unwrap();
    }
    assert_eq!(level.collisions().len(), 999 * 100);
}

#[test]
fn a_box_is_the_turned_meshs_unless_the_file_says_otherwise() {
    let level = level(
        "level.up = [0, 0, -1]
        presets.p = { mesh = 'cube', position = [10, 20, 30], scale = [1, 2, 3], rotation = [0, 0, 90] }
        nodes = [{ preset = 'p' }, { preset = 'p', collider.height = [0, 5] }, { preset = 'p', collider = false }]",
    );
    let from = |low, high| Some(Bounds { min: vec3(8.0, 19.0, low), max: vec3(12.0, 21.0, high) });
    let found: Vec<_> = level.nodes().iter().map(|node| node.bounds()).collect();
    assert_eq!(found, [from(27.0, 33.0), from(25.0, 30.0), None]);
}

#[track_caller]
fn assert_walks(level: &mut Level, by: Vec2, expected: Vec3) {
    level.walk(0, by).unwrap();
    let found = level.nodes()[0].position;
    assert!(found.abs_diff_eq(expected, 0.05), "{found} is not {expected}");
}

#[test]
fn a_walker_slides_climbs_drops_and_never_tunnels() {
    let mut level = boxes(&[
        (IVec3::ZERO, ivec3(2, 8, 2)),
        (ivec3(-50, -1, -50), ivec3(100, 1, 100)),
        (ivec3(10, 0, -50), ivec3(0, 9, 100)),
        (ivec3(5, 0, 10), ivec3(5, 2, 5)),
        (ivec3(5, 0, 25), ivec3(5, 3, 5)),
    ]);
    assert_walks(&mut level, vec2(1e6, 0.0), vec3(8.0, 0.0, 0.0));
    assert_walks(&mut level, vec2(5.0, 11.0), vec3(8.0, 2.0, 11.0));
    assert_walks(&mut level, vec2(0.0, 30.0), vec3(8.0, 0.0, 23.0));
}

#[test]
fn in_a_room_depth_does_not_part_boxes_and_a_trigger_fires_as_it_is_entered() {
    let mut level = level(
        "nodes = [
            { mesh = 'quad', scale = 8, position = [0, 0, -100] },
            { mesh = 'quad', scale = 8, position = [100, 0, 400] },
            { collider.box = [20, -9, 60, 9], touch = 'fire', links = ['bell'] },
            { name = 'bell' },
        ]",
    );
    assert_eq!(level.walk(0, vec2(30.0, 0.0)).unwrap(), [Event::Fired(2), Event::SetOff(3)]);
    assert_eq!(level.walk(0, vec2(10.0, 0.0)).unwrap(), []);
    assert_walks(&mut level, vec2(500.0, 0.0), vec3(84.0, 0.0, -100.0));
    assert_eq!(level.walk(0, vec2(-500.0, 0.0)).unwrap().len(), 2);
}
