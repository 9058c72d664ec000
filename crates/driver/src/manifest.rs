//! How the loader finds the driver, and how a program knows it.

/// The name of the driver's one device.
pub const DEVICE_NAME: &str = "goldraster";

/// The JSON that tells the Vulkan loader of the driver at `library_path`. A relative path starts
/// from the manifest's folder, if it has a separator.
pub fn manifest(library_path: &str) -> String {
    let driver = serde_json::json!({ "library_path": library_path, "api_version": "1.1.0" });
    format!("{:#}\n", serde_json::json!({ "file_format_version": "1.0.0", "ICD": driver }))
}
