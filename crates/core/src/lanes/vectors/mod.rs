//! A vector for each fragment, with glam's names.

mod comparisons;
mod componentwise;
mod geometric;
mod matrices;
mod operators;
mod swizzles;
mod types;

pub use comparisons::Masks;
pub use matrices::{Mat2s, Mat3s, Mat4s};
pub use types::{Vec2s, Vec3s, Vec4s};
