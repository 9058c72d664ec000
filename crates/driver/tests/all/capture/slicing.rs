//! A capture holds what its picture depends on, and nothing else.

use goldraster_core::{Blend, Factor};

use super::*;

fn has(file: &[u8], words: &[u32]) -> bool {
    let bytes: &[u8] = bytemuck::cast_slice(words);
    payload(file).windows(bytes.len()).any(|window| window == bytes)
}

const SECRET: [u32; 4] = [0x5ec2_e701, 0x5ec2_e702, 0x5ec2_e703, 0x5ec2_e704];

#[test]
fn any_one_of_many_frames_is_captured_by_itself() {
    let mut program = Program::new();
    let target = canvas();
    let tint = buffer(&[0.0_f32; 4]);
    for frame in 0..10_u8 {
        tint.write(0, bytemuck::cast_slice(&[f32::from(frame) / 255.0, 0.0, 0.0, 1.0])).unwrap();
        program.paint(&target, TINT, vec![of_buffer(&tint)]);
        program.read_back(&target);
    }
    let recording = program.recording();
    assert_eq!(recording.pictures().len(), 10);
    for (frame, picture) in (0..).zip(recording.pictures()) {
        let capture = Capture::from_bytes(recording.capture(&picture).unwrap()).unwrap();
        assert_eq!(capture.render().unwrap(), reds(|_, _| frame));
        assert_eq!(capture.summary().draws.len(), 1);
    }
}

#[test]
fn what_is_bound_or_drawn_but_does_not_reach_the_picture_is_left_out() {
    let mut program = Program::new();
    let [target, other] = [canvas(), canvas()];
    let secret = buffer(&SECRET);
    program.paint(&other, TINT, vec![of_buffer(&secret)]);
    let both = buffer(&[[0.5_f32.to_bits(); 4], SECRET]);
    let bound = vec![of_buffer(&both.slice(0, 16)), of_buffer(&secret), of_view(view(&other))];
    program.paint(&target, TINT, bound);
    assert_eq!(program.capture(&target).summary().surfaces.len(), 1);
    assert!(!has(&program.file(), &SECRET));

    program.paint(&target, SHOW, vec![of_view(view(&other))]);
    program.capture(&target);
    assert!(has(&program.file(), &SECRET));
}

#[test]
fn only_the_vertices_that_the_indices_name_are_kept() {
    let corner = |x: f32, y: f32| [x, y, 0.0, 1.0].map(f32::to_bits);
    let vertices =
        buffer(&[SECRET, SECRET, corner(-1.0, -1.0), corner(3.0, -1.0), corner(-1.0, 3.0), SECRET]);
    let binding = VertexBinding { number: 0, stride: 16, is_per_instance: false };
    let pipeline = GraphicsDescription {
        attributes: vec![Attribute {
            location: 0,
            binding,
            offset: 0,
            format: Format::Rgba32f.into(),
        }],
        ..describe(
            "@vertex fn vs(@location(0) at: vec4f) -> @builtin(position) vec4f { return at; }
            @fragment fn fs() -> @location(0) vec4f { return vec4f(1.0, 0.0, 0.0, 1.0); }",
        )
    };
    let mut program = Program::new();
    let target = canvas();
    let indices = buffer(&[0_u16; 4]);
    program.submit(|it| {
        // They are not there yet when the submission begins.
        it.push(Transfer::CopyBuffer {
            source: buffer(&[0_u16, 3, 1, 2]),
            target: indices.clone(),
        });
        it.begin(clearing(pass(&[view(&target)]), color(0.0)));
        it.pipeline(pipeline);
        it.bind_vertex_buffer(0, Some(vertices));
        it.bind_indices(IndexBuffer { buffer: indices, ty: IndexType::Short });
        let [corners, instances] = [(1, 3), (0, 1)].map(|(first, count)| Range32 { first, count });
        it.draw_indexed(Arguments::Direct { corners, instances, base_vertex: 1 });
        it.push(Command::EndPass);
    });
    assert_eq!(program.capture(&target).render().unwrap(), reds(|_, _| 255));
    assert!(!has(&program.file(), &SECRET));
}

#[test]
fn earlier_frames_are_kept_only_if_they_show() {
    let draws_kept = |pipeline: &dyn Fn(u32) -> GraphicsDescription| {
        let mut program = Program::new();
        let target = canvas();
        let depth = flat(Format::Depth32fStencil8, SIDE, SIDE);
        for frame in 0..4 {
            let tint = buffer(&[0.1 + frame as f32 / 10.0; 4]);
            program.draw(
                pass(&[view(&target), view(&depth)]),
                pipeline(frame),
                vec![of_buffer(&tint)],
            );
        }
        program.capture(&target).summary().draws.len()
    };
    assert_eq!(draws_kept(&|_| covering(TINT)), 1);
    let added = covering(TINT).state.blend(Blend::new(Factor::One, Factor::One));
    assert_eq!(draws_kept(&|_| GraphicsDescription { state: added, ..covering(TINT) }), 4);
    // Each looks like a draw that covers everything, and covers one row.
    let one_row = |frame| {
        let fixed =
            DynamicState { scissor: Some(rect(0, frame as i32, SIDE, 1)), ..Default::default() };
        GraphicsDescription { fixed, ..covering(TINT) }
    };
    assert_eq!(draws_kept(&one_row), 4);
}

