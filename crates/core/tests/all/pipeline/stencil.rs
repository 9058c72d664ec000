//! Random draws against the rules taken literally, for one pixel.

use goldraster_core::glam::Vec4;
use goldraster_core::{Compare, Outcome, Pass, State, Stencil, StencilOp, Target};
use proptest::prelude::*;
use proptest::sample::select;

use super::everywhere;

#[derive(Clone, Copy, Debug)]
struct Layer {
    state: State,
    is_front: bool,
    z: f32,
    /// The closure's own depth.
    set_z: Option<f32>,
    is_discarded: bool,
}

fn compare() -> impl Strategy<Value = Compare> {
    use Compare::*;
    select(
        &[Never, Less, Equal, LessEqual, Greater, NotEqual, GreaterEqual, Always, Always, Always][..],
    )
}

fn stencil() -> impl Strategy<Value = Option<Stencil>> {
    use StencilOp::*;
    let op = || {
        select(
            &[Keep, Zero, Replace, Increment, Decrement, Invert, IncrementWrap, DecrementWrap][..],
        )
    };
    let byte = || select(&[0, 1, 2, 0x0f, 0xf0, 254, 255, 255][..]);
    prop::option::of((compare(), [byte(), byte(), byte()], [op(), op(), op()]).prop_map(
        |(test, [reference, read, write], [fail, depth_fail, pass])| {
            let tested = Stencil::new().test(test).reference(reference).read_mask(read);
            tested.write_mask(write).fail(fail).depth_fail(depth_fail).pass(pass)
        },
    ))
}

fn layer() -> impl Strategy<Value = Layer> {
    let z = || select(&[0.25_f32, 0.5, 0.75][..]);
    (stencil(), stencil(), compare(), z(), prop::option::weighted(0.3, z()), any::<[bool; 4]>())
        .prop_map(|(front, back, test, z, set_z, [write, is_front, may_discard, does])| {
            let mut state = State::new().depth_test(test).depth_write(write).discards(may_discard);
            (state.stencil, state.back_stencil, state.sets_depth) = (front, back, set_z.is_some());
            Layer { state, is_front, z, set_z, is_discarded: may_discard && does }
        })
}

fn passes<T: PartialOrd>(compare: Compare, new: T, stored: T) -> bool {
    match compare {
        Compare::Never => false,
        Compare::Less => new < stored,
        Compare::Equal => new == stored,
        Compare::LessEqual => new <= stored,
        Compare::Greater => new > stored,
        Compare::NotEqual => new != stored,
        Compare::GreaterEqual => new >= stored,
        Compare::Always => true,
    }
}

/// Takes a layer through the rules, and says what became of it.
fn apply(layer: &Layer, depth: &mut f32, stored: &mut u8) -> Outcome {
    let (state, z) = (layer.state, layer.set_z.unwrap_or(layer.z));
    let stencil =
        state.back_stencil.filter(|_| !layer.is_front).or(state.stencil).unwrap_or_default();
    let (outcome, op) = if layer.is_discarded {
        (Outcome::Discarded, StencilOp::Keep)
    } else if !passes(
        stencil.test,
        stencil.reference & stencil.read_mask,
        *stored & stencil.read_mask,
    ) {
        (Outcome::FailedStencil, stencil.fail)
    } else if !passes(state.depth_test, z, *depth) {
        (Outcome::FailedDepth, stencil.depth_fail)
    } else {
        *depth = if state.depth_write { z } else { *depth };
        (Outcome::Written, stencil.pass)
    };
    let old = i32::from(*stored);
    let new = match op {
        StencilOp::Keep => old,
        StencilOp::Zero => 0,
        StencilOp::Replace => stencil.reference.into(),
        StencilOp::Increment => (old + 1).min(255),
        StencilOp::Decrement => (old - 1).max(0),
        StencilOp::Invert => 255 - old,
        StencilOp::IncrementWrap => (old + 1) % 256,
        StencilOp::DecrementWrap => (old + 255) % 256,
    };
    *stored = new as u8 & stencil.write_mask | *stored & !stencil.write_mask;
    outcome
}

proptest! {
    #![proptest_config(crate::seeded(400))]

    #[test]
    fn a_pixel_follows_the_rules(
        layers in prop::collection::vec(layer(), 1..8),
        start in select(&[0_u8, 1, 254, 255][..]),
        samples in select(&[1_u32, 4][..]),
    ) {
        let [a, b, c] = everywhere(0.0);
        let (front, back) = ([a, b, c], [a, c, b]);
        let mut pass = Pass::new();
        for (number, layer) in (1_u8..).zip(&layers) {
            let corners = if layer.is_front { &front } else { &back };
            pass.draw(corners, layer.state, |at| (at.with_z(layer.z), ()), move |f| {
                f.discard(layer.is_discarded.into());
                layer.set_z.into_iter().for_each(|z| f.set_depth(z));
                Vec4::splat(f32::from(number) / 255.0)
            });
        }
        let (mut depth, mut stored) = (0.5, start);
        let outcomes: Vec<_> = layers.iter().map(|layer| apply(layer, &mut depth, &mut stored)).collect();
        let last = outcomes.iter().rposition(|&outcome| outcome == Outcome::Written).map_or(0, |at| at + 1);

        // One whole block, and one that is packed into a batch.
        let mut target = Target::with_format(11, 8, goldraster_core::Format::Rgba8, samples).unwrap();
        target.clear_depth(0.5);
        target.clear_stencil(start);
        let trace = pass.trace(&target, 9, 3).unwrap();
        pass.render(&mut target).unwrap();
        prop_assert_eq!(target.to_stencil(), [stored; 88]);
        prop_assert_eq!(target.to_depth(), [depth; 88]);
        prop_assert_eq!(target.to_image().to_rgba8().into_owned(), [last as u8; 4 * 88]);
        prop_assert_eq!(trace.fragments.iter().map(|it| it.outcome).collect::<Vec<_>>(), outcomes);
        prop_assert_eq!((trace.stencil_before, trace.stencil, trace.depth), (start, stored, depth));
    }
}
