//! `metaball`: soft particles that merge into water.

use glam::{Mat4, Vec2, Vec4};

use super::base::{Base, fit, to_clip};
use crate::{Camera, Mesh, Pass, State, Texture, Vec2s};

/// Shows `texture` through the water that soft, round sprites have built up in `water`.
///
/// Draw the sprites into a target with `Blend::NORMAL.with_alpha(Factor::One, Factor::One)`, then
/// cover the screen with this.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Metaball<'a> {
    /// What lies behind the water; white if there is none.
    pub texture: Option<&'a Texture>,
    /// Multiplies the vertex colour.
    pub color: Vec4,
    /// The particles: their colour, and their density in alpha.
    pub water: &'a Texture,
    /// The water fades in between these densities.
    pub threshold: [f32; 2],
    /// The density is raised to this first.
    pub exponent: f32,
    /// How many texels the density's slope shifts the view by.
    pub refraction: f32,
    /// How many texels to each side the slope is measured at.
    pub reach: f32,
    /// How far the view under water is drawn towards the centre.
    pub magnify: f32,
}

impl<'a> Metaball<'a> {
    /// Water with no refraction or magnification.
    pub fn new(water: &'a Texture) -> Self {
        Self {
            texture: None,
            color: Vec4::ONE,
            water,
            threshold: [0.7, 0.8],
            exponent: 2.0,
            refraction: 0.0,
            reach: 4.0,
            magnify: 0.0,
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
        let (to_clip, water) = (to_clip(world, camera), self.water);
        let texel = 1.0 / water.size().as_vec2();
        let (dx, dy) = (Vec2::X * self.reach * texel, Vec2::Y * self.reach * texel);
        pass.draw(
            mesh,
            fit(state, camera, [self.texture, Some(water)]),
            #[inline(always)]
            move |v| (to_clip * v.position.extend(1.0), Base::new(v, self.color)),
            #[inline(always)]
            move |f| {
                let here = water.sample(f.uv);
                let alpha =
                    here.w.powf(self.exponent).smoothstep(self.threshold[0], self.threshold[1]);
                let mut shift = (0.5 - f.uv) * self.magnify;
                if self.refraction != 0.0 && alpha.cmpgt(0.0).any() {
                    let slope = Vec2s::new(
                        water.sample_alpha(f.uv - dx) - water.sample_alpha(f.uv + dx),
                        water.sample_alpha(f.uv - dy) - water.sample_alpha(f.uv + dy),
                    );
                    shift += slope * self.refraction * texel;
                }
                let behind = match self.texture {
                    Some(texture) => {
                        texture.sample(alpha.cmpgt(0.0).select(f.uv + alpha * shift, f.uv))
                    }
                    None => Vec4::ONE.into(),
                };
                f.color * behind.xyz().lerp(behind.xyz() * here.xyz(), alpha).extend(behind.w)
            },
        );
    }
}
