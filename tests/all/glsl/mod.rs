//! GameMaker's shaders: the language, its errors, and scenes that use them.

#[cfg(feature = "cli")]
mod commands;
mod flow;
mod inputs;
mod language;
mod mistakes;
mod nesting;
mod plain;
mod scenes;
mod twins;

use goldraster::glam::{Mat4, Vec4};
use goldraster::{
    Camera, Error, Format, Glsl, GlslProgram, Image, Mesh, Pass, Result, Scene, State, Target,
};

/// What a pixel keeps if it is discarded.
const CLEAR: Vec4 = Vec4::splat(-7.0);

/// Draws `mesh`, which is in clip space, on a float target.
fn draw(shader: &Glsl, mesh: &Mesh, [width, height]: [u32; 2]) -> Result<Image> {
    let mut target = Target::with_format(width, height, Format::Rgba32f, 1)?;
    let mut pass = Pass::new();
    target.clear(CLEAR, 1.0);
    shader.draw(&mut pass, mesh, Mat4::IDENTITY, &Camera::IDENTITY, State::new());
    pass.render(&mut target)?;
    Ok(target.to_image())
}

fn shade(fragment: &str, size: [u32; 2]) -> Result<Image> {
    draw(&Glsl::new(&GlslProgram::from_text(None, fragment)?), &Mesh::screen(), size)
}

/// A scene and its other files, in a temporary folder.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn open(&self, scene: &str) -> Result<Scene> {
        self.write("scene.toml", scene);
        Scene::open(self.0.path().join("scene.toml"))
    }
}

#[track_caller]
fn assert_pixel(picture: &Image, [x, y]: [u32; 2], expected: [f32; 4]) {
    let found = picture.pixel(x, y).unwrap();
    assert!(found.abs_diff_eq(expected.into(), 1e-4), "{found} at {x}, {y} is not {expected:?}");
}

#[track_caller]
fn assert_says(error: &Error, expected: &str) {
    assert!(error.to_string().contains(expected), "`{expected}` is not in:\n{error}");
}
