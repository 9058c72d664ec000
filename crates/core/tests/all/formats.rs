//! Every format's bits, against a decoder that knows only the format's name.

use goldraster_core::device::FastPath;
use goldraster_core::glam::{Vec2, Vec4, vec4};
use goldraster_core::{
    Aspect, Attachments, Blend, ColorAttachment, Device, DeviceOptions, Factor, Format, Ints,
    LANES, Load, Numeric, Pass, Sampler, Simd, State, Target, Texture, TextureDescriptor,
    TextureStorage, from_srgb,
};
use half::f16;
use proptest::prelude::*;

use crate::pipeline::everywhere;
use crate::seeded;

fn texture(format: Format, width: u32, height: u32, bytes: &[u8]) -> Texture {
    let mut storage = TextureStorage::new(TextureDescriptor::new(format, width, height)).unwrap();
    storage.write(0, 0, bytes).unwrap();
    Texture::from_view((&storage).into(), Sampler::new())
}

/// Those that have no blocks, and one plane.
fn plain_formats() -> impl Iterator<Item = Format> {
    Format::ALL
        .iter()
        .copied()
        .filter(|format| !format.is_compressed() && format.depth().and(format.stencil()).is_none())
}

/// The widths of the channels that a name such as `rg11b10f` gives, in the order of memory.
fn fields(name: &str) -> Vec<(usize, u32)> {
    let name = name.replace("depth", "r").replace("stencil", "r");
    let mut rest = name.as_str();
    let mut fields = Vec::new();
    while let Some(digits) =
        rest.find(|c: char| c.is_ascii_digit()).filter(|_| rest.starts_with(['r', 'g', 'b', 'a']))
    {
        let end = rest[digits..]
            .find(|c: char| !c.is_ascii_digit())
            .map_or(rest.len(), |end| digits + end);
        fields.extend(
            rest[..digits]
                .chars()
                .map(|c| ("rgba".find(c).unwrap(), rest[digits..end].parse::<u32>().unwrap())),
        );
        rest = &rest[end..];
    }
    fields
}

/// The value of each channel, by Direct3D 11.3's definitions (3.1.5, 3.1.6, 3.2.3).
fn decoded(format: Format, texel: &[u8]) -> [f64; 4] {
    let name = format.to_string();
    let all = texel.iter().rfold(0_u128, |bits, &byte| bits << 8 | u128::from(byte));
    let mut color = [0.0, 0.0, 0.0, 1.0];
    let mut shift = 0;
    for (channel, bits) in fields(&name) {
        let most = (1_u64 << bits) - 1;
        let raw = (all >> shift) as u64 & most;
        let signed = raw as f64 - if raw > most / 2 { (most + 1) as f64 } else { 0.0 };
        let unorm = raw as f64 / most as f64;
        color[channel] = match () {
            () if name.ends_with("uint") || name == "stencil8" => raw as f64,
            () if name.ends_with("sint") => signed,
            () if name.ends_with("snorm") => (signed / (most / 2) as f64).max(-1.0),
            () if name.ends_with("srgb") && channel < 3 && unorm <= 0.04045 => unorm / 12.92,
            () if name.ends_with("srgb") && channel < 3 => libm::pow((unorm + 0.055) / 1.055, 2.4),
            () if name == "rgb9e5" => libm::ldexp(raw as f64, (all >> 27) as i32 - 24),
            () if name.ends_with('f') && bits == 32 => f32::from_bits(raw as u32).into(),
            () if name.ends_with('f') => {
                f16::from_bits((raw << 15_u32.saturating_sub(bits)) as u16).into()
            }
            () => unorm,
        };
        shift += bits;
    }
    color
}

/// The numbers that a closure's channels stand for.
fn numbers(format: Format, color: Vec4) -> [f64; 4] {
    color.to_array().map(|value| match format.numeric() {
        Numeric::Uint => value.to_bits().into(),
        Numeric::Sint => (value.to_bits() as i32).into(),
        _ => value.into(),
    })
}

fn is_near(found: [f64; 4], right: [f64; 4], slack: f64) -> bool {
    (0..4).all(|i| {
        found[i] == right[i]
            || (found[i].is_nan() && right[i].is_nan())
            || (found[i] - right[i]).abs() <= slack
    })
}

