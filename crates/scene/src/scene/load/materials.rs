//! Materials. The defaults of a built-in shader's keys are that shader's own.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec4;
use goldraster_base::Result;

use super::shaders::{self, Programs};
use super::state::state;
use super::textures::Textures;
use super::uniforms;
use crate::description::{self, Color};
use crate::scene::file::Place;
use crate::scene::material::{BLANK, Material, NO_LIGHTS, PLAIN, Shader, Sides};
use crate::shaders::{Lit, Metaball, Terrain, Unlit};

/// The materials that a scene declares, and the copies that its nodes ask for.
pub struct Materials<'a> {
    pub all: Vec<Material>,
    pub programs: Programs,
    declared: BTreeMap<&'a str, usize>,
    /// By the material that each is a copy of, its texture and the bits of its colour.
    copies: BTreeMap<(usize, Option<&'a str>, [u32; 4]), usize>,
}

impl<'a> Materials<'a> {
    pub fn new() -> Self {
        Self {
            all: vec![Material::plain()],
            programs: Programs::default(),
            declared: BTreeMap::new(),
            copies: BTreeMap::new(),
        }
    }

    pub fn declare(
        &mut self,
        keys: &'a description::Material,
        at: Place<'a>,
        textures: &mut Textures<'a>,
    ) -> Result<()> {
        let mut material = match &keys.shader {
            description::Shader::Unlit(keys) => unlit(keys, at, textures)?,
            description::Shader::Lit(keys) => lit(keys, at, textures)?,
            description::Shader::Terrain(keys) => terrain(keys, at, textures)?,
            description::Shader::Metaball(keys) => metaball(keys, at, textures)?,
            description::Shader::Glsl(keys) => {
                let custom = shaders::custom(keys, at, &mut self.programs, textures)?;
                Material { shader: Shader::Glsl(custom.into()), ..Material::plain() }
            }
        };
        material.name = Some(at.key.into());
        material.texture = textures.flat_if(at.name_if("texture", &keys.texture))?;
        material.color = keys.color.map_or(material.color, Color::rgba);
        material.state = state(&keys.state, material.usual_state());
        self.declared.insert(at.key, self.all.len());
        self.all.push(material);
        Ok(())
    }

    /// The material that a node names, or a copy with the node's own texture, colour and uniforms.
    pub fn of_node(
        &mut self,
        node: &'a description::Node,
        at: Place<'a>,
        textures: &mut Textures<'a>,
    ) -> Result<usize> {
        let name = at.name_if("material", &node.material);
        let mut index =
            *name.map_or(Ok(&PLAIN), |name| name.look_up(&self.declared, "material"))?;
        if node.texture.is_some() || node.color.is_some() {
            let mut copy = self.all[index].clone();
            copy.texture = textures.flat_if(at.name_if("texture", &node.texture))?.or(copy.texture);
            copy.color *= node.color.map_or(Vec4::ONE, Color::rgba);
            let key = (index, node.texture.as_deref(), copy.color.to_array().map(f32::to_bits));
            index = *self.copies.entry(key).or_insert_with(|| {
                self.all.push(copy);
                self.all.len() - 1
            });
        }
        let Shader::Glsl(mut custom) = self.all[index].shader.clone() else {
            return at
                .forbid(&["uniforms"], "needs a `material` whose shader is `glsl`")
                .map(|()| index);
        };
        if let Some(own) = at.get("uniforms") {
            uniforms::set(own, Arc::make_mut(&mut custom), textures)?;
            self.all
                .push(Material { shader: Shader::Glsl(custom.clone()), ..self.all[index].clone() });
            index = self.all.len() - 1;
        }
        if let Some(name) = name.filter(|_| node.mesh.is_some()) {
            shaders::refuse_unset(&custom, name)?;
        }
        Ok(index)
    }
}

fn unlit<'a>(
    keys: &'a description::Unlit,
    at: Place<'a>,
    textures: &mut Textures<'a>,
) -> Result<Material> {
    let mut unlit = Unlit::default();
    unlit.emission = keys.emission.map_or(unlit.emission, Color::rgb);
    let mut material = Material { shader: Shader::Unlit(unlit), ..Material::plain() };
    material.maps.lightmap = textures.flat_if(at.name_if("lightmap", &keys.lightmap))?;
    material.lightmap_range = keys.lightmap_range.unwrap_or(material.lightmap_range);
    Ok(material)
}

fn lit<'a>(
    keys: &'a description::Lit,
    at: Place<'a>,
    textures: &mut Textures<'a>,
) -> Result<Material> {
    let mut material = unlit(&keys.unlit, at, textures)?;
    material.is_decal = keys.decal == Some(true);
    material.sides = match (keys.vegetation, keys.double_sided) {
        (Some(true), _) => Sides::Leaf,
        (_, Some(true)) => Sides::Two,
        _ => Sides::One,
    };
    let usual = Lit::new(&NO_LIGHTS);
    material.shader = Shader::Lit(Box::new(Lit {
        emission: material.emission(),
        shininess: keys.shininess.unwrap_or(usual.shininess),
        reflectivity: keys.reflectivity.unwrap_or(usual.reflectivity),
        cubemap_strength: keys.cubemap_strength.unwrap_or(usual.cubemap_strength),
        vegetation: material.sides != Sides::One,
        as_published: keys.as_published.unwrap_or(usual.as_published),
        ..usual
    }));
    let maps = &mut material.maps;
    maps.directions =
        textures.flat_if(at.name_if("lightmap_directions", &keys.lightmap_directions))?;
    maps.shadow_mask = textures.flat_if(at.name_if("shadow_mask", &keys.shadow_mask))?;
    maps.normal = textures.flat_if(at.name_if("normal_map", &keys.normal_map))?;
    maps.gloss = textures.flat_if(at.name_if("gloss_map", &keys.gloss_map))?;
    maps.emission = textures.flat_if(at.name_if("emission_map", &keys.emission_map))?;
    maps.cube = at.name_if("cubemap", &keys.cubemap).map(|name| textures.cube(name)).transpose()?;
    Ok(material)
}

fn terrain<'a>(
    keys: &'a description::Terrain,
    at: Place<'a>,
    textures: &mut Textures<'a>,
) -> Result<Material> {
    let usual = Terrain::default();
    let terrain = Terrain {
        terrain_rect: keys.terrain_rect.map_or(usual.terrain_rect, Vec4::from),
        terrain_size: keys.terrain_size,
        blend_rate: keys.blend_rate.unwrap_or(usual.blend_rate),
        ..usual
    };
    let layer = textures.flat(at.name("terrain", &keys.terrain))?;
    Ok(Material { shader: Shader::Terrain(terrain, layer), ..Material::plain() })
}

fn metaball<'a>(
    keys: &'a description::Metaball,
    at: Place<'a>,
    textures: &mut Textures<'a>,
) -> Result<Material> {
    let usual = Metaball::new(&BLANK);
    let metaball = Metaball {
        threshold: keys.threshold.unwrap_or(usual.threshold),
        exponent: keys.exponent.unwrap_or(usual.exponent),
        refraction: keys.refraction.unwrap_or(usual.refraction),
        reach: keys.reach.unwrap_or(usual.reach),
        magnify: keys.magnify.unwrap_or(usual.magnify),
        ..usual
    };
    let water = textures.flat(at.name("water", &keys.water))?;
    Ok(Material { shader: Shader::Metaball(metaball, water), ..Material::plain() })
}
