//! A camera as a scene gives it, before the size of its target is known.

use glam::{UVec2, Vec2, Vec3};

use crate::{Camera, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lens {
    Pixel { position: Vec2, size: Option<Vec2> },
    Perspective { look: Look, fov: f32 },
    Orthographic { look: Look, height: f32 },
    GameMaker { look: Look, fov: f32, aspect: Option<f32> },
    Fixed(Camera),
}

/// Where a camera stands, where it looks and how far it sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    pub position: Vec3,
    pub target: Vec3,
    pub up: Vec3,
    pub near: f32,
    pub far: f32,
}

impl Lens {
    pub const DEFAULT: Self = Self::Pixel { position: Vec2::ZERO, size: None };

    /// The camera for a target that the file gives as `written` and that is drawn at `size`.
    pub fn camera(self, written: UVec2, size: UVec2) -> Result<Camera> {
        let shape = size.x as f32 / size.y as f32;
        match self {
            Self::Pixel { position, size } => {
                Camera::pixel(position, size.unwrap_or(written.as_vec2()))
            }
            Self::Perspective { look: Look { position, target, up, near, far }, fov } => {
                Camera::perspective(position, target, up, fov, shape, near, far)
            }
            Self::Orthographic { look: Look { position, target, up, near, far }, height } => {
                Camera::orthographic(position, target, up, height, shape, near, far)
            }
            Self::GameMaker { look: Look { position, target, up, near, far }, fov, aspect } => {
                let aspect = aspect.unwrap_or(shape);
                Camera::gamemaker_perspective(position, target, up, fov, aspect, near, far)
            }
            Self::Fixed(camera) => Ok(camera),
        }
    }
}
