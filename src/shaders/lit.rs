//! `lit`: point lights, flashlights and suns, with a fake bounce, a normal map and highlights.

use glam::{DMat3, Mat3, Mat4, Vec2, Vec3, Vec4};

use super::base::{Base, Lightmap, fit, to_clip};
use super::light::Arrival;
use super::{Harmonics, Lighting};
use crate::{Camera, CubeMap, Floats, Fragment, Mesh, Pass, State, Texture, Vec3s, Vec4s};

/// A surface under lights:
/// `base.rgb · diffuse + reflectivity · specular + emission + cubemap · cubemap_strength · gloss`.
///
/// docs/lighting.md has the whole formula. A decal, and the alpha test of vegetation, are matters
/// of [`State`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Lit<'a> {
    /// The lights.
    pub lighting: &'a Lighting,
    /// The base texture; white if there is none.
    pub texture: Option<&'a Texture>,
    /// Multiplies the vertex colour.
    pub color: Vec4,
    /// Directions in the space of the tangent, bitangent and normal.
    pub normal_map: Option<&'a Texture>,
    /// Its red multiplies `shininess` and `cubemap_strength`.
    pub gloss_map: Option<&'a Texture>,
    /// The highlight's exponent: higher is smoother.
    pub shininess: f32,
    /// The highlight's strength.
    pub reflectivity: f32,
    /// Surroundings to mirror.
    pub cubemap: Option<&'a CubeMap>,
    /// How strongly they are mirrored.
    pub cubemap_strength: f32,
    /// Whether a back is lit as if it were a front.
    pub vegetation: bool,
    /// Whether to follow the technique's listing as it was printed, mistakes included.
    pub as_published: bool,
    /// Baked light, which replaces the ambient and the baked lights' diffuse part.
    pub lightmap: Option<Lightmap<'a>>,
    /// Light from probes, which stands in for a lightmap.
    pub probe: Option<Harmonics>,
    /// Added whatever the lights do.
    pub emission: Vec3,
    /// Multiplies `emission`.
    pub emission_map: Option<&'a Texture>,
}

crate::varyings! {
    struct Surface => Surfaces {
        base: Base,
        lightmap_uv: Vec2,
        place: Vec3,
        normal: Vec3,
        tangent: Vec3,
        bitangent: Vec3,
    }
}

impl<'a> Lit<'a> {
    /// A matt white surface under `lighting`.
    pub fn new(lighting: &'a Lighting) -> Self {
        Self {
            lighting,
            texture: None,
            color: Vec4::ONE,
            normal_map: None,
            gloss_map: None,
            shininess: 32.0,
            reflectivity: 0.0,
            cubemap: None,
            cubemap_strength: 0.0,
            vegetation: false,
            as_published: false,
            lightmap: None,
            probe: None,
            emission: Vec3::ZERO,
            emission_map: None,
        }
    }

    /// Records `mesh`, placed by `world`. The camera decides which winding is the front.
    pub fn draw(
        self,
        pass: &mut Pass<'a>,
        mesh: &'a Mesh,
        world: Mat4,
        camera: &Camera,
        state: State,
    ) {
        let (to_clip, eye) = (to_clip(world, camera), camera.eye);
        let (turn, turn_normals) = (Mat3::from_mat4(world), self.normal_matrix(world));
        let lightmap = self.lightmap.map(|lightmap| lightmap.texture);
        let mut state = fit(
            state,
            camera,
            [self.texture, self.normal_map, self.gloss_map, self.emission_map, lightmap],
        );
        state.derivatives |= self.cubemap.is_some_and(CubeMap::takes_derivatives);
        pass.draw(
            mesh,
            state,
            #[inline(always)]
            move |v| {
                let normal = (turn_normals * v.normal).normalize_or_zero();
                let tangent = (turn * v.tangent.truncate()).normalize_or_zero();
                let surface = Surface {
                    base: Base::new(v, self.color),
                    lightmap_uv: Lightmap::place(self.lightmap, v),
                    place: world.transform_point3(v.position),
                    normal,
                    tangent,
                    bitangent: normal.cross(tangent) * v.tangent.w,
                };
                (to_clip * v.position.extend(1.0), surface)
            },
            #[inline(always)]
            move |f| self.shade(f, eye, mesh.is_tiled()),
        );
    }

