//! Cameras as a scene gives them, before the size of their target is known.

use glam::{Mat4, UVec2, Vec2, Vec3};
use goldraster_base::Result;
use serde::Serialize;

use crate::geometry;

/// `[camera]`, or the `camera` of a surface or a pass. Angles are degrees.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Camera {
    /// A GameMaker room's: y points down, and a smaller z is nearer.
    Pixel {
        /// The top-left corner of what it sees.
        position: [f32; 2],
        /// How much it sees; by default, the target's size.
        size: Option<[f32; 2]>,
    },
    /// A right-handed perspective.
    Perspective {
        /// Where it stands and looks.
        #[serde(flatten)]
        look: Look,
        /// The angle from the picture's bottom to its top.
        fov: f32,
    },
    /// A right-handed parallel projection.
    Orthographic {
        /// Where it stands and looks.
        #[serde(flatten)]
        look: Look,
        /// How much it sees from bottom to top.
        height: f32,
    },
    /// The matrices that a program gave its GPU.
    Matrices {
        /// From the world to the camera's space.
        view: [f32; 16],
        /// From there to clip space.
        projection: [f32; 16],
    },
    /// The arguments of GameMaker's `matrix_build_lookat` and
    /// `matrix_build_projection_perspective_fov`.
    GameMaker {
        /// Where it stands and looks.
        #[serde(flatten)]
        look: Look,
        /// The angle from the picture's bottom to its top. It may be negative.
        fov: f32,
        /// Width over height; by default, the target's.
        aspect: Option<f32>,
    },
    /// The matrices that were given to a GameMaker camera.
    #[serde(rename = "gamemaker")]
    GameMakerMatrices {
        /// From the world to the camera's space.
        view: [f32; 16],
        /// From there to GameMaker's clip space.
        projection: [f32; 16],
    },
}

/// Where a camera stands, where it looks and how far it sees.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Look {
    /// Where it stands.
    pub position: [f32; 3],
    /// What is in the middle of its picture.
    pub target: [f32; 3],
    /// The direction that is upright in its picture.
    pub up: [f32; 3],
    /// The distance at which depth is 0.
    pub near: f32,
    /// The distance at which depth is 1.
    pub far: f32,
}

impl Look {
    /// With the defaults of a perspective or orthographic camera.
    pub const fn new(position: [f32; 3], target: [f32; 3]) -> Self {
        Self { position, target, up: [0.0, 1.0, 0.0], near: 0.1, far: 1000.0 }
    }
}

/// A pixel camera at the origin.
impl Default for Camera {
    fn default() -> Self {
        Self::Pixel { position: [0.0; 2], size: None }
    }
}

impl Camera {
    pub(crate) const FOV: f32 = 60.0;

    /// A perspective with the defaults for all else.
    pub fn perspective(position: [f32; 3], target: [f32; 3]) -> Self {
        Self::Perspective { look: Look::new(position, target), fov: Self::FOV }
    }

    /// Where it stands and looks, if that is how it is given.
    pub fn look(mut self) -> Option<Look> {
        self.look_mut().copied()
    }

    /// The same, to be changed.
    pub fn look_mut(&mut self) -> Option<&mut Look> {
        match self {
            Self::Perspective { look, .. }
            | Self::Orthographic { look, .. }
            | Self::GameMaker { look, .. } => Some(look),
            Self::Pixel { .. } | Self::Matrices { .. } | Self::GameMakerMatrices { .. } => None,
        }
    }

    /// Its matrices, for a target whose size the scene gives as `written` and that is drawn at
    /// `size`.
    pub fn fit(self, written: UVec2, size: UVec2) -> Result<geometry::Camera> {
        let shape = size.x as f32 / size.y as f32;
        let matrix = Mat4::from_cols_array;
        let points = |look: Look| [look.position, look.target, look.up].map(Vec3::from);
        match self {
            Self::Pixel { position, size } => {
                geometry::Camera::pixel(position.into(), size.map_or(written.as_vec2(), Vec2::from))
            }
            Self::Perspective { look, fov } => {
                let [position, target, up] = points(look);
                geometry::Camera::perspective(position, target, up, fov, shape, look.near, look.far)
            }
            Self::Orthographic { look: look @ Look { near, far, .. }, height } => {
                let [position, target, up] = points(look);
                geometry::Camera::orthographic(position, target, up, height, shape, near, far)
            }
            Self::GameMaker { look: look @ Look { near, far, .. }, fov, aspect } => {
                let [position, target, up] = points(look);
                let shape = aspect.unwrap_or(shape);
                geometry::Camera::gamemaker_perspective(position, target, up, fov, shape, near, far)
            }
            Self::Matrices { view, projection } => {
                Ok(geometry::Camera::from_matrices(matrix(&view), matrix(&projection)))
            }
            Self::GameMakerMatrices { view, projection } => {
                Ok(geometry::Camera::gamemaker(matrix(&view), matrix(&projection)))
            }
        }
    }
}
