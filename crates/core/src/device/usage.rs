//! What a device has been asked to do so far.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

/// Something that many frames lack, so that `verify` can leave out the replays that are about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Feature {
    /// A pass, with or without draws.
    Pass,
    /// A line.
    Lines,
    /// A pass with several samples a pixel.
    Multisampling,
    /// A triangle with a depth bias.
    DepthBias,
    /// An anisotropic look-up.
    Anisotropy,
    /// A shader whose undefined results can be followed.
    Shader,
    /// A vertex whose position its shader's language leaves undefined.
    UndefinedPosition,
    /// A shader that allows halves for some of its floats.
    RelaxedPrecision,
    /// An atomic whose result may depend on the order of invocations.
    Atomics,
    /// A captured pass that reads what an earlier one drew, and so may mix several pixels into one.
    Resampling,
}

/// Code that does a common case again, faster, with the bits of the general code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FastPath {
    /// Indices that use most of a run of vertices.
    DenseIndices,
    /// Draws that lie behind a tile's depth.
    HiZ,
    /// Triangles of a few pixels.
    TinyTriangles,
    /// Depth and stencil that are tested before the closure runs.
    EarlyZ,
    /// Fragments that later, opaque ones cover.
    Overdraw,
    /// Blended fragments that turn out to be opaque, and so cover earlier ones.
    OpaqueBlend,
    /// Blending by alpha into 8 bits.
    AlphaBlend,
    /// A batch of bilinear reads whose texels lie side by side.
    Bilinear,
    /// The same, away from every edge.
    Interior,
    /// A batch that reads an area of one colour.
    PlainArea,
    /// Rounding to sRGB by small tables and a series.
    SrgbTable,
    /// A batch that reads within 4×4 texels.
    Magnified,
    /// A batch whose pixels are all smaller than a texel, and so need no level of detail.
    FirstLevel,
    /// Lights that reach no fragment of a batch.
    FarLights,
    /// Lanes that read along two rows of texels, which are then loaded whole.
    Windows,
    /// A shader's arithmetic as the CPU's own instructions.
    NativeCode,
    /// Compute shaders whose invocations each keep to their own element of a buffer.
    OwnElements,
}

/// The features and fast paths that a device has used.
#[derive(Debug, Default)]
pub struct Usage {
    features: Flags,
    fast_paths: Flags,
    undefined: Mutex<BTreeSet<String>>,
    steps_begun: AtomicU64,
    steps_done: AtomicU64,
}

impl Usage {
    /// Whether any frame so far has had `feature`.
    pub fn has(&self, feature: Feature) -> bool {
        self.features.get(feature as u32)
    }

    /// Whether `path` has been taken.
    pub fn took(&self, path: FastPath) -> bool {
        self.fast_paths.get(path as u32)
    }

    /// Why shaders' results were undefined, in alphabetical order.
    pub fn undefined(&self) -> Vec<String> {
        self.undefined.lock().expect("nothing panics under it").iter().cloned().collect()
    }

    /// How many steps are done, and how many there are, in the passes that have begun. Another thread
    /// may ask while a pass runs. A step is one primitive on one tile, whether it lies there or not.
    pub fn progress(&self) -> (u64, u64) {
        (self.steps_done.load(Relaxed), self.steps_begun.load(Relaxed))
    }

    pub(crate) fn begin_steps(&self, count: u64) {
        self.steps_begun.fetch_add(count, Relaxed);
    }

    pub(crate) fn finish_steps(&self, count: u64) {
        self.steps_done.fetch_add(count, Relaxed);
    }

    /// Records a feature.
    #[inline]
    pub fn note(&self, feature: Feature) {
        self.features.set(feature as u32);
    }

    /// Records a fast path.
    #[inline]
    pub fn note_path(&self, path: FastPath) {
        self.fast_paths.set(path as u32);
    }

    /// Records why a shader's result was undefined.
    pub fn note_undefined(&self, cause: &str) {
        let mut causes = self.undefined.lock().expect("nothing panics under it");
        if !causes.contains(cause) {
            causes.insert(cause.into());
        }
    }
}

#[derive(Debug, Default)]
struct Flags(AtomicU32);

impl Flags {
    #[inline]
    fn get(&self, bit: u32) -> bool {
        self.0.load(Relaxed) >> bit & 1 == 1
    }

    /// It writes only once, so that threads do not fight over the memory.
    #[inline]
    fn set(&self, bit: u32) {
        if !self.get(bit) {
            self.0.fetch_or(1 << bit, Relaxed);
        }
    }
}
