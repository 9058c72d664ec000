//! Reading and writing files: bytes, text and pictures.

mod image;
mod listing;
mod output;
pub mod paths;
pub mod text;
mod whole;

pub use self::image::{
    Extent, PictureName, Stored, decode_image, encode_exr, encode_picture, encode_png,
    is_plain_png, picture_text,
};
pub use output::{Changes, Folder, Guard, Lock, Seal, contents, digest};
pub use paths::{extension, first_free, identity, is_taken, locate, relative, resolved};
pub use text::{encode_like, parse_color, read_text, read_text_up_to};
pub use whole::{file_length, read_bytes, read_bytes_up_to, set_aside, write_whole};
