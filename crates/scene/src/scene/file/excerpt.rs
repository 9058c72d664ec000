//! The part of a scene that one variant can break. Loading only that, for each of many variants,
//! takes time in proportion to the variants and not to their product with the scene.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use goldraster_base::files::parse_color;

use super::item::{Data, Entries, Item, Origin};
use super::setting::Setting;
use super::variants;

/// What nodes, and each other, know by name.
const DECLARED: [&str; 5] = ["textures", "meshes", "materials", "presets", "objects"];

/// What an excerpt has all of.
const SHARED: [&str; 6] = ["format", "output", "camera", "lighting", "surfaces", "level"];

/// A scene that loads, from which excerpts are cut.
pub struct Source<'a> {
    root: &'a Item,
    nodes: &'a [Item],
    numbers: HashMap<&'a str, usize>,
    /// How many more lights it could have.
    spare_lights: usize,
}

/// Nodes and declarations, with all that they name.
#[derive(Default)]
struct Selection<'a> {
    nodes: BTreeSet<usize>,
    declared: BTreeMap<&'static str, Entries>,
    names: BTreeSet<&'a str>,
}

impl<'a> Source<'a> {
    pub fn new(root: &'a Item, spare_lights: usize) -> Self {
        let nodes = root.get("nodes").and_then(Item::as_list).unwrap_or_default();
        let named =
            |(number, node): (usize, &'a Item)| Some((node.get("name")?.as_text()?, number));
        let numbers = nodes.iter().enumerate().filter_map(named).collect();
        Self { root, nodes, numbers, spare_lights }
    }

    /// A scene that loads under the variant only if the whole does. `None` if the variant changes
    /// something that the rest of the scene may depend on.
    pub fn excerpt(&self, name: &str) -> Option<Item> {
        let mut variant = self.root.find(&["variants", name])?.clone();
        let settings = variants::flattened(&variant);
        // A room's nodes are not in the file.
        if self.root.get("room").is_some()
            || settings.len() > self.spare_lights
            || !settings.iter().all(|it| self.is_local(it))
        {
            return None;
        }
        let written = self.root.find(&["variants", name])?;
        let changed = |section| written.get(section).into_iter().flat_map(Item::entries);
        let mut pending: Vec<_> = changed("materials").map(|(name, _)| name).collect();
        let mut kept = Selection::default();
        for (key, _) in changed("nodes") {
            let number = self.number(key)?;
            kept.nodes.insert(number);
            self.nodes[number].names(&mut pending);
        }
        let shared = SHARED.into_iter().filter_map(|key| Some((key, self.root.get(key)?)));
        shared.clone().map(|(_, item)| item).chain([written]).for_each(|it| it.names(&mut pending));
        self.follow(pending, &mut kept);

        if let Some(Data::Table(changes)) = variant.get_mut("nodes").map(|it| &mut it.data) {
            **changes = self.renumbered(changes, &kept.nodes)?;
        }
        let nodes = kept.nodes.iter().map(|&number| self.nodes[number].clone()).collect();
        let mut root: Entries = shared.map(|(key, item)| (key.into(), item.clone())).collect();
        root.extend(kept.declared.into_iter().map(|(section, all)| (section.into(), table(all))));
        root.insert("nodes".into(), Item::new(Data::List(nodes), Origin::Built));
        root.insert("variants".into(), table([(name.into(), variant)].into_iter().collect()));
        Some(table(root))
    }

    /// Whether a setting can be wrong only together with what it changes, and what that names.
    fn is_local(&self, Setting { path, value }: &Setting) -> bool {
        let mut names = Vec::new();
        value.iter().for_each(|value| value.names(&mut names));
        let names_nothing = names.iter().all(|text| parse_color(text).is_some());
        let keys: Vec<_> = path.iter().map(|key| key.text.as_str()).collect();
        let has = |path: &[&str]| self.root.find(path).is_some();
        match keys[..] {
            ["camera" | "lighting", ..] => true,
            // The frame's limits count the output once for each pass.
            ["output", ..] => !has(&["passes"]),
            // Others link to a node, and a sampled surface could close a cycle.
            ["nodes", _, "name" | "static" | "mesh" | "surface" | "preset"] => false,
            ["nodes", _, "material"] => !has(&["surfaces"]),
            ["nodes", _, _, ..] => names_nothing,
            ["materials", name, _, ..] => names_nothing && has(&["materials", name]),
            _ => false,
        }
    }

    /// Adds whatever has one of these names, and what that names in turn.
    fn follow(&self, mut pending: Vec<&'a str>, kept: &mut Selection<'a>) {
        while let Some(name) = pending.pop() {
            if !kept.names.insert(name) {
                continue;
            }
            if let Some(&number) = self.numbers.get(name) {
                kept.nodes.insert(number);
                self.nodes[number].names(&mut pending);
            }
            for section in DECLARED {
                if let Some(item) = self.root.find(&[section, name]) {
                    kept.declared.entry(section).or_default().insert(name.into(), item.clone());
                    item.names(&mut pending);
                }
            }
        }
    }

    fn number(&self, key: &str) -> Option<usize> {
        let numbered = key.parse().ok().filter(|&number| number < self.nodes.len());
        self.numbers.get(key).copied().or(numbered)
    }

    /// A variant's changes to nodes, by their numbers among those that are `kept`.
    fn renumbered(&self, changes: &Entries, kept: &BTreeSet<usize>) -> Option<Entries> {
        let kept: Vec<_> = kept.iter().copied().collect();
        let mut renumbered = Entries::new();
        for (key, change) in changes {
            let key = kept.binary_search(&self.number(key)?).ok()?.to_string();
            let is_a_name = self.numbers.contains_key(key.as_str());
            if is_a_name || renumbered.insert(key, change.clone()).is_some() {
                return None;
            }
        }
        Some(renumbered)
    }
}

fn table(entries: Entries) -> Item {
    Item::new(Data::Table(entries.into()), Origin::Built)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_excerpt_has_what_its_variant_changes_and_what_that_names() {
        let root = Item::parse(
            "nodes = [{ name = 'a' }, { name = 'b', material = 'm', links = ['d'] }, {}, { name = 'd' }]
            textures = { t.file = 't.png', u.file = 'u.png' }
            materials = { m.texture = 't', n.texture = 'u' }
            [variants]
            near.camera.fov = 20
            moved.nodes = { b.position = [1, 0, 0], 2.color = '#ff0000' }
            fixed.nodes.d.static = true
            shaded.materials.m.shader = 'lit'",
        )
        .unwrap();
        let source = Source::new(&root, 10);
        let count = |excerpt: &Item, key| excerpt.get(key).map_or(0, |it| it.children().count());
        let counts = |variant| {
            let excerpt = source.excerpt(variant)?;
            Some(["nodes", "materials", "textures"].map(|key| count(&excerpt, key)))
        };
        assert_eq!(counts("near"), Some([0, 0, 0]));
        assert_eq!(counts("moved"), Some([3, 1, 1]));
        assert_eq!([counts("fixed"), counts("shaded")], [None, None]);
    }
}
