//! The system's Vulkan loader, through which programs find a driver.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::Path;

use goldraster::Error;

/// The names that programs open it by, and the variable that says where libraries are.
const LOADER: (&[&str], &str) = if cfg!(windows) {
    (&["vulkan-1.dll"], "PATH")
} else if cfg!(target_os = "macos") {
    (&["libvulkan.1.dylib", "libvulkan.dylib"], "DYLD_LIBRARY_PATH")
} else {
    (&["libvulkan.so.1"], "LD_LIBRARY_PATH")
};

fn is_installed() -> bool {
    // SAFETY: the loader has no initializer that asks anything of its host, and nothing is called.
    #[allow(unsafe_code)]
    unsafe { libloading::Library::new(LOADER.0[0]) }.is_ok()
}

/// On a machine that has none, lets the driver's `library` stand in for it. Gives the variable that
/// then leads programs there.
pub fn stand_in(library: &Path) -> Result<Option<(&'static str, OsString)>, Error> {
    let (names, variable) = LOADER;
    if is_installed() {
        return Ok(None);
    }
    for name in names {
        let path = library.with_file_name(name);
        fs::copy(library, &path).map_err(|error| Error::io("write", error).in_file(&path))?;
    }
    let own = env::var_os(variable).filter(|folders| !folders.is_empty());
    let folders = own.iter().flat_map(env::split_paths).chain(library.parent().map(Into::into));
    let folders = env::join_paths(folders).map_err(|error| {
        Error::new(format!("the folder for temporary files cannot be in {variable}: {error}"))
            .help("set TMPDIR to another")
    })?;
    Ok(Some((variable, folders)))
}

/// What to try when a program has not opened the driver.
pub fn cure() -> &'static str {
    if is_installed() {
        "it drew nothing, or drew on another device. Let it use Vulkan and a CPU device, and pass the \
         environment on to its children. `VK_LOADER_DEBUG=error,driver` shows what the loader did"
    } else {
        "let it use Vulkan and a CPU device, and pass the environment on to its children. If it is \
         linked with Vulkan's loader, install that: on Debian, `libvulkan1`"
    }
}
