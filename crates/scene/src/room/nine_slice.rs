//! The pieces of a nine-sliced sprite at some size.

use glam::Vec2;
use goldraster_base::limits;

use super::quads::Quad;
use crate::assets::gamemaker::NineSlice;

const REPEAT: u32 = 1;
const MIRROR: u32 = 2;
const BLANK_REPEAT: u32 = 3;
const HIDE: u32 = 4;

/// Which of a sprite's five modes each slice has. The corners have none.
const MODES: [[Option<usize>; 3]; 3] =
    [[None, Some(1), None], [Some(0), Some(4), Some(2)], [None, Some(3), None]];

/// The same along one axis.
#[derive(Clone, Copy)]
struct Stretch {
    ends: [f32; 2],
    texels: [f32; 2],
}

/// Those of a sprite of size `source` that is drawn at `size`; `None` if they are too many, or
/// more than `room`.
pub fn quads(slices: &NineSlice, source: Vec2, size: Vec2, room: usize) -> Option<Vec<Quad>> {
    let columns = thirds([slices.left, slices.right], source.x, size.x);
    let rows = thirds([slices.top, slices.bottom], source.y, size.y);
    let mut quads = Vec::new();
    for (y, x) in (0..9).map(|slice| (slice / 3, slice % 3)) {
        let mode =
            MODES[y][x].and_then(|at| slices.tile_mode.get(at)).map_or(0, |&mode| mode as u32);
        let across = tiled(columns[x], if x == 1 { mode } else { 0 });
        let down = tiled(rows[y], if y == 1 { mode } else { 0 });
        if across.len() * down.len() > limits::SLICE_REPEATS.min(room.saturating_sub(quads.len())) {
            return None;
        }
        for (v, u) in
            down.iter().flat_map(|v| across.iter().map(move |u| (v, u))).filter(|_| mode != HIDE)
        {
            let corners = [0, 1].map(|end| Vec2::new(u.ends[end], v.ends[end]));
            quads.push(Quad {
                corners,
                texels: [0, 1].map(|end| Vec2::new(u.texels[end], v.texels[end])),
            });
        }
    }
    Some(quads)
}

/// The borders keep their size, and are cut short if there is no room for them.
fn thirds([first, last]: [f32; 2], source: f32, size: f32) -> [Stretch; 3] {
    let first = first.min(source).max(0.0);
    let last = last.min(source - first).max(0.0);
    let start = first.min(size);
    let inner = source - last;
    let end = (size - last).max(start);
    [
        Stretch { ends: [0.0, start], texels: [0.0, start] },
        Stretch { ends: [start, end], texels: [first, inner] },
        Stretch { ends: [end, size], texels: [inner, inner + (size - end)] },
    ]
}

fn tiled(whole: Stretch, mode: u32) -> Vec<Stretch> {
    let Stretch { ends: [start, end], texels: [first, last] } = whole;
    if end <= start || last <= first {
        return Vec::new();
    }
    let fits = (end - start) / (last - first);
    let count = match mode {
        REPEAT | MIRROR => fits.ceil(),
        // It is shown once, and the rest is blank.
        BLANK_REPEAT => 1.0,
        _ => return vec![whole],
    };
    let copy = |number: usize| {
        let from = start + number as f32 * (last - first);
        let length = (end - from).min(last - first);
        let is_mirrored = mode == MIRROR && number % 2 == 1;
        Stretch {
            ends: [from, from + length],
            texels: if is_mirrored { [last, last - length] } else { [first, first + length] },
        }
    };
    (0..(count as usize).min(limits::SLICE_REPEATS + 1)).map(copy).collect()
}
