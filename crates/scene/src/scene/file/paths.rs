//! The texts of a scene file that name other files.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use goldraster_base::files::{locate, parse_color, relative, resolved};

use super::item::{Data, Item};
use crate::scene::node::BUILT_IN_MESHES;

/// What the text of a key stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Meaning {
    File,
    /// Either file of a pair of shaders, or their name with no ending.
    Program,
    /// A declared texture or surface, or else a file.
    Texture,
    /// A declared or built-in mesh, or else a file.
    Mesh,
}

/// A text that names a file.
struct Mention<'a> {
    item: &'a Item,
    text: &'a str,
    meaning: Meaning,
}

/// Every path in a scene file, those of its presets and variants included.
pub struct Paths<'a> {
    mentions: Vec<Mention<'a>>,
    declared: HashSet<(Meaning, &'a str)>,
}

impl<'a> Paths<'a> {
    pub fn of(root: &'a Item) -> Self {
        let declared = BUILT_IN_MESHES.map(|(name, _)| (Meaning::Mesh, name)).into();
        let mut paths = Self { mentions: Vec::new(), declared };
        paths.visit(root, &mut Vec::new());
        paths.mentions.retain(|it| !paths.declared.contains(&(it.meaning, it.text)));
        paths
    }

    fn visit(&mut self, item: &'a Item, keys: &mut Vec<&'a str>) {
        if item.integers().is_some() {
            return;
        }
        let in_scene = match &keys[..] {
            ["variants", _, rest @ ..] => rest,
            all => all,
        };
        self.declared.extend(declaration(in_scene, item.as_text()));
        if let Some(text) = item.as_text() {
            let meaning = meaning(in_scene, text);
            self.mentions.extend(meaning.map(|meaning| Mention { item, text, meaning }));
        }
        let items = item.as_list().into_iter().flatten().map(|item| ("", item));
        for (key, child) in item.entries().chain(items) {
            keys.push(key);
            self.visit(child, keys);
            keys.pop();
        }
    }

    /// Each path that must change if the scene moves `from` one folder `to` another, with its new
    /// text.
    pub fn moved(&self, from: &Path, to: &Path) -> Vec<(&'a Item, String)> {
        let to = resolved(&Path::new(".").join(to));
        if resolved(&Path::new(".").join(from)) == to {
            return Vec::new();
        }
        let moved = |mention: &Mention<'a>| {
            // The file itself may be a link, whose neighbours are not those of its target.
            let file = Path::new(".").join(locate(&from.join(mention.text)));
            let text = relative(&resolved(file.parent()?).join(file.file_name()?), &to);
            let is_taken = self.declared.contains(&(mention.meaning, &text));
            Some((mention.item, if is_taken { format!("./{text}") } else { text }))
        };
        self.mentions.iter().filter(|it| !Path::new(it.text).has_root()).filter_map(moved).collect()
    }

    /// The files that they name, from `folder`.
    pub fn files(&self, folder: &Path) -> impl Iterator<Item = PathBuf> {
        self.mentions.iter().flat_map(move |mention| {
            let file = locate(&folder.join(mention.text));
            match mention.meaning {
                Meaning::Program => {
                    ["vsh", "fsh"].map(|it| locate(&file.with_extension(it))).into()
                }
                _ => vec![file],
            }
        })
    }
}

fn declaration<'a>(keys: &[&'a str], text: Option<&'a str>) -> Option<(Meaning, &'a str)> {
    match keys {
        ["textures" | "surfaces", name] => Some((Meaning::Texture, name)),
        ["surfaces", _, "depth"] => Some((Meaning::Texture, text?)),
        ["meshes", name] => Some((Meaning::Mesh, name)),
        _ => None,
    }
}

fn meaning(keys: &[&str], text: &str) -> Option<Meaning> {
    Some(match keys {
        ["room", "file"]
        | ["lighting", "probes" | "sky_map"]
        | ["textures", _, "file" | "faces", ..]
        | ["meshes", _, "file"]
        | ["meshes", _, "sprites", "file"]
        | ["materials", _, "vertex" | "fragment"] => Meaning::File,
        ["materials", _, "program"] => Meaning::Program,
        ["nodes" | "presets", _, "mesh"] | ["nodes" | "presets", _, "parts", _, "mesh"] => {
            Meaning::Mesh
        }
        [_, _, "uniforms", _, .., "from"] => return None,
        ["materials" | "nodes" | "presets", _, "uniforms", ..] if parse_color(text).is_none() => {
            Meaning::Texture
        }
        ["materials" | "nodes" | "presets", _, "texture"]
        | ["materials", _, "lightmap" | "normal_map" | "gloss_map" | "emission_map"]
        | ["materials", _, "terrain" | "water"]
        | ["materials", _, "lightmap_directions" | "shadow_mask"]
        | [
            "nodes" | "presets",
            _,
            "parts",
            _,
            "lightmap" | "lightmap_directions" | "shadow_mask",
        ] => Meaning::Texture,
        _ => return None,
    })
}

/// Makes the paths in `root` lead to the same files once it has moved `from` one folder `to`
/// another.
pub fn rebase(root: &mut Item, from: &Path, to: &Path) {
    fn replace(item: &mut Item, moved: &mut HashMap<*const Item, String>) {
        let new = moved.remove(&std::ptr::from_ref(item));
        match &mut item.data {
            Data::Text(text) => new.into_iter().for_each(|new| *text = new),
            Data::List(items) => items.iter_mut().for_each(|item| replace(item, moved)),
            Data::Table(table) => table.iter_mut().for_each(|(_, item)| replace(item, moved)),
            _ => {}
        }
    }
    let moved = Paths::of(root).moved(from, to).into_iter();
    let mut moved = moved.map(|(item, text)| (std::ptr::from_ref(item), text)).collect();
    replace(root, &mut moved);
}
