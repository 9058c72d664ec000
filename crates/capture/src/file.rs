//! The file: a signature, the format's version in 4 bytes, the length of the rest once it is unpacked
//! in 8, and that rest as a zlib stream. It holds objects, each after its length in 4 bytes. The last
//! one is the steps and the picture. Numbers have their lowest byte first.

use std::borrow::Cow;

use goldraster_base::{Error, Result, limits};
use goldraster_driver::journal::{Objects, Output, Picture, Step, Table, damaged, within};
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;

/// The version of the format that is written. Every earlier one is read too.
pub const CAPTURE_VERSION: u32 = 1;

/// Like a PNG's, it shows whether the file was treated as text.
const SIGNATURE: &[u8] = b"\x89GRC\r\n\x1a\n";
/// Higher levels take several times as long on textures, and gain a few percent.
const LEVEL: u8 = 4;

/// All that a capture holds.
pub type Contents = (Vec<Step>, Picture);

/// Whether a file that starts with these bytes is meant to be a capture.
pub fn starts_as_capture(bytes: &[u8]) -> bool {
    bytes.starts_with(&SIGNATURE[..4])
}

pub fn pack(contents: &Contents) -> Result<Vec<u8>> {
    let mut output = Output::default();
    let root = output.encode(contents);
    let mut payload = Vec::new();
    for object in output.objects.into_iter().chain([root]) {
        within((payload.len() + 4 + object.len()) as u64, limits::CAPTURE_BYTES, "bytes")?;
        payload.extend((object.len() as u32).to_le_bytes());
        payload.extend(object);
    }
    let version = CAPTURE_VERSION.to_le_bytes();
    let length = (payload.len() as u64).to_le_bytes();
    let file = [SIGNATURE, &version, &length, &compress_to_vec_zlib(&payload, LEVEL)].concat();
    within(file.len() as u64, limits::FILE_BYTES, "bytes once it is compressed")?;
    Ok(file)
}

/// Call it in `Device::run`, since it compiles shaders.
pub fn unpack(file: &[u8]) -> Result<Contents> {
    let payload = inflate(file)?;
    let mut objects = Vec::new();
    let mut rest = &payload[..];
    while !rest.is_empty() {
        let length = u32::from_le_bytes(take(&mut rest)?);
        objects.push(rest.split_off(..length as usize).ok_or_else(cut_short)?);
        within(objects.len() as u64, limits::CAPTURE_COMMANDS as u64, "objects")?;
    }
    let root = objects.pop().ok_or_else(cut_short)?;
    let contents: Contents = Objects::new(&Packed(objects)).decode(root)?;
    if contents.1.is_valid() { Ok(contents) } else { Err(damaged("its picture is in no image")) }
}

fn inflate(file: &[u8]) -> Result<Vec<u8>> {
    let Some(mut rest) = file.strip_prefix(SIGNATURE) else {
        return Err(match () {
            () if SIGNATURE.starts_with(file) => cut_short(),
            () if starts_as_capture(file) => {
                damaged("its line endings were changed, as if it were text")
            }
            () => Error::new("this is not a capture")
                .help("make one with `goldraster run --capture FILE -- COMMAND`"),
        });
    };
    let version = u32::from_le_bytes(take(&mut rest)?);
    if version != CAPTURE_VERSION {
        let message = format!(
            "the capture has format {version}, and this goldraster reads {CAPTURE_VERSION}"
        );
        return Err(Error::new(message).help("update goldraster"));
    }
    let length = u64::from_le_bytes(take(&mut rest)?);
    within(length, limits::CAPTURE_BYTES, "bytes")?;
    let payload = decompress_to_vec_zlib_with_limit(rest, length as usize).ok();
    let payload = payload.filter(|payload| payload.len() as u64 == length);
    payload.ok_or_else(|| damaged("it is cut short, or some of its bytes have changed"))
}

fn take<const N: usize>(rest: &mut &[u8]) -> Result<[u8; N]> {
    rest.split_off(..N).and_then(<[u8]>::first_chunk).copied().ok_or_else(cut_short)
}

fn cut_short() -> Error {
    damaged("it is cut short")
}

struct Packed<'a>(Vec<&'a [u8]>);

impl Table for Packed<'_> {
    fn get(&self, number: u64) -> Result<Option<Cow<'_, [u8]>>> {
        Ok(usize::try_from(number).ok().and_then(|at| self.0.get(at)).map(|&bytes| bytes.into()))
    }
}
