//! Scene files, the commands that draw them, and the ways to debug them.

#[cfg(feature = "cli")]
mod commands;
mod defaults;
mod description;
mod explain;
mod formulas;
mod level;
mod loading;
mod mistakes;
mod overrides;
mod passes;
mod samplers;
mod schema;
mod show;

use std::path::PathBuf;

use goldraster::glam::Vec4;
use goldraster::{Error, Image, Overrides, Result, Scene, Suite};

/// A scene file in a temporary folder.
struct Sketch(tempfile::TempDir);

impl Sketch {
    fn new(text: &str) -> Self {
        let sketch = Self(tempfile::tempdir().unwrap());
        sketch.write("scene.toml", text);
        sketch
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    /// Adds a picture that is one row of these texels.
    fn with_row(self, name: &str, texels: &[[u8; 4]]) -> Self {
        let image = Image::from_rgba8(texels.len() as u32, 1, texels.concat()).unwrap();
        image.save(self.path(name)).unwrap();
        self
    }

    fn open_with(&self, overrides: &Overrides) -> Result<Scene> {
        Scene::open_with(self.path("scene.toml"), overrides)
    }

    fn open(&self, settings: &[&str]) -> Result<Scene> {
        self.open_with(&settings.iter().copied().fold(Overrides::new(), Overrides::set))
    }

    #[track_caller]
    fn render(&self, settings: &[&str]) -> Image {
        self.open(settings).unwrap().render().unwrap()
    }
}

fn bytes(picture: &Image, x: u32, y: u32) -> [u8; 4] {
    picture.to_rgba8().as_chunks().0[(y * picture.width() + x) as usize]
}

/// `#` for each pixel that has any red and `.` for the others, with a space after each row.
fn outline(picture: &Image) -> String {
    let mark = |x, y| if bytes(picture, x, y)[0] > 0 { '#' } else { '.' };
    let row = |y| (0..picture.width()).map(|x| mark(x, y)).collect::<String>();
    (0..picture.height()).map(row).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_near(found: Vec4, expected: Vec4) {
    assert!(found.abs_diff_eq(expected, 2e-4), "{found} is not {expected}");
}

#[track_caller]
fn assert_says(error: &Error, expected: &str) {
    assert!(error.to_string().contains(expected), "`{expected}` is not in:\n{error}");
}

/// The project's own scenes and their variants, by name, at a size that is quick to draw.
fn small_scenes() -> impl Iterator<Item = (String, Scene)> {
    let cases = Suite::of_scenes("scenes", "golden").unwrap().cases;
    assert!(cases.len() > 40);
    cases.into_iter().map(|case| {
        let overrides = case.variant.iter().fold(Overrides::new(), Overrides::variant);
        (case.name, Scene::open_with(&case.source, &overrides.size(72, 54)).unwrap())
    })
}
