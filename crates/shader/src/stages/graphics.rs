//! A vertex and a fragment shader, linked by their locations.

use std::fmt;
use std::ops::Range;

use goldraster_base::limits;
use goldraster_core::Result;

use super::compiled::Compiled;
use crate::ir::shader::{
    Component, ExecutionModel, Input, Interpolation, Output, Resource, Shader,
};
use crate::ir::{Access, Value};

/// The shaders of a graphics pipeline, ready to run.
pub struct GraphicsProgram {
    /// Gives the position, the varyings and the point size.
    pub(super) vertex: Compiled,
    /// Unless points are simply one pixel, with no coordinate.
    pub(super) has_point_sizes: bool,
    vertex_has_side_effects: bool,
    /// Gives four words for each colour, and then any depth and sample mask.
    pub(super) colors: Option<Compiled>,
    pub(super) sets_sample_mask: bool,
    /// For each of the fragment shader's inputs, its word among the varyings.
    pub(super) feeds: Vec<usize>,
    /// The words of the varyings that are clip distances.
    pub(super) clip_distances: Range<usize>,
    resources: Vec<Resource>,
    attributes: Vec<u32>,
    varyings: Vec<Interpolation>,
    traits: FragmentTraits,
}

/// What the pipeline must know of a fragment shader.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FragmentTraits {
    /// How many colours it gives: one more than its highest location.
    pub colors: usize,
    /// A bit for each location that it declares. Components that it lacks are 0, 0, 0 and 1.
    pub written_colors: u32,
    /// Whether its second colour is the other source of the first target.
    pub is_dual_source: bool,
    /// Whether it may drop fragments or samples, by clip distances too.
    pub discards: bool,
    /// Whether it gives depths of its own.
    pub sets_depth: bool,
    /// Whether it may need its lanes to be quads.
    pub takes_derivatives: bool,
    /// Whether it must run for each sample.
    pub shades_samples: bool,
    /// Whether it writes to buffers or images.
    pub has_side_effects: bool,
    /// Whether depth and stencil are tested before it, whatever it does.
    pub has_early_tests: bool,
}

impl GraphicsProgram {
    /// An input that the vertex shader does not give is 0.
    ///
    /// # Errors
    /// Shaders of other stages, and a program that passes a limit.
    pub fn link(vertex: &Shader, fragment: Option<&Shader>) -> Result<Self> {
        let wrong = [(Some(vertex), ExecutionModel::Vertex), (fragment, ExecutionModel::Fragment)]
            .into_iter()
            .find_map(|(shader, model)| shader.filter(|shader| shader.model != model));
        if let Some(shader) = wrong {
            return Err(shader.error("is given for another stage"));
        }
        let mut resources = vertex.interface.resources.clone();
        let (colors, mut traits) = match fragment {
            Some(shader) => fragment_stage(shader, resources.len())
                .map(|(code, traits)| (Some(code), traits))?,
            None => (None, FragmentTraits::default()),
        };
        resources.extend(fragment.iter().flat_map(|shader| &shader.interface.resources));

        // One that is always 0 clips nothing.
        let distances = vertex.interface.outputs.iter().filter(|(output, value)| {
            matches!(output, Output::ClipDistance { .. }) && *value != Value::ZERO
        });
        let mut sources: Vec<_> = distances.map(|&(_, value)| value).collect();
        let clip_distances = 0..sources.len();
        traits.discards |= !sources.is_empty();
        let mut varyings = vec![Interpolation::default(); sources.len()];
        let mut feeds = vec![0; colors.as_ref().map_or(0, |code| code.inputs.len())];
        for (word, input) in colors.iter().flat_map(Compiled::live_inputs) {
            let (output, interpolation) = match input {
                Input::Component(it, how)
                    if how.is_flat && vertex.output(Output::Flat(it)).is_some() =>
                {
                    (Output::Flat(it), how)
                }
                Input::Component(component, how) => (Output::Component(component), how),
                Input::ClipDistance { plane } => {
                    (Output::ClipDistance { plane }, Interpolation::default())
                }
                _ => continue,
            };
            feeds[word] = sources.len();
            sources.push(vertex.output(output).unwrap_or(Value::ZERO));
            varyings.push(interpolation);
        }
        if varyings.len() > limits::VARYING_WORDS {
            return Err(
                vertex.error(&format!("hands on more than {} numbers", limits::VARYING_WORDS))
            );
        }

        let position = [0, 1, 2, 3]
            .map(|axis| vertex.output(Output::Position { axis }).unwrap_or(Value::ZERO));
        let point_size = vertex.output(Output::PointSize).unwrap_or(Value::ONE);
        let is_point_coord = |(_, input)| matches!(input, Input::PointCoord { .. });
        let has_point_sizes = point_size != Value::ONE
            || colors.iter().flat_map(Compiled::live_inputs).any(is_point_coord);
        let vertex = Compiled::new(vertex, &[&position[..], &sources, &[point_size]].concat(), 0)?;
        let location =
            |(_, input)| if let Input::Component(it, _) = input { Some(it.location) } else { None };
        let mut attributes: Vec<_> = vertex.live_inputs().filter_map(location).collect();
        attributes.sort_unstable();
        attributes.dedup();
        Ok(Self {
            vertex_has_side_effects: vertex.has_side_effects(),
            sets_sample_mask: fragment
                .is_some_and(|shader| shader.output(Output::SampleMask).is_some()),
            vertex,
            has_point_sizes,
            colors,
            feeds,
            clip_distances,
            resources,
            attributes,
            varyings,
            traits,
        })
    }

