//! What a closure is asked to draw.

use crate::Camera;

/// What a [`Window`](crate::Window) asks its closure to draw.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Frame {
    /// The width to draw at. It follows the window, and drops while a slow scene is moved.
    pub width: u32,
    /// The height to draw at.
    pub height: u32,
    /// The camera, as the user has moved it.
    pub camera: Camera,
    /// The time in the animation; 0 unless the window is [`animated`](crate::Window::animated).
    pub seconds: f32,
}
