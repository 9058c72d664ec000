//! OpenEXR: float pixels.

use std::io::Cursor;

use exr::meta::MetaData;
use exr::meta::attribute::{AttributeValue, Text};
use exr::meta::header::Header;
use exr::prelude::{
    Encoding, ReadChannels, ReadLayers, ReadSpecificChannel, SpecificChannels, Vec2, WritableImage,
};
use glam::{I64Vec2, UVec2};

use super::format::Format;
use super::samples::damaged;
use crate::check_size;
use crate::{Error, Image, Result};

/// The frame of an EXR, which is its display window. It stores the pixels of its data window.
#[derive(Clone, Copy)]
pub(super) struct Framing {
    pub size: I64Vec2,
    /// Where the first stored pixel lies, from the frame's top left.
    pub data_start: I64Vec2,
    pub has_alpha: bool,
}

impl Framing {
    /// That of the layer that [`decode`] reads, or `None` if these bytes are no EXR.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        let headers = MetaData::read_from_buffered(bytes, false).ok()?.headers;
        let with = |name| headers.iter().find(|header| !header.deep && has_channel(header, name));
        let header = with("R").or_else(|| with("Y"))?;
        let display = header.shared_attributes.display_window;
        let place = |Vec2(x, y): Vec2<i32>| I64Vec2::new(x.into(), y.into());
        Some(Self {
            size: UVec2::new(side(display.size.x()), side(display.size.y())).as_i64vec2(),
            data_start: place(header.own_attributes.layer_position) - place(display.position),
            has_alpha: has_channel(header, "A"),
        })
    }
}

fn side(length: usize) -> u32 {
    u32::try_from(length).unwrap_or(u32::MAX)
}

fn has_channel(header: &Header, name: &str) -> bool {
    header.channels.list.iter().any(|channel| channel.name == *name)
}

pub(super) fn decode(bytes: &[u8]) -> Result<Image> {
    let damaged = |error| damaged(Format::Exr, error);
    let meta = MetaData::read_from_buffered(bytes, false).map_err(damaged)?;
    let mut sizes = meta.headers.iter().map(|header| header.layer_size);
    sizes.try_for_each(|size| check_size(side(size.x()), side(size.y())))?;
    let any_has = |name| meta.headers.iter().any(|header| has_channel(header, name));
    let is_grey = !any_has("R");
    if is_grey && !any_has("Y") {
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
    let size = file.layer_data.size;
    let (_, pixels) = file.layer_data.channel_data.pixels;
    Image::from_rgba32f(side(size.x()), side(size.y()), pixels.into_flattened())
}

/// An EXR of 32-bit floats.
pub fn encode(image: &Image) -> Result<Vec<u8>> {
    encode_with(image, &[])
}

/// With an attribute for each `(keyword, text)`.
pub(super) fn encode_with(image: &Image, texts: &[(&str, &str)]) -> Result<Vec<u8>> {
    let width = image.width() as usize;
    let height = image.height() as usize;
    let floats = image.to_rgba32f();
    let pixels = floats.as_chunks::<4>().0;
    let channels = SpecificChannels::rgba(|Vec2(x, y): Vec2<usize>| {
        <(f32, f32, f32, f32)>::from(pixels[y * width + x])
    });
    let mut picture = exr::prelude::Image::from_encoded_channels(
        (width, height),
        Encoding::SMALL_LOSSLESS,
        channels,
    );
    for &(keyword, text) in texts {
        picture
            .layer_data
            .attributes
            .other
            .insert(keyword.into(), AttributeValue::Text(text.into()));
    }
    let mut file = Cursor::new(Vec::new());
    let written = picture.write().to_buffered(&mut file);
    written
        .map_err(|error| Error::new(format!("cannot encode the EXR: {error}")).caused_by(error))?;
    Ok(file.into_inner())
}

/// The text that [`encode_with`] stored under `keyword`.
pub(super) fn text(bytes: &[u8], keyword: &str) -> Option<String> {
    let headers = MetaData::read_from_buffered(bytes, false).ok()?.headers;
    let value = headers.first()?.own_attributes.other.get(&Text::from(keyword))?;
    value.to_text().ok().map(Text::to_string)
}
