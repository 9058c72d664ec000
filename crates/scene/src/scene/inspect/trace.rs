//! What each of a scene's passes does to one pixel.

use goldraster_base::Result;
use goldraster_core::TracedFragment;
use goldraster_judge::{DrawLabel, TracedPass};

use crate::scene::{Content, Draw, Shader, Stage, Targets, frame};

pub fn passes(content: &Content, x: u32, y: u32) -> Result<Vec<TracedPass>> {
    let mut passes = Vec::new();
    let mut follow = |stage: &Stage, targets: &mut Targets| {
        let list = &stage.list;
        let Some(slot) = list.slot_of(content.selected) else { return Ok(()) };
        let mut trace = stage.trace(targets, slot, x, y)?;
        for fragment in &mut trace.fragments {
            let draw = &list.draws[fragment.draw];
            fragment.primitive += draw.first_primitive;
            tidy_varyings(fragment, draw);
        }
        let (_, render_target) = list.targets[slot];
        passes.push(TracedPass {
            trace,
            clears: list.clears,
            format: render_target.format,
            samples: render_target.samples,
            draws: list.draws.iter().map(|draw| label(content, draw)).collect(),
        });
        Ok(())
    };
    let mut targets = Targets::new();
    let last = frame::stage_watched(content, &mut targets, &mut follow)?;
    follow(&last, &mut targets)?;
    Ok(passes)
}

/// How a shader groups its varyings is its own affair, and so are those that it has no use for.
fn tidy_varyings(fragment: &mut TracedFragment, draw: &Draw) {
    for varying in &mut fragment.varyings {
        varying.name = varying.name.rsplit('.').next().unwrap_or_default().into();
    }
    fragment.varyings.retain(|varying| match varying.name.as_str() {
        _ if matches!(draw.material.shader, Shader::Glsl(_)) => true,
        "tile" => draw.mesh.is_tiled(),
        "lightmap_uv" => draw.material.maps.lightmap.is_some(),
        _ => true,
    });
}

fn label(content: &Content, draw: &Draw) -> DrawLabel {
    let surfaces = draw.material.surfaces().map(|at| content.surface_name(at).to_owned());
    let mut surfaces: Vec<_> = surfaces.collect();
    surfaces.dedup();
    DrawLabel {
        node: content.label(draw.node),
        material: draw.material.name.clone(),
        surfaces,
        topology: draw.mesh.topology(),
        uses_stencil: draw.state.uses_stencil(),
    }
}
