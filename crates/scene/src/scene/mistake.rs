//! Copies of a scene with one of the mistakes that programs make, for `verify` to try.

use glam::UVec2;

use super::Scene;
use super::canvas::OUTPUT;
use super::material::{Shader, TextureId};
use crate::shaders::LightShape;
use crate::{Compare, Cull, Factor, Format, Image, Sampler, State, Texture};
use goldraster_base::printable;

#[derive(Clone, Copy)]
pub(crate) enum Mistake {
    NoNode(usize),
    /// By its place among the active lights.
    NoLight(usize),
    Sampler(TextureId, Sampler),
    /// Whether all textures are sRGB, and whether all 8-bit targets are; `None` leaves them.
    Srgb(Option<bool>, Option<bool>),
    Samples(u32),
    /// Factors.
    Radius(f32),
    Shininess(f32),
    GreenFlipped,
    PremultipliedBlend,
    SharedBlend,
    OtherSideCulled,
    NoDepthTest,
}

impl Scene {
    pub(crate) fn with_mistake(&self, mistake: Mistake) -> Self {
        let mut scene = self.clone();
        match mistake {
            Mistake::NoNode(node) => scene.nodes[node].visible = false,
            Mistake::NoLight(light) => _ = scene.lighting.lights.remove(light),
            Mistake::Sampler(TextureId::Image(index), sampler) => {
                reread(&mut scene.assets.textures[index], sampler);
            }
            Mistake::Sampler(TextureId::Surface(canvas) | TextureId::Depth(canvas), sampler) => {
                scene.canvases[canvas].sampler = sampler;
            }
            Mistake::Srgb(textures, targets) => scene.set_srgb(textures, targets),
            Mistake::Samples(samples) => scene.canvases[OUTPUT].samples = samples,
            Mistake::Radius(factor) => scene.lighting.lights.iter_mut().for_each(|light| {
                if let LightShape::Lamp { radius, .. } = &mut light.shape {
                    *radius *= factor;
                }
            }),
            Mistake::Shininess(factor) => scene.materials.iter_mut().for_each(|material| {
                if let Shader::Lit(lit) = &mut material.shader {
                    lit.shininess *= factor;
                }
            }),
            Mistake::GreenFlipped => scene.flip_greens(),
            Mistake::PremultipliedBlend => scene.change_states(|State { blend, .. }| {
                let sources = [&mut blend.color.source, &mut blend.alpha.source];
                for source in sources.into_iter().filter(|it| **it == Factor::SrcAlpha) {
                    *source = Factor::One;
                }
            }),
            Mistake::SharedBlend => scene.change_states(|it| it.blend.alpha = it.blend.color),
            Mistake::OtherSideCulled => scene.change_states(|State { cull, .. }| match cull {
                Cull::None => {}
                Cull::Back => *cull = Cull::Front,
                Cull::Front => *cull = Cull::Back,
            }),
            Mistake::NoDepthTest => scene.change_states(|it| it.depth_test = Compare::Always),
        }
        scene
    }

    fn change_states(&mut self, change: impl Fn(&mut State)) {
        self.materials.iter_mut().for_each(|material| change(&mut material.state));
    }

    fn set_srgb(&mut self, textures: Option<bool>, targets: Option<bool>) {
        for texture in &mut self.assets.textures {
            let own = texture.sampler();
            reread(texture, own.srgb(textures.unwrap_or(own.srgb)));
        }
        for canvas in &mut self.canvases {
            canvas.format = match (canvas.format, targets) {
                (Format::Rgba8, Some(true)) => Format::Rgba8Srgb,
                (Format::Rgba8Srgb, Some(false)) => Format::Rgba8,
                (format, _) => format,
            };
        }
    }

    fn flip_greens(&mut self) {
        let mut is_flipped = vec![false; self.assets.textures.len()];
        for material in &self.materials {
            if let Some(TextureId::Image(index)) = material.maps.normal
                && !std::mem::replace(&mut is_flipped[index], true)
            {
                let texture = &mut self.assets.textures[index];
                let image = texture.to_image();
                let flipped = Image::from_fn(image.width(), image.height(), |x, y| {
                    let texel = image.pixel(x, y).unwrap_or_default();
                    texel.with_y(1.0 - texel.y)
                });
                *texture = Texture::new(flipped.unwrap_or(image), texture.sampler());
            }
        }
    }

    /// Each surface and texture, with words that tell which it is, its sampler and its size.
    pub(crate) fn samplers(&self) -> impl Iterator<Item = (TextureId, String, Sampler, UVec2)> {
        let surfaces = self.canvases.iter().enumerate().skip(OUTPUT + 1).map(|(index, canvas)| {
            let name = format!("surface `{}`", printable(&canvas.name));
            (TextureId::Surface(index), name, canvas.sampler, canvas.size(self.output_size))
        });
        surfaces.chain(self.assets.textures.iter().enumerate().map(|(index, texture)| {
            let is_it = |id| matches!(id, Some(TextureId::Image(other)) if other == index);
            let user = self.materials.iter().find_map(|material| {
                let keys = [("texture", material.texture), ("normal map", material.maps.normal)];
                let (key, _) = keys.into_iter().find(|&(_, id)| is_it(id))?;
                Some(format!("the {key} of material `{}`", printable(material.name.as_ref()?)))
            });
            let size = texture.size();
            let name = user.unwrap_or_else(|| format!("a {}x{} texture", size.x, size.y));
            (TextureId::Image(index), name, texture.sampler(), size)
        }))
    }

    pub(crate) fn has_surfaces(&self) -> bool {
        self.canvases.len() > 1
    }

    /// The node of each active light.
    pub(crate) fn lit_nodes(&self) -> impl Iterator<Item = usize> {
        let nodes = self.level.nodes().iter().enumerate();
        nodes.filter(|(_, node)| node.shining().is_some()).map(|(number, _)| number)
    }

    pub(crate) fn drawn_nodes(&self) -> impl Iterator<Item = usize> {
        (0..self.nodes.len()).filter(|&at| self.nodes[at].visible && self.nodes[at].mesh.is_some())
    }
}

fn reread(texture: &mut Texture, sampler: Sampler) {
    if sampler != texture.sampler() {
        // Floats were decoded when they were loaded.
        let image = texture.to_image();
        let srgb = sampler.srgb && !(image.is_float() && texture.sampler().srgb);
        *texture = Texture::new(image, sampler.srgb(srgb));
    }
}
