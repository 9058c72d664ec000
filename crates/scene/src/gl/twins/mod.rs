//! The GLSL twins of the built-in shaders, and what each material gives them.
//!
//! Whatever a material does not use is left out by `#define`, so the driver pays for nothing that
//! the picture does not need.

mod lights;

use std::fmt::{Display, Write};

use glam::{Mat3, Mat4, Vec3};

use super::driver::{GlTexture, Source, Value};
use super::textures::Textures;
use crate::scene::{Draw, Finish, Glow, Ground, Shader, TextureId, Water};
use crate::{Lighting, Lit};

pub(super) use lights::light_block;

const COMMON: &str = include_str!("common.glsl");
const VERTEX: &str = include_str!("mesh.vert");
const BASE: &str = include_str!("base.frag");

type DrawValue = fn(&Draw, &Lighting) -> Value;

/// The uniforms that change from one draw of a material to the next.
pub(super) const DRAW_UNIFORMS: [(&str, DrawValue); 8] = [
    // The framebuffer's first row is the picture's top.
    ("to_clip", |draw, _| Value::Mat4(Mat4::from_scale(Vec3::new(1., -1., 1.)) * draw.to_clip())),
    ("world", |draw, _| Value::Mat4(draw.world)),
    ("normal_matrix", |draw, lighting| {
        let as_published = matches!(draw.material.shader, Shader::Lit(_, lit) if lit.as_published);
        Value::Mat3(Lit { as_published, ..Lit::new(lighting) }.normal_matrix(draw.world))
    }),
    ("eye", |draw, _| Value::Vec3(draw.camera.eye)),
    ("lightmap_rect", |draw, _| Value::Vec4(draw.lightmap_rect)),
    ("probe[0]", probe_terms::<0>),
    ("probe[1]", probe_terms::<3>),
    ("probe[2]", probe_terms::<6>),
];

fn probe_terms<const FIRST: usize>(draw: &Draw, lighting: &Lighting) -> Value {
    let terms = draw.probe(lighting).unwrap_or_default().terms;
    Value::Mat3(Mat3::from_cols(terms[FIRST], terms[FIRST + 1], terms[FIRST + 2]))
}

/// A material, as it is drawn on one kind of mesh.
pub(super) struct Twin<'a> {
    library: &'a Textures,
    is_tiled: bool,
    defines: String,
    main: &'static str,
    pub uniforms: Vec<(&'static str, Value)>,
    /// In the order of their units.
    pub textures: Vec<GlTexture>,
}

impl<'a> Twin<'a> {
    pub fn new(draw: &Draw, has_colors: bool, lighting: &Lighting, library: &'a Textures) -> Self {
        let mut twin = Self {
            library,
            is_tiled: draw.mesh.is_tiled(),
            defines: String::new(),
            main: "",
            uniforms: vec![("color", Value::Vec4(draw.material.color))],
            textures: Vec::new(),
        };
        twin.flag("VERTEX_COLORS", has_colors);
        twin.flag("PROBE", draw.probe(lighting).is_some());
        twin.flag("ALPHA_TEST", draw.state.alpha_test.is_some());
        twin.floats([("alpha_test", draw.state.alpha_test.unwrap_or_default())]);
        twin.map("base_map", draw.material.texture);
        twin.main = match draw.material.shader {
            Shader::Unlit(glow) => twin.unlit(glow),
            Shader::Lit(glow, finish) => twin.lit(glow, finish, lighting),
            Shader::Terrain(ground) => twin.terrain(ground),
            Shader::Metaball(water) => twin.metaball(water),
            Shader::Glsl(_) => unreachable!("a game's own shader needs no twin"),
        };
        twin
    }

    pub fn source(&self) -> Source {
        let head = format!("#version 330 core\n{}{COMMON}", self.defines);
        Source { vertex: [&head, VERTEX].concat(), fragment: [&head, BASE, self.main].concat() }
    }

