//! `verify` and the trace, on what engines draw with. The shots are worked out here.

use goldraster::glam::{DVec2, Vec2, Vec3, Vec4, dvec2, vec2, vec4};
use goldraster::{
    Centroid, Compare, Filter, Format, Image, Outcome, Pass, Profile, Sampler, State, Target,
    Texture, Trace, Vec4s, Verifier, Wrap,
};

use super::rules::{ASKEW, SIDE, is_inside, render, to_clip};

const SCREEN: [DVec2; 3] = [dvec2(0.0, 0.0), dvec2(64.0, 0.0), dvec2(0.0, 64.0)];

const BOTH: [bool; 2] = [true, true];
const PORTABLE: [bool; 2] = [true, false];
const NEITHER: [bool; 2] = [false, false];

/// Whether the portable profile, and Direct3D 11's, accept the colours of `shot` at pixels' centres.
fn verdicts(pass: &Pass, samples: u32, shot: impl Fn(DVec2) -> Vec3) -> [bool; 2] {
    let color = |x: u32, y: u32| shot(dvec2(x.into(), y.into()) + 0.5).extend(1.0);
    let shot = Image::from_fn(SIDE, SIDE, color).unwrap();
    [Profile::Portable, Profile::D3d11].map(|profile| {
        let verifier = Verifier::new().profile(profile).hints(false);
        verifier.verify(&shot, || render(pass, samples)).unwrap().conforms
    })
}

fn trace(pass: &Pass, samples: u32, x: u32, y: u32) -> Trace {
    pass.trace(&Target::with_format(SIDE, SIDE, Format::Rgba8, samples).unwrap(), x, y).unwrap()
}

fn pick(is_first: bool, first: Vec3, second: Vec3) -> Vec3 {
    if is_first { first } else { second }
}

#[test]
fn instances_must_all_be_there_and_in_order() {
    let instances = [(0.0, Vec3::X), (2.31, Vec3::Y), (4.77, Vec3::Z)];
    let mut pass = Pass::new();
    let vertex = |at: &DVec2, &(shift, color): &(f64, Vec3)| (to_clip(&(at + shift)), color);
    pass.draw_instanced(&ASKEW, &instances, State::new(), vertex, |color| color.extend(1.0));
    let drawn = |order: &[usize], steps: f64| {
        verdicts(&pass, 1, |at| {
            let corners =
                |shift: f64| ASKEW.map(|it: DVec2| ((it + shift) * steps).floor() / steps);
            let mut layers = order.iter().map(|&number| instances[number]);
            layers.rfind(|&(shift, _)| is_inside(&corners(shift), at)).unwrap_or_default().1
        })
    };
    assert_eq!([drawn(&[0, 1, 2], 1e6), drawn(&[0, 1, 2], 16.0)], [BOTH, PORTABLE]);
    assert_eq!([drawn(&[0, 2, 1], 1e6), drawn(&[1, 2], 1e6)], [NEITHER; 2]);

    let fragments = trace(&pass, 1, 12, 12).fragments;
    let story: Vec<_> = fragments.iter().map(|it| (it.instance, it.output.truncate())).collect();
    assert_eq!(story, [(0, Vec3::X), (1, Vec3::Y), (2, Vec3::Z)]);
}

#[test]
fn a_centroid_lies_among_the_covered_samples_and_direct3d_takes_the_first() {
    let mut pass = Pass::new();
    let vertex = |at: &DVec2| (to_clip(at), Centroid(at.as_vec2()));
    pass.draw(&ASKEW, State::new(), vertex, |f| {
        (**f - f.position().xy() + 0.5).extend(0.0).extend(1.0)
    });
    let samples =
        [[6, 2], [14, 6], [2, 10], [10, 14]].map(|[x, y]| vec2(x as f32, y as f32) / 16.0);
    let taken = |choose: fn(&[Vec2]) -> Vec2| {
        verdicts(&pass, 4, |at| {
            let mut covered = samples.to_vec();
            covered.retain(|sample| is_inside(&ASKEW, at.floor() + sample.as_dvec2()));
            let place = if covered.len() % 4 == 0 { Vec2::splat(0.5) } else { choose(&covered) };
            place.extend(0.0) * covered.len() as f32 / 4.0
        })
    };
    assert_eq!(taken(|covered| covered[0]), BOTH);
    assert_eq!(taken(|covered| covered[covered.len() - 1]), PORTABLE);
    assert_eq!(taken(|covered| covered.iter().sum::<Vec2>() / covered.len() as f32), PORTABLE);
    assert_eq!(taken(|_| Vec2::splat(0.5)), NEITHER);

    // The top edge passes between this pixel's second and third samples.
    let fragment = &trace(&pass, 4, 3, 2).fragments[0];
    assert_eq!(fragment.covered_samples, 0b1100);
    assert!(DVec2::from_slice(&fragment.varyings[0].value).abs_diff_eq(dvec2(3.125, 2.625), 0.01));
}

