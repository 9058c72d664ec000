//! The public face: a scene, and the context that draws it.

use std::fmt;

use goldraster_core::{Image, Result};

use super::driver::Context;
use super::player::Player;
use crate::Scene;

/// Draws a scene on this machine's OpenGL driver: a GPU, or one of Mesa's software renderers.
///
/// It needs EGL and OpenGL 3.3 with `GL_ARB_clip_control`, but no display. The picture is the
/// driver's, so it varies between machines. An EGL context that was current stays so.
///
/// ```no_run
/// # std::env::set_current_dir("../..").unwrap();
/// use goldraster::{GlRenderer, Scene};
///
/// let scene = Scene::open("scenes/features/point-lights.toml")?;
/// let mut gl = GlRenderer::new(&scene)?;
/// gl.render()?.save("point-lights.png")?;
/// println!("drawn by {}", gl.driver());
/// # Ok::<(), goldraster::Error>(())
/// ```
pub struct GlRenderer<'a> {
    context: Context,
    player: Player<'a>,
    /// The last picture, whose memory serves again once its user has dropped it.
    spare: Option<Image>,
}

impl<'a> GlRenderer<'a> {
    /// Opens the driver and gives it the scene's textures. Having no driver is an error.
    pub fn new(scene: &'a Scene) -> Result<Self> {
        let context = Context::open()?;
        let player = Player::new(&context.enter()?, &scene.content)?;
        Ok(Self { context, player, spare: None })
    }

    /// The driver's name and version.
    pub fn driver(&self) -> &str {
        self.context.name()
    }

    /// Draws what [`Scene::render`] does. The first frame is slow, since it also uploads meshes and
    /// compiles shaders. A size or a number of samples that the driver lacks is an error.
    pub fn render(&mut self) -> Result<Image> {
        let content = self.player.content;
        let gl = self.context.enter()?;
        let picture = self.player.frame(&gl)?.read(&gl, self.spare.take());
        gl.check()?;
        Ok(self
            .spare
            .insert(if content.keeps_alpha() { picture } else { picture.opaque() })
            .clone())
    }
}

impl fmt::Debug for GlRenderer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "GlRenderer({})", self.driver())
    }
}
