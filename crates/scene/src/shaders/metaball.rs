//! `metaball`: soft particles that merge into water.

use glam::{BVec2, Mat4, Vec2, Vec4, Vec4Swizzles};

use super::{BaseColor, Camera, Mesh, Pass, State, Texture, Vec2s, Vec4s};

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
        let to_clip = camera.to_clip(world);
        let water = self.water;
        let [dry_below, wet_from] = self.threshold;
        let texel = 1.0 / water.size().as_vec2();
        let dx = Vec2::X * self.reach * texel;
        let dy = Vec2::Y * self.reach * texel;
        let derivatives =
            water.takes_derivatives() || self.texture.is_some_and(Texture::takes_derivatives);
        pass.draw(
            mesh,
            state.front(camera.front).derivatives(derivatives),
            #[inline(always)]
            move |v| (to_clip * v.position.extend(1.0), BaseColor::new(v, self.color)),
            #[inline(always)]
            move |f| {
                let mut here = Vec4s::from(1.0);
                let mut behind = Vec4s::from(1.0);
                water.sample_into(&f.uv, &mut here);
                let alpha = here.w.powf(self.exponent).smoothstep(dry_below, wet_from);
                let mut slope = Vec2s::from(0.0);
                if self.refraction != 0.0 && alpha.cmpgt(0.0).any() {
                    slope.x = water.sample_alpha(f.uv - dx) - water.sample_alpha(f.uv + dx);
                    slope.y = water.sample_alpha(f.uv - dy) - water.sample_alpha(f.uv + dy);
                }
                let seen = Vec2s::from_fn(
                    #[inline(always)]
                    |i| {
                        let uv = f.uv.lane(i);
                        let alpha = alpha.lane(i);
                        let shift =
                            (0.5 - uv) * self.magnify + slope.lane(i) * self.refraction * texel;
                        Vec2::select(BVec2::splat(alpha > 0.0), uv + alpha * shift, uv)
                    },
                );
                if let Some(texture) = self.texture {
                    texture.sample_into(&seen, &mut behind);
                }
                Vec4s::from_fn(
                    #[inline(always)]
                    |i| {
                        let tint = f.color.lane(i);
                        let dry = behind.lane(i).xyz();
                        let wet = dry * here.lane(i).xyz();
                        let mixed = dry + (wet - dry) * alpha.lane(i);
                        (tint.xyz() * mixed).extend(tint.w * behind.w.lane(i))
                    },
                )
            },
        );
    }
}