#[test]
fn a_fetch_reads_one_texel_whatever_the_sampler() {
    let texel = |x: u32, y: u32| vec4(x as f32 / 5.0 % 1.0, y as f32 / 15.0, 1.0, 1.0);
    let map = Texture::new(Image::from_fn(8, 8, texel).unwrap(), Sampler::new());
    let mut pass = Pass::new();
    pass.draw(
        &SCREEN,
        State::new(),
        |at| (to_clip(at), ()),
        |f| map.fetch((f.position().x / 4.0).as_ints(), (f.position().y / 4.0).as_ints(), 0),
    );
    let read = |shift: f64| {
        verdicts(&pass, 1, |at| texel(((at.x + shift) / 4.0) as u32, at.y as u32 / 4).truncate())
    };
    assert_eq!([read(0.0), read(-1.0)], [BOTH, NEITHER]);
    assert!(trace(&pass, 1, 9, 13).fragments[0].output.abs_diff_eq(texel(2, 3), 1e-6));
}

#[test]
fn comparisons_are_filtered_and_not_depths() {
    // A near texel beside a far one.
    let depths = Image::from_rgba32f(2, 1, vec![0.2, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0, 1.0]).unwrap();
    let map = Texture::new(depths, Sampler::new().filter(Filter::Linear).wrap(Wrap::Clamp));
    let shadowed = |reference: f32| {
        let (mut pass, map) = (Pass::new(), &map);
        pass.draw(
            &SCREEN,
            State::new(),
            |at| (to_clip(at), ()),
            move |f| {
                Vec4s::from(map.compare(f.position().xy() / 32.0, Compare::LessEqual, reference))
            },
        );
        pass
    };
    let far_share = |at: DVec2| (at.x as f32 / 16.0 - 0.5).clamp(0.0, 1.0);
    let lit = |reference, by_share: fn(f32) -> f32| {
        verdicts(&shadowed(reference), 1, |at| Vec3::splat(by_share(far_share(at))))
    };
    assert_eq!(lit(0.5, |share| share), BOTH);
    assert_eq!(lit(0.5, |share| (share * 16.0).round() / 16.0), PORTABLE);
    assert_eq!(lit(0.5, |share| f32::from(0.5 <= 0.2 + 0.8 * share)), NEITHER);
    assert_eq!(lit(0.5, |share| 1.0 - share), NEITHER);
    // Only a fixed-point shadow map clamps the reference.
    assert_eq!(
        [lit(1.5, |_| 0.0), lit(1.5, |share| share), lit(1.5, |_| 1.0)],
        [BOTH, BOTH, NEITHER]
    );
    assert_eq!(trace(&shadowed(0.5), 1, 11, 0).fragments[0].output.x, 3.5 / 16.0);
}

