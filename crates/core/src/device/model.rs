//! What the rules leave open, and GPUs therefore do differently.

use glam::{IVec2, Vec2, Vec4};

/// How one GPU departs, within the rules, from goldraster's own results. The default is not at all.
///
/// `verify` draws a frame under many of these. Its fields may change in any release.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct GpuModel {
    /// Unless it is 0, this gives each error below a sign of its own wherever it arises.
    pub seed: u32,
    /// Whether x and y are clipped at the viewport, with no guard band.
    pub clips_to_viewport: bool,
    /// In pixels, before snapping, for each vertex in a direction of its own.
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
    /// Whether a line with one sample a pixel is a strip too, a pixel wide, as Vulkan's may be.
    pub draws_strips: bool,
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
    /// In 1/256 pixel of their slopes: how much deeper fronts lie, and backs nearer. Depth that is
    /// set up from unsnapped vertices errs so, and the far side of a fold may then show.
    pub depth_lean: i32,
    /// Relative.
    pub varying_error: f32,
    /// The row and column whose differences serve a whole quad, as a lane; `None` is each pixel's.
    pub derivative_lane: Option<usize>,
    pub footprint: Footprint,
    /// In texels, and as a share of the coordinate (or of 1, if that is more).
    pub texel_shift: Vec2,
    pub coordinate_error: Vec2,
    /// In texels, along u and v: how far each read moves towards the nearest texel's centre, as
    /// when its weights are rounded.
    pub texel_pull: Vec2,
    /// In levels of detail.
    pub lod_bias: f32,
    /// `None` is goldraster's own formula.
    pub anisotropy: Option<Anisotropy>,
    pub has_cube_seams: bool,
    /// Whether a comparison's reference is held within 0..1, as for a fixed-point depth texture.
    pub clamps_references: bool,
    /// In levels of 255: of a filtered texel, of a closure's colour and of a blend's result.
    pub filter_error: Vec4,
    pub color_error: Vec4,
    pub blend_error: Vec4,
    /// The absolute error of `sin` and `cos` on lanes.
    pub wave_error: f32,
    /// Whether `pow` ignores the sign of its base, for which it is undefined.
    pub has_unsigned_pow: bool,
    /// What a shader's outputs become where its language leaves them undefined.
    pub stand_in: Option<Vec4>,
    /// How a shader's arithmetic rounds, and which way its functions err.
    pub rounding: Rounding,
    /// Whether it fuses products with sums, adds from the other end, and divides by a reciprocal.
    pub reorders: bool,
    /// Whether what a shader marks as `mediump` or `RelaxedPrecision` is computed in halves.
    pub relaxes: bool,
    /// In which order workgroups run, and lanes take their turns at an atomic.
    pub order: Order,
    /// Whether shaders store nothing, and tell a trace what they read. No GPU is like that.
    pub only_watches: bool,
}

/// Which neighbour a result becomes that its format cannot hold.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Rounding {
    /// The nearer.
    #[default]
    Nearest,
    /// The smaller.
    TowardZero,
    /// The larger.
    AwayFromZero,
    /// Either, by the result and this odd key. Equal results stay equal.
    Either(u32),
}

/// An order of things that may happen in any.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Order {
    /// By their numbers.
    #[default]
    Rising,
    /// The last first.
    Falling,
    /// Shuffled by this key.
    Shuffled(u32),
}

impl Order {
    /// Which of `count` things has this `turn`.
    #[inline(always)]
    pub fn at(self, turn: u64, count: u64) -> u64 {
        // A prime above every count, so that its multiples meet each number once.
        const STRIDE: u128 = 0x278d_de6e_521b_9725;
        match self {
            Self::Rising => turn,
            Self::Falling => count - 1 - turn,
            Self::Shuffled(key) => {
                let stride = STRIDE.pow(1 + key % 2) % u128::from(count);
                ((u128::from(turn) * stride + u128::from(key >> 1)) % u128::from(count)) as u64
            }
        }
    }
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
#[allow(missing_docs)]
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

impl Ties {
    /// Whether a sample on an edge belongs to the triangle that lies `inwards` of it.
    #[inline(always)]
    pub(crate) fn belongs_to(self, IVec2 { x, y }: IVec2) -> bool {
        // The usual rule comes first, with no branch in it.
        if self == Self::TopLeft {
            return (x > 0) | ((x == 0) & (y > 0));
        }
        match self {
            Self::TopRight => (-x, y) > (0, 0),
            Self::BottomLeft => (x, -y) > (0, 0),
            Self::BottomRight => (x, y) < (0, 0),
            _ => self == Self::Both,
        }
    }
}

/// How a depth bias is worked out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Bias {
    /// Its unit is the least step of the depth's format, at the triangle's greatest depth.
    #[default]
    Exact,
    /// Its unit is a step of 24 bits.
    Fixed,
    /// Its unit is two steps of 24 bits, and its slope the gradient's whole length.
    Greatest,
    /// Like `Exact`, but depth is held within 0..1 at the vertices, which tilts the triangle.
    AtVertices,
}

