//! Reading a table at a different place for each fragment.

use glam::{Mat2, Mat3, Mat4, Vec2, Vec3, Vec4};

use super::floats::Floats;
use super::ints::Ints;
use super::vectors::{Mat2s, Mat3s, Mat4s, Vec2s, Vec3s, Vec4s};

/// A plain value that has a lane type: `f32`, `i32`, `u32`, and glam's vectors and matrices of `f32`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no lane type",
    note = "a table holds `f32`, `i32`, `u32`, `Vec2` to `Vec4`, or `Mat2` to `Mat4`",
    note = "for a table of structs, keep a table for each field"
)]
pub trait Widen: Copy + Default {
    /// One of it for each fragment of a batch.
    type Lanes;

    /// Calls `value` with the number of each of a batch's lanes.
    fn widen(value: impl Fn(usize) -> Self) -> Self::Lanes;
}

impl Ints {
    /// The entry of `table` at each index. It cannot panic, as `table[index]` would on the lanes
    /// that lie outside the primitive: an index out of range reads the nearer end, and an empty
    /// table gives the type's default.
    ///
    /// ```
    /// # use goldraster_core::{Floats, Vec3s, glam::{Vec3, vec3}};
    /// const RAMP: [Vec3; 3] = [vec3(0.1, 0.1, 0.3), vec3(0.6, 0.3, 0.4), vec3(1.0, 0.9, 0.7)];
    ///
    /// fn toon(light: Floats) -> Vec3s {
    ///     (light * 3.0).as_ints().lookup(&RAMP)
    /// }
    /// ```
    #[doc(alias("gather", "index"))]
    #[inline(always)]
    pub fn lookup<T: Widen>(self, table: &[T]) -> T::Lanes {
        let last = table.len().saturating_sub(1);
        T::widen(
            #[inline(always)]
            |lane| {
                let index = (self.lane(lane).max(0) as usize).min(last);
                table.get(index).copied().unwrap_or_default()
            },
        )
    }
}

macro_rules! widen {
    ($($plain:ty => $lanes:ty: |$value:ident| $widened:expr;)*) => {$(
        impl Widen for $plain {
            type Lanes = $lanes;

            #[inline(always)]
            fn widen($value: impl Fn(usize) -> Self) -> $lanes {
                $widened
            }
        }
    )*};
}
widen! {
    f32 => Floats: |value| Floats::from_fn(value);
    i32 => Ints: |value| Ints::from_fn(value);
    u32 => Ints: |value| Ints::from_fn(|lane| value(lane).cast_signed());
    Vec2 => Vec2s: |value| Vec2s::from_fn(value);
    Vec3 => Vec3s: |value| Vec3s::from_fn(value);
    Vec4 => Vec4s: |value| Vec4s::from_fn(value);
    Mat2 => Mat2s: |value| std::array::from_fn(|at| Vec2s::from_fn(|lane| value(lane).col(at)));
    Mat3 => Mat3s: |value| std::array::from_fn(|at| Vec3s::from_fn(|lane| value(lane).col(at)));
    Mat4 => Mat4s: |value| std::array::from_fn(|at| Vec4s::from_fn(|lane| value(lane).col(at)));
}