#[test]
fn a_closures_depth_decides_unless_it_nearly_ties() {
    // Green starts before red, and ends behind it.
    let crossing = |slope: f32| {
        let mut pass = Pass::new();
        for (color, slope) in [(Vec3::X, 0.0), (Vec3::Y, slope)] {
            let state = State::new().sets_depth(true);
            pass.draw_per_pixel(
                &SCREEN,
                state,
                |at| (to_clip(at), ()),
                move |pixel| {
                    pixel.set_depth(1.0 / 1024.0 + (pixel.position().x - 16.0) * slope);
                    color.extend(1.0)
                },
            );
        }
        pass
    };
    let green_until =
        |slope, x| verdicts(&crossing(slope), 1, |at| pick(at.x < x, Vec3::Y, Vec3::X));
    assert_eq!([16.0, 17.0, 32.0].map(|x| green_until(1e-5, x)), [BOTH, NEITHER, NEITHER]);
    // In 24 bits these depths are all equal.
    assert_eq!([16.0, 32.0].map(|x| green_until(1e-9, x)), [BOTH; 2]);

    let fragments = trace(&crossing(1e-5), 1, 20, 5).fragments;
    let story: Vec<_> = fragments.iter().map(|it| (it.depth, it.outcome)).collect();
    let [near, far] = [0.0, 4.5 * 1e-5].map(|more| 1.0 / 1024.0 + more);
    assert_eq!(story, [(near, Outcome::Written), (far, Outcome::FailedDepth)]);
}

#[test]
fn anisotropy_may_follow_khronos_but_must_be_there() {
    // Stripes two texels high. A pixel spans one texel across them, and sixteen along.
    let stripe = |y: u32| (y / 2 % 2) as f32;
    let image = Image::from_fn(64, 64, |_, y| Vec4::splat(stripe(y)).with_w(1.0)).unwrap();
    let sampler = Sampler::new().filter(Filter::Trilinear).wrap(Wrap::Repeat).anisotropy(16);
    let map = Texture::new(image, sampler);
    let stretched = |texels: Vec2| {
        let (mut pass, map) = (Pass::new(), &map);
        let vertex = move |at: &DVec2| (to_clip(at), at.as_vec2() * texels / 64.0);
        pass.draw(&SCREEN, State::new(), vertex, |uv| map.sample(**uv));
        pass
    };
    let pass = stretched(vec2(16.0, 1.0));
    assert_eq!(verdicts(&pass, 1, |at| Vec3::splat(stripe(at.y as u32))), BOTH);
    assert_eq!(verdicts(&pass, 1, |_| Vec3::splat(0.5)), NEITHER);
    // Here goldraster reads once, and Khronos's formula four times: a fifth of a texel apart.
    let blurred = |at: DVec2| {
        let [before, own, after] = [3, 0, 1].map(|step| stripe(at.y as u32 + step));
        Vec3::splat(0.8 * own + 0.1 * (before + after))
    };
    assert_eq!(verdicts(&stretched(vec2(0.26, 1.0)), 1, blurred), BOTH);
}

#[test]
fn a_bias_may_take_the_whole_slope_or_be_clamped_at_vertices() {
    let biased = |wall: f32, depth: fn(&DVec2) -> f64| {
        let mut pass = Pass::new();
        let layers = [(Vec4::X, 0.0, None), (Vec4::Y, 4.0, Some(depth))];
        for (color, bias, depth) in layers {
            let z = move |at: &DVec2| depth.map_or(wall, |depth| depth(at) as f32);
            let state = State::new().depth_bias([0.0, bias]);
            pass.draw_per_pixel(
                &SCREEN,
                state,
                move |at| (to_clip(at).with_z(z(at)), ()),
                move |_| color,
            );
        }
        pass
    };
    // The slope is 1/128 along each axis, and so 1.41/128 in all.
    let pass = biased(0.25 + 0.5 / 128.0, |at| (at.x + at.y) / 128.0);
    let moved = |by: f64| verdicts(&pass, 1, |at| pick(at.x + at.y + by < 32.5, Vec3::Y, Vec3::X));
    assert_eq!([4.0, 5.66, 0.0, 8.0].map(moved), [BOTH, PORTABLE, NEITHER, NEITHER]);
    // The far vertex is at depth 1 already.
    let pass = biased(0.5, |at| at.x / 64.0);
    let sloped =
        |slope: f64| verdicts(&pass, 1, |at| pick(4.0 + at.x * slope < 32.0, Vec3::Y, Vec3::X));
    assert_eq!([64.0, 60.0, 56.0].map(|rise| sloped(rise / 64.0)), [BOTH, PORTABLE, NEITHER]);
}
