//! [`Shader`](crate::ir::shader::Shader)s linked into programs, and run as draws and dispatches.

mod compiled;
mod compute;
mod draw;
mod graphics;
mod names;
mod ownership;
mod turns;

pub use compiled::Bound;
pub use compute::ComputeProgram;
pub use draw::{DrawShaders, VertexFetch};
pub use graphics::{FragmentTraits, GraphicsProgram};
