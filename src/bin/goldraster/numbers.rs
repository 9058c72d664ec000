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

pub fn shard(text: &str) -> Parsed<[u32; 2]> {
    let shard = numbers(text, &['/']).filter(|&[index, count]| (1..=count).contains(&index));
    shard.ok_or("give I/N with I from 1 to N, such as 2/4")
}

fn numbers<const N: usize>(text: &str, marks: &[char]) -> Option<[u32; N]> {
    let numbers: Result<Vec<_>, _> = text.split(marks).map(str::trim).map(u32::from_str).collect();
    numbers.ok()?.try_into().ok()
}
