//! Two modules as one draw's closures: linking, the values that are bound, and the pipeline's calls.

mod attribute;
mod bindings;
mod closures;
mod codes;
mod layout;
mod link;
mod linked;
mod replay;
mod uniforms;

pub use attribute::Attribute;
pub use bindings::Bindings;
pub use closures::ProgramClosures;
pub use layout::{Uniform, UniformLayout};
pub use linked::Program;
pub use uniforms::Uniforms;
