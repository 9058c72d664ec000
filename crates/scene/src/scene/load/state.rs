//! The pipeline's state for a material.

use goldraster_core::{Blend, Equation, Rect, State, Stencil};

use crate::description::{self, AlphaTest, StencilFace};

/// Lays the keys over `state`, which has the defaults that the shader implies.
pub fn state(keys: &description::State, mut state: State) -> State {
    state.blend = keys.blend.map_or(state.blend, blend);
    if let Some([color, alpha]) = keys.blend_op {
        state.blend.color.op = color;
        state.blend.alpha.op = alpha;
    }
    state.cull = keys.cull.unwrap_or(state.cull);
    state.depth_test = keys.depth_test.unwrap_or(state.depth_test);
    state.depth_write = keys.depth_write.unwrap_or(state.depth_write);
    state.depth_bias = keys.depth_bias.unwrap_or(state.depth_bias);
    state.alpha_test = keys.alpha_test.map_or(state.alpha_test, |test| match test {
        AlphaTest::Off => None,
        AlphaTest::Above(reference) => Some(reference),
    });
    if let Some(letters) = &keys.color_mask {
        state.color_mask = ['r', 'g', 'b', 'a'].map(|channel| letters.contains(channel));
    }
    state.alpha_to_coverage = keys.alpha_to_coverage.unwrap_or(state.alpha_to_coverage);
    if let Some(keys) = keys.stencil {
        let front = stencil(keys.front, Stencil::new());
        state.stencil = Some(front);
        state.back_stencil = keys.back.map(|back| stencil(back, front));
    }
    state.viewport = keys.viewport.map(rect);
    state.scissor = keys.scissor.map(rect);
    state
}

fn blend(blend: description::Blend) -> Blend {
    let equation = |source, destination| Equation { source, destination, ..Blend::NORMAL.color };
    match blend {
        description::Blend::None => Blend::NONE,
        description::Blend::Normal => Blend::NORMAL,
        description::Blend::Add => Blend::ADD,
        description::Blend::Subtract => Blend::SUBTRACT,
        description::Blend::Max => Blend::MAX,
        description::Blend::Factors([source, destination, alpha_source, alpha_destination]) => {
            Blend {
                color: equation(source, destination),
                alpha: equation(alpha_source, alpha_destination),
            }
        }
    }
}

fn stencil(keys: StencilFace, usual: Stencil) -> Stencil {
    Stencil {
        test: keys.test.unwrap_or(usual.test),
        reference: keys.reference.unwrap_or(usual.reference),
        read_mask: keys.read_mask.unwrap_or(usual.read_mask),
        write_mask: keys.write_mask.unwrap_or(usual.write_mask),
        fail: keys.fail.unwrap_or(usual.fail),
        depth_fail: keys.depth_fail.unwrap_or(usual.depth_fail),
        pass: keys.pass.unwrap_or(usual.pass),
    }
}

fn rect([x, y, width, height]: [i32; 4]) -> Rect {
    Rect { x, y, width: width as u32, height: height as u32 }
}
