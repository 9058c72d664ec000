//! SPIR-V through the public API, against closed forms and a scalar evaluator. GLSL's tests are with
//! the scenes'.

mod assembler;
mod compute;
mod errors;
mod fast_paths;
mod functions;
mod fuzz;
mod graphics;
mod images;
mod memory;
mod random;

use std::sync::LazyLock;
use std::sync::atomic::AtomicU32;

use goldraster_core::{Device, DeviceOptions, Result, Simd};
use goldraster_shader::spirv::{self, Binding, Bound, ComputeProgram, ExecutionModel, Resource};

/// Each instruction set, each with another number of threads. The first has one.
static DEVICES: LazyLock<Vec<Device>> = LazyLock::new(|| {
    let sets = Simd::available().into_iter().chain([Simd::best()]);
    let device =
        |(simd, threads)| Device::new(DeviceOptions { threads, simd, ..Default::default() });
    sets.zip(1..).map(device).collect::<Result<_>>().unwrap()
});

/// As wgpu gives it to a driver, but with no checks of indices.
fn wgsl(text: &str) -> Vec<u32> {
    use naga::back::spv::{Options, WriterFlags, ZeroInitializeWorkgroupMemoryMode, write_vec};
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    let module = naga::front::wgsl::parse_str(text)
        .unwrap_or_else(|it| panic!("{}", it.emit_to_string(text)));
    let info =
        Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module).unwrap();
    let options = Options {
        flags: WriterFlags::DEBUG,
        fake_missing_bindings: true,
        zero_initialize_workgroup_memory: ZeroInitializeWorkgroupMemoryMode::None,
        ..Options::default()
    };
    write_vec(&module, &info, &options, None).unwrap()
}

fn link(words: &[u32]) -> Result<ComputeProgram> {
    ComputeProgram::link(&spirv::compile(words, "main", ExecutionModel::Compute, &[])?)
}

/// One dispatch. Buffers go by their bindings' numbers, and then by their elements.
#[derive(Default)]
struct Run<'a> {
    buffers: &'a [Vec<u32>],
    /// By their bindings' numbers, after the buffers.
    others: &'a [Binding<'a>],
    push_constants: &'a [u32],
    counts: [u32; 3],
}

impl Run<'_> {
    fn on(&self, program: &ComputeProgram, device: &Device) -> Result<Vec<Vec<u32>>> {
        let shared = |words: &Vec<u32>| words.iter().copied().map(AtomicU32::new).collect();
        let buffers: Vec<Vec<_>> = self.buffers.iter().map(shared).collect();
        let all =
            buffers.iter().map(|words| Binding::Buffer(words)).chain(self.others.iter().copied());
        let bindings = bind(program.resources(), &all.collect::<Vec<_>>());
        program.dispatch(
            device,
            &Bound { bindings, push_constants: self.push_constants },
            [0; 3],
            self.counts,
        )?;
        Ok(buffers
            .into_iter()
            .map(|words| words.into_iter().map(AtomicU32::into_inner).collect())
            .collect())
    }

    /// The buffers afterwards, which must be the same on every device.
    fn everywhere(&self, program: &ComputeProgram) -> Vec<Vec<u32>> {
        let first = self.on(program, &DEVICES[0]).unwrap();
        for device in &DEVICES[1..] {
            assert!(self.on(program, device).unwrap() == first, "{device:?} differs");
        }
        first
    }
}

fn bind<'a>(resources: &[Resource], all: &[Binding<'a>]) -> Vec<Binding<'a>> {
    resources.iter().map(|it| all[(it.binding + it.element) as usize]).collect()
}

/// Runs so many workgroups on every device, and gives the buffers.
fn dispatch(words: &[u32], groups: u32, buffers: &[Vec<u32>]) -> Vec<Vec<u32>> {
    Run { buffers, counts: [groups, 1, 1], ..Run::default() }.everywhere(&link(words).unwrap())
}

fn bits(floats: &[f32]) -> Vec<u32> {
    floats.iter().map(|float| float.to_bits()).collect()
}

fn floats(bits: &[u32]) -> Vec<f32> {
    bits.iter().map(|&bits| f32::from_bits(bits)).collect()
}
