//! Block compression, BC1 to BC7. A view decompresses its levels once, and is sampled as any other.

use glam::UVec2;
use rayon::prelude::*;

use super::Format;
use super::table::{Compression, Kind, Sign};

const SIDE: usize = 4;
const TEXELS: usize = SIDE * SIDE;

/// The texels, in the [`decompressed`](Format::decompressed) format, of one slice of `size` after
/// another.
pub(crate) fn decompress(format: Format, size: UVec2, blocks: &[u8]) -> Vec<u8> {
    let Kind::Blocks(bc) = format.row().kind else { return blocks.into() };
    let texel_bytes = format.decompressed().block_bytes();
    let row_bytes = size.x as usize * texel_bytes;
    let slice_bytes = row_bytes * size.y as usize;
    let band_blocks = (size.x as usize).div_ceil(SIDE) * format.block_bytes();
    let slices = blocks.par_chunks_exact(band_blocks * (size.y as usize).div_ceil(SIDE));
    let mut texels = vec![0; slice_bytes * slices.len()];
    texels.par_chunks_mut(slice_bytes).zip(slices).for_each(|(texels, blocks)| {
        let bands = texels.par_chunks_mut(SIDE * row_bytes).zip(blocks.par_chunks(band_blocks));
        bands.for_each(|(band, blocks)| {
            for (column, block) in blocks.chunks(format.block_bytes()).enumerate() {
                let decoded = decode(bc, block);
                let lines = bytemuck::cast_slice::<_, u8>(&decoded).chunks(SIDE * texel_bytes);
                for (row, line) in band.chunks_mut(row_bytes).zip(lines) {
                    let rest = &mut row[column * line.len()..];
                    let length = rest.len().min(line.len());
                    rest[..length].copy_from_slice(&line[..length]);
                }
            }
        });
    });
    texels
}

/// A block's texels in rows, with room for the largest.
fn decode(bc: Compression, block: &[u8]) -> [f32; 2 * TEXELS] {
    let mut texels = [0.0; _];
    match bc {
        Compression::Bc1 => bcdec_rs::bc1(block, bytemuck::cast_slice_mut(&mut texels), 4 * SIDE),
        Compression::Bc1Opaque => {
            texels = decode(Compression::Bc1, block);
            bytemuck::cast_slice_mut(&mut texels)
                .iter_mut()
                .for_each(|it: &mut u32| *it |= 255 << 24);
        }
        Compression::Bc2 => bcdec_rs::bc2(block, bytemuck::cast_slice_mut(&mut texels), 4 * SIDE),
        Compression::Bc3 => bcdec_rs::bc3(block, bytemuck::cast_slice_mut(&mut texels), 4 * SIDE),
        Compression::Bc7 => bcdec_rs::bc7(block, bytemuck::cast_slice_mut(&mut texels), 4 * SIDE),
        Compression::Bc4(sign) => {
            bcdec_rs::bc4_float(block, &mut texels, SIDE, sign == Sign::Signed)
        }
        Compression::Bc5(sign) => {
            bcdec_rs::bc5_float(block, &mut texels, 2 * SIDE, sign == Sign::Signed)
        }
        Compression::Bc6h(sign) => {
            const ONE: u16 = 0x3c00;
            let mut colors = [[0; 3]; TEXELS];
            bcdec_rs::bc6h_half(block, colors.as_flattened_mut(), 3 * SIDE, sign == Sign::Signed);
            texels = bytemuck::cast(colors.map(|[red, green, blue]| [red, green, blue, ONE]));
        }
    }
    texels
}
