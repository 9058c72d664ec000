//! The proof, inside a file, that goldraster wrote it and that nobody has edited it since.

use xxhash_rust::xxh3::xxh3_64;

const PNG_SIGNATURE: &[u8] = b"\x89PNG";
/// The length of the chunk that ends every PNG.
const PNG_END: usize = 12;

/// A checksum of a file's other bytes, which also tells what the file was written for. A PNG has it
/// as its last text chunk. Any other file ends in it, as a comment that HTML, XML and EXR all allow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seal {
    /// A picture from `render`.
    Render,
    /// A picture, page or list about the verdicts of a run.
    Report,
}

impl Seal {
    /// The file with this seal in it.
    pub fn apply(self, mut file: Vec<u8>) -> Vec<u8> {
        let at = file.len() - tail_length(&file);
        file.splice(at..at, self.mark(&file[..at]));
        file
    }

    /// Whether the file has this seal, unbroken.
    pub fn is_on(self, file: &[u8]) -> bool {
        let (sealed, tail) = file.split_at(file.len() - tail_length(file));
        let length = self.mark(&file[..PNG_SIGNATURE.len().min(file.len())]).len();
        let Some(at) = sealed.len().checked_sub(length) else { return false };
        let (head, mark) = sealed.split_at(at);
        mark == self.mark(head) && (tail.is_empty() || tail == png_chunk(b"IEND", b""))
    }

    /// What follows `head`. Its length depends only on the kind of file.
    fn mark(self, head: &[u8]) -> Vec<u8> {
        let purpose = match self {
            Self::Render => "render",
            Self::Report => "report",
        };
        let text = format!("{purpose} {}", digest(head));
        if head.starts_with(PNG_SIGNATURE) {
            png_chunk(b"tEXt", format!("goldraster\0{text}").as_bytes())
        } else {
            format!("<!-- goldraster {text} -->\n").into()
        }
    }
}

/// A checksum, in 16 hexadecimal digits. It notices accidents, and is no defence against a forger.
pub fn digest(bytes: &[u8]) -> String {
    format!("{:016x}", xxh3_64(bytes))
}

/// How many of a file's bytes come after the seal.
fn tail_length(file: &[u8]) -> usize {
    if file.starts_with(PNG_SIGNATURE) { PNG_END.min(file.len()) } else { 0 }
}

fn png_chunk(kind: &[u8; 4], data: &[u8]) -> Vec<u8> {
    let body = [kind, data].concat();
    let length = data.len() as u32;
    [&length.to_be_bytes()[..], &body, &crc32fast::hash(&body).to_be_bytes()].concat()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Image;
    use crate::files::{decode_image, encode_exr, encode_png};

    #[test]
    fn a_sealed_picture_is_the_same_picture_and_any_edit_breaks_the_seal() {
        let image = Image::from_rgba8(1, 1, vec![255, 0, 0, 255]).unwrap();
        let pictures = [encode_png(&image, &[]).unwrap(), encode_exr(&image).unwrap()];
        for plain in &pictures {
            let sealed = Seal::Render.apply(plain.clone());
            assert_eq!(decode_image(&sealed).unwrap().to_rgba8(), image.to_rgba8());
        }
        for plain in pictures.into_iter().chain([b"<p></p>".to_vec()]) {
            let sealed = Seal::Render.apply(plain.clone());
            assert!(Seal::Render.is_on(&sealed));
            assert!(!Seal::Render.is_on(&plain) && !Seal::Report.is_on(&sealed));
            assert!(!Seal::Render.is_on(&[&sealed[..], b"\n"].concat()));
            for at in 0..sealed.len() {
                let mut edited = sealed.clone();
                edited[at] ^= 1;
                assert!(!Seal::Render.is_on(&edited) && !Seal::Render.is_on(&sealed[..at]), "{at}");
            }
        }
    }
}
