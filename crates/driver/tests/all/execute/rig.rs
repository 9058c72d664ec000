//! Short ways to make resources, pipelines and passes.

use std::sync::Arc;

use bytemuck::Pod;
use goldraster_core::glam::Vec4;
use goldraster_core::{
    Aspect, Compare, Device, DeviceOptions, Format, Rect, Result, Simd, State, TextureDescriptor,
};
use goldraster_driver::execute::Queue;
use goldraster_driver::model::*;
use naga::back::spv;
use naga::valid::{Capabilities, ValidationFlags, Validator};

/// A vertex shader whose three vertices cover the viewport, at a depth of a tenth of the instance.
pub const COVER: &str = "
    @vertex fn vs(@builtin(vertex_index) i: u32, @builtin(instance_index) n: u32) -> @builtin(position) vec4f {
        return vec4f(f32(i % 2u) * 4.0 - 1.0, f32(i / 2u) * 4.0 - 1.0, f32(n) / 10.0, 1.0);
    }";

/// One entry point of some WGSL, in Vulkan's own clip space and with its names and no checks added.
pub fn shader(text: &str, entry: &str) -> Shader {
    let module = naga::front::wgsl::parse_str(text)
        .unwrap_or_else(|it| panic!("{}", it.emit_to_string(text)));
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module);
    let options = spv::Options {
        flags: spv::WriterFlags::DEBUG | spv::WriterFlags::LABEL_VARYINGS,
        fake_missing_bindings: true,
        ..Default::default()
    };
    let words = spv::write_vec(&module, &info.unwrap(), &options, None).unwrap();
    Shader { words: words.into(), entry: entry.into(), constants: Vec::new() }
}

/// A pipeline of `vs` and, if there is one, `fs`, with no depth test and a dynamic viewport.
pub fn describe(text: &str) -> GraphicsDescription {
    GraphicsDescription {
        vertex: shader(text, "vs"),
        fragment: text.contains("fn fs").then(|| shader(text, "fs")),
        state: State::new().depth_test(Compare::Always).depth_write(false),
        dynamic: vec![Dynamic::Viewport],
        ..GraphicsDescription::default()
    }
}

/// The same, with [`COVER`].
pub fn covering(fragment: &str) -> GraphicsDescription {
    describe(&format!("{COVER}{fragment}"))
}

pub fn buffer<T: Pod>(values: &[T]) -> Buffer {
    let size = size_of_val(values) as u64;
    // Bytes on both sides show a read or a write that strays.
    let memory = Arc::new(Memory::new(size + 128).unwrap());
    memory.write(0, &vec![0xee; size as usize + 128]).unwrap();
    let buffer = Buffer::new(memory, 64, size);
    buffer.write(0, bytemuck::cast_slice(values)).unwrap();
    buffer
}

pub fn values<T: Pod>(buffer: &Buffer) -> Vec<T> {
    let mut all = vec![0; buffer.memory().size() as usize];
    buffer.memory().read(0, &mut all).unwrap();
    let end = all.len() - 64;
    assert!(all[..64].iter().chain(&all[end..]).all(|&byte| byte == 0xee), "a write strayed");
    bytemuck::pod_collect_to_vec(&all[64..end])
}

pub fn image(descriptor: TextureDescriptor) -> Arc<Image> {
    Image::new(descriptor).unwrap().into()
}

pub fn flat(format: Format, width: u32, height: u32) -> Arc<Image> {
    image(TextureDescriptor::new(format, width, height))
}

pub fn fill<T: Pod>(image: &Image, level: u32, values: impl IntoIterator<Item = T>) {
    let mut contents = image.contents();
    let bytes = contents.storage_mut().bytes_mut(Aspect::Main, level).unwrap();
    bytes
        .chunks_mut(size_of::<T>())
        .zip(values)
        .for_each(|(to, it)| to.copy_from_slice(bytemuck::bytes_of(&it)));
}

pub fn plane<T: Pod>(image: &Image, aspect: Aspect, level: u32) -> Vec<T> {
    bytemuck::pod_collect_to_vec(image.contents().storage().bytes(aspect, level).unwrap())
}

pub fn texels<T: Pod>(image: &Image) -> Vec<T> {
    plane(image, Aspect::Main, 0)
}

pub fn view(image: &Arc<Image>) -> ImageView {
    ImageView::new(image.clone())
}

