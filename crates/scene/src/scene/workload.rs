//! The limits on a frame. Passes repeat nodes and nodes repeat models, so each of those can be
//! within its own limit while their product is not.

use super::Scene;
use super::draws::DrawList;
use super::material::Shader;
use super::passes::Step;
use crate::{Error, Result, limits};

impl Scene {
    /// The nodes of each pass, unless the passes are too much for one frame.
    pub(super) fn nodes_within_limits(&self, steps: &[Step]) -> Result<Vec<Vec<usize>>> {
        let targets = steps.iter().flat_map(|step| &step.targets);
        let bytes: u64 = targets.map(|&at| self.canvases[at].bytes(self.output_size)).sum();
        if bytes > limits::FRAME_TARGET_BYTES {
            let (needed, most) = (bytes.div_ceil(1 << 30), limits::FRAME_TARGET_BYTES >> 30);
            let message =
                format!("the passes draw on {needed} GiB of targets, and the limit is {most}");
            return Err(
                Error::new(message).help("use fewer passes, smaller sizes or fewer samples")
            );
        }
        let parts = |&at: &usize| {
            let node = &self.nodes[at];
            self.assets.placed.parts(node, node.world).map_or(1, <[_]>::len)
        };
        let mut draws = 0;
        let counted = |step| {
            let nodes = self.nodes_of(step);
            draws += nodes.iter().map(parts).sum::<usize>();
            (draws <= limits::DRAWS).then_some(nodes).ok_or_else(too_many_draws)
        };
        steps.iter().map(counted).collect()
    }
}

pub(super) fn too_many_draws() -> Error {
    Error::new(format!("a frame can have at most {} draws", limits::DRAWS))
        .help("each node, or part of its model, is a draw in each of its passes")
}

/// Refuses draws that hold too much together.
pub(super) fn check_draws(lists: &[DrawList]) -> Result<()> {
    let (mut primitives, mut numbers) = (0, 0);
    for draw in lists.iter().flat_map(|list| &list.draws) {
        primitives += draw.mesh.primitives().len();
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
