//! A program as GLSL 3.30, for an OpenGL driver.
//!
//! The driver gets the shader's own tokens, so it shares only the preprocessor with the CPU. Names
//! get a prefix, since many are reserved there, and a `main` of ours goes around the shader's.

use std::collections::BTreeSet;
use std::fmt::Write;

use goldraster_core::Result;

use super::builtins::{self, Builtin, LodArguments, Overload};
use super::dialect::Dialect;
use super::parse::{is_keyword, parse};
use super::text::{Token, TokenKind, preprocess};
use crate::ir::Type;
use crate::source::{Source, Span, Stage};

const FRAGMENT_INPUTS: &str = "vec4 es_gl_FragCoord = gl_FragCoord;
bool es_gl_FrontFacing = gl_FrontFacing;
vec2 es_gl_PointCoord = vec2(0.5);
";

/// The GLSL 3.30 that a host puts around a shader. Its own names should not start with `es`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Host<'a> {
    /// Declarations before the shader's. They must give a vertex shader its attributes, each as a
    /// variable called by [`name`].
    pub head: &'a str,
    /// Statements that run last. They may change `gl_Position` or `colors`, an array with an
    /// element for each target.
    pub last: &'a str,
    /// A sampler whose look-ups by `texture2D` call a function of the host's instead.
    pub redirect: Option<Redirect<'a>>,
}

/// See [`Host::redirect`].
#[derive(Clone, Copy, Debug)]
pub struct Redirect<'a> {
    /// As the shader calls it.
    pub sampler: &'a str,
    /// It takes what `texture2D` does.
    pub function: &'a str,
}

/// A vertex shader that compiles in `dialect`.
pub fn vertex(source: &Source, dialect: &Dialect, host: Host) -> Result<String> {
    let shader = translate(source, dialect, host)?;
    let last = host.last;
    Ok(format!(
        "#version 330 core\ninvariant gl_Position;\n{shader}void main() {{
es_gl_Position = vec4(0.0);\nes_main();\ngl_Position = es_gl_Position;\n{last}\n}}\n"
    ))
}

/// A fragment shader that compiles in `dialect`, and writes to so many `colors`.
pub fn fragment(source: &Source, dialect: &Dialect, colors: usize, host: Host) -> Result<String> {
    let shader = translate(source, dialect, host)?;
    let last = host.last;
    let mut clear = String::from("es_gl_FragColor = vec4(0.0);\n");
    let mut copy = String::new();
    for target in 0..colors {
        let _ = writeln!(clear, "es_gl_FragData[{target}] = vec4(0.0);");
        // A shader writes only one of the two.
        let _ = writeln!(copy, "colors[{target}] = es_gl_FragData[{target}] + es_gl_FragColor;");
    }
    Ok(format!(
        "#version 330 core\nlayout(location = 0) out vec4 colors[{colors}];
{FRAGMENT_INPUTS}{shader}void main() {{\n{clear}es_main();\n{copy}{last}\n}}\n"
    ))
}

/// What the driver calls a variable, or a part of a uniform such as `lights[1].color`.
pub fn name(path: &str) -> String {
    let rename = |part: &str| {
        let (word, index) = part.split_at(part.find('[').unwrap_or(part.len()));
        identifier(word) + index
    };
    path.split('.').map(rename).collect::<Vec<_>>().join(".")
}

/// A name that could be a swizzle stays, and so does that of a built-in function. No two names
/// become one, and none gets two underscores in a row, which are reserved.
fn identifier(word: &str) -> String {
    let could_swizzle =
        word.len() <= 4 && word.chars().all(|letter| "xyzwrgbastpq".contains(letter));
    if could_swizzle || builtins::is_name(word) {
        word.into()
    } else if word.starts_with('_') || word.contains("__") {
        format!("esu_{}", word.replace('_', "u_"))
    } else {
        format!("es_{word}")
    }
}

