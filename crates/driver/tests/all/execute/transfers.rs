//! Copies, blits, resolves and clears.

use std::ops::Range;
use std::sync::Arc;

use goldraster_core::glam::{IVec3, UVec3, Vec4, ivec3, uvec3};
use goldraster_core::{Aspect, FilterMode, Format, Result, Simd, TextureDescriptor};
use goldraster_driver::model::*;

use super::rig::*;

fn run(transfer: Transfer) -> Result<()> {
    let mut list = Recorder::default();
    list.push(transfer);
    list.try_run(2, Simd::best())
}

fn layers(image: &Arc<Image>, level: u32, layers: Range<u32>) -> Layers {
    Layers { image: image.clone(), aspects: Aspects::Main, level, layers }
}

fn packed(buffer: &Buffer, image: Layers, offset: UVec3, extent: UVec3) -> BufferImageCopy {
    BufferImageCopy {
        buffer: buffer.clone(),
        row_length: 0,
        image_height: 0,
        image,
        offset,
        extent,
    }
}

fn between(source: Layers, target: Layers, extent: UVec3) -> ImageCopy {
    ImageCopy { source, source_offset: UVec3::ZERO, target, target_offset: UVec3::ZERO, extent }
}

#[test]
fn buffers_are_copied_filled_and_updated_within_their_ends() {
    let it = buffer(&[1_u32, 2, 3, 4, 5, 6]);
    run(Transfer::CopyBuffer { source: it.slice(0, 8), target: it.slice(20, 8) }).unwrap();
    run(Transfer::FillBuffer { target: it.slice(4, 11), word: 9 }).unwrap();
    run(Transfer::UpdateBuffer { target: it.slice(16, 4), bytes: [0, 1].into() }).unwrap();
    assert!(
        run(Transfer::UpdateBuffer { target: it.slice(20, 99), bytes: [0; 8].into() }).is_err()
    );
    assert_eq!(values::<u32>(&it), [1, 9, 9, 4, 256, 1]);
}

#[test]
fn memory_that_cannot_be_had_is_an_error() {
    assert!(Memory::new(1 << 60).unwrap_err().message().contains("no room"));
    assert_eq!(Memory::new(5).unwrap().address().addr() % 64, 0);
}

#[test]
fn a_buffer_has_its_own_pitches() {
    let target = image(TextureDescriptor::new(Format::R8Uint, 3, 2).layers(3));
    let source = buffer(&Vec::from_iter(1..=14_u8));
    let copy = packed(&source, layers(&target, 0, 1..3), uvec3(1, 1, 0), uvec3(2, 1, 1));
    let copy = BufferImageCopy { row_length: 4, image_height: 3, ..copy };
    run(Transfer::BufferToImage(copy.clone())).unwrap();
    assert_eq!(texels::<u8>(&target), [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 0, 0, 0, 0, 13, 14]);
    let back = buffer(&[0_u8; 14]);
    run(Transfer::ImageToBuffer(BufferImageCopy { buffer: back.clone(), ..copy.clone() })).unwrap();
    assert_eq!(values::<u8>(&back), [1, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 13, 14]);

    let strays = [
        BufferImageCopy { buffer: back.slice(0, 13), ..copy.clone() },
        BufferImageCopy { offset: uvec3(2, 1, 0), ..copy.clone() },
        BufferImageCopy { offset: UVec3::MAX, extent: UVec3::MAX, ..copy.clone() },
        BufferImageCopy { image: layers(&target, 1, 0..1), ..copy.clone() },
        BufferImageCopy { image: layers(&target, 0, 2..4), ..copy },
    ];
    assert!(strays.into_iter().all(|copy| run(Transfer::ImageToBuffer(copy)).is_err()));
}

#[test]
fn depth_and_stencil_are_copied_apart() {
    let target = flat(Format::Depth24Stencil8, 2, 1);
    for (aspects, source) in
        [(Aspects::Main, buffer(&[0xff00_0001_u32, 2])), (Aspects::Stencil, buffer(&[7_u8, 8]))]
    {
        let image = Layers { aspects, ..layers(&target, 0, 0..1) };
        run(Transfer::BufferToImage(packed(&source, image, UVec3::ZERO, uvec3(2, 1, 1)))).unwrap();
    }
    let other = flat(Format::Depth24Stencil8, 2, 1);
    let [from, to] =
        [&target, &other].map(|it| Layers { aspects: Aspects::Both, ..layers(it, 0, 0..1) });
    run(Transfer::CopyImage(between(from, to, uvec3(2, 1, 1)))).unwrap();
    assert_eq!(texels::<u32>(&other), [1, 2]);
    assert_eq!(plane::<u8>(&other, Aspect::Stencil, 0), [7, 8]);
}

#[test]
fn blocks_are_copied_as_texels_of_their_size() {
    let blocks = image(TextureDescriptor::new(Format::Bc1, 12, 12).levels(2));
    fill(&blocks, 1, 1..=4_u64);
    let plain = flat(Format::Rg32Uint, 2, 2);
    let copy = between(layers(&blocks, 1, 0..1), layers(&plain, 0, 0..1), uvec3(2, 6, 1));
    run(Transfer::CopyImage(ImageCopy { source_offset: uvec3(4, 0, 0), ..copy })).unwrap();
    assert_eq!(texels::<u64>(&plain), [2, 0, 4, 0]);
    let copy = between(layers(&plain, 0, 0..1), layers(&blocks, 0, 0..1), uvec3(1, 2, 1));
    run(Transfer::CopyImage(ImageCopy { target_offset: uvec3(8, 4, 0), ..copy })).unwrap();
    assert_eq!(texels::<u64>(&blocks), [0, 0, 0, 0, 0, 2, 0, 0, 4]);
}

