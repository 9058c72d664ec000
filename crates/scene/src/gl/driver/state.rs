//! A draw's fixed-function state in OpenGL's words. The alpha test is the shaders' job.

use glam::{IVec2, UVec2};
use glow::HasContext;
use goldraster_core::{
    Blend, BlendOp, Compare, Cull, Factor, Rect, Result, State, Stencil, StencilOp, Winding,
};

use super::context::Gl;

impl Gl<'_> {
    /// Sets all of `state`, for a target of this size.
    pub fn set_state(&self, state: &State, size: UVec2) -> Result<()> {
        self.set_area(state, size)?;
        self.set_blend(state.blend);
        self.set_stencil(state);
        self.switch(glow::SAMPLE_ALPHA_TO_COVERAGE, state.alpha_to_coverage);
        self.switch(glow::CULL_FACE, state.cull != Cull::None);
        self.switch(glow::DEPTH_TEST, state.uses_depth());
        self.switch(glow::POLYGON_OFFSET_FILL, state.depth_bias != [0.0; 2]);
        let [constant, sloped] = state.depth_bias;
        let [red, green, blue, alpha] = state.color_mask;
        let factor = state.blend_constant;
        // SAFETY: no call takes memory.
        unsafe {
            // OpenGL sees the picture upside down, which reverses the winding.
            self.front_face(if state.front == Winding::Clockwise { glow::CCW } else { glow::CW });
            self.cull_face(if state.cull == Cull::Front { glow::FRONT } else { glow::BACK });
            self.depth_func(comparison(state.depth_test));
            self.depth_mask(state.depth_write);
            self.polygon_offset(sloped, constant);
            self.blend_color(factor.x, factor.y, factor.z, factor.w);
            self.color_mask(red, green, blue, alpha);
        }
        Ok(())
    }

    fn set_area(&self, state: &State, size: UVec2) -> Result<()> {
        let whole = Rect { x: 0, y: 0, width: size.x, height: size.y };
        let view = state.viewport.unwrap_or(whole);
        let most = self.limit(glow::MAX_VIEWPORT_DIMS);
        if view.width.max(view.height) > most {
            let error = self.cannot(format!("use a viewport of {}x{}", view.width, view.height));
            return Err(error.help(format!("keep each side to {most}")));
        }
        // OpenGL lets lines and points spill over a viewport, so the scissor holds them in.
        let mut min = IVec2::ZERO;
        let mut max = size.as_ivec2();
        for rect in [state.viewport, state.scissor].into_iter().flatten() {
            let corner = IVec2::new(rect.x, rect.y);
            min = min.max(corner);
            max = max.min(corner.saturating_add_unsigned(UVec2::new(rect.width, rect.height)));
        }
        let extent = max.max(min) - min;
        self.switch(glow::SCISSOR_TEST, extent != size.as_ivec2());
        // SAFETY: no call takes memory.
        unsafe {
            self.viewport(view.x, view.y, view.width as i32, view.height as i32);
            self.scissor(min.x, min.y, extent.x, extent.y);
        }
        Ok(())
    }

    fn set_blend(&self, blend: Blend) {
        let Blend { color, alpha } = blend;
        let [a, b, c, d] =
            [color.source, color.destination, alpha.source, alpha.destination].map(factor);
        self.switch(glow::BLEND, blend != Blend::NONE);
        // SAFETY: no call takes memory.
        unsafe {
            // softpipe blends with colours that it has not yet clamped, unless it must store them.
            if blend != Blend::NONE && self.get_parameter_string(glow::RENDERER) == "softpipe" {
                self.flush();
            }
            self.blend_func_separate(a, b, c, d);
            self.blend_equation_separate(operation(color.op), operation(alpha.op));
        }
    }

    fn set_stencil(&self, state: &State) {
        self.switch(glow::STENCIL_TEST, state.uses_stencil());
        for (face, is_front) in [(glow::FRONT, true), (glow::BACK, false)] {
            let Stencil { test, reference, read_mask, write_mask, fail, depth_fail, pass } =
                state.stencil_of(is_front).unwrap_or_default();
            let [fail, depth_fail, pass] = [fail, depth_fail, pass].map(stencil_operation);
            // SAFETY: no call takes memory.
            unsafe {
                self.stencil_func_separate(
                    face,
                    comparison(test),
                    reference.into(),
                    read_mask.into(),
                );
                self.stencil_mask_separate(face, write_mask.into());
                self.stencil_op_separate(face, fail, depth_fail, pass);
            }
        }
    }

    fn switch(&self, feature: u32, on: bool) {
        // SAFETY: no call takes memory.
        unsafe { if on { self.enable(feature) } else { self.disable(feature) } }
    }
}

pub(super) fn comparison(compare: Compare) -> u32 {
    match compare {
        Compare::Never => glow::NEVER,
        Compare::Less => glow::LESS,
        Compare::Equal => glow::EQUAL,
        Compare::LessEqual => glow::LEQUAL,
        Compare::Greater => glow::GREATER,
        Compare::NotEqual => glow::NOTEQUAL,
        Compare::GreaterEqual => glow::GEQUAL,
        Compare::Always => glow::ALWAYS,
    }
}

fn factor(factor: Factor) -> u32 {
    match factor {
        Factor::Zero => glow::ZERO,
        Factor::One => glow::ONE,
        Factor::SrcColor => glow::SRC_COLOR,
        Factor::InvSrcColor => glow::ONE_MINUS_SRC_COLOR,
        Factor::SrcAlpha => glow::SRC_ALPHA,
        Factor::InvSrcAlpha => glow::ONE_MINUS_SRC_ALPHA,
        Factor::DestColor => glow::DST_COLOR,
        Factor::InvDestColor => glow::ONE_MINUS_DST_COLOR,
        Factor::DestAlpha => glow::DST_ALPHA,
        Factor::InvDestAlpha => glow::ONE_MINUS_DST_ALPHA,
        Factor::SrcAlphaSat => glow::SRC_ALPHA_SATURATE,
        Factor::Constant => glow::CONSTANT_COLOR,
        Factor::InvConstant => glow::ONE_MINUS_CONSTANT_COLOR,
        Factor::ConstantAlpha => glow::CONSTANT_ALPHA,
        Factor::InvConstantAlpha => glow::ONE_MINUS_CONSTANT_ALPHA,
    }
}

fn operation(op: BlendOp) -> u32 {
    match op {
        BlendOp::Add => glow::FUNC_ADD,
        BlendOp::Subtract => glow::FUNC_SUBTRACT,
        BlendOp::ReverseSubtract => glow::FUNC_REVERSE_SUBTRACT,
        BlendOp::Min => glow::MIN,
        BlendOp::Max => glow::MAX,
    }
}

fn stencil_operation(op: StencilOp) -> u32 {
    match op {
        StencilOp::Keep => glow::KEEP,
        StencilOp::Zero => glow::ZERO,
        StencilOp::Replace => glow::REPLACE,
        StencilOp::Increment => glow::INCR,
        StencilOp::Decrement => glow::DECR,
        StencilOp::Invert => glow::INVERT,
        StencilOp::IncrementWrap => glow::INCR_WRAP,
        StencilOp::DecrementWrap => glow::DECR_WRAP,
    }
}
