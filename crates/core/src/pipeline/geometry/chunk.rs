//! The geometry phase for one chunk of a draw.

use std::ops::Range;

use glam::{DVec2, IVec2, Vec4};

use super::assemble::{Assembled, assemble};
use super::bins::Bins;
use super::clip::{self, Point};
use super::model;
use super::primitive::{Corner, Cut, Parent, Primitive};
use super::setup::Setup;
use super::viewport::Viewport;
use crate::pipeline::blocks::{Area, SUBPIXEL_BITS};
use crate::pipeline::draw::{Draw, VertexShader, Vertices};
use crate::pipeline::layout::Layout;
use crate::pipeline::plan::Plan;
use crate::pipeline::state::State;
use crate::pipeline::topology::Topology;
use crate::{Result, limits};

/// Consecutive primitives of one draw, ready for the tiles.
pub(in crate::pipeline) struct Chunk<'a> {
    pub draw: &'a Draw<'a>,
    /// The draw's, at hand before the draw is in the cache.
    pub number: usize,
    pub layout: &'a Layout<'a>,
    pub plan: Plan,
    pub primitives: Vec<Primitive>,
    pub cuts: Vec<Cut>,
    /// The varyings of the vertices that the primitives name.
    pub varyings: Vec<f32>,
    /// A bit for each word that is not the same in all of them.
    pub varying_words: u128,
    /// The w of those vertices, if any word has no perspective.
    pub w: Vec<f32>,
    pub bins: Bins,
    /// Where its primitives lie, unless that is hard to say.
    pub extent: Option<Extent>,
}

impl<'a> Chunk<'a> {
    /// Some of a draw's primitives, culled and clipped by `state`.
    pub fn new(
        draw: &'a Draw<'a>,
        shader: &dyn VertexShader,
        state: &State,
        range: Range<usize>,
        layout: &'a Layout<'a>,
    ) -> Result<Self> {
        let device = layout.device;
        let viewport = Viewport::new(state, layout);
        let Assembled { vertices, slots } = assemble(device, draw, range.clone())?;
        let Vertices { mut positions, varyings, point_sizes } = shader.run(device, &vertices);
        if let Some(gpu) = device.model() {
            model::positions(gpu, &mut positions, viewport.scale);
        }
        let mut setup = Setup::new(state, &viewport, layout, slots.len());
        let mut extent = None;
        if !viewport.area.is_empty() {
            let parents = slots.iter().zip(range).map(|(&slots, number)| Parent {
                vertices: slots.map(u32::from),
                number: number as u32,
            });
            extent = device.vectorize(
                #[inline(always)]
                || {
                    set_up(
                        &mut setup,
                        draw.topology,
                        parents,
                        &positions,
                        point_sizes.as_deref(),
                        &viewport,
                    )
                },
            );
        }
        let (mut primitives, cuts) = setup.finish();
        let used = keep_used(vertices.len(), &mut primitives);
        let w = used.iter().map(|&slot| positions[slot as usize].w);
        let w = if draw.interface.linear == 0 { Vec::new() } else { w.collect() };
        let mut varyings = match varyings {
            Some(all) => keep_words(all, &used, draw.interface.words),
            None => {
                let used: Vec<_> = used.into_iter().map(|slot| vertices[slot as usize]).collect();
                shader.varyings(device, &used)
            }
        };
        if let Some(gpu) = device.model() {
            model::varyings(gpu, &mut varyings, &draw.interface);
        }
        Ok(Self {
            draw,
            number: draw.number,
            layout,
            plan: Plan::new(draw, layout),
            varying_words: varying_words(&varyings, draw.interface.words),
            bins: Bins::new(&primitives, layout),
            primitives,
            cuts,
            varyings,
            w,
            extent,
        })
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        let lists = size_of_val(&*self.primitives)
            + size_of_val(&*self.cuts)
            + size_of_val(&*self.varyings)
            + size_of_val(&*self.w);
        size_of::<Self>() + lists + self.bins.bytes()
    }
}

/// A box on the screen that holds some triangles.
pub(in crate::pipeline) struct Extent {
    pub area: Area,
    pub nearest: f32,
    pub farthest: f32,
}

