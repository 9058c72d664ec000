//! One recorded draw, as plain data, so that the stages are compiled only once.

use glam::Vec4;

use super::primitives::{Indices, Primitives};
use super::state::{State, Viewport};
use super::topology::Topology;
use crate::device::Device;
use crate::{Error, Result, limits};

/// What passes between a draw's shaders, and out of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Interface {
    /// How many numbers the varyings hold.
    pub words: usize,
    /// A bit for each that comes from a primitive's first vertex.
    pub flat: u128,
    /// A bit for each that is taken at the centroid.
    pub centroid: u128,
    /// How many colours the fragment shader gives.
    pub colors: usize,
    /// A bit for each word that is interpolated on the screen, with no perspective.
    pub linear: u128,
    /// Whether the fragment shader writes to memory. It then runs exactly once for each fragment,
    /// hidden or not, in an order that only the draw decides, and while no other draw runs.
    pub has_side_effects: bool,
    /// Whether stencil and depth are tested and stored before the fragment shader, whatever it does.
    pub tests_first: bool,
    /// Whether the fragment shader is [told](super::FragmentShader::count) of the samples that pass.
    pub counts_samples: bool,
    /// Whether the fragment shader sees its depth before that is held within the depth range.
    pub sees_raw_depth: bool,
}

/// A vertex shader, called once for many vertices. Each instance has as many vertex numbers as the
/// draw has vertices, after those of the one before.
pub trait VertexShader {
    /// What it makes of `vertices`.
    fn run(&self, device: &Device, vertices: &[u32]) -> Vertices;

    /// The words of each one's varyings, if `run` left those out. It is asked only for the vertices
    /// that may be seen.
    fn varyings(&self, _device: &Device, _vertices: &[u32]) -> Vec<f32> {
        Vec::new()
    }
}

/// A vertex shader's results, for one vertex after another.
#[derive(Default)]
pub struct Vertices {
    /// In clip space.
    pub positions: Vec<Vec4>,
    /// The words of each, unless they are left for later.
    pub varyings: Option<Vec<f32>>,
    /// The side of each one's point, in pixels, unless all are 1. A fragment's
    /// [barycentrics](super::Positions::barycentrics) are then its place in the point, from the
    /// top left.
    pub point_sizes: Option<Vec<f32>>,
}

pub(super) struct Draw<'a> {
    /// Its place in the pass, from 0.
    pub number: usize,
    pub state: State,
    pub interface: Interface,
    pub topology: Topology,
    pub indices: Indices<'a>,
    /// What restarts cut the indices into; empty if there are none.
    pub strips: Vec<Strip>,
    /// Of one instance.
    pub vertex_count: usize,
    pub primitive_count: usize,
    pub instances: usize,
}

pub(super) struct Strip {
    first_corner: usize,
    first_primitive: usize,
}

impl<'a> Draw<'a> {
    pub fn new<T>(
        number: usize,
        primitives: Primitives<'a, T>,
        instances: usize,
        state: State,
        interface: Interface,
    ) -> Self {
        let Primitives { vertices, indices, topology, restarts } = primitives;
        let (strips, primitive_count) = match indices {
            Indices::Short(indices) if restarts => cut(topology, indices, u16::MAX),
            Indices::Long(indices) if restarts => cut(topology, indices, u32::MAX),
            Indices::Short(indices) => (Vec::new(), topology.count(indices.len())),
            Indices::Long(indices) => (Vec::new(), topology.count(indices.len())),
            Indices::None => (Vec::new(), topology.count(vertices.len())),
        };
        let vertex_count = vertices.len();
        Self {
            number,
            state,
            interface,
            topology,
            indices,
            strips,
            vertex_count,
            primitive_count,
            instances,
        }
    }

    /// The places, among the indices, of a primitive's corners. If its last vertex gives flat
    /// varyings, that is the third.
    #[inline(always)]
    pub fn corners(&self, primitive: usize) -> [usize; 3] {
        let [a, b, c] = self.corners_from_first(primitive);
        if self.state.flat_from_last && b > c { [c, a, b] } else { [a, b, c] }
    }

    #[inline(always)]
    fn corners_from_first(&self, primitive: usize) -> [usize; 3] {
        if self.strips.is_empty() {
            return self.topology.corners(primitive);
        }
        let strip = &self.strips
            [self.strips.partition_point(|strip| strip.first_primitive <= primitive) - 1];
        self.topology
            .corners(primitive - strip.first_primitive)
            .map(|corner| strip.first_corner + corner)
    }

    /// Refuses a state or a size that cannot be drawn.
    pub fn check(&self) -> Result<()> {
        let State { depth_bias, depth_bias_clamp, depth_range, .. } = self.state;
        if !depth_bias.iter().all(|bias| bias.is_finite()) || depth_bias_clamp.is_nan() {
            return Err(self.error("has a depth bias that is NaN or infinite"));
        }
        if !depth_range.iter().all(|depth| (0.0..=1.0).contains(depth)) {
            return Err(self.error("has a depth range that is not within 0..1"));
        }
        let most = limits::VIEWPORT_REACH;
        if self.state.own_viewport().is_some_and(|viewport| !is_within(viewport, most as f64)) {
            return Err(self
                .error("has a viewport that is too large or too far away")
                .help(format!("keep its corners within {most} pixels of the target's top left")));
        }
        if self.interface.words > limits::VARYING_WORDS
            || self.interface.colors > limits::COLOR_TARGETS
        {
            return Err(self.error("has too many varyings or colours"));
        }
        let each = self.vertex_count.max(self.primitive_count);
        if u32::try_from(each.saturating_mul(self.instances)).is_err() {
            return Err(self
                .error("has over 2³² vertices or primitives")
                .help("split it in several"));
        }
        Ok(())
    }

    #[cold]
    pub fn error(&self, what: &str) -> Error {
        Error::new(format!("draw {} of the pass {what}", self.number))
    }
}

/// The strips between `restart`s, and how many primitives they have in all.
fn cut<I: PartialEq>(topology: Topology, indices: &[I], restart: I) -> (Vec<Strip>, usize) {
    let mut strips = Vec::new();
    let mut first_corner = 0;
    let mut first_primitive = 0;
    for corners in indices.split(|index| *index == restart).map(<[I]>::len) {
        if topology.count(corners) > 0 {
            strips.push(Strip { first_corner, first_primitive });
        }
        first_corner += corners + 1;
        first_primitive += topology.count(corners);
    }
    (strips, first_primitive)
}

/// NaN is not.
fn is_within(Viewport { corner, size }: Viewport, reach: f64) -> bool {
    [corner, corner + size].iter().all(|at| at.x.abs() <= reach && at.y.abs() <= reach)
}