/// The texel that is left by drawing `color` over `start`.
fn stored(format: Format, start: &[u8], color: Vec4, state: State) -> Vec<u8> {
    let mut storage = TextureStorage::new(TextureDescriptor::new(format, 11, 9)).unwrap();
    storage.write(0, 0, &start.repeat(99)).unwrap();
    let corners = everywhere(0.5);
    let mut pass = Pass::new();
    pass.draw(&corners, state, |&at| (at, ()), |_| color);
    let attachment = ColorAttachment::new(storage.view_mut(0, 0).unwrap()).load(Load::Keep);
    pass.render_to(&Device::current(), Attachments::new().color(attachment)).unwrap();
    let bytes = storage.bytes(Aspect::Main, 0).unwrap();
    assert!(bytes.chunks(start.len()).all(|texel| texel == &bytes[..start.len()]));
    bytes[..start.len()].to_vec()
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn every_format_reads_as_its_name_says(bytes: [u8; 16]) {
        for format in plain_formats() {
            let texel = &bytes[..format.block_bytes()];
            let found = numbers(format, texture(format, 1, 1, texel).texel(0, 0, 0));
            prop_assert!(is_near(found, decoded(format, texel), 6e-8), "{format}: {found:?}");
        }
    }

    #[test]
    fn every_target_stores_what_it_reads_in_the_channels_of_its_mask(new: [u8; 16], old: [u8; 16], mask: [bool; 4]) {
        for format in plain_formats().filter(|format| format.is_color_target()) {
            let [new, old] = [&new, &old].map(|bytes| &bytes[..format.block_bytes()]);
            let color = texture(format, 1, 1, new).texel(0, 0, 0);
            let found = decoded(format, &stored(format, old, color, State::new().color_mask(mask)));
            let right = [0, 1, 2, 3].map(|i| decoded(format, if mask[i] { new } else { old })[i]);
            prop_assert!(is_near(found, right, 0.0), "{format}: {found:?} for {right:?}");
        }
    }

    #[test]
    fn every_format_filters_and_blends_its_values(colors in [[0.0_f32..1.0, 0.0..1.0, 0.0..1.0, 0.0..1.0], [0.0..1.0, 0.0..1.0, 0.0..1.0, 0.0..1.0]]) {
        let half = State::new().blend(Blend::new(Factor::Constant, Factor::InvConstant)).blend_constant(Vec4::splat(0.25));
        for format in plain_formats().filter(|format| format.is_color_target() && !format.is_integer()) {
            let [a, b] = colors.map(|color| stored(format, &vec![0; format.block_bytes()], color.into(), State::new()));
            let right = [0, 1, 2, 3].map(|i| decoded(format, &a)[i] * 0.75 + decoded(format, &b)[i] * 0.25);
            let pair = texture(format, 2, 1, &[&a[..], &b].concat());
            prop_assert!(is_near(numbers(format, pair.at(Vec2::new(0.375, 0.5))), right, 2e-7), "{format}");
            let blended = decoded(format, &stored(format, &a, pair.texel(1, 0, 0), half));
            for (channel, bits) in fields(&format.to_string()) {
                // A step of the channel, at its coarsest below 1.
                let step = libm::exp2(-f64::from(if format.is_float() { (bits - 6).min(21) } else { bits.max(2) - 2 }));
                prop_assert!((blended[channel] - right[channel]).abs() <= step, "{format}: {blended:?} for {right:?}");
            }
        }
    }
}

#[test]
fn numbers_that_do_not_fit_are_held_to_the_format() {
    let store = |format: Format, color| {
        decoded(format, &stored(format, &vec![0; format.block_bytes()], color, State::new()))
    };
    let bits = |numbers: [i32; 4]| Vec4::from(numbers.map(|number| f32::from_bits(number as u32)));
    assert_eq!(store(Format::Rgba8Uint, bits([300, 255, 0, -1])), [255.0, 255.0, 0.0, 255.0]);
    assert_eq!(
        store(Format::Rgba16Sint, bits([40_000, -40_000, -1, 7])),
        [32767.0, -32768.0, -1.0, 7.0]
    );
    assert_eq!(
        store(Format::Rgba8Snorm, vec4(-2.0, 2.0, f32::NAN, -0.5)),
        [-1.0, 1.0, 0.0, -64.0 / 127.0]
    );
    assert_eq!(store(Format::Rg11b10f, vec4(-1.0, 1e9, 1.06, 0.0)), [0.0, 65024.0, 1.031_25, 1.0]);
}

