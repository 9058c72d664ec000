//! The limits on a frame. Passes repeat nodes and nodes repeat models, so each of those can be
//! within its own limit while their product is not.

use goldraster_base::{Error, Result, limits};

use super::draws::DrawList;
use super::schedule::nodes_of;
use crate::scene::content::Content;
use crate::scene::material::Shader;
use crate::scene::pass::PassPlan;

/// The nodes of each pass, unless the passes are too much for one frame.
pub fn nodes_within_limits(content: &Content, plans: &[PassPlan]) -> Result<Vec<Vec<usize>>> {
    let targets = plans.iter().flat_map(|plan| &plan.targets);
    let bytes: u64 = targets.map(|&at| content.render_targets[at].bytes(content.output_size)).sum();
    if bytes > limits::FRAME_TARGET_BYTES {
        let needed = bytes.div_ceil(1 << 30);
        let most = limits::FRAME_TARGET_BYTES >> 30;
        let message =
            format!("the passes draw on {needed} GiB of targets, and the limit is {most}");
        return Err(Error::new(message).help("use fewer passes, smaller sizes or fewer samples"));
    }
    let parts = |&at: &usize| {
        let node = &content.nodes[at];
        content.assets.placed.parts(node, node.world).map_or(1, <[_]>::len)
    };
    let mut draws = 0;
    let counted = |plan| {
        let nodes = nodes_of(content, plan);
        draws += nodes.iter().map(parts).sum::<usize>();
        (draws <= limits::DRAWS).then_some(nodes).ok_or_else(too_many_draws)
    };
    plans.iter().map(counted).collect()
}

pub fn too_many_draws() -> Error {
    Error::new(format!("a frame can have at most {} draws", limits::DRAWS))
        .help("each node, or part of its model, is a draw in each of its passes")
}

/// Refuses draws that hold too much together.
pub(super) fn check_draws(lists: &[DrawList]) -> Result<()> {
    let mut primitives = 0;
    let mut numbers = 0;
    for draw in lists.iter().flat_map(|list| &list.draws) {
        primitives += draw.mesh.primitive_count();
        if let Shader::Glsl(custom) = &draw.material.shader {
            numbers += custom.program.layout().words();
        }
    }
    let totals = [
        (primitives, limits::FRAME_PRIMITIVES, "triangles, lines and points"),
        (numbers, limits::FRAME_UNIFORM_NUMBERS, "numbers in their uniforms"),
    ];
    let Some((count, most, what)) = totals.into_iter().find(|(count, most, _)| count > most) else {
        return Ok(());
    };
    Err(Error::new(format!("the frame's draws have {count} {what}, and the limit is {most}")))
}
