//! Storage images and texel buffers, which shaders read and write by number.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use goldraster_core::glam::UVec3;
use goldraster_core::lanes::ones;
use goldraster_core::{Device, Format, Ints, LANES, Vec4s};
use goldraster_shader::spirv::Texels;

use super::gather::{NOWHERE, gather};
use crate::model::{BufferView, Shared};

pub struct StoredTexels<'a> {
    pub memory: Shared<'a>,
    /// The byte that the first texel starts at.
    pub start: usize,
    pub format: Format,
    pub size: UVec3,
}

impl<'a> StoredTexels<'a> {
    pub fn of_buffer(BufferView { buffer, format }: &'a BufferView) -> Self {
        let count = (buffer.size() / format.block_bytes() as u64).min(i32::MAX as u64);
        Self {
            memory: Shared::Words(buffer.memory().words()),
            start: buffer.offset() as usize,
            format: *format,
            size: UVec3::new(count as u32, 1, 1),
        }
    }

    /// The first byte of each texel, for the `lanes` that lie inside.
    fn places(&self, [x, y, z]: &[Ints; 3], lanes: u64) -> [usize; LANES] {
        let length = self.format.block_bytes();
        let mut places = [NOWHERE; LANES];
        for lane in ones(lanes) {
            let at = UVec3::from([x, y, z].map(|along| along.lane(lane) as u32));
            if at.cmplt(self.size).all() {
                let texel = (at.z * self.size.y + at.y) * self.size.x + at.x;
                places[lane] = self.start + texel as usize * length;
            }
        }
        places
    }
}

impl Texels for StoredTexels<'_> {
    fn size(&self) -> UVec3 {
        self.size
    }

    fn format(&self) -> Format {
        self.format
    }

    fn addresses(&self) -> Range<usize> {
        let memory = match self.memory {
            Shared::Words(words) => words.as_ptr().addr(),
            Shared::Bytes(bytes) => bytes.as_ptr().addr(),
        };
        let first = memory + self.start;
        first..first + self.size.element_product() as usize * self.format.block_bytes()
    }

    fn read(&self, device: &Device, at: &[Ints; 3], lanes: u64, texels: &mut Vec4s) {
        let words = gather(self.memory, &self.places(at, lanes), self.format.block_bytes());
        self.format.decode(device, &words, texels.lists_mut());
    }

    fn write(&self, device: &Device, at: &[Ints; 3], lanes: u64, texels: &Vec4s) {
        let length = self.format.block_bytes();
        let mut words = [[0; LANES]; 4];
        self.format.encode(device, texels.lists(), &mut words);
        let places = self.places(at, lanes).into_iter().enumerate();
        for (lane, place) in places.filter(|&(_, place)| place != NOWHERE) {
            let texel = words.each_ref().map(|list| list[lane]);
            match self.memory {
                Shared::Words(memory) if length >= 4 => {
                    let pairs = memory[place / 4..].iter().zip(texel).take(length / 4);
                    pairs.for_each(|(stored, word)| stored.store(word, Relaxed));
                }
                Shared::Words(memory) => {
                    let shift = place % 4 * 8;
                    memory[place / 4].fetch_and(!(((1 << (8 * length)) - 1) << shift), Relaxed);
                    memory[place / 4].fetch_or(texel[0] << shift, Relaxed);
                }
                Shared::Bytes(memory) => {
                    let pairs = memory[place..][..length].iter().zip(bytemuck::bytes_of(&texel));
                    pairs.for_each(|(stored, &byte)| stored.store(byte, Relaxed));
                }
            }
        }
    }
}
