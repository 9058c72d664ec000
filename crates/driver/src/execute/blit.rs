//! Blits: a draw that samples the source.

use goldraster_core::glam::{IVec3, Vec3, Vec4};
use goldraster_core::pipeline::Surface;
use goldraster_core::{
    Aspect, Device, Dimension, Error, Floats, Format, Lookup, Pass, Result, Sampler, State,
    Texture, Wrap,
};

use super::clear::{render, slices};
use super::copy::claim;
use super::draw::EVERYWHERE;
use super::loans::{Claim, lend};
use super::resources::sampled;
use crate::model::{Blit, ImageView};

pub fn blit(device: &Device, blit: &Blit) -> Result<()> {
    let [from, to] = blit.target_corners;
    let (least, most) = (from.min(to), from.max(to));
    if least.cmplt(IVec3::ZERO).any() {
        return Err(Error::new(format!("a blit reaches outside {}", blit.target.image)));
    }
    let (origin, size) = (least.as_uvec3(), (most - least).as_uvec3());
    if size.min_element() == 0 {
        return Ok(());
    }
    let [start, end] = blit.source_corners.map(|corner| corner.as_vec3());
    let scale = (end - start) / (to - from).as_vec3();
    // Where the corner of the target's box lies in the source.
    let start = start + (least - from).as_vec3() * scale;
    for &aspect in blit.target.aspects.each() {
        let target = claim(&blit.target, aspect, origin.z, size.z)?;
        let texture = source(blit, aspect, &target)?;
        let format = as_color(target.format());
        for (number, slice) in slices(&target).enumerate() {
            let mut pass = Pass::new();
            stretch(&mut pass, &texture, start, scale, number as f32);
            lend(&[slice], |mut loans| {
                let rows = target.rows(loans.take(), origin.truncate());
                let surface = Surface { format, rows, clear: None, resolve: None };
                render(device, &pass, surface, size.truncate(), 1)
            })?;
        }
    }
    Ok(())
}

fn source(blit: &Blit, aspect: Aspect, target: &Claim) -> Result<Texture> {
    let Blit { source, filter, .. } = blit;
    let format = claim(source, aspect, 0, 1)?.format();
    let view = ImageView {
        format: as_color(format),
        aspect,
        levels: source.level..source.level + 1,
        layers: source.layers.clone(),
        ..ImageView::new(source.image.clone())
    };
    let sampler = Sampler::new().wrap(Wrap::Clamp).minify(*filter).magnify(*filter);
    Ok(Texture::from_view(sampled(&view, std::slice::from_ref(target))?, sampler))
}

/// Depth and stencil are moved as their bits.
fn as_color(format: Format) -> Format {
    match format {
        Format::Depth16 => Format::R16Uint,
        Format::Depth24 | Format::Depth32f => Format::R32Uint,
        Format::Stencil8 => Format::R8Uint,
        _ => format,
    }
}

/// Draws one `slice` of the target's box, whose texel at `at` shows the one at `start + at * scale`.
fn stretch<'a>(pass: &mut Pass<'a>, texture: &'a Texture, start: Vec3, scale: Vec3, slice: f32) {
    let size = texture.view().size().as_vec3();
    let is_deep = texture.view().dimension() == Dimension::D3;
    let w = Floats::splat((start.z + (slice + 0.5) * scale.z) / size.z);
    let layer = Floats::splat(slice);
    pass.draw(
        &EVERYWHERE,
        State::new().derivatives(false),
        |&at: &Vec4| (at, ()),
        #[inline(always)]
        move |fragment| {
            let at = fragment.position();
            let u = (at.x * scale.x + start.x) / size.x;
            let v = (at.y * scale.y + start.y) / size.y;
            let lookup = Lookup::new([&u, &v, &w]).full_size();
            texture.look_up(&if is_deep { lookup } else { lookup.layer(&layer) })
        },
    );
}
