//! Finds the steps that a picture depends on, from the last to the first.

use std::collections::BTreeMap;
use std::ops::Range;

use goldraster_driver::journal::{Effect, Entry, Span};
use rangemap::RangeSet;

/// Which updates are taken to overwrite, the boldest first. A replay shows whether that was right.
/// Without guesses, a pass that covers a target which it did not clear would need every frame before.
pub const GUESSES: [&[Effect]; 4] =
    [&[Effect::Cover, Effect::Fill], &[Effect::Cover], &[Effect::Fill], &[]];

/// A step that is needed.
#[derive(PartialEq)]
pub struct Kept {
    /// Its place among the entries.
    pub entry: usize,
    /// What is needed of all that it writes.
    pub needed: Vec<Range<u64>>,
}

/// Those of `entries` that leave something in `picture`, in their order.
pub fn slice(entries: &[Entry], picture: &Span, guesses: &[Effect]) -> Vec<Kept> {
    let mut needed = BTreeMap::<u64, RangeSet<u64>>::new();
    needed.entry(picture.resource).or_default().insert(picture.range.clone());
    let mut kept = Vec::new();
    for (entry, found) in entries.iter().enumerate().rev() {
        let Entry::Step { spans } = found else { continue };
        let (reads, writes): (Vec<_>, Vec<_>) =
            spans.iter().partition(|it| it.effect == Effect::Read);
        let mut own = Vec::new();
        for Span { resource, range, .. } in &writes {
            let wanted = needed.get(resource).into_iter().flat_map(|set| set.overlapping(range));
            own.extend(wanted.map(|it| it.start.max(range.start)..it.end.min(range.end)));
        }
        if own.is_empty() {
            continue;
        }
        for Span { effect, resource, range } in writes {
            if *effect == Effect::Overwrite || guesses.contains(effect) {
                needed.entry(*resource).or_default().remove(range.clone());
            }
        }
        for Span { resource, range, .. } in reads {
            needed.entry(*resource).or_default().insert(range.clone());
        }
        kept.push(Kept { entry, needed: own });
    }
    kept.reverse();
    kept
}
