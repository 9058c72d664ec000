//! How a faulty program reads a texture.

use glam::UVec2;

use super::sampler::{Filter, Sampler, Wrap};
use crate::device::Bug;

/// The sampler that it gave a flat texture.
pub(super) fn sampler(bug: Bug, own: Sampler) -> Sampler {
    match bug {
        Bug::Nearest => own.filter(Filter::Nearest),
        Bug::Linear if own.usual_filter() == Some(Filter::Nearest) => own.filter(Filter::Linear),
        Bug::NoMipmaps => Sampler { mip: None, ..own },
        Bug::Clamp => own.wrap(Wrap::Clamp),
        Bug::Repeat => own.wrap(Wrap::Repeat),
        Bug::Mirror => own.wrap(Wrap::Mirror),
        _ => own,
    }
}

/// Moves the coordinates on a flat texture of `size`.
pub(super) fn displace<const N: usize>(bug: Bug, size: UVec2, [u, v, _]: &mut [[f32; N]; 3]) {
    match bug {
        Bug::TexturesUpsideDown => v.iter_mut().for_each(|v| *v = 1.0 - *v),
        Bug::TexelsOff(only, texels) if only.is_none_or(|only| only == size) => {
            let shift = texels / size.as_vec2();
            u.iter_mut().for_each(|u| *u += shift.x);
            v.iter_mut().for_each(|v| *v += shift.y);
        }
        _ => {}
    }
}
