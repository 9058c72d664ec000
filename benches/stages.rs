//! Each stage of the pipeline under a load that makes it the costliest, and whole frames.

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use goldraster::glam::{Vec2, Vec3, Vec4, vec2, vec4};
use goldraster::{
    Blend, Compare, Cull, Filter, Fragment, Image, Pass, Sampler, Scene, State, Target, Targets,
    Texture, Vec4s,
};

const SIDE: u32 = 1024;

/// A triangle that covers the target.
const SCREEN: [Vec2; 3] = [vec2(-1.0, -1.0), vec2(3.0, -1.0), vec2(-1.0, 3.0)];

/// Two triangles for each of `cells` × `cells` squares that cover the target.
fn grid(cells: u32) -> Vec<Vec2> {
    let square = [(0, 0), (1, 0), (0, 1), (0, 1), (1, 0), (1, 1)];
    let corners = (0..cells * cells)
        .flat_map(|cell| square.map(|(x, y)| (cell % cells + x, cell / cells + y)));
    corners.map(|(x, y)| vec2(x as f32, y as f32) / cells as f32 * 2.0 - 1.0).collect()
}

fn place(at: &Vec2) -> (Vec4, Vec2) {
    (vec4(at.x, at.y, 0.5, 1.0), *at)
}

fn measure<'a>(
    criterion: &mut Criterion,
    name: &str,
    samples: u32,
    record: impl FnOnce(&mut Pass<'a>),
) {
    let mut target =
        Target::with_format(SIDE, SIDE, Default::default(), samples).expect("a valid size");
    let mut pass = Pass::new();
    record(&mut pass);
    criterion.bench_function(name, |bencher| {
        bencher.iter(|| {
            target.clear(Vec4::ZERO, 1.0);
            pass.render(&mut target).expect("a valid pass");
        });
    });
}

fn geometry(criterion: &mut Criterion) {
    let tiny = grid(512);
    let small = grid(64);
    let state = State::new().derivatives(false);
    for (name, corners, state, samples) in [
        ("vertices/half a million culled", &tiny[..], state.cull(Cull::Front), 1),
        ("set-up/half a million tiny", &tiny, state, 1),
        ("coverage/16 pixels wide", &small, state, 1),
        ("coverage/16 pixels wide, 4 samples", &small, state, 4),
        ("depth/all fail", &SCREEN, state.depth_test(Compare::Greater), 1),
        ("merge/replace", &SCREEN, state, 1),
        ("merge/blend", &SCREEN, state.blend(Blend::ADD), 1),
    ] {
        measure(criterion, name, samples, |pass| {
            pass.draw(corners, state, place, |_| Vec4s::from(0.5))
        });
    }
}

fn sampling(criterion: &mut Criterion) {
    let image = Image::from_fn(1024, 1024, |x, y| Vec4::splat(((x ^ y) % 256) as f32 / 255.0))
        .expect("a valid size");
    for filter in [Filter::Nearest, Filter::Linear, Filter::Trilinear] {
        let texture = Texture::new(image.clone(), Sampler::new().filter(filter));
        measure(criterion, &format!("sample/{filter:?}"), 1, |pass| {
            pass.draw(
                &SCREEN,
                State::new(),
                place,
                #[inline(always)]
                |f| texture.sample(**f),
            );
        });
    }
}

/// Eight lights' worth of arithmetic.
#[inline(always)]
fn glow(f: &Fragment<Vec2>) -> Vec4s {
    let mut light = f.x * 0.0;
    for lamp in 0..8 {
        let towards = (f.extend(0.0) - Vec3::splat(lamp as f32)).normalize();
        light += towards.dot(Vec3::ONE).smoothstep(-1.0, 1.0);
    }
    light.into()
}

/// A closure that is not inlined runs at the baseline instruction set. If "inlined" ever takes as
/// long as "not inlined", the pipeline has stopped compiling closures for the CPU at hand.
fn closures(criterion: &mut Criterion) {
    let opaque: fn(&Fragment<Vec2>) -> Vec4s = black_box(glow);
    measure(criterion, "closure/inlined", 1, |pass| {
        pass.draw(
            &SCREEN,
            State::new(),
            place,
            #[inline(always)]
            #[expect(clippy::redundant_closure, reason = "it carries the attribute")]
            |f| glow(f),
        );
    });
    measure(criterion, "closure/not inlined", 1, |pass| {
        pass.draw(&SCREEN, State::new(), place, opaque)
    });
    measure(criterion, "closure/one pixel at a time", 1, |pass| {
        pass.draw_per_pixel(&SCREEN, State::new(), place, |f| {
            let facing = (0..8)
                .map(|lamp| (f.extend(0.0) - Vec3::splat(lamp as f32)).normalize().dot(Vec3::ONE));
            Vec4::splat(facing.map(|facing| goldraster::math::smoothstep(-1.0, 1.0, facing)).sum())
        });
    });
}

fn frames(criterion: &mut Criterion) {
    for name in ["interior", "terrain", "track-perspective", "water"] {
        let scene = Scene::open(format!("scenes/{name}.toml")).expect("a showcase scene");
        let mut targets = Targets::new();
        criterion.bench_function(&format!("frame/{name}"), |bencher| {
            bencher.iter(|| scene.render_on(&mut targets).expect("a valid scene"));
        });
    }
}

criterion_group!(benches, geometry, sampling, closures, frames);
criterion_main!(benches);
