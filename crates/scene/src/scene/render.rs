//! Records a scene's draws with the built-in shaders, and runs them.

use std::sync::LazyLock;

use glam::Vec4;

use super::canvas::OUTPUT;
use goldraster_shader::BoundTexture;

use super::custom::{Custom, Picture};
use super::draws::{Draw, DrawList};
use super::material::{Finish, Glow, Ground, Shader, TextureId, Water};
use super::{Scene, Targets};
use crate::{
    Glsl, Image, Lighting, Lightmap, Lit, Metaball, Pass, Result, Target, Terrain, Texture, Trace,
    Unlit, Vertex,
};

static NO_LIGHTS: LazyLock<Lighting> = LazyLock::new(Lighting::default);

impl Scene {
    /// Draws the scene. The picture is opaque unless the output has `alpha = true`, and its pixels
    /// are floats if the output's `format` is.
    pub fn render(&self) -> Result<Image> {
        self.render_on(&mut Targets::new())
    }

    /// Like [`Scene::render`], but faster for frame after frame, which reuse the same memory.
    pub fn render_on(&self, targets: &mut Targets) -> Result<Image> {
        self.stage(targets)?.picture(targets, !self.keeps_alpha())
    }

    pub(crate) fn keeps_alpha(&self) -> bool {
        self.output_alpha || self.selected != OUTPUT
    }

    /// Draws every pass that the picture needs, but stops before the last.
    pub(crate) fn stage(&self, targets: &mut Targets) -> Result<Stage<'_>> {
        self.stage_watched(targets, |_, _| Ok(()))
    }

    /// Like [`stage`](Self::stage), and shows `watch` each earlier pass just before it is drawn.
    pub(crate) fn stage_watched(
        &self,
        targets: &mut Targets,
        watch: impl FnMut(&Stage, &mut Targets) -> Result<()>,
    ) -> Result<Stage<'_>> {
        self.stage_of(self.selected, targets, watch)
    }

    pub(super) fn stage_of(
        &self,
        canvas: usize,
        targets: &mut Targets,
        mut watch: impl FnMut(&Stage, &mut Targets) -> Result<()>,
    ) -> Result<Stage<'_>> {
        let (earlier, last) = self.frame(canvas)?;
        let mut surfaces = vec![None; self.canvases.len()];
        for list in earlier {
            let stage = Stage::new(self, list, surfaces, targets);
            watch(&stage, targets)?;
            surfaces = stage.finish(targets)?;
        }
        Ok(Stage::new(self, last, surfaces, targets))
    }
}

/// A pass that is ready to draw, because the passes before it are finished.
pub(crate) struct Stage<'a> {
    scene: &'a Scene,
    pub list: DrawList<'a>,
    /// By their place among the canvases: those that have been sampled since they were last drawn.
    surfaces: Vec<Option<Surface>>,
}

#[derive(Clone)]
struct Surface {
    color: Texture,
    depth: Option<Texture>,
}

impl<'a> Stage<'a> {
    fn new(
        scene: &'a Scene,
        list: DrawList<'a>,
        mut surfaces: Vec<Option<Surface>>,
        targets: &mut Targets,
    ) -> Self {
        for index in list.shown().flat_map(|draw| draw.material.surfaces()) {
            surfaces[index].get_or_insert_with(|| {
                let (canvas, target) = (&scene.canvases[index], targets.get(index));
                let depth =
                    canvas.shows_depth.then(|| target.to_depth_texture(canvas.depth_sampler()));
                Surface { color: target.to_texture(canvas.sampler), depth }
            });
        }
        Self { scene, list, surfaces }
    }

