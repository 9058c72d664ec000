//! How many fragments cover each pixel.

use glam::{Vec3, Vec4, vec3};
use goldraster_base::Result;
use goldraster_core::{Blend, Compare, Format, Pass, State};

use super::diagram::{BACKDROP, Diagram, paint, run};
use crate::scene::Stage;

/// The colours of 1, 2, 4, 8, 16 and 32 fragments.
const RAMP: [Vec3; 6] = [
    vec3(0.1, 0.25, 0.6),
    vec3(0.1, 0.65, 0.6),
    vec3(0.7, 0.85, 0.2),
    vec3(1.0, 0.55, 0.1),
    vec3(0.9, 0.1, 0.2),
    vec3(1.0, 0.9, 1.0),
];

pub fn draw(stage: &Stage) -> Result<Diagram> {
    let list = &stage.list;
    let mut pass = Pass::new();
    for draw in list.shown() {
        let state =
            State { blend: Blend::ADD, alpha_test: None, color_mask: [true; 4], ..draw.state };
        let state = state.depth_test(Compare::Always).depth_write(false);
        let place = stage.placer(draw)?;
        pass.draw_numbered(
            draw.mesh,
            1,
            state,
            move |_, index| (place(index.vertex as usize), ()),
            |_| Vec4::ONE,
        );
    }
    let counts = run(&pass, list, Format::Rgba32f, Vec3::ZERO)?;
    let counts: Vec<u32> =
        counts.to_rgba32f().iter().step_by(4).map(|&count| count as u32).collect();
    let most = counts.iter().copied().max().unwrap_or(0);
    let steps = (0..RAMP.len()).map(|step| 1 << step);
    let legend = [0].into_iter().chain(steps).filter(|&count| count < most).chain([most]);
    let meaning = |count| match count {
        1 => "1 fragment".into(),
        _ => format!("{count} fragments"),
    };
    let picture = paint(list, &counts, |&count| heat(count))?;
    Ok(Diagram::new(picture, legend.map(|count| (heat(count), meaning(count)))))
}

fn heat(count: u32) -> Vec3 {
    let Some(step) = count.checked_ilog2() else { return BACKDROP };
    let color = |step: u32| RAMP[(step as usize).min(RAMP.len() - 1)];
    color(step).lerp(color(step + 1), count as f32 / (1_u32 << step) as f32 - 1.0)
}
