//! The rules of docs/rules.md for triangles, one sample at a time, in double precision. It shares no
//! code with the pipeline, and is short enough to trust by reading.

use goldraster_core::glam::{DVec2, DVec4, I64Vec2, Vec4, Vec4Swizzles};
use goldraster_core::{BlendOp, Compare, Cull, Equation, Factor, Rect, State, StencilOp, Winding};

use crate::pipeline::sample_places;

/// A position in clip space, and a colour.
pub type Vertex = (Vec4, Vec4);

#[derive(Clone, Copy)]
pub struct Sample {
    /// As stored in 8 bits.
    pub color: DVec4,
    pub depth: f64,
    pub stencil: u8,
    /// Set once a test here was too close to call, so that floats may decide it either way.
    pub is_unsure: bool,
}

pub struct Oracle {
    pub size: I64Vec2,
    /// For each pixel in rows, its samples.
    pub pixels: Vec<Vec<Sample>>,
}

/// A vertex in 1/256 pixel.
#[derive(Clone, Copy)]
struct Corner {
    at: I64Vec2,
    depth: f64,
    inverse_w: f64,
    color: DVec4,
}

impl Oracle {
    pub fn draw(&mut self, triangle: [Vertex; 3], state: &State) {
        let mut polygon =
            triangle.map(|(position, color)| (position.as_dvec4(), color.as_dvec4())).to_vec();
        if !state.depth_clamp {
            polygon = clip(&clip(&polygon, |at| at.z), |at| at.w - at.z);
        }
        let whole = Rect { x: 0, y: 0, width: self.size.x as u32, height: self.size.y as u32 };
        let viewport = state.viewport.unwrap_or(whole);
        let corners: Vec<_> =
            polygon.into_iter().map(|vertex| project(vertex, viewport, state)).collect();
        for last in 2..corners.len() {
            self.fill(
                [corners[0], corners[last - 1], corners[last]],
                [viewport, state.scissor.unwrap_or(whole)],
                state,
            );
        }
    }

    fn fill(&mut self, corners: [Corner; 3], bounds: [Rect; 2], state: &State) {
        let [a, b, c] = corners.map(|corner| corner.at);
        let area = (b - a).perp_dot(c - a);
        let is_front = (area > 0) == (state.front == Winding::Clockwise);
        if area == 0 || state.cull == if is_front { Cull::Front } else { Cull::Back } {
            return;
        }
        let edges = [(b, c), (c, a), (a, b)];
        let barycentrics = |at: I64Vec2| {
            edges.map(|(from, to)| (to - from).perp_dot(at - from) as f64 / area as f64)
        };
        let covers = |at: I64Vec2| {
            edges.into_iter().all(|(from, to)| {
                let inwards = (to - from).perp() * area.signum();
                let is_top_left = inwards.x > 0 || (inwards.x == 0 && inwards.y > 0);
                inwards.dot(at - from) > 0 || (inwards.dot(at - from) == 0 && is_top_left)
            })
        };
        let places = sample_places(self.pixels[0].len() as u32);
        for (number, samples) in (0..).zip(&mut self.pixels) {
            let pixel = I64Vec2::new(number % self.size.x, number / self.size.x);
            for (index, sample) in samples.iter_mut().enumerate() {
                let at = pixel * 256 + places[index].as_i64vec2();
                if !(covers(at)
                    && bounds.iter().all(|&rect| holds(rect, pixel))
                    && state.sample_mask >> index & 1 == 1)
                {
                    continue;
                }
                let shaded =
                    barycentrics(if state.sample_shading { at } else { pixel * 256 + 128 });
                let weights = [0, 1, 2].map(|i| shaded[i] * corners[i].inverse_w);
                let color = (0..3).map(|i| corners[i].color * weights[i]).sum::<DVec4>()
                    / weights.iter().sum::<f64>();
                let depth: f64 = (0..3).map(|i| corners[i].depth * barycentrics(at)[i]).sum();
                let coverage =
                    state.alpha_to_coverage.then(|| (index as f64 + 0.5) / places.len() as f64);
                let thresholds = || state.alpha_test.map(f64::from).into_iter().chain(coverage);
                sample.is_unsure |=
                    thresholds().any(|threshold| (color.w - threshold).abs() < 1e-4);
                if thresholds().all(|threshold| color.w > threshold)
                    && sample.test(depth, is_front, state)
                {
                    sample.merge(color, state);
                }
            }
        }
    }
}

