//! Reading and writing files: bytes, text and pictures.

mod image;
pub mod paths;
pub mod text;
mod whole;

pub use self::image::{Extent, decode_image, encode_exr, encode_png, png_text};
pub use paths::{extension, identity, locate, relative, resolved};
pub use text::{encode_like, parse_color, read_text, read_text_up_to};
pub use whole::{file_length, read_bytes, read_bytes_up_to, write_whole};
