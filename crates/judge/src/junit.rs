//! Verdicts as the JUnit XML that CI services show.

use std::path::Path;

use goldraster_base::{Result, files, printable};
use maud::{Markup, PreEscaped, html};

use crate::verdict::{TestOutcome, Verdict};

/// Writes the verdicts as JUnit XML. A broken file is an error there, and a wrong picture a failure.
#[doc(hidden)]
pub fn write_junit(path: impl AsRef<Path>, verdicts: &[Verdict]) -> Result<()> {
    let errors = verdicts.iter().filter(|verdict| is_error(verdict)).count();
    let failures = verdicts.iter().filter(|verdict| verdict.outcome.is_failure()).count() - errors;
    let xml = html! {
        (PreEscaped("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"))
        testsuites name="goldraster" tests=(verdicts.len()) failures=(failures) errors=(errors) {
            testsuite name="goldens" tests=(verdicts.len()) failures=(failures) errors=(errors) {
                @for verdict in verdicts { "\n" (test_case(verdict)) }
                "\n"
            }
        }
        "\n"
    };
    // XML cannot hold these two characters, even escaped.
    files::write_whole(path, xml.into_string().replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}"))
}

fn test_case(verdict: &Verdict) -> Markup {
    let findings = verdict.findings();
    let headline = findings.lines().next().unwrap_or_default();
    html! {
        testcase classname="goldens" name=(printable(&verdict.name)) {
            @if is_error(verdict) {
                error type=(verdict.outcome) message=(headline) { (verdict) }
            } @else if verdict.outcome.is_failure() {
                failure type=(verdict.outcome) message=(headline) { (verdict) }
            }
            @if !verdict.warnings.is_empty() {
                system-err { @for warning in &verdict.warnings { "warning: " (warning) "\n" } }
            }
        }
    }
}

fn is_error(verdict: &Verdict) -> bool {
    matches!(
        verdict.outcome,
        TestOutcome::BrokenScene | TestOutcome::BrokenGolden | TestOutcome::BrokenPicture
    )
}
