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
//! The modules below sort the API by what it is for. Every name in them is at the crate's root too.

#[cfg(feature = "window")]
mod window;

#[cfg(feature = "capture")]
#[doc(no_inline)]
pub use capture::*;
#[doc(no_inline)]
pub use goldraster_core::glam;
#[doc(no_inline)]
pub use {
    bake::*,
    device::{Device, DeviceOptions, Simd, Workers},
    draw::*,
    error::*,
    geometry::*,
    judge::*,
    lanes::*,
    scene::*,
    shaders::*,
    texture::*,
};

/// Draw with your own closures: a [`Pass`] of draws, each with a [`State`], into a [`Target`].
pub mod draw {
    pub use goldraster_core::pipeline::{Inspection, ReadPlace, TracedRead};
    pub use goldraster_core::{
        Attachments, Blend, BlendOp, Centroid, ColorAttachment, Colors, Compare, Cull,
        DepthStencilAttachment, Equation, Factor, Flat, Fragment, Load, Outcome, Pass, Pixel,
        Primitives, Rect, State, Stencil, StencilOp, Store, Target, Topology, Trace,
        TracedFragment, Varying, Varyings, VertexIndex, Winding, varyings,
    };
}

/// The numbers in a fragment closure, from [`Floats`] on, and maths with the same bits everywhere.
pub mod lanes {
    pub use goldraster_core::{
        Floats, Ints, LANES, Mask, Masks, Mat2s, Mat3s, Mat4s, Select, Vec2s, Vec3s, Vec4s, Widen,
        math, portable,
    };
}

/// An [`Image`], and a [`Texture`] to sample; or storage, views and samplers, as a GPU has them.
pub mod texture {
    pub use goldraster_core::{
        Aspect, Coordinates, CubeMap, Dimension, Fetch, Filter, FilterMode, Format, Image, Lookup,
        Number, Numeric, Sampler, Swizzle, Texture, TextureDescriptor, TextureStorage, TextureView,
        ViewDescriptor, ViewMut, Wrap,
    };
}

/// What draws: a [`Device`] with its threads and instruction set. Only the names that every user
/// needs are at the root.
pub mod device {
    pub use goldraster_core::device::{
        Anisotropy, Bias, Bug, Device, DeviceOptions, FastPath, Feature, Footprint, GpuModel,
        Order, Rounding, Simd, Snap, Ties, Usage, Workers,
    };
}

/// Things to draw and to see them with: a [`Mesh`], a [`TileMap`], a [`Track`], a [`Camera`].
pub mod geometry {
    pub use goldraster_scene::{
        Autotile, Bounds, Camera, Mesh, MeshBuilder, Path, TileMap, Track, Vertex, VertexElement,
        gamemaker, normal_matrix, read_positions, world_matrix,
    };
}

/// Ready shaders: [`Unlit`], [`Lit`], [`Terrain`], [`Metaball`], and a game's own [`Glsl`].
pub mod shaders {
    pub use goldraster_scene::{
        BaseColor, BaseColors, Cone, Falloff, Glsl, GlslProgram, Harmonics, Incidence, Incidences,
        Light, LightShape, Lighting, Lightmap, Lit, Metaball, Occluder, Probe, Probes, SkyMap,
        Terrain, Tone, ToneCurve, Unlit,
    };
}

/// A [`Scene`], from a file or a [`description`]: draw it, look at it, play its [`Level`], or
/// [`Import`] one.
pub mod scene {
    #[cfg(feature = "gl")]
    pub use goldraster_scene::GlRenderer;
    pub use goldraster_scene::{
        Diagram, Event, Import, Imported, Level, LevelNode, NodeKey, Object, Overrides, RoomView,
        Scene, Show, Targets, Variable, description,
    };

    #[cfg(feature = "window")]
    pub use crate::window::{Frame, Window};
}

/// Judge pictures: against a golden with [`check_golden`], or against the rules with a [`Verifier`].
pub mod judge {
    pub use goldraster_judge::{
        Comparison, DrawLabel, ExplainedFragment, Explanation, Hint, Judge, NodeLabel, OpenedCase,
        PIXEL_REVISION, Profile, Readback, Redraw, Replayable, Suspect, TestCase, TestOutcome,
        Tolerance, TracedPass, Verdict, Verification, Verifier, check_golden, heat_map,
        write_junit,
    };
    pub use goldraster_scene::{Case, Suite};
}

/// A [`Capture`]: one frame of another program, to draw again, explain and verify.
#[cfg(feature = "capture")]
pub mod capture {
    pub use goldraster_capture::{
        CAPTURE_VERSION, Capture, History, PassSummary, Summary, SurfaceHistory, SurfaceSummary,
    };
}

/// Bake light: a lightmap with [`Bake`], and probes with [`Prober`].
pub mod bake {
    pub use goldraster_bake::{AtlasReport, Bake, BakeMethod, BakeOptions, BakedFiles, Prober};
}

/// The one [`Error`], with its file, line and cure.
pub mod error {
    pub use goldraster_base::{Error, ErrorKind, Result};
}
