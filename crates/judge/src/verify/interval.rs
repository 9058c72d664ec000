//! Boxes of colours.

use std::array::from_fn;
use std::fmt;

use super::channel::Channel;

pub(super) type Color<C> = [C; 4];

/// The colours from `low` to `high` in each channel.
#[derive(Clone, Copy)]
pub(super) struct Interval<C> {
    pub low: Color<C>,
    pub high: Color<C>,
}

impl<C: Channel> Interval<C> {
    #[inline(always)]
    pub fn of(color: Color<C>) -> Self {
        Self { low: color, high: color }
    }

    #[inline(always)]
    pub fn join(self, other: Self) -> Self {
        Self {
            low: from_fn(|i| self.low[i].least(other.low[i])),
            high: from_fn(|i| self.high[i].most(other.high[i])),
        }
    }

    #[inline(always)]
    pub fn widen(self, below: Color<C>, above: Color<C>) -> Self {
        Self {
            low: from_fn(|i| self.low[i].minus(below[i])),
            high: from_fn(|i| self.high[i].plus(above[i])),
        }
    }

    /// With the ends of each channel changed, given its number.
    #[inline(always)]
    pub fn map(self, change: impl Fn(usize, [C; 2]) -> [C; 2]) -> Self {
        let ends: [_; 4] = from_fn(|i| change(i, [self.low[i], self.high[i]]));
        Self { low: ends.map(|[low, _]| low), high: ends.map(|[_, high]| high) }
    }

    /// How far `color` lies outside it, in the worst channel.
    pub fn gap(self, color: Color<C>) -> C {
        largest(from_fn(|i| self.low[i].beyond(color[i]).most(color[i].beyond(self.high[i]))))
    }

    /// The same in levels of 255.
    #[inline(always)]
    pub fn excess(self, color: Color<C>) -> u8 {
        largest(from_fn(|i| {
            let below = self.low[i].beyond(color[i]).levels(self.low[i]);
            below.max(color[i].beyond(self.high[i]).levels(self.high[i]))
        }))
    }

    /// How much its widest channel spans.
    pub fn span(self) -> C {
        largest(from_fn(|i| self.high[i].minus(self.low[i])))
    }

    /// The same in levels of 255.
    #[inline(always)]
    pub fn levels(self) -> u8 {
        largest(from_fn(|i| self.high[i].minus(self.low[i]).levels(self.low[i])))
    }
}

impl<C: Channel> fmt::Display for Interval<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let channel = |i: usize| match [self.low[i], self.high[i]] {
            [low, high] if low < C::default() => format!("{} to {}", low.text(), high.text()),
            [low, high] => format!("{}-{}", low.text(), high.text()),
        };
        write!(f, "[{}]", [0, 1, 2, 3].map(channel).join(", "))
    }
}

#[inline(always)]
pub(super) fn largest<C: Channel>([r, g, b, a]: Color<C>) -> C {
    r.most(g).most(b.most(a))
}

/// How many levels of 255 two colours are apart, in the worst channel.
#[inline(always)]
pub(super) fn distance<C: Channel>(a: Color<C>, b: Color<C>) -> u8 {
    Interval::of(a).excess(b)
}
