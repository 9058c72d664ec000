//! How vertices lie in buffers.

use goldraster_core::Format;

/// How one attribute is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VertexFormat {
    /// A format with the same channels. For three of 8, 16 or 32 bits, it is the one with four.
    pub format: Format,
    /// How many of them are stored.
    pub channels: usize,
    /// Whether the format's integers become floats of the same value.
    pub is_scaled: bool,
}

impl VertexFormat {
    /// Its length in bytes.
    pub fn bytes(self) -> usize {
        self.format.block_bytes() * self.channels / self.format.channels()
    }
}

impl From<Format> for VertexFormat {
    fn from(format: Format) -> Self {
        Self { format, channels: format.channels(), is_scaled: false }
    }
}

/// How a vertex buffer is stepped through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct VertexBinding {
    /// Which of the bound buffers.
    pub number: u32,
    /// The bytes from one element to the next.
    pub stride: u32,
    /// Whether each instance has an element, and not each vertex.
    pub is_per_instance: bool,
}

/// One input of a vertex shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attribute {
    /// Its location in the shader.
    pub location: u32,
    /// Its buffer.
    pub binding: VertexBinding,
    /// Where it starts in an element, in bytes.
    pub offset: u32,
    /// How it is stored.
    pub format: VertexFormat,
}
