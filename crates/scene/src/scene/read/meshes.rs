//! `[meshes.NAME]`.

use std::ops::RangeInclusive;

use goldraster_base::{Result, limits};

use super::values::{
    array, choice, color, flag, list, number, numbers, one_or_each, padded, point, positive,
    precise, string, whole,
};
use crate::description::{Autotile, Centres, Mesh, Sprites, TileMap, Tiles, Track, Vertices};
use crate::scene::file::{Keys, Place};

/// The keys that go with `positions`, but for `topology`, which a vertex buffer has too.
const LISTS: &[&str] = &["normals", "tangents", "uvs", "lightmap_uvs", "colors", "indices"];

pub fn mesh(at: Place) -> Result<Mesh> {
    let mesh = Keys::read(at, "a mesh", |keys| {
        let source = keys.one_of(&["positions", "file", "track", "tilemap", "sprites"]);
        if source != "positions" {
            keys.forbid(LISTS, "only applies to a mesh that has `positions`");
        }
        if source != "file" {
            keys.forbid(&["layout", "part"], "only applies to a mesh that has a `file`");
        }
        if source != "positions" && !keys.has("layout") {
            keys.forbid(&["topology"], "only applies to a mesh with `positions` or a `layout`");
        }
        match source {
            "positions" => Some(Mesh::Vertices(vertices(keys))),
            "file" => Some(file(keys)),
            "track" => keys.get("track", track).map(Mesh::Track),
            "tilemap" => keys.get("tilemap", tilemap).map(Mesh::TileMap),
            _ => keys.get("sprites", sprites).map(Mesh::Sprites),
        }
    })?;
    Ok(mesh.expect("a source that cannot be read is a mistake"))
}

fn file(keys: &mut Keys) -> Mesh {
    let file = keys.need("file", string);
    if !keys.has("layout") {
        return Mesh::Model { file, part: keys.get("part", string) };
    }
    keys.forbid(&["part"], "does not apply to a vertex buffer");
    let layout = keys.need("layout", |at| list(at, choice));
    Mesh::VertexBuffer { file, layout, topology: keys.get("topology", choice) }
}

fn vertices(keys: &mut Keys) -> Vertices {
    let positions = keys.need("positions", |at| list(at, point));
    let count = positions.len();
    Vertices {
        positions,
        normals: keys.get("normals", |at| one_each(at, count, numbers)),
        tangents: keys.get("tangents", |at| one_each(at, count, |it| padded(it, 3, [1.0; 4]))),
        uvs: keys.get("uvs", |at| one_each(at, count, numbers)),
        lightmap_uvs: keys.get("lightmap_uvs", |at| one_each(at, count, numbers)),
        colors: keys.get("colors", |at| one_each(at, count, color)),
        indices: keys.get("indices", |at| list(at, |item| index(item, count))),
        topology: keys.get("topology", choice),
    }
}

/// A list with an item for each of `count` positions.
fn one_each<T>(at: Place, count: usize, read: fn(Place) -> Result<T>) -> Result<Vec<T>> {
    match at.item.as_list().map(<[_]>::len) == Some(count) {
        true => list(at, read),
        false => Err(at.mismatch(&format!("a list of {count}, one for each position,"))),
    }
}

fn index(at: Place, count: usize) -> Result<u32> {
    let index = whole(at, 0..=u32::MAX)?;
    if (index as usize) < count {
        return Ok(index);
    }
    let error = at.error(format!("index {index} is out of range: the mesh has {count} positions"));
    Err(error.help("positions are numbered from 0"))
}

fn track(at: Place) -> Result<Track> {
    let length = |at| positive(at).and_then(|_| precise(at));
    let point = |at| array(at, "a list of 2 numbers", precise);
    Keys::read(at, "a track", |keys| Track {
        points: keys.need("points", |at| list(at, point)),
        smooth: keys.get("smooth", flag),
        closed: keys.get("closed", flag),
        precision: keys.get("precision", |at| whole(at, 0..=8)),
        width: keys.get("width", length),
        part_size: keys.get("part_size", length),
        seamless: keys.get("seamless", flag),
    })
}

fn tilemap(at: Place) -> Result<TileMap> {
    let count = |at| whole(at, 1..=limits::IMAGE_SIDE);
    Keys::read(at, "a tile map", |keys| TileMap {
        tile_size: keys.need("tile_size", |at| one_or_each(at, "1 or 2 numbers", positive)),
        sheet: keys.need("sheet", |at| array(at, "the sheet's columns and rows", count)),
        tiles: tiles(keys),
    })
}

fn tiles(keys: &mut Keys) -> Tiles {
    if keys.one_of(&["tiles", "mask"]) == "tiles" {
        keys.forbid(&["autotile", "closed_edge"], "only applies to a tile map with a `mask`");
        return Tiles::Rows { tiles: keys.need("tiles", |at| list(at, row)) };
    }
    Tiles::Painted {
        mask: keys.need("mask", mask),
        autotile: keys.need("autotile", |at| autotile(at).map(Some)).unwrap_or(Autotile::Set(0)),
        closed_edge: keys.get("closed_edge", flag),
    }
}

fn row(at: Place) -> Result<Vec<u32>> {
    let data = |number| TILE_DATA.contains(&number).then_some(number as u32);
    let plain = at.item.integers().and_then(|numbers| numbers.map(data).collect());
    plain.map_or_else(|| list(at, tile), Ok)
}

/// GameMaker writes the same 32 bits with a sign in some files and without in others.
const TILE_DATA: RangeInclusive<i64> = i32::MIN as i64..=u32::MAX as i64;

fn tile(at: Place) -> Result<u32> {
    whole(at, TILE_DATA).map(|data| data as u32)
}

fn autotile(at: Place) -> Result<Autotile> {
    match at.item.as_list() {
        Some(_) => list(at, tile).map(Autotile::Slots),
        None => whole(at, 0..=u32::MAX).map(Autotile::Set).map_err(|_| at.mismatch("16 or 47")),
    }
}

/// A list of rows, or one text with a row on each line.
fn mask(at: Place) -> Result<Vec<String>> {
    match at.item.as_text() {
        Some(text) => Ok(text.lines().map(String::from).collect()),
        None => list(at, string),
    }
}

fn sprites(at: Place) -> Result<Sprites> {
    Keys::read(at, "`sprites`", |keys| {
        let centres = match keys.one_of(&["positions", "file"]) {
            "file" => Centres::File(keys.need("file", string)),
            _ => Centres::Positions(keys.need("positions", |at| list(at, point))),
        };
        let size = keys.need("size", |at| one_or_each(at, "1 or 2 numbers", number));
        let colors = keys.get("colors", |at| match &centres {
            Centres::Positions(centres) => one_each(at, centres.len(), color),
            Centres::File(_) => list(at, color),
        });
        Sprites { centres, size, colors }
    })
}
