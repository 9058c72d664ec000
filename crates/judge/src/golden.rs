//! Golden files: pictures that say which renderer drew them.

use std::path::Path;

use goldraster_base::files::{
    Seal, Stored, decode_image, encode_picture, picture_text, read_bytes,
};
use goldraster_base::{Image, Pixels, Result};

/// Which pictures this goldraster draws. It rises only when a release corrects a wrong picture,
/// and goldens carry it, so that a failing test can tell a changed scene from a changed renderer.
pub const PIXEL_REVISION: u32 = 2;

/// The name of the PNG text chunk, or the EXR attribute, that holds the revision.
const REVISION_KEY: &str = "goldraster pixel revision";

pub(crate) struct Golden {
    pub picture: Stored,
    /// Pictures from `render` and from other programs have none.
    pub revision: Option<u32>,
}

pub(crate) fn read(path: &Path) -> Result<Golden> {
    let bytes = read_bytes(path)?;
    let picture = Stored::decode(&bytes).map_err(|error| error.in_file(path))?;
    Ok(Golden { picture, revision: revision(&bytes) })
}

/// The bytes of a golden of the kind that `path` names.
pub(crate) fn encode(picture: &Image, path: &Path) -> Result<Vec<u8>> {
    encode_at(Some(PIXEL_REVISION), picture, path)
}

pub(crate) fn revision(bytes: &[u8]) -> Option<u32> {
    picture_text(bytes, REVISION_KEY)?.parse().ok()
}

/// Whether a golden is byte for byte what goldraster writes for its pixels.
pub(crate) fn is_untouched(bytes: &[u8], path: &Path) -> bool {
    let again = || encode_at(revision(bytes), &decode_image(bytes)?, path);
    Seal::Render.is_on(bytes) || again().is_ok_and(|again| again == bytes)
}

fn encode_at(revision: Option<u32>, picture: &Image, path: &Path) -> Result<Vec<u8>> {
    let revision = revision.map(|revision| revision.to_string());
    let text = revision.as_deref().map(|revision| (REVISION_KEY, revision));
    encode_picture(picture, path, text.as_slice())
}

/// The picture as a PNG holds it.
pub fn as_bytes(picture: &Image) -> Image {
    if !picture.is_float() {
        return picture.clone();
    }
    let bytes = picture.to_rgba8().into_owned();
    Image::from_pixels(picture.width(), picture.height(), Pixels::Bytes(bytes))
}
