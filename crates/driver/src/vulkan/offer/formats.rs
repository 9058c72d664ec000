//! Vulkan's formats as the rasterizer's, and what each can be used for.

use ash::vk::{self, FormatFeatureFlags as Can, ImageCreateFlags, ImageUsageFlags as Usage};
use goldraster_base::limits::{IMAGE_SIDE, TARGET_BYTES, TEXTURE_LAYERS};
use goldraster_core::Format;

use super::limits::SAMPLE_COUNTS;
use crate::model::VertexFormat;

macro_rules! table {
    ($format:expr, $($($name:ident)|+ => $ours:ident,)*) => {
        match $format {
            $($(vk::Format::$name)|+ => Some(Format::$ours),)*
            _ => None,
        }
    };
}

/// The format of an image or a texel buffer.
pub fn texel(format: vk::Format) -> Option<Format> {
    table! { format,
        R8_UNORM => R8, R8_SNORM => R8Snorm, R8_UINT => R8Uint, R8_SINT => R8Sint,
        R8G8_UNORM => Rg8, R8G8_SNORM => Rg8Snorm, R8G8_UINT => Rg8Uint, R8G8_SINT => Rg8Sint,
        R8G8B8A8_UNORM | A8B8G8R8_UNORM_PACK32 => Rgba8,
        R8G8B8A8_SNORM | A8B8G8R8_SNORM_PACK32 => Rgba8Snorm,
        R8G8B8A8_UINT | A8B8G8R8_UINT_PACK32 => Rgba8Uint,
        R8G8B8A8_SINT | A8B8G8R8_SINT_PACK32 => Rgba8Sint,
        R8G8B8A8_SRGB | A8B8G8R8_SRGB_PACK32 => Rgba8Srgb,
        B8G8R8A8_UNORM => Bgra8, B8G8R8A8_SRGB => Bgra8Srgb,
        R16_UNORM => R16, R16_SNORM => R16Snorm, R16_UINT => R16Uint, R16_SINT => R16Sint,
        R16G16_UNORM => Rg16, R16G16_SNORM => Rg16Snorm,
        R16G16_UINT => Rg16Uint, R16G16_SINT => Rg16Sint,
        R16G16B16A16_UNORM => Rgba16, R16G16B16A16_SNORM => Rgba16Snorm,
        R16G16B16A16_UINT => Rgba16Uint, R16G16B16A16_SINT => Rgba16Sint,
        R16_SFLOAT => R16f, R16G16_SFLOAT => Rg16f, R16G16B16A16_SFLOAT => Rgba16f,
        R32_UINT => R32Uint, R32_SINT => R32Sint, R32_SFLOAT => R32f,
        R32G32_UINT => Rg32Uint, R32G32_SINT => Rg32Sint, R32G32_SFLOAT => Rg32f,
        R32G32B32A32_UINT => Rgba32Uint, R32G32B32A32_SINT => Rgba32Sint,
        R32G32B32A32_SFLOAT => Rgba32f,
        A2B10G10R10_UNORM_PACK32 => Rgb10a2, A2B10G10R10_UINT_PACK32 => Rgb10a2Uint,
        B10G11R11_UFLOAT_PACK32 => Rg11b10f, E5B9G9R9_UFLOAT_PACK32 => Rgb9e5,
        R5G6B5_UNORM_PACK16 => B5g6r5, A1R5G5B5_UNORM_PACK16 => Bgr5a1,
        B4G4R4A4_UNORM_PACK16 => Argb4,
        D16_UNORM => Depth16, X8_D24_UNORM_PACK32 => Depth24, D32_SFLOAT => Depth32f,
        S8_UINT => Stencil8, D24_UNORM_S8_UINT => Depth24Stencil8,
        D32_SFLOAT_S8_UINT => Depth32fStencil8,
        BC1_RGB_UNORM_BLOCK => Bc1Opaque, BC1_RGB_SRGB_BLOCK => Bc1OpaqueSrgb,
        BC1_RGBA_UNORM_BLOCK => Bc1, BC1_RGBA_SRGB_BLOCK => Bc1Srgb,
        BC2_UNORM_BLOCK => Bc2, BC2_SRGB_BLOCK => Bc2Srgb,
        BC3_UNORM_BLOCK => Bc3, BC3_SRGB_BLOCK => Bc3Srgb,
        BC4_UNORM_BLOCK => Bc4, BC4_SNORM_BLOCK => Bc4Snorm,
        BC5_UNORM_BLOCK => Bc5, BC5_SNORM_BLOCK => Bc5Snorm,
        BC6H_UFLOAT_BLOCK => Bc6h, BC6H_SFLOAT_BLOCK => Bc6hSigned,
        BC7_UNORM_BLOCK => Bc7, BC7_SRGB_BLOCK => Bc7Srgb,
    }
}

