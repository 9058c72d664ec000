//! `goldraster driver`: the Vulkan driver that is inside this program, as files.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{MAIN_SEPARATOR, PathBuf};

use clap::Args;
use goldraster::Error;
use goldraster_base::files::Folder;
use serde_json::json;

use crate::force::Force;
use crate::report::{Report, Result};

const LIBRARY: Option<&[u8]> = goldraster_embed::driver_library!();

/// The name of the file that selects the driver.
pub const MANIFEST: &str = "goldraster_icd.json";

#[derive(Args)]
pub struct DriverArgs {
    /// The folder to write the driver's library and its manifest in
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    force: Force,
}

impl DriverArgs {
    pub fn run(&self) -> Result<Report> {
        let mut folder = Folder::new(&self.output).recorded_in(".driver", "goldraster");
        for (name, bytes) in files()? {
            folder.add(name, bytes);
        }
        folder.write(&self.force.guard())?;
        let manifest = std::path::absolute(self.output.join(MANIFEST))?.display().to_string();
        let text = format!("wrote the driver; select it with\n    VK_DRIVER_FILES={manifest}");
        Ok(Report::new(text, json!({ "manifest": manifest })))
    }
}

pub fn library_name() -> String {
    format!("{DLL_PREFIX}goldraster_driver{DLL_SUFFIX}")
}

/// The names and contents of the library and its manifest, which work in any one folder.
pub fn files() -> Result<[(String, Vec<u8>); 2]> {
    let library = LIBRARY.ok_or_else(|| {
        Error::new("this program was built without its Vulkan driver")
            .help("build it with Cargo, for a target that has shared libraries")
    })?;
    let name = library_name();
    let manifest = goldraster_driver::manifest(&format!(".{MAIN_SEPARATOR}{name}"));
    Ok([(name, library.into()), (MANIFEST.into(), manifest.into())])
}
