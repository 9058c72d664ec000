//! The geometry phase: splits draws into chunks and, in parallel, turns each chunk's vertices into
//! binned primitives.

use std::ops::Range;

use glam::{DVec2, Vec4};
use rayon::prelude::*;

use super::Topology;
use super::bins::Bins;
use super::clip::{self, Point};
use super::draw::Draw;
use super::hidden::Extent;
use super::merge8::AlphaBlend;
use super::setup::{Primitive, Setup, Source};
use super::state::Timing;
use super::store::Layout;
use super::viewport::{Corner, Viewport};
use super::{State, varied};
use crate::lanes::{Rarity, is_varied, vectorize};
use crate::{Result, limits};

/// Consecutive primitives of one draw, ready for the tiles.
pub(super) struct Chunk<'a> {
    pub draw: &'a Draw<'a>,
    pub primitives: Vec<Primitive>,
    /// For the primitives that are pieces: where their corners lie in the whole.
    pub cuts: Vec<[DVec2; 3]>,
    /// The varyings of the vertices that the primitives name.
    pub varyings: Vec<f32>,
    /// A bit for each word that is not the same in all of them.
    pub varying_words: u128,
    pub bins: Bins,
    /// Where its primitives lie, unless that is hard to say.
    pub extent: Option<Extent>,
    pub timing: Timing,
    pub alpha_blend: Option<AlphaBlend>,
    /// Whether its samples lose all trace of their earlier colours, in every target.
    pub is_opaque: bool,
    /// Whether they do so wherever the closure's alpha is 1.
    pub may_cover: bool,
}

/// Runs the phase, with each draw's state changed by `adjust`. The first error in order wins.
pub(super) fn run<'a>(
    draws: &'a [Draw<'a>],
    layouts: &[Layout],
    adjust: fn(State) -> State,
) -> Result<Vec<Chunk<'a>>> {
    Rarity::Pass.note();
    draws.iter().try_for_each(check)?;
    let jobs: Vec<_> = draws.iter().flat_map(split).collect();
    let jobs = jobs.into_par_iter().with_max_len(4);
    let chunks: Vec<_> =
        jobs.map(|(draw, range)| chunk(draw, adjust(draw.state), range, layouts)).collect();
    chunks.into_iter().collect()
}

fn check(draw: &Draw) -> Result<()> {
    if !draw.state.depth_bias.iter().all(|bias| bias.is_finite()) {
        return Err(draw.error("has a depth bias that is NaN or infinite"));
    }
    let each = draw.vertex_count.max(draw.primitive_count());
    if u32::try_from(each.saturating_mul(draw.instances)).is_err() {
        return Err(draw.error("has over 2³² vertices or primitives").help("split it in several"));
    }
    Ok(())
}

/// Small chunks spread over more threads; large ones share more vertices.
fn split<'a>(draw: &'a Draw<'a>) -> impl Iterator<Item = (&'a Draw<'a>, Range<usize>)> {
    let count = draw.primitive_count() * draw.instances;
    let size = (count / 32).clamp(1024, 16_384);
    (0..count).step_by(size).map(move |start| (draw, start..count.min(start + size)))
}

fn chunk<'a>(
    draw: &'a Draw<'a>,
    state: State,
    range: Range<usize>,
    layouts: &[Layout],
) -> Result<Chunk<'a>> {
    let layout = &layouts[0];
    let viewport = Viewport::new(draw, &state, layout)?;
    let (vertices, assembled) = assemble(draw, range.clone())?;
    let mut positions = draw.closures.positions(&vertices);
    if is_varied() {
        varied::positions(&mut positions, &viewport);
    }
    let mut setup = Setup::new(&state, &viewport, layout, assembled.len());
    let mut extent = None;
    if !viewport.area.is_empty() {
        let sources = assembled.iter().zip(range).map(|(&slots, number)| Source {
            vertices: slots.map(u32::from),
            number: number as u32,
        });
        extent = vectorize(
            #[inline(always)]
            || set_up(&mut setup, draw.topology, sources, &positions, &viewport),
        );
    }
    let (mut primitives, cuts) = setup.finish();
    let mut varyings = draw.closures.varyings(&keep_used(&vertices, &mut primitives));
    if is_varied() {
        varied::varyings(&mut varyings, draw);
    }
    let (timing, alpha_blend) = (state.timing(), AlphaBlend::of(&state));
    let is_plain = timing == Timing::Early && layouts.len() == 1 && !layout.format.is_float();
    Ok(Chunk {
        draw,
        varying_words: varying_words(&varyings, draw.words),
        bins: Bins::new(&primitives, layout),
        is_opaque: state.is_opaque() && draw.colors >= layouts.len(),
        may_cover: is_plain && alpha_blend.is_some_and(|blend| blend.is_covering),
        primitives,
        cuts,
        varyings,
        extent,
        timing,
        alpha_blend,
    })
}

