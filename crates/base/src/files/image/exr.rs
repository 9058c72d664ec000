//! OpenEXR: float pixels.

use std::io::Cursor;

use exr::meta::MetaData;
use exr::prelude::{
    Encoding, ReadChannels, ReadLayers, ReadSpecificChannel, SpecificChannels, Vec2, WritableImage,
};

use super::damaged;
use crate::check_size;
use crate::{Error, Image, Result};

pub(super) fn decode(bytes: &[u8]) -> Result<Image> {
    let damaged = |error| damaged("EXR", error);
    let meta = MetaData::read_from_buffered(bytes, false).map_err(damaged)?;
    let side = |side: usize| u32::try_from(side).unwrap_or(u32::MAX);
    let mut sizes = meta.headers.iter().map(|header| header.layer_size);
    sizes.try_for_each(|size| check_size(side(size.x()), side(size.y())))?;
    let channels = || meta.headers.iter().flat_map(|header| &header.channels.list);
    let is_grey = !channels().any(|channel| channel.name == *"R");
    if is_grey && !channels().any(|channel| channel.name == *"Y") {
        return Err(Error::new("this EXR has no channel named R or Y")
            .help("save it as a plain RGB or RGBA EXR, not a multilayer one"));
    }
    let file = exr::prelude::read()
        .no_deep_data()
        .largest_resolution_level()
        .specific_channels()
        .required(if is_grey { "Y" } else { "R" })
        .optional("G", 0.0)
        .optional("B", 0.0)
        .optional("A", 1.0)
        .collect_pixels(
            |size, _| (size.x(), vec![[0.0; 4]; size.area()]),
            move |(width, pixels), at, (r, g, b, a): (f32, f32, f32, f32)| {
                pixels[at.y() * *width + at.x()] =
                    if is_grey { [r, r, r, a] } else { [r, g, b, a] };
            },
        )
        .first_valid_layer()
        .all_attributes()
        .from_buffered(Cursor::new(bytes))
        .map_err(damaged)?;
    let (size, (_, pixels)) = (file.layer_data.size, file.layer_data.channel_data.pixels);
    Image::from_rgba32f(side(size.x()), side(size.y()), pixels.into_flattened())
}

/// A picture as the bytes of a 32-bit EXR file.
pub fn encode(image: &Image) -> Result<Vec<u8>> {
    let (width, height) = (image.width() as usize, image.height() as usize);
    let floats = image.to_rgba32f();
    let pixels = floats.as_chunks::<4>().0;
    let channels = SpecificChannels::rgba(|Vec2(x, y): Vec2<usize>| {
        <(f32, f32, f32, f32)>::from(pixels[y * width + x])
    });
    let mut file = Cursor::new(Vec::new());
    exr::prelude::Image::from_encoded_channels((width, height), Encoding::SMALL_LOSSLESS, channels)
        .write()
        .to_buffered(&mut file)
        .map_err(|error| Error::new(format!("cannot encode the EXR: {error}")))?;
    Ok(file.into_inner())
}
