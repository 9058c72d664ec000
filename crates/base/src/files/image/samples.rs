//! What the decoders share.

use super::format::Format;
use crate::Error;

/// The error for a file that its decoder refuses.
pub(super) fn damaged(
    format: Format,
    cause: impl Into<Box<dyn std::error::Error + Send + Sync>>,
) -> Error {
    let cause = cause.into();
    // The `image` crate's own message only adds the format to that of its source.
    let reason = cause.source().unwrap_or(&*cause).to_string();
    Error::new(format!("cannot decode this {format}: {}", reason.trim()))
        .help("it may be damaged or cut short; save or copy it again")
        .caused_by(cause)
}

/// The little-endian number at `at` in a header.
pub(super) fn word(header: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*header.get(at..)?.first_chunk()?))
}

/// Four channels from one (grey), two (grey and alpha), three or four.
pub(super) fn to_rgba<T: Copy>(samples: Vec<T>, channels: usize, opaque: T) -> Vec<T> {
    let pixels: Vec<[T; 4]> = match channels {
        1 => samples.iter().map(|&grey| [grey, grey, grey, opaque]).collect(),
        2 => samples.as_chunks().0.iter().map(|&[grey, a]| [grey, grey, grey, a]).collect(),
        3 => samples.as_chunks().0.iter().map(|&[r, g, b]| [r, g, b, opaque]).collect(),
        _ => return samples,
    };
    pixels.into_flattened()
}
