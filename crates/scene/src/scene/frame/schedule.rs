//! The passes of a frame: the file's own, or one for each render target in the order that they need.

use crate::scene::content::Content;
use crate::scene::pass::PassPlan;
use crate::scene::render_target::drawing_order;

/// What must be drawn to finish `render_target`. There is at least one, and the last draws on it.
pub fn passes_for(content: &Content, render_target: usize) -> Vec<PassPlan> {
    if content.passes.is_empty() {
        let order = drawing_order(&content.render_targets, [render_target])
            .unwrap_or_else(|_| vec![render_target]);
        return order
            .into_iter()
            .map(|render_target| PassPlan::of_render_target(render_target, None))
            .collect();
    }
    let last = content.passes.iter().rposition(|plan| plan.targets.contains(&render_target));
    let written = last.map_or(&[][..], |last| &content.passes[..=last]);
    // Every render target starts as its clear colour, whatever first samples it or draws over it.
    let is_needed_blank = |&blank: &usize| {
        let first = written.iter().find(|plan| involves(content, plan, blank));
        first.map_or(blank == render_target, |plan| !plan.clears || !plan.targets.contains(&blank))
    };
    let blanks = (0..content.render_targets.len()).filter(is_needed_blank);
    blanks
        .map(|blank| PassPlan::of_render_target(blank, Some(Vec::new())))
        .chain(written.to_vec())
        .collect()
}

/// The nodes that a pass draws, in order, hidden ones included.
pub fn nodes_of(content: &Content, plan: &PassPlan) -> Vec<usize> {
    let Some(named) = &plan.nodes else {
        let is_its = |&at: &usize| content.nodes[at].render_target == plan.targets[0];
        return (0..content.nodes.len()).filter(is_its).collect();
    };
    let spawned = content.level.nodes.iter().enumerate().skip(content.written);
    let spawned = spawned.take_while(|_| !plan.presets.is_empty()).filter(|(_, node)| {
        node.preset.as_ref().is_some_and(|preset| plan.presets.contains(preset))
    });
    named.iter().copied().chain(spawned.map(|(at, _)| at)).collect()
}

fn involves(content: &Content, plan: &PassPlan, render_target: usize) -> bool {
    let named = plan.nodes.iter().flatten().map(|&node| &content.nodes[node]);
    let looks = named.chain(plan.presets.iter().filter_map(|name| content.preset_looks.get(name)));
    let mut materials = looks.map(|look| &content.materials[look.material]);
    plan.targets.contains(&render_target)
        || materials.any(|material| material.surfaces().any(|at| at == render_target))
}