/// The format of a vertex attribute.
pub fn vertex(format: vk::Format) -> Option<VertexFormat> {
    let three = table! { format,
        R8G8B8_UNORM => Rgba8, R8G8B8_SNORM => Rgba8Snorm,
        R8G8B8_UINT | R8G8B8_USCALED => Rgba8Uint, R8G8B8_SINT | R8G8B8_SSCALED => Rgba8Sint,
        R16G16B16_UNORM => Rgba16, R16G16B16_SNORM => Rgba16Snorm, R16G16B16_SFLOAT => Rgba16f,
        R16G16B16_UINT | R16G16B16_USCALED => Rgba16Uint,
        R16G16B16_SINT | R16G16B16_SSCALED => Rgba16Sint,
        R32G32B32_UINT => Rgba32Uint, R32G32B32_SINT => Rgba32Sint, R32G32B32_SFLOAT => Rgba32f,
    };
    let scaled = table! { format,
        R8_USCALED => R8Uint, R8_SSCALED => R8Sint,
        R8G8_USCALED => Rg8Uint, R8G8_SSCALED => Rg8Sint,
        R8G8B8_USCALED | R8G8B8A8_USCALED | A8B8G8R8_USCALED_PACK32 => Rgba8Uint,
        R8G8B8_SSCALED | R8G8B8A8_SSCALED | A8B8G8R8_SSCALED_PACK32 => Rgba8Sint,
        R16_USCALED => R16Uint, R16_SSCALED => R16Sint,
        R16G16_USCALED => Rg16Uint, R16G16_SSCALED => Rg16Sint,
        R16G16B16_USCALED | R16G16B16A16_USCALED => Rgba16Uint,
        R16G16B16_SSCALED | R16G16B16A16_SSCALED => Rgba16Sint,
        A2B10G10R10_USCALED_PACK32 => Rgb10a2Uint,
    };
    let format = three.or(scaled).or(texel(format).filter(|&format| is_plain(format)))?;
    let channels = if three.is_some() { 3 } else { format.channels() };
    Some(VertexFormat { format, channels, is_scaled: scaled.is_some() })
}

/// Whether buffers and storage images may have it.
fn is_plain(format: Format) -> bool {
    format.is_color_target() && !format.is_srgb()
}

fn has_atomics(format: Format) -> bool {
    matches!(format, Format::R32Uint | Format::R32Sint)
}

fn image_features(format: Format) -> Can {
    let is_depth_or_stencil = format.depth().or(format.stencil()).is_some();
    let is_color = format.is_color_target();
    Can::SAMPLED_IMAGE
        | Can::BLIT_SRC
        | Can::TRANSFER_SRC
        | Can::TRANSFER_DST
        | when(!format.is_integer(), Can::SAMPLED_IMAGE_FILTER_LINEAR)
        | when(is_color, Can::COLOR_ATTACHMENT | Can::BLIT_DST)
        | when(is_color && !format.is_integer(), Can::COLOR_ATTACHMENT_BLEND)
        | when(is_depth_or_stencil, Can::DEPTH_STENCIL_ATTACHMENT | Can::BLIT_DST)
        | when(is_plain(format), Can::STORAGE_IMAGE)
        | when(has_atomics(format), Can::STORAGE_IMAGE_ATOMIC)
}