impl Extent {
    /// For corners whose depths are not negative, so that their bits are in order.
    #[inline(always)]
    fn of(corners: &[Corner]) -> Self {
        let (mut min, mut max) = (IVec2::MAX, IVec2::MIN);
        let (mut least, mut most) = (u32::MAX, 0);
        for Corner { at, z, .. } in corners {
            (min, max) = (min.min(*at), max.max(*at));
            (least, most) = (least.min(z.abs().to_bits()), most.max(z.abs().to_bits()));
        }
        let [least, most] = [least, most].map(f32::from_bits);
        // The rounding in the plane of the thinnest possible sliver grows with its length squared.
        let slack = (most - least) * (max - min).as_vec2().length_squared() / (1_u64 << 48) as f32;
        let area = Area { min: min >> SUBPIXEL_BITS, max: (max >> SUBPIXEL_BITS) + 1 };
        Self { area, nearest: (least - slack).next_down(), farthest: (most + slack).next_up() }
    }
}

/// Sends each primitive to set-up, through the clipper if it needs that.
#[inline(always)]
fn set_up(
    setup: &mut Setup,
    topology: Topology,
    parents: impl Iterator<Item = Parent>,
    positions: &[Vec4],
    point_sizes: Option<&[f32]>,
    viewport: &Viewport,
) -> Option<Extent> {
    let mut codes = vec![0; positions.len()];
    let mut corners = vec![Corner::default(); positions.len()];
    for (code, position) in codes.iter_mut().zip(positions) {
        *code = clip::outcode(position.as_dvec4(), viewport.volume);
    }
    for (corner, position) in corners.iter_mut().zip(positions) {
        *corner = viewport.project(position.as_dvec4());
    }
    for parent in parents {
        let [a, b, c] = parent.vertices.map(|slot| slot as usize);
        let outside = codes[a] | codes[b] | codes[c];
        if outside == 0 && topology.has_faces() {
            setup.triangle(parent, [corners[a], corners[b], corners[c]]);
        } else if outside & clip::UNUSABLE == 0 && codes[a] & codes[b] & codes[c] == 0 {
            let [a, b, c] =
                [(a, DVec2::ZERO), (b, DVec2::X), (c, DVec2::Y)].map(|(slot, barycentrics)| {
                    Point { position: positions[slot].as_dvec4(), barycentrics }
                });
            match topology {
                Topology::Points => {
                    let centre = viewport.project(a.position);
                    match point_sizes {
                        Some(sizes) => {
                            setup.sized_point(parent, centre, sizes[parent.vertices[0] as usize])
                        }
                        None => setup.point(parent, centre),
                    }
                }
                Topology::Lines | Topology::LineStrip => {
                    if let Some(ends) = clip::line([a, b], viewport.volume) {
                        setup.line(parent, ends);
                    }
                }
                _ => setup.polygon(parent, &clip::triangle([a, b, c], viewport.volume)),
            }
        }
    }
    let is_inside = viewport.volume.has_depth_planes && codes.iter().all(|&code| code == 0);
    (topology.has_faces() && is_inside).then(|| Extent::of(&corners))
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

/// Of the varyings of all vertices, those of the `used` slots, which rise.
fn keep_words(mut varyings: Vec<f32>, used: &[u32], words: usize) -> Vec<f32> {
    for (place, &slot) in used.iter().enumerate().filter(|&(place, &slot)| place != slot as usize) {
        varyings.copy_within(slot as usize * words..(slot as usize + 1) * words, place * words);
    }
    varyings.truncate(used.len() * words);
    varyings.shrink_to_fit();
    varyings
}

/// Lists the slots of the primitives that survived, out of so many, and renumbers them to match.
fn keep_used(slots: usize, primitives: &mut [Primitive]) -> Vec<u32> {
    let mut renumbered = vec![0; slots];
    for primitive in &*primitives {
        primitive.parent.vertices.iter().for_each(|&slot| renumbered[slot as usize] = 1);
    }
    let mut used = vec![0; slots];
    let mut count = 0;
    for (slot, number) in renumbered.iter_mut().zip(0..) {
        used[count as usize] = number;
        count += std::mem::replace(slot, count);
    }
    for primitive in primitives {
        primitive.parent.vertices = primitive.parent.vertices.map(|slot| renumbered[slot as usize]);
    }
    used.truncate(count as usize);
    used
}
