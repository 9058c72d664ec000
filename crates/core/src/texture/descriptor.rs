//! Plain descriptions of a texture's storage and of a view of it, and what makes one valid.

use std::ops::Range;

use glam::UVec3;
use goldraster_base::check_size;

use crate::format::Format;
use crate::{Error, Result, limits};

/// What a texture's coordinates are. All but `D3` may have layers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Dimension {
    /// u along a row.
    D1,
    /// u across and v down.
    #[default]
    D2,
    /// u, v, and w through the slices.
    D3,
    /// A direction. Each six layers are a cube's faces: +x, -x, +y, -y, +z, -z.
    Cube,
}

names!(Dimension, "dimension": D1 = "1d", D2 = "2d", D3 = "3d", Cube = "cube");

/// The shape of a [`TextureStorage`](crate::TextureStorage).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct TextureDescriptor {
    /// How its texels are stored.
    pub format: Format,
    /// What its coordinates are.
    pub dimension: Dimension,
    /// Its width, height and depth in texels.
    pub size: UVec3,
    /// How many layers it has; six for each cube.
    pub layers: u32,
    /// How many mip levels, the full size included.
    pub levels: u32,
    /// How many samples a texel has: 1, 2, 4 or 8.
    pub samples: u32,
}

impl TextureDescriptor {
    /// A 2D texture with one layer, level and sample.
    pub fn new(format: Format, width: u32, height: u32) -> Self {
        let size = UVec3::new(width, height, 1);
        Self { format, dimension: Dimension::D2, size, layers: 1, levels: 1, samples: 1 }
    }

    setters! { dimension: Dimension, layers: u32, levels: u32, samples: u32 }

    /// Makes it a 3D texture of so many slices.
    #[must_use]
    pub fn depth(self, depth: u32) -> Self {
        Self { dimension: Dimension::D3, size: self.size.with_z(depth), ..self }
    }

    /// Gives it every level, down to one texel.
    #[must_use]
    pub fn all_levels(self) -> Self {
        self.levels(self.size.max_element().max(1).ilog2() + 1)
    }

    /// The size of a mip level.
    pub fn level_size(&self, level: u32) -> UVec3 {
        self.size.map(|side| side.unbounded_shr(level).max(1))
    }

    /// The layers of a level or, in 3D, its slices.
    pub fn level_layers(&self, level: u32) -> u32 {
        self.layers * self.level_size(level).z
    }

    /// The bytes of one layer or slice of a level, in the plane of `format`.
    pub fn layer_bytes(&self, format: Format, level: u32) -> usize {
        let blocks =
            self.level_size(level).truncate().map(|side| side.div_ceil(format.block_side()));
        blocks.x as usize * blocks.y as usize * self.samples as usize * format.block_bytes()
    }

    /// Whether storage of this shape can be made.
    pub fn check(&self) -> Result<()> {
        let Self { format, dimension, size, layers, levels, samples } = *self;
        check_size(size.x, size.y)?;
        check_samples(samples)?;
        let most = limits::TEXTURE_LAYERS;
        if !(1..=most).contains(&layers) || !(1..=most).contains(&size.z) {
            let message = format!("a texture cannot have {layers} layers and {} slices", size.z);
            return Err(Error::new(message).help(format!("each must be from 1 to {most}")));
        }
        let all_levels = self.all_levels().levels;
        if !(1..=all_levels).contains(&levels) {
            let message = format!("a texture of this size cannot have {levels} levels");
            return Err(Error::new(message).help(format!("it can have 1 to {all_levels}")));
        }
        dimension.check(size, layers)?;
        if samples > 1 && (dimension != Dimension::D2 || levels > 1 || format.is_compressed()) {
            return Err(Error::new(
                "only an uncompressed 2D texture of one level can have samples",
            ));
        }
        let texels =
            [size.x, size.y, size.z, layers, samples].map(u64::from).iter().product::<u64>();
        if texels > limits::TEXTURE_TEXELS
            || texels * format.decompressed().block_bytes() as u64 > limits::TARGET_BYTES
        {
            return Err(Error::new(format!("a texture of {texels} {format} texels is too large"))
                .help(format!(
                    "the limits are {} texels and {} MiB",
                    limits::TEXTURE_TEXELS,
                    limits::TARGET_BYTES >> 20
                )));
        }
        Ok(())
    }
}

