//! A GameMaker room as a scene, or all of a project's, with their pictures and shaders.

use std::path::Path;

use goldraster_base::{Error, Result, limits};

use super::folder::Folder;
use super::imported::{Imported, SCENE};
use crate::assets::Names;
use crate::assets::gamemaker::{Project, Reference, Shader};
use crate::description::Description;
use crate::room::{RoomView, Stock, Store, describe_room};

/// What to import.
pub(super) struct Rooms<'a> {
    pub source: &'a Path,
    /// Whether that is a project, or one room.
    pub is_project: bool,
    pub view: RoomView,
    pub sprites: &'a [String],
}

pub(super) fn import(rooms: Rooms, folder: &mut Folder, imported: &mut Imported) -> Result<()> {
    let Rooms { source, is_project, view, sprites } = rooms;
    let (project, path) = Project::around(source)?;
    folder.spare(&project.root);
    let name = source.file_stem().unwrap_or_default().to_string_lossy().into();
    let rooms = if is_project { project.list("rooms")? } else { vec![Reference { name, path }] };
    let mut stock = Stock::new(&project, Store::Copies(if is_project { "../" } else { "" }));
    stock.add_extras(sprites)?;
    copy_shaders(&mut stock, imported);
    let mut names = Names::default();
    for Reference { name, path } in rooms {
        if !project.file(&path).is_ok_and(|file| file.is_file()) {
            stock
                .warnings
                .push(Error::new(format!("the room `{name}` is not in the project's folder")));
            continue;
        }
        let room = project.room(&path, &mut stock.warnings)?;
        let (text, left_out) = describe_room(&name, &room, view, &mut stock)
            .and_then(|(scene, left_out)| Ok((text_of(&scene)?, left_out)))
            .map_err(|error| error.in_file(project.root.join(&path)))?;
        let file =
            if is_project { format!("{}/{SCENE}", names.unique(&name)) } else { SCENE.into() };
        imported.scenes.push(folder.add(file, text));
        imported.left_out.extend(left_out.iter().map(|thing| format!("{name}: {thing}")));
    }
    for (name, bytes) in stock.copies {
        folder.add(name, bytes);
    }
    imported.warnings = stock.warnings;
    match imported.scenes.is_empty() {
        true => Err(Error::new("the project has no rooms").in_file(source)),
        false => Ok(()),
    }
}

fn text_of(scene: &Description) -> Result<String> {
    let text = scene.to_toml()?;
    match (text.len() as u64, limits::SCENE_BYTES) {
        (size, most) if size > most => {
            Err(Error::new(format!("its scene would have more than {most} bytes")))
        }
        _ => Ok(text),
    }
}

fn copy_shaders(stock: &mut Stock, imported: &mut Imported) {
    let project = stock.project;
    let mut names = Names::default();
    let mut foreign = Vec::new();
    for shader in stock.list("shaders") {
        let mut copy = || {
            if !project.load::<Shader>(&shader.path)?.is_glsl() {
                foreign.push(format!("`{}`", shader.name));
                return Ok(());
            }
            let name = names.unique(&shader.name);
            for stage in ["vsh", "fsh"] {
                let text = project.bytes(&shader.beside(&format!("{}.{stage}", shader.name)))?;
                stock.copies.push((format!("shaders/{name}.{stage}"), text));
            }
            let example = stock.way_to(&format!("shaders/{name}.fsh"))?;
            stock.example_shader.get_or_insert(example);
            Ok(())
        };
        let copied = copy();
        stock.or_warn("shader", &shader, copied);
    }
    if !foreign.is_empty() {
        imported.left_out.push(format!("the shaders that are not GLSL: {}", foreign.join(", ")));
    }
}
