//! `lit`: point lights, flashlights and suns, with a fake bounce, a normal map and highlights.

use glam::{DMat3, Mat3, Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::base::{Base, Lightmap, fit, to_clip};
use super::light::Arrival;
use super::{Harmonics, Lighting};
use crate::lanes::{LANES, math};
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
        let gloss = match self.gloss_map {
            Some(map) if is_tiled => map.sample_within(f.base.uv, f.base.tile).x,
            Some(map) => map.sample_red(f.base.uv),
            None => Floats::splat(1.0),
        };
        let mut texel = Vec4s::from(1.0);
        let normal = self.normal(f, is_tiled, &mut texel);
        let mirrored = Vec3s::from_fn(
            #[inline(always)]
            |i| {
                let (sight, normal) = (unit(f.place.lane(i) - eye), normal.lane(i));
                sight - normal * (2.0 * sight.dot(normal))
            },
        );
        let mut diffuse = match (&self.probe, &self.lightmap) {
            (Some(probe), _) => probe.lights(&normal),
            (None, Some(lightmap)) => lightmap.light(f.lightmap_uv),
            (None, None) => self.lighting.ambient.into(),
        };
        let mut specular = Vec3s::from(0.0);
        self.add_lights(&f.place, [&normal, &mirrored], &gloss, [&mut diffuse, &mut specular]);
        let emission = match self.emission_map {
            Some(_) => {
                f.base.sample(self.emission_map, is_tiled, &mut texel);
                texel.xyz() * self.emission
            }
            None => self.emission.into(),
        };
        f.base.sample(self.texture, is_tiled, &mut texel);
        let mut color = Vec4s::from_fn(
            #[inline(always)]
            |i| {
                let base = f.base.color.lane(i) * texel.lane(i);
                let lit = base.xyz() * diffuse.lane(i) + self.reflectivity * specular.lane(i);
                (lit + emission.lane(i)).extend(base.w)
            },
        );
        if let Some(cubemap) = self.cubemap {
            let seen = cubemap.sample(mirrored);
            for i in 0..LANES {
                let (own, strength) = (color.lane(i), self.cubemap_strength * gloss.lane(i));
                color.set_lane(i, (own.xyz() + seen.lane(i).xyz() * strength).extend(own.w));
            }
        }
        color
    }

    #[inline(always)]
    fn normal(&self, f: &Fragment<Surface>, is_tiled: bool, texel: &mut Vec4s) -> Vec3s {
        let mut normal = match self.normal_map {
            None => Vec3s::from_fn(
                #[inline(always)]
                |i| unit(f.normal.lane(i)),
            ),
            Some(_) => {
                f.base.sample(self.normal_map, is_tiled, texel);
                Vec3s::from_fn(
                    #[inline(always)]
                    |i| {
                        let bump = texel.lane(i).xyz() * 2.0 - 1.0;
                        let along = f.tangent.lane(i) * bump.x + f.bitangent.lane(i) * bump.y;
                        unit(along + f.normal.lane(i) * bump.z)
                    },
                )
            }
        };
        if self.vegetation {
            normal = f.is_front().select(normal, -normal);
        }
        normal
    }

    /// `mirrored` is the line of sight after its bounce. Each step has a short loop of its own,
    /// whose rounds the CPU can overlap.
    #[inline(always)]
    fn add_lights(
        &self,
        place: &Vec3s,
        [normal, mirrored]: [&Vec3s; 2],
        gloss: &Floats,
        [diffuse, specular]: [&mut Vec3s; 2],
    ) {
        let Lighting { bounce, ref lights, .. } = *self.lighting;
        let exponent = (self.shininess * *gloss).max(1.0);
        let is_baked = self.lightmap.is_some() || self.probe.is_some();
        // As published, `L` points away from the light, and highlights ignore its strength.
        let sign = if self.as_published { -1.0 } else { 1.0 };
        let mut arrival = Arrival { towards: 1.0.into(), share: 1.0.into() };
        let (bounds, mut highlight) = (place.bounds(), Floats::splat(1.0));
        for light in lights.iter().filter(|light| self.as_published || light.may_reach(bounds)) {
            light.arrive(place, &mut arrival);
            let (Arrival { towards, share }, mut color) = (&mut arrival, light.color);
            if !(light.baked && is_baked) {
                for i in 0..LANES {
                    let facing = towards.lane(i).dot(normal.lane(i)) * sign;
                    let bounced = facing * (bounce * 0.325) + bounce * 0.675;
                    let strength = share.lane(i) * (math::max(facing, 0.0) + bounced);
                    diffuse.set_lane(i, diffuse.lane(i) + color * strength);
                }
            }
            if self.reflectivity == 0.0 {
                continue;
            }
            let mut any_alignment = 0;
            for i in 0..LANES {
                highlight.0[i] = math::saturate(towards.lane(i).dot(mirrored.lane(i)) * sign);
                any_alignment |= highlight.0[i].to_bits();
            }
            if any_alignment == 0 {
                continue;
            }
            if self.as_published {
                (*share, color) = (1.0.into(), Vec3::ONE);
            }
            // This is `pow`, without the cases that a base within 0..1 never meets.
            for i in 0..LANES {
                highlight.0[i] = exponent.lane(i) * math::log2_of_normal(highlight.0[i]);
            }
            for i in 0..LANES {
                let strength = share.lane(i) * math::exp2_below_128(highlight.0[i]);
                specular.set_lane(i, specular.lane(i) + color * strength);
            }
        }
    }
}

/// Normalizes, leaving a zero vector as it is: a NaN would make skipping a light visible.
#[inline(always)]
fn unit(vector: Vec3) -> Vec3 {
    vector * math::max(vector.length_squared(), f32::MIN_POSITIVE).sqrt().recip()
}
