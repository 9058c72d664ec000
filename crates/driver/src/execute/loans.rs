//! Lends parts of images, several at once, to be read or written in place.

use std::ops::Range;

use goldraster_core::glam::UVec2;
use goldraster_core::pipeline::{Access, Rows};
use goldraster_core::{Aspect, Error, Format, LevelMut, Result};

use crate::model::Image;

/// Some slices of one plane of one level. A slice is a layer, or one depth of a 3D image.
#[derive(Clone)]
pub struct Claim<'c> {
    pub image: &'c Image,
    pub aspect: Aspect,
    pub level: u32,
    pub slices: Range<u32>,
    pub writes: bool,
}

impl<'c> Claim<'c> {
    /// A claim to write, if the image has that part.
    pub fn new(image: &'c Image, aspect: Aspect, level: u32, slices: Range<u32>) -> Result<Self> {
        let whole = image.descriptor();
        let has_plane = aspect == Aspect::Main || whole.format.stencil().is_some();
        let has_slices = slices.start < slices.end && slices.end <= whole.level_layers(level);
        if !(has_plane && has_slices && level < whole.levels) {
            let part = format!("{aspect:?} plane with layers {slices:?} in level {level}");
            return Err(Error::new(format!("{image} has no {part}")));
        }
        let aspect = if whole.format.depth().is_some() { aspect } else { Aspect::Main };
        Ok(Self { image, aspect, level, slices, writes: true })
    }

    #[must_use]
    pub fn writing(self, writes: bool) -> Self {
        Self { writes, ..self }
    }

    /// That of its plane.
    pub fn format(&self) -> Format {
        let format = self.image.descriptor().format;
        match self.aspect {
            Aspect::Main => format.depth().unwrap_or(format),
            Aspect::Stencil => Format::Stencil8,
        }
    }

    /// That of one slice, in texels.
    pub fn size(&self) -> UVec2 {
        self.image.descriptor().level_size(self.level).truncate()
    }

    pub fn slice_bytes(&self) -> usize {
        self.image.descriptor().layer_bytes(self.format(), self.level)
    }

    /// Its lent `bytes`, for a pass that starts at `origin`.
    pub fn rows<B>(&self, bytes: B, origin: UVec2) -> Rows<B> {
        Rows { bytes, size: self.size(), origin }
    }

    pub fn shares_level_with(&self, other: &Self) -> bool {
        std::ptr::eq(self.image, other.image)
            && (self.aspect, self.level) == (other.aspect, other.level)
    }

    /// Where it lies in its level.
    pub fn bytes(&self) -> Range<usize> {
        self.slices.start as usize * self.slice_bytes()
            ..self.slices.end as usize * self.slice_bytes()
    }
}

/// The bytes of some claims, in their order.
pub struct Loans<'a>(std::vec::IntoIter<Option<Access<'a>>>);

impl<'a> Loans<'a> {
    /// The next claim's.
    pub fn take(&mut self) -> Access<'a> {
        self.0.next().flatten().expect("each claim has a loan")
    }

    pub fn take_shared(&mut self) -> &'a [u8] {
        match self.take() {
            Access::Read(bytes) => bytes,
            Access::Write(bytes) => bytes,
        }
    }

    pub fn take_mut(&mut self) -> &'a mut [u8] {
        match self.take() {
            Access::Read(_) => unreachable!("the claim was to write"),
            Access::Write(bytes) => bytes,
        }
    }
}

/// Runs `work` with the bytes of `claims`. In a level that is written, they must not overlap.
pub fn lend<R>(claims: &[Claim], work: impl FnOnce(Loans) -> Result<R>) -> Result<R> {
    let address = |claim: &Claim| std::ptr::from_ref(claim.image).addr();
    let mut order: Vec<_> = claims.iter().enumerate().collect();
    order.sort_by_key(|(_, claim)| (address(claim), claim.slices.start));
    let by_image = || order.chunk_by(|(_, a), (_, b)| address(a) == address(b));
    let mut locks: Vec<_> = by_image().map(|own| own[0].1.image.contents()).collect();
    let mut loans: Vec<_> = claims.iter().map(|_| None).collect();
    for (own, contents) in by_image().zip(&mut locks) {
        if !own.iter().any(|(_, claim)| claim.writes) {
            for &(number, claim) in own {
                let bytes = contents.storage().bytes(claim.aspect, claim.level)?;
                loans[number] = Some(Access::Read(&bytes[claim.bytes()]));
            }
            continue;
        }
        for level in contents.storage_mut().levels_mut() {
            share_out(level, own, &mut loans)?;
        }
    }
    work(Loans(loans.into_iter()))
}

/// Gives those of an image's numbered `claims` that are on `level` their parts of it.
fn share_out<'a>(
    level: LevelMut<'a>,
    claims: &[(usize, &Claim)],
    loans: &mut [Option<Access<'a>>],
) -> Result<()> {
    let key = (level.aspect, level.level);
    let own = || claims.iter().filter(|(_, claim)| (claim.aspect, claim.level) == key);
    if !own().any(|(_, claim)| claim.writes) {
        let bytes = level.into_bytes();
        own().for_each(|(at, claim)| loans[*at] = Some(Access::Read(&bytes[claim.bytes()])));
        return Ok(());
    }
    let mut rest = level.into_bytes_mut();
    let mut taken = 0;
    for &(number, claim) in own() {
        let range = claim.bytes();
        let Some(gap) = range.start.checked_sub(taken) else {
            let message = format!("one layer of {} is used twice, and written", claim.image);
            return Err(Error::new(message));
        };
        let bytes;
        (bytes, rest) = rest[gap..].split_at_mut(range.len());
        taken = range.end;
        loans[number] = Some(if claim.writes { Access::Write(bytes) } else { Access::Read(bytes) });
    }
    Ok(())
}
