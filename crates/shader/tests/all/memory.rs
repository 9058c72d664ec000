//! Layouts, ranges, NaNs, descriptors and constants.

use goldraster_shader::spirv::{
    self, ComputeProgram, ExecutionModel, Resource, ResourceKind, Specialization,
};

use crate::assembler::Kernel;
use crate::{Run, bits, dispatch, floats, link, wgsl};

#[test]
fn structs_keep_their_padding_and_runtime_arrays_know_their_length() {
    let text = "struct Item { a: f32, b: vec3f, m: mat2x3f, c: array<u32, 2> }
        struct List { count: u32, items: array<Item> }
        @group(0) @binding(0) var<storage, read_write> list: List;
        @compute @workgroup_size(1) fn main() {
            list.count = arrayLength(&list.items);
            list.items[list.count - 1] = list.items[0];
        }";
    let mut expected: Vec<_> = (0..4 + 3 * 20 + 19).collect();
    let found = dispatch(&wgsl(text), 1, &[expected.clone()]);
    expected[0] = 3;
    for word in [0, 4, 5, 6, 8, 9, 10, 12, 13, 14, 16, 17] {
        expected[44 + word] = expected[4 + word];
    }
    assert_eq!(found[0], expected);
}

#[test]
fn a_row_major_matrix_is_read_whole_by_column_and_by_element() {
    let kernel = Kernel {
        decorations: "Decorate %holder Block; MemberDecorate %holder 0 Offset 16; MemberDecorate %holder 0 RowMajor
            MemberDecorate %holder 0 MatrixStride 16; Decorate %uniforms Binding 0",
        globals: "%uvec2 = TypeVector %uint 2; %vec2 = TypeVector %float 2; %mat3x2 = TypeMatrix %vec2 3
            %holder = TypeStruct %mat3x2; %to_holder = TypePointer Uniform %holder
            %to_matrix = TypePointer Uniform %mat3x2; %to_column = TypePointer Uniform %vec2
            %to_float = TypePointer Uniform %float; %uniforms = Variable %to_holder Uniform",
        body: "%p = AccessChain %to_matrix %uniforms #0; %matrix = Load %mat3x2 %p
            %a = CompositeExtract %float %matrix 2 0
            %q = AccessChain %to_column %p %id; %column = Load %vec2 %q; %b = CompositeExtract %float %column 1
            %r = AccessChain %to_float %p #1 %id; %c = Load %float %r
            %ab = ExtInst %float %glsl Fma %a #100.0 %b; %abc = ExtInst %float %glsl Fma %ab #100.0 %c
            %sum = ConvertFToU %uint %abc; %at = AccessChain %word %out #0 %id; Store %at %sum; Return",
        ..Kernel::default()
    };
    let given = bits(&[0.0, 0.0, 0.0, 0.0, 11.0, 12.0, 13.0, 0.0, 21.0, 22.0, 23.0]);
    assert_eq!(dispatch(&kernel.words(), 1, &[given, vec![0; 2]])[1], [13_21_12, 13_22_22]);
}

#[test]
fn what_is_out_of_range_reads_as_zero_and_is_not_written() {
    let text = "@group(0) @binding(0) var<storage> indices: array<u32>;
        @group(0) @binding(1) var<storage, read_write> vectors: array<vec4u>;
        @group(0) @binding(2) var<storage, read_write> sums: array<u32>;
        @compute @workgroup_size(6) fn main(@builtin(local_invocation_index) id: u32) {
            sums[id] = dot(vectors[indices[id]], vec4(1));
            vectors[indices[id]] = vec4(id + 50);
        }";
    // The last three would wrap round to 0, if they were multiplied in 32 bits.
    let indices = vec![1, 2, !0, 1 << 28, 1 << 30, 1 << 31];
    let found = dispatch(&wgsl(text), 1, &[indices, vec![1, 2, 3, 4, 5, 6], vec![9; 6]]);
    assert_eq!(found[1..], [vec![1, 2, 3, 4, 50, 50], vec![11, 0, 0, 0, 0, 0]]);
}

#[test]
fn a_computed_nan_is_canonical_and_a_copied_one_keeps_its_bits() {
    let text = "@group(0) @binding(0) var<storage, read_write> a: array<f32>;
        @compute @workgroup_size(1) fn main() {
            a[2] = a[0]; a[3] = -a[0]; a[4] = a[1] / a[1];
            a[5] = f32(bitcast<u32>(sqrt(a[1] - 1)) >> 20);
        }";
    let found = dispatch(&wgsl(text), 1, &[vec![0xff81_2345, 0, 0, 0, 0, 0]]);
    assert_eq!(found[0][2..5], [0xff81_2345, 0x7fc0_0000, 0x7fc0_0000]);
    assert_eq!(floats(&found[0])[5], 0x7fc as f32);
}

