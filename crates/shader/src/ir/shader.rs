//! A stage whose interface goes by numbers rather than by names, as SPIR-V's does.

use std::fmt;
use std::ops::Range;

use goldraster_core::Error;

use super::entry_point::EntryPoint;
use super::node::Value;
use super::types::Scalar;

/// The stage that an entry point is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExecutionModel {
    /// Runs for each vertex.
    Vertex,
    /// Runs for each fragment.
    Fragment,
    /// Runs in workgroups.
    Compute,
}

/// One entry point of a module, compiled. `Display` prints its IR.
pub struct Shader {
    pub(crate) name: String,
    pub(crate) model: ExecutionModel,
    pub(crate) entry_point: EntryPoint,
    pub(crate) interface: Interface,
    /// The function that each loop is in, by the start of its span.
    pub(crate) loop_functions: Vec<String>,
}

#[derive(Default)]
pub struct Interface {
    /// What each word of the inputs is.
    pub inputs: Vec<Input>,
    pub outputs: Vec<(Output, Value)>,
    pub input_names: Vec<LocationName>,
    pub output_names: Vec<LocationName>,
    /// By their slots.
    pub resources: Vec<Resource>,
    pub has_early_tests: bool,
    pub workgroup: Workgroup,
}

#[derive(Clone, Copy, Default)]
pub struct Workgroup {
    pub size: [u32; 3],
    /// Of its memory.
    pub words: usize,
    /// Whether it may wait for another workgroup, by reading in a loop what that one writes.
    pub may_wait: bool,
    /// Whether it asks about its subgroups, which then may hold no other's invocations.
    pub uses_subgroups: bool,
}

impl Workgroup {
    pub fn invocations(&self) -> usize {
        self.size.iter().fold(1, |product, &side| product.saturating_mul(side as usize))
    }
}

/// One of the four words at a location.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Component {
    pub location: u32,
    pub axis: usize,
}

/// What the source calls some words at a location.
#[derive(Clone)]
pub struct LocationName {
    pub name: String,
    pub location: u32,
    pub axes: Range<usize>,
    pub scalar: Scalar,
}

/// A word that a stage is given. Truth values are 0 or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    Component(Component, Interpolation),
    Index(DrawIndex),

    FragCoord {
        axis: usize,
    },
    FrontFacing,
    IsHelper,
    PointCoord {
        axis: usize,
    },
    SampleId,
    SamplePosition {
        axis: usize,
    },
    /// Four bits for each sample, with its place in sixteenths of a pixel.
    SamplePlaces {
        axis: usize,
    },
    /// Its place in the pixel, from 0 to 1.
    Centroid {
        axis: usize,
    },
    SampleMask,
    ClipDistance {
        plane: usize,
    },

    WorkgroupCount {
        axis: usize,
    },
    WorkgroupId {
        axis: usize,
    },
    LocalId {
        axis: usize,
    },
    LocalIndex,
    /// Where its workgroup's memory starts, among that of those which share its batch.
    WorkgroupMemory,
}

/// A word that a stage gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    Component(Component),
    /// A float for an input that is flat, and so keeps a NaN's bits.
    Flat(Component),
    /// The second colour of dual-source blending.
    SecondColor {
        axis: usize,
    },
    Position {
        axis: usize,
    },
    PointSize,
    ClipDistance {
        plane: usize,
    },
    Depth,
    SampleMask,
}

/// A number that a draw gives each vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DrawIndex {
    /// `gl_VertexIndex`
    Vertex,
    /// `gl_InstanceIndex`
    Instance,
    /// `gl_BaseVertex`
    BaseVertex,
    /// `gl_BaseInstance`
    BaseInstance,
    /// `gl_DrawID`
    Draw,
}

/// How a fragment gets a word of the varyings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Interpolation {
    /// From one vertex, with its bits kept.
    pub is_flat: bool,
    /// With no perspective.
    pub is_linear: bool,
    /// At a place that the primitive covers.
    pub at_centroid: bool,
    /// At each sample.
    pub at_sample: bool,
}

/// A descriptor that a shader uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resource {
    /// Its descriptor set.
    pub set: u32,
    /// Its binding in the set.
    pub binding: u32,
    /// Its place in the binding's array.
    pub element: u32,
    /// What the shader needs of it.
    pub kind: ResourceKind,
    /// Whether the shader may change it.
    pub is_written: bool,
    /// Whether it may look at what it holds.
    pub is_read: bool,
}

/// What a [`Resource`] is. A combined image sampler is two of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResourceKind {
    /// A uniform or storage buffer.
    Buffer,
    /// A sampled image or an input attachment.
    Texture,
    /// A sampler.
    Sampler,
    /// A storage image or a texel buffer.
    Texels,
}

impl Shader {
    /// Whether a GPU may compute any of it in halves.
    pub fn allows_halves(&self) -> bool {
        self.entry_point.allows_halves
    }

    /// A fragment shader's only colour becomes white, with its first colour's alpha.
    pub(crate) fn silhouette(mut self) -> Self {
        if self.model == ExecutionModel::Fragment {
            let channel = |axis| Output::Component(Component { location: 0, axis });
            let alpha = self.output(channel(3)).unwrap_or(Value::ONE);
            let outputs = &mut self.interface.outputs;
            outputs.retain(|(it, _)| matches!(it, Output::Depth | Output::SampleMask));
            outputs.extend((0..4).map(channel).zip([Value::ONE, Value::ONE, Value::ONE, alpha]));
        }
        self
    }

    pub(crate) fn output(&self, wanted: Output) -> Option<Value> {
        let mut outputs = self.interface.outputs.iter();
        outputs.find(|(output, _)| *output == wanted).map(|&(_, value)| value)
    }

    /// "the fragment shader `main`"
    pub(crate) fn title(model: ExecutionModel, name: &str) -> String {
        format!("the {} shader `{name}`", format!("{model:?}").to_lowercase())
    }

    pub(crate) fn error(&self, what: &str) -> Error {
        Error::new(format!("{} {what}", Self::title(self.model, &self.name)))
    }
}

impl fmt::Debug for Shader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Shader({:?}, {:?})", self.model, self.name)
    }
}

impl fmt::Display for Shader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Interface { inputs, outputs, resources, .. } = &self.interface;
        for (word, input) in inputs.iter().enumerate() {
            writeln!(f, "input {word}: {input:?}")?;
        }
        for (slot, resource) in resources.iter().enumerate() {
            writeln!(f, "slot {slot}: {resource:?}")?;
        }
        write!(f, "{}", self.entry_point)?;
        outputs.iter().try_for_each(|(output, value)| writeln!(f, "output {output:?}: {value}"))
    }
}