    /// Draws the pass, and gives the target of the list's canvas.
    pub fn render<'t>(&self, targets: &'t mut Targets) -> Result<&'t mut Target> {
        self.pass().render_all(&mut targets.ready(&self.list)?)?;
        Ok(targets.get(self.list.index))
    }

    /// The picture that the pass leaves on the list's canvas. Its target may be left without it.
    fn picture(&self, targets: &mut Targets, is_opaque: bool) -> Result<Image> {
        if self.list.targets.len() > 1 {
            let picture = self.render(targets)?.to_image();
            return Ok(if is_opaque { picture.opaque() } else { picture });
        }
        let spare = targets.pictures.remove(&self.list.index);
        let picture =
            self.pass().render_picture(targets.ready(&self.list)?[0], is_opaque, spare)?;
        targets.pictures.insert(self.list.index, picture.clone());
        Ok(picture)
    }

    /// Draws a pass that is not the last, and gives the surfaces that are still up to date.
    fn finish(mut self, targets: &mut Targets) -> Result<Vec<Option<Surface>>> {
        let DrawList { index, canvas, .. } = self.list;
        if self.scene.has_passes() || canvas.shows_depth {
            self.render(targets)?;
            self.list.targets.iter().for_each(|&(index, _)| self.surfaces[index] = None);
        } else {
            let sampler = canvas.sampler.for_target(canvas.format);
            let color = Texture::new(self.picture(targets, false)?, sampler);
            self.surfaces[index] = Some(Surface { color, depth: None });
        }
        Ok(self.surfaces)
    }

    /// What the pass would do to one pixel of the target in `slot`.
    pub fn trace(&self, targets: &mut Targets, slot: usize, x: u32, y: u32) -> Result<Trace> {
        let targets: Vec<_> =
            targets.ready(&self.list)?.into_iter().map(|target| &*target).collect();
        Ok(self.pass().trace_all(&targets, x, y)?.swap_remove(slot))
    }

    /// One draw for each of the list's, in order.
    pub fn pass(&self) -> Pass<'_> {
        let mut pass = Pass::new();
        self.list.draws.iter().for_each(|draw| self.record(&mut pass, draw));
        pass
    }

    pub fn texture(&self, id: TextureId) -> &Texture {
        let surface = |canvas: usize| self.surfaces[canvas].as_ref();
        let texture = match id {
            TextureId::Image(index) => Some(&self.scene.assets.textures[index]),
            TextureId::Surface(canvas) => surface(canvas).map(|surface| &surface.color),
            TextureId::Depth(canvas) => surface(canvas).and_then(|surface| surface.depth.as_ref()),
        };
        texture.expect("a stage has every surface that its draws sample")
    }

    fn record<'p>(&'p self, pass: &mut Pass<'p>, draw: &'p Draw) {
        let &Draw { mesh, material, world, ref camera, state, .. } = draw;
        let (texture, color) = (material.texture.map(|id| self.texture(id)), material.color);
        match material.shader {
            Shader::Unlit(glow) => {
                let (lightmap, emission) = (self.lightmap(glow, draw), glow.emission);
                match draw.probe(&self.scene.lighting) {
                    None => Unlit { texture, color, lightmap, emission }
                        .draw(pass, mesh, world, camera, state),
                    // A probe needs the normal, which only `lit` has.
                    probe => Lit { texture, color, probe, emission, ..Lit::new(&NO_LIGHTS) }
                        .draw(pass, mesh, world, camera, state),
                }
            }
            Shader::Lit(glow, finish) => {
                self.lit(glow, finish, draw).draw(pass, mesh, world, camera, state);
            }
            Shader::Terrain(Ground { terrain, terrain_rect, terrain_size, blend_rate }) => {
                let terrain = Some(self.texture(terrain));
                Terrain { texture, color, terrain, terrain_rect, terrain_size, blend_rate }
                    .draw(pass, mesh, world, camera, state);
            }
            Shader::Metaball(Water { water, threshold, exponent, refraction, reach, magnify }) => {
                let water = self.texture(water);
                Metaball { texture, color, water, threshold, exponent, refraction, reach, magnify }
                    .draw(pass, mesh, world, camera, state);
            }
            Shader::Glsl(ref custom) => {
                self.glsl(custom, draw).record(pass, mesh, world, camera, state);
            }
        }
    }

    /// Takes one of a draw's own vertices to clip space, as its vertex shader does.
    pub fn placer<'p>(
        &'p self,
        draw: &'p Draw,
    ) -> Result<impl Fn(&Vertex) -> Vec4 + Send + Sync + 'p> {
        let moved = match &draw.material.shader {
            Shader::Glsl(custom) => Some(self.glsl(custom, draw).positions(draw.mesh)?),
            _ => None,
        };
        let (to_clip, first) = (draw.to_clip(), draw.mesh.vertices().as_ptr().addr());
        Ok(move |vertex: &Vertex| match &moved {
            Some(moved) => moved[(std::ptr::from_ref(vertex).addr() - first) / size_of::<Vertex>()],
            None => to_clip * vertex.position.extend(1.0),
        })
    }

    fn glsl<'p>(&'p self, custom: &'p Custom, draw: &Draw) -> Glsl<'p> {
        let mut glsl = Glsl::new(&custom.program);
        glsl.texture = draw.material.texture.map(|id| self.texture(id));
        glsl.color = draw.material.color;
        glsl.bindings.uniforms = custom.uniforms(draw, &self.scene.lighting, self.list.size);
        for (slot, picture) in custom.pictures() {
            glsl.bindings.textures[slot] = match picture {
                Picture::Flat(id) => BoundTexture::Flat(self.texture(id)),
                Picture::Cube(index) => BoundTexture::Cube(&self.scene.assets.cube_maps[index]),
            };
        }
        glsl
    }

    pub fn lit(&self, glow: Glow, finish: Finish, draw: &Draw) -> Lit<'_> {
        Lit {
            lighting: &self.scene.lighting,
            texture: draw.material.texture.map(|id| self.texture(id)),
            color: draw.material.color,
            normal_map: finish.normal_map.map(|id| self.texture(id)),
            gloss_map: finish.gloss_map.map(|id| self.texture(id)),
            shininess: finish.shininess,
            reflectivity: finish.reflectivity,
            cubemap: finish.cubemap.map(|index| &self.scene.assets.cube_maps[index]),
            cubemap_strength: finish.cubemap_strength,
            vegetation: finish.vegetation || finish.double_sided,
            as_published: finish.as_published,
            lightmap: self.lightmap(glow, draw),
            probe: draw.probe(&self.scene.lighting),
            emission: glow.emission,
            emission_map: finish.emission_map.map(|id| self.texture(id)),
        }
    }

    fn lightmap(&self, glow: Glow, draw: &Draw) -> Option<Lightmap<'_>> {
        let texture = self.texture(glow.lightmap?);
        Some(Lightmap { texture, range: glow.lightmap_range, rect: draw.lightmap_rect })
    }
}