#[test]
fn an_array_of_buffers_is_indexed_as_the_shader_runs() {
    let kernel = Kernel {
        decorations: "Decorate %all DescriptorSet 3; Decorate %all Binding 2",
        globals: "%blocks = TypeArray %block #2; %to_blocks = TypePointer StorageBuffer %blocks
            %all = Variable %to_blocks StorageBuffer",
        body: "%p = AccessChain %word %all %id #0 #1; %value = Load %uint %p
            %at = AccessChain %word %out #0 %id; Store %at %value; Return",
        ..Kernel::default()
    };
    let buffer = |set, binding, element, is_written: bool| Resource {
        set,
        binding,
        element,
        kind: ResourceKind::Buffer,
        is_written,
        is_read: !is_written,
    };
    let expected = [buffer(3, 2, 0, false), buffer(3, 2, 1, false), buffer(0, 1, 0, true)];
    assert_eq!(link(&kernel.words()).unwrap().resources(), expected);
    assert_eq!(
        dispatch(&kernel.words(), 1, &[vec![], vec![9; 3], vec![1, 2], vec![3, 4]])[1],
        [2, 4, 0]
    );
}

#[test]
fn specialization_reaches_operations_arrays_and_the_workgroup() {
    let kernel = Kernel {
        decorations: "Decorate %n SpecId 7; Decorate %flag SpecId 8; Decorate %size BuiltIn WorkgroupSize",
        globals: "%n = SpecConstant %uint 2; %flag = SpecConstantTrue %bool
            %twice = SpecConstantOp %uint IMul %n #2; %last = SpecConstantOp %uint Select %flag %n #0
            %size = SpecConstantComposite %uvec3 %twice #1 #1
            %list = TypeArray %uint %n; %to_list = TypePointer Function %list",
        variables: "%own = Variable %to_list Function",
        body: "%p = AccessChain %local %own %id; Store %p #10; %kept = Load %uint %p; %sum = IAdd %uint %kept %last
            %at = AccessChain %word %out #0 %id; Store %at %sum; Return",
        ..Kernel::default()
    };
    let run = |given: &[Specialization]| {
        let shader =
            spirv::compile(&kernel.words(), "main", ExecutionModel::Compute, given).unwrap();
        let run = Run { buffers: &[vec![], vec![9; 7]], counts: [1; 3], ..Run::default() };
        run.everywhere(&ComputeProgram::link(&shader).unwrap()).remove(1)
    };
    assert_eq!(run(&[]), [12, 12, 2, 2, 9, 9, 9]);
    let given = [Specialization { id: 7, bits: 3 }, Specialization { id: 8, bits: 0 }];
    assert_eq!(run(&given), [10, 10, 10, 0, 0, 0, 9]);
}

#[test]
fn the_printed_ir_shows_what_is_computed_once() {
    let text = "@group(0) @binding(0) var<uniform> scale: vec2f;
        @group(0) @binding(1) var<storage, read_write> a: array<f32>;
        @compute @workgroup_size(64) fn main(@builtin(local_invocation_index) id: u32) {
            if id > 3 { a[id] *= sqrt(scale.y); }
        }";
    let printed =
        spirv::compile(&wgsl(text), "main", ExecutionModel::Compute, &[]).unwrap().to_string();
    for part in
        [": uniform float = Sqrt %", ": float = Multiply %", ": bool = UintLess 3 %", "= Write {"]
    {
        assert!(printed.contains(part), "{part} is not in\n{printed}");
    }
}

#[test]
fn wgpus_loop_counters_cost_nothing() {
    let text = "@group(0) @binding(0) var<storage, read_write> a: array<u32>;
        @compute @workgroup_size(1) fn main() {
            while a[0] < 100 { for (var i = 1u; i < 4; i++) { a[0] += a[i]; } }
        }";
    let shader = spirv::compile(&wgsl(text), "main", ExecutionModel::Compute, &[]).unwrap();
    let printed = shader.to_string();
    assert!(
        printed.matches("EndLoop").count() == 1 && !printed.contains("IntSubtract"),
        "{printed}"
    );
    assert_eq!(dispatch(&wgsl(text), 1, &[vec![0, 1, 2, 4]])[0], [105, 1, 2, 4]);
}
