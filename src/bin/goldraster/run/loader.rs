//! The system's Vulkan loader, through which programs find a driver.

/// Its file's name, and where to get it.
const LOADER: (&str, &str) = if cfg!(windows) {
    ("vulkan-1.dll", "LunarG's Vulkan Runtime")
} else if cfg!(target_os = "macos") {
    ("libvulkan.1.dylib", "Homebrew's `vulkan-loader`")
} else {
    ("libvulkan.so.1", "the package `libvulkan1` (on Fedora, `vulkan-loader`)")
};

/// What to try when a program has not opened the driver.
pub fn cure() -> String {
    let (library, package) = LOADER;
    // SAFETY: the loader has no initializer that asks anything of its host, and nothing is called.
    #[allow(unsafe_code)]
    let is_installed = unsafe { libloading::Library::new(library) }.is_ok();
    if !is_installed {
        return format!("this machine has no Vulkan loader: install {package}");
    }
    "it drew nothing, or drew on another device. Let it use Vulkan and a CPU device, and pass the \
     environment on to its children. `VK_LOADER_DEBUG=error,driver` shows what the loader did"
        .into()
}
