//! GameMaker's tile maps: one rectangle for each cell that is not empty.

use glam::{UVec2, Vec2, Vec3, Vec4};
use goldraster_base::{Error, Result};

use super::mesh::check_counts;
use super::sprites::{CORNERS, rectangles};
use super::{Mesh, Vertex};

/// The bits of tile data that hold the tile's number.
const INDEX: u32 = 0x7_ffff;

/// Turns rows of GameMaker tile data into a mesh.
///
/// Tile data is a tile's number in its sheet, counted row by row, plus any of [`MIRROR`](Self::MIRROR),
/// [`FLIP`](Self::FLIP) and [`ROTATE`](Self::ROTATE). Tile 0 is never drawn.
///
/// ```
/// # use goldraster::TileMap;
/// let mesh = TileMap::new([32.0, 32.0], [4, 4]).build(&[[1, 0], [2, 2 | TileMap::MIRROR]])?;
/// assert_eq!(mesh.vertices().len(), 3 * 4);
/// # Ok::<(), goldraster::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TileMap {
    tile_size: Vec2,
    sheet: UVec2,
}

/// A cell that is not empty.
pub(super) struct Cell {
    place: UVec2,
    data: u32,
}

impl TileMap {
    /// Swaps a tile's left and right.
    pub const MIRROR: u32 = 1 << 28;
    /// Swaps a tile's top and bottom.
    pub const FLIP: u32 = 1 << 29;
    /// Turns a tile a quarter clockwise, after any mirror and flip.
    pub const ROTATE: u32 = 1 << 30;

    /// Cells of `tile_size`, from a texture that has `sheet` columns and rows of tiles.
    pub fn new(tile_size: impl Into<Vec2>, sheet: impl Into<UVec2>) -> Self {
        Self { tile_size: tile_size.into(), sheet: sheet.into() }
    }

    /// The mesh, from (0, 0) rightwards and down, at z = 0. A short row ends in empty cells.
    pub fn build(&self, rows: &[impl AsRef<[u32]>]) -> Result<Mesh> {
        self.mesh(&self.cells(rows)?)
    }

    /// Those that are drawn, in order. They are few enough for one mesh, and all on the sheet.
    pub(super) fn cells(&self, rows: &[impl AsRef<[u32]>]) -> Result<Vec<Cell>> {
        if !(self.tile_size.is_finite() && self.tile_size.cmpgt(Vec2::ZERO).all()) {
            return Err(Error::new(format!("`tile_size` must be above 0, not {}", self.tile_size)));
        }
        let cells = (0..).zip(rows).flat_map(|(y, row)| {
            (0..).zip(row.as_ref()).map(move |(x, &data)| (UVec2::new(x, y), data))
        });
        let cells = cells.filter(|(_, data)| data & INDEX != 0);
        cells.clone().try_for_each(|(cell, data)| self.check_index(cell, data & INDEX))?;
        let count = cells.clone().count();
        check_counts(count * 4, count * 6)?;
        Ok(cells.map(|(place, data)| Cell { place, data }).collect())
    }

    pub(super) fn mesh(&self, cells: &[Cell]) -> Result<Mesh> {
        rectangles(cells.len(), cells.iter().map(|cell| self.corners(cell.place, cell.data)))
    }

    /// The positions of a cell's top-left and bottom-right corner.
    pub(super) fn ends(&self, cell: &Cell) -> [Vec3; 2] {
        [Vec2::ZERO, Vec2::ONE].map(|corner| self.position(cell.place, corner))
    }

    fn position(&self, cell: UVec2, corner: Vec2) -> Vec3 {
        ((cell.as_vec2() + corner) * self.tile_size).extend(0.0)
    }

    fn check_index(&self, cell: UVec2, index: u32) -> Result<()> {
        let tiles = self.sheet.x.saturating_mul(self.sheet.y);
        if index < tiles {
            return Ok(());
        }
        let place = format!("in row {}, column {}", cell.y + 1, cell.x + 1);
        Err(Error::new(format!("tile {index}, {place}, is not on a sheet of {tiles} tiles"))
            .help("`sheet` is the sheet's columns and rows, and its tiles count from 0"))
    }

    fn corners(&self, cell: UVec2, data: u32) -> [Vertex; 4] {
        let tile = UVec2::new((data & INDEX) % self.sheet.x, (data & INDEX) / self.sheet.x);
        let uv = |corner: Vec2| (tile.as_vec2() + corner) / self.sheet.as_vec2();
        let min = uv(Vec2::ZERO);
        let max = uv(Vec2::ONE);
        CORNERS.map(|corner| Vertex {
            uv: uv(shown_at(corner, data)),
            uv_bounds: Vec4::new(min.x, min.y, max.x, max.y),
            ..Vertex::at(self.position(cell, corner))
        })
    }
}

/// The corner of the tile that shows at a corner of its cell.
fn shown_at(corner: Vec2, data: u32) -> Vec2 {
    let has = |flag| data & flag != 0;
    let Vec2 { x, y } =
        if has(TileMap::ROTATE) { Vec2::new(corner.y, 1.0 - corner.x) } else { corner };
    Vec2::new(
        if has(TileMap::MIRROR) { 1.0 - x } else { x },
        if has(TileMap::FLIP) { 1.0 - y } else { y },
    )
}
