//! The values of flags that are several whole numbers.

use std::str::FromStr;

type Parsed<T> = Result<T, &'static str>;

const TIMES: &[char] = &['x', 'X', '×'];

pub fn size(text: &str) -> Parsed<[u32; 2]> {
    numbers(text, TIMES).ok_or("give a width and a height in pixels, such as 1920x1080")
}

pub fn atlas(text: &str) -> Parsed<[u32; 2]> {
    let square = numbers(text, TIMES).map(|[side]| [side; 2]);
    numbers(text, TIMES).or(square).ok_or("give a width and a height in texels, such as 1024x1024")
}

pub fn grid(text: &str) -> Parsed<[u32; 3]> {
    numbers(text, TIMES).ok_or("give the number of probes along x, y and z, such as 4x2x4")
}

/// One of several even shares of some work.
#[derive(Clone, Copy, PartialEq)]
pub struct Shard {
    /// From 1.
    pub number: u32,
    pub count: u32,
}

impl Shard {
    pub const WHOLE: Self = Self { number: 1, count: 1 };
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Parsed<Self> {
        let shard = numbers(text, &['/']).map(|[number, count]| Self { number, count });
        let shard = shard.filter(|shard| (1..=shard.count).contains(&shard.number));
        shard.ok_or("give I/N with I from 1 to N, such as 2/4")
    }
}

fn numbers<const N: usize>(text: &str, marks: &[char]) -> Option<[u32; N]> {
    let numbers: Result<Vec<_>, _> = text.split(marks).map(str::trim).map(u32::from_str).collect();
    numbers.ok()?.try_into().ok()
}
