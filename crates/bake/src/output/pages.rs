//! The names of each page's pictures, and how other programs are to read them.

use goldraster_core::math;
use serde_json::{Value, json};

use crate::finish::Encoding;

/// What a bake wrote for every page.
#[derive(Clone, Copy)]
pub(super) struct Pages {
    pub encoding: Encoding,
    /// Whether the scene's colours are linear.
    pub is_linear: bool,
    pub has_floats: bool,
    pub has_directions: bool,
    pub has_shadow_masks: bool,
}

/// The endings of a page's files.
pub(super) const BYTES: &str = "png";
pub(super) const FLOATS: &str = "exr";
pub(super) const DIRECTIONS: &str = "directions.png";
pub(super) const SHADOW_MASK: &str = "shadows.png";

/// `lightmap`, `lightmap-2` and so on.
pub(super) fn stem(page: u32) -> String {
    if page == 0 { "lightmap".into() } else { format!("lightmap-{}", page + 1) }
}

pub(super) fn file(page: u32, ending: &str) -> String {
    format!("{}.{ending}", stem(page))
}

impl Pages {
    /// Whether the baked scene reads the EXR, since bytes would clip or band.
    pub fn shows_floats(&self) -> bool {
        self.has_floats && !self.encoding.is_faithful
    }

    /// A page, for a program that works in linear light.
    pub fn in_gltf(&self, page: u32) -> Value {
        let Encoding { range, is_srgb, .. } = self.encoding;
        // Light that multiplies colours as they are shown is close to sRGB-encoded already.
        let range = if self.is_linear { range } else { math::pow(range, 2.2) };
        let is_srgb = is_srgb || !self.is_linear;
        let mut entry = json!({ "uri": file(page, BYTES), "srgb": is_srgb, "range": range });
        if self.is_linear && self.encoding.curve == 1.0 {
            entry["floats"] = file(page, FLOATS).into();
        }
        if self.has_directions {
            entry["directions"] = file(page, DIRECTIONS).into();
        }
        entry
    }
}
