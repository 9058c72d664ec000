//! `verify` and `explain` on a kind of frame that is no scene.

use std::sync::Mutex;

use goldraster::glam::{DVec2, Vec4, dvec2};
use goldraster::{
    Device, DeviceOptions, DrawLabel, Explanation, Format, Image, NodeLabel, Outcome, Pass, Redraw,
    Replayable, Result, Simd, State, Suspect, Target, Topology, TracedPass, Verifier,
};

use super::rules::{SIDE, render, to_clip};

/// Each stripe is a draw that fills a quarter of the picture's rows with a grey.
struct Stripes([f32; 4]);

const GREYS: [f32; 4] = [0.2, 0.4, 0.6, 0.8];
const STRIPE: [DVec2; 6] = {
    let [a, b, c, d] = [dvec2(0.0, 0.0), dvec2(32.0, 0.0), dvec2(32.0, 8.0), dvec2(0.0, 8.0)];
    [a, b, c, c, d, a]
};

impl Stripes {
    fn pass(&self) -> Pass<'static> {
        let mut pass = Pass::new();
        for (number, grey) in (0..).zip(self.0) {
            let vertex = move |at: &DVec2| (to_clip(&(at + dvec2(0.0, f64::from(8 * number)))), ());
            pass.draw_per_pixel(&STRIPE, State::new(), vertex, move |_| {
                Vec4::splat(grey).with_w(1.0)
            });
        }
        pass
    }

    fn player(&self) -> Redraw<'static> {
        let pass = self.pass();
        Box::new(move |device| device.run(|| render(&pass, 1)))
    }
}

impl Replayable for Stripes {
    fn redraw(&self) -> Redraw<'_> {
        self.player()
    }

    fn nodes_seen(&self, _: &Device) -> Result<Vec<Option<usize>>> {
        Ok((0..SIDE * SIDE).map(|pixel| Some((pixel / SIDE / 8) as usize)).collect())
    }

    fn label(&self, node: usize) -> NodeLabel {
        NodeLabel::new(node, Some(format!("stripe {node}")))
    }

    fn suspects(&self, blamed: &[usize]) -> Vec<Suspect<'_>> {
        let stale = |&node: &usize| {
            let mut greys = self.0;
            greys[node] = greys[0];
            Suspect::new("stale_uniform", format!("stripe {node} has the first one's grey"))
                .frame(move || Self(greys).player())
        };
        blamed.iter().map(stale).collect()
    }

    fn trace(&self, device: &Device, x: u32, y: u32) -> Result<Vec<TracedPass>> {
        let target = Target::new(SIDE, SIDE)?;
        let label = |node| DrawLabel {
            node: self.label(node),
            material: None,
            surfaces: Vec::new(),
            topology: Topology::Triangles,
            uses_stencil: false,
        };
        Ok(vec![TracedPass {
            trace: device.run(|| self.pass().trace(&target, x, y))?,
            clears: true,
            format: Format::Rgba8,
            samples: 1,
            draws: (0..4).map(label).collect(),
        }])
    }
}

fn by_hand(greys: [f32; 4]) -> Image {
    Image::from_fn(SIDE, SIDE, |_, y| Vec4::splat(greys[y as usize / 8]).with_w(1.0)).unwrap()
}

#[test]
fn its_labels_and_suspects_are_in_the_verdict() {
    let judge = |greys| Verifier::new().verify_scene(&Stripes(GREYS), &by_hand(greys)).unwrap();
    assert!(judge(GREYS).is_conclusive());
    let found = judge([0.2, 0.4, 0.2, 0.8]);
    assert!(found.to_string().contains("where: 256 on node `stripe 2`"), "{found}");
    assert_eq!((found.hints[0].cause, found.hints[0].unexplained_pixels), ("stale_uniform", 0));
    assert_eq!(judge([0.8, 0.6, 0.4, 0.2]).hints[0].cause, "upside_down");
}

#[test]
fn its_pixels_are_explained() {
    let pixel = Explanation::new(&Stripes(GREYS), &Device::current(), 5, 20).unwrap();
    assert_eq!(pixel.to_rgba8(), [153, 153, 153, 255]);
    let story: Vec<_> =
        pixel.fragments.iter().map(|it| (it.node.index, it.trace.outcome)).collect();
    assert_eq!(story, [(2, Outcome::Written)]);
}

#[test]
fn replays_are_drawn_on_devices_like_the_one_that_is_passed() {
    let options = DeviceOptions { threads: 3, simd: Simd::Baseline, ..DeviceOptions::default() };
    let verifier = Verifier::new().device(&Device::new(options).unwrap());
    let devices = Mutex::new(Vec::new());
    let frame = || {
        devices.lock().unwrap().push(Device::current().options());
        render(&Stripes(GREYS).pass(), 1)
    };
    assert!(verifier.verify(&by_hand(GREYS), frame).unwrap().conforms);
    let devices = devices.into_inner().unwrap();
    assert!(devices.iter().all(|it| it.threads == 3 && it.simd == Simd::Baseline));
    // A verdict tries GPUs, and only hints try bugs.
    assert!(devices.iter().all(|it| it.bug.is_none()));
    assert!(devices.iter().any(|it| it.model != options.model));
}
