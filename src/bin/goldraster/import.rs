//! `goldraster import`: another program's level to a scene.

use std::path::PathBuf;

use clap::Args;
use goldraster::RoomView;
use serde_json::json;

use crate::force::Force;
use crate::report::{Report, Result, note, warn};

#[derive(Args)]
pub struct ImportArgs {
    /// A .glb, .gltf or .obj model, a GameMaker room's .yy, or a .yyp for all of its rooms
    #[arg(value_name = "FILE")]
    source: PathBuf,
    /// The folder to write the scene and its files in
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Show a room's first visible view, or view N, and not the whole room
    #[arg(long, value_name = "N", require_equals = true)]
    view: Option<Option<usize>>,
    /// Also declare this sprite as a repeating texture, for a shader or a track; repeatable
    #[arg(long, value_name = "NAME")]
    sprite: Vec<String>,
    #[command(flatten)]
    force: Force,
}

impl ImportArgs {
    pub fn run(&self) -> Result<Report> {
        let view = self
            .view
            .map_or(RoomView::Whole, |number| number.map_or(RoomView::Visible, RoomView::Number));
        let import = goldraster::Import::new(&self.source).view(view).force(self.force.is_given);
        let imported =
            self.sprite.iter().fold(import, goldraster::Import::sprite).write(&self.output)?;
        imported.left_out.iter().for_each(|thing| note(format_args!("not imported: {thing}")));
        let warnings: Vec<_> = imported.warnings.iter().map(ToString::to_string).collect();
        warnings.iter().for_each(warn);
        let scenes: Vec<_> =
            imported.scenes.iter().map(|path| path.display().to_string()).collect();
        let text: String = scenes.iter().map(|scene| format!("wrote {scene}\n")).collect();
        Ok(Report::new(
            text,
            json!({ "scenes": scenes, "left_out": imported.left_out, "warnings": warnings }),
        ))
    }
}
