//! What the lanes of a float and of an integer have in common.

/// Ways to make `$lanes`, a `$plain` for each fragment, and to reach one lane of it.
macro_rules! scalar_lanes {
    ($lanes:ident, $plain:ty) => {
        impl $lanes {
            /// The same value for every fragment.
            #[inline(always)]
            pub const fn splat(value: $plain) -> Self {
                Self([value; LANES])
            }

            /// Calls `function` with the number of each of a batch's lanes, as
            /// [`Vec3s::from_fn`](crate::Vec3s::from_fn) does.
            #[inline(always)]
            pub fn from_fn(function: impl Fn(usize) -> $plain) -> Self {
                Self(each!(i => function(i)))
            }

            /// The value in one of the lanes that [`from_fn`](Self::from_fn) numbers.
            #[inline(always)]
            pub fn lane(&self, lane: usize) -> $plain {
                self.0[lane % LANES]
            }

            /// Replaces the value in one lane, for a loop over `0..LANES` with several results.
            #[inline(always)]
            pub fn set_lane(&mut self, lane: usize, value: $plain) {
                self.0[lane % LANES] = value;
            }

            /// Calls `function` for each lane. Lanes outside the primitive hold values beyond the
            /// vertices' range, so index a table with [`Ints::lookup`](crate::Ints::lookup) instead.
            #[inline(always)]
            pub fn map(self, function: impl Fn($plain) -> $plain) -> Self {
                Self(each!(i => function(self.0[i])))
            }
        }

        impl From<$plain> for $lanes {
            #[inline(always)]
            fn from(value: $plain) -> Self {
                Self::splat(value)
            }
        }

        impl std::iter::Sum for $lanes {
            #[inline(always)]
            fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
                $crate::lanes::scalar::sum(terms)
            }
        }
    };
}

/// Adds from the first term on. Unlike `fold`, this is always inlined.
#[inline(always)]
pub(super) fn sum<T: bytemuck::Zeroable + std::ops::AddAssign>(
    terms: impl Iterator<Item = T>,
) -> T {
    let mut sum = T::zeroed();
    for term in terms {
        sum += term;
    }
    sum
}

/// Methods that apply a short function of plain numbers to each lane.
macro_rules! in_line {
    ($($(#[$doc:meta])* $method:ident($($other:ident),*) = $function:path;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub fn $method(self $(, $other: impl Into<Self>)*) -> Self {
            $(let $other = $other.into();)*
            Self(each!(i => $function(self.0[i] $(, $other.0[i])*)))
        }
    )*};
}

/// Operators of `std::ops` between two `$lanes`, and between one and a `$plain` in either order.
macro_rules! operators {
    ($lanes:ident, $plain:ty:
        $($trait:ident $method:ident, $assign_trait:ident $assign:ident = |$a:ident, $b:ident| $value:expr;)*
    ) => {$(
        impl std::ops::$trait for $lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(each!(i => {
                    let $a = self.0[i];
                    let $b = other.0[i];
                    $value
                }))
            }
        }

        impl std::ops::$trait<$plain> for $lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, $b: $plain) -> Self {
                Self(each!(i => {
                    let $a = self.0[i];
                    $value
                }))
            }
        }

        impl std::ops::$trait<$lanes> for $plain {
            type Output = $lanes;

            #[inline(always)]
            fn $method(self, other: $lanes) -> $lanes {
                let $a = self;
                $lanes(each!(i => {
                    let $b = other.0[i];
                    $value
                }))
            }
        }

        impl<T> std::ops::$assign_trait<T> for $lanes
        where
            Self: std::ops::$trait<T, Output = Self>,
        {
            #[inline(always)]
            fn $assign(&mut self, other: T) {
                *self = std::ops::$trait::$method(*self, other);
            }
        }
    )*};
}

pub(super) use {in_line, operators, scalar_lanes};
