//! A reference renderer: a CPU triangle rasterizer whose shaders are Rust closures.
//!
//! It follows Direct3D 11's rules, and draws the same bits on every CPU and thread count.
//!
//! ```
//! use goldraster::glam::{Vec4, vec2, vec3};
//! use goldraster::{Pass, State, Target};
//!
//! let corners = [
//!     (vec2(-0.8, -0.8), vec3(1.0, 0.0, 0.0)),
//!     (vec2(0.8, -0.8), vec3(0.0, 1.0, 0.0)),
//!     (vec2(0.0, 0.8), vec3(0.0, 0.0, 1.0)),
//! ];
//! let mut pass = Pass::new();
//! pass.draw(&corners, State::new(), |&(at, rgb)| (Vec4::from((at, 0.0, 1.0)), rgb), |f| f.extend(1.0));
//! let mut target = Target::new(256, 256)?;
//! pass.render(&mut target)?;
//! assert_eq!(target.to_image().pixel(128, 128).map(|color| color.w), Some(1.0));
//! # Ok::<(), goldraster::Error>(())
//! ```
//!
//! The built-in shaders record such draws for a [`Mesh`]:
//!
//! ```
//! use goldraster::glam::{Mat4, Vec3, Vec4, vec3};
//! use goldraster::{
//!     Camera, Image, Light, Lighting, Lit, Mesh, Pass, Sampler, State, Target, Texture,
//! };
//!
//! let stripes = Image::from_fn(8, 8, |x, _| if x % 2 == 0 { Vec4::ONE } else { Vec4::X + Vec4::W })?;
//! let (texture, ball) = (Texture::new(stripes, Sampler::new()), Mesh::sphere());
//! let camera = Camera::perspective(vec3(0.0, 0.0, 3.0), Vec3::ZERO, Vec3::Y, 60.0, 1.0, 0.1, 9.0)?;
//! let mut lighting = Lighting::default();
//! lighting.lights.push(Light::sun(Vec3::NEG_Z, Vec3::ONE));
//! let mut paint = Lit::new(&lighting);
//! paint.texture = Some(&texture);
//!
//! let (mut pass, mut target) = (Pass::new(), Target::new(256, 256)?);
//! paint.draw(&mut pass, &ball, Mat4::IDENTITY, &camera, State::new());
//! pass.render(&mut target)?;
//! assert_eq!(target.to_image().pixel(128, 128).map(|color| color.x), Some(1.0));
//! # Ok::<(), goldraster::Error>(())
//! ```
//!
//! | to | start from |
//! |---|---|
//! | draw with your own closures | [`Pass`], [`State`], [`Target`], [`Texture`], [`Floats`], [`varyings!`] |
//! | draw with ready shaders | [`Unlit`], [`Lit`], [`Terrain`], [`Metaball`], [`Glsl`] |
//! | make geometry | [`Mesh`], [`TileMap`], [`Track`], [`Camera`], [`gamemaker`] |
//! | draw, change or play a scene file | [`Scene`], [`Overrides`], [`Level`], [`Import`] |
//! | test pictures | [`check_golden`], [`Comparison`], [`Judge`], [`Verifier`] |
//! | bake light | [`Bake`], [`Prober`] |
//! | choose threads and instructions | [`Workers`] |

#[macro_use]
mod macros;

mod assets;
mod bake;
mod error;
mod geometry;
#[cfg(feature = "gl")]
mod gl;
mod glsl;
mod import;
mod judge;
mod lanes;
mod level;
mod limits;
mod pipeline;
mod scene;
mod shaders;
mod suggest;
mod texture;
#[cfg(feature = "window")]
mod window;

pub use glam;

pub use assets::{VertexElement, read_positions};
pub use bake::{Bake, BakeMethod, BakeOptions, BakedFiles, Prober};
pub use error::{Error, Result};
pub use geometry::{
    Autotile, Bounds, Camera, Mesh, MeshBuilder, Path, TileMap, Topology, Track, Vertex, Winding,
    gamemaker, world_matrix,
};
#[cfg(feature = "gl")]
pub use gl::GlRenderer;
pub use glsl::{Glsl, GlslProgram};
pub use import::{Import, Imported, RoomView};
pub use judge::{
    Case, Comparison, Diagram, ExplainedFragment, Explanation, Judge, PIXEL_REVISION, Show, Suite,
    TestOutcome, Tolerance, Verdict, check_golden, heat_map, write_junit,
};
pub use judge::{Hint, Profile, Readback, Verification, Verifier};
pub use lanes::{Floats, Ints, Mask, Select, Simd, Vec2s, Vec3s, Vec4s, Workers, math};
pub use level::{Event, Level, LevelNode, NodeKey, Object, Variable};
#[doc(hidden)]
pub use pipeline::Row as __Row;
pub use pipeline::{
    Blend, BlendOp, Centroid, Colors, Cull, Equation, Factor, Flat, Fragment, Outcome, Pass, Pixel,
    Primitives, Rect, State, Stencil, StencilOp, Target, Trace, TracedFragment, Varying, Varyings,
};
pub use scene::{NodeLabel, Overrides, Scene, Targets};
pub use shaders::{
    Harmonics, Light, Lighting, Lightmap, Lit, Metaball, Probe, Probes, Terrain, Unlit,
};
pub use texture::{Compare, CubeMap, Filter, Format, Image, Sampler, Texture, Wrap};
#[cfg(feature = "window")]
pub use window::{Frame, Window};
