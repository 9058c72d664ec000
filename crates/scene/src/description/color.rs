//! Colours.

use glam::{Vec3, Vec4};
use goldraster_base::files::parse_color;
use goldraster_base::to_byte;
use serde::{Serialize, Serializer};

/// Red, green, blue and alpha, where 1 is full. It is written as `"#rrggbb"` if that is exact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color(pub [f32; 4]);

impl Color {
    /// From the bytes of red, green, blue and alpha.
    pub fn from_bytes(bytes: [u8; 4]) -> Self {
        Self(bytes.map(|byte| f32::from(byte) / 255.0))
    }

    pub(crate) fn rgba(self) -> Vec4 {
        self.0.into()
    }

    pub(crate) fn rgb(self) -> Vec3 {
        self.rgba().truncate()
    }

    /// `#rrggbb` or `#rrggbbaa`, if that reads back as this colour.
    pub(crate) fn hex(self) -> Option<String> {
        let hex = format!("#{:08x}", u32::from_be_bytes(self.0.map(to_byte)));
        let hex = hex.strip_suffix("ff").unwrap_or(&hex);
        (parse_color(hex) == Some(self.rgba())).then(|| hex.into())
    }
}

impl From<[f32; 4]> for Color {
    fn from(rgba: [f32; 4]) -> Self {
        Self(rgba)
    }
}

impl From<[f32; 3]> for Color {
    fn from([red, green, blue]: [f32; 3]) -> Self {
        Self([red, green, blue, 1.0])
    }
}

impl From<Vec4> for Color {
    fn from(rgba: Vec4) -> Self {
        rgba.to_array().into()
    }
}

impl From<Vec3> for Color {
    fn from(rgb: Vec3) -> Self {
        rgb.to_array().into()
    }
}

impl Serialize for Color {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.hex() {
            Some(hex) => hex.serialize(out),
            None if self.0[3] == 1.0 => self.0[..3].serialize(out),
            None => self.0.serialize(out),
        }
    }
}
