//! What GameMaker adds to GLSL ES.

use goldraster_shader::glsl::Dialect;

pub const GAMEMAKER: Dialect = Dialect {
    name: "GameMaker",
    vertex_preamble: include_str!("preamble/gamemaker.vsh"),
    fragment_preamble: include_str!("preamble/gamemaker.fsh"),
    // Its editor folds text by these marks, which may stand anywhere in a line.
    line_comments: &["#region", "#endregion"],
    // Its other targets.
    zero_macro_prefix: Some("_YY_"),
    advice: &[
        ("gm_Matrices", "as in GameMaker, only a vertex shader has it"),
        ("gm_BaseTexture", "only a fragment shader has it"),
    ],
};
