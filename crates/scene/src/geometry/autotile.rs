//! Choosing tiles for a painted area, as GameMaker's room editor does.

use glam::IVec2;
use goldraster_base::{Error, Result};

use super::mesh::check_counts;

/// The filled neighbours of each slot of the 47-tile set, one bit for each of [`NEIGHBOURS`].
const SLOTS_47: [u8; 47] = [
    255, 254, 251, 250, 127, 126, 123, 122, 223, 222, 219, 218, 95, 94, 91, 90, 214, 210, 86, 82,
    248, 120, 216, 88, 107, 75, 106, 74, 31, 30, 27, 26, 66, 24, 208, 80, 104, 72, 11, 10, 22, 18,
    64, 16, 2, 8, 0,
];

/// The steps to a cell's neighbours, in reading order.
const NEIGHBOURS: [[i32; 2]; 8] =
    [[-1, -1], [0, -1], [1, -1], [-1, 0], [1, 0], [-1, 1], [0, 1], [1, 1]];

/// The characters of a mask that leave a cell unpainted.
const UNPAINTED: [char; 5] = ['.', ' ', '-', '_', '0'];

/// One of GameMaker's two autotile sets. It turns a painted mask into rows for a
/// [`TileMap`](crate::TileMap).
///
/// ```
/// # use goldraster::Autotile;
/// let rows = Autotile::new(47)?.paint(&["...", ".#.", "..."])?;
/// assert_eq!(rows[1], [0, 47, 0]);
/// # Ok::<(), goldraster::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Autotile {
    /// The tile data for each slot.
    tiles: Vec<u32>,
    closed_edge: bool,
}

impl Autotile {
    /// The set of 16 or of 47 slots, whose tiles are numbered from 1 in GameMaker's order.
    ///
    /// With 16, a painted cell is full and its border lies in the cells around it. With 47, the
    /// border lies inside the painted cells.
    pub fn new(slots: u32) -> Result<Self> {
        check_slots(slots as usize)?;
        Self::with_tiles((1..=slots).collect())
    }

    /// A set whose tiles lie elsewhere in the sheet: the tile data for each of its 16 or 47 slots.
    pub fn with_tiles(tiles: Vec<u32>) -> Result<Self> {
        check_slots(tiles.len())?;
        Ok(Self { tiles, closed_edge: false })
    }

    /// Gives the painted area a border at the edge of the mask. Otherwise it runs off the edge.
    pub fn closed_edge(self, closed_edge: bool) -> Self {
        Self { closed_edge, ..self }
    }

    /// Tile data for each cell of `mask`: rows of text where `.`, `-`, `_`, `0` and a space are
    /// unpainted, and any other character is painted. A short row ends in unpainted cells.
    pub fn paint(&self, mask: &[impl AsRef<str>]) -> Result<Vec<Vec<u32>>> {
        let row = |text: &str| text.chars().map(|c| !UNPAINTED.contains(&c)).collect::<Vec<_>>();
        let rows: Vec<_> = mask.iter().map(|text| row(text.as_ref())).collect();
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        check_counts(width.saturating_mul(rows.len()).saturating_mul(4), 0)?;
        let size = IVec2::new(width as i32, rows.len() as i32);
        let painting = Painting { rows, size, closed_edge: self.closed_edge };
        let slot = if self.tiles.len() == 16 { Painting::slot_of_16 } else { Painting::slot_of_47 };
        let tile = |x, y| slot(&painting, IVec2::new(x, y)).map_or(0, |slot| self.tiles[slot]);
        Ok((0..size.y).map(|y| (0..size.x).map(|x| tile(x, y)).collect()).collect())
    }
}

fn check_slots(slots: usize) -> Result<()> {
    match slots {
        16 | 47 => Ok(()),
        _ => Err(Error::new(format!("an autotile set has 16 or 47 tiles, not {slots}"))),
    }
}

/// Which cells of a mask are painted.
struct Painting {
    rows: Vec<Vec<bool>>,
    size: IVec2,
    closed_edge: bool,
}

impl Painting {
    /// Past an open edge, the nearest cell carries on.
    fn is_painted(&self, cell: IVec2) -> bool {
        let inside = cell.clamp(IVec2::ZERO, self.size - 1);
        let painted = self.rows[inside.y as usize].get(inside.x as usize) == Some(&true);
        painted && (inside == cell || !self.closed_edge)
    }

    /// One bit for each empty corner. A corner is filled if any cell that touches it is painted.
    fn slot_of_16(&self, cell: IVec2) -> Option<usize> {
        let square = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE];
        let is_empty = |corner: IVec2| {
            let on_edge = corner.min_element() == 0 || corner.cmpeq(self.size).any();
            on_edge && self.closed_edge
                || !square.iter().any(|&step| self.is_painted(corner - step))
        };
        Some(bits(square.map(|step| is_empty(cell + step)))).filter(|&slot| slot != 15)
    }

    /// A diagonal neighbour counts only if the two beside it are painted too.
    fn slot_of_47(&self, cell: IVec2) -> Option<usize> {
        let counts = |[x, y]: [i32; 2]| {
            [[x, y], [x, 0], [0, y]].iter().all(|&step| self.is_painted(cell + IVec2::from(step)))
        };
        let neighbours = bits(NEIGHBOURS.map(counts));
        SLOTS_47
            .iter()
            .position(|&slot| usize::from(slot) == neighbours)
            .filter(|_| self.is_painted(cell))
    }
}

/// The first is the lowest bit.
fn bits<const N: usize>(flags: [bool; N]) -> usize {
    flags.iter().rfold(0, |bits, &flag| bits << 1 | usize::from(flag))
}
