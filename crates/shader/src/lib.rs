//! Shaders as data: compiled at run time, and turned into closures for goldraster's pipeline.
//!
//! A front end, such as [`glsl`], lowers one stage to a [`Module`]. Two of those are linked into a
//! [`Program`]. [`Bindings`] give its uniforms and samplers values, and record draws.
//!
//! ```
//! use goldraster_core::glam::{Vec2, Vec4, vec2};
//! use goldraster_core::{Pass, State, Target};
//! use goldraster_shader::glsl::{self, Dialect};
//! use goldraster_shader::{Bindings, Program, Source, Stage};
//!
//! let compile = |stage, text| glsl::compile(Source::new(stage, "example", text), Dialect::PLAIN);
//! let program = Program::link(
//!     compile(Stage::Vertex, "attribute vec4 at; void main() { gl_Position = at; }")?,
//!     compile(Stage::Fragment, "uniform vec4 tint; void main() { gl_FragColor = tint; }")?,
//! )?;
//! let mut bindings = Bindings::new(&program);
//! bindings.set("tint", &[1.0, 0.0, 0.0, 1.0])?;
//!
//! let corners = [vec2(-1.0, -1.0), vec2(3.0, -1.0), vec2(-1.0, 3.0)];
//! let attribute = |corner: &Vec2, _location| corner.extend(0.0).extend(1.0);
//! let mut pass = Pass::new();
//! bindings.draw(&mut pass, &corners, State::new(), attribute);
//! let mut target = Target::new(8, 8)?;
//! pass.render(&mut target)?;
//! assert_eq!(target.to_image().pixel(4, 4), Some(Vec4::new(1.0, 0.0, 0.0, 1.0)));
//! # Ok::<(), goldraster_core::Error>(())
//! ```
//!
//! [`spirv`] is the other front end, for the Vulkan driver, and has programs of its own.
//!
//! Inside, each folder uses only those before it: `ir`, `machine`, and `program` or `stages`. A front
//! end uses `ir` alone, and nothing uses a front end.

pub mod glsl;
mod ir;
mod machine;
mod program;
mod source;
pub mod spirv;
mod stages;

pub use ir::{LodMode, Module, Scalar, Struct, Type};
pub use machine::{BoundTexture, TextureRead, Textures};
pub use program::{
    Attribute, Bindings, Program, ProgramClosures, Uniform, UniformLayout, Uniforms,
};
pub use source::{Source, Span, Stage};
