//! What is written over the picture: panels of text, and the values of magnified pixels.

use glam::{IVec2, UVec2, Vec2, ivec2};

use super::canvas::{CELL, Canvas};
use super::loupe::Placement;

const GOLD: u32 = 0xf2_c1_4e;
const CHANNELS: [u32; 4] = [0xff_9b_9b, 0x9b_f0_a8, 0x9b_c2_ff, 0xdd_dd_dd];
const WHITE: u32 = 0xff_ff_ff;
const BACKING: u32 = 0x10_12_17;
const OPACITY: u8 = 232;
const MARGIN: i32 = 6;

/// What a panel is for, which sets its place and colour.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Panel {
    /// At the top: the help, or a pixel's history.
    Reading,
    /// At the top, in red.
    Error,
    /// At the bottom.
    Status,
}

/// The columns and rows of text that fit a window.
fn room(window: UVec2) -> IVec2 {
    ((window.as_ivec2() - 2 * MARGIN) / CELL).max(IVec2::ONE)
}

/// How many of a panel's lines do not fit.
pub(super) fn overflow(window: UVec2, text: &str) -> usize {
    wrap(text, room(window).x as usize).len().saturating_sub(room(window).y as usize)
}

/// Writes `text` on a backing, without its first `scrolled` lines. Long lines wrap, and what does
/// not fit is left out.
pub(super) fn panel(canvas: &mut Canvas, kind: Panel, text: &str, scrolled: usize) {
    let room = room(canvas.size);
    let mut lines =
        wrap(text, room.x as usize).split_off(scrolled.min(overflow(canvas.size, text)));
    if lines.len() > room.y as usize {
        lines.truncate(room.y as usize - 1);
        lines.push(
            if kind == Panel::Reading { "(wheel for more)" } else { "(see the terminal)" }.into(),
        );
    }
    let Some(widest) = lines.iter().map(|line| line.chars().count()).max() else { return };
    let size = ivec2(widest as i32, lines.len() as i32) * CELL + 2 * MARGIN;
    let top = if kind == Panel::Status { canvas.size.y as i32 - size.y } else { 0 };
    let backing = if kind == Panel::Error { 0x5a_10_18 } else { BACKING };
    canvas.fill(ivec2(0, top), size, backing, OPACITY);
    for (row, line) in (0..).zip(&lines) {
        canvas.write(ivec2(0, top + row * CELL.y) + MARGIN, line, WHITE);
    }
}

/// Says what the colours of a diagram mean, in the top-right corner and at most half-way down.
pub(super) fn legend(canvas: &mut Canvas, entries: &[([u8; 3], String)]) {
    let rows = (canvas.size.y / 2 / CELL.y as u32).max(1) as usize;
    let mut entries = entries.to_vec();
    if entries.len() > rows {
        let [_, backing @ ..] = BACKING.to_be_bytes();
        let more = format!("and {} more", entries.len() - rows + 1);
        entries.splice(rows - 1.., [(backing, more)]);
    }
    let Some(widest) = entries.iter().map(|(_, text)| text.chars().count()).max() else { return };
    let size = ivec2(widest.min(40) as i32 + 2, entries.len() as i32) * CELL + 2 * MARGIN;
    let corner = ivec2(canvas.size.x as i32 - size.x, 0);
    canvas.fill(corner, size, BACKING, OPACITY);
    for (row, &([r, g, b], ref text)) in (0..).zip(&entries) {
        let start = corner + ivec2(0, row * CELL.y) + MARGIN;
        canvas.fill(start + ivec2(0, 3), IVec2::splat(9), u32::from_be_bytes([0, r, g, b]), 255);
        canvas.write(start + ivec2(2 * CELL.x, 0), text, WHITE);
    }
}

/// Breaks lines at a space where there is one in their second half.
fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for mut line in text.lines() {
        while let Some((end, _)) = line.char_indices().nth(width) {
            let space = line[..end].rfind(' ').filter(|&at| at > end / 2);
            let (head, rest) = line.split_at(space.map_or(end, |at| at + 1));
            lines.push(head.to_owned());
            line = rest;
        }
        lines.push(line.to_owned());
    }
    lines
}

/// Writes the channels that `read` gives into each pixel in view, and frames those that it marks.
pub(super) fn values(
    canvas: &mut Canvas,
    placed: Placement,
    read: impl Fn(UVec2) -> Option<([String; 4], bool)>,
) {
    let first = (-placed.origin / placed.scale).max(Vec2::ZERO).as_uvec2();
    let end = ((placed.window.as_vec2() - placed.origin) / placed.scale).ceil().as_uvec2();
    let room = (placed.scale as i32 - MARGIN) / CELL.x;
    for at in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| UVec2::new(x, y))) {
        let Some((channels, is_marked)) = read(at) else { continue };
        let (corner, size) = square(placed, at);
        let channels = channels.map(|channel| shorten(channel, room as usize));
        let widest = channels.iter().map(String::len).max().unwrap_or(0) as i32;
        canvas.fill(corner + 1, ivec2(widest * CELL.x + 4, 4 * CELL.y + 2), 0, 176);
        let (color, opacity) = if is_marked { (GOLD, 255) } else { (0x80_80_80, 64) };
        canvas.outline(corner, size, color, opacity);
        for (row, (channel, color)) in (0..).zip(channels.iter().zip(CHANNELS)) {
            canvas.write(corner + ivec2(3, 1 + row * CELL.y), channel, color);
        }
    }
}

/// Drops decimals that do not fit. A number whose whole part does not fit is left out.
fn shorten(mut number: String, room: usize) -> String {
    if number.find('.').unwrap_or(number.len()) > room {
        return "...".into();
    }
    number.truncate(room);
    number
}

/// Frames one pixel, in black and white so that it shows on any colour.
pub(super) fn mark(canvas: &mut Canvas, placed: Placement, at: UVec2) {
    let (corner, size) = square(placed, at);
    for (gap, color) in [(2, WHITE), (3, 0)] {
        canvas.outline(corner - gap, size + 2 * gap, color, 255);
    }
}

fn square(placed: Placement, at: UVec2) -> (IVec2, IVec2) {
    let corner = placed.origin.as_dvec2() + at.as_dvec2() * f64::from(placed.scale);
    (corner.as_ivec2(), IVec2::splat(placed.scale.ceil() as i32))
}

#[cfg(test)]
mod tests {
    #[test]
    fn long_lines_break_at_a_space_or_else_anywhere() {
        let lines = super::wrap("one twö three\néééééééééé", 9);
        assert_eq!(lines, ["one twö ", "three", "ééééééééé", "é"]);
    }
}
