//! A program as GLSL 3.30, for an OpenGL driver.
//!
//! The driver gets the shader's own tokens, so it shares only the preprocessor with the CPU. Names
//! get a prefix, since many are reserved there, and a `main` of ours goes around the shader's.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::attributes::Column;
use super::builtins::{self, Builtin, Detail};
use super::parse::{is_keyword, parse};
use super::program::with_deep_stack;
use super::text::{Kind, Source, Span, Stage, Token, preprocess};
use super::{GlslProgram, Type};
use crate::{Mesh, Result};

const FRAGMENT_INPUTS: &str = "vec4 es_gl_FragCoord = gl_FragCoord;
bool es_gl_FrontFacing = gl_FrontFacing;
vec2 es_gl_PointCoord = vec2(0.5);
";
const NEAR_TILE: &str = include_str!("preamble/near-tile.glsl");

/// A program, as it is drawn on one mesh.
pub struct Desktop<'a> {
    pub vertex: String,
    pub fragment: String,
    /// Four floats a vertex, for the input at each location. On a tile map the tiles follow.
    pub columns: Vec<Column<'a>>,
}

/// What the driver calls a uniform.
pub fn desktop_name(name: &str) -> String {
    name.split('.').map(prefixed).collect::<Vec<_>>().join(".")
}

/// A name that could be a swizzle stays, and so does that of a built-in function.
fn prefixed(part: &str) -> String {
    let word = part.split('[').next().unwrap_or(part);
    let could_swizzle =
        word.len() <= 4 && word.chars().all(|letter| "xyzwrgbastpq".contains(letter));
    if could_swizzle || builtins::names().any(|name| name == word) {
        part.into()
    } else {
        format!("es_{part}")
    }
}

impl GlslProgram {
    /// The uniform `tint` is the material's colour. A shader that `is_cut_out` stands in for alpha
    /// to coverage.
    pub(crate) fn desktop<'a>(&self, mesh: &'a Mesh, is_cut_out: bool) -> Result<Desktop<'a>> {
        let (columns, is_tiled) = (self.columns(mesh), mesh.is_tiled());
        let (mut inputs, mut last) =
            (String::from("invariant gl_Position;\nuniform vec4 tint;\n"), String::new());
        let mut locations = columns.iter().enumerate();
        for parts in self.attributes.chunk_by(|a, b| a.name == b.name) {
            let mut values = Vec::new();
            for (part, (location, column)) in parts.iter().zip(&mut locations) {
                let tint = if matches!(column, Column::Color) { " * tint" } else { "" };
                let _ = writeln!(inputs, "layout(location = {location}) in vec4 column{location};");
                values.push(format!("(column{location}{tint}).{}", &"xyzw"[..part.words.len()]));
            }
            let (ty, name) = (&parts[0].ty, prefixed(&parts[0].name));
            let _ = writeln!(inputs, "{ty} {name} = {ty}({});", values.join(", "));
        }
        if is_tiled {
            let _ = writeln!(
                inputs,
                "layout(location = {}) in vec4 in_tile;\nflat out vec4 tile;",
                columns.len()
            );
            last += "tile = in_tile;\n";
        }
        // The framebuffer's first row is the picture's top.
        last += "gl_Position = es_gl_Position * vec4(1.0, -1.0, 1.0, 1.0);";
        let vertex =
            translate(&self.sources[0], &inputs, ["es_gl_Position = vec4(0.0);", &last], false)?;

        let head = format!(
            "layout(location = 0) out vec4 colors[{}];\n{FRAGMENT_INPUTS}{}",
            self.colors,
            if is_tiled { NEAR_TILE } else { "" }
        );
        let (mut first, mut last) = (String::from("es_gl_FragColor = vec4(0.0);\n"), String::new());
        for target in 0..self.colors {
            let _ = writeln!(first, "es_gl_FragData[{target}] = vec4(0.0);");
            // A shader writes only one of the two.
            let _ =
                writeln!(last, "colors[{target}] = es_gl_FragData[{target}] + es_gl_FragColor;");
        }
        last += if is_cut_out { "if (!(colors[0].a > 0.5)) discard;" } else { "" };
        let fragment = translate(&self.sources[1], &head, [&first, &last], is_tiled)?;
        Ok(Desktop { vertex, fragment, columns })
    }
}

