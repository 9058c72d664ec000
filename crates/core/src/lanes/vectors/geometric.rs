//! What takes a vector as a whole: lengths, directions and products. Sums run from x on.

use super::types::{Vec2s, Vec3s, Vec4s};
use crate::lanes::Floats;

macro_rules! geometric {
    ($name:ident [$first:ident $($field:ident)*]) => {
        impl $name {
            /// The smallest component.
            #[inline(always)]
            pub fn min_element(self) -> Floats {
                self.$first$(.min(self.$field))*
            }

            /// The largest component.
            #[inline(always)]
            pub fn max_element(self) -> Floats {
                self.$first$(.max(self.$field))*
            }

            /// The sum of the components.
            #[inline(always)]
            pub fn element_sum(self) -> Floats {
                self.$first $(+ self.$field)*
            }

            /// The product of the components.
            #[inline(always)]
            pub fn element_product(self) -> Floats {
                self.$first $(* self.$field)*
            }

            /// The dot product.
            #[inline(always)]
            pub fn dot(self, other: impl Into<Self>) -> Floats {
                let other = other.into();
                Floats(each!(i => self.$first.0[i] * other.$first.0[i] $(+ self.$field.0[i] * other.$field.0[i])*))
            }

            /// The square of the length.
            #[inline(always)]
            pub fn length_squared(self) -> Floats {
                self.dot(self)
            }

            /// The length.
            #[inline(always)]
            pub fn length(self) -> Floats {
                self.length_squared().sqrt()
            }

            /// 1 divided by the length.
            #[inline(always)]
            pub fn length_recip(self) -> Floats {
                self.length().recip()
            }

            /// The square of the distance between two points.
            #[inline(always)]
            pub fn distance_squared(self, other: impl Into<Self>) -> Floats {
                (self - other).length_squared()
            }

            /// The distance between two points.
            #[inline(always)]
            pub fn distance(self, other: impl Into<Self>) -> Floats {
                (self - other).length()
            }

            /// The same direction at length 1; NaN for a zero vector.
            #[inline(always)]
            pub fn normalize(self) -> Self {
                self * self.length_recip()
            }

            /// The same direction at length 1, or `fallback` if the length is 0 or not finite.
            #[inline(always)]
            pub fn normalize_or(self, fallback: impl Into<Self>) -> Self {
                let scale = self.length_recip();
                (scale.is_finite() & scale.cmpgt(0.0)).select(self * scale, fallback)
            }

            /// The same direction at length 1, or zero if the length is 0 or not finite.
            #[inline(always)]
            pub fn normalize_or_zero(self) -> Self {
                self.normalize_or(0.0)
            }

            /// The same direction, no longer than `limit`.
            #[inline(always)]
            pub fn clamp_length_max(self, limit: impl Into<Floats>) -> Self {
                self * (limit.into() / self.length()).min(1.0)
            }

            /// The part that lies along `other`.
            #[inline(always)]
            pub fn project_onto(self, other: impl Into<Self>) -> Self {
                let other = other.into();
                other * (self.dot(other) / other.length_squared())
            }

            /// The part that lies across `other`.
            #[inline(always)]
            pub fn reject_from(self, other: impl Into<Self>) -> Self {
                self - self.project_onto(other)
            }

            /// The direction after a bounce off a surface with this unit `normal`.
            #[inline(always)]
            pub fn reflect(self, normal: impl Into<Self>) -> Self {
                let normal = normal.into();
                self - normal * (2.0 * self.dot(normal))
            }

            /// A unit direction after it has entered a surface with this unit `normal`, where `eta`
            /// is the index of refraction outside over that inside. Total reflection gives zero.
            #[inline(always)]
            pub fn refract(self, normal: impl Into<Self>, eta: impl Into<Floats>) -> Self {
                let normal = normal.into();
                let eta = eta.into();
                let cosine = self.dot(normal);
                let inside_squared = 1.0 - eta * eta * (1.0 - cosine * cosine);
                let bent = self * eta - normal * (eta * cosine + inside_squared.sqrt());
                inside_squared.cmpge(0.0).select(bent, 0.0)
            }

            /// The vector where `reference` points against `incident`, and elsewhere its opposite.
            #[doc(alias = "faceforward")]
            #[inline(always)]
            pub fn face_forward(self, incident: impl Into<Self>, reference: impl Into<Self>) -> Self {
                Self::dot(reference.into(), incident).cmplt(0.0).select(self, -self)
            }
        }
    };
}

geometric!(Vec2s [x y]);
geometric!(Vec3s [x y z]);
geometric!(Vec4s [x y z w]);

impl Vec2s {
    /// The unit vector at an angle in radians from +x towards +y.
    #[inline(always)]
    pub fn from_angle(angle: impl Into<Floats>) -> Self {
        let (sin, cos) = angle.into().sin_cos();
        Self::new(cos, sin)
    }

    /// The angle in radians from +x towards +y, from -π to π.
    #[inline(always)]
    pub fn to_angle(self) -> Floats {
        self.y.atan2(self.x)
    }

    /// The vector after a quarter turn from +x towards +y.
    #[inline(always)]
    pub fn perp(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// The z of the cross product.
    #[inline(always)]
    pub fn perp_dot(self, other: impl Into<Self>) -> Floats {
        self.perp().dot(other)
    }

    /// `other`, turned by the angle of `self` and scaled by its length.
    #[inline(always)]
    pub fn rotate(self, other: impl Into<Self>) -> Self {
        let other = other.into();
        self * other.x + self.perp() * other.y
    }
}

impl Vec3s {
    /// The cross product.
    #[inline(always)]
    pub fn cross(self, other: impl Into<Self>) -> Self {
        let other = other.into();
        Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }
}
