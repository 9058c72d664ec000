//! What the commands around the renderer cost, at a usual size and at ten times it.
//!
//! `cargo bench --bench commands` prints the table of docs/performance.md. After `--`, words pick
//! the rows whose names hold them, and `--program FILE` measures another build.

use std::error::Error;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use clap::Parser;
use goldraster::{Image, Overrides, Scene};
use serde::{Deserialize, Serialize};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Parser)]
struct Args {
    /// Only the rows whose names hold one of these
    rows: Vec<String>,
    /// The build to measure
    #[arg(long, default_value = env!("CARGO_BIN_EXE_goldraster"))]
    program: PathBuf,
    /// The program's instruction set
    #[arg(long, default_value = "auto")]
    simd: String,
    /// Run this command, and print its cost
    #[arg(long, hide = true, num_args = 1.., allow_hyphen_values = true)]
    measure: Vec<String>,
    /// Cargo passes it
    #[arg(long, hide = true)]
    bench: bool,
}

struct Row {
    name: &'static str,
    /// The usual size; the other is ten times it.
    size: usize,
    unit: &'static str,
    /// The program's exit status.
    status: i32,
    /// Fills a folder with an input of some size, and gives the arguments.
    prepare: fn(&Path, usize) -> Result<String>,
}

const ROWS: [Row; 10] = [
    row("`compare`, one pixel differs", 829_440, "pixels", 1, one_pixel),
    row("`test` at 1080p, a node has moved", 6, "tests", 1, moved_node),
    row("`test` at 1080p, every pixel differs", 6, "tests", 1, other_light),
    row("`verify` of interior.toml, with hints", 51_840, "pixels", 1, missing_light),
    row("`test --shots` at 1080p, all pass", 3, "tests", 0, passing_shots),
    row("`check`, names in another letter case", 300, "files", 0, other_case),
    row("`check`, a variant for every 20 nodes", 1000, "nodes", 0, variants),
    row("`check`, a tangled OBJ face", 1000, "corners", 0, tangled_face),
    row("`check`, ten jagged OBJ faces", 1000, "corners each", 0, jagged_faces),
    row("`render`, a tile map mostly out of view", 200_000, "cells", 0, tile_map),
];

const fn row(
    name: &'static str,
    size: usize,
    unit: &'static str,
    status: i32,
    prepare: fn(&Path, usize) -> Result<String>,
) -> Row {
    Row { name, size, unit, status, prepare }
}

#[derive(Serialize, Deserialize)]
struct Cost {
    status: Option<i32>,
    seconds: f64,
    processor_seconds: f64,
    megabytes: f64,
}

fn main() -> Result<()> {
    let args = Args::parse();
    if let Some((program, words)) = args.measure.split_first() {
        println!("{}", serde_json::to_string(&measure(program, words)?)?);
        return Ok(());
    }
    println!("| command | usual size | s | MB | ten times it: s | processor s | MB | growth |");
    println!("|---|---|--:|--:|--:|--:|--:|--:|");
    let is_picked = |row: &&Row| args.rows.iter().any(|word| row.name.contains(word));
    for row in ROWS.iter().filter(|row| args.rows.is_empty() || is_picked(row)) {
        let usual = cost(&args, row, row.size)?;
        let large = cost(&args, row, 10 * row.size)?;
        let growth = large.processor_seconds / usual.processor_seconds;
        print!("| {} | {} {} ", row.name, row.size, row.unit);
        print!("| {:.2} | {:.0} | {:.2} ", usual.seconds, usual.megabytes, large.seconds);
        println!("| {:.2} | {:.0} | {growth:.1}× |", large.processor_seconds, large.megabytes);
    }
    Ok(())
}

