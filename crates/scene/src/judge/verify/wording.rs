//! A verification in words.

use std::fmt;

use super::Verification;
use super::range::Range;
use crate::judge::words;

/// The nodes that the text names. The list has them all.
const NAMED_NODES: usize = 5;

impl fmt::Display for Verification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.conforms {
            let (all, share) = (self.judged_pixels, percent(self.tight_pixels, self.judged_pixels));
            write!(f, "a conforming GPU ({}) could draw this picture; ", self.profile)?;
            write!(f, "{share}% of its {all} pixels are held tightly")?;
            match self.near_misses {
                0 => {}
                1 => f.write_str(", and 1 is a near miss")?,
                count => write!(f, ", and {count} are near misses")?,
            }
        } else {
            self.write_failure(f)?;
        }
        self.warnings.iter().try_for_each(|warning| write!(f, "\nwarning: {warning}"))
    }
}

impl fmt::Debug for Verification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Verification {
    fn write_failure(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([first, last], worst) =
            (self.region.unwrap_or_default(), self.worst_pixel.unwrap_or_default());
        let (count, all, profile) = (self.outside_pixels, self.judged_pixels, self.profile);
        let verb = if count == 1 { "is" } else { "are" };
        writeln!(f, "no conforming GPU ({profile}) draws this picture")?;
        write!(f, "{count} of {all} pixels {verb} outside ({}%), ", percent(count, all))?;
        writeln!(f, "from ({}, {}) to ({}, {})", first.x, first.y, last.x, last.y)?;
        let (levels, values) = (self.max_levels, &self.worst_values);
        write!(f, "the worst, ({}, {}), by {levels} of 255 levels: {values}", worst.x, worst.y)?;
        if !self.nodes.is_empty() {
            let (named, others) = self.nodes.split_at(self.nodes.len().min(NAMED_NODES));
            let mut parts: Vec<_> =
                named.iter().map(|(node, count)| format!("{count} on {node}")).collect();
            let sum = |nodes: &[(_, u64)]| nodes.iter().map(|(_, count)| count).sum::<u64>();
            let rest = [(sum(others), "other nodes"), (count - sum(&self.nodes), "the background")];
            let rest = rest.into_iter().filter(|&(count, _)| count > 0);
            parts.extend(rest.map(|(count, place)| format!("{count} on {place}")));
            write!(f, "\nwhere: {}", parts.join(", "))?;
        }
        self.hints.iter().try_for_each(|hint| write!(f, "\nhint: {hint}"))
    }
}

/// Only none is 0, and only all is 100.
pub(super) fn percent(part: u64, all: u64) -> String {
    let percent = 100.0 * part as f64 / all as f64;
    words::number(if part < all { percent.min(99.9) } else { percent })
}

pub(super) fn range_text(Range { low, high }: Range) -> String {
    format!("[{}]", [0, 1, 2, 3].map(|i| format!("{}-{}", low[i], high[i])).join(", "))
}