    fn unlit(&mut self, glow: Glow) -> &'static str {
        self.glow(glow);
        include_str!("unlit.frag")
    }

    fn lit(&mut self, glow: Glow, finish: Finish, lighting: &Lighting) -> &'static str {
        self.glow(glow);
        self.map("normal_map", finish.normal_map);
        self.map("gloss_map", finish.gloss_map);
        self.map("emission_map", finish.emission_map);
        if let Some(index) = finish.cubemap {
            self.sampler("cube_map", self.library.cube_maps[index]);
        }
        self.flag("LIT", true);
        self.flag("SPECULAR", finish.reflectivity != 0.0);
        self.flag("BOUNCE", lighting.bounce != 0.0);
        self.flag("VEGETATION", finish.vegetation || finish.double_sided);
        self.flag("AS_PUBLISHED", finish.as_published);
        lights::counts(lighting).into_iter().for_each(|(kind, count)| self.define(kind, count));
        self.uniforms.push(("ambient", Value::Vec3(lighting.ambient)));
        self.floats([
            ("bounce", lighting.bounce),
            ("shininess", finish.shininess),
            ("reflectivity", finish.reflectivity),
            ("cubemap_strength", finish.cubemap_strength),
        ]);
        include_str!("lit.frag")
    }

    fn terrain(&mut self, ground: Ground) -> &'static str {
        let (page, rect) = (self.library.get(ground.terrain), ground.terrain_rect);
        let period = ground.terrain_size.unwrap_or((rect.z - rect.x).abs() * page.size.x as f32);
        self.sampler("terrain_map", page);
        self.uniforms.push(("terrain_rect", Value::Vec4(rect)));
        self.floats([("terrain_size", period), ("blend_rate", ground.blend_rate)]);
        include_str!("terrain.frag")
    }

    fn metaball(&mut self, water: Water) -> &'static str {
        let surface = self.library.get(water.water);
        let texel = surface.size.as_vec2().recip();
        self.sampler("water_map", surface);
        self.flag("REFRACTION", water.refraction != 0.0);
        self.floats([("exponent", water.exponent), ("magnify", water.magnify)]);
        self.uniforms.extend([
            ("threshold", Value::Vec2(water.threshold.into())),
            ("reach", Value::Vec2(water.reach * texel)),
            ("refraction", Value::Vec2(water.refraction * texel)),
        ]);
        include_str!("metaball.frag")
    }

    fn glow(&mut self, glow: Glow) {
        if let Some(id) = glow.lightmap {
            self.sampler("light_map", self.library.get(id));
        }
        self.floats([("lightmap_range", glow.lightmap_range)]);
        self.uniforms.push(("emission", Value::Vec3(glow.emission)));
    }

    /// A texture that is read at the mesh's uv. The macro `NAME_READ(bounds)` reads it.
    fn map(&mut self, name: &'static str, id: Option<TextureId>) {
        let Some(texture) = id.map(|id| self.library.get(id)) else { return };
        let read = match (self.is_tiled, texture.has_mipmaps) {
            (false, _) => format!("texture({name}, uv)"),
            (true, false) => format!("texture({name}, clamp(uv, bounds.xy, bounds.zw))"),
            (true, true) => format!("mipmaps_in_tile({name}, {})", texture.most_reads),
        };
        self.sampler(name, texture);
        self.define(&format!("{}_READ(bounds)", name.to_uppercase()), read);
    }

    /// Gives a texture the next unit, and defines its name in capitals.
    fn sampler(&mut self, name: &'static str, texture: GlTexture) {
        self.flag(&name.to_uppercase(), true);
        self.uniforms.push((name, Value::Unit(self.textures.len() as u32)));
        self.textures.push(texture);
    }

    fn floats<const N: usize>(&mut self, floats: [(&'static str, f32); N]) {
        self.uniforms.extend(floats.map(|(name, value)| (name, Value::Float(value))));
    }

    pub fn flag(&mut self, name: &str, on: bool) {
        if on {
            self.define(name, "");
        }
    }

    fn define(&mut self, name: &str, value: impl Display) {
        let _ = writeln!(self.defines, "#define {name} {value}");
    }
}
