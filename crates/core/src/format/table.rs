//! The table of formats. All else that is known about a format follows from its row.

use Sign::{Signed, Unsigned};

/// What a channel's bits mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Numeric {
    /// A number from 0 to 1, in equal steps.
    Unorm,
    /// The same, encoded as sRGB in all but alpha.
    Srgb,
    /// A number from -1 to 1, in equal steps.
    Snorm,
    /// An unsigned integer. In a closure, it is the bits of a float.
    Uint,
    /// A signed integer. In a closure, it is the bits of a float.
    Sint,
    /// A float.
    Float,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Color,
    Bgra,
    Argb,
    SharedExponent,
    Depth,
    Stencil,
    /// The rest of its row is that of the depth.
    DepthStencil,
    /// The rest of its row is that of a texel, once it is decompressed.
    Blocks(Compression),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Compression {
    Bc1,
    Bc1Opaque,
    Bc2,
    Bc3,
    Bc4(Sign),
    Bc5(Sign),
    Bc6h(Sign),
    Bc7,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sign {
    Unsigned,
    Signed,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Row {
    pub kind: Kind,
    pub numeric: Numeric,
    /// Of each channel, from the lowest bit of the first byte on.
    pub bits: [u8; 4],
}

macro_rules! formats {
    ($($(#[$meta:meta])? $format:ident $name:literal: $kind:expr, $numeric:ident, $bits:expr, $doc:literal;)*) => {
        /// How texels are stored. Every blend rounds to it. Where a format lacks them, green and
        /// blue read as 0 and alpha as 1.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Format {
            $(#[doc = $doc] $(#[$meta])? $format),*
        }

        names!(Format, "format": $($format = $name),*);

        const ROWS: &[Row] = {
            use Kind::*;
            &[$(Row { kind: $kind, numeric: Numeric::$numeric, bits: $bits }),*]
        };
    };
}

formats! {
    #[default]
    Rgba8 "rgba8": Color, Unorm, [8, 8, 8, 8], "Four channels of 8 bits, from 0 to 1.";
    Rgba8Srgb "rgba8_srgb": Color, Srgb, [8, 8, 8, 8], "Like `Rgba8`. Colours are linear, blended and filtered so, and stored as sRGB.";
    Bgra8 "bgra8": Bgra, Unorm, [8, 8, 8, 8], "Like `Rgba8`, with blue first in memory.";
    Bgra8Srgb "bgra8_srgb": Bgra, Srgb, [8, 8, 8, 8], "Like `Rgba8Srgb`, with blue first in memory.";
    R8 "r8": Color, Unorm, [8, 0, 0, 0], "Red of 8 bits, from 0 to 1.";
    R8Snorm "r8_snorm": Color, Snorm, [8, 0, 0, 0], "Red of 8 bits, from -1 to 1.";
    R8Uint "r8_uint": Color, Uint, [8, 0, 0, 0], "Red of 8 bits, as an unsigned integer.";
    R8Sint "r8_sint": Color, Sint, [8, 0, 0, 0], "Red of 8 bits, as a signed integer.";
    Rg8 "rg8": Color, Unorm, [8, 8, 0, 0], "Red and green of 8 bits, from 0 to 1.";
    Rg8Snorm "rg8_snorm": Color, Snorm, [8, 8, 0, 0], "Red and green of 8 bits, from -1 to 1.";
    Rg8Uint "rg8_uint": Color, Uint, [8, 8, 0, 0], "Red and green of 8 bits, as unsigned integers.";
    Rg8Sint "rg8_sint": Color, Sint, [8, 8, 0, 0], "Red and green of 8 bits, as signed integers.";
    Rgba8Snorm "rgba8_snorm": Color, Snorm, [8, 8, 8, 8], "Four channels of 8 bits, from -1 to 1.";
    Rgba8Uint "rgba8_uint": Color, Uint, [8, 8, 8, 8], "Four channels of 8 bits, as unsigned integers.";
    Rgba8Sint "rgba8_sint": Color, Sint, [8, 8, 8, 8], "Four channels of 8 bits, as signed integers.";
    R16 "r16": Color, Unorm, [16, 0, 0, 0], "Red of 16 bits, from 0 to 1.";
    R16Snorm "r16_snorm": Color, Snorm, [16, 0, 0, 0], "Red of 16 bits, from -1 to 1.";
    R16Uint "r16_uint": Color, Uint, [16, 0, 0, 0], "Red of 16 bits, as an unsigned integer.";
    R16Sint "r16_sint": Color, Sint, [16, 0, 0, 0], "Red of 16 bits, as a signed integer.";
    R16f "r16f": Color, Float, [16, 0, 0, 0], "Red of 16 bits, as a float.";
    Rg16 "rg16": Color, Unorm, [16, 16, 0, 0], "Red and green of 16 bits, from 0 to 1.";
    Rg16Snorm "rg16_snorm": Color, Snorm, [16, 16, 0, 0], "Red and green of 16 bits, from -1 to 1.";
    Rg16Uint "rg16_uint": Color, Uint, [16, 16, 0, 0], "Red and green of 16 bits, as unsigned integers.";
    Rg16Sint "rg16_sint": Color, Sint, [16, 16, 0, 0], "Red and green of 16 bits, as signed integers.";
    Rg16f "rg16f": Color, Float, [16, 16, 0, 0], "Red and green of 16 bits, as floats.";
    Rgba16 "rgba16": Color, Unorm, [16, 16, 16, 16], "Four channels of 16 bits, from 0 to 1.";
    Rgba16Snorm "rgba16_snorm": Color, Snorm, [16, 16, 16, 16], "Four channels of 16 bits, from -1 to 1.";
    Rgba16Uint "rgba16_uint": Color, Uint, [16, 16, 16, 16], "Four channels of 16 bits, as unsigned integers.";
    Rgba16Sint "rgba16_sint": Color, Sint, [16, 16, 16, 16], "Four channels of 16 bits, as signed integers.";
    Rgba16f "rgba16f": Color, Float, [16, 16, 16, 16], "Four channels of 16 bits, as floats.";
    R32Uint "r32_uint": Color, Uint, [32, 0, 0, 0], "Red of 32 bits, as an unsigned integer.";
    R32Sint "r32_sint": Color, Sint, [32, 0, 0, 0], "Red of 32 bits, as a signed integer.";
    R32f "r32f": Color, Float, [32, 0, 0, 0], "Red of 32 bits, as a float.";
    Rg32Uint "rg32_uint": Color, Uint, [32, 32, 0, 0], "Red and green of 32 bits, as unsigned integers.";
    Rg32Sint "rg32_sint": Color, Sint, [32, 32, 0, 0], "Red and green of 32 bits, as signed integers.";
    Rg32f "rg32f": Color, Float, [32, 32, 0, 0], "Red and green of 32 bits, as floats.";
    Rgba32Uint "rgba32_uint": Color, Uint, [32, 32, 32, 32], "Four channels of 32 bits, as unsigned integers.";
    Rgba32Sint "rgba32_sint": Color, Sint, [32, 32, 32, 32], "Four channels of 32 bits, as signed integers.";
    Rgba32f "rgba32f": Color, Float, [32, 32, 32, 32], "Four channels of 32 bits, as floats.";
    B5g6r5 "b5g6r5": Bgra, Unorm, [5, 6, 5, 0], "From the lowest bit on: 5 of blue, 6 of green and 5 of red, from 0 to 1.";
    Bgr5a1 "bgr5a1": Bgra, Unorm, [5, 5, 5, 1], "From the lowest bit on: 5 each of blue, green and red, and 1 of alpha, from 0 to 1.";
    Argb4 "argb4": Argb, Unorm, [4, 4, 4, 4], "From the lowest bit on: 4 each of alpha, red, green and blue, from 0 to 1.";
    Rgb10a2 "rgb10a2": Color, Unorm, [10, 10, 10, 2], "10 bits each of red, green and blue, and 2 of alpha, from 0 to 1.";
    Rgb10a2Uint "rgb10a2_uint": Color, Uint, [10, 10, 10, 2], "The same bits, as unsigned integers.";
    Rg11b10f "rg11b10f": Color, Float, [11, 11, 10, 0], "Floats with no sign: 11 bits each of red and green, and 10 of blue.";
    Rgb9e5 "rgb9e5": SharedExponent, Float, [9, 9, 9, 0], "Floats with no sign and one exponent between them. It cannot be drawn into.";
    Depth16 "depth16": Depth, Unorm, [16, 0, 0, 0], "Depth of 16 bits.";
    Depth24 "depth24": Depth, Unorm, [24, 0, 0, 0], "Depth in the low 24 bits of 32.";
    Depth32f "depth32f": Depth, Float, [32, 0, 0, 0], "Depth as a float.";
    Stencil8 "stencil8": Stencil, Uint, [8, 0, 0, 0], "Stencil of 8 bits.";
    Depth24Stencil8 "depth24_stencil8": DepthStencil, Unorm, [24, 0, 0, 0], "A plane of `Depth24` and one of `Stencil8`.";
    Depth32fStencil8 "depth32f_stencil8": DepthStencil, Float, [32, 0, 0, 0], "A plane of `Depth32f` and one of `Stencil8`.";
    Bc1 "bc1": Blocks(Compression::Bc1), Unorm, [8, 8, 8, 8], "Blocks of 4×4 texels: colour, and alpha of one bit.";
    Bc1Srgb "bc1_srgb": Blocks(Compression::Bc1), Srgb, [8, 8, 8, 8], "Like `Bc1`, as sRGB.";
    Bc1Opaque "bc1_opaque": Blocks(Compression::Bc1Opaque), Unorm, [8, 8, 8, 8], "Like `Bc1`, with black for what is transparent there.";
    Bc1OpaqueSrgb "bc1_opaque_srgb": Blocks(Compression::Bc1Opaque), Srgb, [8, 8, 8, 8], "Like `Bc1Opaque`, as sRGB.";
    Bc2 "bc2": Blocks(Compression::Bc2), Unorm, [8, 8, 8, 8], "Blocks of 4×4 texels: colour, and alpha of four bits.";
    Bc2Srgb "bc2_srgb": Blocks(Compression::Bc2), Srgb, [8, 8, 8, 8], "Like `Bc2`, as sRGB.";
    Bc3 "bc3": Blocks(Compression::Bc3), Unorm, [8, 8, 8, 8], "Blocks of 4×4 texels: colour and alpha.";
    Bc3Srgb "bc3_srgb": Blocks(Compression::Bc3), Srgb, [8, 8, 8, 8], "Like `Bc3`, as sRGB.";
    Bc7 "bc7": Blocks(Compression::Bc7), Unorm, [8, 8, 8, 8], "Blocks of 4×4 texels: colour and alpha, in high quality.";
    Bc7Srgb "bc7_srgb": Blocks(Compression::Bc7), Srgb, [8, 8, 8, 8], "Like `Bc7`, as sRGB.";
    Bc4 "bc4": Blocks(Compression::Bc4(Unsigned)), Float, [32, 0, 0, 0], "Blocks of 4×4 texels: red, from 0 to 1.";
    Bc4Snorm "bc4_snorm": Blocks(Compression::Bc4(Signed)), Float, [32, 0, 0, 0], "Like `Bc4`, from -1 to 1.";
    Bc5 "bc5": Blocks(Compression::Bc5(Unsigned)), Float, [32, 32, 0, 0], "Blocks of 4×4 texels: red and green, from 0 to 1.";
    Bc5Snorm "bc5_snorm": Blocks(Compression::Bc5(Signed)), Float, [32, 32, 0, 0], "Like `Bc5`, from -1 to 1.";
    Bc6h "bc6h": Blocks(Compression::Bc6h(Unsigned)), Float, [16, 16, 16, 16], "Blocks of 4×4 texels: red, green and blue as floats with no sign.";
    Bc6hSigned "bc6h_signed": Blocks(Compression::Bc6h(Signed)), Float, [16, 16, 16, 16], "Like `Bc6h`, with a sign.";
}

impl Format {
    #[inline(always)]
    pub(super) fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }

    fn with_row(row: Row) -> Option<Self> {
        ROWS.iter().position(|other| *other == row).map(|at| Self::ALL[at])
    }

    /// What its bits mean; for a compressed format, once it is decompressed.
    #[inline(always)]
    pub fn numeric(self) -> Numeric {
        self.row().numeric
    }

    /// Whether it holds floats, which may lie outside 0..1.
    #[inline(always)]
    pub fn is_float(self) -> bool {
        self.numeric() == Numeric::Float
    }

    /// Whether it holds integers, which are neither filtered nor blended.
    #[inline(always)]
    pub fn is_integer(self) -> bool {
        matches!(self.numeric(), Numeric::Uint | Numeric::Sint)
    }

    /// Whether its colours are stored as sRGB.
    #[inline(always)]
    pub fn is_srgb(self) -> bool {
        self.numeric() == Numeric::Srgb
    }

    /// Whether it has blocks of 4×4 texels.
    pub fn is_compressed(self) -> bool {
        matches!(self.row().kind, Kind::Blocks(_))
    }

    /// Whether it can be a colour attachment.
    pub fn is_color_target(self) -> bool {
        matches!(self.row().kind, Kind::Color | Kind::Bgra | Kind::Argb)
    }

    /// How many of red, green, blue and alpha it holds. Depth and stencil read as red.
    #[inline]
    pub fn channels(self) -> usize {
        self.row().bits.iter().filter(|&&bits| bits > 0).count()
    }

    /// The width and height of a block, in texels: 4 if it is compressed, and otherwise 1.
    pub fn block_side(self) -> u32 {
        if self.is_compressed() { 4 } else { 1 }
    }

    /// The bytes in a block. With both depth and stencil, they are those of the depth.
    #[inline]
    pub fn block_bytes(self) -> usize {
        match self.row().kind {
            Kind::Blocks(Compression::Bc1 | Compression::Bc1Opaque | Compression::Bc4(_)) => 8,
            Kind::Blocks(_) => 16,
            _ => usize::from(self.row().bits.iter().sum::<u8>() / 8).next_power_of_two(),
        }
    }

    /// The format of its depth, if it has any.
    pub fn depth(self) -> Option<Self> {
        let has_depth = matches!(self.row().kind, Kind::Depth | Kind::DepthStencil);
        has_depth.then(|| Self::with_row(Row { kind: Kind::Depth, ..*self.row() }))?
    }

    /// The format of its stencil, if it has any.
    pub fn stencil(self) -> Option<Self> {
        matches!(self.row().kind, Kind::Stencil | Kind::DepthStencil).then_some(Self::Stencil8)
    }

    /// The format that reads the same bits without decoding sRGB.
    pub fn without_srgb(self) -> Self {
        let plain = || Self::with_row(Row { numeric: Numeric::Unorm, ..*self.row() });
        self.is_srgb().then(plain).flatten().unwrap_or(self)
    }

    /// The format of its texels once they are decompressed.
    pub(crate) fn decompressed(self) -> Self {
        let plain = || Self::with_row(Row { kind: Kind::Color, ..*self.row() });
        self.is_compressed().then(plain).flatten().unwrap_or(self)
    }

    /// Whether each channel is a byte from 0 to 1, with or without sRGB.
    #[inline(always)]
    pub(crate) fn has_levels(self) -> bool {
        matches!(self.numeric(), Numeric::Unorm | Numeric::Srgb) && self.row().bits[0] == 8
    }

    /// The 32-bit words that hold a texel on lanes.
    #[inline]
    pub fn words(self) -> usize {
        self.block_bytes().div_ceil(4)
    }
}
