//! The two kinds of number in which a shot is judged: bytes and floats.

use std::borrow::Cow;

use goldraster_base::Image;

/// How finely a shot's floats are held.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Precision {
    Half,
    Full,
}

/// One channel of a colour. Its values are totally ordered, and no sum of a few overflows.
pub(super) trait Channel:
    Copy + Default + PartialOrd + Into<f64> + Send + Sync + 'static
{
    /// White.
    const FULL: Self;
    /// The ends of all values.
    const ALL: [Self; 2];

    /// A picture in this kind of number.
    fn convert(picture: Image) -> Image;

    /// A converted picture, with numbers in place of those that have no order.
    fn ordered(picture: &Image) -> Image;

    /// The pixels of an ordered picture.
    fn colors(ordered: &Image) -> &[[Self; 4]];

    fn plus(self, other: Self) -> Self;

    fn minus(self, other: Self) -> Self;

    /// How far this value may be off from being stored once.
    fn rounding(self, precision: Precision) -> Self;

    /// One of so many equal `parts` of this, rounded down.
    fn part(self, parts: u8) -> Self;

    /// This gap in levels of 255, rounded up, at a value of this `size`.
    fn levels(self, size: Self) -> u8;

    /// The `ends` of what is legal round this value, on a GPU that Direct3D's rules for NaN and
    /// infinity do not bind.
    #[inline(always)]
    fn loosen_specials(self, ends: [Self; 2]) -> [Self; 2] {
        ends
    }

    fn text(self) -> String;

    /// How far this lies above `other`, or 0.
    #[inline(always)]
    fn beyond(self, other: Self) -> Self {
        self.minus(other).most(Self::default())
    }

    #[inline(always)]
    fn least(self, other: Self) -> Self {
        if other < self { other } else { self }
    }

    #[inline(always)]
    fn most(self, other: Self) -> Self {
        if other > self { other } else { self }
    }
}

impl Channel for u8 {
    const FULL: Self = Self::MAX;
    const ALL: [Self; 2] = [0, Self::MAX];

    fn convert(picture: Image) -> Image {
        crate::golden::as_bytes(&picture)
    }

    fn ordered(picture: &Image) -> Image {
        picture.clone()
    }

    fn colors(ordered: &Image) -> &[[Self; 4]] {
        pixels_of(ordered.to_rgba8())
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.saturating_add(other)
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        self.saturating_sub(other)
    }

    #[inline(always)]
    fn rounding(self, _: Precision) -> Self {
        1
    }

    #[inline(always)]
    fn part(self, parts: u8) -> Self {
        self / parts
    }

    #[inline(always)]
    fn levels(self, _: Self) -> u8 {
        self
    }

    fn text(self) -> String {
        self.to_string()
    }
}

/// What stands for the largest floats, for infinity, and for NaN.
const HUGE: f32 = 1e35;
const INFINITY: f32 = 2.0 * HUGE;
const NAN: f32 = 4.0 * HUGE;

const LARGEST_HALF: f32 = 65504.0;

/// Two steps of a half: it may be rounded either way, in the target and again in a file.
const HALF_ERROR: f32 = 1.0 / 512.0;
/// What Vulkan's bounds on `log2` and `exp2` leave of a highlight's power, and a little more.
const FULL_ERROR: f32 = 1.0 / 2048.0;
/// A difference of numbers near 1 keeps their error, which `highp` lets be this large.
const ABSOLUTE_ERROR: f32 = 1.0 / 65536.0;

impl Channel for f32 {
    const FULL: Self = 1.0;
    const ALL: [Self; 2] = [-INFINITY, NAN];

    fn convert(picture: Image) -> Image {
        if picture.is_float() { picture } else { with_floats(&picture, |value| value) }
    }

    fn ordered(picture: &Image) -> Image {
        if picture.to_rgba32f().iter().all(|value| value.abs() <= HUGE) {
            return picture.clone();
        }
        with_floats(picture, |value| match value {
            _ if value.is_nan() => NAN,
            _ if value.is_infinite() => INFINITY.copysign(value),
            _ => value.clamp(-HUGE, HUGE),
        })
    }

    fn colors(ordered: &Image) -> &[[Self; 4]] {
        pixels_of(ordered.to_rgba32f())
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self + other
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        self - other
    }

    #[inline(always)]
    fn rounding(self, precision: Precision) -> Self {
        let relative = if precision == Precision::Half { HALF_ERROR } else { FULL_ERROR };
        if self.abs() > HUGE { 0.0 } else { (self.abs() * relative).most(ABSOLUTE_ERROR) }
    }

    #[inline(always)]
    fn part(self, parts: u8) -> Self {
        self / Self::from(parts)
    }

    /// Above 1, a level is a 255th of the value.
    #[inline(always)]
    fn levels(self, size: Self) -> u8 {
        (self / size.abs().most(1.0) * 255.0).ceil() as u8
    }

    /// It need not have NaN at all, and rounding to the nearest half overflows to infinity.
    #[inline(always)]
    fn loosen_specials(self, [low, high]: [Self; 2]) -> [Self; 2] {
        if self == NAN {
            return Self::ALL;
        }
        let may_overflow = |end: f32| end >= LARGEST_HALF && self.abs() <= LARGEST_HALF;
        [
            if may_overflow(-low) { -INFINITY } else { low },
            if may_overflow(high) { high.most(INFINITY) } else { high },
        ]
    }

    fn text(self) -> String {
        match self {
            NAN.. => "NaN".into(),
            _ if self.abs() > HUGE * 1.5 => Self::INFINITY.copysign(self).to_string(),
            _ => format!("{self:.4e}").parse().unwrap_or(self).to_string(),
        }
    }
}

impl Precision {
    /// That of pictures which should match: either may have been through halves.
    pub fn of(pictures: [&Image; 2]) -> Self {
        // A half lacks the last 13 bits of a float.
        let is_finer = |value: &f32| value.is_finite() && value.to_bits() & 0x1fff != 0;
        let is_full =
            |picture: &Image| picture.is_float() && picture.to_rgba32f().iter().any(is_finer);
        if pictures.into_iter().all(is_full) { Self::Full } else { Self::Half }
    }
}

/// Whether bytes would hold all of a picture's values, but for rounding.
pub(super) fn fits_bytes(picture: &Image) -> bool {
    !picture.is_float() || picture.to_rgba32f().iter().all(|value| (0.0..=1.0).contains(value))
}

/// `picture` in floats, each of them changed.
pub(super) fn with_floats(picture: &Image, change: impl Fn(f32) -> f32) -> Image {
    let floats = picture.to_rgba32f().iter().copied().map(change).collect();
    Image::from_rgba32f(picture.width(), picture.height(), floats).expect("the size is the same")
}

fn pixels_of<C: Clone>(values: Cow<'_, [C]>) -> &[[C; 4]] {
    match values {
        Cow::Borrowed(values) => values.as_chunks().0,
        Cow::Owned(_) => unreachable!("shots and replays are converted first"),
    }
}
