//! What follows the keyword of a map in an MTL file: the name of an image, with options round it.

use std::path::{Path, PathBuf};

use glam::{Affine2, Vec2};
use goldraster_base::files::text::{parse_number, span_in};
use goldraster_core::{Filter, Sampler, Wrap};

use super::syntax::{beside, plain_name, readings};

/// The options that take one word, and those that take up to three numbers.
const WORD_OPTIONS: [&str; 10] = [
    "-blendu",
    "-blendv",
    "-bm",
    "-boost",
    "-cc",
    "-clamp",
    "-colorspace",
    "-imfchan",
    "-texres",
    "-type",
];
const NUMBER_OPTIONS: [&str; 4] = ["-o", "-s", "-t", "-mm"];

#[derive(Clone)]
pub(super) struct Mapping {
    pub file: PathBuf,
    pub strength: f32,
    offset: Vec2,
    scale: Vec2,
    wrap: Wrap,
}

impl Mapping {
    /// `None` if no file is named.
    pub fn parse(library: &Path, text: &str) -> Option<Self> {
        let mut mapping = Self {
            file: PathBuf::new(),
            strength: 1.0,
            offset: Vec2::ZERO,
            scale: Vec2::ONE,
            wrap: Wrap::Repeat,
        };
        let rest = Some(mapping.take_options(text.trim())).filter(|rest| !rest.is_empty())?;
        let found = readings(rest).map(|name| beside(library, name)).find(|file| file.is_file());
        mapping.file = found.unwrap_or_else(|| {
            let rest = plain_name(rest);
            let option = rest.split_ascii_whitespace().find(|word| is_option(word));
            let (name, options) =
                rest.split_at(option.map_or(rest.len(), |it| span_in(rest, it).start));
            mapping.take_options(options);
            beside(library, name.trim_end())
        });
        Some(mapping)
    }

    pub fn sampler(&self) -> Sampler {
        Sampler::new().filter(Filter::Trilinear).wrap(self.wrap)
    }

    pub fn transform(&self) -> Affine2 {
        let Self { offset, scale, .. } = *self;
        // The file's v points up.
        let offset = Vec2::new(offset.x, 1.0 - scale.y - offset.y);
        Affine2::from_cols(Vec2::X * scale, Vec2::Y * scale, offset)
    }

    /// Reads the options that `text` starts with, and gives the rest.
    fn take_options<'a>(&mut self, mut text: &'a str) -> &'a str {
        let is_number = |word: &str| parse_number(word).is_some();
        while let Some(option) = take(&mut text, is_option) {
            let mut number = || take(&mut text, is_number).and_then(parse_number);
            match option {
                "-bm" => self.strength = number().unwrap_or(1.0),
                _ if NUMBER_OPTIONS.contains(&option) => {
                    let [u, v, _] = [(); 3].map(|()| number());
                    let or = |usual: Vec2| Vec2::new(u.unwrap_or(usual.x), v.unwrap_or(usual.y));
                    match option {
                        "-o" => self.offset = or(self.offset),
                        "-s" => self.scale = or(self.scale),
                        _ => {}
                    }
                }
                _ => {
                    if take(&mut text, |_| true) == Some("on") && option == "-clamp" {
                        self.wrap = Wrap::Clamp;
                    }
                }
            }
        }
        text
    }
}

fn is_option(word: &str) -> bool {
    WORD_OPTIONS.contains(&word) || NUMBER_OPTIONS.contains(&word)
}

/// Removes the first word of `text`, if it passes `test`.
fn take<'a>(text: &mut &'a str, test: impl Fn(&str) -> bool) -> Option<&'a str> {
    let word = text.split_ascii_whitespace().next().filter(|word| test(word))?;
    *text = text[span_in(text, word).end..].trim_start();
    Some(word)
}
