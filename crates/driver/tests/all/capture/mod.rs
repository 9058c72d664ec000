//! Captures, of programs that are written against the model and keep a journal.

mod damage;
mod everything;
mod history;
mod slicing;
mod verdicts;

use std::sync::Arc;

use goldraster_capture::{Capture, Recording};
use goldraster_core::glam::UVec3;
use goldraster_core::{Device, DeviceOptions, Format, Image as Picture};
use goldraster_driver::execute::Queue;
use goldraster_driver::journal::Journal;
use goldraster_driver::model::*;

use crate::execute::rig::*;

const SIDE: u32 = 16;

/// A device that keeps a journal.
struct Program {
    folder: tempfile::TempDir,
    journal: Journal,
    queue: Queue,
}

impl Program {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let device = Device::new(DeviceOptions { threads: 2, ..Default::default() }).unwrap();
        Self { journal: Journal::create(folder.path()).unwrap(), folder, queue: Queue::new(device) }
    }

    fn submit(&mut self, record: impl FnOnce(&mut Recorder)) {
        let mut recorder = Recorder::default();
        record(&mut recorder);
        self.journal.run(&mut self.queue, recorder.commands().unwrap()).unwrap();
    }

    /// One pass that clears `target`, and draws over it with this fragment shader.
    fn paint(&mut self, target: &Arc<Image>, fragment: &str, descriptors: Vec<Descriptor>) {
        self.draw(clearing(pass(&[view(target)]), color(0.0)), covering(fragment), descriptors);
    }

    fn draw(
        &mut self,
        begin: PassBegin,
        pipeline: GraphicsDescription,
        descriptors: Vec<Descriptor>,
    ) {
        self.submit(|it| {
            it.begin(begin);
            it.pipeline(pipeline);
            it.set(descriptors);
            it.cover(0);
            it.push(Command::EndPass);
        });
    }

    fn compute(&mut self, text: &str, groups: u32, descriptors: Vec<Descriptor>) {
        self.submit(|it| {
            it.bind_compute(ComputePipeline::new(shader(text, "cs")).unwrap().into());
            it.set(descriptors);
            it.dispatch(Groups::Direct { base: [0; 3], count: [groups, 1, 1] });
        });
    }

    /// The bytes of an image that has four in each texel.
    fn read_back(&mut self, image: &Arc<Image>) -> Vec<u8> {
        let size = image.descriptor().size;
        let target = buffer(&vec![0_u32; size.element_product() as usize]);
        self.submit(|it| it.push(Transfer::ImageToBuffer(whole_copy(&target, image))));
        values(&target)
    }

    fn recording(&self) -> Recording {
        Recording::open(&self.folder.path().join("1")).unwrap()
    }

    /// That of its last picture.
    fn file(&self) -> Vec<u8> {
        let recording = self.recording();
        recording.capture(recording.pictures().last().unwrap()).unwrap()
    }

    /// Reads `image` back, and checks that a capture gives those bytes.
    #[track_caller]
    fn capture(&mut self, image: &Arc<Image>) -> Capture {
        let bytes = self.read_back(image);
        let capture = Capture::from_bytes(self.file()).unwrap();
        // Twice, since a replay must not start from what the last one left.
        for _ in 0..2 {
            assert_eq!(*capture.render().unwrap().to_rgba8(), bytes);
        }
        capture
    }
}

fn canvas() -> Arc<Image> {
    flat(Format::Rgba8, SIDE, SIDE)
}

fn labelled(image: Arc<Image>, label: &str) -> Arc<Image> {
    image.label.set(Some(label.into()));
    image
}

fn layers(image: &Arc<Image>) -> Layers {
    Layers { image: image.clone(), aspects: Aspects::Main, level: 0, layers: 0..1 }
}

fn whole_copy(buffer: &Buffer, image: &Arc<Image>) -> BufferImageCopy {
    BufferImageCopy {
        buffer: buffer.clone(),
        row_length: 0,
        image_height: 0,
        image: layers(image),
        offset: UVec3::ZERO,
        extent: image.descriptor().size,
    }
}

/// What follows a capture's header, unpacked.
fn payload(file: &[u8]) -> Vec<u8> {
    miniz_oxide::inflate::decompress_to_vec_zlib(&file[20..]).unwrap()
}

/// An opaque shot whose bytes of red are these.
fn reds(red: impl Fn(u32, u32) -> u8) -> Picture {
    let pixel = |at: u32| [red(at % SIDE, at / SIDE), 0, 0, 255];
    Picture::from_rgba8(SIDE, SIDE, (0..SIDE * SIDE).flat_map(pixel).collect()).unwrap()
}

/// A fragment shader that shows a uniform colour.
const TINT: &str = "
    @group(0) @binding(0) var<uniform> tint: vec4f;
    @fragment fn fs() -> @location(0) vec4f { return tint; }";

/// One that shows a texture, texel for texel.
const SHOW: &str = "
    @group(0) @binding(0) var source: texture_2d<f32>;
    @fragment fn fs(@builtin(position) at: vec4f) -> @location(0) vec4f { return textureLoad(source, vec2i(at.xy), 0); }";

/// One whose red is a word of a buffer for each pixel.
const WORDS: &str = "
    @group(0) @binding(0) var<storage> words: array<u32>;
    @fragment fn fs(@builtin(position) at: vec4f) -> @location(0) vec4f {
        return vec4f(f32(words[u32(at.y) * 16u + u32(at.x)]) / 255.0, 0.0, 0.0, 1.0);
    }";
