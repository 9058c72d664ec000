//! `[room]`: a scene that starts from a GameMaker room, which is read from its project each time.
//! What is left is a plain scene, whose paths lead into the project.

mod merge;
mod post;

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

use goldraster_base::files::{locate, resolved};
use goldraster_base::suggest::suggest;
use goldraster_base::{Error, Result};

use super::file::overrides::{self, Setting};
use super::file::{Data, Item, Place, Tree};
use super::read::{self, outdated};
use crate::assets::gamemaker::{Project, Reference, Shader};
use crate::description::Room;
use crate::room::{Stock, Store, describe_room};

/// Whether a setting changes which room is read, or how.
pub(super) fn is_its_setting(setting: &Setting) -> bool {
    setting.path.first().is_some_and(|key| key.text == "room")
}

/// Lays the room's keys under the tree's, and the `settings` over both. Gives the warnings.
pub(super) fn fill_in(
    tree: &mut Tree,
    settings: Vec<Setting>,
    files: &mut Vec<PathBuf>,
) -> Result<Vec<Error>> {
    read::check_format(tree)?;
    let at = tree.top().at("room");
    let keys = read::room(at)?;
    let file = at.name("file", &keys.file).path()?;
    files.push(file.clone());
    let (project, path) = Project::around(&file).map_err(|error| blame(at, error))?;
    if !path.to_lowercase().ends_with(".yy") {
        return Err(at.at("file").must_be("a room's .yy, which is in the folder `rooms`"));
    }
    let name = file.file_stem().unwrap_or_default().to_string_lossy().into();
    let mut stock = Stock::new(&project, Store::Project(resolved(&tree.document.folder)));
    let filled = fill_from(tree, settings, &keys, Reference { name, path }, &mut stock);
    let mut seen: HashSet<_> = files.iter().cloned().collect();
    files.extend(project.take_files().into_iter().filter(|file| seen.insert(file.clone())));
    filled.map(|()| stock.warnings)
}

fn fill_from(
    tree: &mut Tree,
    settings: Vec<Setting>,
    keys: &Room,
    room: Reference,
    stock: &mut Stock,
) -> Result<()> {
    let at = tree.top().at("room");
    add_named_sprites(&tree.root, &settings, stock);
    let view = keys.view.unwrap_or_default();
    let (scene, left_out) = (stock.project.room(&room.path, &mut stock.warnings))
        .and_then(|read| describe_room(&room.name, &read, view, stock))
        .map_err(|error| blame(at, error))?;
    if !left_out.is_empty() && keys.quiet != Some(true) {
        let things: String = left_out.iter().map(|thing| format!("\n- {thing}")).collect();
        let warning = Error::new(format!("the room `{}` is drawn without:{things}", room.name));
        stock.warnings.push(tree.document.whole(warning).help("`room.quiet = true` hides this"));
    }
    let own = Item::of(&scene, at.at("file").item.origin)?;
    stock.warnings.extend(merge::check(tree, &own)?);
    merge::lay_under(&mut tree.root, own);
    // Also before the overrides, so that one which changes the shader drops the old one's keys.
    imply_glsl(&mut tree.root);
    overrides::apply(tree, settings, outdated)?;
    imply_glsl(&mut tree.root);
    let shaders = stock.list("shaders");
    if let Some(name) = &keys.post {
        post::add(tree, name, &shaders, stock.sampler(false))?;
    }
    find_shaders(tree, &shaders, stock)?;
    tree.root.remove("room");
    Ok(())
}

/// A mistake in one of the project's files is shown in its own text, and any other in the scene's.
fn blame(room: Place, error: Error) -> Error {
    if error.line().is_some() { error } else { room.at("file").blame(error) }
}

/// Any of the project's sprites is a texture if the scene names it. One that a material names
/// repeats, as a shader or a track would have it.
fn add_named_sprites(root: &Item, settings: &[Setting], stock: &mut Stock) {
    let written = root.entries().filter(|(key, _)| *key != "room");
    let set = settings.iter().filter_map(|it| Some((&*it.path.first()?.text, it.value.as_ref()?)));
    let mut named = BTreeSet::new();
    for (section, item) in written.chain(set) {
        let mut names = Vec::new();
        item.names(&mut names);
        named.extend(names.into_iter().map(|name| (name, section == "materials")));
    }
    for sprite in stock.list("sprites") {
        let name = sprite.name.as_str();
        let repeats = named.contains(&(name, true));
        if (repeats || named.contains(&(name, false))) && root.find(&["surfaces", name]).is_none() {
            stock.add_extra(&sprite, repeats);
        }
    }
}

/// A material that names a shader need not say that it is `glsl`.
fn imply_glsl(root: &mut Item) {
    for material in root.get_mut("materials").into_iter().flat_map(Item::children_mut) {
        if material.get("program").or(material.get("fragment")).is_some() {
            material.get_or_insert("shader", Data::Text("glsl".into()));
        }
    }
}

/// Gives each `program` that is the name of one of the project's shaders that shader's file.
fn find_shaders(tree: &mut Tree, shaders: &[Reference], stock: &Stock) -> Result<()> {
    let document = tree.document;
    for material in tree.root.get_mut("materials").into_iter().flat_map(Item::children_mut) {
        let Some(program) = material.get_mut("program") else { continue };
        let Some(name) = program.as_text().filter(|it| !it.contains(['/', '\\', '.'])) else {
            continue;
        };
        let file = match shaders.iter().find(|shader| shader.name == name) {
            Some(shader) => shader_file(shader, stock),
            None if locate(&document.folder.join(format!("{name}.fsh"))).exists() => continue,
            None => Err(Error::new(format!("the project has no shader `{name}`"))
                .help(suggest(name, shaders.iter().map(|shader| shader.name.as_str())))),
        };
        program.data = Data::Text(file.map_err(|error| document.blame(error, program.origin))?);
    }
    Ok(())
}

fn shader_file(shader: &Reference, stock: &Stock) -> Result<String> {
    match stock.project.load::<Shader>(&shader.path)?.is_glsl() {
        true => stock.way_to(&shader.beside(&format!("{}.fsh", shader.name))),
        false => Err(Error::new(format!("the shader `{}` is not GLSL", shader.name))),
    }
}
