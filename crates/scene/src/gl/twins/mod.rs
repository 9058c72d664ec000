//! The GLSL twins of the built-in shaders, and what each material gives them.
//!
//! They are GLSL ES for GameMaker, so a `glsl` material runs them too. Whatever a material does not
//! use is left out by `#define`, so the driver pays for nothing that the picture does not need.

mod lights;
mod text;

use glam::{Mat3, Mat4, Vec3};

use super::driver::{GlTexture, ProgramText, UniformValue};
use super::textures::Textures;
use crate::scene::{Draw, Material, Shader, TextureId};
use crate::shaders::{Metaball, Terrain, Unlit};
use crate::{Lighting, Lit, ToneCurve};
use text::Variant;

pub(super) use lights::light_block;

type DrawValue = fn(&Draw, &Lighting) -> UniformValue;

/// The uniforms that change from one draw of a material to the next.
pub(super) const DRAW_UNIFORMS: [(&str, DrawValue); 9] = [
    // The framebuffer's first row is the picture's top.
    ("gm_Matrices[0]", |draw, _| {
        UniformValue::Mat4(Mat4::from_scale(Vec3::new(1., -1., 1.)) * draw.to_clip())
    }),
    ("gm_Matrices[1]", |draw, _| UniformValue::Mat4(draw.world)),
    ("normal_matrix", |draw, lighting| {
        let as_published = matches!(&draw.material.shader, Shader::Lit(lit) if lit.as_published);
        UniformValue::Mat3(Lit { as_published, ..Lit::new(lighting) }.normal_matrix(draw.world))
    }),
    ("eye", |draw, _| UniformValue::Vec3(draw.camera.eye)),
    ("lightmap_rect", |draw, _| UniformValue::Vec4(draw.lightmap_rect)),
    ("probe[0]", probe_terms::<0>),
    ("probe[1]", probe_terms::<3>),
    ("probe[2]", probe_terms::<6>),
    ("probe_shadows", |draw, lighting| {
        UniformValue::Vec4(draw.probe(lighting).unwrap_or_default().1)
    }),
];

fn probe_terms<const FIRST: usize>(draw: &Draw, lighting: &Lighting) -> UniformValue {
    let terms = draw.probe(lighting).unwrap_or_default().0.terms;
    UniformValue::Mat3(Mat3::from_cols(terms[FIRST], terms[FIRST + 1], terms[FIRST + 2]))
}

/// A material, as it is drawn on one kind of mesh.
pub(super) struct Twin<'a> {
    library: &'a Textures,
    is_tiled: bool,
    variant: Variant,
    /// The file that has its `shade`.
    shade: &'static str,
    pub uniforms: Vec<(&'static str, UniformValue)>,
    /// In the order of their units.
    pub textures: Vec<GlTexture>,
}

/// What, besides its material, decides a draw's variant of a twin.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Features {
    pub has_colors: bool,
    pub is_tiled: bool,
    pub has_probe: bool,
    /// Only the output has a tone, so there is no other.
    pub has_tone: bool,
    /// OpenGL ignores alpha to coverage on a single sample, so the shader must stand in.
    pub is_cut_out: bool,
}

impl<'a> Twin<'a> {
    pub fn new(
        draw: &Draw,
        features: Features,
        lighting: &Lighting,
        library: &'a Textures,
    ) -> Self {
        let material = draw.material;
        let mut twin = Self {
            library,
            // Water shifts the view of its texture, past any tile.
            is_tiled: features.is_tiled && !matches!(material.shader, Shader::Metaball(..)),
            variant: Variant::default(),
            shade: "",
            uniforms: vec![("color", UniformValue::Vec4(material.color))],
            textures: Vec::new(),
        };
        twin.variant.switch("VERTEX_COLORS", features.has_colors);
        twin.variant.switch("PROBE", features.has_probe);
        twin.variant.switch("CUT_OUT", features.is_cut_out);
        twin.variant.switch("ALPHA_TEST", draw.state.alpha_test.is_some());
        twin.floats([("gm_AlphaRefValue", draw.state.alpha_test.unwrap_or_default())]);
        twin.mesh_map("TEXTURE", "gm_BaseTexture", material.texture);
        if features.has_tone && matches!(material.shader, Shader::Unlit(_) | Shader::Lit(_)) {
            twin.variant.switch("TONE", true);
            twin.variant.switch("REINHARD", draw.tone.curve == ToneCurve::Reinhard);
            twin.variant.switch("NEUTRAL", draw.tone.curve == ToneCurve::Neutral);
            twin.floats([("gain", draw.tone.gain)]);
        }
        twin.shade = match &material.shader {
            Shader::Unlit(unlit) => twin.unlit(unlit, material),
            Shader::Lit(lit) => twin.lit(lit, material, lighting, features.has_probe),
            Shader::Terrain(terrain, layer) => twin.terrain(terrain, *layer),
            Shader::Metaball(metaball, water) => twin.metaball(metaball, *water),
            Shader::Glsl(_) => unreachable!("a game's own shader needs no twin"),
        };
        twin
    }

