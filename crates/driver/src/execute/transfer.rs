//! The commands that move or set data.

use std::sync::atomic::Ordering::Relaxed;

use goldraster_core::glam::UVec2;
use goldraster_core::{Aspect, Device, Dimension, Result};

use super::clear::{self, Area};
use super::loans::Claim;
use super::{blit, copy};
use crate::model::{ClearValue, ImageCopy, Subresources, Transfer};

pub fn run(device: &Device, transfer: &Transfer) -> Result<()> {
    match transfer {
        Transfer::CopyBuffer { source, target } => {
            let size = source.size().min(target.size());
            target.memory().copy(target.offset(), source.memory(), source.offset(), size)
        }
        Transfer::FillBuffer { target, word } => {
            target.words(0, u64::MAX).iter().for_each(|stored| stored.store(*word, Relaxed));
            Ok(())
        }
        Transfer::UpdateBuffer { target, bytes } => target.write(0, bytes),
        Transfer::BufferToImage(copy) => copy::buffer_to_image(copy),
        Transfer::ImageToBuffer(copy) => copy::image_to_buffer(copy),
        Transfer::CopyImage(copy) => copy::image_to_image(copy),
        Transfer::Resolve(copy) => resolve(device, copy),
        Transfer::Blit(blit) => blit::blit(device, blit),
        Transfer::ClearImage { target, value } => clear_image(device, target, *value),
    }
}

fn resolve(device: &Device, copy: &ImageCopy) -> Result<()> {
    let ImageCopy { source, source_offset, target, target_offset, extent } = copy;
    let source = copy::claim(source, Aspect::Main, 0, 1)?;
    let target = copy::claim(target, Aspect::Main, target_offset.z, extent.z)?;
    let area = Area { origin: source_offset.truncate(), size: extent.truncate() };
    clear::resolve(device, &source, source.format(), area, &target, target_offset.truncate())
}

fn clear_image(device: &Device, target: &Subresources, value: ClearValue) -> Result<()> {
    let Subresources { image, aspects, levels, layers } = target;
    let whole = image.descriptor();
    for level in levels.clone() {
        let slices = match whole.dimension {
            Dimension::D3 => 0..whole.level_layers(level),
            _ => layers.clone(),
        };
        for &aspect in aspects.each() {
            let claim = Claim::new(image, aspect, level, slices.clone())?;
            let area = Area { origin: UVec2::ZERO, size: claim.size() };
            let value = clear::plane_value(value, whole.format, aspect);
            clear::clear(device, &claim, claim.format(), area, value)?;
        }
    }
    Ok(())
}
