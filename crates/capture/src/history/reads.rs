//! What a fragment's reads were reads of.

use glam::{UVec2, Vec2, Vec4};
use goldraster_core::pipeline::{ReadPlace, TracedRead};
use goldraster_core::{Dimension, Varying};
use goldraster_driver::journal::Slice;
use goldraster_driver::model::{Buffer, Descriptor, Draw, ImageView};

use crate::frame::Frame;

/// An image that a fragment read, and the one of those reads that stands for them all: the first
/// that gave NaN, or else the one in their middle.
#[derive(Clone)]
pub struct Source {
    pub slice: Slice,
    pub pixel: UVec2,
    pub value: Vec4,
    /// Whether the place is one on a plane, and not a direction or in a volume.
    pub is_flat: bool,
    count: usize,
}

impl Source {
    /// One for each image, in the order of their first reads.
    pub fn all(draw: &Draw, reads: &[TracedRead]) -> Vec<Self> {
        let mut resources: Vec<_> = reads.iter().map(|read| read.resource).collect();
        let mut known = std::collections::HashSet::new();
        resources.retain(|&resource| known.insert(resource));
        let source = |resource| {
            let (Descriptor::Image { view: Some(view), .. }, _) = descriptor(draw, resource)?
            else {
                return None;
            };
            let own = reads.iter().filter(|read| read.resource == resource);
            let taps: Vec<_> = own.filter_map(|read| Self::of_read(view, read)).collect();
            let middle =
                taps.iter().map(|tap| tap.pixel.as_vec2()).sum::<Vec2>() / taps.len() as f32;
            let distance = |tap: &Self| tap.pixel.as_vec2().distance_squared(middle);
            let nearest = || taps.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
            let chosen = taps.iter().find(|tap| tap.value.is_nan()).or_else(nearest)?;
            Some(Self { count: taps.len(), ..chosen.clone() })
        };
        resources.into_iter().filter_map(source).collect()
    }

    fn of_read(view: &ImageView, read: &TracedRead) -> Option<Self> {
        let slice = |level: u32, layer: u32| Slice {
            image: view.image.clone(),
            level: view.levels.start.saturating_add(level).min(view.levels.end - 1),
            layer: view.layers.start.saturating_add(layer).min(view.layers.end - 1),
        };
        let (slice, place) = match read.place {
            ReadPlace::Filtered { coordinates, layer, level } => {
                let slice = slice(level.round() as u32, layer.round() as u32);
                let place = coordinates.truncate() * slice.size().as_vec2();
                (slice, place)
            }
            ReadPlace::Texel { at, level } => {
                (slice(level as u32, at.z as u32), at.truncate().as_vec2())
            }
            ReadPlace::Word(_) => return None,
        };
        let pixel = place.as_uvec2().min(slice.size() - 1);
        let is_flat = matches!(view.dimension, Dimension::D1 | Dimension::D2);
        // The bits of an integer may be those of a NaN.
        let is_integer = view.plane_format().is_integer();
        let value =
            if is_integer { read.value.map(|it| it.to_bits() as i32 as f32) } else { read.value };
        Some(Self { slice, pixel, value, is_flat, count: 1 })
    }

    /// Whether it is colours that the frame itself has made.
    pub fn is_picture(&self, frame: &Frame) -> bool {
        self.is_flat
            && self.slice.image.descriptor().format.is_color_target()
            && frame.outline.is_surface(&self.slice)
    }

    pub fn describe(&self, frame: &Frame) -> Varying {
        let mut name = format!("`{}`", frame.outline.name_of(&self.slice));
        name.extend((self.count > 1).then(|| format!(" {} times", self.count)));
        let at = if self.count > 1 { ", such as at" } else { " at" };
        name.extend(self.is_flat.then(|| format!("{at} ({}, {})", self.pixel.x, self.pixel.y)));
        Varying { name, value: self.value.to_array().map(f64::from).into() }
    }
}

/// The first word of a buffer from which a fragment read a NaN.
pub fn nan_in_buffer(draw: &Draw, reads: &[TracedRead]) -> Option<Buffer> {
    reads.iter().find_map(|read| {
        // Every small negative integer has the bits of some NaN, so only the usual one counts.
        let is_nan = |value: &f32| value.abs().to_bits() == f32::NAN.to_bits();
        let channel = read.value.to_array().iter().position(is_nan)?;
        let ReadPlace::Word(word) = read.place else { return None };
        let (Descriptor::Buffer { buffer, offset, .. }, _) = descriptor(draw, read.resource)?
        else {
            return None;
        };
        Some(buffer.slice(offset.saturating_add(4 * (word + channel) as u64), 4))
    })
}

fn descriptor(draw: &Draw, resource: usize) -> Option<(&Descriptor, u32)> {
    let resource = draw.pipeline.program().resources().get(resource)?;
    draw.bindings.get(resource.set, resource.binding, resource.element)
}