    pub fn source(&self) -> ProgramText {
        self.variant.source(self.shade)
    }

    fn unlit(&mut self, unlit: &Unlit, material: &Material) -> &'static str {
        self.own_light(material, unlit.emission);
        include_str!("unlit.fsh")
    }

    fn lit(
        &mut self,
        lit: &Lit,
        material: &Material,
        lighting: &Lighting,
        has_probe: bool,
    ) -> &'static str {
        self.own_light(material, lit.emission);
        let maps = material.maps;
        let has_lightmap = maps.lightmap.is_some() && !has_probe;
        if let Some(id) = maps.directions.filter(|_| has_lightmap && maps.normal.is_some()) {
            self.variant.switch("DIRECTIONS", true);
            self.map("lightmap_directions", id);
        }
        let shadow_mask = maps.shadow_mask.filter(|_| has_lightmap);
        shadow_mask.into_iter().for_each(|id| _ = self.map("shadow_mask", id));
        self.variant.switch("SHADOWS", has_probe || shadow_mask.is_some());
        self.mesh_map("NORMAL_MAP", "normal_map", material.maps.normal);
        self.mesh_map("GLOSS_MAP", "gloss_map", material.maps.gloss);
        self.mesh_map("EMISSION_MAP", "emission_map", material.maps.emission);
        if let Some(index) = material.maps.cube {
            self.bind("cubemap", self.library.cube_maps[index]);
        }
        self.variant.switch("LIT", true);
        self.variant.switch("CUBEMAP", material.maps.cube.is_some());
        self.variant.switch("SPECULAR", lit.reflectivity != 0.0);
        self.variant.switch("BOUNCE", lighting.bounce != 0.0);
        self.variant.switch("VEGETATION", lit.vegetation);
        self.variant.switch("AS_PUBLISHED", lit.as_published);
        let has_squares = lighting.lights.iter().any(lights::is_inverse_square);
        self.variant.switch("INVERSE_SQUARES", has_squares);
        for (kind, count) in lights::counts(lighting) {
            self.variant.define(kind, count);
        }
        self.uniforms.push(("ambient", UniformValue::Vec3(lighting.ambient)));
        self.floats([
            ("bounce", lighting.bounce),
            ("shininess", lit.shininess),
            ("reflectivity", lit.reflectivity),
            ("cubemap_strength", lit.cubemap_strength),
        ]);
        include_str!("lit.fsh")
    }

    fn terrain(&mut self, terrain: &Terrain, layer: TextureId) -> &'static str {
        let page = self.map("terrain", layer);
        let rect = terrain.terrain_rect;
        let period = terrain.terrain_size.unwrap_or((rect.z - rect.x).abs() * page.size.x as f32);
        self.variant.switch("TERRAIN", true);
        self.uniforms.push(("terrain_rect", UniformValue::Vec4(rect)));
        self.floats([("terrain_size", period), ("blend_rate", terrain.blend_rate)]);
        include_str!("terrain.fsh")
    }

    fn metaball(&mut self, metaball: &Metaball, water: TextureId) -> &'static str {
        let texel = self.map("water", water).size.as_vec2().recip();
        self.variant.switch("REFRACTION", metaball.refraction != 0.0);
        self.floats([("exponent", metaball.exponent), ("magnify", metaball.magnify)]);
        self.uniforms.extend([
            ("threshold", UniformValue::Vec2(metaball.threshold.into())),
            ("reach", UniformValue::Vec2(metaball.reach * texel)),
            ("refraction", UniformValue::Vec2(metaball.refraction * texel)),
        ]);
        include_str!("metaball.fsh")
    }

    fn own_light(&mut self, material: &Material, emission: Vec3) {
        if let Some(id) = material.maps.lightmap {
            self.variant.switch("LIGHTMAP", true);
            self.map("lightmap", id);
        }
        self.floats([("lightmap_range", material.lightmap_range)]);
        self.uniforms.push(("emission", UniformValue::Vec3(emission)));
    }

    /// A texture that lies on the mesh, and so stays inside a tile. It turns `switch` on.
    fn mesh_map(&mut self, switch: &str, name: &'static str, id: Option<TextureId>) {
        let Some(id) = id else { return };
        self.variant.switch(switch, true);
        if self.is_tiled {
            let texture = self.library.get(id);
            self.variant.read_in_tile(name, texture.sampler);
            self.bind(name, texture.for_own_filtering());
        } else {
            self.map(name, id);
        }
    }

    /// A texture that may be read anywhere.
    fn map(&mut self, name: &'static str, id: TextureId) -> GlTexture {
        let texture = self.library.get(id);
        self.variant.read_anywhere(name);
        self.bind(name, texture);
        texture
    }

    /// Gives a texture the next unit.
    fn bind(&mut self, name: &'static str, texture: GlTexture) {
        self.uniforms.push((name, UniformValue::Unit(self.textures.len() as u32)));
        self.textures.push(texture);
    }

    fn floats<const N: usize>(&mut self, floats: [(&'static str, f32); N]) {
        self.uniforms.extend(floats.map(|(name, value)| (name, UniformValue::Float(value))));
    }
}