    /// The inverse transpose up to a positive scale, which a flattened model has too.
    pub(crate) fn normal_matrix(&self, world: Mat4) -> Mat3 {
        if self.as_published {
            return Mat3::from_mat4(world);
        }
        let turn = DMat3::from_mat4(world.as_dmat4());
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = turn;
        let cofactors = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
        let largest = cofactors.abs().to_cols_array().into_iter().fold(f64::MIN_POSITIVE, f64::max);
        (cofactors / if turn.determinant() < 0.0 { -largest } else { largest }).as_mat3()
    }

    #[inline(always)]
    fn shade(&self, f: &Fragment<Surface>, eye: Vec3, is_tiled: bool) -> Vec4s {
        let base = f.base.color * f.base.sample(self.texture, is_tiled);
        let gloss = match self.gloss_map {
            Some(map) if is_tiled => map.sample_within(f.base.uv, f.base.tile).x,
            Some(map) => map.sample_red(f.base.uv),
            None => Floats::splat(1.0),
        };
        let normal = self.normal(f, is_tiled);
        let mirrored = unit(f.place - eye).reflect(normal);
        let (diffuse, specular) = self.light(f, &normal, &mirrored, &gloss);
        let mut rgb = base.xyz() * diffuse + self.reflectivity * specular;
        rgb += match self.emission_map {
            Some(_) => f.base.sample(self.emission_map, is_tiled).xyz() * self.emission,
            None => self.emission.into(),
        };
        if let Some(cubemap) = self.cubemap {
            rgb += cubemap.sample(mirrored).xyz() * (self.cubemap_strength * gloss);
        }
        rgb.extend(base.w)
    }

    #[inline(always)]
    fn normal(&self, f: &Fragment<Surface>, is_tiled: bool) -> Vec3s {
        let mut normal = f.normal;
        if self.normal_map.is_some() {
            let bump = f.base.sample(self.normal_map, is_tiled).xyz() * 2.0 - 1.0;
            normal = f.tangent * bump.x + f.bitangent * bump.y + f.normal * bump.z;
        }
        if self.vegetation {
            normal = f.is_front().select(normal, -normal);
        }
        unit(normal)
    }

    /// The diffuse and specular light. `mirrored` is the line of sight after its bounce.
    #[inline(always)]
    fn light(
        &self,
        f: &Surfaces,
        normal: &Vec3s,
        mirrored: &Vec3s,
        gloss: &Floats,
    ) -> (Vec3s, Vec3s) {
        let Lighting { ambient, bounce, ref lights, .. } = *self.lighting;
        let mut diffuse = match (&self.probe, &self.lightmap) {
            (Some(probe), _) => probe.lights(normal),
            (None, Some(lightmap)) => lightmap.light(f.lightmap_uv),
            (None, None) => ambient.into(),
        };
        let mut specular = Vec3s::from(0.0);
        let exponent = (self.shininess * *gloss).max(1.0);
        // As published, `L` points away from the light, and highlights ignore its strength.
        let sign = if self.as_published { -1.0 } else { 1.0 };
        let (normal, mirrored) = (*normal * sign, *mirrored * sign);
        for light in lights {
            let Some(Arrival { towards, share }) = light.arrive(&f.place, !self.as_published)
            else {
                continue;
            };
            if !(light.baked && (self.lightmap.is_some() || self.probe.is_some())) {
                let facing = towards.dot(normal);
                let bounced = facing * (bounce * 0.325) + bounce * 0.675;
                diffuse += light.color * (share * (facing.max(0.0) + bounced));
            }
            let alignment = towards.dot(mirrored).saturate();
            if self.reflectivity != 0.0 && alignment.cmpgt(0.0).any() {
                let highlight = alignment.powf(exponent);
                if self.as_published {
                    specular += highlight;
                } else {
                    specular += light.color * (share * highlight);
                }
            }
        }
        (diffuse, specular)
    }
}

/// Normalizes, leaving a zero vector as it is: a NaN would make skipping a light visible.
#[inline(always)]
fn unit(vector: Vec3s) -> Vec3s {
    vector * vector.length_squared().max(f32::MIN_POSITIVE).sqrt().recip()
}
