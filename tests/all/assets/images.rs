use goldraster::glam::Vec4;
use goldraster::{Image, Result};
use png::{BitDepth, ColorType};

use super::{Folder, refused};

/// Red is 8x, green 10y and blue 128, saved by libjpeg with its colour at half resolution.
/// libjpeg itself reads it back within 8 levels.
const JPEG: &[u8] = include_bytes!("../../data/gradient.jpg");

/// Opens it under a name that says nothing true.
fn open(bytes: impl AsRef<[u8]>) -> Result<Image> {
    Image::open(Folder::new().write("picture.tga", bytes))
}

/// One row. A palette has red, half-clear green and blue.
fn png(width: u32, color: ColorType, depth: BitDepth, row: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, 1);
    encoder.set_color(color);
    encoder.set_depth(depth);
    if color == ColorType::Indexed {
        encoder.set_palette(&[255, 0, 0, 0, 255, 0, 0, 0, 255]);
        encoder.set_trns(&[255, 128]);
    }
    encoder.write_header().unwrap().write_image_data(row).unwrap();
    file
}

/// 24 bits a pixel: a blue pixel above a red one.
fn bmp(width: u32) -> Vec<u8> {
    let words = [62, 0, 54, 40, width, 2, 24 << 16 | 1, 0, 8, 0, 0, 0, 0, 0xff_0000, 0xff];
    b"BM".iter().copied().chain(words.into_iter().flat_map(u32::to_le_bytes)).collect()
}

#[test]
fn low_bit_pngs_are_expanded() {
    let palette = open(png(3, ColorType::Indexed, BitDepth::Two, &[0b1001_0000])).unwrap();
    assert_eq!(*palette.to_rgba8(), [0, 0, 255, 255, 0, 255, 0, 128, 255, 0, 0, 255]);
    let grey = open(png(2, ColorType::Grayscale, BitDepth::Four, &[0x1f])).unwrap();
    assert_eq!(*grey.to_rgba8(), [17, 17, 17, 255, 255, 255, 255, 255]);
}

#[test]
fn sixteen_bit_pngs_keep_their_low_byte() {
    let grey =
        |low| open(png(1, ColorType::GrayscaleAlpha, BitDepth::Sixteen, &[1, low, 255, 255]));
    assert_eq!(grey(2).unwrap().pixel(0, 0), Some(Vec4::splat(258.0 / 65535.0).with_w(1.0)));
    assert_ne!(grey(2).unwrap(), grey(3).unwrap());
}

#[test]
fn a_bmp_is_upright_with_red_first() {
    assert_eq!(*open(bmp(1)).unwrap().to_rgba8(), [0, 0, 255, 255, 255, 0, 0, 255]);
}

#[test]
fn a_jpeg_is_close_to_its_source_and_the_same_on_every_cpu() {
    let image = open(JPEG).unwrap();
    for (x, y) in (0..24).flat_map(|y| (0..32).map(move |x| (x, y))) {
        let source = Vec4::new(8.0 * x as f32, 10.0 * y as f32, 128.0, 255.0);
        assert!((image.pixel(x, y).unwrap() * 255.0).abs_diff_eq(source, 8.5), "{x}, {y}");
    }
    let hash =
        image.to_rgba8().iter().fold(0_u32, |hash, &byte| hash.wrapping_mul(31) ^ u32::from(byte));
    assert_eq!(
        hash, 2_048_019_034,
        "a decoder that rounds differently changes every golden that has a JPEG"
    );
}

#[test]
fn saved_pictures_come_back_unchanged() {
    let folder = Folder::new();
    let bytes = Image::from_rgba8(3, 2, (0..24).map(|i| i * 11).collect()).unwrap();
    let floats =
        Image::from_rgba32f(3, 2, (0..24).map(|i| (i - 4) as f32 / 7.0).collect()).unwrap();
    for (image, name) in [(bytes.clone().opaque(), "a.png"), (bytes, "b.PNG"), (floats, "c.exr")] {
        image.save(folder.path(name)).unwrap();
        assert_eq!(Image::open(folder.path(name)).unwrap(), image);
    }
}

#[test]
fn oversized_pictures_are_refused_from_their_header() {
    let wide = png(16_385, ColorType::Grayscale, BitDepth::Eight, &[0; 16_385]);
    refused(open(&wide[..33]), "16385x1");
    refused(open(bmp(20_000)), "20000x2");
}

#[test]
fn truncated_pictures_are_errors() {
    let folder = Folder::new();
    let saved = |name| {
        open(JPEG).unwrap().save(folder.path(name)).unwrap();
        std::fs::read(folder.path(name)).unwrap()
    };
    for file in [saved("a.png"), saved("a.exr"), JPEG.into(), bmp(1)] {
        for tenths in 0..10 {
            refused(open(&file[..file.len() * tenths / 10]), "picture.tga");
        }
    }
}

#[test]
fn a_grey_dds_may_have_its_mask_in_the_top_byte() {
    for mask in [0xff, 0xff00_0000] {
        let mut header = [0; 32];
        header[..5].copy_from_slice(&[u32::from_le_bytes(*b"DDS "), 124, 0, 1, 2]);
        header[19..24].copy_from_slice(&[32, 0x2_0000, 0, 8, mask]);
        let file = [header.map(u32::to_le_bytes).as_flattened(), &[10, 200]].concat();
        assert_eq!(*open(file).unwrap().to_rgba8(), [10, 10, 10, 255, 200, 200, 200, 255]);
    }
}
