//! `[[passes]]`.

use std::collections::{BTreeMap, BTreeSet};

use super::level::PresetLooks;
use super::{Reader, camera};
use crate::scene::canvas::{OUTPUT, surface_named};
use crate::scene::node::Node;
use crate::scene::passes::Step;
use crate::scene::syntax::{Table, Value};
use crate::scene::workload::too_many_draws;
use crate::{Error, Result, limits};

const KEYS: &[&str] = &["target", "nodes", "presets", "camera", "clear"];

/// What a pass can name.
struct Cast<'a> {
    nodes: &'a [Node],
    by_name: BTreeMap<&'a str, usize>,
    /// What a node spawned from each would draw, and the file's nodes that are made from it.
    presets: BTreeMap<&'a str, (Option<&'a Node>, Vec<usize>)>,
}

impl<'a> Cast<'a> {
    fn new(root: Table<'a>, nodes: &'a [Node], presets: &'a PresetLooks) -> Result<Self> {
        let named =
            nodes.iter().enumerate().filter_map(|(at, node)| Some((node.name.as_deref()?, at)));
        let presets =
            presets.iter().map(|(table, look)| (table.value.key, (look.as_ref().ok(), Vec::new())));
        let mut cast = Self { nodes, by_name: named.collect(), presets: presets.collect() };
        for (at, node) in root.read("nodes", Value::items)?.into_iter().flatten().enumerate() {
            let preset = node.table("a node")?.read("preset", Value::text)?;
            if let Some((_, made)) = preset.and_then(|name| cast.presets.get_mut(name)) {
                made.push(at);
            }
        }
        Ok(cast)
    }
}

impl Reader<'_> {
    pub(super) fn passes(
        &self,
        root: Table,
        nodes: &[Node],
        presets: &PresetLooks,
    ) -> Result<Vec<Step>> {
        let Some(list) = root.get("passes") else { return Ok(Vec::new()) };
        if !list.is_list() {
            return Err(list.must_be("a list of tables").help("start each pass with [[passes]]"));
        }
        if list.length() > Some(limits::PASSES) {
            return Err(list.error(format!("a scene can have at most {} passes", limits::PASSES)));
        }
        let (cast, mut draws) = (Cast::new(root, nodes, presets)?, 0);
        list.list(|value| {
            let step = self.pass(value.table("a pass")?.only(KEYS)?, &cast)?;
            draws += step.nodes.as_ref().map_or(0, Vec::len);
            (draws <= limits::DRAWS).then_some(step).ok_or_else(|| value.blame(too_many_draws()))
        })
    }

    fn pass(&self, table: Table, cast: &Cast) -> Result<Step> {
        let targets = table.read("target", |names| self.targets(names))?.unwrap_or(vec![OUTPUT]);
        let drawn = |name: Value, at: usize| {
            self.refuse_feedback(name, &cast.nodes[at], &targets).map(|()| at)
        };
        let node = |name: Value| drawn(name, *name.look_up(&cast.by_name, "node")?);
        let mut nodes = table.read("nodes", |names| names.list(node))?.unwrap_or_default();
        let (mut presets, mut users) = (BTreeSet::new(), BTreeSet::new());
        for name in table.read("presets", Value::items)?.into_iter().flatten() {
            let (look, made) = name.look_up(&cast.presets, "preset")?;
            if presets.insert(name.text()?.to_owned()) {
                look.iter().try_for_each(|look| self.refuse_feedback(name, look, &targets))?;
                made.iter().try_for_each(|&at| drawn(name, at).map(|at| _ = users.insert(at)))?;
            }
        }
        nodes.iter().for_each(|named| _ = users.remove(named));
        nodes.extend(users);
        Ok(Step {
            nodes: Some(nodes),
            presets,
            lens: table.read("camera", camera::lens)?,
            clears: table.read("clear", Value::flag)?.unwrap_or(true),
            targets,
        })
    }

    fn targets(&self, value: Value) -> Result<Vec<usize>> {
        let names = if value.is_list() { value.list(Ok)? } else { vec![value] };
        if !(1..=limits::COLOR_TARGETS).contains(&names.len()) {
            return Err(value.mismatch(&format!("1 to {} surfaces", limits::COLOR_TARGETS)));
        }
        let mut targets = Vec::new();
        for name in names {
            let index =
                surface_named(&self.canvases, name.text()?).map_err(|error| name.blame(error))?;
            let (canvas, first) =
                (&self.canvases[index], &self.canvases[*targets.first().unwrap_or(&index)]);
            if targets.contains(&index) {
                return Err(
                    name.error(format!("`{}` is a target of this pass already", canvas.name))
                );
            }
            let [own, wanted] =
                [canvas, first].map(|it| (it.written_size, it.follows_output, it.samples));
            if own != wanted {
                let message =
                    format!("`{}` and `{}` cannot be drawn together", first.name, canvas.name);
                return Err(name
                    .error(message)
                    .help("give them the same `size` and `samples` keys"));
            }
            targets.push(index);
        }
        Ok(targets)
    }

    fn refuse_feedback(&self, name: Value, node: &Node, targets: &[usize]) -> Result<()> {
        let Some(own) = self.materials[node.material].surfaces().find(|at| targets.contains(at))
        else {
            return Ok(());
        };
        let message =
            format!("this node samples `{}`, which its pass draws on", self.canvases[own].name);
        Err(name.error(message).help("draw on a second surface, and let the two take turns"))
    }
}

/// What the passes leave out, which is most likely a slip.
pub fn warnings(root: Table, passes: &[Step], nodes: &[Node]) -> Vec<Error> {
    let drawn: BTreeSet<_> = passes.iter().flat_map(|step| step.nodes.iter().flatten()).collect();
    let is_left_out = |(at, node): &(usize, &Node)| node.mesh.is_some() && !drawn.contains(at);
    let left_out = nodes.iter().enumerate().find(is_left_out).map(|(at, node)| {
        let name = node.name.as_ref().map_or(at.to_string(), |name| format!("`{name}`"));
        let warning = root.error_at("passes", format!("no pass draws node {name}"));
        warning.help("with [[passes]], only the nodes that they name are drawn")
    });
    let no_output = passes.iter().all(|step| step.targets != [OUTPUT]).then(|| {
        root.error_at("passes", "no pass draws on the output").help("add one without a `target`")
    });
    let named: BTreeSet<_> = passes.iter().flat_map(|step| &step.presets).map(|it| &**it).collect();
    let tables = root.get("nodes").and_then(|list| list.items().ok()).into_iter().flatten();
    let inventories =
        tables.filter_map(|node| node.table("").ok()?.get("inventory")?.table("").ok());
    let unseen =
        inventories.flat_map(Table::values).find(|item| !named.contains(item.key)).map(|item| {
            item.error(format!("no pass would draw a `{}` that is spilled", item.key))
                .help(format!("give a pass `presets = [\"{}\"]`", item.key))
        });
    left_out.into_iter().chain(no_output).chain(unseen).collect()
}