impl Dimension {
    pub(super) fn check(self, size: UVec3, layers: u32) -> Result<()> {
        let rule = match self {
            Self::D1 if size.y > 1 || size.z > 1 => "a 1D texture has one row",
            Self::D2 if size.z > 1 => "a 2D texture has one slice",
            Self::D3 if layers > 1 => "a 3D texture has one layer",
            Self::Cube if size.x != size.y || size.z > 1 || !layers.is_multiple_of(6) => {
                "a cube map has square layers, six for each cube"
            }
            _ => return Ok(()),
        };
        let [width, height, depth] = size.to_array();
        Err(Error::new(format!(
            "{rule}, but this is {width}x{height}x{depth} with {layers} layers"
        )))
    }
}

pub(crate) fn check_samples(count: u32) -> Result<()> {
    if matches!(count, 1 | 2 | 4 | 8) {
        return Ok(());
    }
    Err(Error::new(format!("a pixel cannot have {count} samples")).help("use 1, 2, 4 or 8"))
}

/// Which plane of a texture's memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Aspect {
    /// Its colour or its depth; its stencil if it has nothing else.
    #[default]
    Main,
    /// Its stencil.
    Stencil,
}

names!(Aspect, "aspect": Main = "main", Stencil = "stencil");

/// What a view gives as one of its channels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Swizzle {
    /// The texel's red.
    Red,
    /// The texel's green.
    Green,
    /// The texel's blue.
    Blue,
    /// The texel's alpha.
    Alpha,
    /// 0
    Zero,
    /// 1
    One,
}

names!(Swizzle, "swizzle": Red = "r", Green = "g", Blue = "b", Alpha = "a", Zero = "0", One = "1");

impl Swizzle {
    /// Each channel is itself.
    pub const IDENTITY: [Self; 4] = [Self::Red, Self::Green, Self::Blue, Self::Alpha];

    /// The texel's channel, if it is one.
    pub(super) fn channel(self) -> Option<usize> {
        Some(self as usize).filter(|&channel| channel < 4)
    }
}

/// Which part of a texture's storage a [`TextureView`](crate::TextureView) shows, and how. The
/// default is all of it, as it is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ViewDescriptor {
    /// Another format with blocks of the same size, such as the sRGB one.
    pub format: Option<Format>,
    /// Other coordinates, such as a cube for six layers.
    pub dimension: Option<Dimension>,
    /// Which plane.
    pub aspect: Aspect,
    /// Some of the mip levels.
    pub levels: Option<Range<u32>>,
    /// Some of the layers.
    pub layers: Option<Range<u32>>,
    /// What red, green, blue and alpha are.
    pub swizzle: [Swizzle; 4],
}

impl Default for ViewDescriptor {
    fn default() -> Self {
        Self {
            format: None,
            dimension: None,
            aspect: Aspect::Main,
            levels: None,
            layers: None,
            swizzle: Swizzle::IDENTITY,
        }
    }
}

impl ViewDescriptor {
    /// The whole texture.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        format: Format, dimension: Dimension, aspect: Aspect, levels: Range<u32>, layers: Range<u32>,
        swizzle: [Swizzle; 4]
    }
}

/// Refuses a `range` of levels or layers that is empty, or goes past their `count`.
pub(super) fn check_range(range: &Range<u32>, count: u32, what: &str) -> Result<()> {
    if range.start < range.end && range.end <= count {
        return Ok(());
    }
    Err(Error::new(format!("the texture has no {what} {range:?}"))
        .help(format!("it has {count}, counted from 0")))
}

/// Refuses to read one format's memory as a format of another size.
pub(super) fn check_alike(stored: Format, viewed: Format) -> Result<()> {
    let shape = |format: Format| (format.block_side(), format.block_bytes());
    if shape(stored) == shape(viewed) {
        return Ok(());
    }
    Err(Error::new(format!("a texture of {stored} cannot be viewed as {viewed}"))
        .help("their texels, or their compressed blocks, must have the same size"))
}
