//! How another GPU might differ from Direct3D 11's exact results, for `verify` to replay a frame.
//!
//! A variation belongs to a thread, so it reaches into any closure. The stages ask [`is_varied`],
//! at most once a batch or primitive, and leave the rest to the `varied` file of their folder.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use glam::{IVec2, UVec2, Vec2, Vec4};

/// One GPU's departures. The default is none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Variation {
    /// Unless it is 0, this gives each error below a sign of its own wherever it arises.
    pub seed: u32,
    /// Whether x and y are clipped at the viewport, with no guard band.
    pub clips_to_viewport: bool,
    /// In pixels, before snapping: for all vertices alike, and for each in a direction of its own.
    pub vertex_shift: Vec2,
    pub vertex_jitter: f32,
    pub snap: Snap,
    /// In 1/256 pixel, after snapping.
    pub vertex_nudge: IVec2,
    pub ties: Ties,
    /// Where varyings are taken, in 1/256 pixel from the centre.
    pub centre_shift: IVec2,
    /// In pixels, for lines only; and how much longer they are at each end.
    pub line_shift: Vec2,
    pub line_growth: f32,
    /// How many pixels along a line its depth and varyings are taken.
    pub line_slide: f32,
    /// Whether lines run between the centres of their ends' pixels, as Bresenham's do.
    pub centres_lines: bool,
    /// Whether a multisampled line is Vulkan's parallelogram, a pixel across its minor axis.
    pub narrows_lines: bool,
    /// In 1/256 pixel, for points only.
    pub point_shift: IVec2,
    /// Whether the sample pattern is upside down, as in a window whose y points up.
    pub mirrors_samples: bool,
    /// Whether the samples of an sRGB target are averaged without being decoded.
    pub resolves_encoded: bool,
    /// For alpha to coverage: where the order of the samples starts, and how far each threshold
    /// moves, by less than half a sample.
    pub coverage_turn: usize,
    pub coverage_shift: f32,
    /// Where the search for a centroid's sample starts, in quarters of the samples.
    pub centroid_turn: usize,
    pub depth_error: f32,
    pub bias: Bias,
    /// Where a sample's depth is taken, along x and y: 0 is at the sample, 1 at the pixel's centre,
    /// and 2 as far beyond.
    pub depth_fold: IVec2,
    /// Relative.
    pub varying_error: f32,
    /// The row and column whose differences serve a whole quad, as a lane; `None` is each pixel's.
    pub derivative_lane: Option<usize>,
    pub footprint: Footprint,
    /// In texels, and as a share of the coordinate (or of 1, if that is more).
    pub texel_shift: Vec2,
    pub coordinate_error: Vec2,
    /// In levels of detail.
    pub detail_bias: f32,
    /// `None` is goldraster's own formula.
    pub anisotropy: Option<Anisotropy>,
    pub has_cube_seams: bool,
    /// Whether a comparison's reference is held within 0..1, as for a fixed-point depth texture.
    pub clamps_references: bool,
    /// In levels of 255: of a filtered texel, of a closure's colour and of a blend's result.
    pub filter_error: Vec4,
    pub color_error: Vec4,
    pub blend_error: Vec4,
    /// The absolute error of `sin` and `cos`.
    pub wave_error: f32,
    /// Whether `pow` ignores the sign of its base, for which it is undefined.
    pub has_unsigned_pow: bool,
    /// What a shader language's undefined outputs become, by channel. With it, they are noted too.
    pub stand_in: Option<Vec4>,
    /// What no GPU does, but programs do.
    pub fault: Option<Fault>,
}

/// Where vertices land.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Snap {
    /// On the nearest 1/256 pixel.
    #[default]
    Fine,
    /// On the nearest 1/16 pixel.
    Coarse,
    /// There too, but before clipping, so that a far vertex's error grows across the screen.
    CoarseEarly,
    /// Like `Fine`, but a vertex that lies on a sixteenth is neither jittered nor nudged. Rounding
    /// cannot move it, so a fixed rule for ties decides its edges.
    Strict,
}

/// Which triangle gets a sample that lies exactly on an edge.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Ties {
    #[default]
    TopLeft,
    TopRight,
    BottomLeft,
    BottomRight,
    /// Where edges are followed in floats, rounding now and then gives it to both or to neither.
    Both,
    Neither,
}

/// How a depth bias is worked out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Bias {
    #[default]
    Exact,
    /// Its unit is the step of a float at the triangle's greatest depth, which is the least.
    Float,
    /// Its unit is two steps of 24 bits, and its slope the gradient's whole length.
    Greatest,
    /// Like `Float`, but depth is held within 0..1 at the vertices, which tilts the triangle.
    AtVertices,
}

/// Which of a quad's derivatives choose its level of detail.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Footprint {
    #[default]
    OfLane,
    Shortest,
    Longest,
}

/// What anisotropic filtering measures and spreads its reads along, in Khronos's formula.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Anisotropy {
    Derivatives,
    /// The axes of the ellipse that the derivatives span.
    Ellipse,
    /// It measures the ellipse, but reads along the derivative in x (0) or y (1).
    EllipseAlong(usize),
}

