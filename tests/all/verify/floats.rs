//! Float shots are judged as floats.

use goldraster::glam::{DVec2, Vec4, dvec2};
use goldraster::{
    Blend, Format, Image, Pass, Profile, Readback, Result, State, Target, Verification, Verifier,
};
use half::f16;

use super::rules::{SIDE, to_clip};

const SCREEN: [DVec2; 3] = [dvec2(0.0, 0.0), dvec2(64.0, 0.0), dvec2(0.0, 64.0)];

/// So many `layers` of one grey, added up.
fn frame(format: Format, grey: f32, layers: usize) -> Result<Image> {
    let mut pass = Pass::new();
    let state = State::new().blend(if layers > 1 { Blend::ADD } else { Blend::NONE });
    for _ in 0..layers {
        let color = Vec4::splat(grey).with_w(1.0);
        pass.draw_per_pixel(
            &SCREEN,
            state.depth_write(false),
            |at| (to_clip(at), ()),
            move |_| color,
        );
    }
    let mut target = Target::with_format(SIDE, SIDE, format, 1)?;
    target.clear(Vec4::W, 1.0);
    pass.render(&mut target)?;
    Ok(target.to_image())
}

fn flat(grey: f32) -> Image {
    Image::from_rgba32f(SIDE, SIDE, [grey, grey, grey, 1.0].repeat((SIDE * SIDE) as usize)).unwrap()
}

fn judge(profile: Profile, format: Format, grey: f32, shot: &Image) -> Verification {
    let verifier = Verifier::new().profile(profile).hints(false).quiet(true);
    verifier.verify(shot, || frame(format, grey, 1)).unwrap()
}

fn conforms(format: Format, grey: f32, shot: f32) -> bool {
    judge(Profile::Portable, format, grey, &flat(shot)).conforms
}

#[test]
fn values_count_above_one_below_zero_and_finer_than_a_byte() {
    for format in [Format::Rgba16f, Format::Rgba32f] {
        for grey in [4.0, 0.3, -2.7, 0.002, 31_000.0] {
            let nearest_half = f16::from_f32(grey).to_f32();
            assert!(conforms(format, grey, nearest_half), "{format:?} {grey}");
            assert!(!conforms(format, grey, nearest_half * 1.02), "{format:?} {grey}");
        }
        let found = judge(Profile::Portable, format, 4.0, &flat(400.0));
        assert_eq!((found.outside_pixels, found.max_levels), (32 * 32, 255));
        assert!(found.to_string().contains("it is [400, 400, 400, 1], and may be [3.9"), "{found}");
        assert_eq!(judge(Profile::Portable, format, 4.0, &flat(4.0)).tight_pixels, 32 * 32);
    }
    assert!(
        conforms(Format::Rgba32f, 1e20, 1.0001e20) && !conforms(Format::Rgba32f, 1e20, 1.001e20)
    );
    assert!(conforms(Format::Rgba8, 0.4, 0.4) && !conforms(Format::Rgba8, 1.0, 400.0));
}

#[test]
fn halves_may_be_rounded_either_way_at_every_blend() {
    let toward_zero = |value: f32| f32::from_bits(value.to_bits() & !0x1fff);
    let nearest = |value: f32| f16::from_f32(value).to_f32();
    let verdict = |round: &dyn Fn(f32) -> f32, layers| {
        let shot = flat((0..layers).fold(0.0, |sum, _| round(sum + 0.137)));
        let verifier = Verifier::new().hints(false).quiet(true);
        verifier.verify(&shot, || frame(Format::Rgba16f, 0.137, 40)).unwrap().conforms
    };
    assert_eq!([verdict(&toward_zero, 40), verdict(&nearest, 40)], [true; 2]);
    assert!(!verdict(&nearest, 37));
}

#[test]
fn nan_and_infinity_are_values_of_their_own() {
    let both = |format, grey, shot| {
        [Profile::Portable, Profile::D3d11].map(|it| judge(it, format, grey, &flat(shot)).conforms)
    };
    for (grey, shot, verdicts) in [
        (0.5, f32::NAN, [false, false]),
        (0.5, f32::INFINITY, [false, false]),
        (f32::INFINITY, f32::INFINITY, [true, true]),
        (f32::INFINITY, f32::NEG_INFINITY, [false, false]),
        (f32::INFINITY, f32::NAN, [false, false]),
        (f32::INFINITY, 1000.0, [false, false]),
    ] {
        assert_eq!(both(Format::Rgba32f, grey, shot), verdicts, "{grey} {shot}");
    }
    assert_eq!(both(Format::Rgba16f, 1e6, 65504.0), [true, true]);
    assert_eq!(both(Format::Rgba16f, 1e6, f32::INFINITY), [true, false]);
    assert_eq!(both(Format::Rgba16f, 1e6, 60000.0), [false, false]);

    // Only Direct3D demands NaN.
    let with_nan = |profile, shot| {
        let frame = || frame(Format::Rgba32f, 0.0, 1).map(|_| flat(f32::NAN));
        Verifier::new().profile(profile).quiet(true).verify(&flat(shot), frame).unwrap().conforms
    };
    assert!(with_nan(Profile::D3d11, -f32::NAN) && with_nan(Profile::Portable, f32::NAN));
    assert!(!with_nan(Profile::D3d11, 0.0) && with_nan(Profile::Portable, 0.0));
}

#[test]
fn a_shot_in_bytes_says_what_it_cannot_show() {
    let white = Image::from_fn(SIDE, SIDE, |_, _| Vec4::ONE).unwrap();
    let says_so = |grey| {
        let found = judge(Profile::Portable, Format::Rgba16f, grey, &white);
        found.conforms && found.warnings.iter().any(|warning| warning.contains("EXR"))
    };
    assert!(says_so(4.0) && !says_so(1.0));
}

#[test]
fn a_hint_finds_a_factor_above_one() {
    let found = Verifier::new().verify(&flat(400.0), || frame(Format::Rgba16f, 4.0, 1)).unwrap();
    assert!(found.hints[0].message.contains("too bright, by a factor of 100"), "{found}");
}

#[test]
fn readbacks_hold_floats() {
    let halves = [0x00, 0x44, 0x00, 0xb8, 0x00, 0x7c, 0x00, 0x3c];
    let pixel = Readback::rgba16f(1, 1).to_image(&halves).unwrap().pixel(0, 0);
    assert_eq!(pixel, Some(Vec4::new(4.0, -0.5, f32::INFINITY, 1.0)));
    let floats = [400.0_f32, 0.1, 0.0, 1.0];
    let image = Readback::rgba32f(1, 1).to_image(floats.map(f32::to_le_bytes).as_flattened());
    assert_eq!(*image.unwrap().to_rgba32f(), floats);
    assert!(Readback::rgba32f(1, 1).to_image(&halves).is_err());
}
