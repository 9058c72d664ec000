//! Puts the Vulkan driver inside the `goldraster` program, because `cargo install` installs programs
//! and no libraries.
//!
//! Cargo builds the driver's shared library beside its Rust library, but stable Cargo tells no one
//! where, and a build script runs too early to look. The compiler is told where the Rust library
//! is, and a macro runs inside the compiler.

use std::env;
use std::path::{Path, PathBuf};

use proc_macro::TokenStream;

/// The bytes of `goldraster-icd`'s shared library, as an `Option<&[u8]>`. It is `None` where
/// nothing is linked, as in `cargo check`.
#[proc_macro]
pub fn driver_library(_: TokenStream) -> TokenStream {
    let code = match find_library() {
        Some(path) => format!("Some(include_bytes!({:?}).as_slice())", path.display().to_string()),
        None => "None".into(),
    };
    code.parse().expect("both are expressions")
}

fn find_library() -> Option<PathBuf> {
    let mut arguments = env::args_os().filter_map(|argument| argument.into_string().ok());
    let rust_library = arguments.find_map(|argument| {
        argument.strip_prefix("goldraster_icd=")?.strip_suffix(".rlib").map(String::from)
    })?;
    let rust_library = std::path::absolute(Path::new(&rust_library)).ok()?;
    let name = rust_library.file_name()?.to_str()?.strip_prefix("lib")?;
    // The target's system need not be the compiler's.
    let names = [format!("lib{name}.so"), format!("lib{name}.dylib"), format!("{name}.dll")];
    names.map(|name| rust_library.with_file_name(name)).into_iter().find(|path| path.is_file())
}