/// `head` comes before the shader, and the others before and after its `main` runs.
fn translate(
    source: &Source,
    head: &str,
    [first, last]: [&str; 2],
    is_tiled: bool,
) -> Result<String> {
    with_deep_stack(|| {
        let tokens = preprocess(source)?;
        let mut wrapped: BTreeSet<_> =
            parse(source, &tokens)?.functions.iter().map(|it| it.name).collect();
        if source.stage == Stage::Vertex {
            wrapped.extend(["texture2D", "texture2DProj", "textureCube"]);
        }
        wrapped.retain(|name| builtins::names().any(|builtin| builtin == *name));
        let mut text = format!("#version 330 core\n{head}");
        wrapped.iter().for_each(|name| text += &wrappers(name, source.stage));
        let mut rest = &tokens[..];
        while let [token, after @ ..] = rest {
            let is_dropped = match token.text {
                "precision" | "attribute" => true,
                "varying" => token.span == Span::PREAMBLE,
                "invariant" => after.first().is_some_and(|next| next.text != "varying"),
                _ => false,
            };
            if is_dropped {
                rest = after.splitn(2, |token| token.text == ";").nth(1).unwrap_or_default();
                continue;
            }
            text += &spelling(token, after, source.stage, &wrapped, is_tiled);
            text.push(if [";", "{", "}"].contains(&token.text) { '\n' } else { ' ' });
            rest = after;
        }
        Ok(text + &format!("void main() {{\n{first}\nes_main();\n{last}\n}}\n"))
    })
}

fn spelling(
    token: &Token,
    after: &[Token],
    stage: Stage,
    wrapped: &BTreeSet<&str>,
    is_tiled: bool,
) -> String {
    let next = |ahead: usize| after.get(ahead).map_or("", |token| token.text);
    match (token.kind, token.text) {
        (Kind::Computed(number), _) => number.to_string(),
        (_, "lowp" | "mediump" | "highp" | "invariant") => String::new(),
        (_, "varying") => if stage == Stage::Vertex { "out" } else { "in" }.into(),
        (_, "texture2D") if is_tiled && next(1) == "gm_BaseTexture" => "near_tile".into(),
        (_, name) if next(0) == "(" && wrapped.contains(name) => format!("es_{name}"),
        (_, name) if next(0) == "(" && builtins::names().any(|it| it == name) => modern(name),
        (_, word) if token.is_word() && !is_keyword(word) => prefixed(word),
        (_, other) => other.into(),
    }
}

/// `texture2DLodEXT` is `textureLod`, and so on.
fn modern(name: &str) -> String {
    name.replace("2D", "").replace("Cube", "").replace("EXT", "")
}

/// A shader's own overload would hide the built-in function, and a vertex shader has no bias. So
/// these give the function again, under the prefixed name.
fn wrappers(name: &str, stage: Stage) -> String {
    let wrapper = |(builtin, takes, gives): (Builtin, Vec<Type>, Type)| {
        let is_bias =
            matches!(builtin, Builtin::Texture { detail: Detail::Bias, .. }) && takes.len() == 3;
        let callee = modern(name) + if is_bias && stage == Stage::Vertex { "Lod" } else { "" };
        let parameters: Vec<_> = takes
            .iter()
            .zip(["a", "b", "c", "d"])
            .map(|(ty, name)| format!("{ty} {name}"))
            .collect();
        let arguments = ["a", "b", "c", "d"][..takes.len()].join(", ");
        format!(
            "{gives} es_{name}({}) {{ return {callee}({arguments}); }}\n",
            parameters.join(", ")
        )
    };
    builtins::overloads(name).map(wrapper).collect::<BTreeSet<_>>().into_iter().collect()
}
