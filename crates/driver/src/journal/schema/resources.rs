//! Memory, images, samplers and descriptors. Only their shapes are stored: steps fill them.

use std::collections::BTreeMap;
use std::sync::Arc;

use goldraster_core::{
    Aspect, Compare, Dimension, FilterMode, Format, Result, Sampler, Swizzle, TextureDescriptor,
    Wrap,
};
use goldraster_shader::spirv::Resource;

use super::plain::{put_words, take_words};
use crate::journal::codec::{Input, Output, Stored, damaged};
use crate::model::{
    Bindings, Buffer, BufferView, Descriptor, DescriptorSet, Image, ImageView, Memory, SetBinding,
};

named!(Aspect, Compare, Dimension, FilterMode, Format, Swizzle, Wrap);
shared!(ImageView, Sampler);

variants! {
    Descriptor { 0 => Empty, 1 => Buffer { buffer, offset, size }, 2 => Texels(view), 3 => Image { view, sampler } }
}

pub fn memory_number(memory: &Arc<Memory>, output: &mut Output) -> u64 {
    output.once(memory, |output| output.distinct(|output| memory.size().put(output)))
}

impl Stored for Buffer {
    fn put(&self, output: &mut Output) {
        [memory_number(self.memory(), output), self.offset(), self.size()].put(output);
    }

    fn take(input: &mut Input) -> Result<Self> {
        let memory = input.object(|input| {
            let size = u64::take(input)?;
            input.count_resource(size)?;
            Memory::new(size).map(Arc::new)
        })?;
        let [offset, size] = Stored::take(input)?;
        Ok(Self::new(memory, offset, size))
    }
}

impl Stored for BufferView {
    fn put(&self, output: &mut Output) {
        self.buffer.put(output);
        self.format.put(output);
    }

    fn take(input: &mut Input) -> Result<Self> {
        let view = Self { buffer: Stored::take(input)?, format: Stored::take(input)? };
        let is_aligned =
            view.buffer.offset().is_multiple_of(view.format.block_bytes().min(4) as u64);
        let is_valid = is_aligned && !view.format.is_compressed();
        if is_valid { Ok(view) } else { Err(damaged("a texel buffer does not fit its format")) }
    }
}

pub fn image_number(image: &Arc<Image>, output: &mut Output) -> u64 {
    let define = |output: &mut Output| {
        let TextureDescriptor { format, dimension, size, layers, levels, samples, .. } =
            *image.descriptor();
        (format, dimension).put(output);
        size.put(output);
        [layers, levels, samples].put(output);
        image.label.get().put(output);
    };
    output.once(image, |output| output.distinct(define))
}

impl Stored for Arc<Image> {
    fn put(&self, output: &mut Output) {
        image_number(self, output).put(output);
    }

    fn take(input: &mut Input) -> Result<Self> {
        input.object(|input| {
            let (format, dimension) = Stored::take(input)?;
            let [width, height, depth] = Stored::take(input)?;
            let [layers, levels, samples] = Stored::take(input)?;
            let shape = TextureDescriptor::new(format, width, height).depth(depth);
            let shape = shape.dimension(dimension).layers(layers).levels(levels).samples(samples);
            let image = Image::new(shape)?;
            input.count_resource(image.bytes())?;
            image.label.set(Stored::take(input)?);
            Ok(Arc::new(image))
        })
    }
}

impl Stored for ImageView {
    fn put(&self, output: &mut Output) {
        let Self { image, format, dimension, aspect, levels, layers, swizzle } = self;
        image.put(output);
        format.put(output);
        dimension.put(output);
        aspect.put(output);
        levels.put(output);
        layers.put(output);
        swizzle.put(output);
    }

    fn take(input: &mut Input) -> Result<Self> {
        let view = Self {
            image: Stored::take(input)?,
            format: Stored::take(input)?,
            dimension: Stored::take(input)?,
            aspect: Stored::take(input)?,
            levels: Stored::take(input)?,
            layers: Stored::take(input)?,
            swizzle: Stored::take(input)?,
        };
        let whole = view.image.descriptor();
        let shape = |format: Format| (format.block_side(), format.block_bytes());
        let fits = shape(view.format) == shape(whole.format)
            && !view.levels.is_empty()
            && view.levels.end <= whole.levels
            && !view.layers.is_empty()
            && view.layers.end <= whole.level_layers(view.levels.start);
        if fits { Ok(view) } else { Err(damaged(&format!("a view does not fit {}", view.image))) }
    }
}

impl Stored for Sampler {
    fn put(&self, output: &mut Output) {
        [self.minify, self.magnify].put(output);
        self.mip.put(output);
        self.wraps.put(output);
        [self.lod_bias, self.min_lod, self.max_lod].put(output);
        self.max_anisotropy.put(output);
        self.comparison.put(output);
        self.border_color.put(output);
        self.unnormalized.put(output);
    }

    fn take(input: &mut Input) -> Result<Self> {
        let mut sampler = Self::new();
        [sampler.minify, sampler.magnify] = Stored::take(input)?;
        sampler.mip = Stored::take(input)?;
        sampler.wraps = Stored::take(input)?;
        [sampler.lod_bias, sampler.min_lod, sampler.max_lod] = Stored::take(input)?;
        sampler = sampler.anisotropy(Stored::take(input)?);
        sampler.comparison = Stored::take(input)?;
        sampler.border_color = Stored::take(input)?;
        sampler.unnormalized = Stored::take(input)?;
        Ok(sampler)
    }
}

/// Only the descriptors that shaders use are stored, each under its set, binding and element, and
/// with its dynamic offset added.
pub fn put_bindings(bindings: &Bindings, used: &[Resource], output: &mut Output) {
    let descriptor = |&Resource { set, binding, element, .. }| {
        let (descriptor, dynamic) = bindings.get(set, binding, element)?;
        let mut descriptor = descriptor.clone();
        if let Descriptor::Buffer { offset, .. } = &mut descriptor {
            *offset = offset.saturating_add(dynamic.into());
        }
        Some(([set, binding, element], descriptor))
    };
    let descriptors: BTreeMap<_, _> = used.iter().filter_map(descriptor).collect();
    let number = output.by_value(|output| {
        Vec::from_iter(descriptors).put(output);
        put_words(&bindings.push_constants, output);
    });
    number.put(output);
}

pub fn take_bindings(input: &mut Input) -> Result<Arc<Bindings>> {
    input.object(|input| {
        let mut sets = BTreeMap::<u32, BTreeMap<u32, Vec<Descriptor>>>::new();
        for ([set, binding, element], descriptor) in input.list::<([u32; 3], Descriptor)>()? {
            let array = sets.entry(set).or_default().entry(binding).or_default();
            let gap = (element as usize).checked_sub(array.len());
            input.count_items(gap.ok_or_else(|| damaged("descriptors are out of order"))?)?;
            array.resize(element as usize, Descriptor::Empty);
            array.push(descriptor);
        }
        input.count_items(sets.keys().last().map_or(0, |&last| last as usize))?;
        let mut bindings = Bindings::default();
        for (set, arrays) in sets {
            let binding =
                |(number, descriptors)| SetBinding { number, first_dynamic: None, descriptors };
            let own = DescriptorSet { bindings: arrays.into_iter().map(binding).collect() };
            bindings.bind(set as usize, own.into(), &[]);
        }
        bindings.push_constants = take_words(input)?;
        Ok(Arc::new(bindings))
    })
}
