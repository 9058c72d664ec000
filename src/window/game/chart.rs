//! The links of a level, and marks on the nodes that cannot be seen, laid over the picture.

use glam::{IVec2, Mat4, Vec2, Vec4, ivec2, vec2};
use goldraster_base::printable;
use goldraster_scene::scene::editing;

use crate::Scene;
use crate::window::canvas::{CELL, Canvas};
use crate::window::loupe::Placement;

const LINK: u32 = 0x4e_e0_f2;
const CHOSEN: u32 = 0xf2_c1_4e;
/// How near to a mark the pointer counts as on it, in pixels.
const REACH: f32 = 9.0;
/// More than this many would hide the picture.
const MOST_LINES: usize = 5000;
const MOST_NAMES: usize = 40;

/// Places are in the window's pixels.
pub(in crate::window) struct Chart<'a> {
    scene: &'a Scene,
    to_clip: Mat4,
    placed: Placement,
}

impl<'a> Chart<'a> {
    pub fn new(scene: &'a Scene, placed: Placement) -> Option<Self> {
        let camera = scene.camera().ok()?;
        Some(Self { scene, to_clip: camera.projection * camera.view, placed })
    }

    /// The node whose mark is under the pointer.
    pub fn mark_at(&self, pointer: Vec2) -> Option<usize> {
        let near = self.marks().map(|(node, at)| (at.distance(pointer), node));
        let nearest = near.filter(|&(gap, _)| gap <= REACH).min_by(|a, b| a.0.total_cmp(&b.0));
        nearest.map(|(_, node)| node)
    }

    /// `pending` is the start of a link that is being made, and the pointer.
    pub fn paint(&self, canvas: &mut Canvas, pending: Option<(usize, Vec2)>) {
        let nodes = self.scene.level().nodes();
        let links = nodes
            .iter()
            .enumerate()
            .flat_map(|(from, node)| node.links.iter().map(move |&to| [from, to]));
        let links = links.filter(|ends| ends.iter().all(|&end| !nodes[end].is_destroyed));
        for [from, to] in links.filter_map(|ends| self.line(ends)).take(MOST_LINES) {
            arrow(canvas, from, to, LINK);
        }
        let marks: Vec<_> = self.marks().take(MOST_LINES).collect();
        marks.iter().for_each(|&(_, at)| mark(canvas, at, LINK));
        if marks.len() <= MOST_NAMES {
            let named =
                marks.iter().filter_map(|&(node, at)| Some((nodes[node].name.as_ref()?, at)));
            label(canvas, named.map(|(name, at)| (printable(name), at.as_ivec2())));
        }
        if let Some((start, pointer)) = pending.and_then(|(node, to)| Some((self.spot(node)?, to)))
        {
            arrow(canvas, start, pointer.clamp(Vec2::ZERO, canvas.size.as_vec2()), CHOSEN);
            mark(canvas, start, CHOSEN);
        }
    }

    /// The ends of links, and the instances that have nothing else to point at.
    fn marks(&self) -> impl Iterator<Item = (usize, Vec2)> {
        let nodes = self.scene.level().nodes();
        let mut is_target = vec![false; nodes.len()];
        nodes.iter().flat_map(|node| &node.links).for_each(|&target| is_target[target] = true);
        let marked = nodes.iter().enumerate().filter(move |&(number, node)| {
            let is_unseen = !node.is_visible || !editing::has_mesh(self.scene, number);
            let is_linked = is_target[number] || !node.links.is_empty();
            let is_left_behind =
                !editing::is_written(self.scene.level(), number) && !node.is_visible;
            !node.is_static && !node.is_destroyed && (is_linked || is_unseen && !is_left_behind)
        });
        marked.filter_map(|(number, _)| Some((number, self.spot(number)?)))
    }

    fn spot(&self, node: usize) -> Option<Vec2> {
        self.line([node; 2]).map(|[spot, _]| spot)
    }

    /// The part of the line between two nodes that is in view.
    fn line(&self, ends: [usize; 2]) -> Option<[Vec2; 2]> {
        let [a, b] = ends.map(|node| {
            let node = &self.scene.level().nodes()[node];
            let middle = node.bounds().map_or(node.position, |it| it.min.midpoint(it.max));
            self.to_clip * middle.extend(1.0)
        });
        let mut first = 0.0_f32;
        let mut last = 1.0_f32;
        for side in [Vec4::X, Vec4::NEG_X, Vec4::Y, Vec4::NEG_Y].map(|side| side + Vec4::W) {
            match [a, b].map(|end| crate::portable::dot(side, end)) {
                [..0.0, ..0.0] => return None,
                [from @ ..0.0, to] => first = first.max(from / (from - to)),
                [from, to @ ..0.0] => last = last.min(from / (from - to)),
                _ => {}
            }
        }
        let ends = [first, last].map(|share| a.lerp(b, share));
        let shares = ends.map(|clip| vec2(clip.x, -clip.y) / clip.w / 2.0 + 0.5);
        let is_seen = first <= last && shares.iter().all(|share| share.is_finite());
        let place = |share: Vec2| share.clamp(Vec2::ZERO, Vec2::ONE) * self.placed.extent();
        is_seen.then(|| shares.map(|share| self.placed.origin + place(share)))
    }
}

/// The head is short of the end, where the mark would cover it.
fn arrow(canvas: &mut Canvas, from: Vec2, to: Vec2, color: u32) {
    let along = (to - from).normalize_or_zero();
    let tip = from.lerp(to, 0.6);
    let [left, right] = [-5.0, 5.0].map(|side| tip - along * 10.0 + along.perp() * side);
    for (offset, color) in [(Vec2::ONE, 0), (Vec2::ZERO, color)] {
        for (from, to) in [(from, to), (left, tip), (right, tip)] {
            canvas.line(from + offset, to + offset, color);
        }
    }
}

fn mark(canvas: &mut Canvas, at: Vec2, color: u32) {
    canvas.fill(at.as_ivec2() - 4, IVec2::splat(9), 0, 255);
    canvas.fill(at.as_ivec2() - 3, IVec2::splat(7), color, 255);
}

/// Writes each name beside its place, unless it would cover an earlier one.
fn label(canvas: &mut Canvas, names: impl Iterator<Item = (String, IVec2)>) {
    let mut taken: Vec<[IVec2; 2]> = Vec::new();
    for (name, at) in names {
        let corner = at + ivec2(7, -CELL.y - 2);
        let size = CELL * ivec2(name.chars().count() as i32, 1);
        let end = corner + size;
        if !taken.iter().any(|&[from, to]| from.cmplt(end).all() && corner.cmplt(to).all()) {
            canvas.fill(corner, size + 2, 0, 160);
            canvas.write(corner + IVec2::X, &name, LINK);
            taken.push([corner, end]);
        }
    }
}
