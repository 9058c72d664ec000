//! `[materials.NAME]`.

use glam::{Vec3, Vec4};

use super::Reader;
use super::state::state;
use crate::Result;
use crate::scene::material::{Finish, Glow, Ground, Material, Shader, TextureId, Water};
use crate::scene::syntax::{Kinds, Table, Value};
use crate::shaders::WHOLE;

#[rustfmt::skip]
pub const SHADERS: Kinds = Kinds {
    selector: "shader",
    shared: &[
        "texture", "color", "blend", "blend_op", "cull", "depth_test", "depth_write", "depth_bias",
        "alpha_test", "color_mask", "viewport", "scissor", "stencil", "alpha_to_coverage",
    ],
    kinds: &[
        ("unlit", &["lightmap", "lightmap_range", "emission"]),
        ("lit", &[
            "lightmap", "lightmap_range", "emission", "normal_map", "gloss_map", "shininess",
            "reflectivity", "cubemap", "cubemap_strength", "decal", "vegetation", "as_published",
            "emission_map", "double_sided",
        ]),
        ("terrain", &["terrain", "terrain_rect", "terrain_size", "blend_rate"]),
        ("metaball", &["water", "threshold", "exponent", "refraction", "reach", "magnify"]),
        ("glsl", &[
            "vertex", "fragment", "program", "uniforms", "unset_uniforms", "fog", "fixed_lights",
        ]),
    ],
};

impl<'a> Reader<'a> {
    pub(super) fn material(&mut self, value: Value<'a>) -> Result<Material> {
        let table = value.table("a material")?;
        refuse_foreign_keys(table)?;
        let shader = match table.kind(&SHADERS)? {
            "unlit" => Shader::Unlit(self.glow(table)?),
            "lit" => Shader::Lit(self.glow(table)?, self.finish(table)?),
            "terrain" => Shader::Terrain(self.ground(table)?),
            "glsl" => Shader::Glsl(self.custom(table)?),
            _ => Shader::Metaball(self.water(table)?),
        };
        Ok(Material {
            name: Some(value.key.into()),
            texture: table.read("texture", |name| self.texture(name))?,
            color: table.read("color", Value::color)?.unwrap_or(Vec4::ONE),
            state: state(table, shader.default_state())?,
            shader,
        })
    }

    /// The material `base`, with a node's own `texture` and `color` if it has them.
    pub(super) fn own_material(&mut self, node: Table<'a>, base: usize) -> Result<usize> {
        let (name, color) = (node.read("texture", Value::text)?, node.read("color", Value::color)?);
        if name.is_none() && color.is_none() {
            return Ok(base);
        }
        let mut material = self.materials[base].clone();
        material.texture = node.read("texture", |name| self.texture(name))?.or(material.texture);
        material.color *= color.unwrap_or(Vec4::ONE);
        let key = (base, name, material.color.to_array().map(f32::to_bits));
        Ok(*self.own_materials.entry(key).or_insert_with(|| {
            self.materials.push(material);
            self.materials.len() - 1
        }))
    }

    fn texture(&mut self, name: Value<'a>) -> Result<TextureId> {
        self.textures.flat(name, &mut self.images)
    }

    fn glow(&mut self, table: Table<'a>) -> Result<Glow> {
        Ok(Glow {
            lightmap: table.read("lightmap", |name| self.texture(name))?,
            lightmap_range: table.read("lightmap_range", Value::not_negative)?.unwrap_or(1.0),
            emission: table.read("emission", Value::rgb)?.unwrap_or(Vec3::ZERO),
        })
    }

    fn finish(&mut self, table: Table<'a>) -> Result<Finish> {
        Ok(Finish {
            normal_map: table.read("normal_map", |name| self.texture(name))?,
            gloss_map: table.read("gloss_map", |name| self.texture(name))?,
            emission_map: table.read("emission_map", |name| self.texture(name))?,
            shininess: table.read("shininess", Value::not_negative)?.unwrap_or(32.0),
            reflectivity: table.read("reflectivity", Value::not_negative)?.unwrap_or(0.0),
            cubemap: table.read("cubemap", |name| self.textures.cube(name))?,
            cubemap_strength: table.read("cubemap_strength", Value::not_negative)?.unwrap_or(0.0),
            decal: table.switch("decal")?,
            vegetation: table.switch("vegetation")?,
            double_sided: table.switch("double_sided")?,
            as_published: table.switch("as_published")?,
        })
    }

    fn ground(&mut self, table: Table<'a>) -> Result<Ground> {
        let ground = Ground {
            terrain: table.need("terrain", |name| self.texture(name))?,
            terrain_rect: table.read("terrain_rect", Value::vec4)?.unwrap_or(WHOLE),
            terrain_size: table.read("terrain_size", Value::positive)?,
            blend_rate: table.read("blend_rate", Value::not_negative)?.unwrap_or(1.0),
        };
        if ground.terrain_size.is_none() && ground.terrain_rect.x == ground.terrain_rect.z {
            return Err(table
                .error_in(&["terrain_rect"], "`terrain_rect` has no width")
                .help("it is [left, top, right, bottom] in texture coordinates"));
        }
        Ok(ground)
    }

    fn water(&mut self, table: Table<'a>) -> Result<Water> {
        Ok(Water {
            water: table.need("water", |name| self.texture(name))?,
            threshold: table.read("threshold", threshold)?.unwrap_or([0.7, 0.8]),
            exponent: table.read("exponent", Value::positive)?.unwrap_or(2.0),
            refraction: table.read("refraction", Value::number)?.unwrap_or(0.0),
            reach: table.read("reach", Value::number)?.unwrap_or(4.0),
            magnify: table.read("magnify", Value::number)?.unwrap_or(0.0),
        })
    }
}

/// Keys that people have good reason to expect.
fn refuse_foreign_keys(table: Table) -> Result<()> {
    table.forbid(&["roughness", "roughness_map"], "is not a key of a material").map_err(|error| {
        error.help("use `shininess` for a number and `gloss_map` for a texture; higher is smoother")
    })
}

fn threshold(value: Value) -> Result<[f32; 2]> {
    let [low, high] = value.numbers()?;
    if low <= high {
        Ok([low, high])
    } else {
        Err(value.must_be("a lower and then a higher number"))
    }
}
