//! Plays a scene's passes, changing only the state that differs from draw to draw.

use std::collections::HashMap;
use std::fmt;

use super::custom::{CustomDraws, Setting};
use super::driver::{Context, Framebuffer, Geometry, Gl, Program, Source};
use super::resources::{Effect, Textures, cached};
use super::twins::{Twin, light_block};
use crate::scene::{DrawList, Material, Shader};
use crate::{Image, Mesh, Result, Scene};

/// Draws a scene on this machine's OpenGL driver: a GPU, or one of Mesa's software renderers.
///
/// It needs EGL and OpenGL 3.3 with `GL_ARB_clip_control`, but no display. The picture is the
/// driver's, so it varies between machines. An EGL context that was current stays so.
///
/// ```no_run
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
        let player = Player::new(&context.enter()?, scene)?;
        Ok(Self { context, player, spare: None })
    }

    /// The driver's name and version.
    pub fn driver(&self) -> &str {
        self.context.name()
    }

    /// Draws what [`Scene::render`] does. The first frame is slow, since it also uploads meshes and
    /// compiles shaders. A size or a number of samples that the driver lacks is an error.
    pub fn render(&mut self) -> Result<Image> {
        let scene = self.player.scene;
        let (inputs, last) = scene.frame(scene.selected)?;
        let gl = self.context.enter()?;
        for list in &inputs {
            self.player.play(&gl, list)?;
        }
        let picture = self.player.play(&gl, &last)?.read(&gl, self.spare.take());
        gl.check()?;
        Ok(self.spare.insert(if scene.keeps_alpha() { picture } else { picture.opaque() }).clone())
    }
}

impl fmt::Debug for GlRenderer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "GlRenderer({})", self.driver())
    }
}

/// The scene is borrowed, so its meshes and materials can be known by their addresses.
struct Player<'a> {
    scene: &'a Scene,
    textures: Textures,
    meshes: HashMap<*const Mesh, Geometry<'a>>,
    programs: HashMap<Source, Program>,
    effects: HashMap<EffectKey, Effect>,
    custom: CustomDraws<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct EffectKey {
    material: *const Material,
    has_colors: bool,
    is_tiled: bool,
    /// OpenGL ignores alpha to coverage on a single sample, so the shader must stand in.
    is_cut_out: bool,
    has_probe: bool,
}

impl<'a> Player<'a> {
    fn new(gl: &Gl, scene: &'a Scene) -> Result<Self> {
        let textures = Textures::upload(gl, scene)?;
        gl.set_uniform_block(&light_block(&scene.lighting))?;
        let (meshes, programs, effects, custom) = Default::default();
        Ok(Self { scene, textures, meshes, programs, effects, custom })
    }

    fn play(&mut self, gl: &Gl, list: &DrawList<'a>) -> Result<Framebuffer> {
        let (targets, lighting) = (self.textures.framebuffers(gl, list)?, &self.scene.lighting);
        let tests =
            list.draws.iter().any(|draw| draw.state.uses_depth() || draw.state.uses_stencil());
        for (target, (_, canvas)) in targets.iter().zip(&list.targets).filter(|_| list.clears) {
            let needs_depth = tests || canvas.shows_depth || self.scene.has_passes();
            target.clear(gl, canvas.clear, needs_depth.then_some(canvas.clear_depth));
        }
        targets[0].begin(gl, &targets[1..]);
        let (mut last_state, mut last_effect) = (None, None);
        for draw in &list.draws {
            if last_state.replace(draw.state) != Some(draw.state) {
                gl.set_state(&draw.state, list.size)?;
            }
            let is_cut_out = draw.state.alpha_to_coverage && list.canvas.samples == 1;
            if let Shader::Glsl(custom) = &draw.material.shader {
                let setting =
                    Setting { textures: &self.textures, lighting, size: list.size, is_cut_out };
                gl.draw_on(custom.program.colors.min(targets.len()));
                self.custom.draw(gl, custom, draw, &setting)?;
                gl.draw_on(1);
                last_effect = None;
                continue;
            }
            let geometry = cached(&mut self.meshes, draw.mesh, |_| Geometry::new(gl, draw.mesh))?;
            let (has_colors, is_tiled) = (geometry.has_colors, draw.mesh.is_tiled());
            let has_probe = draw.probe(lighting).is_some();
            let key =
                EffectKey { material: draw.material, has_colors, is_tiled, is_cut_out, has_probe };
            let effect = cached(&mut self.effects, key, |_| {
                let mut twin = Twin::new(draw, has_colors, lighting, &self.textures);
                twin.flag("CUT_OUT", is_cut_out);
                Effect::new(gl, twin, &mut self.programs)
            })?;
            if last_effect.replace(key) != Some(key) {
                effect.bind(gl);
            }
            effect.place(gl, draw, lighting);
            geometry.draw(gl, effect.program.attributes)?;
        }
        targets.iter().for_each(|target| target.finish(gl));
        Ok(targets[list.slot_of(list.index).unwrap_or(0)])
    }
}
