//! Records a scene's draws with the built-in shaders, and runs them.

use glam::Vec4;
use goldraster_base::{Image, Result};
use goldraster_core::{Pass, Target, Texture, Trace};
use goldraster_shader::BoundTexture;

use super::draws::{Draw, DrawList};
use super::gather::draw_lists;
use super::targets::Targets;
use super::uniforms::uniforms;
use crate::scene::content::Content;
use crate::scene::custom::{Custom, Picture};
use crate::scene::material::{Shader, WHITE_LIGHT};
use crate::scene::texture_id::TextureId;
use crate::{Glsl, Lightmap, Lit, Metaball, Terrain, Tone, Unlit};

/// Draws the picture.
pub fn render(content: &Content, targets: &mut Targets) -> Result<Image> {
    stage(content, targets)?.picture(targets, !content.keeps_alpha())
}

/// Draws every pass that the picture needs, but stops before the last.
pub fn stage<'a>(content: &'a Content, targets: &mut Targets) -> Result<Stage<'a>> {
    stage_watched(content, targets, |_, _| Ok(()))
}

/// Like [`stage`], and shows `watch` each earlier pass just before it is drawn.
pub fn stage_watched<'a>(
    content: &'a Content,
    targets: &mut Targets,
    watch: impl FnMut(&Stage, &mut Targets) -> Result<()>,
) -> Result<Stage<'a>> {
    stage_of(content, content.selected, targets, watch)
}

pub fn stage_of<'a>(
    content: &'a Content,
    render_target: usize,
    targets: &mut Targets,
    mut watch: impl FnMut(&Stage, &mut Targets) -> Result<()>,
) -> Result<Stage<'a>> {
    let (earlier, last) = draw_lists(content, render_target)?;
    let mut surfaces = vec![None; content.render_targets.len()];
    for list in earlier {
        let stage = Stage::new(content, list, surfaces, targets);
        watch(&stage, targets)?;
        surfaces = stage.finish(targets)?;
    }
    Ok(Stage::new(content, last, surfaces, targets))
}

/// A pass that is ready to draw, because the passes before it are finished.
pub(crate) struct Stage<'a> {
    content: &'a Content,
    pub list: DrawList<'a>,
    /// By their place among the render targets: those that have been sampled since they were last drawn.
    surfaces: Vec<Option<Sampled>>,
}

/// A surface as textures.
#[derive(Clone)]
struct Sampled {
    color: Texture,
    depth: Option<Texture>,
}

impl<'a> Stage<'a> {
    fn new(
        content: &'a Content,
        list: DrawList<'a>,
        mut surfaces: Vec<Option<Sampled>>,
        targets: &mut Targets,
    ) -> Self {
        for index in list.shown().flat_map(|draw| draw.material.surfaces()) {
            surfaces[index].get_or_insert_with(|| {
                let render_target = &content.render_targets[index];
                let target = targets.get(index);
                let depth = render_target
                    .shows_depth
                    .then(|| target.to_depth_texture(render_target.depth_sampler()));
                Sampled { color: target.to_texture(render_target.sampler), depth }
            });
        }
        Self { content, list, surfaces }
    }

