//! Indices and attributes. Each vertex is a point that adds a texel to a list.

use goldraster_core::{Format, Topology};
use goldraster_driver::model::*;

use super::rig::*;

/// Each point's attribute, vertex index and instance index, in the order drawn.
const LIST: &str = "
    struct V { @builtin(position) at: vec4f, @location(0) @interpolate(flat) a: vec4f, @location(1) @interpolate(flat) n: vec2u }
    struct Item { a: vec4f, n: vec4u }
    struct List { count: atomic<u32>, items: array<Item> }
    @group(0) @binding(0) var<storage, read_write> list: List;
    @vertex fn vs(@location(0) a: vec4f, @builtin(vertex_index) v: u32, @builtin(instance_index) i: u32) -> V {
        return V(vec4f(0.0, 0.0, 0.0, 1.0), a, vec2u(v, i));
    }
    @fragment fn fs(v: V) { list.items[atomicAdd(&list.count, 1u)] = Item(v.a, vec4u(v.n, 0u, 0u)); }";

#[derive(Debug, PartialEq)]
struct Point {
    attribute: [f32; 4],
    vertex: u32,
    instance: u32,
}

fn attribute(format: impl Into<VertexFormat>, stride: u32, offset: u32) -> Attribute {
    let binding = VertexBinding { number: 2, stride, is_per_instance: false };
    Attribute { location: 0, binding, offset, format: format.into() }
}

fn points(
    attribute: Attribute,
    data: Buffer,
    restarts: bool,
    draw: impl Fn(&mut Recorder),
) -> Vec<Point> {
    let listed = buffer(&[0_u32; 4 + 8 * 16]);
    let mut list = Recorder::default();
    list.begin(pass(&[view(&flat(Format::R8, 1, 1))]));
    let attributes = vec![attribute];
    list.pipeline(GraphicsDescription {
        attributes,
        topology: Topology::Points,
        restarts,
        ..describe(LIST)
    });
    list.set([of_buffer(&listed)]);
    list.bind_vertex_buffer(2, Some(data));
    draw(&mut list);
    list.end_and_run();
    let words = values::<u32>(&listed);
    let point = |it: &[u32]| Point {
        attribute: [0, 1, 2, 3].map(|at| f32::from_bits(it[at])),
        vertex: it[4],
        instance: it[5],
    };
    words[4..].chunks(8).take(words[0] as usize).map(point).collect()
}

#[test]
fn attributes_of_any_format_lie_at_any_byte_and_are_zeros_past_the_end() {
    let data = buffer(&[9_u8, 9, 9, 9, 51, 255, 0xfe, 0x3c, 1]);
    let three = |format, is_scaled| VertexFormat { format, channels: 3, is_scaled };
    let rows = [
        (attribute(Format::Rg8, 3, 1), [0.2, 1.0, 0.0, 1.0]),
        (attribute(Format::Bgra8, 3, 0), [1.0, 0.2, 9.0 / 255.0, 254.0 / 255.0]),
        (attribute(three(Format::Rgba8Sint, true), 3, 1), [51.0, -1.0, -2.0, 1.0]),
        (attribute(three(Format::Rgba16Uint, true), 3, 0), [13065.0, 65279.0, 316.0, 1.0]),
        (attribute(Format::R16f, 3, 3), [1.0 + 254.0 / 1024.0, 0.0, 0.0, 1.0]),
        (attribute(Format::R32f, 3, 3), [0.0, 0.0, 0.0, 1.0]),
        (attribute(Format::Rgba8, u32::MAX, u32::MAX), [0.0; 4]),
    ];
    for (attribute, right) in rows {
        let found = points(attribute, data.clone(), false, |list| list.draw(direct(1..2, 0..1)));
        assert_eq!(found[0].attribute, right, "{attribute:?}");
    }
}

