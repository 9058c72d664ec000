//! Safe wrappers for the EGL and OpenGL calls that a frame needs.
//!
//! An OpenGL call is sound if its context is current and any memory that it is given is large
//! enough. Holding a [`Gl`] proves the first. No object is deleted by itself: all die with their
//! [`Context`].

#[cfg(test)]
mod agreement;
mod context;
mod framebuffer;
mod geometry;
mod program;
mod sampler;
mod state;
mod texture;

pub(super) use context::{Context, Gl};
pub(super) use framebuffer::{Buffers, Framebuffer};
pub(super) use geometry::Geometry;
pub(super) use program::{GlProgram, Location, ProgramText, UniformValue};
pub(super) use sampler::finite_lod;
pub(super) use texture::GlTexture;
