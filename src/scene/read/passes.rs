//! `[[passes]]`.

use std::collections::{BTreeMap, BTreeSet};

use super::{Reader, camera};
use crate::scene::canvas::{OUTPUT, surface_named};
use crate::scene::node::Node;
use crate::scene::passes::Step;
use crate::scene::syntax::{Table, Value, suggest};
use crate::{Error, Result, limits};

const KEYS: &[&str] = &["target", "nodes", "camera", "clear"];

impl Reader<'_> {
    pub(super) fn passes(&self, list: Value, nodes: &[Node]) -> Result<Vec<Step>> {
        if !list.is_list() {
            return Err(list.must_be("a list of tables").help("start each pass with [[passes]]"));
        }
        if list.length() > Some(limits::PASSES) {
            return Err(list.error(format!("a scene can have at most {} passes", limits::PASSES)));
        }
        let named =
            nodes.iter().enumerate().filter_map(|(at, node)| Some((node.name.as_deref()?, at)));
        let named: BTreeMap<_, _> = named.collect();
        list.list(|value| {
            let table = value.table("a pass")?.only(KEYS)?;
            let targets =
                table.read("target", |names| self.targets(names))?.unwrap_or(vec![OUTPUT]);
            let node = |name: Value| {
                let text = name.text()?;
                let &at = named.get(text).ok_or_else(|| {
                    name.error(format!("no node is named `{text}`"))
                        .help(suggest(text, named.keys().copied()))
                })?;
                self.refuse_feedback(name, &nodes[at], &targets).map(|()| at)
            };
            Ok(Step {
                nodes: Some(table.read("nodes", |names| names.list(node))?.unwrap_or_default()),
                lens: table.read("camera", camera::lens)?,
                clears: table.read("clear", Value::flag)?.unwrap_or(true),
                targets,
            })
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
    left_out.into_iter().chain(no_output).collect()
}
