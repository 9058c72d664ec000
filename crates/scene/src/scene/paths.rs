//! The texts of a scene file that name other files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use toml::de::DeValue;

use super::syntax::Item;
use crate::assets::{locate, parse_color, relative, resolved};

const BUILT_IN_MESHES: [&str; 4] = ["quad", "cube", "sphere", "screen"];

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
pub(super) struct Mention<'a> {
    pub item: &'a Item<'a>,
    text: &'a str,
    meaning: Meaning,
}

/// Every path in a scene file, those of its presets and variants included.
pub(super) struct Paths<'a> {
    pub mentions: Vec<Mention<'a>>,
    declared: HashSet<(Meaning, &'a str)>,
}

impl<'a> Paths<'a> {
    pub fn of(root: &'a Item<'a>) -> Self {
        let declared = BUILT_IN_MESHES.map(|name| (Meaning::Mesh, name)).into();
        let mut paths = Self { mentions: Vec::new(), declared };
        paths.visit(root, &mut Vec::new());
        paths.mentions.retain(|it| !paths.declared.contains(&(it.meaning, it.text)));
        paths
    }

    fn visit(&mut self, item: &'a Item<'a>, keys: &mut Vec<&'a str>) {
        let in_scene = match &keys[..] {
            ["variants", _, rest @ ..] => rest,
            all => all,
        };
        let text = item.get_ref().as_str();
        self.declared.extend(declaration(in_scene, text));
        if let Some(text) = text {
            let meaning = meaning(in_scene, text);
            self.mentions.extend(meaning.map(|meaning| Mention { item, text, meaning }));
        }
        let mut descend = |key, child| {
            keys.push(key);
            self.visit(child, keys);
            keys.pop();
        };
        match item.get_ref() {
            DeValue::Table(table) => table.iter().for_each(|(key, it)| descend(key.get_ref(), it)),
            DeValue::Array(items) => items.iter().for_each(|item| descend("", item)),
            _ => {}
        }
    }

    /// The text that names the same file from `folder`, unless the old one does.
    pub fn moved(&self, mention: &Mention, scene: &Path, folder: &Path) -> Option<String> {
        if Path::new(mention.text).has_root() {
            return None;
        }
        // The file itself may be a link, whose neighbours are not those of its target.
        let file = locate(&scene.with_file_name(mention.text));
        let file = resolved(file.parent()?).join(file.file_name()?);
        let text = relative(&file, &resolved(folder));
        let is_taken = self.declared.contains(&(mention.meaning, &text));
        Some(if is_taken { format!("./{text}") } else { text })
    }
}

impl Mention<'_> {
    /// What it names, if it is written in the file `scene`.
    pub fn files(&self, scene: &Path) -> Vec<PathBuf> {
        let file = locate(&scene.with_file_name(self.text));
        match self.meaning {
            Meaning::Program => ["vsh", "fsh"].map(|end| locate(&file.with_extension(end))).into(),
            _ => vec![file],
        }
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
        ["lighting", "probes"]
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
        | ["nodes" | "presets", _, "parts", _, "lightmap"] => Meaning::Texture,
        _ => return None,
    })
}