#[test]
fn a_closure_writes_integers_which_are_never_blended_or_averaged() {
    let corners = everywhere(0.5);
    let mut pass = Pass::new();
    pass.draw(
        &corners,
        State::new().blend(Blend::ADD).sample_mask(1),
        |&at| (at, ()),
        |_| [-7, 1 << 30, 0, 1].map(Ints::splat),
    );
    let mut target = Target::with_format(2, 2, Format::Rgba32Sint, 4).unwrap();
    pass.render(&mut target).unwrap();
    assert_eq!(target.to_image().pixel(1, 1), Some(vec4(-7.0, 1_073_741_824.0, 0.0, 1.0)));
    let texel = target.to_texture(Sampler::new()).at(Vec2::splat(0.5));
    assert_eq!(numbers(Format::Rgba32Sint, texel), [-7.0, 1_073_741_824.0, 0.0, 1.0]);
}

#[test]
fn a_shared_exponent_survives_being_written_and_halved() {
    let image = goldraster_core::Image::from_rgba32f(
        2,
        1,
        vec![100.0, 3.0, 0.25, 1.0, 28.0, 5.0, 0.0, 1.0],
    )
    .unwrap();
    let mut storage = TextureStorage::new(TextureDescriptor::new(Format::Rgb9e5, 2, 1)).unwrap();
    storage.write_image(0, 0, &image).unwrap();
    storage.generate_mipmaps().unwrap();
    assert_eq!(
        decoded(Format::Rgb9e5, &storage.bytes(Aspect::Main, 0).unwrap()[..4]),
        [100.0, 3.0, 0.25, 1.0]
    );
    assert_eq!(
        decoded(Format::Rgb9e5, storage.bytes(Aspect::Main, 1).unwrap()),
        [64.0, 4.0, 0.0, 1.0]
    );
}

/// Blocks that are made by hand from Direct3D 11.3's layouts (19.5).
#[test]
fn compressed_blocks_decode_to_their_palettes() {
    let row =
        |format, block: &[u8]| [0, 1, 2, 3].map(|x| texture(format, 4, 4, block).texel(x, 0, 0));
    let assert_near = |found: [Vec4; 4], right: [Vec4; 4]| {
        assert!((0..4).all(|x| found[x].abs_diff_eq(right[x], 0.003)), "{found:?}")
    };
    // Red to blue, and the first row has the indices 0 to 3.
    let colors = [0x00, 0xf8, 0x1f, 0x00, 0b1110_0100, 0, 0, 0];
    let ramp = [0.0, 1.0, 1.0 / 3.0, 2.0 / 3.0].map(|t| vec4(1.0 - t, 0.0, t, 1.0));
    assert_near(row(Format::Bc1, &colors), ramp);
    assert_eq!(row(Format::Bc1, &[0x1f, 0x00, 0x00, 0xf8, 0b1100_0000, 0, 0, 0])[3], Vec4::ZERO);
    assert_eq!(row(Format::Bc1Opaque, &[0x1f, 0x00, 0x00, 0xf8, 0b1100_0000, 0, 0, 0])[3], Vec4::W);
    assert!((row(Format::Bc1Srgb, &colors)[2].z - 0.0908).abs() < 0.001);
    let with_alphas = |alphas: [f32; 4]| [0, 1, 2, 3].map(|x| ramp[x].with_w(alphas[x]));
    assert_near(
        row(Format::Bc2, &[[0x50, 0xfa, 0, 0, 0, 0, 0, 0], colors].concat()),
        with_alphas([0.0, 1.0 / 3.0, 2.0 / 3.0, 1.0]),
    );
    // From the greatest to the least in sevenths, with the indices 0, 1, 2 and 7.
    let scale = |first: u8, second: u8| [first, second, 0b1000_1000, 0b1110, 0, 0, 0, 0];
    let sevenths = [1.0, 0.0, 6.0 / 7.0, 1.0 / 7.0];
    assert_near(row(Format::Bc3, &[scale(255, 0), colors].concat()), with_alphas(sevenths));
    assert_near(row(Format::Bc4, &scale(255, 0)), sevenths.map(|t| vec4(t, 0.0, 0.0, 1.0)));
    let signed = [scale(127, 0x81), scale(127, 0)].concat();
    assert_near(row(Format::Bc5Snorm, &signed), sevenths.map(|t| vec4(2.0 * t - 1.0, t, 0.0, 1.0)));
    // Mode 6, whose end points have 7 bits and a shared one: the first is magenta at half alpha.
    let bc7 = 1_u128 << 6 | 127 << 7 | 127 << 35 | 64 << 49 | 1 << 63;
    assert_near(
        row(Format::Bc7, &bc7.to_le_bytes()),
        [vec4(1.0, 1.0 / 255.0, 1.0, 129.0 / 255.0); 4],
    );
    // Mode 11, whose end points have 10 bits: the first has the greatest red.
    let bc6 = 3_u128 | 1023 << 5;
    assert_eq!(row(Format::Bc6h, &bc6.to_le_bytes()), [vec4(65504.0, 0.0, 0.0, 1.0); 4]);
}

