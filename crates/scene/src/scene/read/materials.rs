//! `[materials.NAME]`.

use goldraster_base::Result;

use super::state::state;
use super::values::{
    color, flag, not_negative, number, numbers, numbers_if, positive, string, table,
};
use crate::description::{
    Fog, Glsl, Lit, Material, Metaball, Shader, ShaderFiles, Terrain, Unlit, UnsetUniforms,
};
use crate::scene::file::{Keys, Kinds, Place};

pub const SHADERS: Kinds<Shader> = Kinds {
    selector: "shader",
    kinds: &[
        ("unlit", |keys| Shader::Unlit(unlit(keys))),
        ("lit", |keys| Shader::Lit(lit(keys))),
        ("terrain", |keys| Shader::Terrain(terrain(keys))),
        ("metaball", |keys| Shader::Metaball(metaball(keys))),
        ("glsl", |keys| Shader::Glsl(glsl(keys))),
    ],
};

pub fn material(at: Place) -> Result<Material> {
    Keys::read(at, "a material", |keys| Material {
        comment: None,
        texture: keys.get("texture", string),
        color: keys.get("color", color),
        state: state(keys),
        shader: keys.kind(&SHADERS),
    })
}

fn unlit(keys: &mut Keys) -> Unlit {
    Unlit {
        lightmap: keys.get("lightmap", string),
        lightmap_range: keys.get("lightmap_range", not_negative),
        emission: keys.get("emission", color),
    }
}

fn lit(keys: &mut Keys) -> Lit {
    Lit {
        unlit: unlit(keys),
        lightmap_directions: keys.get("lightmap_directions", string),
        shadow_mask: keys.get("shadow_mask", string),
        normal_map: keys.get("normal_map", string),
        gloss_map: keys.get("gloss_map", string),
        emission_map: keys.get("emission_map", string),
        shininess: keys.get("shininess", not_negative),
        reflectivity: keys.get("reflectivity", not_negative),
        cubemap: keys.get("cubemap", string),
        cubemap_strength: keys.get("cubemap_strength", not_negative),
        decal: keys.get("decal", flag),
        vegetation: keys.get("vegetation", flag),
        double_sided: keys.get("double_sided", flag),
        as_published: keys.get("as_published", flag),
    }
}

fn terrain(keys: &mut Keys) -> Terrain {
    let terrain = Terrain {
        terrain: keys.need("terrain", string),
        terrain_rect: keys.get("terrain_rect", numbers),
        terrain_size: keys.get("terrain_size", positive),
        blend_rate: keys.get("blend_rate", not_negative),
    };
    keys.check(|at| match (terrain.terrain_rect, terrain.terrain_size) {
        (Some([left, _, right, _]), None) if left == right => {
            let error = at.at("terrain_rect").error("`terrain_rect` has no width");
            Err(error.help("it is [left, top, right, bottom] in texture coordinates"))
        }
        _ => Ok(()),
    });
    terrain
}

fn metaball(keys: &mut Keys) -> Metaball {
    let threshold =
        |at| numbers_if(at, |[low, high]| low <= high, "a lower and then a higher number");
    Metaball {
        water: keys.need("water", string),
        threshold: keys.get("threshold", threshold),
        exponent: keys.get("exponent", positive),
        refraction: keys.get("refraction", number),
        reach: keys.get("reach", number),
        magnify: keys.get("magnify", number),
    }
}

fn glsl(keys: &mut Keys) -> Glsl {
    let unset = [("error", UnsetUniforms::Error), ("zero", UnsetUniforms::Zero)];
    Glsl {
        files: shader_files(keys),
        uniforms: keys.get("uniforms", table),
        unset_uniforms: keys.get("unset_uniforms", |at| Ok(at.choice(&unset)?.1)),
        fog: keys.get("fog", fog),
        fixed_lights: keys.get("fixed_lights", flag),
    }
}

fn shader_files(keys: &mut Keys) -> ShaderFiles {
    if keys.has("program") {
        keys.forbid(&["vertex", "fragment"], "cannot go with `program`, which is both");
        return ShaderFiles::Program { program: keys.need("program", string) };
    }
    ShaderFiles::Stages {
        vertex: keys.get("vertex", string),
        fragment: keys.need("fragment", string),
    }
}

fn fog(at: Place) -> Result<Fog> {
    Keys::read(at, "`fog`", |keys| Fog {
        color: keys.get("color", color),
        start: keys.get("start", number),
        end: keys.need("end", number),
    })
}
