//! A shot or a replay, as it is judged.

use std::marker::PhantomData;

use glam::UVec2;
use goldraster_base::Image;

use super::channel::Channel;
use super::interval::Color;

#[derive(Clone)]
pub(super) struct Picture<C> {
    /// As people see it.
    pub image: Image,
    /// Mostly the same memory.
    ordered: Image,
    channel: PhantomData<C>,
}

impl<C: Channel> Picture<C> {
    pub fn new(image: Image) -> Self {
        let image = C::convert(image);
        Self { ordered: C::ordered(&image), image, channel: PhantomData }
    }

    #[inline(always)]
    pub fn colors(&self) -> &[Color<C>] {
        C::colors(&self.ordered)
    }

    pub fn grid(&self) -> Grid {
        Grid { width: self.image.width() as usize, height: self.image.height() as usize }
    }
}

impl<C> PartialEq for Picture<C> {
    fn eq(&self, other: &Self) -> bool {
        self.ordered == other.ordered
    }
}

/// The pixels of a picture, which are numbered in rows from the top.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    pub width: usize,
    pub height: usize,
}

impl Grid {
    pub fn count(self) -> usize {
        self.width * self.height
    }

    pub fn place(self, pixel: usize) -> UVec2 {
        UVec2::new((pixel % self.width) as u32, (pixel / self.width) as u32)
    }

    /// The pixels within `reach` columns and rows of `pixel`, itself included.
    pub fn around(self, pixel: usize, reach: usize) -> impl Iterator<Item = usize> {
        let Self { width, height } = self;
        let span = move |at: usize, size: usize| at.saturating_sub(reach)..size.min(at + reach + 1);
        span(pixel / width, height)
            .flat_map(move |y| span(pixel % width, width).map(move |x| y * width + x))
    }
}

pub(super) fn count_nonzero(values: &[u8]) -> u64 {
    // A sum that fits in a byte is many times faster.
    let count = |run: &[u8]| run.iter().fold(0_u8, |count, &value| count + u8::from(value != 0));
    values.chunks(192).map(|run| u64::from(count(run))).sum()
}