#[test]
fn any_index_goes_with_any_base_and_instances() {
    let drawn = |indices: Buffer, ty, restarts, count| {
        let found =
            points(attribute(Format::R32f, 4, 0), buffer(&[10.0_f32, 11.0]), restarts, |list| {
                list.bind_indices(IndexBuffer { buffer: indices.clone(), ty });
                let [corners, instances] =
                    [Range32 { first: 1, count }, Range32 { first: 5, count: 2 }];
                list.draw_indexed(Arguments::Direct { corners, instances, base_vertex: 1 });
            });
        let (first, second) = found.split_at(found.len() / 2);
        assert!(
            first
                .iter()
                .zip(second)
                .all(|(a, b)| (a.instance, b.instance, a.vertex) == (5, 6, b.vertex))
        );
        first.iter().map(|point| (point.vertex, point.attribute[0])).collect::<Vec<_>>()
    };
    let long = buffer(&[7, u32::MAX, 3 << 30, 0]);
    assert_eq!(
        drawn(long.clone(), IndexType::Long, false, 3),
        [(0, 10.0), ((3 << 30) + 1, 0.0), (1, 11.0)]
    );
    assert_eq!(drawn(long, IndexType::Long, true, 3), [((3 << 30) + 1, 0.0), (1, 11.0)]);
    let short = buffer(&[7, u16::MAX, 2]);
    assert_eq!(drawn(short.clone(), IndexType::Short, false, 2), [(65536, 0.0), (3, 0.0)]);
    // The last index is past the end.
    assert_eq!(drawn(short, IndexType::Short, true, 3), [(3, 0.0), (1, 11.0)]);
}

#[test]
fn indirect_draws_read_their_arguments_when_they_run() {
    let mut attribute = attribute(Format::R32f, 4, 0);
    attribute.binding.is_per_instance = true;
    let numbers = |draw: &dyn Fn(&mut Recorder)| {
        let found = points(attribute, buffer(&[10.0_f32, 11.0, 12.0]), false, draw);
        found.iter().map(|it| (it.vertex, it.instance, it.attribute[0])).collect::<Vec<_>>()
    };
    let plain = numbers(&|list| {
        let arguments = buffer(&[0_u32; 14]);
        list.draw(Arguments::Indirect { buffer: arguments.clone(), count: 3, stride: 20 });
        let words = [2_u32, 1, 7, 1, 99, 0, 5, 0, 0, 99, 1, 1, 4, 2];
        arguments.write(0, bytemuck::cast_slice(&words)).unwrap();
    });
    assert_eq!(plain, [(7, 1, 11.0), (8, 1, 11.0), (4, 2, 12.0)]);
    let indexed = numbers(&|list| {
        list.bind_indices(IndexBuffer { buffer: buffer(&[0_u16, 30]), ty: IndexType::Short });
        list.draw_indexed(Arguments::Indirect {
            buffer: buffer(&[1, 1, 1, -10, 2]),
            count: 1,
            stride: 0,
        });
    });
    assert_eq!(indexed, [(20, 2, 12.0)]);
}

#[test]
fn a_vertex_that_stores_runs_once_and_only_if_it_is_named() {
    let counts = buffer(&[0_u32; 4]);
    let description = describe(
        "@group(0) @binding(0) var<storage, read_write> counts: array<u32>;
        @vertex fn vs(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f { counts[i] += 1u; return vec4f(1.0); }",
    );
    let mut list = Recorder::default();
    list.begin(pass(&[view(&flat(Format::R8, 1, 1))]));
    list.set([of_buffer(&counts)]);
    list.bind_indices(IndexBuffer {
        buffer: buffer(&[0_u16, 3, 2, 2, 3, 0]),
        ty: IndexType::Short,
    });
    for discards_primitives in [false, true] {
        list.pipeline(GraphicsDescription { discards_primitives, ..description.clone() });
        list.draw_indexed(direct(0..6, 0..1));
    }
    list.end_and_run();
    assert_eq!(values::<u32>(&counts), [2, 0, 2, 2]);
}
