//! One self-contained HTML page about a run's failures.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::Verdict;
use super::heat_map::RAMP;
use crate::texture::{Pixels, to_byte};
use crate::{Image, assets, limits};
use goldraster_base::printable;

const SIGNATURE: &str = r#"<meta name="generator" content="goldraster">"#;

/// Whether this file is a report, and not some other page of the same name.
pub(super) fn is_page(path: &Path) -> bool {
    let mut start = [0; 200];
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut start));
    read.is_ok() && String::from_utf8_lossy(&start).contains(SIGNATURE)
}

/// The page. Pictures are read from the files that the verdicts name, one at a time.
pub(super) fn page(title: &str, verdicts: &[Verdict]) -> String {
    let (failed, passed): (Vec<_>, Vec<_>) = verdicts.iter().partition(|v| v.outcome.is_failure());
    let mut room = limits::REPORT_BYTES;
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                (PreEscaped(SIGNATURE))
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (failed.len()) " failed: " (title) }
                link rel="icon" href="data:,";
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                header {
                    h1 { (title) }
                    span.bad { (failed.len()) " failed" }
                    span.good { (passed.len()) " passed" }
                }
                (contents(&failed, &passed))
                main {
                    @for (index, verdict) in failed.iter().enumerate() {
                        (article(index, verdict, &mut room))
                    }
                    (viewer())
                }
                script { (PreEscaped(include_str!("page.js"))) }
            }
        }
    };
    page.into_string()
}

fn contents(failed: &[&Verdict], passed: &[&Verdict]) -> Markup {
    html! {
        nav {
            @for (index, verdict) in failed.iter().enumerate() {
                a href={ "#test-" (index) } { (printable(&verdict.name)) small.bad { (verdict.outcome) } }
            }
            @if !passed.is_empty() {
                details {
                    summary { (passed.len()) " passed" }
                    @for verdict in passed { p { (printable(&verdict.name)) } }
                }
            }
        }
    }
}

fn article(index: usize, verdict: &Verdict, room: &mut usize) -> Markup {
    let compared = verdict.comparison.as_ref().map(|found| (found.worst_pixel, found.region));
    let verified = verdict.verification.as_ref().map(|found| (found.worst_pixel, found.region));
    let (worst, region) = compared.or(verified).unwrap_or_default();
    let worst = worst.map(|at| format!("{} {}", at.x, at.y));
    let region = region.map(|[first, last]| {
        let size = last - first + 1;
        format!("{} {} {} {}", first.x, first.y, size.x, size.y)
    });
    let pictures = (*room > 0).then(|| pictures(verdict));
    *room = room.saturating_sub(pictures.as_ref().map_or(0, |markup| markup.0.len()));
    html! {
        article id={ "test-" (index) } data-worst=[worst] data-region=[region] {
            h2 { (printable(&verdict.name)) small.bad { (verdict.outcome) } }
            pre { (verdict.findings()) }
            dl { @for (label, text) in verdict.pointers() { dt { (label) } dd { (printable(&text)) } } }
            @match pictures {
                Some(pictures) => div.pictures { (pictures) },
                None => p { "This page is full, so these pictures are only in the files above." },
            }
        }
    }
}

fn pictures(verdict: &Verdict) -> Markup {
    html! {
        @for (label, path) in verdict.files() {
            @if let Some(image) = embed(label, path) { figure { figcaption { (label) } (image) } }
        }
    }
}

fn embed(label: &str, path: &Path) -> Option<Markup> {
    let image = Image::open(path).ok()?;
    let png = assets::encode_png(&image, &[]).ok()?;
    let source = format!("data:image/png;base64,{}", BASE64.encode(png));
    Some(html! { img alt=(label) src=(source) data-values=[exact_values(&image)]; })
}

/// The pixels as stored, unless a browser can read them exactly from the PNG.
fn exact_values(image: &Image) -> Option<String> {
    let stored = match image.pixels() {
        Pixels::Bytes(bytes) if bytes.chunks_exact(4).all(|pixel| pixel[3] == 255) => return None,
        Pixels::Bytes(bytes) => bytes.clone(),
        Pixels::Floats(floats) => floats.iter().flat_map(|float| float.to_le_bytes()).collect(),
    };
    Some(BASE64.encode(miniz_oxide::deflate::compress_to_vec_zlib(&stored, 3)))
}

fn viewer() -> Markup {
    let modes =
        [("side", "Side by side"), ("swipe", "Swipe"), ("blink", "Blink"), ("heat", "Heat map")];
    let swatches = RAMP.map(|color| color.to_array().map(to_byte));
    html! {
        section #viewer hidden {
            #tools {
                @for (key, (mode, label)) in (1..).zip(modes) {
                    button data-mode=(mode) { (label) kbd { (key) } }
                }
                button #fit { "Fit" kbd { "F" } }
                button #worst { "Worst pixel" kbd { "W" } }
                span {
                    "levels off:"
                    @for ([r, g, b], levels) in swatches.into_iter().zip([1, 4, 16, 64, 255]) {
                        i style=(format!("background: rgb({r} {g} {b})")) {} (levels)
                    }
                }
            }
            #stage { canvas {} }
            #values { output {} }
        }
    }
}