#[test]
fn dispatches_are_kept_back_to_the_last_write_that_owes_nothing_to_earlier_ones() {
    let dispatches_kept = |statement: &str, host_writes: bool| {
        let text = format!(
            "@group(0) @binding(0) var<storage, read_write> words: array<u32>;
            @compute @workgroup_size(64) fn cs(@builtin(global_invocation_id) id: vec3u) {{ {statement} }}"
        );
        let mut program = Program::new();
        let words = buffer(&[3_u32; 256]);
        for round in 0..5 {
            if host_writes && round == 3 {
                words.write(0, &[9]).unwrap();
            }
            program.compute(&text, 4, vec![of_buffer(&words)]);
        }
        let target = canvas();
        program.paint(&target, WORDS, vec![of_buffer(&words)]);
        program.capture(&target).summary().dispatches
    };
    assert_eq!(dispatches_kept("words[id.x] += 7u;", false), 5);
    assert_eq!(dispatches_kept("words[id.x] += 7u;", true), 2);
    assert_eq!(dispatches_kept("words[id.x] = id.x;", false), 1);
    assert_eq!(dispatches_kept("words[id.x / 2u] = 1u;", false), 5);
}

#[test]
fn a_new_buffer_owes_nothing_to_the_one_that_had_its_memory() {
    let mut program = Program::new();
    let [first, second] = [canvas(), canvas()];
    let staging = buffer(&[0_u32; 256]);
    program.paint(&first, TINT, vec![of_buffer(&buffer(&[0.5_f32; 4]))]);
    program.submit(|it| it.push(Transfer::ImageToBuffer(whole_copy(&staging, &first))));
    program.submit(|it| it.push(Transfer::BufferToImage(whole_copy(&staging, &second))));
    assert_eq!(program.capture(&second).summary().draws.len(), 1);
    // The host happens to write the very same bytes.
    program.journal.renew(&staging);
    program.submit(|it| it.push(Transfer::BufferToImage(whole_copy(&staging, &second))));
    assert_eq!(program.capture(&second).summary().draws.len(), 0);
}

#[test]
fn a_picture_is_the_part_that_was_read_in_however_many_strips() {
    let mut program = Program::new();
    let target = canvas();
    program.paint(&target, WORDS, vec![of_buffer(&buffer(&Vec::from_iter(0..256_u32)))]);
    program.submit(|it| {
        for y in 5..8 {
            let strip = whole_copy(&buffer(&[0_u32; 4]), &target);
            let (offset, extent) = (UVec3::new(2, y, 0), UVec3::new(4, 1, 1));
            it.push(Transfer::ImageToBuffer(BufferImageCopy { offset, extent, ..strip }));
        }
    });
    assert_eq!(program.recording().pictures().len(), 1);
    let capture = Capture::from_bytes(program.file()).unwrap();
    let found: Vec<_> = capture.render().unwrap().to_rgba8().iter().step_by(4).copied().collect();
    assert_eq!(found, [82, 83, 84, 85, 98, 99, 100, 101, 114, 115, 116, 117]);
    assert_eq!(capture.explain(1, 2).unwrap().color.x, 115.0 / 255.0);
}

#[test]
fn a_journal_that_is_cut_anywhere_has_the_pictures_that_are_whole() {
    let mut program = Program::new();
    let target = canvas();
    program.paint(&target, TINT, vec![of_buffer(&buffer(&[1.0_f32; 4]))]);
    program.read_back(&target);
    let path = program.folder.path().join("1");
    let file = std::fs::OpenOptions::new().write(true).open(&path).unwrap();
    let whole = file.metadata().unwrap().len();
    for length in (20..whole).rev().step_by(7) {
        file.set_len(length).unwrap();
        assert!(program.recording().pictures().is_empty());
    }
    file.set_len(0).unwrap();
    assert!(Recording::open(&path).unwrap_err().message().contains("gave up"));
}

#[test]
fn a_scissored_pass_keeps_the_one_before_it() {
    let mut program = Program::new();
    let [atlas, shown] = [canvas(), canvas()];
    program.paint(&atlas, TINT, vec![of_buffer(&buffer(&SECRET))]);
    let mut patch = covering(TINT);
    patch.fixed.scissor = Some(rect(0, 0, 4, 4));
    program.draw(pass(&[view(&atlas)]), patch, vec![of_buffer(&buffer(&[0.5_f32; 4]))]);
    let corner = SHOW.replace("vec2i(at.xy)", "vec2i(1)");
    program.paint(&shown, &corner, vec![of_view(view(&atlas))]);
    assert_eq!(program.capture(&shown).summary().draws.len(), 3);
}
