//! Runs the `goldraster` program, and reads its figures.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use serde_json::Value;

use crate::Result;

pub struct Program<'a> {
    pub path: &'a Path,
    pub mesa: Option<&'a Path>,
}

#[derive(Default)]
pub struct Timing {
    pub ms: f64,
    pub megabytes: f64,
    pub threads: u64,
    pub driver: String,
}

impl Program<'_> {
    /// The median frame. `bench` leaves out a driver's first one, in which it compiles.
    pub fn bench(&self, scene: &Path, flags: &[&str]) -> Result<Timing> {
        let report = run(self.command("bench", scene, flags).args(["--frames", "7"]))?;
        Ok(Timing {
            ms: report["median_ms"].as_f64().ok_or("`bench` gave no time")?,
            megabytes: report["peak_memory_mb"].as_f64().unwrap_or(f64::NAN),
            threads: report["threads"].as_u64().unwrap_or_default(),
            driver: report["driver"].as_str().unwrap_or_default().into(),
        })
    }

    /// The whole process. After its first turn, Mesa finds its compiled shaders on the disk.
    pub fn render(&self, scene: &Path, picture: &Path, flags: &[&str]) -> Result<Timing> {
        let start = Instant::now();
        run(self.command("render", scene, flags).arg("-o").arg(picture))?;
        Ok(Timing { ms: start.elapsed().as_secs_f64() * 1000.0, ..Timing::default() })
    }

    fn command(&self, name: &str, scene: &Path, flags: &[&str]) -> Command {
        let mut command = Command::new(self.path);
        command.arg(name).arg(scene).arg("--json").args(flags);
        command.env("LIBGL_ALWAYS_SOFTWARE", "1").env("GALLIUM_DRIVER", "llvmpipe");
        if let Some(mesa) = self.mesa {
            command.env("LD_LIBRARY_PATH", mesa.join("lib"));
            command.env("__EGL_VENDOR_LIBRARY_DIRS", mesa.join("share/glvnd/egl_vendor.d"));
        }
        command
    }
}

fn run(command: &mut Command) -> Result<Value> {
    let output = command.output()?;
    if !output.status.success() {
        return Err(
            format!("{command:?} failed: {}", String::from_utf8_lossy(&output.stderr)).into()
        );
    }
    Ok(serde_json::from_slice(&output.stdout)?)
}
