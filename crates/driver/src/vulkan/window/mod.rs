//! Surfaces and swapchains: headless, or in an X11 window.

pub mod surface;
pub mod swapchain;
pub mod x11;
