//! What a scene draws on: its output and its surfaces.

use glam::{UVec2, Vec4};
use goldraster_base::suggest::suggest;
use goldraster_base::{Error, Result, limits};
use goldraster_core::{Format, Sampler};

use crate::Tone;
use crate::description::Camera;

/// The output's place among a scene's render targets. The surfaces follow it in file order.
pub(crate) const OUTPUT: usize = 0;

/// The output or a surface.
#[derive(Clone, Debug)]
pub(crate) struct RenderTarget {
    /// Empty for the output.
    pub name: String,
    /// The size that the file gives it, in which viewports and pixel cameras are measured.
    pub written_size: UVec2,
    /// Whether its size is the output's, whatever that becomes.
    pub follows_output: bool,
    pub clear: Vec4,
    pub clear_depth: f32,
    pub format: Format,
    pub samples: u32,
    /// The last step of `unlit` and `lit` on it.
    pub tone: Tone,
    /// How materials sample it.
    pub sampler: Sampler,
    /// Whether materials can sample its depth too.
    pub shows_depth: bool,
    /// Its own camera, if it does not use the scene's.
    pub(super) camera: Option<Camera>,
    /// The surfaces that its nodes sample.
    pub inputs: Vec<usize>,
}

impl RenderTarget {
    /// How materials sample its depth, which has no mipmaps.
    pub fn depth_sampler(&self) -> Sampler {
        let mut sampler = self.sampler;
        sampler.mip = None;
        sampler
    }

    /// The size at which it is drawn when the output is drawn at `output_size`.
    pub fn size(&self, output_size: UVec2) -> UVec2 {
        if self.follows_output { output_size } else { self.written_size }
    }

    /// The memory that its target then takes.
    pub fn bytes(&self, output_size: UVec2) -> u64 {
        let size = self.size(output_size);
        goldraster_core::Target::bytes(size.x, size.y, self.format, self.samples)
    }
}

/// The place of a surface among the render targets.
pub(super) fn surface_named(render_targets: &[RenderTarget], name: &str) -> Result<usize> {
    let names = || render_targets[OUTPUT + 1..].iter().map(|surface| surface.name.as_str());
    let index = names().position(|other| other == name).map(|index| OUTPUT + 1 + index);
    index.ok_or_else(|| {
        Error::new(format!("no surface is named `{name}`")).help(suggest(name, names()))
    })
}

/// Refuses render targets that together need too much memory.
pub(super) fn check_memory(render_targets: &[RenderTarget], output_size: UVec2) -> Result<()> {
    let needed: u64 =
        render_targets.iter().map(|render_target| render_target.bytes(output_size)).sum();
    let most = limits::TARGET_BYTES;
    if needed <= most {
        return Ok(());
    }
    let needed = needed.div_ceil(1 << 20);
    let most = most >> 20;
    Err(Error::new(format!("the output and surfaces need {needed} MiB, and the limit is {most}"))
        .help("use smaller sizes, fewer samples or 8-bit formats"))
}

/// `roots` and every render target that they depend on, each after its inputs; or the members of a cycle.
pub(super) fn drawing_order(
    render_targets: &[RenderTarget],
    roots: impl IntoIterator<Item = usize>,
) -> Result<Vec<usize>, Vec<usize>> {
    let mut order = Vec::new();
    let mut trail = Vec::new();
    for root in roots {
        visit(render_targets, root, &mut trail, &mut order)?;
    }
    Ok(order)
}

fn visit(
    render_targets: &[RenderTarget],
    render_target: usize,
    trail: &mut Vec<usize>,
    order: &mut Vec<usize>,
) -> Result<(), Vec<usize>> {
    if let Some(start) = trail.iter().position(|&earlier| earlier == render_target) {
        return Err(trail.split_off(start));
    }
    if !order.contains(&render_target) {
        trail.push(render_target);
        for &input in &render_targets[render_target].inputs {
            visit(render_targets, input, trail, order)?;
        }
        order.extend(trail.pop());
    }
    Ok(())
}
