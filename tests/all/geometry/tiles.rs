use std::collections::BTreeSet;

use goldraster::glam::{Vec2, Vec4, vec3};
use goldraster::{Autotile, TileMap};
use proptest::prelude::*;

use super::meshes::assert_upright;

/// Which ninths of each tile of the 47-tile set are filled, as bits in reading order without the
/// middle: GameMaker's template.
const TEMPLATE_47: [u8; 47] = [
    0xff, 0xfe, 0xfb, 0xfa, 0x7f, 0x7e, 0x7b, 0x7a, 0xdf, 0xde, 0xdb, 0xda, 0x5f, 0x5e, 0x5b, 0x5a,
    0xd6, 0xd2, 0x56, 0x52, 0xf8, 0x78, 0xd8, 0x58, 0x6b, 0x4b, 0x6a, 0x4a, 0x1f, 0x1e, 0x1b, 0x1a,
    0x42, 0x18, 0xd0, 0x50, 0x68, 0x48, 0x0b, 0x0a, 0x16, 0x12, 0x40, 0x10, 0x02, 0x08, 0x00,
];

/// What a tile fills along its top, left, right and bottom edges.
fn edges(slots: u32, tile: u32) -> [[bool; 3]; 4] {
    let (filled, bits) = match (slots, tile) {
        (_, 0) => return [[false; 3]; 4],
        (16, _) => (!(tile - 1), [[0, 0, 1], [0, 0, 2], [1, 1, 3], [2, 2, 3]]),
        _ => (TEMPLATE_47[tile as usize - 1].into(), [[0, 1, 2], [0, 3, 5], [2, 4, 7], [5, 6, 7]]),
    };
    bits.map(|edge| edge.map(|bit| filled >> bit & 1 == 1))
}

#[test]
fn a_cell_is_placed_and_kept_to_its_tile() {
    let mesh = TileMap::new([16.0, 8.0], [4, 2]).build(&[vec![0, 1 << 31], vec![0, 0, 6]]).unwrap();
    assert_eq!(
        (mesh.bounds().min, mesh.bounds().max),
        (vec3(32.0, 8.0, 0.0), vec3(48.0, 16.0, 0.0))
    );
    assert_eq!(mesh.vertices()[0].uv_bounds, Vec4::new(0.5, 0.5, 0.75, 1.0));
    assert!(mesh.is_tiled());
    let error = TileMap::new(Vec2::ONE, [4, 2]).build(&[[1, 8]]).unwrap_err();
    assert_eq!(error.message(), "tile 8, in row 1, column 2, is not on a sheet of 8 tiles");
}

#[test]
fn autotiles_surround_one_painted_cell() {
    let dot = ["...", ".#.", "..."];
    let sixteen = Autotile::new(16).unwrap();
    assert_eq!(sixteen.paint(&dot).unwrap(), [[8, 4, 12], [6, 1, 11], [14, 13, 15]]);
    let own = Autotile::with_tiles((100..147).collect()).unwrap();
    assert_eq!(own.paint(&["#"]).unwrap(), [[100]]);
    assert_eq!(own.closed_edge(true).paint(&["##", "#"]).unwrap(), [[135, 145], [144, 0]]);
    assert!(Autotile::new(48).is_err());
}

proptest! {
    #![proptest_config(crate::seeded(256))]

    #[test]
    fn tile_flags_are_the_eight_symmetries_of_a_square(columns in 2u32..9, rows in 1u32..9, pick: u32) {
        let tile = 1 + pick % (columns * rows - 1);
        let mut seen = BTreeSet::new();
        for flags in 0..8 {
            let map = TileMap::new([3.0, 5.0], [columns, rows]);
            let uvs = |data: u32| -> Vec<Vec2> {
                let mesh = map.build(&[[data]]).unwrap();
                assert_upright(&mesh);
                mesh.vertices().iter().map(|vertex| vertex.uv).collect()
            };
            // Move the picture's corners about, as on paper.
            let mut corners = [0, 1, 2, 3];
            let moves = [(TileMap::MIRROR, [1, 0, 3, 2]), (TileMap::FLIP, [2, 3, 0, 1]), (TileMap::ROTATE, [2, 0, 3, 1])];
            for (_, from) in moves.into_iter().filter(|(flag, _)| flags << 28 & flag != 0) {
                corners = from.map(|at| corners[at]);
            }
            prop_assert_eq!(uvs(tile | flags << 28), corners.map(|at| uvs(tile)[at]));
            seen.insert(corners);
        }
        prop_assert_eq!(seen.len(), 8);
    }

    #[test]
    fn autotile_edges_match_for_any_mask(
        mask in prop::collection::vec("[.#]{0,8}", 1..8),
        slots in prop::sample::select(vec![16, 47]),
        closed: bool,
    ) {
        let rows = Autotile::new(slots).unwrap().closed_edge(closed).paint(&mask).unwrap();
        let at = |x: usize, y: usize| rows.get(y)?.get(x).map(|&tile| edges(slots, tile));
        let outside = closed.then_some([[false; 3]; 4]);
        for (x, y) in (0..rows.len()).flat_map(|y| (0..rows[y].len()).map(move |x| (x, y))) {
            let [_, _, right, bottom] = at(x, y).unwrap();
            prop_assert!(at(x + 1, y).or(outside).is_none_or(|[_, left, ..]| left == right));
            prop_assert!(at(x, y + 1).or(outside).is_none_or(|[top, ..]| top == bottom));
            let painted = mask[y].as_bytes().get(x) == Some(&b'#');
            match slots {
                47 => prop_assert_eq!(rows[y][x] != 0, painted),
                _ => prop_assert!(closed || !painted || rows[y][x] == 1),
            }
        }
    }
}
