//! Words that cannot be names, and what people write from other dialects.

use crate::glsl::dialect::Dialect;
use crate::ir::Type;

pub const PRECISIONS: [&str; 3] = ["lowp", "mediump", "highp"];

#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "attribute", "const", "uniform", "varying", "break", "continue", "do", "for", "while", "if",
    "else", "in", "out", "inout", "true", "false", "lowp", "mediump", "highp", "precision",
    "invariant", "discard", "return", "struct",
    // These mean nothing yet.
    "asm", "class", "union", "enum", "typedef", "template", "this", "packed", "goto", "switch",
    "default", "inline", "noinline", "volatile", "public", "static", "extern", "external",
    "interface", "flat", "long", "short", "double", "half", "fixed", "unsigned", "superp", "input",
    "output", "hvec2", "hvec3", "hvec4", "dvec2", "dvec3", "dvec4", "fvec2", "fvec3", "fvec4",
    "sampler1D", "sampler3D", "sampler1DShadow", "sampler2DShadow", "sampler2DRect",
    "sampler3DRect", "sampler2DRectShadow", "sizeof", "cast", "namespace", "using",
];

pub fn is_keyword(word: &str) -> bool {
    KEYWORDS.contains(&word) || Type::named(word).is_some()
}

/// The cure for a word or sign that GLSL ES 1.00 lacks.
pub fn advice(text: &str, dialect: &Dialect) -> Option<&'static str> {
    Some(match text {
        "%" | "%=" => "GLSL ES 1.00 has no `%`: use `mod` on floats",
        "&" | "|" | "^" | "~" | "<<" | ">>" | "&=" | "|=" | "^=" | "<<=" | ">>=" => {
            "GLSL ES 1.00 has no operators on bits"
        }
        "switch" => "GLSL ES 1.00 has no `switch`: use `if`",
        "in" | "out" | "layout" => {
            "GLSL ES 1.00 has `attribute` and `varying` for a stage's inputs and outputs"
        }
        "texture" => "in GLSL ES 1.00 it is `texture2D` or `textureCube`",
        "float2" | "float3" | "float4" | "float4x4" | "cbuffer" | "Texture2D" | "SamplerState" => {
            "this looks like HLSL, and only GLSL ES can be run"
        }
        "gl_FragColor" | "gl_FragData" | "gl_FragCoord" => "only a fragment shader has it",
        "gl_Position" => "only a vertex shader has it",
        _ => return dialect.advice.iter().find(|(name, _)| *name == text).map(|(_, cure)| *cure),
    })
}
