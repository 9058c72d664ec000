use goldraster_core::{Filter, Image, Sampler, Texture};
use half::f16;
use proptest::prelude::*;

use super::*;
use crate::seeded;

fn stored(format: Format, value: f32) -> f32 {
    let mut target = Target::with_format(1, 1, format, 1).unwrap();
    fill(&mut target, (&everywhere(0.5)).into(), State::new(), Vec4::splat(value));
    target.to_image().pixel(0, 0).unwrap().x
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn halves_round_toward_zero(bits in 0u16..0x7bff, quarters in 0..4, sign in prop::sample::select(&[1.0, -1.0])) {
        let [low, high] = [bits, bits + 1].map(|bits| f16::from_bits(bits).to_f32());
        let value = sign * (low + (high - low) * quarters as f32 / 4.0);
        prop_assert_eq!(stored(Format::Rgba16f, value).to_bits(), (sign * low).to_bits());
    }

    #[test]
    fn bytes_round_to_the_nearest_level(value in -0.2f32..1.2) {
        let c = f64::from(value).clamp(0.0, 1.0);
        let curved = if c <= 0.003_130_8 { 12.92 * c } else { 1.055 * libm::pow(c, 1.0 / 2.4) - 0.055 };
        for (format, exact) in [(Format::Rgba8, c), (Format::Rgba8Srgb, curved)] {
            prop_assert!((f64::from(stored(format, value)) - exact).abs() * 255.0 < 0.5002);
        }
    }
}

#[test]
fn nan_is_one_pattern_in_floats_and_zero_in_bytes_and_no_finite_number_overflows_a_half() {
    for nan in [f32::NAN, -f32::NAN, f32::from_bits(0x7f80_0001)] {
        let formats = [
            Format::Rgba8,
            Format::Rgba8Srgb,
            Format::Rgba16f,
            Format::Rg11b10f,
            Format::R32f,
            Format::Rgba32f,
        ];
        let bits = formats.map(|format| stored(format, nan).to_bits());
        assert_eq!(bits, [0, 0, 0x7fc0_0000, 0x7fc0_0000, 0x7fc0_0000, 0x7fc0_0000]);
    }
    assert_eq!(stored(Format::Rgba16f, -1e9), -65504.0);
    assert_eq!(stored(Format::Rgba16f, f32::INFINITY), f32::INFINITY);
}

#[test]
fn a_picture_of_any_size_survives_being_drawn_through_targets() {
    let level = |x: u32, y: u32, step: u32| ((x + y * 71) * step % 256) as f32 / 255.0;
    let color = |x, y| Vec4::new(level(x, y, 1), level(x, y, 3), level(x, y, 5), level(x, y, 7));
    let original = Image::from_fn(71, 133, color).unwrap();
    let corners = everywhere(0.5);
    for (format, samples) in
        [(Format::Rgba8, 1), (Format::Rgba8Srgb, 1), (Format::Rgba8Srgb, 8), (Format::Rgba16f, 2)]
    {
        let sampler = Sampler::new().filter(Filter::Nearest);
        let mut texture = Texture::new(original.clone(), sampler.srgb(format == Format::Rgba8Srgb));
        let mut target = Target::with_format(71, 133, format, samples).unwrap();
        for _ in 0..2 {
            let mut pass = Pass::new();
            let size = texture.size().as_vec2();
            pass.draw(
                &corners,
                State::new(),
                |&at| (at, ()),
                |f| texture.sample(f.position().xy() / size),
            );
            pass.render(&mut target).unwrap();
            drop(pass);
            texture = target.to_texture(sampler);
        }
        assert!(target.to_image().to_rgba8() == original.to_rgba8(), "{format:?} with {samples}");
    }
}

#[test]
fn clearing_forgets_everything() {
    let mut target = Target::new(100, 70).unwrap();
    fill(&mut target, (&everywhere(0.1)).into(), State::new(), Vec4::ONE);
    target.clear(Vec4::Y, 0.75);
    assert!(colors(&target).iter().all(|&color| color == Vec4::Y));
    assert_eq!(target.to_depth(), [0.75; 7000]);
}

#[test]
fn impossible_targets_are_refused() {
    let refusal = |side, samples| {
        Target::with_format(side, side, Format::Rgba32f, samples).unwrap_err().to_string()
    };
    assert!(
        refusal(0, 1).contains("from 1 to 16384") && refusal(16_385, 1).contains("from 1 to 16384")
    );
    assert!(refusal(8, 3).contains("use 1, 2, 4 or 8"));
    assert!(refusal(16_384, 8).contains("the limit is 4096"));
}