/// A child's peak memory includes its parent's, so a fresh copy of this program starts it.
fn cost(args: &Args, row: &Row, size: usize) -> Result<Cost> {
    let folder = tempfile::tempdir()?;
    let words = (row.prepare)(folder.path(), size)?;
    let mut command = Command::new(std::env::current_exe()?);
    command.current_dir(&folder).arg("--measure").arg(fs::canonicalize(&args.program)?);
    let output = command.args(words.split(' ')).args(["--simd", &args.simd]).output()?;
    let cost: Cost = serde_json::from_slice(&output.stdout)?;
    if cost.status != Some(row.status) {
        return Err(format!("`{words}` failed: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(cost)
}

fn measure(program: &str, words: &[String]) -> Result<Cost> {
    let start = Instant::now();
    let status = Command::new(program).args(words).stdout(Stdio::null()).status()?.code();
    let seconds = start.elapsed().as_secs_f64();
    let [processor_seconds, megabytes] = usage_of_children();
    Ok(Cost { status, seconds, processor_seconds, megabytes })
}

/// Processor seconds and peak megabytes.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn usage_of_children() -> [f64; 2] {
    // SAFETY: the struct holds only numbers, and the call writes nothing else.
    let usage = unsafe {
        let mut usage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    [seconds(usage.ru_utime) + seconds(usage.ru_stime), usage.ru_maxrss as f64 * 1024.0 / 1e6]
}

#[cfg(not(target_os = "linux"))]
fn usage_of_children() -> [f64; 2] {
    [f64::NAN; 2]
}

/// scenes/interior.toml at 16:9, with about so many pixels.
fn interior(pixels: usize, overrides: Overrides) -> Result<Image> {
    let height = (pixels as f64 * 9.0 / 16.0).sqrt();
    let overrides = overrides.size((height * 16.0 / 9.0).round() as u32, height.round() as u32);
    Ok(Scene::open_with("scenes/interior.toml", &overrides)?.render()?)
}

fn one_pixel(folder: &Path, pixels: usize) -> Result<String> {
    let picture = interior(pixels, Overrides::new())?;
    picture.save(folder.join("a.png"))?;
    let mut bytes = picture.to_rgba8().into_owned();
    bytes[pixels / 3 * 4] ^= 128;
    Image::from_rgba8(picture.width(), picture.height(), bytes)?.save(folder.join("b.png"))?;
    Ok("compare a.png b.png".into())
}

fn missing_light(folder: &Path, pixels: usize) -> Result<String> {
    let shot = interior(pixels, Overrides::new().set("nodes.moonlight.light.active=false"))?;
    shot.save(folder.join("shot.png"))?;
    fs::copy("scenes/interior.toml", folder.join("interior.toml"))?;
    fs::create_dir(folder.join("assets"))?;
    for file in fs::read_dir("scenes/assets")?.flatten().filter(|it| it.path().is_file()) {
        fs::copy(file.path(), folder.join("assets").join(file.file_name()))?;
    }
    Ok(format!("verify interior.toml shot.png --size {}x{}", shot.width(), shot.height()))
}

const ROOM: &str = r#"
output.size = [1920, 1080]
camera = { kind = "perspective", position = [0, 0, 4], target = [0, 0, 0] }
materials.m.shader = "lit"
nodes = [
    { name = "ball", mesh = "sphere", material = "m", scale = 0.5 },
    { mesh = "quad", material = "m", position = [0, 0, -2], scale = 20 },
    { position = [1, 1, 2], light = { radius = 12 } },
]"#;

/// So many scenes, with their right pictures.
fn suite(folder: &Path, tests: usize) -> Result<()> {
    fs::create_dir(folder.join("scenes"))?;
    fs::write(folder.join("room.toml"), ROOM)?;
    let picture = Scene::open(folder.join("room.toml"))?.render()?;
    for test in 0..tests {
        fs::write(folder.join(format!("scenes/{test}.toml")), ROOM)?;
        picture.save(folder.join(format!("golden/{test}.png")))?;
    }
    Ok(())
}

fn moved_node(folder: &Path, tests: usize) -> Result<String> {
    suite(folder, tests).map(|()| "test --set nodes.ball.position=[0.1,0,0]".into())
}

fn other_light(folder: &Path, tests: usize) -> Result<String> {
    suite(folder, tests).map(|()| "test --set lighting.ambient=[0.3,0.2,0.1]".into())
}

fn passing_shots(folder: &Path, tests: usize) -> Result<String> {
    suite(folder, tests).map(|()| "test --shots golden".into())
}

fn other_case(folder: &Path, files: usize) -> Result<String> {
    let mut scene = String::new();
    for file in 0..files {
        Image::from_rgba8(1, 1, vec![255; 4])?.save(folder.join(format!("t{file}.png")))?;
        writeln!(scene, "textures.t{file}.file = 'T{file}.PNG'")?;
    }
    check(folder, "scene.toml", scene)
}

fn variants(folder: &Path, nodes: usize) -> Result<String> {
    let mut scene = String::new();
    for node in 0..nodes {
        writeln!(scene, "[[nodes]]\nname = 'n{node}'\nmesh = 'cube'\nposition = [{node}, 0, 0]")?;
    }
    for node in (0..nodes).step_by(20) {
        writeln!(scene, "[variants.v{node}]\nnodes.n{node}.visible = false")?;
    }
    check(folder, "scene.toml", scene)
}

fn tangled_face(folder: &Path, corners: usize) -> Result<String> {
    let corner = |number| [scattered(2 * number), scattered(2 * number + 1)];
    check(folder, "face.obj", faces((0..corners).map(corner), 1))
}

fn jagged_faces(folder: &Path, corners: usize) -> Result<String> {
    let corner = |number: usize| {
        let (sin, cos) = libm::sincos(number as f64 / corners as f64 * std::f64::consts::TAU);
        [cos, sin].map(|side| side * (0.1 + scattered(number)))
    };
    check(folder, "faces.obj", faces((0..corners).map(corner), 10))
}

/// An OBJ file with some copies of one face.
fn faces(corners: impl ExactSizeIterator<Item = [f64; 2]>, copies: usize) -> String {
    let face: String = (1..=corners.len()).map(|number| format!(" {number}")).collect();
    let vertices: String = corners.map(|[x, y]| format!("v {x} {y} 0\n")).collect();
    vertices + &format!("f{face}\n").repeat(copies)
}

/// From 0 to 1, in no order.
fn scattered(number: usize) -> f64 {
    (libm::sin(number as f64 * 12.9898) * 43_758.545_3).rem_euclid(1.0)
}

fn check(folder: &Path, name: &str, text: String) -> Result<String> {
    fs::write(folder.join(name), text)?;
    Ok(format!("check {name}"))
}

fn tile_map(folder: &Path, cells: usize) -> Result<String> {
    let side = cells.isqrt();
    let rows = format!("[{}],\n", "1,".repeat(side)).repeat(side);
    let map = format!("[meshes.map.tilemap]\ntile_size = 16\nsheet = [2, 1]\ntiles = [{rows}]");
    fs::write(folder.join("map.toml"), format!("nodes = [{{ mesh = 'map' }}]\n{map}"))?;
    Ok("render map.toml".into())
}
