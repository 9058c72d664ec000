//! Copies of bits, between images and buffers.

use std::ops::Range;

use goldraster_core::glam::{UVec2, UVec3};
use goldraster_core::{Aspect, Dimension, Error, Format, Result};

use super::loans::{Claim, lend};
use crate::model::{BufferImageCopy, ImageCopy, Layers};

/// The slices that `depth` from `z` on are in a 3D image, and otherwise the layers.
pub fn claim(layers: &Layers, aspect: Aspect, z: u32, depth: u32) -> Result<Claim<'_>> {
    let slices = match layers.image.descriptor().dimension {
        Dimension::D3 => z..z.saturating_add(depth),
        _ => layers.layers.clone(),
    };
    Claim::new(&layers.image, aspect, layers.level, slices)
}

/// A box in a claim, in blocks.
struct Region<'c> {
    claim: Claim<'c>,
    /// That of a whole slice.
    size: UVec2,
    corner: UVec2,
    extent: UVec2,
}

impl<'c> Region<'c> {
    /// `extent` blocks from the texel `corner` on.
    fn new(claim: Claim<'c>, corner: UVec3, extent: UVec2) -> Result<Self> {
        let size = blocks(claim.format(), claim.size());
        let corner = corner.truncate() / claim.format().block_side();
        if corner.saturating_add(extent).cmpgt(size).any() {
            let (image, level) = (claim.image, claim.level);
            return Err(Error::new(format!(
                "a copy of {extent} blocks at {corner} does not fit in level {level} of {image}"
            )));
        }
        Ok(Self { claim, size, corner, extent })
    }

    /// How many rectangles it has: one for each sample of each slice.
    fn sheets(&self) -> usize {
        self.claim.slices.len() * self.claim.image.descriptor().samples as usize
    }

    fn row_bytes(&self) -> usize {
        self.extent.x as usize * self.claim.format().block_bytes()
    }

    /// The bytes of each row in the claim's, one rectangle after another.
    fn rows(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let Self { size, corner, extent, .. } = *self;
        let block_bytes = self.claim.format().block_bytes();
        let length = self.row_bytes();
        (0..self.sheets()).flat_map(move |sheet| {
            let top = sheet * size.y as usize + corner.y as usize;
            (top..top + extent.y as usize).map(move |row| {
                let start = (row * size.x as usize + corner.x as usize) * block_bytes;
                start..start + length
            })
        })
    }
}

fn blocks(format: Format, texels: UVec2) -> UVec2 {
    texels.map(|side| side.div_ceil(format.block_side()))
}

/// The image's side of a copy, and where each of its rows is in the buffer.
fn rows_in_buffer(copy: &BufferImageCopy) -> Result<(Region<'_>, impl Iterator<Item = u64>)> {
    let BufferImageCopy { image, offset, extent, row_length, image_height, .. } = copy;
    let claim = claim(image, image.aspects.each()[0], offset.z, extent.z)?;
    let format = claim.format();
    let region = Region::new(claim, *offset, blocks(format, extent.truncate()))?;
    let pitch = blocks(format, UVec2::new(*row_length, *image_height)).max(region.extent);
    let row_pitch = u64::from(pitch.x) * format.block_bytes() as u64;
    let height = u64::from(region.extent.y);
    let offsets = (0..).flat_map(move |sheet: u64| {
        (0..height).map(move |row| (sheet * u64::from(pitch.y) + row).saturating_mul(row_pitch))
    });
    Ok((region, offsets))
}

/// How far into its buffer a copy reaches; 0 if it cannot be made.
pub fn buffer_bytes(copy: &BufferImageCopy) -> u64 {
    let reach = |(region, offsets): (Region, _)| {
        let (row, offset): (Range<usize>, u64) = region.rows().zip(offsets).last()?;
        Some(offset.saturating_add(row.len() as u64))
    };
    rows_in_buffer(copy).ok().and_then(reach).unwrap_or(0)
}

pub fn buffer_to_image(copy: &BufferImageCopy) -> Result<()> {
    let (region, offsets) = rows_in_buffer(copy)?;
    let has_spare_byte = region.claim.format() == Format::Depth24;
    lend(std::slice::from_ref(&region.claim), |mut loans| {
        let bytes = loans.take_mut();
        for (row, offset) in region.rows().zip(offsets) {
            let row = &mut bytes[row];
            copy.buffer.read(offset, row)?;
            if has_spare_byte {
                // The depth test compares whole words.
                row.iter_mut().skip(3).step_by(4).for_each(|byte| *byte = 0);
            }
        }
        Ok(())
    })
}

pub fn image_to_buffer(copy: &BufferImageCopy) -> Result<()> {
    let (region, offsets) = rows_in_buffer(copy)?;
    lend(&[region.claim.clone().writing(false)], |mut loans| {
        let bytes = loans.take_shared();
        region.rows().zip(offsets).try_for_each(|(row, at)| copy.buffer.write(at, &bytes[row]))
    })
}

pub fn image_to_image(copy: &ImageCopy) -> Result<()> {
    let ImageCopy { source, source_offset, target, target_offset, extent } = copy;
    for (&from, &to) in source.aspects.each().iter().zip(target.aspects.each()) {
        let from = claim(source, from, source_offset.z, extent.z)?.writing(false);
        let to = claim(target, to, target_offset.z, extent.z)?;
        let extent = blocks(from.format(), extent.truncate());
        let from = Region::new(from, *source_offset, extent)?;
        let to = Region::new(to, *target_offset, extent)?;
        if (from.sheets(), from.row_bytes()) != (to.sheets(), to.row_bytes()) {
            let message = format!("{} cannot be copied to {}", source.image, target.image);
            return Err(Error::new(message).help("texel sizes, layers and samples must agree"));
        }
        if from.claim.shares_level_with(&to.claim) {
            copy_within(&from, &to)?;
            continue;
        }
        lend(&[from.claim.clone(), to.claim.clone()], |mut loans| {
            let (read, written) = (loans.take_shared(), loans.take_mut());
            from.rows()
                .zip(to.rows())
                .for_each(|(from, to)| written[to].copy_from_slice(&read[from]));
            Ok(())
        })?;
    }
    Ok(())
}

fn copy_within(from: &Region, to: &Region) -> Result<()> {
    let slices = 0..from.claim.slices.end.max(to.claim.slices.end);
    let [source, target] =
        [from, to].map(|it| it.claim.slices.start as usize * it.claim.slice_bytes());
    lend(&[Claim { slices, ..to.claim.clone() }], |mut loans| {
        let bytes = loans.take_mut();
        for (from, to) in from.rows().zip(to.rows()) {
            bytes.copy_within(source + from.start..source + from.end, target + to.start);
        }
        Ok(())
    })
}