/// A mistake that can be tried on any closure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    Affine,
    NoLines,
    Nearest,
    Linear,
    NoMipmaps,
    Clamp,
    Repeat,
    Mirror,
    TexturesUpsideDown,
    /// The textures of this size are read so many texels off.
    TexelsOff(UVec2, Vec2),
    SwappedTexels,
    SwappedColor,
    PremultipliedTexels,
    PremultipliedColor,
    /// Every closure's red, green and blue are multiplied by this.
    Gain(f32),
}

impl Variation {
    /// 1 or -1, by the seed and `key`; always 1 without a seed.
    #[inline(always)]
    pub fn sign(&self, key: u32) -> f32 {
        let mixed = key.wrapping_add(self.seed).wrapping_mul(0x9e37_79b1);
        let mixed = (mixed ^ mixed >> 15).wrapping_mul(self.seed);
        f32::from_bits(1.0_f32.to_bits() | mixed & 1 << 31)
    }

    /// Makes this the present thread's.
    pub fn adopt(self) {
        IS_VARIED.set(self != Self::default());
        let is_faulty = self.fault.is_some();
        VARIES_COLORS.set(is_faulty || self.color_error != Vec4::ZERO);
        VARIES_BLENDS.set(self.blend_error != Vec4::ZERO);
        VARIES_READS.set(
            is_faulty
                || [self.texel_shift, self.coordinate_error] != [Vec2::ZERO; 2]
                || self.filter_error != Vec4::ZERO
                || self.detail_bias != 0.0
                || self.derivative_lane.is_some()
                || self.footprint != Footprint::OfLane
                || self.anisotropy.is_some()
                || self.has_cube_seams
                || self.clamps_references,
        );
        VARIATION.set(Some(self));
        MATHS.set(MathErrors {
            wave: self.wave_error.to_bits(),
            seed: self.seed,
            dropped_sign: u32::from(self.has_unsigned_pow) << 31,
        });
    }
}

/// What many frames lack, so that the replays that are only about it can be left out.
#[derive(Clone, Copy, PartialEq)]
pub enum Rarity {
    Lines,
    Multisampling,
    Bias,
    Anisotropy,
    /// Any pass at all.
    Pass,
    /// Code in a shader language, which may leave results undefined.
    Shader,
    UndefinedPosition,
}

impl Rarity {
    pub fn note(self) {
        RARITIES.set(RARITIES.get() | 1 << self as u8);
    }

    /// Whether the present thread has noted it since the last call.
    pub fn take(self) -> bool {
        RARITIES.replace(RARITIES.get() & !(1 << self as u8)) >> self as u8 & 1 == 1
    }
}

/// Notes why an output of a shader is undefined.
pub fn note_undefined(cause: &str) {
    UNDEFINED.with_borrow_mut(|causes| causes.contains(cause) || causes.insert(cause.into()));
}

/// What the present thread has noted so since the last call.
pub fn take_undefined() -> BTreeSet<String> {
    UNDEFINED.take()
}

/// The part of a variation that [`math`](super::math) applies. It takes no branch, so that the
/// loops around it are still vectorized, and all zeros change no bit.
#[derive(Clone, Copy)]
struct MathErrors {
    wave: u32,
    seed: u32,
    dropped_sign: u32,
}

thread_local! {
    static IS_VARIED: Cell<bool> = const { Cell::new(false) };
    static VARIES_COLORS: Cell<bool> = const { Cell::new(false) };
    static VARIES_BLENDS: Cell<bool> = const { Cell::new(false) };
    static VARIES_READS: Cell<bool> = const { Cell::new(false) };
    static VARIATION: Cell<Option<Variation>> = const { Cell::new(None) };
    static RARITIES: Cell<u8> = const { Cell::new(0) };
    static UNDEFINED: RefCell<BTreeSet<String>> = const { RefCell::new(BTreeSet::new()) };
    static MATHS: Cell<MathErrors> =
        const { Cell::new(MathErrors { wave: 0, seed: 0, dropped_sign: 0 }) };
}

/// Whether this thread is replaying a frame as another GPU.
#[inline(always)]
pub fn is_varied() -> bool {
    IS_VARIED.get()
}

/// Whether it changes closures' colours on their way to the target.
#[inline(always)]
pub fn varies_colors() -> bool {
    VARIES_COLORS.get()
}

/// Whether it changes the results of blends. Other replays keep the fast path.
#[inline(always)]
pub fn varies_blends() -> bool {
    VARIES_BLENDS.get()
}

/// Whether it changes how textures are read.
#[inline(always)]
pub fn varies_reads() -> bool {
    VARIES_READS.get()
}

/// This thread's variation.
#[inline]
pub fn variation() -> Variation {
    VARIATION.get().unwrap_or_default()
}

/// A sine or cosine, as this thread's GPU has it.
#[inline(always)]
pub(super) fn varied_wave(exact: f32) -> f32 {
    let MathErrors { wave, seed, .. } = MATHS.get();
    exact - f32::from_bits(wave ^ exact.to_bits().wrapping_mul(seed) & 1 << 31)
}

/// The base of a power, as this thread's GPU takes it.
#[inline(always)]
pub(super) fn varied_base(base: f32) -> f32 {
    f32::from_bits(base.to_bits() & !MATHS.get().dropped_sign)
}

/// The two lanes whose difference is the derivative at `lane`. `step` is 1 along x and 2 along y.
pub fn varied_pair(lane: usize, step: usize) -> [usize; 2] {
    let lane = variation().derivative_lane.map_or(lane, |chosen| lane & !3 | chosen);
    [lane | step, lane & !step]
}