/// Which of a quad's derivatives choose its level of detail.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Footprint {
    /// Those of [`GpuModel::derivative_lane`].
    #[default]
    OfLane,
    /// The shorter along each axis.
    Shortest,
    /// The longer along each axis.
    Longest,
}

/// What anisotropic filtering measures and spreads its reads along, in Khronos's formula.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Anisotropy {
    /// The derivatives as they are.
    Derivatives,
    /// The axes of the ellipse that the derivatives span.
    Ellipse,
    /// It measures the ellipse, but reads along the derivative in x (0) or y (1).
    EllipseAlong(usize),
}

impl GpuModel {
    /// Whether a shader's plain arithmetic can differ.
    #[inline(always)]
    pub fn changes_arithmetic(&self) -> bool {
        self.reorders || self.rounding != Rounding::Nearest
    }

    /// Whether it changes more in a shader than its long functions and its look-ups.
    #[inline(always)]
    pub fn needs_interpreter(&self) -> bool {
        self.changes_arithmetic() || self.relaxes || self.only_watches
    }

    /// 1 or -1, by the seed and `key`; always 1 without a seed.
    #[inline(always)]
    pub fn sign(&self, key: u32) -> f32 {
        let mixed = key.wrapping_add(self.seed).wrapping_mul(0x9e37_79b1);
        let mixed = (mixed ^ mixed >> 15).wrapping_mul(self.seed);
        f32::from_bits(1.0_f32.to_bits() | mixed & 1 << 31)
    }

    /// This GPU's sine or cosine, from the `exact` one.
    #[inline(always)]
    pub fn wave(&self, exact: f32) -> f32 {
        let sign = exact.to_bits().wrapping_mul(self.seed) & 1 << 31;
        exact - f32::from_bits(self.wave_error.to_bits() ^ sign)
    }

    /// This GPU's depth, from the `exact` one. No GPU misses 0 or 1, and a backdrop that a program
    /// puts just before 1 stays there.
    #[inline(always)]
    pub(crate) fn depth(&self, exact: f32) -> f32 {
        let moved = exact + self.depth_error * self.sign(exact.to_bits());
        if 0.0 < exact && exact < 1.0 && moved < 1.0 { moved.max(0.0) } else { exact }
    }

    /// The same for a depth that a shader set, which is rounded to 24 bits too.
    pub(crate) fn own_depth(&self, exact: f32) -> f32 {
        let steps = (1 << 24) as f32;
        if self.depth_error == 0.0 {
            exact
        } else {
            (self.depth(exact) * steps).round_ties_even() / steps
        }
    }

    /// The two lanes whose difference is the derivative at `lane`. `step` is 1 along x and 2 along y.
    pub fn derivative_lanes(&self, lane: usize, step: usize) -> [usize; 2] {
        let lane = self.derivative_lane.map_or(lane, |chosen| lane & !3 | chosen & 3);
        [lane | step, lane & !step]
    }

    /// Whether a blend's result can differ, given its operands.
    pub(crate) fn changes_blending(&self) -> bool {
        self.blend_error != Vec4::ZERO
    }

    /// Whether a texture's filtered colours can differ, given the level of detail.
    pub(crate) fn changes_filtering(&self) -> bool {
        self.texel_shift != Vec2::ZERO
            || self.texel_pull != Vec2::ZERO
            || self.coordinate_error != Vec2::ZERO
            || self.filter_error != Vec4::ZERO
            || self.has_cube_seams
            || self.clamps_references
    }
}
