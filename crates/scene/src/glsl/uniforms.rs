//! The uniforms that GameMaker declares.

use glam::Mat4;
use goldraster_core::{Error, Result, State};
use goldraster_shader::Uniforms;

use crate::Camera;

/// That of `gm_BaseTexture`, the first sampler that any fragment shader declares.
pub const BASE_TEXTURE_SLOT: usize = 0;

pub trait GameMakerUniforms {
    /// Sets one of GameMaker's own. A `bool` is true unless its number is 0.
    fn set_gamemakers(&mut self, name: &str, numbers: &[f32]);

    /// Sets what GameMaker does for every draw.
    fn place(&mut self, world: Mat4, camera: &Camera, state: &State) {
        let world_view = (camera.view.as_dmat4() * world.as_dmat4()).as_mat4();
        let matrices = [camera.view, camera.projection, world, world_view, camera.to_clip(world)];
        let numbers = matrices.map(|matrix| matrix.to_cols_array());
        self.set_gamemakers("gm_Matrices", numbers.as_flattened());
        self.set_gamemakers("gm_AlphaTestEnabled", &[state.alpha_test.is_some().into()]);
        self.set_gamemakers("gm_AlphaRefValue", &[state.alpha_test.unwrap_or(0.0)]);
    }
}

impl GameMakerUniforms for Uniforms<'_> {
    fn set_gamemakers(&mut self, name: &str, numbers: &[f32]) {
        let index = self.layout().find(name).expect("the preambles declare it");
        self.set(index, bytemuck::cast_slice(numbers));
    }
}

/// Refuses the uniforms that every draw sets.
pub fn check_settable(name: &str) -> Result<()> {
    let source = match name {
        "gm_Matrices" => "the camera and the place of what is drawn",
        "gm_BaseTexture" => "`texture`",
        "gm_AlphaTestEnabled" | "gm_AlphaRefValue" => "`alpha_test`",
        _ => return Ok(()),
    };
    let error = Error::new(format!("the uniform `{name}` is not set by name"));
    Err(error.help(format!("it comes from {source}")))
}