    /// Draws the pass, and gives the target of the list's render target.
    pub fn render<'t>(&self, targets: &'t mut Targets) -> Result<&'t mut Target> {
        self.pass().render_all(&mut targets.ready(&self.list)?)?;
        Ok(targets.get(self.list.index))
    }

    /// The picture that the pass leaves on the list's render target. Its target may be left without it.
    pub fn picture(&self, targets: &mut Targets, is_opaque: bool) -> Result<Image> {
        if self.list.targets.len() > 1 {
            let picture = self.render(targets)?.to_image();
            return Ok(if is_opaque { picture.opaque() } else { picture });
        }
        let spare = targets.pictures.remove(&self.list.index);
        let render = if is_opaque { Pass::render_opaque_image } else { Pass::render_image };
        let picture = render(&self.pass(), targets.ready(&self.list)?[0], spare)?;
        targets.pictures.insert(self.list.index, picture.clone());
        Ok(picture)
    }

    /// Draws a pass that is not the last, and gives the surfaces that are still up to date.
    fn finish(mut self, targets: &mut Targets) -> Result<Vec<Option<Sampled>>> {
        let DrawList { index, render_target, .. } = self.list;
        // A picture is quicker than a target, as it keeps no depth, but it would widen small floats.
        let would_widen = render_target.format.is_float() && render_target.samples == 1;
        if self.content.has_passes() || render_target.shows_depth || would_widen {
            self.render(targets)?;
            self.list.targets.iter().for_each(|&(index, _)| self.surfaces[index] = None);
        } else {
            let sampler = render_target
                .sampler
                .srgb(render_target.sampler.srgb || render_target.format.is_srgb());
            let color = Texture::new(self.picture(targets, false)?, sampler);
            self.surfaces[index] = Some(Sampled { color, depth: None });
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
        let surface = |render_target: usize| self.surfaces[render_target].as_ref();
        let texture = match id {
            TextureId::Image(index) => Some(&self.content.assets.textures[index]),
            TextureId::Surface(render_target) => {
                surface(render_target).map(|surface| &surface.color)
            }
            TextureId::Depth(render_target) => {
                surface(render_target).and_then(|surface| surface.depth.as_ref())
            }
        };
        texture.expect("a stage has every surface that its draws sample")
    }

    fn record<'p>(&'p self, pass: &mut Pass<'p>, draw: &'p Draw) {
        let &Draw { mesh, material, world, ref camera, state, .. } = draw;
        let texture = material.texture.map(|id| self.texture(id));
        let color = material.color;
        let lighting = &self.content.lighting;
        match &material.shader {
            // A probe needs the normal, and only `lit` has that or a tone.
            Shader::Unlit(_) if draw.tone != Tone::NONE || draw.probe(lighting).is_some() => {
                self.unlit_as_lit(draw).draw(pass, mesh, world, camera, state)
            }
            &Shader::Unlit(unlit) => {
                Unlit { texture, color, lightmap: self.lightmap(draw), ..unlit }
                    .draw(pass, mesh, world, camera, state)
            }
            Shader::Lit(lit) => self.lit(lit, draw).draw(pass, mesh, world, camera, state),
            &Shader::Terrain(terrain, layer) => {
                Terrain { texture, color, terrain: Some(self.texture(layer)), ..terrain }
                    .draw(pass, mesh, world, camera, state);
            }
            &Shader::Metaball(metaball, water) => {
                Metaball { texture, color, water: self.texture(water), ..metaball }
                    .draw(pass, mesh, world, camera, state);
            }
            Shader::Glsl(custom) => {
                self.glsl(custom, draw).record(pass, mesh, world, camera, state)
            }
        }
    }

    /// Takes a draw's vertex of some index to clip space, as its vertex shader does.
    pub fn placer<'p>(
        &'p self,
        draw: &'p Draw,
    ) -> Result<impl Fn(usize) -> Vec4 + Send + Sync + 'p> {
        let moved = match &draw.material.shader {
            Shader::Glsl(custom) => Some(self.glsl(custom, draw).positions(draw.mesh)?),
            _ => None,
        };
        let to_clip = draw.to_clip();
        Ok(move |index: usize| match &moved {
            Some(moved) => moved[index],
            None => to_clip * draw.mesh.vertices()[index].position.extend(1.0),
        })
    }

    fn glsl<'p>(&'p self, custom: &'p Custom, draw: &Draw) -> Glsl<'p> {
        let mut glsl = Glsl::new(&custom.program);
        glsl.texture = draw.material.texture.map(|id| self.texture(id));
        glsl.color = draw.material.color;
        glsl.bindings.uniforms = uniforms(custom, draw, &self.content.lighting, self.list.size);
        for (slot, picture) in custom.pictures() {
            glsl.bindings.textures[slot] = match picture {
                Picture::Flat(id) => BoundTexture::Texture(self.texture(id)),
                Picture::Cube(index) => {
                    BoundTexture::Texture(self.content.assets.cube_maps[index].as_texture())
                }
            };
        }
        glsl
    }

    /// A material's shader, with the textures and the lighting of a draw.
    pub fn lit(&self, lit: &Lit<'static>, draw: &Draw) -> Lit<'_> {
        let texture = |id: Option<TextureId>| id.map(|id| self.texture(id));
        let maps = draw.material.maps;
        let (probe, shadow_mask) = draw.probe(&self.content.lighting).unzip();
        Lit {
            lighting: &self.content.lighting,
            texture: texture(draw.material.texture),
            color: draw.material.color,
            normal_map: texture(maps.normal),
            gloss_map: texture(maps.gloss),
            emission_map: texture(maps.emission),
            cubemap: maps.cube.map(|index| &self.content.assets.cube_maps[index]),
            lightmap: self.lightmap(draw),
            probe,
            shadow_mask: shadow_mask.unwrap_or(Vec4::ONE),
            tone: draw.tone,
            ..*lit
        }
    }

    /// The `lit` that draws what a draw's `unlit` does.
    pub fn unlit_as_lit(&self, draw: &Draw) -> Lit<'_> {
        let plain = Lit { emission: draw.material.emission(), ..Lit::new(&WHITE_LIGHT) };
        Lit { lighting: &WHITE_LIGHT, ..self.lit(&plain, draw) }
    }

    pub fn lightmap(&self, draw: &Draw) -> Option<Lightmap<'_>> {
        let maps = draw.material.maps;
        Some(Lightmap {
            texture: self.texture(maps.lightmap?),
            range: draw.material.lightmap_range,
            rect: draw.lightmap_rect,
            directions: maps.directions.map(|id| self.texture(id)),
            shadow_mask: maps.shadow_mask.map(|id| self.texture(id)),
        })
    }
}
