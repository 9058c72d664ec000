//! The flags that divide a bake's work among runs.

use clap::Args;

use crate::numbers::Shard;

#[derive(Args)]
#[command(next_help_heading = "Dividing the work")]
pub struct Division {
    /// Do only the I-th of N shares of the work, and write it to DIR/shard-I-of-N.progress
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Write the bake from the shards in DIR. Give the scene and the flags that they had
    #[arg(long, conflicts_with = "shard")]
    pub merge: bool,
    /// Keep DIR/bake.progress at the end, so that a later bake can add passes
    #[arg(long)]
    pub keep_progress: bool,
}
