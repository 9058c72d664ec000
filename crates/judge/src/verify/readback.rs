//! The bytes that a program read back from its GPU.

use goldraster_base::{Error, Image, Result, check_size};
use half::f16;

/// How the bytes that a program read back from its GPU are laid out.
///
/// ```
/// use goldraster::Readback;
///
/// // One column of two pixels, as wgpu copies a `Bgra8Unorm` texture: rows are padded to 256 bytes.
/// let mut bytes = [0; 512];
/// bytes[256..260].copy_from_slice(&[255, 0, 0, 255]);
/// let shot = Readback::bgra(1, 2).bytes_per_row(256).to_image(&bytes)?;
/// assert_eq!(*shot.to_rgba8(), [0, 0, 0, 0, 0, 0, 255, 255]);
/// # Ok::<(), goldraster::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Readback {
    width: u32,
    height: u32,
    bytes_per_row: usize,
    texel: Texel,
    is_bottom_up: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Texel {
    Rgba8,
    Bgra8,
    Rgba16f,
    Rgba32f,
}

impl Texel {
    fn bytes(self) -> usize {
        match self {
            Self::Rgba8 | Self::Bgra8 => 4,
            Self::Rgba16f => 8,
            Self::Rgba32f => 16,
        }
    }
}

impl Readback {
    /// Red, green, blue and alpha bytes, in rows from the top with no padding.
    pub fn rgba(width: u32, height: u32) -> Self {
        Self::of(Texel::Rgba8, width, height)
    }

    /// Like [`rgba`](Self::rgba), with blue first.
    pub fn bgra(width: u32, height: u32) -> Self {
        Self::of(Texel::Bgra8, width, height)
    }

    /// Like [`rgba`](Self::rgba), with a little-endian half float for each channel.
    pub fn rgba16f(width: u32, height: u32) -> Self {
        Self::of(Texel::Rgba16f, width, height)
    }

    /// Like [`rgba`](Self::rgba), with a little-endian float for each channel.
    pub fn rgba32f(width: u32, height: u32) -> Self {
        Self::of(Texel::Rgba32f, width, height)
    }

    fn of(texel: Texel, width: u32, height: u32) -> Self {
        let bytes_per_row = (width as usize).saturating_mul(texel.bytes());
        Self { width, height, bytes_per_row, texel, is_bottom_up: false }
    }

    /// Sets how far apart the rows start.
    #[must_use]
    pub fn bytes_per_row(self, bytes_per_row: usize) -> Self {
        Self { bytes_per_row, ..self }
    }

    /// Says that the bottom row comes first, as from `glReadPixels`.
    #[must_use]
    pub fn bottom_up(self) -> Self {
        Self { is_bottom_up: true, ..self }
    }

    /// The picture that `bytes` hold. The last row needs no padding.
    pub fn to_image(self, bytes: &[u8]) -> Result<Image> {
        let Self { width, height, bytes_per_row, .. } = self;
        check_size(width, height)?;
        let used = width as usize * self.texel.bytes();
        let rows = height as usize;
        if bytes_per_row < used {
            return Err(Error::new(format!("a row of {width} pixels needs {used} bytes"))
                .help(format!("`bytes_per_row` is {bytes_per_row}; it counts bytes, not pixels")));
        }
        let [least, most] = [used, bytes_per_row]
            .map(|last| bytes_per_row.saturating_mul(rows - 1).saturating_add(last));
        if !(least..=most).contains(&bytes.len()) {
            let found = bytes.len();
            return Err(Error::new(format!(
                "{height} rows of {bytes_per_row} bytes make {most}, but there are {found}"
            ))
            .help("check the size, and give `bytes_per_row` if the rows are padded"));
        }
        let mut rows: Vec<_> = bytes.chunks(bytes_per_row).map(|row| &row[..used]).collect();
        if self.is_bottom_up {
            rows.reverse();
        }
        let mut pixels = rows.concat();
        match self.texel {
            Texel::Rgba8 => Image::from_rgba8(width, height, pixels),
            Texel::Bgra8 => {
                pixels.chunks_exact_mut(4).for_each(|pixel| pixel.swap(0, 2));
                Image::from_rgba8(width, height, pixels)
            }
            Texel::Rgba16f => {
                let halves = pixels.as_chunks().0.iter().map(|&half| f16::from_le_bytes(half));
                Image::from_rgba32f(width, height, halves.map(f16::to_f32).collect())
            }
            Texel::Rgba32f => {
                let floats = pixels.as_chunks().0.iter().map(|&float| f32::from_le_bytes(float));
                Image::from_rgba32f(width, height, floats.collect())
            }
        }
    }
}
