//! Copies of a scene with one of the mistakes that programs make.

use goldraster_base::Image;
use goldraster_core::{Compare, Cull, Factor, Format, Sampler, State, Texture};

use crate::scene::Content;
use crate::scene::material::Shader;
use crate::scene::render_target::OUTPUT;
use crate::scene::texture_id::TextureId;
use crate::shaders::LightShape;

#[derive(Clone, Copy)]
pub enum Mistake {
    NoNode(usize),
    /// By its place among the active lights.
    NoLight(usize),
    Sampler(TextureId, Sampler),
    /// Whether all textures are sRGB, and whether all 8-bit targets are; `None` leaves them.
    Srgb {
        textures: Option<bool>,
        targets: Option<bool>,
    },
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

impl Mistake {
    pub fn made_in(self, content: &Content) -> Content {
        let mut content = content.clone();
        match self {
            Self::NoNode(node) => content.nodes[node].visible = false,
            Self::NoLight(light) => _ = content.lighting.lights.remove(light),
            Self::Sampler(TextureId::Image(index), sampler) => {
                reread(&mut content.assets.textures[index], sampler);
            }
            Self::Sampler(
                TextureId::Surface(render_target) | TextureId::Depth(render_target),
                sampler,
            ) => {
                content.render_targets[render_target].sampler = sampler;
            }
            Self::Srgb { textures, targets } => set_srgb(&mut content, textures, targets),
            Self::Samples(samples) => content.render_targets[OUTPUT].samples = samples,
            Self::Radius(factor) => content.lighting.lights.iter_mut().for_each(|light| {
                if let LightShape::Lamp { radius, .. } = &mut light.shape {
                    *radius *= factor;
                }
            }),
            Self::Shininess(factor) => content.materials.iter_mut().for_each(|material| {
                if let Shader::Lit(lit) = &mut material.shader {
                    lit.shininess *= factor;
                }
            }),
            Self::GreenFlipped => flip_greens(&mut content),
            Self::PremultipliedBlend => change_states(&mut content, |State { blend, .. }| {
                let sources = [&mut blend.color.source, &mut blend.alpha.source];
                for source in sources.into_iter().filter(|it| **it == Factor::SrcAlpha) {
                    *source = Factor::One;
                }
            }),
            Self::SharedBlend => change_states(&mut content, |it| it.blend.alpha = it.blend.color),
            Self::OtherSideCulled => change_states(&mut content, |State { cull, .. }| match cull {
                Cull::None => {}
                Cull::Back => *cull = Cull::Front,
                Cull::Front => *cull = Cull::Back,
            }),
            Self::NoDepthTest => change_states(&mut content, |it| it.depth_test = Compare::Always),
        }
        content
    }
}

fn change_states(content: &mut Content, change: impl Fn(&mut State)) {
    content.materials.iter_mut().for_each(|material| change(&mut material.state));
}

fn set_srgb(content: &mut Content, textures: Option<bool>, targets: Option<bool>) {
    for texture in &mut content.assets.textures {
        let own = texture.sampler();
        reread(texture, own.srgb(textures.unwrap_or(own.srgb)));
    }
    for render_target in &mut content.render_targets {
        render_target.format = match (render_target.format, targets) {
            (Format::Rgba8, Some(true)) => Format::Rgba8Srgb,
            (Format::Rgba8Srgb, Some(false)) => Format::Rgba8,
            (format, _) => format,
        };
    }
}

fn flip_greens(content: &mut Content) {
    let mut is_flipped = vec![false; content.assets.textures.len()];
    for material in &content.materials {
        if let Some(TextureId::Image(index)) = material.maps.normal
            && !std::mem::replace(&mut is_flipped[index], true)
        {
            let texture = &mut content.assets.textures[index];
            let image = texture.to_image();
            let flipped = Image::from_fn(image.width(), image.height(), |x, y| {
                let texel = image.pixel(x, y).unwrap_or_default();
                texel.with_y(1.0 - texel.y)
            });
            *texture = Texture::new(flipped.unwrap_or(image), texture.sampler());
        }
    }
}

fn reread(texture: &mut Texture, sampler: Sampler) {
    let old = texture.sampler();
    if sampler.srgb == old.srgb && sampler.mip.is_some() == old.mip.is_some() {
        *texture = Texture::from_view(texture.view().clone(), sampler);
    } else {
        // Floats were decoded when they were loaded.
        let image = texture.to_image();
        let srgb = sampler.srgb && !(image.is_float() && old.srgb);
        *texture = Texture::new(image, sampler.srgb(srgb));
    }
}