    /// The vertex shader's, and then the fragment shader's. One may be among both.
    pub fn resources(&self) -> &[Resource] {
        &self.resources
    }

    /// The locations of the vertex inputs that it reads, the lowest first.
    pub fn attributes(&self) -> &[u32] {
        &self.attributes
    }

    /// One for each word that passes between the stages.
    pub fn varyings(&self) -> &[Interpolation] {
        &self.varyings
    }

    /// What its fragments need.
    pub fn fragment(&self) -> &FragmentTraits {
        &self.traits
    }

    /// Whether the vertex shader writes to buffers or images.
    pub fn vertex_has_side_effects(&self) -> bool {
        self.vertex_has_side_effects
    }
}

fn fragment_stage(shader: &Shader, first_resource: usize) -> Result<(Compiled, FragmentTraits)> {
    let mut outputs = Vec::new();
    let mut traits = FragmentTraits::default();
    for &(output, value) in &shader.interface.outputs {
        let (color, axis) = match output {
            Output::Component(Component { location, axis }) => (location as usize, axis),
            Output::SecondColor { axis } => (1, axis),
            _ => continue,
        };
        if color >= limits::COLOR_TARGETS {
            return Err(shader.error(&format!("gives more than {} colours", limits::COLOR_TARGETS)));
        }
        match output {
            Output::SecondColor { .. } => traits.is_dual_source = true,
            _ => traits.written_colors |= 1 << color,
        }
        while outputs.len() <= 4 * color {
            outputs.extend([Value::ZERO, Value::ZERO, Value::ZERO, Value::ONE]);
        }
        outputs[4 * color + axis] = value;
    }
    traits.colors = outputs.len() / 4;
    let [depth, sample_mask] = [Output::Depth, Output::SampleMask].map(|it| shader.output(it));
    outputs.extend(depth.into_iter().chain(sample_mask));
    let compiled = Compiled::new(shader, &outputs, first_resource)?;
    let has_lod = |access| matches!(access, Access::LookUp(it) if it.lod.takes_derivatives());
    let is_per_sample = |input: &Input| match input {
        Input::Component(_, how) => how.at_sample,
        _ => matches!(input, Input::SampleId | Input::SamplePosition { .. }),
    };
    let traits = FragmentTraits {
        discards: compiled.code.discards() || sample_mask.is_some(),
        sets_depth: depth.is_some(),
        takes_derivatives: compiled.code.takes_derivatives(false)
            || compiled.code.accesses().any(has_lod),
        shades_samples: compiled.inputs.iter().any(is_per_sample),
        has_side_effects: compiled.has_side_effects(),
        has_early_tests: shader.interface.has_early_tests,
        ..traits
    };
    Ok((compiled, traits))
}

impl fmt::Debug for GraphicsProgram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "GraphicsProgram({} varyings, {:?})", self.varyings.len(), self.traits)
    }
}
