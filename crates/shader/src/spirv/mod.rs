//! SPIR-V, as Vulkan takes it: from a module's words to draws and dispatches.
//!
//! [`compile`] makes a [`Shader`] of one entry point. Those are linked into a [`GraphicsProgram`] or
//! a [`ComputeProgram`], which list the resources that they need [`Bound`].
//!
//! `module` sorts the instructions, `analysis` finds what each function and loop changes, and `lower`
//! writes the IR.

mod analysis;
mod countdown;
mod decorations;
mod instruction;
mod lower;
mod module;
mod types;

use std::thread;

use goldraster_core::{Error, LANES, Result};

use crate::ir::Builder;
pub use crate::ir::shader::{
    DrawIndex, ExecutionModel, Interpolation, Resource, ResourceKind, Shader,
};
pub use crate::machine::{Binding, Texels};
pub use crate::stages::{
    Bound, ComputeProgram, DrawShaders, FragmentTraits, GraphicsProgram, VertexFetch,
};
pub use lower::Specialization;

/// Invocations in a subgroup, which is a batch.
pub const SUBGROUP_SIZE: u32 = LANES as u32;

/// Holds lowering at its deepest, without optimization too. Little of it is ever touched.
const STACK_BYTES: usize = 64 << 20;

/// What a shader is compiled for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Variant {
    /// goldraster's own results.
    #[default]
    Exact,
    /// Those of a GPU that computes in halves what is decorated `RelaxedPrecision`.
    Relaxed,
    /// Showing where it draws: a fragment's only colour is white, with its first colour's alpha.
    Silhouette,
}

/// Compiles the entry point of this name and model.
///
/// # Errors
/// A module that is malformed, uses what Vulkan 1.1 leaves optional, or passes a limit.
pub fn compile(
    words: &[u32],
    entry: &str,
    model: ExecutionModel,
    specializations: &[Specialization],
) -> Result<Shader> {
    compile_variant(words, entry, model, specializations, Variant::Exact)
}

/// Like [`compile`], for any [`Variant`].
///
/// # Errors
/// The same.
pub fn compile_variant(
    words: &[u32],
    entry: &str,
    model: ExecutionModel,
    specializations: &[Specialization],
    variant: Variant,
) -> Result<Shader> {
    let work = || {
        let mut module = module::Module::read(words)?;
        countdown::stop_countdowns(&mut module);
        let builder =
            if variant == Variant::Relaxed { Builder::relaxing() } else { Builder::default() };
        let shader = lower::lower(&module, builder, entry, model, specializations)?;
        Ok::<_, Error>(if variant == Variant::Silhouette { shader.silhouette() } else { shader })
    };
    // The caller's own stack may be small.
    let compiled = thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let thread = thread.map_err(|cause| Error::io("no thread starts", cause))?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    });
    compiled.map_err(|error| {
        let title = Shader::title(model, entry);
        Error::new(format!("{title} cannot be compiled: {}", error.message()))
    })
}
