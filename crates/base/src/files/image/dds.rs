//! DDS: Direct3D's blocks BC1 to BC5 and BC7, or plain pixels. Only the first level is read.

use super::format::Format;
use super::samples::{damaged, word};
use crate::{Error, Image, Result, check_size};

// Where the header's fields are.
const HEIGHT: usize = 12;
const WIDTH: usize = 16;
const FLAGS: usize = 80;
const FOUR_CC: usize = 84;
const BITS: usize = 88;
const MASKS: usize = 92;
const HEADER_BYTES: usize = 128;

/// What a header whose code is `DX10` has besides, starting with a DXGI format.
const DX10_BYTES: usize = 20;

// The flags.
const HAS_ALPHA: u32 = 0x1;
const HAS_FOUR_CC: u32 = 0x4;
const IS_RGB: u32 = 0x40;
const IS_GREY: u32 = 0x2_0000;

type Block = [[u8; 4]; 16];

enum Encoding {
    /// So many bytes for 4×4 pixels.
    Blocks(usize, fn(&[u8], &mut Block)),
    /// So many bytes for a pixel, with the bits of red, green, blue and alpha among them.
    Masks(usize, [u32; 4]),
}

pub(super) fn size(header: &[u8]) -> Option<(u32, u32)> {
    word(header, WIDTH).zip(word(header, HEIGHT))
}

pub(super) fn decode(bytes: &[u8]) -> Result<Image> {
    let cut_short = || damaged(Format::Dds, "it ends too soon");
    let (width, height) = size(bytes).ok_or_else(cut_short)?;
    check_size(width, height)?;
    let has_dx10 = bytes.get(FOUR_CC..BITS) == Some(b"DX10");
    let data = bytes.get(HEADER_BYTES + usize::from(has_dx10) * DX10_BYTES..);
    let data = data.ok_or_else(cut_short)?;
    let encoding = encoding(bytes).ok_or_else(|| {
        Error::new("this DDS is in a format that is not read")
            .help("save it as BC1 to BC5, BC7 or 8-bit pixels, or as PNG")
    })?;
    let columns = width as usize;
    let rows = height as usize;
    let pixels = match encoding {
        Encoding::Masks(each, masks) => {
            let data = data.get(..columns * rows * each).ok_or_else(cut_short)?;
            data.chunks(each).map(|pixel| unmask(pixel, masks)).collect()
        }
        Encoding::Blocks(each, decode) => {
            let across = columns.div_ceil(4);
            let data = data.get(..across * rows.div_ceil(4) * each).ok_or_else(cut_short)?;
            let mut pixels = vec![[0; 4]; columns * rows];
            let mut block = Block::default();
            for (strip, data) in pixels.chunks_mut(4 * columns).zip(data.chunks(across * each)) {
                for (left, data) in (0..columns).step_by(4).zip(data.chunks(each)) {
                    decode(data, &mut block);
                    let shown = (columns - left).min(4);
                    for (row, four) in strip.chunks_mut(columns).zip(block.chunks(4)) {
                        row[left..][..shown].copy_from_slice(&four[..shown]);
                    }
                }
            }
            pixels
        }
    };
    Image::from_rgba8(width, height, pixels.into_flattened())
}

fn encoding(header: &[u8]) -> Option<Encoding> {
    let flags = word(header, FLAGS)?;
    if flags & HAS_FOUR_CC == 0 {
        let [red, green, blue, alpha] = [0, 4, 8, 12].map(|at| word(header, MASKS + at));
        let alpha = if flags & HAS_ALPHA == 0 { 0 } else { alpha? };
        let bits = word(header, BITS).filter(|bits| [8, 16, 24, 32].contains(bits))?;
        // Pillow writes the masks of grey as if its pixels had 32 bits.
        let fit =
            |mask: u32| if mask.trailing_zeros() >= bits { mask >> (32 - bits) } else { mask };
        let masks = match flags & (IS_RGB | IS_GREY) {
            IS_RGB => [red?, green?, blue?, alpha],
            IS_GREY => [red?, red?, red?, alpha].map(fit),
            _ => return None,
        };
        return Some(Encoding::Masks(bits as usize / 8, masks));
    }
    let code = header.get(FOUR_CC..BITS)?;
    let dxgi = if code == b"DX10" { word(header, HEADER_BYTES)? } else { 0 };
    Some(match (code, dxgi) {
        (b"DXT1", _) | (_, 70..=72) => Encoding::Blocks(8, |b, to| rgba(bcdec_rs::bc1, b, to)),
        (b"DXT3", _) | (_, 73..=75) => Encoding::Blocks(16, |b, to| rgba(bcdec_rs::bc2, b, to)),
        (b"DXT5", _) | (_, 76..=78) => Encoding::Blocks(16, |b, to| rgba(bcdec_rs::bc3, b, to)),
        (b"ATI1" | b"BC4U", _) | (_, 79 | 80) => Encoding::Blocks(8, grey),
        (b"ATI2" | b"BC5U", _) | (_, 82 | 83) => Encoding::Blocks(16, normals),
        (_, 97..=99) => Encoding::Blocks(16, |b, to| rgba(bcdec_rs::bc7, b, to)),
        (_, 27..=29) => Encoding::Masks(4, [0xff, 0xff00, 0xff_0000, 0xff00_0000]),
        (_, 87 | 90 | 91) => Encoding::Masks(4, [0xff_0000, 0xff00, 0xff, 0xff00_0000]),
        _ => return None,
    })
}

fn unmask(pixel: &[u8], masks: [u32; 4]) -> [u8; 4] {
    let bits = pixel.iter().rfold(0, |bits, &byte| bits << 8 | u32::from(byte));
    let channel = |mask: u32| {
        let full = u64::from(mask);
        (u64::from(bits & mask) * 255 + full / 2).checked_div(full).map(|level| level as u8)
    };
    let [red, green, blue, alpha] = masks.map(channel);
    [red.unwrap_or(0), green.unwrap_or(0), blue.unwrap_or(0), alpha.unwrap_or(u8::MAX)]
}

fn rgba(decode: fn(&[u8], &mut [u8], usize), data: &[u8], block: &mut Block) {
    decode(data, block.as_flattened_mut(), 16);
}

fn grey(data: &[u8], block: &mut Block) {
    let mut levels = [0; 16];
    bcdec_rs::bc4(data, &mut levels, 4, false);
    *block = levels.map(|grey| [grey, grey, grey, u8::MAX]);
}

/// Two channels hold a normal map, whose third follows from them.
fn normals(data: &[u8], block: &mut Block) {
    let mut pairs = [[0; 2]; 16];
    bcdec_rs::bc5(data, pairs.as_flattened_mut(), 8, false);
    *block = pairs.map(|[red, green]| {
        let [x, y] = [red, green].map(|level| f32::from(level) / 127.5 - 1.0);
        let z = (1.0 - x * x - y * y).max(0.0).sqrt();
        [red, green, (z * 127.5 + 128.0) as u8, u8::MAX]
    });
}
