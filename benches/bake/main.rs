//! How fast baking is, each figure against its target: `cargo bench --bench bake`.
//!
//! The race against Cycles needs `blender`, with numpy, on the PATH.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use goldraster::glam::{Vec3, vec3};
use goldraster::{Bake, BakeMethod, BakeOptions, Image, Prober, Scene, math};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const CORNELL: &str = "scenes/bake/cornell.toml";
const SIDE: u32 = 512;

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    println!("{} threads, {}", rayon::current_num_threads(), goldraster::Simd::best());
    memory(folder.path())?;
    views(folder.path())?;
    probes()?;
    race(folder.path())
}

/// The seconds of a whole bake, from the scene's file to the bake's files.
fn bake(options: &BakeOptions, folder: &Path) -> Result<f64> {
    let start = Instant::now();
    let scene = Scene::open(CORNELL)?;
    let mut bake = Bake::new(&scene, options)?;
    bake.run()?;
    bake.save(folder)?;
    Ok(start.elapsed().as_secs_f64())
}

/// It comes first, and from small to large, since the peak never falls.
fn memory(folder: &Path) -> Result<()> {
    for side in [SIDE, 2 * SIDE, 4 * SIDE] {
        bake(&BakeOptions::new().atlas([side; 2]).passes(1), folder)?;
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        println!("peak memory at {side}x{side}: {}", peak.unwrap_or("only Linux says").trim());
    }
    Ok(())
}

fn views_a_second(scene: &Scene, method: BakeMethod) -> Result<f64> {
    let mut bake = Bake::new(scene, &BakeOptions::new().passes(4096).method(method))?;
    bake.survey();
    let start = Instant::now();
    bake.run_for(Duration::from_secs(2))?;
    Ok(bake.views() as f64 / start.elapsed().as_secs_f64())
}

fn views(folder: &Path) -> Result<()> {
    let cornell = Scene::open(CORNELL)?;
    let crowded = crowded_box(folder)?;
    for method in [BakeMethod::Batched, BakeMethod::Literal] {
        let small = views_a_second(&cornell, method)?;
        let large = views_a_second(&crowded, method)?;
        let millions = small / 1e6;
        let ratio = small / large;
        println!(
            "{method}: {millions:.2} million views a second; a view costs {ratio:.1}x among 100,000 triangles"
        );
    }
    Ok(())
}

/// The Cornell box with 25 balls of 3,968 triangles all through it, and 70 small cubes.
fn crowded_box(folder: &Path) -> Result<Scene> {
    let mut nodes = String::from("nodes = [\n");
    for at in 0..95 {
        let (mesh, scale) = if at < 25 { ("sphere", 0.17) } else { ("cube", 0.04) };
        let spread = (vec3(0.819_173, 0.671_044, 0.549_700) * (at as f32 + 1.0)).fract();
        let position = spread * 1.6 + vec3(-0.8, 0.15, -0.8);
        let turn = math::sin(at as f32) * 90.0;
        let place =
            format!("position = {position}, scale = {scale}, rotation = [{turn}, {turn}, 0]");
        writeln!(nodes, "{{ mesh = '{mesh}', material = 'white', {place} }},")?;
    }
    let file = folder.join("crowded.toml");
    std::fs::write(&file, std::fs::read_to_string(CORNELL)?.replacen("nodes = [", &nodes, 1))?;
    Ok(Scene::open(file)?)
}

fn probes() -> Result<()> {
    let scene = Scene::open("scenes/bake/interior.toml")?;
    let prober = Prober::new(&scene, &BakeOptions::new().passes(1))?;
    let place = |at: u32| {
        vec3((at % 5) as f32 - 2.0, (at / 25) as f32 * 0.7 + 0.4, (at / 5 % 5) as f32 - 2.0)
    };
    let places: Vec<_> = (0..100).map(place).collect();
    let mut times = Vec::new();
    for _ in 0..101 {
        let start = Instant::now();
        std::hint::black_box(prober.probes(&places)?);
        times.push(start.elapsed());
    }
    times.sort();
    let share = times[50].as_secs_f64() * 60.0;
    println!(
        "100 probes of 32 views: {:.2?}, {:.0}% of a frame at 60 Hz",
        times[50],
        share * 100.0
    );
    Ok(())
}

fn race(folder: &Path) -> Result<()> {
    let options = BakeOptions::new().atlas([SIDE; 2]).denoise(false);
    bake(&options.clone().passes(1), folder)?;
    let threads = rayon::current_num_threads().to_string();
    let mut blender = Command::new("blender");
    blender.args(["-b", "--factory-startup", "--python-exit-code", "1", "-t", &threads]);
    let run = blender
        .args(["-P", "benches/bake/cycles.py", "--"])
        .arg(folder)
        .arg(SIDE.to_string())
        .output();
    let run = run.map_err(|error| format!("cannot run blender: {error}"))?;
    if !run.status.success() {
        return Err(format!("blender failed: {}", String::from_utf8_lossy(&run.stderr)).into());
    }
    let floats = |name: &str| -> Result<Vec<f32>> {
        Ok(std::fs::read(folder.join(name))?
            .as_chunks()
            .0
            .iter()
            .map(|&word| f32::from_le_bytes(word))
            .collect())
    };
    let first = floats("cycles-0.f32")?;
    let second = floats("cycles-1.f32")?;
    // Cycles leaves buried texels black, and a bake fills them: only those that both light count.
    let judged: Vec<usize> = (0..first.len() / 4).filter(|at| first[4 * at] > 0.0).collect();
    let their_seconds: f64 = std::fs::read_to_string(folder.join("cycles-seconds"))?.parse()?;
    let (their_mean, their_noise) = mean_and_noise([&first, &second], &judged);
    println!("Cycles, 32 samples: {their_seconds:.2} s, {:.1}% noise", their_noise * 100.0);

    let mut passes = 2;
    while passes <= 64 {
        let one = |seed| -> Result<_> {
            let seconds = bake(&options.clone().passes(passes).seed(seed), folder)?;
            Ok((seconds, Image::open(folder.join("lightmap.exr"))?.to_rgba32f().into_owned()))
        };
        let (a_seconds, a) = one(0)?;
        let (b_seconds, b) = one(1)?;
        let (mean, noise) = mean_and_noise([&a, &b], &judged);
        let seconds = a_seconds.min(b_seconds);
        if noise <= their_noise {
            let lead = their_seconds / seconds;
            let bias = (mean / their_mean - 1.0) * 100.0;
            println!("batched, {passes} passes: {seconds:.2} s, {:.1}% noise", noise * 100.0);
            println!("{lead:.1}x sooner, and the mean light differs by {bias:+.2}%");
            return Ok(());
        }
        // Noise falls a little faster than with the root of the passes, so this stops short.
        let needed = f64::from(passes) * libm::pow(noise / their_noise, 1.6);
        passes = (needed as u32).max(passes + 1);
    }
    Err("64 passes are still noisier than Cycles".into())
}

/// The noise is that of one bake, from the difference of two, as a share of the mean.
fn mean_and_noise(bakes: [&[f32]; 2], texels: &[usize]) -> (f64, f64) {
    let mut sum = 0.0;
    let mut squares = 0.0;
    let count = 3.0 * texels.len() as f64;
    for texel in texels {
        let [a, b] = bakes.map(|bake| Vec3::from_slice(&bake[4 * texel..]).as_dvec3());
        sum += a.midpoint(b).element_sum();
        squares += a.distance_squared(b) / 2.0;
    }
    (sum / count, (squares / count).sqrt() / (sum / count))
}
