//! Vulkan's small values as the rasterizer's.

use std::ops::Range;

use ash::vk;
use goldraster_core::glam::{IVec3, UVec3, Vec4};
use goldraster_core::{Compare, FilterMode, Format, Rect};

use super::failure::{Failure, Outcome};
use super::offer::formats;
use crate::model::{Aspects, BindPoint, ClearValue, Viewport};

/// Translates an enum. A value that is not listed belongs to something that the device lacks.
macro_rules! translate {
    ($value:expr, $theirs:ident: $($name:ident => $ours:expr),* $(,)?) => {
        match $value {
            $(ash::vk::$theirs::$name => Ok($ours),)*
            other => Err($crate::vulkan::failure::Failure::invalid(
                format!("the device has no Vk{} {other:?}", stringify!($theirs)),
            )),
        }
    };
}
pub(super) use translate;

pub fn format(format: vk::Format) -> Outcome<Format> {
    formats::texel(format).ok_or_else(|| {
        let reason = format!("the device has no format {format:?}");
        Failure::new(vk::Result::ERROR_FORMAT_NOT_SUPPORTED, reason)
    })
}

pub fn compare(op: vk::CompareOp) -> Outcome<Compare> {
    use Compare::*;
    translate! { op, CompareOp:
        NEVER => Never, LESS => Less, EQUAL => Equal, LESS_OR_EQUAL => LessEqual, GREATER => Greater,
        NOT_EQUAL => NotEqual, GREATER_OR_EQUAL => GreaterEqual, ALWAYS => Always,
    }
}

pub fn filter(filter: vk::Filter) -> Outcome<FilterMode> {
    translate!(filter, Filter: NEAREST => FilterMode::Nearest, LINEAR => FilterMode::Linear)
}

pub fn bind_point(point: vk::PipelineBindPoint) -> Outcome<BindPoint> {
    translate!(point, PipelineBindPoint: GRAPHICS => BindPoint::Graphics, COMPUTE => BindPoint::Compute)
}

pub fn aspects(mask: vk::ImageAspectFlags) -> Aspects {
    match (mask.contains(vk::ImageAspectFlags::DEPTH), mask.contains(vk::ImageAspectFlags::STENCIL))
    {
        (true, true) => Aspects::Both,
        (false, true) => Aspects::Stencil,
        (_, false) => Aspects::Main,
    }
}

/// `count` of `total` from `first` on, where the greatest count stands for all that remain.
pub fn range(first: u32, count: u32, total: u32) -> Range<u32> {
    first..if count == vk::REMAINING_ARRAY_LAYERS { total } else { first.saturating_add(count) }
}

pub fn rect(vk::Rect2D { offset, extent }: vk::Rect2D) -> Rect {
    Rect { x: offset.x, y: offset.y, width: extent.width, height: extent.height }
}

pub fn viewport(viewport: vk::Viewport) -> Viewport {
    let vk::Viewport { x, y, width, height, min_depth, max_depth } = viewport;
    Viewport { x, y, width, height, depths: [min_depth, max_depth] }
}

pub fn offset(vk::Offset3D { x, y, z }: vk::Offset3D) -> IVec3 {
    IVec3::new(x, y, z)
}

pub fn extent(vk::Extent3D { width, height, depth }: vk::Extent3D) -> UVec3 {
    UVec3::new(width, height, depth)
}

/// Both readings of a `VkClearValue`'s bits.
pub fn clear_value(union: [f32; 4]) -> ClearValue {
    ClearValue {
        color: Vec4::from_array(union),
        depth: union[0],
        stencil: union[1].to_bits() as u8,
    }
}
