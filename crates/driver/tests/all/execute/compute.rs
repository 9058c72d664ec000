//! Dispatches, storage images and texel buffers.

use goldraster_core::{Aspect, Format, TextureDescriptor};
use goldraster_driver::model::*;

use super::rig::*;

fn dispatch(text: &str, descriptors: impl IntoIterator<Item = Descriptor>, groups: Groups) {
    let mut list = Recorder::default();
    list.bind_compute(ComputePipeline::new(shader(text, "main")).unwrap().into());
    list.set(descriptors);
    list.dispatch(groups);
    list.run();
}

#[test]
fn a_dispatch_may_have_a_base_or_read_its_counts() {
    let text = "@group(0) @binding(0) var<storage, read_write> out: array<u32>;
        @compute @workgroup_size(2) fn main(@builtin(global_invocation_id) id: vec3u) { out[id.x] += id.x; }";
    let out = buffer(&[0_u32; 7]);
    dispatch(text, [of_buffer(&out)], Groups::Direct { base: [1, 0, 0], count: [9, 1, 1] });
    dispatch(text, [of_buffer(&out)], Groups::Indirect(buffer(&[2_u32, 1, 1])));
    assert_eq!(values::<u32>(&out), [0, 1, 4, 6, 4, 5, 6]);
}

#[test]
fn one_level_is_stored_while_another_is_sampled() {
    let chain = image(TextureDescriptor::new(Format::Rgba8, 4, 1).layers(3).levels(2));
    fill(&chain, 0, 0..12_u32);
    let part =
        |level: u32| of_view(ImageView { levels: level..level + 1, layers: 1..3, ..view(&chain) });
    dispatch(
        "@group(0) @binding(0) var large: texture_2d_array<f32>;
        @group(0) @binding(1) var small: texture_storage_2d_array<rgba8unorm, write>;
        @compute @workgroup_size(3, 2, 3) fn main(@builtin(global_invocation_id) id: vec3u) {
            textureStore(small, id.xy, id.z, textureLoad(large, id.xy * 2u, id.z, 0).gbar);
        }",
        [part(0), part(1)],
        Groups::Direct { base: [0; 3], count: [1; 3] },
    );
    assert_eq!(plane::<u32>(&chain, Aspect::Main, 1), [0, 0, 4, 6, 8, 10].map(|red| red << 24));
}

#[test]
fn texels_of_a_buffer_may_be_smaller_than_a_word() {
    let [source, target] = [buffer(&[1_u8, 2, 3, 4, 5]), buffer(&[9_u16; 6])];
    let texels = |buffer: &Buffer, offset, format| {
        Descriptor::Texels(BufferView { buffer: buffer.slice(offset, 8), format })
    };
    dispatch(
        "@group(0) @binding(0) var source: texture_storage_1d<r8uint, read>;
        @group(0) @binding(1) var result: texture_storage_1d<r16uint, write>;
        @compute @workgroup_size(8) fn main(@builtin(global_invocation_id) id: vec3u) {
            textureStore(result, id.x, textureLoad(source, id.x) * 100u);
        }",
        [texels(&source, 2, Format::R8Uint), texels(&target, 2, Format::R16Uint)],
        Groups::Direct { base: [0; 3], count: [1; 3] },
    );
    assert_eq!(values::<u16>(&target), [9, 300, 400, 500, 0, 9]);
}

#[test]
fn a_storage_image_need_not_be_whole_words() {
    let bytes = flat(Format::R8Uint, 3, 1);
    fill(&bytes, 0, 1..=3_u8);
    dispatch(
        "@group(0) @binding(0) var bytes: texture_storage_2d<r8uint, read_write>;
        @compute @workgroup_size(8) fn main(@builtin(global_invocation_id) id: vec3u) {
            textureStore(bytes, id.xy, textureLoad(bytes, id.xy) * 100u);
        }",
        [of_view(view(&bytes))],
        Groups::Direct { base: [0; 3], count: [1; 3] },
    );
    assert_eq!(texels::<u8>(&bytes), [100, 200, 255]);
}

#[test]
fn workgroups_keep_their_order_when_one_image_is_bound_twice() {
    let counter = flat(Format::R32Uint, 1, 1);
    dispatch(
        "@group(0) @binding(0) var before: texture_storage_2d<r32uint, read>;
        @group(0) @binding(1) var after: texture_storage_2d<r32uint, write>;
        @compute @workgroup_size(64) fn main() {
            textureStore(after, vec2(0), textureLoad(before, vec2(0)) + 1u);
        }",
        [of_view(view(&counter)), of_view(view(&counter))],
        Groups::Direct { base: [0; 3], count: [5000, 1, 1] },
    );
    assert_eq!(texels::<u32>(&counter), [5000]);
}
