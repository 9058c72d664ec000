//! The figures and thresholds, against closed forms.

use goldraster::glam::{Vec4, uvec2};
use goldraster::{Comparison, Image, Tolerance, heat_map};

use super::{GREY, picture};

fn exact(expected: &Image, actual: &Image) -> Comparison {
    Comparison::new(expected, actual, Tolerance::default())
}

/// Off by 1 level in one pixel, by 2 in another and by 10 in a third.
fn flawed() -> Image {
    picture(
        GREY,
        &[(2, 7, [101, 100, 100, 255]), (8, 1, [100, 98, 100, 255]), (4, 3, [100, 100, 110, 255])],
    )
}

#[test]
fn the_figures_say_how_many_how_much_and_where() {
    let found = exact(&picture(GREY, &[]), &flawed());
    assert_eq!((found.passed, found.differing_pixels, found.max_levels), (false, 3, 10.0));
    assert_eq!(found.worst_pixel, Some(uvec2(4, 3)));
    assert_eq!(found.region, Some([uvec2(2, 1), uvec2(8, 7)]));
    // 10·log10(255² / ((1 + 4 + 100) / 300))
    assert!((found.psnr_db.unwrap() - 52.690_123).abs() < 1e-5);
    let text = found.to_string();
    assert!(text.contains("(4, 3): expected [100, 100, 100, 255], actual [100, 100, 110, 255]"));
}

#[test]
fn equal_pictures_have_no_error() {
    let found = exact(&flawed(), &flawed());
    assert_eq!((found.passed, found.differing_pixels, found.max_levels), (true, 0, 0.0));
    assert_eq!((found.psnr_db, found.flip_mean), (Some(f64::INFINITY), Some(0.0)));
}

#[test]
fn flip_agrees_with_nvidias_evaluator() {
    let stripes = |shift| {
        let color = |x: u32, y: u32| {
            Vec4::new(((x + shift) / 4 % 2) as f32, y as f32 / 255.0 * 8.0, 0.2, 1.0)
        };
        Image::from_fn(32, 32, color).unwrap()
    };
    // What flip-evaluator 1.7 gives for these two.
    assert!((exact(&stripes(0), &stripes(1)).flip_mean.unwrap() - 0.42073).abs() < 1e-4);
}

#[test]
fn each_threshold_passes_at_its_edge_and_fails_past_it() {
    let passes = |set: fn(&mut Tolerance)| {
        let mut tolerance = Tolerance::default();
        set(&mut tolerance);
        Comparison::new(&picture(GREY, &[]), &flawed(), tolerance).passed
    };
    assert!(passes(|t| t.max_levels = Some(10.0)) && !passes(|t| t.max_levels = Some(9.0)));
    assert!(passes(|t| t.max_pixels = Some(3)) && !passes(|t| t.max_pixels = Some(2)));
    assert!(passes(|t| t.max_pixels_percent = Some(3.0)));
    assert!(!passes(|t| t.max_pixels_percent = Some(2.9)));
    assert!(passes(|t| t.min_psnr_db = Some(52.6)) && !passes(|t| t.min_psnr_db = Some(52.7)));
    assert!(passes(|t| t.max_flip_mean = Some(0.1)) && !passes(|t| t.max_flip_mean = Some(1e-4)));
    assert!(passes(|t| (t.max_levels, t.max_pixels) = (Some(2.0), Some(1))));
    assert!(!passes(|t| (t.max_levels, t.max_pixels) = (Some(1.0), Some(1))));
    assert!(!passes(|t| (t.max_levels, t.min_psnr_db) = (Some(10.0), Some(60.0))));
    assert!(!passes(|t| t.max_levels = Some(f64::NAN)));
}

#[test]
fn opaque_black_and_transparent_black_differ() {
    let found = exact(&picture([0, 0, 0, 255], &[]), &picture([0; 4], &[]));
    assert_eq!((found.passed, found.differing_pixels, found.max_levels), (false, 100, 255.0));
}

#[test]
fn different_sizes_fail_any_tolerance_and_are_both_named() {
    let mut lax = Tolerance::default();
    lax.max_pixels_percent = Some(100.0);
    let wide = Image::from_rgba8(12, 9, GREY.repeat(108)).unwrap();
    let found = Comparison::new(&picture(GREY, &[]), &wide, lax);
    assert_eq!((found.passed, found.differing_pixels), (false, 10 + 18));
    assert_eq!(found.to_string(), "the sizes differ: expected 10x10, actual 12x9");
}

#[test]
fn floats_differ_in_their_last_bit_and_a_nan_equals_only_a_nan() {
    let red = |red| Image::from_rgba32f(1, 1, vec![red, 0.0, 0.0, 1.0]).unwrap();
    assert!(!exact(&red(4.0), &red(4.0_f32.next_up())).passed);
    assert!(exact(&red(f32::NAN), &red(f32::NAN)).passed);
    assert!(exact(&red(f32::INFINITY), &red(f32::INFINITY)).passed);
    assert_eq!(exact(&red(f32::NAN), &red(0.0)).max_levels, f64::INFINITY);
}

#[test]
fn the_heat_map_is_coloured_exactly_where_pixels_differ() {
    let map = heat_map(&picture(GREY, &[]), &flawed());
    let bytes = map.to_rgba8();
    let coloured = bytes.chunks(4).enumerate().filter(|(_, pixel)| pixel[0] != pixel[2]);
    assert_eq!(coloured.map(|(at, _)| at).collect::<Vec<_>>(), [18, 34, 72]);
}
