//! The meshes that a scene spells out. Each reader returns the work of building its mesh.

use glam::{DVec2, Vec2, Vec4};

use super::jobs::Jobs;
use crate::assets::most_positions;
use crate::scene::syntax::{Table, Value};
use crate::{Autotile, Mesh, MeshBuilder, Path, Result, TileMap, Track, limits, read_positions};

/// How many vertices a scene's meshes will have. A few words can ask for millions.
#[derive(Default)]
pub struct Tally(usize);

impl Tally {
    /// A mesh that is too large by itself is left to say so when it is built.
    pub fn add(&mut self, asked_by: Value, vertices: usize) -> Result<()> {
        self.0 += if vertices <= limits::VERTICES { vertices } else { 0 };
        let most = limits::SCENE_VERTICES;
        let error =
            || asked_by.error(format!("with this, the meshes have more than {most} vertices"));
        (self.0 <= most).then_some(()).ok_or_else(error)
    }
}

pub fn inline(table: Table) -> Result<MeshBuilder> {
    let positions = table.need("positions", |list| list.list(Value::point))?;
    let count = positions.len();
    let mut mesh = Mesh::builder(positions);
    if let Some(normals) = one_each(table, "normals", count, Value::vec3)? {
        mesh = mesh.normals(normals);
    }
    if let Some(tangents) = one_each(table, "tangents", count, |item| item.padded(3, [1.0; 4]))? {
        mesh = mesh.tangents(tangents);
    }
    if let Some(uvs) = one_each(table, "uvs", count, Value::vec2)? {
        mesh = mesh.uvs(uvs);
    }
    if let Some(uvs) = one_each(table, "lightmap_uvs", count, Value::vec2)? {
        mesh = mesh.lightmap_uvs(uvs);
    }
    if let Some(colors) = one_each(table, "colors", count, Value::color)? {
        mesh = mesh.colors(colors);
    }
    if let Some(indices) = table.read("indices", |list| list.list(|item| index(item, count)))? {
        mesh = mesh.indices(indices);
    }
    Ok(mesh.topology(table.read("topology", Value::variant)?.unwrap_or_default()))
}

/// A list with an item for each of `count` positions.
fn one_each<'a, T>(
    table: Table<'a>,
    key: &str,
    count: usize,
    read: impl FnMut(Value<'a>) -> Result<T>,
) -> Result<Option<Vec<T>>> {
    table.read(key, |list| match list.length() == Some(count) {
        true => list.list(read),
        false => Err(list.mismatch(&format!("a list of {count}, one for each position,"))),
    })
}

fn index(item: Value, count: usize) -> Result<u32> {
    let index = item.whole(0..=u32::MAX)?;
    if (index as usize) < count {
        return Ok(index);
    }
    Err(item
        .error(format!("index {index} is out of range: the mesh has {count} positions"))
        .help("positions are numbered from 0"))
}

pub fn track(value: Value, tally: &mut Tally) -> Result<impl FnOnce() -> Result<Mesh> + use<>> {
    let keys = ["points", "smooth", "closed", "precision", "width", "part_size", "seamless"];
    let table = value.table("a track")?.only(&keys)?;
    let points = table.need("points", |list| list.list(path_point))?;
    let smooth = table.read("smooth", Value::flag)?.unwrap_or(true);
    let closed = table.read("closed", Value::flag)?.unwrap_or(true);
    let precision = table.read("precision", |value| value.whole(0..=8))?.unwrap_or(4);
    let length = |value: Value| value.positive().and_then(|_| value.precise());
    let width = table.read("width", length)?.unwrap_or(64.0);
    let part_size = table.read("part_size", length)?.unwrap_or(8.0);
    let seamless = table.switch("seamless")?;
    // No path is longer than the lines between its points.
    let next = points.iter().skip(1).chain(points.first().filter(|_| closed));
    let reach: f64 = points.iter().zip(next).map(|(from, to)| from.distance(*to)).sum();
    tally.add(value, 2 * ((reach / part_size) as usize).min(limits::TRACK_PARTS))?;
    Ok(move || {
        let path = match smooth {
            true => Path::smooth(points, closed, precision)?,
            false => Path::straight(points, closed)?,
        };
        Track::along(&path).width(width).part_size(part_size).seamless(seamless).build()
    })
}

