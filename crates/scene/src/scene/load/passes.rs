//! `[[passes]]`.

use std::collections::{BTreeMap, BTreeSet};

use goldraster_base::{Error, Result, limits};

use super::library::Library;
use super::nodes::Cast;
use crate::description::Pass;
use crate::scene::file::{Name, Place};
use crate::scene::frame::too_many_draws;
use crate::scene::node::Node;
use crate::scene::pass::PassPlan;
use crate::scene::render_target::{OUTPUT, RenderTarget, surface_named};

/// What a pass can name.
struct Nameable<'a> {
    cast: &'a Cast<'a>,
    library: &'a Library<'a>,
    nodes: BTreeMap<&'a str, usize>,
    presets: BTreeMap<&'a str, Users<'a>>,
}

/// Those of a preset.
struct Users<'a> {
    /// What a node that is spawned from it would draw.
    spawned: Option<&'a Node>,
    written: Vec<usize>,
}

pub fn load(passes: &[Pass], top: Place, cast: &Cast, library: &Library) -> Result<Vec<PassPlan>> {
    if passes.is_empty() {
        return Ok(Vec::new());
    }
    let mut index = Nameable { cast, library, nodes: BTreeMap::new(), presets: BTreeMap::new() };
    for preset in &cast.presets {
        let spawned = preset.alone.as_ref().ok().map(|member| &member.look);
        index.presets.insert(preset.at.key, Users { spawned, written: Vec::new() });
    }
    for (number, node) in cast.nodes.iter().enumerate() {
        index.nodes.extend(node.keys.name.as_deref().map(|name| (name, number)));
        if let Some(users) = node.keys.preset.as_deref().and_then(|it| index.presets.get_mut(it)) {
            users.written.push(number);
        }
    }
    let mut draws = 0;
    let plan = |(pass, at): (&Pass, Place)| {
        let plan = index.plan(pass, at)?;
        draws += plan.nodes.as_ref().map_or(0, Vec::len);
        (draws <= limits::DRAWS).then_some(plan).ok_or_else(|| at.blame(too_many_draws()))
    };
    passes.iter().zip(top.at("passes").items()).map(plan).collect()
}

impl Nameable<'_> {
    fn plan(&self, pass: &Pass, at: Place) -> Result<PassPlan> {
        let targets = targets(at.names("target", &pass.target), &self.library.render_targets)?;
        let check = |name: Name, node: &Node| self.refuse_feedback(name, node, &targets);
        let mut nodes = Vec::new();
        for name in at.names("nodes", &pass.nodes) {
            let number = *name.look_up(&self.nodes, "node")?;
            check(name, &self.cast.nodes[number].look)?;
            nodes.push(number);
        }
        let mut presets = BTreeSet::new();
        let mut others = BTreeSet::<usize>::new();
        for name in at.names("presets", &pass.presets) {
            let Users { spawned, written } = name.look_up(&self.presets, "preset")?;
            if presets.insert(name.text.to_owned()) {
                let looks = written.iter().map(|&number| &self.cast.nodes[number].look);
                spawned.iter().copied().chain(looks).try_for_each(|look| check(name, look))?;
                others.extend(written);
            }
        }
        nodes.iter().for_each(|named| _ = others.remove(named));
        nodes.extend(others);
        let clears = pass.clear.unwrap_or(true);
        Ok(PassPlan { targets, nodes: Some(nodes), presets, camera: pass.camera, clears })
    }

    fn refuse_feedback(&self, name: Name, node: &Node, targets: &[usize]) -> Result<()> {
        let mut sampled = self.library.materials.all[node.material].surfaces();
        let Some(own) = sampled.find(|surface| targets.contains(surface)) else { return Ok(()) };
        let own = &self.library.render_targets[own].name;
        let error = name.at.error(format!("this node samples `{own}`, which its pass draws on"));
        Err(error.help("draw on a second surface, and let the two take turns"))
    }
}

fn targets<'a>(
    names: impl Iterator<Item = Name<'a>>,
    render_targets: &[RenderTarget],
) -> Result<Vec<usize>> {
    let mut targets = Vec::new();
    for Name { text, at } in names {
        let index = surface_named(render_targets, text).map_err(|error| at.blame(error))?;
        if targets.contains(&index) {
            return Err(at.error(format!("`{text}` is a target of this pass already")));
        }
        let first = &render_targets[*targets.first().unwrap_or(&index)];
        let shape = |it: &RenderTarget| (it.written_size, it.follows_output, it.samples);
        if shape(&render_targets[index]) != shape(first) {
            let error = at.error(format!("`{}` and `{text}` cannot be drawn together", first.name));
            return Err(error.help("give them the same `size` and `samples` keys"));
        }
        targets.push(index);
    }
    Ok(if targets.is_empty() { vec![OUTPUT] } else { targets })
}

/// What the passes leave out, which is most likely a slip.
pub fn warnings(top: Place, passes: &[PassPlan], cast: &Cast) -> Vec<Error> {
    let list = top.at("passes");
    let drawn: BTreeSet<_> = passes.iter().flat_map(|plan| plan.nodes.iter().flatten()).collect();
    let is_left_out = |node: &usize| cast.nodes[*node].look.mesh.is_some() && !drawn.contains(node);
    let left_out = (0..cast.nodes.len()).find(is_left_out).map(|node| {
        let name = cast.nodes[node].keys.name.as_ref();
        let name = name.map_or(node.to_string(), |name| format!("`{name}`"));
        let warning = list.key_error(format!("no pass draws node {name}"));
        warning.help("with [[passes]], only the nodes that they name are drawn")
    });
    let no_output = passes
        .iter()
        .all(|plan| plan.targets != [OUTPUT])
        .then(|| list.key_error("no pass draws on the output").help("add one without a `target`"));
    let named: BTreeSet<_> = passes.iter().flat_map(|plan| &plan.presets).map(|it| &**it).collect();
    let unseen = cast.carried().find(|item| !named.contains(item.key)).map(|item| {
        item.error(format!("no pass would draw a `{}` that is spilled", item.key))
            .help(format!("give a pass `presets = [\"{}\"]`", item.key))
    });
    left_out.into_iter().chain(no_output).chain(unseen).collect()
}
