//! Clears and resolves that stand alone: passes with no draws.

use goldraster_core::glam::{UVec2, Vec4};
use goldraster_core::pipeline::{Surface, Surfaces};
use goldraster_core::{Aspect, Device, Format, Pass, Result, math};

use super::loans::{Claim, lend};
use crate::model::ClearValue;

/// A rectangle of texels.
#[derive(Clone, Copy)]
pub struct Area {
    pub origin: UVec2,
    pub size: UVec2,
}

/// What `value` puts in one plane of `format`, as a [`Surface`] takes it.
pub fn plane_value(value: ClearValue, format: Format, aspect: Aspect) -> Vec4 {
    if aspect == Aspect::Stencil || format == Format::Stencil8 {
        Vec4::splat(f32::from_bits(value.stencil.into()))
    } else if format.depth().is_some() {
        Vec4::splat(math::saturate(value.depth))
    } else {
        value.color
    }
}

/// Each slice of a claim by itself.
pub fn slices<'c>(claim: &Claim<'c>) -> impl Iterator<Item = Claim<'c>> {
    claim.slices.clone().map(|slice| Claim { slices: slice..slice + 1, ..claim.clone() })
}

/// Runs `pass` with one surface, which any plane may be.
pub fn render(
    device: &Device,
    pass: &Pass,
    surface: Surface,
    size: UVec2,
    samples: u32,
) -> Result<()> {
    let mut surfaces = Surfaces { size, samples, ..Surfaces::default() };
    surfaces.colors[0] = Some(surface);
    pass.render_surfaces(device, surfaces)
}

/// Sets every sample of `area`, which is read as `format`.
pub fn clear(
    device: &Device,
    target: &Claim,
    format: Format,
    area: Area,
    value: Vec4,
) -> Result<()> {
    let samples = target.image.descriptor().samples;
    slices(target).try_for_each(|slice| {
        lend(&[slice], |mut loans| {
            let rows = target.rows(loans.take(), area.origin);
            let surface = Surface { format, rows, clear: Some(value), resolve: None };
            render(device, &Pass::new(), surface, area.size, samples)
        })
    })
}

/// Stores the mean of the samples of `area` in `target`, from `origin` on.
pub fn resolve(
    device: &Device,
    source: &Claim,
    format: Format,
    area: Area,
    target: &Claim,
    origin: UVec2,
) -> Result<()> {
    let samples = source.image.descriptor().samples;
    slices(source).zip(slices(target)).try_for_each(|(from, to)| {
        lend(&[from.writing(false), to], |mut loans| {
            let rows = source.rows(loans.take(), area.origin);
            let resolve = Some(target.rows(loans.take_mut(), origin));
            let surface = Surface { format, rows, clear: None, resolve };
            render(device, &Pass::new(), surface, area.size, samples)
        })
    })
}
