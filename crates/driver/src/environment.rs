//! The environment variables that the driver reads.

use std::fs::OpenOptions;
use std::io::Write;
use std::path::PathBuf;
use std::{env, process};

use goldraster_base::limits;
use goldraster_core::{DeviceOptions, Error, Result, Simd};

/// The variable that sets how many threads each device has. 0, the default, is one a core.
pub const THREADS_VARIABLE: &str = "GOLDRASTER_THREADS";

/// The variable that names the instruction set. The default is the CPU's best.
pub const SIMD_VARIABLE: &str = "GOLDRASTER_SIMD";

/// The variable that names a file, which gains a line whenever a logical device is made.
pub const OPENED_VARIABLE: &str = "GOLDRASTER_OPENED";

/// The variable that names a folder, in which each logical device keeps a [journal](crate::journal).
pub const JOURNALS_VARIABLE: &str = "GOLDRASTER_JOURNALS";

/// That folder, if there is one.
pub(crate) fn journals() -> Option<PathBuf> {
    env::var_os(JOURNALS_VARIABLE).filter(|path| !path.is_empty()).map(PathBuf::from)
}

/// The options that the environment asks for.
pub(crate) fn device_options() -> Result<DeviceOptions> {
    let threads = read(THREADS_VARIABLE, |text| {
        let count = text.parse().ok().filter(|&count| count <= limits::THREADS);
        count.ok_or_else(|| format!("use a number up to {}, or 0 for one a core", limits::THREADS))
    })?;
    let simd = read(SIMD_VARIABLE, |text| {
        let available = Simd::available();
        let names: Vec<_> = available.iter().map(Simd::to_string).collect();
        let simd = text.parse().ok().filter(|simd| available.contains(simd));
        simd.ok_or_else(|| format!("use auto or one of this CPU's: {}", names.join(", ")))
    })?;
    let usual = DeviceOptions::default();
    Ok(DeviceOptions {
        threads: threads.unwrap_or(usual.threads),
        simd: simd.unwrap_or(usual.simd),
        ..usual
    })
}

/// `parse` gives the cure for a bad value. An empty variable counts as unset.
fn read<T>(name: &str, parse: impl Fn(&str) -> Result<T, String>) -> Result<Option<T>> {
    let Some(value) = env::var_os(name).filter(|value| !value.is_empty()) else { return Ok(None) };
    let text = value.to_string_lossy();
    let refusal = |cure| Error::new(format!("{name} cannot be `{text}`")).help(cure);
    parse(&text).map(Some).map_err(refusal)
}

/// Tells whoever started this process that it has opened the driver.
pub(crate) fn note_opened() -> Result<()> {
    let Some(path) = env::var_os(OPENED_VARIABLE).filter(|path| !path.is_empty()) else {
        return Ok(());
    };
    // One write, so that the lines of several processes do not mix.
    let line = format!("{}\n", process::id());
    let file = OpenOptions::new().create(true).append(true).open(&path);
    file.and_then(|mut file| file.write_all(line.as_bytes())).map_err(|cause| {
        Error::io(&format!("write the file that {OPENED_VARIABLE} names"), cause).in_file(path)
    })
}
