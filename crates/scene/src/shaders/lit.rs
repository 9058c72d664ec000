//! `lit`: point lights, flashlights and suns, with a fake bounce, a normal map and highlights.

use glam::{Mat3, Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::{
    BaseColor, Camera, CubeMap, FastPath, Floats, Fragment, Harmonics, Incidences, LANES, Lighting,
    Lightmap, Mesh, Pass, State, Texture, Tone, Vec3s, Vec4s, math, normal_matrix, varyings,
};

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
    /// With a `probe`: how much of the baked lights arrives, for their highlights.
    pub shadow_mask: Vec4,
    /// Added whatever the lights do.
    pub emission: Vec3,
    /// Multiplies `emission`.
    pub emission_map: Option<&'a Texture>,
    /// Whether the base colour counts as white, to show the light alone.
    pub is_white: bool,
    /// Exposure and a tone curve.
    pub tone: Tone,
}

varyings! {
    struct LitPoint => LitPoints {
        base: BaseColor,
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
            shadow_mask: Vec4::ONE,
            emission: Vec3::ZERO,
            emission_map: None,
            is_white: false,
            tone: Tone::NONE,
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
        let to_clip = camera.to_clip(world);
        let eye = camera.eye;
        let turn = Mat3::from_mat4(world);
        let turn_normals = self.normal_matrix(world);
        pass.draw(
            mesh,
            state.front(camera.front).derivatives(self.takes_derivatives()),
            #[inline(always)]
            move |v| {
                let position = v.position.extend(1.0);
                let normal = (turn_normals * v.normal).normalize_or_zero();
                let tangent = (turn * v.tangent.truncate()).normalize_or_zero();
                let point = LitPoint {
                    base: BaseColor::new(v, self.color),
                    lightmap_uv: self.lightmap.map_or(v.lightmap_uv, |lightmap| lightmap.uv(v)),
                    place: (world * position).truncate(),
                    normal,
                    tangent,
                    bitangent: normal.cross(tangent) * v.tangent.w,
                };
                (to_clip * position, point)
            },
            #[inline(always)]
            move |f| self.shade(f, eye, mesh.is_tiled()),
        );
    }

    /// What turns the normals of a mesh that `world` places.
    pub fn normal_matrix(&self, world: Mat4) -> Mat3 {
        if self.as_published { Mat3::from_mat4(world) } else { normal_matrix(world) }
    }

    fn takes_derivatives(&self) -> bool {
        let baked = self.lightmap.map(|it| [Some(it.texture), it.directions, it.shadow_mask]);
        let textures = [self.texture, self.normal_map, self.gloss_map, self.emission_map];
        textures
            .into_iter()
            .chain(baked.into_iter().flatten())
            .flatten()
            .any(Texture::takes_derivatives)
            || self.cubemap.is_some_and(CubeMap::takes_derivatives)
    }

    #[inline(always)]
    fn shade(&self, f: &Fragment<LitPoint>, eye: Vec3, is_tiled: bool) -> Vec4s {
        let gloss = match self.gloss_map {
            Some(map) if is_tiled => map.sample_within(f.base.uv, f.base.tile).x,
            Some(map) => map.sample_red(f.base.uv),
            None => Floats::splat(1.0),
        };
        let mut texel = Vec4s::from(1.0);
        let normal = self.normal(f, is_tiled, &mut texel);
        let reflection = Vec3s::from_fn(
            #[inline(always)]
            |i| {
                let view = unit(f.place.lane(i) - eye);
                view - normal.lane(i) * (2.0 * view.dot(normal.lane(i)))
            },
        );
        let mut diffuse = match (&self.probe, &self.lightmap) {
            (Some(probe), _) => probe.sample(&normal),
            (None, Some(lightmap))
                if self.normal_map.is_some() && lightmap.directions.is_some() =>
            {
                let relief = lightmap.relief(f.lightmap_uv, &self.smooth_normal(f), &normal);
                lightmap.sample(f.lightmap_uv) * relief
            }
            (None, Some(lightmap)) => lightmap.sample(f.lightmap_uv),
            (None, None) => self.lighting.ambient.into(),
        };
        let mut specular = Vec3s::from(0.0);
        self.add_lights(f, &normal, &reflection, &gloss, &mut diffuse, &mut specular);
        let emission = match self.emission_map {
            Some(_) => {
                f.base.sample_into(self.emission_map, is_tiled, &mut texel);
                texel.xyz() * self.emission
            }
            None => self.emission.into(),
        };
        f.base.sample_into(self.texture, is_tiled, &mut texel);
        let mut color = Vec4s::from_fn(
            #[inline(always)]
            |i| {
                let albedo = f.base.color.lane(i).xyz() * texel.lane(i).xyz();
                let alpha = f.base.color.w.lane(i) * texel.w.lane(i);
                let lit = albedo * diffuse.lane(i) + self.reflectivity * specular.lane(i);
                (lit + emission.lane(i)).extend(alpha)
            },
        );
        if self.is_white {
            color = diffuse.extend(color.w);
        }
        if let Some(cubemap) = self.cubemap {
            let seen = cubemap.sample(reflection);
            for i in 0..LANES {
                let own = color.lane(i);
                let strength = self.cubemap_strength * gloss.lane(i);
                color.set_lane(i, (own.xyz() + seen.lane(i).xyz() * strength).extend(own.w));
            }
        }
        if self.tone != Tone::NONE {
            self.tone.apply(&mut color);
        }
        color
    }

    /// The unit normal without the normal map.
    #[inline(never)]
    fn smooth_normal(&self, f: &Fragment<LitPoint>) -> Vec3s {
        let normal = Vec3s::from_fn(|i| unit(f.normal.lane(i)));
        if self.vegetation { f.is_front().select(normal, -normal) } else { normal }
    }

    /// How much of the baked lights reaches each fragment, if that is known and matters.
    #[inline(always)]
    fn shadows(&self, f: &Fragment<LitPoint>) -> Option<[Floats; 4]> {
        match (&self.probe, &self.lightmap) {
            _ if self.reflectivity == 0.0 => None,
            (Some(_), _) => Some(self.shadow_mask.to_array().map(Floats::splat)),
            (None, Some(lightmap)) => Some(lightmap.shadow_mask?.sample(f.lightmap_uv).to_array()),
            (None, None) => None,
        }
    }

    /// `texel` is only room to work in.
    #[inline(always)]
    fn normal(&self, f: &Fragment<LitPoint>, is_tiled: bool, texel: &mut Vec4s) -> Vec3s {
        let mut normal = match self.normal_map {
            None => Vec3s::from_fn(
                #[inline(always)]
                |i| unit(f.normal.lane(i)),
            ),
            Some(_) => {
                f.base.sample_into(self.normal_map, is_tiled, texel);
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

    /// `reflection` is the line of sight after its bounce. Each step has a short loop of its own,
    /// whose rounds the CPU can overlap.
    #[inline(always)]
    fn add_lights(
        &self,
        f: &Fragment<LitPoint>,
        normal: &Vec3s,
        reflection: &Vec3s,
        gloss: &Floats,
        diffuse: &mut Vec3s,
        specular: &mut Vec3s,
    ) {
        let Lighting { bounce, ref lights, .. } = *self.lighting;
        let exponent = (self.shininess * *gloss).max(1.0);
        let is_baked = self.lightmap.is_some() || self.probe.is_some();
        // As published, `L` points away from the light, and highlights ignore its strength.
        let sign = if self.as_published { -1.0 } else { 1.0 };
        let place = &f.place;
        let bounds = place.range();
        let mut incidences = Incidences { direction: 1.0.into(), attenuation: 1.0.into() };
        let mut highlight = Floats::splat(1.0);
        let shadows = self.shadows(f);
        for light in lights {
            if !self.as_published
                && !light.may_reach(&bounds)
                && f.device().takes(FastPath::FarLights)
            {
                continue;
            }
            light.incidences_into(place, &mut incidences);
            let Incidences { direction, attenuation } = &mut incidences;
            let mut color = light.color;
            if !(light.baked && is_baked) {
                for i in 0..LANES {
                    let facing = direction.lane(i).dot(normal.lane(i)) * sign;
                    let bounced = facing * (bounce * 0.325) + bounce * 0.675;
                    let strength = attenuation.lane(i) * (math::max(facing, 0.0) + bounced);
                    diffuse.set_lane(i, diffuse.lane(i) + color * strength);
                }
            }
            if self.reflectivity == 0.0 {
                continue;
            }
            let mut any_alignment = 0;
            for i in 0..LANES {
                let alignment = math::saturate(direction.lane(i).dot(reflection.lane(i)) * sign);
                highlight.set_lane(i, alignment);
                any_alignment |= alignment.to_bits();
            }
            if any_alignment == 0 {
                continue;
            }
            if self.as_published {
                *attenuation = 1.0.into();
                color = Vec3::ONE;
            }
            if let Some(shadows) = shadows.as_ref().filter(|_| light.baked) {
                *attenuation *= shadows[usize::from(light.shadow_channel % 4)];
            }
            // This is `pow`, without the cases that a base within 0..1 never meets.
            for i in 0..LANES {
                highlight.set_lane(i, exponent.lane(i) * math::log2_of_normal(highlight.lane(i)));
            }
            for i in 0..LANES {
                let strength = attenuation.lane(i) * math::exp2_below_128(highlight.lane(i));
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
