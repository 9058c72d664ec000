//! A program with values for its uniforms and samplers.

use glam::Vec4;
use goldraster_core::{CubeMap, Pass, Primitives, Result, State, Texture, Topology};

use super::closures::ProgramClosures;
use super::linked::Program;
use super::uniforms::Uniforms;
use crate::ir::Type;
use crate::machine::BoundTexture;

/// What a [`Program`] is drawn with. Uniforms start at zero, and samplers opaque black.
#[derive(Clone, Debug)]
pub struct Bindings<'a> {
    program: &'a Program,
    /// For setting them by index, which is quicker than by name.
    pub uniforms: Uniforms<'a>,
    /// By their samplers' slots.
    pub textures: Vec<BoundTexture<'a>>,
}

impl<'a> Bindings<'a> {
    /// With nothing set.
    pub fn new(program: &'a Program) -> Self {
        let layout = program.layout();
        let textures = vec![BoundTexture::UNSET; layout.slots()];
        Self { program, uniforms: Uniforms::new(layout), textures }
    }

    /// Sets a uniform from floats, ints or bools. A matrix goes column by column, and the end of an
    /// array may be left out. A struct is set field by field: `lights[0].color`.
    pub fn set<T: Copy + Into<f64>>(&mut self, name: &str, numbers: &[T]) -> Result<()> {
        let layout = self.program.layout();
        let index = layout.find(name)?;
        let numbers: Vec<_> = numbers.iter().map(|&number| number.into()).collect();
        self.uniforms.set(index, &layout.uniforms()[index].encode(&numbers)?);
        Ok(())
    }

    /// Sets a `sampler2D` from one texture, or an array of them from several.
    pub fn set_textures(&mut self, name: &str, textures: &[&'a Texture]) -> Result<()> {
        self.bind(name, &Type::Sampler2d, textures.iter().copied())
    }

    /// Sets a `samplerCube` from one cube map, or an array of them from several.
    pub fn set_cube_maps(&mut self, name: &str, cubes: &[&'a CubeMap]) -> Result<()> {
        self.bind(name, &Type::SamplerCube, cubes.iter().map(|cube| cube.as_texture()))
    }

    fn bind(
        &mut self,
        name: &str,
        ty: &Type,
        new: impl ExactSizeIterator<Item = &'a Texture>,
    ) -> Result<()> {
        let layout = self.program.layout();
        let uniform = &layout.uniforms()[layout.find(name)?];
        if uniform.ty.element() != ty || new.len() > uniform.length() {
            return Err(uniform.needs(&format!("another value than {} of `{ty}`", new.len())));
        }
        for (slot, texture) in self.textures[uniform.slot..].iter_mut().zip(new) {
            *slot = BoundTexture::Texture(texture);
        }
        Ok(())
    }

    /// Records a draw. `attribute` gives a vertex's value for a location among
    /// [`Program::attributes`]; the components that the attribute lacks are ignored.
    ///
    /// If a loop does not end, rendering the pass gives an error that points at it.
    pub fn draw<T: Sync + 'a>(
        &self,
        pass: &mut Pass<'a>,
        primitives: impl Into<Primitives<'a, T>>,
        state: State,
        attribute: impl Fn(&T, usize) -> Vec4 + Send + Sync + 'a,
    ) {
        let primitives = primitives.into();
        let vertices = primitives.vertices();
        let fetch = move |vertex: usize, location| attribute(&vertices[vertex], location);
        let closures = self.clone().into_closures(primitives.topology(), fetch);
        pass.draw_program(primitives, 1, closures.fit(state), closures.interface(), closures);
    }

    /// The vertex and fragment closures, for a host that wraps them or runs them by itself. `fetch`
    /// gives the attribute of a vertex's index and a location.
    pub fn into_closures<F: Fn(usize, usize) -> Vec4>(
        self,
        topology: Topology,
        fetch: F,
    ) -> ProgramClosures<'a, F> {
        ProgramClosures::new(self.program, self.uniforms, self.textures, topology, fetch)
    }
}