fn path_point(value: Value) -> Result<DVec2> {
    let [x, y] = value.array("a list of 2 numbers")?;
    Ok(DVec2::new(x.precise()?, y.precise()?))
}

pub fn tilemap(value: Value, tally: &mut Tally) -> Result<impl FnOnce() -> Result<Mesh> + use<>> {
    let keys = ["tile_size", "sheet", "tiles", "mask", "autotile", "closed_edge"];
    let table = value.table("a tile map")?.only(&keys)?;
    let map = TileMap::new(
        table.need("tile_size", |size| pair(size, Value::positive))?,
        table.need("sheet", sheet)?,
    );
    let source = table.one_of(&["tiles", "mask"])?;
    let rows = if source.key == "tiles" {
        table.forbid(&["autotile", "closed_edge"], "only applies to a tile map with a `mask`")?;
        source.list(|row| row.list(tile))?
    } else {
        let closed_edge = table.switch("closed_edge")?;
        let set = table.need("autotile", autotile)?.closed_edge(closed_edge);
        set.paint(&mask(source)?).map_err(|error| source.blame(error))?
    };
    let cells = rows.iter().flatten().filter(|&&data| data != 0 || source.key == "mask");
    tally.add(source, 4 * cells.count())?;
    Ok(move || map.build(&rows))
}

fn sheet(value: Value) -> Result<[u32; 2]> {
    let [columns, rows] = value.array("the sheet's columns and rows")?;
    Ok([columns.whole(1..=limits::IMAGE_SIDE)?, rows.whole(1..=limits::IMAGE_SIDE)?])
}

/// GameMaker writes the same 32 bits with a sign in some files and without in others.
fn tile(value: Value) -> Result<u32> {
    value.whole(i64::from(i32::MIN)..=i64::from(u32::MAX)).map(|data| data as u32)
}

fn autotile(value: Value) -> Result<Autotile> {
    let set = match value.is_list() {
        true => Autotile::with_tiles(value.list(tile)?),
        false => Autotile::new(value.whole(0..=u32::MAX).map_err(|_| value.mismatch("16 or 47"))?),
    };
    set.map_err(|error| value.blame(error))
}

/// A list of rows, or one text with a row on each line.
fn mask<'a>(value: Value<'a>) -> Result<Vec<&'a str>> {
    if value.is_text() { Ok(value.text()?.lines().collect()) } else { value.list(Value::text) }
}

pub fn sprites<'a>(
    value: Value<'a>,
    jobs: &mut Jobs<'a, Mesh>,
    tally: &mut Tally,
) -> Result<usize> {
    let table = value.table("`sprites`")?.only(&["positions", "file", "size", "colors"])?;
    let size = table.need("size", |size| pair(size, Value::number))?;
    let source = table.one_of(&["positions", "file"])?;
    if source.key == "file" {
        let colors: Option<Vec<Vec4>> = table.read("colors", |list| list.list(Value::color))?;
        tally.add(source, 4 * most_positions(&source.path()?))?;
        return jobs.add_file(source, format!("{size} {colors:?}"), move |path, _| {
            Mesh::sprites(&read_positions(path)?, size, colors.as_deref())
        });
    }
    let centres = source.list(Value::point)?;
    let colors = one_each(table, "colors", centres.len(), Value::color)?;
    tally.add(source, 4 * centres.len())?;
    Ok(jobs.add(value, move || Mesh::sprites(&centres, size, colors.as_deref())))
}

fn pair<'a>(value: Value<'a>, read: fn(Value<'a>) -> Result<f32>) -> Result<Vec2> {
    let [x, y] = value.one_or_each("1 or 2 numbers")?;
    Ok(Vec2::new(read(x)?, read(y)?))
}