/// The host's head, and the shader with its `main` as `es_main`.
fn translate(source: &Source, dialect: &Dialect, host: Host) -> Result<String> {
    let tokens = preprocess(source, dialect)?;
    let unit = parse(source, dialect, &tokens)?;
    let mut wrapped: BTreeSet<_> = unit.functions.iter().map(|function| function.name).collect();
    if source.stage == Stage::Vertex {
        wrapped.extend(["texture2D", "texture2DProj", "textureCube"]);
    }
    wrapped.retain(|name| builtins::is_name(name));
    let mut text = String::from(host.head);
    text.extend(wrapped.iter().flat_map(|name| wrappers(name, source.stage)));
    let speller = Speller { stage: source.stage, wrapped, redirect: host.redirect };
    let mut rest = &tokens[..];
    while let [token, after @ ..] = rest {
        if starts_dropped_declaration(token, after) {
            rest = after.splitn(2, |token| token.text == ";").nth(1).unwrap_or_default();
            continue;
        }
        text += &speller.spell(token, after);
        text.push(if [";", "{", "}"].contains(&token.text) { '\n' } else { ' ' });
        rest = after;
    }
    Ok(text)
}

fn starts_dropped_declaration(token: &Token, after: &[Token]) -> bool {
    match token.text {
        "precision" | "attribute" => true,
        "varying" => token.span == Span::PREAMBLE,
        "invariant" => after.first().is_some_and(|next| next.text != "varying"),
        _ => false,
    }
}

struct Speller<'a> {
    stage: Stage,
    /// The built-in functions that have [`wrappers`].
    wrapped: BTreeSet<&'a str>,
    redirect: Option<Redirect<'a>>,
}

impl Speller<'_> {
    fn spell(&self, token: &Token, after: &[Token]) -> String {
        let next = |ahead: usize| after.get(ahead).map_or("", |token| token.text);
        let is_call = next(0) == "(";
        let redirect = self.redirect.filter(|redirect| is_call && next(1) == redirect.sampler);
        match (token.kind, token.text, redirect) {
            (TokenKind::Computed(number), ..) => number.to_string(),
            (_, "lowp" | "mediump" | "highp" | "invariant", _) => String::new(),
            (_, "varying", _) => if self.stage == Stage::Vertex { "out" } else { "in" }.into(),
            (_, "texture2D", Some(redirect)) => redirect.function.into(),
            (_, name, _) if is_call && self.wrapped.contains(name) => format!("es_{name}"),
            (_, name, _) if is_call && builtins::is_name(name) => modern(name),
            (_, word, _) if token.is_word() && !is_keyword(word) => identifier(word),
            (_, other, _) => other.into(),
        }
    }
}

/// `texture2DLodEXT` is `textureLod`, and so on.
fn modern(name: &str) -> String {
    name.replace("2D", "").replace("Cube", "").replace("EXT", "")
}

/// A shader's own overload would hide the built-in function, and a vertex shader has no bias. So
/// these give the function again, under the prefixed name.
fn wrappers(name: &str, stage: Stage) -> BTreeSet<String> {
    const PARAMETERS: [&str; 4] = ["a", "b", "c", "d"];
    let wrapper = |Overload { builtin, takes, gives }| {
        let is_bias =
            matches!(builtin, Builtin::Texture { lod: LodArguments::Bias, .. }) && takes.len() == 3;
        let callee = modern(name) + if is_bias && stage == Stage::Vertex { "Lod" } else { "" };
        let declare = |(ty, name): (&Type, _)| format!("{ty} {name}");
        let parameters = takes.iter().zip(PARAMETERS).map(declare).collect::<Vec<_>>().join(", ");
        let arguments = PARAMETERS[..takes.len()].join(", ");
        format!("{gives} es_{name}({parameters}) {{ return {callee}({arguments}); }}\n")
    };
    builtins::overloads(name).map(wrapper).collect()
}
