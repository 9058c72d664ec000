//! `goldraster run`: another program, with goldraster as its only Vulkan device.

mod capturing;
mod child;
mod loader;
#[cfg(unix)]
mod signals;

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::Command;

use clap::Args;
use goldraster::{Error, Simd, Workers};
use goldraster_driver::{JOURNALS_VARIABLE, OPENED_VARIABLE, SIMD_VARIABLE, THREADS_VARIABLE};

use crate::report::{Result, Status, note};
use crate::{driver, progress};
use capturing::Capturing;

/// Each lists the loader's drivers. Loaders before 1.3.207 know only the second.
const DRIVER_LISTS: [&str; 2] = ["VK_DRIVER_FILES", "VK_ICD_FILENAMES"];

/// The back ends of wgpu in Rust and in Python, which are not Vulkan by default on every system.
const BACK_ENDS: [(&str, &str); 2] = [("WGPU_BACKEND", "vulkan"), ("WGPU_BACKEND_TYPE", "Vulkan")];

/// These would bring in another device or hide ours. A CI job for lavapipe often sets one.
const OTHER_CHOICES: [&str; 9] = [
    "VK_ADD_DRIVER_FILES",
    "VK_LOADER_DRIVERS_SELECT",
    "VK_LOADER_DRIVERS_DISABLE",
    "VK_LOADER_DEVICE_ID_FILTER",
    "VK_LOADER_VENDOR_ID_FILTER",
    "MESA_VK_DEVICE_SELECT",
    "WGPU_ADAPTER_NAME",
    "WGPUPY_WGPU_ADAPTER_NAME",
    "PYGFX_WGPU_ADAPTER_NAME",
];

#[derive(Args)]
pub struct RunArgs {
    /// The program to run, and its arguments
    #[arg(value_name = "COMMAND", required = true, trailing_var_arg = true)]
    words: Vec<OsString>,
    #[command(flatten)]
    capturing: Capturing,
}

impl RunArgs {
    /// Gives the status to exit with. Standard output is the command's alone.
    pub fn run(&self, threads: Option<usize>, simd: Option<Simd>) -> Result<i32> {
        // A bad choice is refused now, and not after a long build.
        let workers = || Workers::new(threads.unwrap_or(0), simd.unwrap_or_else(Simd::best));
        workers()?;
        self.capturing.check()?;
        let folder = tempfile::Builder::new().prefix("goldraster-driver-").tempdir();
        let folder = folder.map_err(|error| Error::io("write a scratch folder", error))?;
        for (name, bytes) in driver::files()? {
            let path = folder.path().join(name);
            fs::write(&path, bytes).map_err(|error| Error::io("write", error).in_file(&path))?;
        }
        let opened = folder.path().join("opened");
        let mut command = self.command(&folder.path().join(driver::MANIFEST));
        command.env(OPENED_VARIABLE, &opened);
        command.envs(loader::stand_in(&folder.path().join(driver::library_name()))?);
        command.envs(threads.map(|count| (THREADS_VARIABLE, count.to_string())));
        command.envs(simd.map(|simd| (SIMD_VARIABLE, simd.to_string())));

        if self.capturing.is_wanted() {
            command.env(JOURNALS_VARIABLE, folder.path());
            // wgpu in Rust then hands on its labels in a release build too. In Python, `1` would
            // ask for another library.
            command
                .envs(std::env::var_os("WGPU_DEBUG").is_none().then_some(("WGPU_DEBUG", "true")));
        }
        let program = self.words[0].to_string_lossy();
        let status = child::run(&mut command).map_err(|error| {
            Error::io(&format!("run `{program}`"), error).help("check its name, and `PATH`")
        })?;
        let failure = if !opened.exists() {
            let unopened = Error::new(format!("`{program}` never opened the goldraster device"));
            Some(unopened.help(loader::cure()).into())
        } else if self.capturing.is_wanted() {
            let workers = workers()?;
            #[cfg(unix)]
            signals::end_on_any(folder.path().into())
                .map_err(|error| Error::io("catch signals", error))?;
            progress::begin("writing the capture");
            progress::watch(&workers, || workers.run(|| self.capturing.finish(folder.path()))).err()
        } else {
            None
        };
        let Some(failure) = failure else { return Ok(status) };
        note(format_args!("error: {failure}"));
        Ok(if status == 0 { Status::BadInput as i32 } else { status })
    }

    fn command(&self, manifest: &Path) -> Command {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]);
        command.envs(DRIVER_LISTS.map(|list| (list, manifest))).envs(BACK_ENDS);
        for choice in OTHER_CHOICES {
            command.env_remove(choice);
        }
        command
    }
}
