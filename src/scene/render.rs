//! Records a scene's draws with the built-in shaders, and runs them.

use super::Scene;
use super::canvas::OUTPUT;
use super::draws::{Draw, DrawList};
use super::material::{Finish, Glow, Ground, Shader, TextureId, Water};
use crate::{Image, Lightmap, Lit, Metaball, Pass, Result, Target, Terrain, Texture, Unlit};

/// Memory for [`Scene::render_on`] to draw in. Nothing in it affects the next frame.
#[derive(Debug, Default)]
pub struct Targets {
    by_canvas: Vec<Option<Target>>,
}

impl Targets {
    /// Holds nothing until the first frame.
    pub fn new() -> Self {
        Self::default()
    }

    /// The target for a pass, cleared.
    pub(crate) fn cleared(&mut self, list: &DrawList) -> Result<&mut Target> {
        let ([width, height], canvas) = (list.size.into(), list.canvas);
        let wanted = (width, height, canvas.format, canvas.samples);
        let fits =
            |old: &Target| (old.width(), old.height(), old.format(), old.samples()) == wanted;
        self.by_canvas.resize_with(self.by_canvas.len().max(list.index + 1), || None);
        let slot = &mut self.by_canvas[list.index];
        let target = match slot.take().filter(fits) {
            Some(old) => slot.insert(old),
            None => slot.insert(Target::with_format(width, height, canvas.format, canvas.samples)?),
        };
        target.clear(canvas.clear, canvas.clear_depth);
        Ok(target)
    }
}

impl Scene {
    /// Draws the scene. The picture is opaque unless the output has `alpha = true`, and its pixels
    /// are floats if the output's `format` is.
    pub fn render(&self) -> Result<Image> {
        self.render_on(&mut Targets::new())
    }

    /// Like [`Scene::render`], but faster for frame after frame, which reuse the same memory.
    pub fn render_on(&self, targets: &mut Targets) -> Result<Image> {
        let picture = self.stage(targets)?.render(targets)?.to_image();
        Ok(if self.keeps_alpha() { picture } else { picture.opaque() })
    }

    pub(crate) fn keeps_alpha(&self) -> bool {
        self.output_alpha || self.selected != OUTPUT
    }

    /// Draws every surface that the picture needs, and stops before the last pass.
    pub(crate) fn stage(&self, targets: &mut Targets) -> Result<Stage<'_>> {
        let (inputs, last) = self.frame(self.selected)?;
        let mut surfaces: Vec<_> = self.canvases.iter().map(|_| None).collect();
        for list in inputs {
            let stage = Stage { scene: self, list, surfaces };
            let texture = stage.render(targets)?.to_texture(stage.list.canvas.sampler);
            surfaces = stage.surfaces;
            surfaces[stage.list.index] = Some(texture);
        }
        Ok(Stage { scene: self, list: last, surfaces })
    }
}

/// A pass that is ready to draw, because the surfaces that it samples are finished.
pub(crate) struct Stage<'a> {
    scene: &'a Scene,
    pub list: DrawList<'a>,
    /// By their place among the canvases.
    surfaces: Vec<Option<Texture>>,
}

impl Stage<'_> {
    pub fn render<'t>(&self, targets: &'t mut Targets) -> Result<&'t mut Target> {
        let target = targets.cleared(&self.list)?;
        self.pass().render(target)?;
        Ok(target)
    }

    /// One draw for each of the list's, in order.
    pub fn pass(&self) -> Pass<'_> {
        let mut pass = Pass::new();
        self.list.draws.iter().for_each(|draw| self.record(&mut pass, draw));
        pass
    }

    pub fn texture(&self, id: TextureId) -> &Texture {
        match id {
            TextureId::Image(index) => &self.scene.assets.textures[index],
            TextureId::Surface(canvas) => {
                self.surfaces[canvas].as_ref().expect("a canvas is drawn after its inputs")
            }
        }
    }

    fn record<'p>(&'p self, pass: &mut Pass<'p>, draw: &'p Draw) {
        let &Draw { mesh, material, world, ref camera, state, .. } = draw;
        let (texture, color) = (material.texture.map(|id| self.texture(id)), material.color);
        match material.shader {
            Shader::Unlit(glow) => {
                let (lightmap, emission) = (self.lightmap(glow, draw), glow.emission);
                Unlit { texture, color, lightmap, emission }.draw(pass, mesh, world, camera, state);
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
        }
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
            emission: glow.emission,
            emission_map: finish.emission_map.map(|id| self.texture(id)),
        }
    }

    fn lightmap(&self, glow: Glow, draw: &Draw) -> Option<Lightmap<'_>> {
        let texture = self.texture(glow.lightmap?);
        Some(Lightmap { texture, range: glow.lightmap_range, rect: draw.lightmap_rect })
    }
}
