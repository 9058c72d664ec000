//! What an engine adds to the language.

/// What an engine adds to GLSL ES 1.00.
#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    /// What errors call the engine.
    pub name: &'static str,
    /// GLSL that comes before every vertex shader. It must compile.
    pub vertex_preamble: &'static str,
    /// The same for fragment shaders.
    pub fragment_preamble: &'static str,
    /// Marks that start a comment as `//` does.
    pub line_comments: &'static [&'static str],
    /// In an `#if`, an undefined macro whose name starts so is 0, and not an error.
    pub zero_macro_prefix: Option<&'static str>,
    /// Names, each with the cure for using it where it is not declared.
    pub advice: &'static [(&'static str, &'static str)],
}

impl Dialect {
    /// Nothing.
    pub const PLAIN: Self = Self {
        name: "GLSL ES",
        vertex_preamble: "",
        fragment_preamble: "",
        line_comments: &[],
        zero_macro_prefix: None,
        advice: &[],
    };
}