pub fn of_buffer(buffer: &Buffer) -> Descriptor {
    Descriptor::Buffer { buffer: buffer.clone(), offset: 0, size: u64::MAX }
}

pub fn of_view(view: ImageView) -> Descriptor {
    Descriptor::Image { view: Some(view.into()), sampler: Some(Arc::default()) }
}

pub fn rect(x: i32, y: i32, width: u32, height: u32) -> Rect {
    Rect { x, y, width, height }
}

pub const CLEARED: Attachment = Attachment {
    clears: true,
    store: goldraster_core::Store::Keep,
    clears_stencil: true,
    stencil_store: goldraster_core::Store::Keep,
};

pub fn color(red: f32) -> ClearValue {
    ClearValue { color: Vec4::splat(red), depth: red, stencil: 0 }
}

/// A pass that loads and stores all of `views`, which are colours and perhaps last a depth-stencil.
pub fn pass(views: &[ImageView]) -> PassBegin {
    let colors = views.iter().filter(|view| view.format.is_color_target()).count();
    let subpass = Subpass {
        colors: (0..colors).map(Some).collect(),
        depth_stencil: (colors < views.len()).then_some(colors),
        ..Subpass::default()
    };
    let size = views[0].image.descriptor().level_size(views[0].levels.start);
    let attachments = vec![Attachment::default(); views.len()];
    PassBegin {
        pass: RenderPass { attachments, subpasses: vec![subpass] }.into(),
        views: views.iter().cloned().map(Arc::new).collect(),
        layers: 1,
        area: rect(0, 0, size.x, size.y),
        clear_values: Vec::new(),
    }
}

/// The same pass, which first clears everything to `value`.
pub fn clearing(mut begin: PassBegin, value: ClearValue) -> PassBegin {
    Arc::make_mut(&mut begin.pass).attachments.fill(CLEARED);
    PassBegin { clear_values: vec![value; begin.views.len()], ..begin }
}

pub fn direct(corners: std::ops::Range<u32>, instances: std::ops::Range<u32>) -> Arguments {
    let [corners, instances] =
        [corners, instances].map(|it| Range32 { first: it.start, count: it.len() as u32 });
    Arguments::Direct { corners, instances, base_vertex: 0 }
}

pub trait Record {
    /// Begins a pass, with a viewport that reaches its area's far corner.
    fn begin(&mut self, begin: PassBegin);
    fn pipeline(&mut self, description: GraphicsDescription);
    /// Binds a first set with these bindings, for draws and dispatches.
    fn set(&mut self, descriptors: impl IntoIterator<Item = Descriptor>);
    /// Draws [`COVER`] at a depth of so many tenths.
    fn cover(&mut self, tenths: u32);
    fn try_run(&self, threads: usize, simd: Simd) -> Result<()>;

    fn run(&self) {
        self.try_run(2, Simd::best()).unwrap();
    }

    fn end_and_run(&mut self);
}

impl Record for Recorder {
    fn begin(&mut self, begin: PassBegin) {
        let Rect { x, y, width, height } = begin.area;
        let (width, height) = (x as f32 + width as f32, y as f32 + height as f32);
        self.dynamic().viewport = Viewport { x: 0.0, y: 0.0, width, height, depths: [0.0, 1.0] };
        self.push(Command::BeginPass(begin.into()));
    }

    fn pipeline(&mut self, description: GraphicsDescription) {
        self.bind_graphics(GraphicsPipeline::new(description).unwrap().into());
    }

    fn set(&mut self, descriptors: impl IntoIterator<Item = Descriptor>) {
        let binding =
            |(number, it)| SetBinding { number, first_dynamic: None, descriptors: vec![it] };
        let set =
            Arc::new(DescriptorSet { bindings: (0..).zip(descriptors).map(binding).collect() });
        for point in [BindPoint::Graphics, BindPoint::Compute] {
            self.bind_sets(point, 0, [set.clone()], &[]);
        }
    }

    fn cover(&mut self, tenths: u32) {
        self.draw(direct(0..3, tenths..tenths + 1));
    }

    fn try_run(&self, threads: usize, simd: Simd) -> Result<()> {
        let device = Device::new(DeviceOptions { threads, simd, ..DeviceOptions::default() })?;
        Queue::new(device).run(self.commands()?)
    }

    fn end_and_run(&mut self) {
        self.push(Command::EndPass);
        self.run();
    }
}
