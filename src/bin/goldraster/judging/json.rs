//! Verdicts as JSON.

use std::path::Path;

use goldraster::{Comparison, NodeLabel, Verdict, Verification};
use serde_json::{Value, json};

pub fn verdict_json(verdict: &Verdict) -> Value {
    let verified = || verdict.verification.as_ref().map_or(json!({}), verification_json);
    let mut json = verdict.comparison.as_ref().map_or_else(verified, figures_json);
    json["name"] = json!(verdict.name);
    json["outcome"] = json!(verdict.outcome.to_string().replace(' ', "_"));
    json["message"] = json!(verdict.findings());
    let verified = verdict.verification.iter().flat_map(|found| found.warnings.iter().cloned());
    json["warnings"] = verdict.warnings.iter().map(ToString::to_string).chain(verified).collect();
    json["expected"] = path_json(verdict.expected.as_deref());
    json["actual"] = path_json(verdict.actual.as_deref());
    json["difference"] = path_json(verdict.difference.as_deref());
    json
}

fn figures_json(found: &Comparison) -> Value {
    json!({
        "differing_pixels": found.differing_pixels,
        "wrong_pixels": found.wrong_pixels,
        "max_difference": levels_json(found.max_levels),
        "psnr_db": found.psnr_db,
        "flip_mean": found.flip_mean,
        "worst_pixel": found.worst_pixel.map(|at| at.to_array()),
        "region": found.region.map(|[first, last]| [first.x, first.y, last.x, last.y]),
        "expected_size": found.expected_size.to_array(),
        "actual_size": found.actual_size.to_array(),
    })
}

fn verification_json(found: &Verification) -> Value {
    let nodes = found.nodes.iter().map(
        |(node, count)| json!({ "node": node_json(node), "node_index": node.index, "outside_pixels": count }),
    );
    json!({
        "conforms": found.conforms,
        "profile": found.profile.to_string(),
        "outside_pixels": found.outside_pixels,
        "near_misses": found.near_misses,
        "judged_pixels": found.judged_pixels,
        "tight_pixels": found.tight_pixels,
        "undefined_pixels": found.undefined_pixels,
        "loose_nodes": found.loose_nodes.iter().map(node_json).collect::<Vec<_>>(),
        "max_difference": found.max_levels,
        "worst_pixel": found.worst_pixel.map(|at| at.to_array()),
        "region": found.region.map(|[first, last]| [first.x, first.y, last.x, last.y]),
        "nodes": nodes.collect::<Vec<_>>(),
        "hints": found.hints.iter().map(ToString::to_string).collect::<Vec<_>>(),
        "causes": found.hints.iter().map(|hint| hint.cause).collect::<Vec<_>>(),
    })
}

/// An integer where it is one. JSON has no infinity, so that becomes the largest number.
pub fn levels_json(levels: f64) -> Value {
    let whole = levels as u32;
    if f64::from(whole) == levels { json!(whole) } else { json!(levels.min(f64::MAX)) }
}

pub fn path_json(path: Option<&Path>) -> Value {
    json!(path.map(Path::to_string_lossy))
}

/// An unnamed node goes by its number, as it does in `--set`.
pub fn node_json(node: &NodeLabel) -> Value {
    node.name.clone().unwrap_or_else(|| node.index.to_string()).into()
}
