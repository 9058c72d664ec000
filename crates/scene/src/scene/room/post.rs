//! `room.post`: the room is drawn on a surface, and that on the output through a material.

use goldraster_base::Result;
use goldraster_base::suggest::suggest;

use super::merge::lay_under;
use crate::assets::gamemaker::Reference;
use crate::description::{Blend, Description, Material, Node, Sampler, State, Surface};
use crate::scene::file::{Data, Item, Tree};

/// As GameMaker calls it.
const SURFACE: &str = "application_surface";

/// `name` is a material's, or one of the project's shaders', or both.
pub(super) fn add(
    tree: &mut Tree,
    name: &str,
    shaders: &[Reference],
    sampler: Sampler,
) -> Result<()> {
    let top = tree.top();
    let at = top.at("room").at("post");
    top.forbid(&["passes"], "cannot go with `room.post`")?;
    let is_shader = shaders.iter().any(|shader| shader.name == name);
    // Uniforms with no shader are those of one that the project has lost.
    let is_whole = |it: &Item| it.get("uniforms").is_none() || it.get("shader").is_some();
    if !is_shader && !tree.root.find(&["materials", name]).is_some_and(is_whole) {
        let materials = top.at("materials").entries().map(|material| material.key);
        let names = shaders.iter().map(|shader| shader.name.as_str()).chain(materials);
        let error =
            at.error(format!("`{name}` is neither a material nor one of the project's shaders"));
        return Err(error.help(suggest(name, names.filter(|it| *it != name))));
    }
    let mut added = Description::default();
    let state = State { blend: Some(Blend::None), ..State::default() };
    added.materials.insert(name.into(), Material { state, ..Material::default() });
    added.surfaces.insert(SURFACE.into(), Surface { sampler, ..Surface::default() });
    let screen = Node {
        mesh: Some("screen".into()),
        material: Some(name.into()),
        texture: Some(SURFACE.into()),
        ..Node::default()
    };
    let origin = at.item.origin;
    let mut added = Item::of(&added, origin)?;
    let text = |text: &str| Data::Text(text.into());
    if let Some(surface) = added.get_mut("surfaces").and_then(|all| all.get_mut(SURFACE)) {
        for key in ["clear", "clear_depth", "format", "samples"] {
            if let Some(value) = tree.root.find(&["output", key]) {
                surface.get_or_insert(key, value.data.clone());
            }
        }
        surface.get_or_insert("clear", text("#000000"));
    }
    let root = &mut tree.root;
    lay_under(root, added);
    let material = root.get_mut("materials").and_then(|all| all.get_mut(name));
    if let Some(material) = material.filter(|it| is_shader && it.get("fragment").is_none()) {
        material.get_or_insert("program", text(name));
        material.get_or_insert("shader", text("glsl"));
    }
    for section in ["nodes", "presets"] {
        let all = root.get_mut(section).into_iter().flat_map(Item::children_mut);
        for node in all.filter(|node| node.get("mesh").is_some()) {
            node.get_or_insert("surface", text(SURFACE));
        }
    }
    if let Some(Item { data: Data::List(nodes), .. }) =
        root.get_or_insert("nodes", Data::List(Vec::new()))
    {
        nodes.push(Item::of(&screen, origin)?);
    }
    Ok(())
}
