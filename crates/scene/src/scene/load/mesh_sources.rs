//! The meshes that a scene spells out. Most add the work of building theirs, and give its number.

use std::borrow::Cow;

use glam::{DVec2, Vec2, Vec3, Vec4};
use goldraster_base::{Result, limits};

use super::jobs::Jobs;
use crate::assets::{most_positions, read_positions};
use crate::description::{self, Centres, Color, Sprites, Tiles, Vertices};
use crate::geometry::{Autotile, Mesh, Path, TileMap, Track};
use crate::scene::file::Place;

/// How many vertices a scene's meshes will have. A few words can ask for millions.
#[derive(Default)]
pub struct Tally(usize);

impl Tally {
    /// A mesh that is too large by itself is left to say so when it is built.
    pub fn add(&mut self, asked_by: Place, vertices: usize) -> Result<()> {
        self.0 += if vertices <= limits::VERTICES { vertices } else { 0 };
        let most = limits::SCENE_VERTICES;
        let error =
            || asked_by.error(format!("with this, the meshes have more than {most} vertices"));
        (self.0 <= most).then_some(()).ok_or_else(error)
    }
}

pub fn inline(vertices: &Vertices) -> Result<Mesh> {
    let Vertices { positions, normals, tangents, uvs, lightmap_uvs, colors, indices, topology } =
        vertices.clone();
    let mut mesh = Mesh::builder(positions).topology(topology.unwrap_or_default());
    if let Some(normals) = normals {
        mesh = mesh.normals(normals);
    }
    if let Some(tangents) = tangents {
        mesh = mesh.tangents(tangents);
    }
    if let Some(uvs) = uvs {
        mesh = mesh.uvs(uvs);
    }
    if let Some(uvs) = lightmap_uvs {
        mesh = mesh.lightmap_uvs(uvs);
    }
    if let Some(colors) = colors {
        mesh = mesh.colors(colors.into_iter().map(Color::rgba));
    }
    if let Some(indices) = indices {
        mesh = mesh.indices(indices);
    }
    mesh.build()
}

pub fn track<'a>(
    track: &'a description::Track,
    at: Place<'a>,
    jobs: &mut Jobs<'a, Mesh>,
    tally: &mut Tally,
) -> Result<usize> {
    let points: Vec<_> = track.points.iter().copied().map(DVec2::from).collect();
    let closed = track.closed.unwrap_or(true);
    let part_size = track.part_size.unwrap_or(8.0);
    // No path is longer than the lines between its points.
    let next = points.iter().skip(1).chain(points.first().filter(|_| closed));
    let reach: f64 = points.iter().zip(next).map(|(from, to)| from.distance(*to)).sum();
    tally.add(at, 2 * ((reach / part_size) as usize).min(limits::TRACK_PARTS))?;
    Ok(jobs.add(at, move || {
        let path = match track.smooth.unwrap_or(true) {
            true => Path::smooth(points, closed, track.precision.unwrap_or(4))?,
            false => Path::straight(points, closed)?,
        };
        let ribbon = Track::along(&path).width(track.width.unwrap_or(64.0)).part_size(part_size);
        ribbon.seamless(track.seamless.unwrap_or(false)).build()
    }))
}

pub fn tilemap<'a>(
    map: &'a description::TileMap,
    at: Place<'a>,
    jobs: &mut Jobs<'a, Mesh>,
    tally: &mut Tally,
) -> Result<usize> {
    let rows = match &map.tiles {
        Tiles::Rows { tiles } => {
            let cells = tiles.iter().flatten().filter(|&&data| data != 0);
            tally.add(at.at("tiles"), 4 * cells.count())?;
            Cow::from(tiles)
        }
        Tiles::Painted { mask, autotile, closed_edge } => {
            let set = match autotile {
                description::Autotile::Set(count) => Autotile::new(*count),
                description::Autotile::Slots(tiles) => Autotile::with_tiles(tiles.clone()),
            };
            let set = set.map_err(|error| at.at("autotile").blame(error))?;
            let rows = set.closed_edge(closed_edge.unwrap_or(false)).paint(mask);
            let rows = rows.map_err(|error| at.at("mask").blame(error))?;
            tally.add(at.at("mask"), 4 * rows.iter().flatten().count())?;
            Cow::from(rows)
        }
    };
    Ok(jobs.add(at, move || TileMap::new(map.tile_size, map.sheet).build_lazily(&rows)))
}

pub fn sprites<'a>(
    sprites: &'a Sprites,
    at: Place<'a>,
    jobs: &mut Jobs<'a, Mesh>,
    tally: &mut Tally,
) -> Result<usize> {
    let size = Vec2::from(sprites.size);
    let colors: Option<Vec<Vec4>> =
        sprites.colors.as_ref().map(|colors| colors.iter().copied().map(Color::rgba).collect());
    match &sprites.centres {
        Centres::File(file) => {
            let file = at.name("file", file);
            tally.add(file.at, 4 * most_positions(&file.path()?))?;
            jobs.add_file(file, format!("{size} {colors:?}"), move |path, _| {
                Mesh::sprites(&read_positions(path)?, size, colors.as_deref())
            })
        }
        Centres::Positions(centres) => {
            tally.add(at.at("positions"), 4 * centres.len())?;
            let centres: Vec<_> = centres.iter().copied().map(Vec3::from).collect();
            Ok(jobs.add(at, move || Mesh::sprites(&centres, size, colors.as_deref())))
        }
    }
}
