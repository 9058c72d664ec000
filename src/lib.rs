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
//! | build a scene in code | [`description`], [`Scene::new`] |
//! | test pictures | [`check_golden`], [`Comparison`], [`Judge`], [`Verifier`] |
//! | bake light | [`Bake`], [`Prober`] |
//! | choose threads and instructions | [`Workers`] |

#[cfg(feature = "window")]
mod window;

pub use goldraster_bake::{Bake, BakeMethod, BakeOptions, BakedFiles, Prober};
pub use goldraster_base::ErrorKind;
pub use goldraster_core::device;
pub use goldraster_core::{
    Aspect, Attachments, Blend, BlendOp, Centroid, ColorAttachment, Colors, Compare, Coordinates,
    CubeMap, Cull, DepthStencilAttachment, Device, DeviceOptions, Dimension, Equation, Error,
    Factor, Fetch, Filter, FilterMode, Flat, Floats, Format, Fragment, Image, Ints, LANES, Load,
    Lookup, Mask, Masks, Mat2s, Mat3s, Mat4s, Number, Numeric, Outcome, Pass, Pixel, Primitives,
    Rect, Result, Sampler, Select, Simd, State, Stencil, StencilOp, Store, Swizzle, Target,
    Texture, TextureDescriptor, TextureStorage, TextureView, Topology, Trace, TracedFragment,
    Varying, Varyings, Vec2s, Vec3s, Vec4s, VertexIndex, ViewDescriptor, ViewMut, Widen, Winding,
    Workers, Wrap, glam, math, portable, varyings,
};
pub use goldraster_judge::{
    Comparison, DrawLabel, ExplainedFragment, Explanation, Hint, Judge, NodeLabel, OpenedCase,
    PIXEL_REVISION, Profile, Readback, Redraw, Replayable, Suspect, TestCase, TestOutcome,
    Tolerance, TracedPass, Verdict, Verification, Verifier, check_golden, heat_map, write_junit,
};
#[cfg(feature = "gl")]
pub use goldraster_scene::GlRenderer;
pub use goldraster_scene::description;
pub use goldraster_scene::{
    Autotile, BaseColor, BaseColors, Bounds, Camera, Case, Cone, Diagram, Event, Glsl, GlslProgram,
    Harmonics, Import, Imported, Incidence, Incidences, Level, LevelNode, Light, LightShape,
    Lighting, Lightmap, Lit, Mesh, MeshBuilder, Metaball, NodeKey, Object, Overrides, Path, Probe,
    Probes, RoomView, Scene, Show, Suite, Targets, Terrain, TileMap, Track, Unlit, Variable,
    Vertex, VertexElement, gamemaker, normal_matrix, read_positions, world_matrix,
};
#[cfg(feature = "window")]
pub use window::{Frame, Window};