/// The vertices that the primitives use, and each primitive's three slots in that list. Like a
/// GPU, it remembers recent vertices, so that most are listed once.
fn assemble(draw: &Draw, range: Range<usize>) -> Result<(Vec<u32>, Vec<[u16; 3]>)> {
    if let Some(assembled) = assemble_dense(draw, range.clone()) {
        return Ok(assembled);
    }
    let mut vertices: Vec<u32> = Vec::with_capacity(range.len() * 3);
    let (mut assembled, mut recent) = (Vec::with_capacity(range.len()), [0_u16; 4096]);
    let each = draw.primitive_count();
    for instance in range.start / each..range.end.div_ceil(each) {
        let (base, mut highest) = ((instance * draw.vertex_count) as u32, 0);
        let mut slot = |corner: usize| {
            let index = draw.indices.map_or(corner as u32, |indices| indices[corner]);
            let vertex = base.wrapping_add(index);
            let slot = &mut recent[vertex as usize % 4096];
            if vertices.get(usize::from(*slot)) != Some(&vertex) {
                *slot = vertices.len() as u16;
                vertices.push(vertex);
            }
            highest = highest.max(index);
            *slot
        };
        let [first, end] = [range.start, range.end].map(|at| at.saturating_sub(instance * each));
        assembled.extend((first..end.min(each)).map(|primitive| {
            let [a, b, c] = draw.topology.corners(primitive);
            [slot(a), slot(b), slot(c)]
        }));
        if highest as usize >= draw.vertex_count {
            return Err(draw
                .error(&format!("has index {highest}, but only {} vertices", draw.vertex_count))
                .help("indices count from 0"));
        }
    }
    Ok((vertices, assembled))
}

/// The same for indexed triangles that use most of a run of vertices, as those of most meshes do.
fn assemble_dense(draw: &Draw, range: Range<usize>) -> Option<(Vec<u32>, Vec<[u16; 3]>)> {
    let is_list = draw.topology == Topology::Triangles && draw.instances == 1;
    let triangles = &draw.indices.filter(|_| is_list)?.as_chunks::<3>().0[range];
    vectorize(
        #[inline(always)]
        || {
            let (mut least, mut most) = (u32::MAX, 0);
            for &index in triangles.as_flattened() {
                (least, most) = (least.min(index), most.max(index));
            }
            if most as usize >= draw.vertex_count || (most - least) as usize > triangles.len() {
                return None;
            }
            let mut slots = vec![[0; 3]; triangles.len()];
            for (slot, index) in slots.as_flattened_mut().iter_mut().zip(triangles.as_flattened()) {
                *slot = (index - least) as u16;
            }
            Some(((least..=most).collect(), slots))
        },
    )
}

/// Sends each primitive to set-up, through the clipper if it needs that.
#[inline(always)]
fn set_up(
    setup: &mut Setup,
    topology: Topology,
    sources: impl Iterator<Item = Source>,
    positions: &[Vec4],
    viewport: &Viewport,
) -> Option<Extent> {
    let (mut codes, mut corners) =
        (vec![0; positions.len()], vec![Corner::default(); positions.len()]);
    for (code, position) in codes.iter_mut().zip(positions) {
        *code = clip::outcode(position.as_dvec4(), viewport.reach);
    }
    for (corner, position) in corners.iter_mut().zip(positions) {
        *corner = viewport.project(position.as_dvec4());
    }
    for source in sources {
        let [a, b, c] = source.vertices.map(|slot| slot as usize);
        let outside = codes[a] | codes[b] | codes[c];
        if outside == 0 && topology.has_faces() {
            setup.triangle(source, [corners[a], corners[b], corners[c]]);
        } else if outside & clip::UNUSABLE == 0 && codes[a] & codes[b] & codes[c] == 0 {
            let [a, b, c] = [(a, DVec2::ZERO), (b, DVec2::X), (c, DVec2::Y)]
                .map(|(slot, weights)| Point { position: positions[slot].as_dvec4(), weights });
            match topology {
                Topology::Points => setup.point(source, viewport.project(a.position)),
                Topology::Lines | Topology::LineStrip => {
                    if let Some(ends) = clip::line([a, b], viewport.reach) {
                        setup.line(source, ends);
                    }
                }
                _ => setup.polygon(source, &clip::triangle([a, b, c], viewport.reach)),
            }
        }
    }
    (topology.has_faces() && codes.iter().all(|&code| code == 0)).then(|| Extent::of(&corners))
}

fn varying_words(varyings: &[f32], words: usize) -> u128 {
    let mut differing = [0; limits::VARYING_WORDS];
    for vertex in varyings.chunks_exact(words.max(1)) {
        for ((differing, value), first) in differing.iter_mut().zip(vertex).zip(varyings) {
            *differing |= value.to_bits() ^ first.to_bits();
        }
    }
    (0..words).fold(0, |bits, word| bits | u128::from(differing[word] != 0) << word)
}

/// Lists only the vertices of the primitives that survived, and renumbers their slots to match.
fn keep_used(vertices: &[u32], primitives: &mut [Primitive]) -> Vec<u32> {
    let mut renumbered = vec![0; vertices.len()];
    for primitive in &*primitives {
        primitive.source.vertices.iter().for_each(|&slot| renumbered[slot as usize] = 1);
    }
    let (mut used, mut count) = (vec![0; vertices.len()], 0);
    for (slot, &vertex) in renumbered.iter_mut().zip(vertices) {
        used[count as usize] = vertex;
        count += std::mem::replace(slot, count);
    }
    for primitive in primitives {
        primitive.source.vertices = primitive.source.vertices.map(|slot| renumbered[slot as usize]);
    }
    used.truncate(count as usize);
    used
}
