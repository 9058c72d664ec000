//! One self-contained HTML page about a run's failures.

use std::collections::HashSet;
use std::path::Path;
use std::str::SplitWhitespace;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use goldraster_base::files::{self, Extent, Seal, Stored, digest, is_plain_png, read_bytes};
use goldraster_base::{Image, Pixels, limits, printable, to_byte};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use rayon::prelude::*;

use crate::heat_map::RAMP;
use crate::verdict::Verdict;

const GENERATOR: &str = r#"<meta name="generator" content="goldraster">"#;

/// Its content is the digest of the page's title, and then that of each failure's name.
const SUBJECTS: &str = r#"<meta name="subjects" content=""#;

/// Whether `page` is an unedited report of this title.
pub(crate) fn has_title(page: &[u8], title: &str) -> bool {
    failures(page, title).is_some()
}

/// Whether `page` is an unedited report of this title, all of whose failures are judged again.
pub(crate) fn is_outdated_by(page: &[u8], title: &str, verdicts: &[Verdict]) -> bool {
    let judged: HashSet<_> = verdicts.iter().map(|it| digest(it.name.as_bytes())).collect();
    failures(page, title).is_some_and(|mut names| names.all(|name| judged.contains(name)))
}

/// The digests of the failures' names.
fn failures<'a>(page: &'a [u8], title: &str) -> Option<SplitWhitespace<'a>> {
    let text = str::from_utf8(page).ok().filter(|text| text.contains(GENERATOR))?;
    let Some((_, rest)) = text.split_once(SUBJECTS) else {
        // The pages of version 0.1 have neither subjects nor a seal.
        return text.ends_with("</html>").then(|| "".split_whitespace());
    };
    let mut subjects = rest.split_once('"')?.0.split_whitespace();
    (subjects.next()? == digest(title.as_bytes()) && Seal::Report.is_on(page)).then_some(subjects)
}

/// The page. Pictures are read from the files that the verdicts name, one at a time.
pub(crate) fn page(title: &str, verdicts: &[Verdict]) -> Vec<u8> {
    let (failed, passed): (Vec<_>, Vec<_>) = verdicts.iter().partition(|v| v.outcome.is_failure());
    let subjects = [title].into_iter().chain(failed.iter().map(|verdict| verdict.name.as_str()));
    let subjects: Vec<_> = subjects.map(|subject| digest(subject.as_bytes())).collect();
    let mut room = limits::REPORT_BYTES;
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                (PreEscaped(GENERATOR))
                meta name="subjects" content=(subjects.join(" "));
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (failed.len()) " failed: " (printable(title)) }
                link rel="icon" href="data:,";
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                header {
                    h1 { (printable(title)) }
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
    Seal::Report.apply(page.into_string().into())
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
    let pictures = pictures_within(verdict, room);
    html! {
        article id={ "test-" (index) } data-worst=[worst] data-region=[region] {
            h2 { (printable(&verdict.name)) small.bad { (verdict.outcome) } }
            pre {
                (verdict.findings())
                @for warning in &verdict.warnings { "\nwarning: " (warning) }
            }
            dl { @for (label, text) in verdict.pointers() { dt { (label) } dd { (printable(&text)) } } }
            @match pictures {
                Ok(pictures) => div.pictures { (pictures) },
                Err(why) => p { (why) ", so these pictures are only in the files above." },
            }
        }
    }
}

/// A verdict's pictures, which use up some `room`, or why they are left out.
fn pictures_within(verdict: &Verdict, room: &mut usize) -> Result<Markup, &'static str> {
    const FULL: &str = "This page is full";
    let files: Vec<_> = verdict.files().collect();
    if files.iter().any(|(_, path)| Extent::of_file(path).bytes() > limits::REPORT_PICTURE_BYTES) {
        return Err("A page cannot show so many pixels");
    }
    if *room == 0 {
        return Err(FULL);
    }
    // Otherwise one of the files may be damaged.
    let are_sound = verdict.comparison.is_some() || verdict.verification.is_some();
    let figure = |&(label, path): &(&str, &Path)| {
        Some(html! { figure { figcaption { (label) } (embed(label, path, are_sound)?) } }.0)
    };
    let figures = files.par_iter().filter_map(figure).collect::<Vec<_>>().concat();
    let left = room.checked_sub(figures.len());
    *room = left.unwrap_or(0);
    left.map(|_| PreEscaped(figures)).ok_or(FULL)
}

fn embed(label: &str, path: &Path, is_sound: bool) -> Option<Markup> {
    let mut png = read_bytes(path).ok()?;
    let mut values = None;
    if !(is_sound && is_plain_png(&png)) {
        let image = Stored::decode(&png).and_then(|picture| picture.framed()).ok()?;
        png = files::encode_png(&image, &[]).ok()?;
        values = exact_values(&image).map(PreEscaped);
    }
    // Base 64 has nothing to escape.
    let source = PreEscaped(BASE64.encode(png));
    Some(html! { img alt=(label) src={ "data:image/png;base64," (source) } data-values=[values]; })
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
