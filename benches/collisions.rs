//! How the broad phase grows: the time to find every pair among boxes of mixed sizes, at the same
//! density, beside a test of each against each.

use std::error::Error;
use std::fmt::Write;
use std::hint::black_box;
use std::time::Instant;

use goldraster::glam::vec2;
use goldraster::{Bounds, Level, LevelNode, Scene};

const RUNS: usize = 5;

fn main() -> Result<(), Box<dyn Error>> {
    println!("| instances | pairs | all pairs | an instance | one step | each against each |");
    for count in [1_000, 10_000, 100_000] {
        let level = crowd(count)?;
        let (pairs, seconds) = fastest(&level, |level| level.collisions().len());
        // From here on, its index is built.
        level.collisions();
        let (walked, steps) = fastest(&level, |level| {
            (1..=1000).try_for_each(|node| level.walk(node, vec2(0.1, 0.1)).map(drop))
        });
        walked?;
        let start = Instant::now();
        assert_eq!(pairs, brute_force(&level));
        println!(
            "| {count} | {pairs} | {:.1} ms | {:.2} µs | {:.0} µs | {:.0} ms |",
            seconds * 1e3,
            seconds * 1e6 / count as f64,
            steps * 1e3,
            start.elapsed().as_secs_f64() * 1e3,
        );
    }
    Ok(())
}

fn fastest<T>(level: &Level, work: impl Fn(&mut Level) -> T) -> (T, f64) {
    let run = |_| {
        let mut level = level.clone();
        let start = Instant::now();
        (black_box(work(&mut level)), start.elapsed().as_secs_f64())
    };
    (0..RUNS).map(run).min_by(|a, b| a.1.total_cmp(&b.1)).expect("there is a run")
}

/// Boxes from 0.2 to 2 wide, and a few of 20, on one floor that touches them all.
fn crowd(count: usize) -> Result<Level, Box<dyn Error>> {
    let side = (count as f64).sqrt() * 3.0;
    let mut seed = 1_u64;
    let mut random = || {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 11) as f64 / (1_u64 << 53) as f64
    };
    let mut text = String::from("level.up = [0, 1, 0]\nnodes = [\n");
    writeln!(text, "{{ collider = {{ box = [0, 0, {side}, {side}], height = [-1, 0] }} }},")?;
    for number in 0..count {
        let (x, z) = (random() * side, random() * side);
        let half = if number % 500 == 499 { 10.0 } else { 0.1 + 0.9 * random() };
        let collider = format!("box = [-{half}, -{half}, {half}, {half}], height = [0, 2]");
        writeln!(text, "{{ position = [{x}, 0, {z}], collider = {{ {collider} }} }},")?;
    }
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, text + "]")?;
    Ok(Scene::open(&file)?.level().clone())
}

fn brute_force(level: &Level) -> usize {
    let boxes: Vec<Bounds> = level.nodes().iter().filter_map(LevelNode::bounds).collect();
    let meet = |a: &Bounds, b: &Bounds| a.min.cmple(b.max).all() && b.min.cmple(a.max).all();
    (0..boxes.len()).map(|at| boxes[..at].iter().filter(|b| meet(&boxes[at], b)).count()).sum()
}
