//! `verify`: which pictures it accepts, what it says of the others, and its commands.

#[cfg(feature = "cli")]
mod command;
#[cfg(all(feature = "cli", feature = "gl"))]
mod dice;
#[cfg(all(feature = "cli", feature = "gl"))]
mod drivers;
mod engines;
mod floats;
mod halves;
mod hints;
mod ink;
#[cfg(all(feature = "cli", feature = "gl"))]
mod random;
mod replayable;
mod rules;
mod undefined;

use goldraster::{Image, Overrides, Scene};

/// One of the project's scenes at a small size, with these settings.
fn feature(name: &str, settings: &[&str]) -> Scene {
    let overrides = settings.iter().copied().fold(Overrides::new().size(64, 48), Overrides::set);
    Scene::open_with(format!("scenes/features/{name}.toml"), &overrides).unwrap()
}

/// `picture` with each pixel changed, given its column and row.
fn changed(picture: &Image, change: impl Fn(u32, u32, [u8; 4]) -> [u8; 4]) -> Image {
    let (width, bytes) = (picture.width(), picture.to_rgba8());
    let pixels = (0..)
        .zip(bytes.as_chunks().0)
        .flat_map(|(at, &color)| change(at % width, at / width, color));
    Image::from_rgba8(width, picture.height(), pixels.collect()).unwrap()
}
