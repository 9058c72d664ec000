//! A large tile map, whose vertices are made only where it is seen.

use std::sync::{Arc, OnceLock};

use goldraster_base::Result;

use super::mesh::{Deferred, Piece};
use super::tile_map::Cell;
use super::{Bounds, Mesh, TileMap};

/// A map of up to so many cells is one mesh, and so one draw.
const FEW_CELLS: usize = 16_384;

/// Cells are built and drawn in runs, in their order. Runs are tested in groups first.
const RUN_CELLS: usize = 128;
const GROUP_RUNS: usize = 64;

struct TileRuns {
    map: TileMap,
    cells: Vec<Cell>,
    runs: Vec<Run>,
    groups: Vec<Bounds>,
    whole: OnceLock<Mesh>,
}

struct Run {
    bounds: Bounds,
    mesh: OnceLock<Mesh>,
}

impl TileMap {
    /// Like [`build`](Self::build), but a large map keeps only its cells until they are needed.
    pub(crate) fn build_lazily(&self, rows: &[impl AsRef<[u32]>]) -> Result<Mesh> {
        let cells = self.cells(rows)?;
        let bounds_of = |cells: &[Cell]| Bounds::around(cells.iter().flat_map(|it| self.ends(it)));
        let bounds = bounds_of(&cells);
        if cells.len() <= FEW_CELLS || !bounds.max.is_finite() {
            return self.mesh(&cells);
        }
        let run = |cells| Run { bounds: bounds_of(cells), mesh: OnceLock::new() };
        let runs = cells.chunks(RUN_CELLS).map(run).collect();
        let groups = cells.chunks(RUN_CELLS * GROUP_RUNS).map(bounds_of).collect();
        let lazy = TileRuns { map: *self, cells, runs, groups, whole: OnceLock::new() };
        Ok(Mesh::of_tiles(Arc::new(lazy), bounds))
    }
}

impl TileRuns {
    fn mesh(&self, cells: &[Cell]) -> Mesh {
        self.map.mesh(cells).expect("the cells are counted, and their corners are finite")
    }
}

impl Deferred for TileRuns {
    fn primitive_count(&self) -> usize {
        2 * self.cells.len()
    }

    fn whole(&self) -> &Mesh {
        self.whole.get_or_init(|| self.mesh(&self.cells))
    }

    fn pieces(&self, is_seen: &dyn Fn(Bounds) -> bool) -> Vec<Piece<'_>> {
        let groups = self.groups.iter().enumerate().filter(|&(_, &bounds)| is_seen(bounds));
        let numbers = groups.flat_map(|(group, _)| {
            group * GROUP_RUNS..self.runs.len().min((group + 1) * GROUP_RUNS)
        });
        let piece = |number: usize| {
            let first = number * RUN_CELLS;
            let cells = &self.cells[first..self.cells.len().min(first + RUN_CELLS)];
            let mesh = self.runs[number].mesh.get_or_init(|| self.mesh(cells));
            Piece { mesh, first_primitive: 2 * first }
        };
        numbers.filter(|&number| is_seen(self.runs[number].bounds)).map(piece).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_are_the_parts_of_the_whole_that_are_seen() {
        let row = |y: u32| (0..1000).map(|x| (x * y + x) % 5).collect::<Vec<_>>();
        let rows: Vec<_> = (0..40).map(row).collect();
        let map = TileMap::new([16.0, 8.0], [3, 2]);
        let whole = map.build(&rows).unwrap();
        let lazy = map.build_lazily(&rows).unwrap();
        assert_eq!(lazy.bounds(), whole.bounds());
        assert_eq!(lazy.primitive_count(), whole.primitives().len());

        let all = lazy.pieces(&|_| true);
        let vertices: Vec<_> = all.iter().flat_map(|it| it.mesh.vertices()).copied().collect();
        assert!(vertices == whole.vertices() && lazy == whole);
        let corner = lazy.pieces(&|bounds| bounds.min.x < 100.0 && bounds.min.y < 16.0);
        assert_eq!(corner.len(), 3);
        for Piece { mesh, first_primitive } in corner {
            assert_eq!(mesh.vertices()[0], whole.vertices()[2 * first_primitive]);
        }
    }
}
