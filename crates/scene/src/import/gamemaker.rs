//! A GameMaker room as a scene, or all of a project's, with their pictures and shaders.

use std::path::Path;

use goldraster_base::{Error, Result, limits};

use super::folder::Folder;
use super::imported::{Imported, SCENE};
use super::room::{RoomView, Stock, write_room};
use crate::assets::Names;
use crate::assets::gamemaker::{Project, Reference, Shader};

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
    let mut stock = Stock::new(&project, folder, if is_project { "../" } else { "" });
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
        let (text, left_out) = write_room(&name, &room, view, &mut stock)
            .and_then(check_length)
            .map_err(|error| error.in_file(project.root.join(&path)))?;
        let file =
            if is_project { format!("{}/{SCENE}", names.unique(&name)) } else { SCENE.into() };
        imported.scenes.push(stock.folder.add(file, text));
        imported.left_out.extend(left_out.iter().map(|thing| format!("{name}: {thing}")));
    }
    imported.warnings = stock.warnings;
    match imported.scenes.is_empty() {
        true => Err(Error::new("the project has no rooms").in_file(source)),
        false => Ok(()),
    }
}

fn check_length<T>(scene: (String, T)) -> Result<(String, T)> {
    match (scene.0.len() as u64, limits::SCENE_BYTES) {
        (size, most) if size > most => {
            Err(Error::new(format!("its scene would have more than {most} bytes")))
        }
        _ => Ok(scene),
    }
}

fn copy_shaders(stock: &mut Stock, imported: &mut Imported) {
    let project = stock.project;
    let mut names = Names::default();
    let mut foreign = Vec::new();
    for shader in stock.list("shaders") {
        let mut copy = || {
            if project.load::<Shader>(&shader.path)?.language > 2.0 {
                foreign.push(format!("`{}`", shader.name));
                return Ok(());
            }
            let name = names.unique(&shader.name);
            for stage in ["vsh", "fsh"] {
                let text = project.bytes(&shader.beside(&format!("{}.{stage}", shader.name)))?;
                stock.folder.add(format!("shaders/{name}.{stage}"), text);
            }
            stock.example_shader.get_or_insert(name);
            Ok(())
        };
        let copied = copy();
        stock.or_warn("shader", &shader, copied);
    }
    if !foreign.is_empty() {
        imported.left_out.push(format!("the shaders that are not GLSL: {}", foreign.join(", ")));
    }
}
