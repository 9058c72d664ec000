//! Which of the tests run.

use clap::Args;
use goldraster::Case;

use crate::numbers::Shard;
use crate::report::Result;

const HEADING: &str = "Which tests";

#[derive(Args)]
pub struct Selection {
    /// Only tests whose name has this in it, in any letter case; repeatable
    #[arg(long, value_name = "TEXT", help_heading = HEADING)]
    filter: Vec<String>,
    /// Only the test of exactly this name, such as rooms/hall or rooms/hall@night; repeatable
    #[arg(long, value_name = "NAME", allow_hyphen_values = true, help_heading = HEADING)]
    only: Vec<String>,
    /// Only the I-th of N even shares, counted from 1, for a CI matrix
    #[arg(long, value_name = "I/N", help_heading = HEADING)]
    shard: Option<Shard>,
}

impl Selection {
    /// A name that fits no test is an error, so that a slip cannot pass. A shard may be empty.
    pub fn pick(&self, mut cases: Vec<Case>, variant: Option<&str>) -> Result<Vec<Case>> {
        let has =
            |case: &Case, text: &String| case.name.to_lowercase().contains(&text.to_lowercase());
        let is = |case: &Case, name: &String| case.name == *name;
        let unknown = self.filter.iter().find(|text| !cases.iter().any(|case| has(case, text)));
        let unknown =
            unknown.or(self.only.iter().find(|name| !cases.iter().any(|case| is(case, name))));
        if let Some(text) = unknown {
            let help = format!("names are like `{}`", cases[0].name);
            return Err(format!("no test's name matches `{text}`\nhelp: {help}").into());
        }
        if !self.filter.is_empty() || !self.only.is_empty() {
            cases.retain(|case| {
                self.filter.iter().any(|text| has(case, text))
                    || self.only.iter().any(|name| is(case, name))
            });
        }
        if let Some(variant) = variant {
            cases.retain(|case| case.variant.as_deref() == Some(variant));
            if cases.is_empty() {
                return Err(format!("none of these scenes has a variant `{variant}`").into());
            }
        }
        let Shard { number, count } = self.shard.unwrap_or(Shard::WHOLE);
        Ok(cases.into_iter().skip(number as usize - 1).step_by(count as usize).collect())
    }
}