fn texel_buffer_features(format: Format) -> Can {
    when(is_plain(format), Can::UNIFORM_TEXEL_BUFFER)
        | when(is_plain(format), Can::STORAGE_TEXEL_BUFFER)
        | when(has_atomics(format), Can::STORAGE_TEXEL_BUFFER_ATOMIC)
}

fn when(condition: bool, features: Can) -> Can {
    if condition { features } else { Can::empty() }
}

/// No image is linear, since none lives in memory that the host maps.
pub fn properties(format: vk::Format) -> vk::FormatProperties {
    let of = |features: fn(Format) -> Can| texel(format).map(features).unwrap_or_default();
    vk::FormatProperties {
        linear_tiling_features: Can::empty(),
        optimal_tiling_features: of(image_features),
        buffer_features: of(texel_buffer_features)
            | when(vertex(format).is_some(), Can::VERTEX_BUFFER),
    }
}

/// What images of this kind may be like, if there can be any.
pub fn image_properties(
    kind: &vk::PhysicalDeviceImageFormatInfo2,
) -> Option<vk::ImageFormatProperties> {
    let format = texel(kind.format).filter(|_| kind.tiling == vk::ImageTiling::OPTIMAL)?;
    let features = image_features(format);
    let attachment = Can::COLOR_ATTACHMENT | Can::DEPTH_STENCIL_ATTACHMENT;
    let needs = [
        (Usage::STORAGE, Can::STORAGE_IMAGE),
        (Usage::COLOR_ATTACHMENT, Can::COLOR_ATTACHMENT),
        (Usage::DEPTH_STENCIL_ATTACHMENT, Can::DEPTH_STENCIL_ATTACHMENT),
        (Usage::INPUT_ATTACHMENT, attachment),
    ];
    let is_usable = kind.flags.contains(ImageCreateFlags::EXTENDED_USAGE)
        || needs
            .iter()
            .all(|&(usage, any)| !kind.usage.contains(usage) || features.intersects(any));
    let known_flags = ImageCreateFlags::MUTABLE_FORMAT
        | ImageCreateFlags::CUBE_COMPATIBLE
        | ImageCreateFlags::TYPE_2D_ARRAY_COMPATIBLE
        | ImageCreateFlags::BLOCK_TEXEL_VIEW_COMPATIBLE
        | ImageCreateFlags::EXTENDED_USAGE;
    let (side, max_array_layers) = match kind.ty {
        vk::ImageType::TYPE_1D if !format.is_compressed() => ([IMAGE_SIDE, 1, 1], TEXTURE_LAYERS),
        vk::ImageType::TYPE_2D => ([IMAGE_SIDE, IMAGE_SIDE, 1], TEXTURE_LAYERS),
        vk::ImageType::TYPE_3D if !features.contains(Can::DEPTH_STENCIL_ATTACHMENT) => {
            ([TEXTURE_LAYERS; 3], 1)
        }
        _ => return None,
    };
    let has_samples = kind.ty == vk::ImageType::TYPE_2D
        && features.intersects(attachment)
        && !kind.flags.contains(ImageCreateFlags::CUBE_COMPATIBLE)
        && !kind.usage.contains(Usage::STORAGE);
    (is_usable && known_flags.contains(kind.flags)).then_some(vk::ImageFormatProperties {
        max_extent: vk::Extent3D { width: side[0], height: side[1], depth: side[2] },
        max_mip_levels: side[0].ilog2() + 1,
        max_array_layers,
        sample_counts: if has_samples { SAMPLE_COUNTS } else { vk::SampleCountFlags::TYPE_1 },
        max_resource_size: TARGET_BYTES,
    })
}
