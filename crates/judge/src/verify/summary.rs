//! Sums a finding up for the user: where a shot fails, and why a pass may prove little.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use glam::UVec2;
use goldraster_base::Image;
use goldraster_base::printable;

use super::channel::{Channel, fits_bytes};
use super::picture::count_nonzero;
use super::profile::Profile;
use super::shot::is_opaque;
use super::trial::{Finding, Trial};
use super::verification::{MOST_NAMED, Verification, percent};
use crate::label::NodeLabel;

/// `label` names a node, and `drawn` is the frame with all its channels and range.
pub(super) fn summarize<C: Channel>(
    profile: Profile,
    trial: &Trial<C>,
    finding: Finding<C>,
    label: impl Fn(usize) -> NodeLabel,
    drawn: &Image,
) -> Verification {
    let grid = trial.shot.grid();
    let outside = || (0..grid.count()).filter(|&pixel| finding.excess[pixel] > 0);
    let outside_pixels = count_nonzero(&finding.excess);
    let worst = outside().min_by_key(|&pixel| Reverse(finding.excess[pixel]));
    let boxes = outside().map(|pixel| [grid.place(pixel); 2]);
    let join = |[min, max]: [UVec2; 2], [a, b]: [UVec2; 2]| [min.min(a), max.max(b)];

    let mut counts = BTreeMap::new();
    for node in outside().filter_map(|pixel| trial.nodes.at(pixel)) {
        *counts.entry(node).or_insert(0) += 1;
    }
    let mut nodes: Vec<_> = counts.into_iter().map(|(node, count)| (label(node), count)).collect();
    nodes.sort_by_key(|&(_, count)| Reverse(count));
    let mut loose_nodes: Vec<_> = finding.strength.loose_nodes.iter().collect();
    loose_nodes.sort_by_key(|(_, tally)| Reverse(tally.pixels));

    let is_undefined = |&pixel: &usize| finding.legal.undefined.at(pixel) & trial.mask[pixel] != 0;
    let mut found = Verification {
        conforms: outside_pixels == 0,
        profile,
        judged_pixels: finding.strength.judged.pixels,
        tight_pixels: finding.strength.judged.tight,
        undefined_pixels: (0..grid.count()).filter(is_undefined).count() as u64,
        outside_pixels,
        near_misses: finding.near_misses,
        max_levels: worst.map_or(0, |pixel| finding.excess[pixel]),
        worst_pixel: worst.map(|pixel| grid.place(pixel)),
        region: boxes.reduce(join),
        nodes,
        loose_nodes: loose_nodes.into_iter().map(|(&node, _)| label(node)).collect(),
        hints: Vec::new(),
        warnings: Vec::new(),
        expected: finding.legal.shading.exact.image.clone(),
        shot: trial.shot.image.clone(),
        excess: Vec::new(),
        short_of_ink: finding.short_of_ink,
        worst_values: worst.map(|pixel| values(trial, &finding, pixel)).unwrap_or_default(),
    };
    found.warnings.extend(of_undefined(&found, &finding));
    if found.conforms {
        found.warnings.extend(of_loose_frame(&found, &finding));
        found.warnings.extend(of_loose_parts(&found, &finding));
        found.warnings.extend(of_shot(trial, drawn));
    }
    Verification { excess: finding.excess, ..found }
}

/// A pixel's colour, and those that are legal.
fn values<C: Channel>(trial: &Trial<C>, finding: &Finding<C>, pixel: usize) -> String {
    let color = trial.shot.colors()[pixel];
    let own = finding.legal.own(pixel);
    // If it may jump to this colour, it is outside only together with its neighbours.
    let others = finding.legal.others(pixel).filter(|others| others.excess(color) > 0);
    let others = others.map(|others| format!(" or {others}")).unwrap_or_default();
    format!("it is [{}], and may be {own}{others}", color.map(C::text).join(", "))
}

fn of_undefined<C>(found: &Verification, finding: &Finding<C>) -> Option<String> {
    let undefined = &finding.legal.undefined;
    let what = match found.undefined_pixels {
        0 => return None,
        _ if undefined.moves_vertices => "a vertex's position, and so every pixel,".into(),
        1 => "1 pixel".into(),
        count => format!("{count} pixels"),
    };
    if undefined.is_unordered {
        return Some(format!("the order of atomics decides {what}, and any value passes there"));
    }
    let causes = some_of(undefined.causes.iter().map(|cause| printable(cause)), "; ");
    Some(format!("GLSL leaves {what} undefined, and any value passes there: {causes}"))
}

fn of_loose_frame<C>(found: &Verification, finding: &Finding<C>) -> Option<String> {
    const HIDDEN: &str = "so this scene could hide most bugs";
    let drawn = finding.strength.drawn;
    if drawn.pixels == 0 {
        return Some(format!("the frame is all one colour, {HIDDEN}"));
    }
    let causes = match 2 * found.undefined_pixels < drawn.pixels - drawn.tight {
        true => {
            "; the usual causes are noise, fine textures without mipmaps, lines, and triangles smaller than a pixel"
        }
        false => "",
    };
    let share = percent(drawn.tight, drawn.pixels);
    drawn
        .is_loose()
        .then(|| format!("only {share}% of what is drawn is held tightly, {HIDDEN}{causes}"))
}

fn of_loose_parts<C>(found: &Verification, finding: &Finding<C>) -> Option<String> {
    if found.loose_nodes.is_empty() {
        let warning = "this pass proves little about the frame's lines, points and thin shapes: \
                       they are there, but hardly a pixel of them is held tightly";
        return finding.has_thin_shapes.then(|| warning.into());
    }
    let names = some_of(found.loose_nodes.iter().map(NodeLabel::to_string), ", ");
    let whose = if found.loose_nodes.len() == 1 { "its" } else { "their" };
    Some(format!(
        "this pass proves little about {names}: under half of {whose} pixels are held tightly"
    ))
}

/// What the frame has and the shot cannot show.
fn of_shot<C: Channel>(trial: &Trial<C>, drawn: &Image) -> Vec<String> {
    let mut warnings = Vec::new();
    if !trial.judges_alpha && !is_opaque(drawn) {
        warnings.push("the shot has no alpha, so the frame's is not judged".into());
    }
    if !trial.shot.image.is_float() && !fits_bytes(drawn) {
        warnings.push(
            "the shot has no floats, so the frame's values outside 0..1 are not judged; \
             save it as EXR"
                .into(),
        );
    }
    warnings
}

/// The first few of a list, and how many more there are.
fn some_of(all: impl ExactSizeIterator<Item = String>, separator: &str) -> String {
    let more = all.len().saturating_sub(MOST_NAMED);
    let named = all.take(MOST_NAMED).collect::<Vec<_>>().join(separator);
    if more == 0 { named } else { format!("{named} and {more} more") }
}