impl Sample {
    fn test(&mut self, depth: f64, is_front: bool, state: &State) -> bool {
        let [near, far] = state.depth_range.map(f64::from);
        let depth = depth.clamp(near.min(far), near.max(far));
        self.is_unsure |= depth != self.depth && (depth - self.depth).abs() < 1e-6;
        let passes_depth = passes(state.depth_test, depth, self.depth);
        let stencil = if is_front { state.stencil } else { state.back_stencil.or(state.stencil) }
            .unwrap_or_default();
        let passes_stencil = passes(
            stencil.test,
            stencil.reference & stencil.read_mask,
            self.stencil & stencil.read_mask,
        );
        let new = match [stencil.fail, stencil.fail, stencil.depth_fail, stencil.pass]
            [2 * usize::from(passes_stencil) + usize::from(passes_depth)]
        {
            StencilOp::Keep => self.stencil,
            StencilOp::Zero => 0,
            StencilOp::Replace => stencil.reference,
            StencilOp::Increment => self.stencil.saturating_add(1),
            StencilOp::Decrement => self.stencil.saturating_sub(1),
            StencilOp::Invert => !self.stencil,
            StencilOp::IncrementWrap => self.stencil.wrapping_add(1),
            StencilOp::DecrementWrap => self.stencil.wrapping_sub(1),
        };
        self.stencil = new & stencil.write_mask | self.stencil & !stencil.write_mask;
        if passes_stencil && passes_depth && state.depth_write {
            self.depth = depth;
        }
        passes_stencil && passes_depth
    }

    fn merge(&mut self, color: DVec4, state: &State) {
        let [new, constant] = [color, state.blend_constant.as_dvec4()]
            .map(|color| color.clamp(DVec4::ZERO, DVec4::ONE));
        let old = self.color;
        for i in (0..4).filter(|&i| state.color_mask[i]) {
            let factor = |factor| match factor {
                Factor::Zero => 0.0,
                Factor::One => 1.0,
                Factor::SrcColor => new[i],
                Factor::InvSrcColor => 1.0 - new[i],
                Factor::SrcAlpha => new.w,
                Factor::InvSrcAlpha => 1.0 - new.w,
                Factor::DestColor => old[i],
                Factor::InvDestColor => 1.0 - old[i],
                Factor::DestAlpha => old.w,
                Factor::InvDestAlpha => 1.0 - old.w,
                Factor::SrcAlphaSat if i == 3 => 1.0,
                Factor::SrcAlphaSat => new.w.min(1.0 - old.w),
                Factor::Constant => constant[i],
                Factor::InvConstant => 1.0 - constant[i],
                Factor::ConstantAlpha => constant.w,
                Factor::InvConstantAlpha => 1.0 - constant.w,
            };
            let Equation { source, destination, op } =
                if i == 3 { state.blend.alpha } else { state.blend.color };
            let blended = match op {
                BlendOp::Add => new[i] * factor(source) + old[i] * factor(destination),
                BlendOp::Subtract => new[i] * factor(source) - old[i] * factor(destination),
                BlendOp::ReverseSubtract => old[i] * factor(destination) - new[i] * factor(source),
                BlendOp::Min => new[i].min(old[i]),
                BlendOp::Max => new[i].max(old[i]),
            };
            let levels = blended.clamp(0.0, 1.0) * 255.0 + 0.5;
            self.is_unsure |= (levels - levels.round()).abs() < 1e-3;
            self.color[i] = levels.floor() / 255.0;
        }
    }
}

/// The part of a polygon where `distance` is not negative.
fn clip(polygon: &[(DVec4, DVec4)], distance: fn(DVec4) -> f64) -> Vec<(DVec4, DVec4)> {
    let mut kept = Vec::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let [here, there] = [distance(from.0), distance(to.0)];
        kept.extend((here >= 0.0).then_some(from));
        let along = here / (here - there);
        kept.extend(
            ((here < 0.0) != (there < 0.0))
                .then(|| (from.0.lerp(to.0, along), from.1.lerp(to.1, along))),
        );
    }
    kept
}

fn project((position, color): (DVec4, DVec4), viewport: Rect, state: &State) -> Corner {
    let unit = (position.xy() / position.w * DVec2::new(1.0, -1.0) + 1.0) / 2.0;
    let pixels = DVec2::new(viewport.x.into(), viewport.y.into())
        + unit * DVec2::new(viewport.width.into(), viewport.height.into());
    let [near, far] = state.depth_range.map(f64::from);
    let at = (pixels * 256.0).map(f64::round_ties_even).as_i64vec2();
    Corner {
        at,
        depth: near + (far - near) * position.z / position.w,
        inverse_w: 1.0 / position.w,
        color,
    }
}

fn holds(rect: Rect, pixel: I64Vec2) -> bool {
    let offset = pixel - I64Vec2::new(rect.x.into(), rect.y.into());
    (0..rect.width.into()).contains(&offset.x) && (0..rect.height.into()).contains(&offset.y)
}

fn passes<T: PartialOrd>(compare: Compare, new: T, stored: T) -> bool {
    match compare {
        Compare::Never => false,
        Compare::Less => new < stored,
        Compare::Equal => new == stored,
        Compare::LessEqual => new <= stored,
        Compare::Greater => new > stored,
        Compare::NotEqual => new != stored,
        Compare::GreaterEqual => new >= stored,
        Compare::Always => true,
    }
}
