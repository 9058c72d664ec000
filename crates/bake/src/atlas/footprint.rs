//! The texels that a chart needs to itself: those that it covers, and its padding.

use glam::{DVec2, UVec2, Vec2Swizzles};

use super::flatten::Chart;
use super::plane::rows;

/// By default a chart has one ring of padding, which bilinear filtering needs. One that is this
/// wide can afford a second, for a mipmap.
const WIDE: u32 = 48;

/// A chart that is no wider than this has nothing to gain from its outline.
const NARROW: u32 = 2;

/// Some texels of one row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Run {
    pub y: u32,
    pub start: u32,
    pub end: u32,
}

pub(super) struct Footprint {
    pub size: UVec2,
    pub runs: Vec<Run>,
    /// The chart's box within it.
    pub corners: [DVec2; 2],
    /// Whether x and y have changed places.
    pub is_turned: bool,
}

impl Footprint {
    /// At `scale` texels to a unit.
    pub fn new(chart: &Chart, is_turned: bool, scale: f64, padding: Option<u32>) -> Self {
        let turn = |point: DVec2| if is_turned { point.yx() } else { point };
        let span = (turn(chart.size) * scale).round().as_uvec2().max(UVec2::ONE);
        let ring = padding.unwrap_or(1 + u32::from(span.min_element() >= WIDE));
        // With no padding, it runs from one texel's centre to another's.
        let margin = f64::from(ring).max(0.5);
        let size = span + (2.0 * margin) as u32;
        let corners = [DVec2::splat(margin), span.as_dvec2() + margin];
        let mut runs = Vec::new();
        if chart.own_box.is_some() || span.min_element() <= NARROW || ring == 0 {
            runs.extend((0..size.y).map(|y| Run { y, start: 0, end: size.x }));
            return Self { size, runs, corners, is_turned };
        }
        for face in &chart.corners {
            let rows = rows(face.map(|corner| turn(corner) * span.as_dvec2()));
            runs.extend(rows.map(|(y, columns)| Run {
                y: y.min(span.y - 1),
                start: columns.start.min(span.x - 1),
                end: (columns.end + 2 * ring).min(size.x),
            }));
        }
        let spread = |run: Run| (run.y..=run.y + 2 * ring).map(move |y| Run { y, ..run });
        let runs = merged(merged(runs).into_iter().flat_map(spread).collect());
        Self { size, runs, corners, is_turned }
    }

    pub fn texels(&self) -> u64 {
        self.runs.iter().map(|run| u64::from(run.end - run.start)).sum()
    }
}

fn merged(mut runs: Vec<Run>) -> Vec<Run> {
    runs.sort_unstable();
    runs.dedup_by(|next, run| {
        let joins = next.y == run.y && next.start <= run.end;
        if joins {
            run.end = run.end.max(next.end);
        }
        joins
    });
    runs
}
