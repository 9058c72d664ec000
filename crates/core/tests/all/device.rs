//! A device reaches all that it draws, and nothing else.

use goldraster_core::device::{Bug, Feature, GpuModel};
use goldraster_core::glam::Vec4;
use goldraster_core::{
    Attachments, ColorAttachment, Device, DeviceOptions, Floats, Format, Pass, Simd, State, Target,
    TextureDescriptor, TextureStorage, TextureView, Workers, math,
};
use rayon::prelude::*;

use crate::pipeline::everywhere;

fn erring() -> Device {
    let model = GpuModel { wave_error: 0.25, ..GpuModel::default() };
    Device::new(DeviceOptions { threads: 2, model, ..DeviceOptions::default() }).unwrap()
}

/// Red is the sine of 0 on lanes, and green that of `math`.
fn sines(corners: &[Vec4; 3]) -> Pass<'_> {
    let mut pass = Pass::new();
    pass.draw(
        corners,
        State::new(),
        |&at| (at, ()),
        |_| Floats::splat(0.0).sin() * Vec4::X + math::sin(0.0) * Vec4::Y,
    );
    pass
}

fn drawn(pass: &Pass) -> Vec4 {
    let mut target = Target::with_format(200, 1, Format::Rgba32f, 1).unwrap();
    pass.render(&mut target).unwrap();
    target.pixel(199, 0).unwrap()
}

#[test]
fn a_model_reaches_closures_on_every_thread_but_math_is_pure() {
    let corners = everywhere(0.5);
    let pass = sines(&corners);
    let colors: Vec<_> = erring().run(|| (0..16).into_par_iter().map(|_| drawn(&pass)).collect());
    assert!(colors.iter().all(|color| (color.x, color.y) == (-0.25, 0.0)), "{colors:?}");
    assert_eq!(drawn(&pass), Vec4::ZERO);
}

#[test]
fn a_device_that_is_passed_wins_over_the_current_one() {
    let corners = everywhere(0.5);
    let pass = sines(&corners);
    let red = |device: &Device| {
        let mut storage =
            TextureStorage::new(TextureDescriptor::new(Format::R32f, 200, 1)).unwrap();
        let color = ColorAttachment::new(storage.view_mut(0, 0).unwrap());
        pass.render_to(device, Attachments::new().color(color)).unwrap();
        TextureView::from(&storage).to_image(0, 0).unwrap().pixel(199, 0).unwrap().x
    };
    let plain = Device::current();
    assert_eq!(red(&erring()), -0.25);
    assert_eq!(erring().run(|| [red(&plain), drawn(&pass).x]), [0.0, -0.25]);
}

#[test]
fn a_bug_is_apart_from_the_model() {
    let device =
        Device::new(DeviceOptions { bug: Some(Bug::SwappedColor), ..DeviceOptions::default() })
            .unwrap();
    let corners = everywhere(0.5);
    let mut pass = Pass::new();
    pass.draw(&corners, State::new(), |&at| (at, ()), |_| Vec4::X);
    assert_eq!(device.run(|| drawn(&pass)), Vec4::Z);
    assert!(
        device.model().is_none()
            && device.usage().has(Feature::Pass)
            && !device.usage().has(Feature::Lines)
    );
}

#[test]
fn workers_are_the_current_device_inside_their_run() {
    let workers = Workers::new(3, Simd::Baseline).unwrap();
    assert_eq!(
        workers.run(|| (Device::current().threads(), Device::current().simd())),
        (3, Simd::Baseline)
    );
    assert_eq!(Device::current().simd(), Simd::best());
}

#[test]
#[cfg(target_arch = "x86_64")]
fn threads_keep_denormals_whatever_their_maker_does() {
    let halved = || (std::hint::black_box(f32::MIN_POSITIVE) * 0.5).to_bits();
    let maker = std::thread::spawn(move || {
        let flushing = 0x9fc0_u32;
        // SAFETY: it reads one word, and the thread ends with this test.
        #[allow(unsafe_code)]
        unsafe {
            std::arch::asm!("ldmxcsr [{}]", in(reg) &flushing)
        };
        (halved(), Workers::new(1, Simd::best()).unwrap().run(halved))
    });
    assert_eq!(maker.join().unwrap(), (0, 1 << 22));
}
