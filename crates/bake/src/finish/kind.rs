//! Where a texel of the picture has its light from.

#[derive(Clone, Copy, PartialEq)]
pub(super) enum TexelKind {
    Empty,
    /// A triangle covers it, but too few of its samples count.
    Buried,
    Sampled,
    /// It has its neighbours' light.
    Filled,
}