#[test]
fn a_compressed_texture_may_end_inside_its_blocks() {
    let block = |level: u8| [level, 0, 0, 0, 0, 0, 0, 0];
    let texture = texture(Format::Bc4, 5, 6, &[51, 102, 153, 255].map(block).concat());
    let reds = [(3, 3), (4, 0), (0, 4), (4, 5), (5, 5)].map(|(x, y)| texture.texel(x, y, 0).x);
    assert_eq!(reds, [0.2, 0.4, 0.6, 1.0, 0.0]);
}

#[test]
fn every_half_is_read_and_written_alike_on_every_instruction_set() {
    for simd in Simd::available() {
        let device = Device::new(DeviceOptions { simd, ..DeviceOptions::default() }).unwrap();
        for first in (0..=u16::MAX).step_by(64) {
            let halves: [f16; 64] = std::array::from_fn(|at| f16::from_bits(first + at as u16));
            let mut words = [halves.map(|half| u32::from(half.to_bits()) * 0x1_0001); 4];
            let mut color = [[0.0; 64]; 4];
            Format::Rg16f.decode(&device, &words, &mut color);
            let right = halves.map(|half| half.to_f32().to_bits());
            assert_eq!([0, 1].map(|at| color[at].map(f32::to_bits)), [right; 2], "{simd}");

            // Green is the last float before the next half, and so rounds back to this one.
            color[1] = halves.map(|half| match f16::from_bits(half.to_bits().wrapping_add(1)) {
                next if half.is_finite() => f32::from_bits(next.to_f32().to_bits() - 1),
                _ => half.to_f32(),
            });
            Format::Rg16f.encode(&device, &color, &mut words);
            let right = halves.map(|half| if half.is_nan() { 0x7e00 } else { half.to_bits() });
            assert_eq!(words[0], right.map(|bits| u32::from(bits) * 0x1_0001), "{simd}");
        }
    }
}

/// Rounds each run of floats that starts at one of `firsts`, with and without fast paths.
fn assert_srgb_has_the_levels_of_its_curve(simd: Simd, firsts: impl Iterator<Item = u32>) {
    let devices = [true, false].map(|fast_paths| {
        Device::new(DeviceOptions { threads: 1, simd, fast_paths, ..Default::default() }).unwrap()
    });
    for first in firsts {
        // A run that comes near a step goes by the curve, so one value must be tried alone too.
        let below = std::array::from_fn(|lane| f32::from_bits(first.wrapping_sub(lane as u32)));
        let above = std::array::from_fn(|lane| f32::from_bits(first + lane as u32));
        let [fast, plain] = devices.each_ref().map(|device| {
            let mut words = [[0; LANES]; 4];
            Format::Rgba8Srgb.encode(device, &[below, above, [above[0]; LANES], above], &mut words);
            words[0]
        });
        assert_eq!(fast, plain, "near {}", f32::from_bits(first));
    }
    let has_shuffles = ![Simd::Baseline, Simd::Sse4].contains(&simd);
    assert!(devices[0].usage().took(FastPath::SrgbTable) || !has_shuffles);
}

#[test]
fn the_series_of_srgb_gives_the_levels_of_its_curve() {
    let steps = (0..255).map(|level| from_srgb((level as f32 + 0.5) / 255.0).to_bits());
    let around_steps = steps.flat_map(|bits| bits - 192..bits + 192);
    let others =
        (0..=u32::MAX - 64).step_by(1 << 22).chain((0x3900_0000..0x3f81_0000).step_by(1 << 16));
    for simd in Simd::available().into_iter().rev().take(2) {
        assert_srgb_has_the_levels_of_its_curve(simd, around_steps.clone().chain(others.clone()));
    }
}
