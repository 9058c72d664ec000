//! Resolving: from a tile's samples to one colour a pixel.

use crate::device::Device;
use crate::format::{Format, Words};
use crate::lanes::LANES;
use crate::pipeline::blocks::Block;

type Color = [[f32; LANES]; 4];

/// Resolves blocks of one format, one after another.
pub(in crate::pipeline) struct Resolver<'a> {
    device: &'a Device,
    /// What the samples are averaged as.
    format: Format,
    /// How many of them count. Integers and depths have no mean, so they give the first.
    samples: usize,
    colors: Vec<Color>,
}

impl<'a> Resolver<'a> {
    pub fn new(device: &'a Device, format: Format, samples: usize) -> Self {
        let is_encoded = device.model().is_some_and(|gpu| gpu.resolves_encoded);
        let has_mean = format.is_color_target() && !format.is_integer();
        Self {
            device,
            format: if is_encoded { format.without_srgb() } else { format },
            samples: if has_mean { samples } else { 1 },
            colors: Vec::new(),
        }
    }

    /// The stored form of the mean of a block's samples. `block` gives each plane's.
    #[inline(never)]
    pub fn resolve<'b>(&mut self, block: impl Fn(usize) -> &'b Block, words: &mut Words<LANES>) {
        let count = self.format.words();
        let load = |sample: usize, words: &mut Words<LANES>| {
            (0..count).for_each(|word| words[word] = block(sample * count + word).0);
        };
        // Most blocks have no edge in them, and levels survive a round trip through floats.
        let is_plain = || {
            self.format.has_levels()
                && (1..self.samples).all(|sample| block(sample).0 == block(0).0)
        };
        if self.samples == 1 || is_plain() {
            return load(0, words);
        }
        self.colors.resize(self.samples, [[0.0; _]; 4]);
        for (sample, color) in self.colors.iter_mut().enumerate() {
            load(sample, words);
            self.format.decode(self.device, words, color);
        }
        average(self.device, &mut self.colors);
        self.format.encode(self.device, &self.colors[0], words);
    }
}

/// Leaves the mean of a power of two of colours in the first. They are taken in pairs, so that equal
/// samples resolve to themselves.
#[inline(never)]
fn average(device: &Device, colors: &mut [Color]) {
    device.vectorize(
        #[inline(always)]
        || {
            let mut count = colors.len();
            while count > 1 {
                let (low, high) = colors[..count].split_at_mut(count / 2);
                let high = high.as_flattened().as_flattened();
                for (low, high) in low.as_flattened_mut().as_flattened_mut().iter_mut().zip(high) {
                    *low = *low * 0.5 + high * 0.5;
                }
                count /= 2;
            }
        },
    );
}
