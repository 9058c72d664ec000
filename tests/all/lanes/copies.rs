//! The built-in shaders' source, compiled outside their crate with nothing but the public API.

#![expect(clippy::field_reassign_with_default, reason = "the originals are `non_exhaustive`")]

use goldraster::device::FastPath;
use goldraster::glam::{Mat4, Vec3, Vec4, vec3, vec4};
use goldraster::*;

macro_rules! copies {
    ($($name:ident: $path:literal,)*) => {$(
        #[path = $path]
        mod $name;
    )*};
}
copies! {
    lit: "../../../crates/scene/src/shaders/lit.rs",
    metaball: "../../../crates/scene/src/shaders/metaball.rs",
    terrain: "../../../crates/scene/src/shaders/terrain.rs",
    unlit: "../../../crates/scene/src/shaders/unlit.rs",
}

/// The floats of a ball that `$shader` draws, with these fields set.
macro_rules! picture {
    ($shader:expr; $($field:ident: $value:expr),*) => {{
        let camera = Camera::perspective(Vec3::Z * 3.0, Vec3::ZERO, Vec3::Y, 45.0, 1.0, 0.1, 9.0)?;
        let ball = Mesh::sphere();
        let mut shader = $shader;
        $(shader.$field = $value;)*
        let mut pass = Pass::new();
        shader.draw(&mut pass, &ball, Mat4::IDENTITY, &camera, State::new());
        let mut target = Target::with_format(24, 24, Format::Rgba32f, 1)?;
        pass.render(&mut target)?;
        target.to_image().to_rgba32f().to_vec()
    }};
}

macro_rules! assert_copy_draws_the_same {
    ($copy:expr, $original:expr; $($fields:tt)*) => {
        let copy = picture!($copy; $($fields)*);
        assert_eq!(copy, picture!($original; $($fields)*));
        assert!(copy.iter().filter(|&&channel| 0.0 < channel && channel < 1.0).count() > 500);
    };
}

#[test]
fn a_copy_of_each_built_in_shader_draws_what_the_original_does() -> Result<()> {
    let ramp = Image::from_fn(8, 8, |x, y| vec4(x as f32, y as f32, 7.0, 7.0) / 8.0)?;
    let ramp = Texture::new(ramp, Sampler::new());
    let mut lighting = Lighting::default();
    lighting.lights.push(Light::point(vec3(1.0, 1.0, 3.0), 9.0, Vec3::ONE));
    assert_copy_draws_the_same!(lit::Lit::new(&lighting), Lit::new(&lighting);
        texture: Some(&ramp), normal_map: Some(&ramp), reflectivity: 0.5);
    assert_copy_draws_the_same!(unlit::Unlit::default(), Unlit::default();
        texture: Some(&ramp), lightmap: Some(Lightmap::new(&ramp)));
    assert_copy_draws_the_same!(terrain::Terrain::default(), Terrain::default();
        terrain: Some(&ramp), color: Vec4::splat(0.9));
    assert_copy_draws_the_same!(metaball::Metaball::new(&ramp), Metaball::new(&ramp);
        texture: Some(&ramp), refraction: 2.0);
    Ok(())
}