#[test]
fn layers_become_slices_and_move_within_a_level() {
    let array = image(TextureDescriptor::new(Format::R8, 2, 1).layers(3));
    let deep = image(TextureDescriptor::new(Format::R8, 2, 1).depth(3));
    fill(&array, 0, 1..=6_u8);
    let copy = between(layers(&array, 0, 0..2), layers(&deep, 0, 0..1), uvec3(2, 1, 2));
    run(Transfer::CopyImage(ImageCopy { target_offset: UVec3::Z, ..copy })).unwrap();
    assert_eq!(texels::<u8>(&deep), [0, 0, 1, 2, 3, 4]);
    let copy = between(layers(&array, 0, 1..3), layers(&array, 0, 1..3), UVec3::ONE);
    run(Transfer::CopyImage(ImageCopy { target_offset: UVec3::X, ..copy })).unwrap();
    assert_eq!(texels::<u8>(&array), [1, 2, 3, 3, 5, 5]);
}

#[test]
fn samples_are_copied_and_resolved_in_a_region() {
    let shape = TextureDescriptor::new(Format::R32f, 2, 1).samples(4);
    let [source, copied] = [shape; 2].map(image);
    fill(&source, 0, (0..8).map(|it| it as f32));
    run(Transfer::CopyImage(between(
        layers(&source, 0, 0..1),
        layers(&copied, 0, 0..1),
        uvec3(2, 1, 1),
    )))
    .unwrap();
    let target = flat(Format::R32f, 1, 2);
    let copy = between(layers(&copied, 0, 0..1), layers(&target, 0, 0..1), UVec3::ONE);
    run(Transfer::Resolve(ImageCopy { source_offset: UVec3::X, target_offset: UVec3::Y, ..copy }))
        .unwrap();
    assert_eq!(texels::<f32>(&target), [0.0, (1.0 + 3.0 + 5.0 + 7.0) / 4.0]);
}

#[test]
fn blits_filter_mirror_and_convert() {
    let blit = |source, source_corners, target, target_corners, filter| {
        run(Transfer::Blit(Blit { source, source_corners, target, target_corners, filter }))
            .unwrap();
    };
    let chain = image(TextureDescriptor::new(Format::R32f, 4, 2).depth(2).levels(2));
    fill(&chain, 0, (0..16).map(|it| it as f32));
    let [large, small] = [0, 1].map(|level| layers(&chain, level, 0..1));
    blit(
        large,
        [IVec3::ZERO, ivec3(4, 2, 2)],
        small,
        [IVec3::ZERO, ivec3(2, 1, 1)],
        FilterMode::Linear,
    );
    assert_eq!(plane::<f32>(&chain, Aspect::Main, 1), [6.5, 8.5]);

    let source = image(TextureDescriptor::new(Format::R8, 2, 1).layers(2));
    let target = image(TextureDescriptor::new(Format::R32f, 5, 1).layers(2));
    fill(&source, 0, [0_u8, 255, 51, 102]);
    let [from, to] = [&source, &target].map(|it| layers(it, 0, 0..2));
    blit(
        from,
        [IVec3::ZERO, ivec3(2, 1, 1)],
        to,
        [ivec3(5, 0, 0), ivec3(1, 1, 1)],
        FilterMode::Nearest,
    );
    assert_eq!(texels::<f32>(&target), [0.0, 1.0, 1.0, 0.0, 0.0, 0.0, 0.4, 0.4, 0.2, 0.2]);

    let [source, target] = [1, 2].map(|width| flat(Format::Depth24, width, 1));
    fill(&source, 0, [0xab_cdef_u32]);
    let [from, to] = [&source, &target].map(|it| layers(it, 0, 0..1));
    blit(from, [IVec3::ZERO, IVec3::ONE], to, [IVec3::ZERO, ivec3(2, 1, 1)], FilterMode::Nearest);
    assert_eq!(texels::<u32>(&target), [0xab_cdef; 2]);
}

#[test]
fn a_clear_reaches_only_its_levels_layers_and_planes() {
    let clear = |image: &Arc<Image>, aspects, levels, layers| {
        let value = ClearValue { color: Vec4::new(1.0, 0.0, 0.0, 1.0), depth: 1.0, stencil: 5 };
        let target = Subresources { image: image.clone(), aspects, levels, layers };
        run(Transfer::ClearImage { target, value }).unwrap();
    };
    let colors = image(TextureDescriptor::new(Format::B5g6r5, 2, 1).layers(2).levels(2));
    clear(&colors, Aspects::Main, 1..2, 1..2);
    assert_eq!(texels::<u16>(&colors), [0; 4]);
    assert_eq!(plane::<u16>(&colors, Aspect::Main, 1), [0, 0xf800]);
    let both = flat(Format::Depth32fStencil8, 1, 1);
    clear(&both, Aspects::Stencil, 0..1, 0..1);
    assert_eq!(
        (texels::<f32>(&both), plane::<u8>(&both, Aspect::Stencil, 0)),
        (vec![0.0], vec![5])
    );
    let stencil = flat(Format::Stencil8, 1, 1);
    clear(&stencil, Aspects::Stencil, 0..1, 0..1);
    assert_eq!(texels::<u8>(&stencil), [5]);
}
