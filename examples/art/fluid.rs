//! A small particle simulation that pours water over the level of `scenes/water.toml`.

use std::collections::BTreeMap;

use goldraster::glam::{Vec2, vec2};

use crate::{Result, asset};

const CELL: f32 = 32.0;
const SPOUT: Vec2 = vec2(122.0, 62.0);
const STEPS: i32 = 3000;
const GRAVITY: Vec2 = vec2(0.0, 0.045);

/// How far a particle feels another, in pixels.
const REACH: f32 = 15.0;

/// The density that the water settles at, and how hard it pushes back towards it.
const REST_DENSITY: f32 = 2.2;
const STIFFNESS: f32 = 0.16;

/// The part of two particles' difference in velocity that they lose each step.
const VISCOSITY: f32 = 0.04;

#[derive(Clone, Copy)]
struct Particle {
    position: Vec2,
    velocity: Vec2,
}

pub fn save() -> Result {
    let level = level()?;
    let is_solid = |point: Vec2| {
        let cell = (point / CELL).as_uvec2();
        level.get(cell.y as usize).and_then(|row| row.get(cell.x as usize)) == Some(&b'#')
    };
    let mut water = Vec::new();
    for time in 0..STEPS {
        let across = ((time as f32 * 0.382).fract() - 0.5) * 24.0;
        water.push(Particle { position: SPOUT + Vec2::Y * across, velocity: vec2(1.7, 0.0) });
        step(&mut water, is_solid);
        water.retain(|particle| particle.position.cmplt(vec2(990.0, 570.0)).all());
    }
    let rows = water.iter().map(|p| format!("{:.1},{:.1}\n", p.position.x, p.position.y));
    Ok(std::fs::write(asset("drops.csv"), format!("x,y\n{}", rows.collect::<String>()))?)
}

/// The rows of the mask that the scene draws its rocks from.
fn level() -> Result<Vec<Vec<u8>>> {
    let scene: toml::Table = std::fs::read_to_string(asset("../water.toml"))?.parse()?;
    let mask =
        scene["meshes"]["rocks"]["tilemap"]["mask"].as_array().ok_or("the mask is not a list")?;
    Ok(mask.iter().filter_map(|row| row.as_str()).map(Vec::from).collect())
}

/// Particles push apart where they are dense and always when very near, and slide along rock.
fn step(water: &mut [Particle], is_solid: impl Fn(Vec2) -> bool) {
    let pairs = close_pairs(water);
    let mut densities = vec![Vec2::ZERO; water.len()];
    for &(a, b, closeness) in &pairs {
        for at in [a, b] {
            densities[at] += vec2(1.0, closeness) * closeness * closeness;
        }
    }
    for (a, b, closeness) in pairs {
        let density = densities[a].midpoint(densities[b]);
        let pressure =
            (density.x - REST_DENSITY) * closeness + 2.0 * density.y * closeness * closeness;
        let apart = (water[b].position - water[a].position).normalize_or_zero();
        let drag = (water[a].velocity - water[b].velocity) * closeness * VISCOSITY;
        water[a].velocity -= apart * pressure * STIFFNESS + drag;
        water[b].velocity += apart * pressure * STIFFNESS + drag;
    }
    for Particle { position, velocity } in water {
        *velocity = (*velocity * 0.994 + GRAVITY).clamp_length_max(6.0);
        for axis in [Vec2::X, Vec2::Y] {
            if is_solid(*position + *velocity * axis) {
                *velocity -= *velocity * axis * 1.3;
            } else {
                *position += *velocity * axis;
            }
        }
    }
}

/// Each two particles within reach, and how close they are, from 0 to 1.
fn close_pairs(water: &[Particle]) -> Vec<(usize, usize, f32)> {
    let mut pairs = Vec::new();
    let mut grid = BTreeMap::<[i32; 2], Vec<usize>>::new();
    for (a, particle) in water.iter().enumerate() {
        let [x, y] = (particle.position / REACH).as_ivec2().to_array();
        let around = (x - 1..=x + 1).flat_map(|x| grid.range([x, y - 1]..=[x, y + 1]));
        for &b in around.flat_map(|(_, cell)| cell) {
            let closeness = 1.0 - particle.position.distance(water[b].position) / REACH;
            pairs.extend((closeness > 0.0).then_some((a, b, closeness)));
        }
        grid.entry([x, y]).or_default().push(a);
    }
    pairs
}
