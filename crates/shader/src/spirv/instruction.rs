//! A module's words, cut into instructions.

use goldraster_core::{Error, Result};
use spirv::Op;

/// What instructions call each other's results.
pub type Id = u32;

const HEADER_WORDS: usize = 5;

#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    pub op: Op,
    /// With its result's type and id first, if it has those.
    pub operands: &'a [u32],
}

pub fn instructions(words: &[u32]) -> Result<Vec<Instruction<'_>>> {
    let Some((&[spirv::MAGIC_NUMBER, version, ..], mut rest)) =
        words.split_first_chunk::<HEADER_WORDS>()
    else {
        return Err(Error::new("it is not SPIR-V"));
    };
    let [_, major, minor, _] = version.to_be_bytes();
    if major != 1 || minor > 6 {
        return Err(Error::new(format!(
            "it is SPIR-V {major}.{minor}, and only 1.0 to 1.6 is read"
        )));
    }
    let mut list = Vec::new();
    while let Some(&first) = rest.first() {
        let length = (first >> 16) as usize;
        let operands =
            rest.get(1..length).ok_or_else(|| malformed("an instruction is cut short"))?;
        let op = Op::from_u32(first & 0xffff)
            .ok_or_else(|| unsupported(format!("the opcode {}", first & 0xffff)))?;
        list.push(Instruction { op, operands });
        rest = &rest[length..];
    }
    Ok(list)
}

/// The first so many operands.
pub fn first<const N: usize>(operands: &[u32]) -> Result<[u32; N]> {
    operands.first_chunk().copied().ok_or_else(|| malformed("an operand is missing"))
}

/// The string that `words` start with, and the words after it.
pub fn string(words: &[u32]) -> (String, &[u32]) {
    let bytes = words.iter().flat_map(|word| word.to_le_bytes());
    let bytes: Vec<_> = bytes.take_while(|&byte| byte != 0).collect();
    (String::from_utf8_lossy(&bytes).into(), words.get(bytes.len() / 4 + 1..).unwrap_or_default())
}

#[cold]
pub fn malformed(fault: impl AsRef<str>) -> Error {
    Error::new(format!("the module is malformed ({})", fault.as_ref()))
}

#[cold]
pub fn unsupported(what: impl AsRef<str>) -> Error {
    Error::new(format!("{} is not supported", what.as_ref()))
}

#[cold]
pub fn too_large(what: &str, most: usize) -> Error {
    Error::new(format!("it has more than {most} {what}"))
}
