//! Views of the light alone, and of the lightmap's texels.

use glam::{Vec2, Vec3, Vec4, vec3};
use goldraster_base::Result;
use goldraster_core::{Format, Pass};

use super::diagram::{BACKDROP, Diagram, run, solid};
use crate::Lit;
use crate::scene::{Draw, Shader, Stage};

const TEXELS: [Vec3; 2] = [vec3(0.9, 0.9, 0.9), vec3(0.45, 0.6, 0.8)];
const NO_LIGHTMAP: Vec3 = vec3(0.5, 0.2, 0.2);

/// Every surface as matt white, with no glow.
pub fn light(stage: &Stage) -> Result<Diagram> {
    let mut pass = Pass::new();
    for draw in stage.list.shown() {
        let own = match &draw.material.shader {
            Shader::Lit(lit) => stage.lit(lit, draw),
            _ => stage.unlit_as_lit(draw),
        };
        let matt =
            Lit { reflectivity: 0.0, cubemap: None, emission: Vec3::ZERO, is_white: true, ..own };
        matt.draw(&mut pass, draw.mesh, draw.world, &draw.camera, solid(draw));
    }
    let is_linear = stage.list.render_target.format != Format::Rgba8;
    let format = if is_linear { Format::Rgba8Srgb } else { Format::Rgba8 };
    let legend = [(Vec3::ONE, "full light, or more"), (Vec3::ZERO, "no light")];
    Ok(Diagram::new(run(&pass, &stage.list, format, BACKDROP)?, legend))
}

/// A chequer whose squares are the texels.
pub fn texels(stage: &Stage) -> Result<Diagram> {
    let mut pass = Pass::new();
    for draw in stage.list.shown() {
        record(&mut pass, stage, draw)?;
    }
    let legend = [(TEXELS[0], "a texel"), (TEXELS[1], "the next"), (NO_LIGHTMAP, "no lightmap")];
    Ok(Diagram::new(run(&pass, &stage.list, Format::Rgba8, BACKDROP)?, legend))
}

fn record<'a>(pass: &mut Pass<'a>, stage: &'a Stage, draw: &'a Draw) -> Result<()> {
    let place = stage.placer(draw)?;
    let lightmap = stage.lightmap(draw);
    let texture = draw.material.texture.map(|id| stage.texture(id));
    let [even, odd] = if lightmap.is_some() { TEXELS } else { [NO_LIGHTMAP; 2] };
    pass.draw_numbered(
        draw.mesh,
        1,
        solid(draw),
        move |v, index| {
            let texel = lightmap.map_or(Vec2::ZERO, |it| it.uv(v) * it.texture.size().as_vec2());
            let alpha = v.color.w * draw.material.color.w;
            (place(index.vertex as usize), (Vec4::from((v.uv, texel)), alpha))
        },
        move |f| {
            let (places, alpha) = &**f;
            let is_odd = (places.z.floor() + places.w.floor()).modulo(2.0);
            let alpha = texture.map_or(*alpha, |it| *alpha * it.sample(places.xy()).w);
            (even + (odd - even) * is_odd).extend(alpha)
        },
    );
    Ok(())
}
