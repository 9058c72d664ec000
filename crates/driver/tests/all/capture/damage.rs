//! A capture that is cut, changed or hostile is an error, or else is drawn.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use goldraster_driver::journal::{Output, Picture as Shown, Slice, Step};

use super::everything::STORED;
use super::*;

fn refusal(file: Vec<u8>) -> String {
    Capture::from_bytes(file).unwrap_err().to_string()
}

/// A file with a right header and checksum.
fn packed(payload: &[u8]) -> Vec<u8> {
    let stream = miniz_oxide::deflate::compress_to_vec_zlib(payload, 0);
    [&STORED[..12], &(payload.len() as u64).to_le_bytes(), &stream].concat()
}

fn objects(mut payload: &[u8]) -> Vec<Vec<u8>> {
    let mut all = Vec::new();
    while let Some((length, rest)) = payload.split_first_chunk() {
        let object;
        (object, payload) = rest.split_at(u32::from_le_bytes(*length) as usize);
        all.push(object.to_vec());
    }
    all
}

fn joined(objects: &[Vec<u8>]) -> Vec<u8> {
    packed(
        &objects
            .iter()
            .flat_map(|it| [&(it.len() as u32).to_le_bytes()[..], it].concat())
            .collect::<Vec<_>>(),
    )
}

#[test]
fn a_cut_or_changed_file_says_what_happened_to_it() {
    for length in (0..STORED.len())
        .filter(|length| length % 41 == 0 || *length < 30)
        .chain([STORED.len() - 1])
    {
        assert!(refusal(STORED[..length].into()).contains("cut short"), "{length}");
    }
    let changed = |at: usize, byte: u8| {
        let mut file = STORED.to_vec();
        file[at] ^= byte;
        refusal(file)
    };
    assert!(changed(0, 1).contains("not a capture"));
    assert!(changed(8, 3).contains("has format 2, and this goldraster reads 1"));
    assert!(changed(17, 1).contains("more than 2147483648 bytes"));
    assert!(changed(STORED.len() / 2, 4).contains("have changed"));
    assert!(refusal([&STORED[..4], &STORED[5..]].concat()).contains("line endings"));
}

#[test]
fn a_few_bytes_cannot_ask_for_years_of_work() {
    let target = canvas();
    let hostile = |record: &dyn Fn(&mut Recorder)| {
        let mut recorder = Recorder::default();
        record(&mut recorder);
        let step = |it: &[Command]| Step { labels: Vec::new(), commands: it.into() };
        let steps = recorder
            .commands()
            .unwrap()
            .split_inclusive(|it| !matches!(it, Command::BeginPass(_) | Command::Draw(_)));
        let slice = Slice { image: target.clone(), level: 0, layer: 0 };
        let picture = Shown {
            size: slice.size(),
            slice,
            origin: Default::default(),
            is_presented: false,
            digest: 0,
        };
        let mut output = Output::default();
        let root = output.encode(&(steps.map(step).collect::<Vec<_>>(), picture));
        let capture = Capture::from_bytes(joined(&[output.objects, vec![root]].concat()));
        capture.and_then(|capture| capture.render()).unwrap_err().to_string()
    };
    let draw = |it: &mut Recorder, arguments| {
        it.begin(pass(&[view(&target)]));
        it.pipeline(covering(TINT));
        it.draw(arguments);
        it.push(Command::EndPass);
    };
    assert!(
        hostile(&|it| draw(it, direct(0..1 << 20, 0..1 << 20))).contains("4000000000 vertices")
    );
    let indirect = hostile(&|it| {
        let buffer = buffer(&[0_u32; 4]);
        it.push(Transfer::FillBuffer { target: buffer.clone(), word: 1 << 20 });
        draw(it, Arguments::Indirect { buffer, count: 1, stride: 0 });
    });
    assert!(indirect.contains("4000000000 vertices"), "{indirect}");
    let fills = hostile(&|it| {
        let target = Buffer::new(Memory::new(1 << 30).unwrap().into(), 0, u64::MAX);
        (0..200).for_each(|word| it.push(Transfer::FillBuffer { target: target.clone(), word }));
    });
    assert!(fills.contains("bytes to clear and copy"), "{fills}");
}

struct Dice(u64);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % count.max(1)
    }
}

/// Changes a few numbers inside the objects, so that the damage gets past the checksum.
fn damaged(mut objects: Vec<Vec<u8>>, dice: &mut Dice) -> Vec<u8> {
    for _ in 0..1 + dice.below(3) {
        // The last object has all the commands.
        let number = if dice.below(2) == 0 { objects.len() - 1 } else { dice.below(objects.len()) };
        let object = &mut objects[number];
        let at = dice.below(object.len());
        let end = object.len().min(at + 1);
        let new: &[u8] = match dice.below(12) {
            0 => &[],
            1 => &[0xff, 0xff, 0xff, 0xff, 0x0f],
            2 => &[0x80, 0x80, 0x80, 0x80, 0x08],
            3 => &[0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x01],
            4 => &[0x80 | dice.below(128) as u8, dice.below(4) as u8],
            5 => &[0x80, 0x80, 0x80, 0xfe, 0x07],
            6..9 => &[dice.below(4) as u8],
            _ => &[dice.below(40) as u8],
        };
        object.splice(at..end, new.iter().copied());
    }
    joined(&objects)
}

/// Whether it was drawn. One that is within the limits but would take long is only read.
fn try_all(file: Vec<u8>) -> bool {
    let Ok(mut capture) = Capture::from_bytes(file) else { return false };
    let summary = capture.summary().clone();
    if summary.invocations > 10_000 || summary.resource_bytes > 4 << 20 {
        return false;
    }
    let is_drawn = capture.render().is_ok();
    _ = capture.explain(5, 9).map(|history| history.to_string());
    _ = goldraster_judge::Replayable::nodes_seen(&capture, &Device::current());
    _ = capture.stop_after(Some(0)).and_then(|()| capture.render());
    is_drawn
}

fn fuzz(least: Duration) {
    let good = objects(&payload(STORED));
    let device = Device::new(DeviceOptions { threads: 1, ..Default::default() }).unwrap();
    let first = std::env::var("FUZZ_FIRST").map_or(0, |text| text.parse().unwrap());
    let start = Instant::now();
    let (mut tried, mut drawn, mut panics) = (0, 0, Vec::new());
    while tried < 300 || start.elapsed() < least {
        let file = damaged(good.clone(), &mut Dice((first + tried) ^ 0x9e37_79b9_7f4a_7c15));
        match catch_unwind(AssertUnwindSafe(|| device.run(|| try_all(file)))) {
            Ok(is_drawn) => drawn += u64::from(is_drawn),
            Err(_) => panics.push(first + tried),
        }
        tried += 1;
    }
    println!("{drawn} of {tried} were drawn");
    assert!(panics.is_empty(), "these cases panicked: {panics:?}");
    assert!(tried / 50 < drawn && drawn < tried);
}

#[test]
fn damaged_captures_are_refused_or_drawn() {
    fuzz(Duration::ZERO);
}

/// `FUZZ_SECONDS` says how long, and `FUZZ_FIRST` which case is the first.
#[test]
#[ignore = "takes as long as it is given"]
fn so_are_many_more() {
    fuzz(Duration::from_secs(
        std::env::var("FUZZ_SECONDS").map_or(3, |text| text.parse().unwrap()),
    ));
}
