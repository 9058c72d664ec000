//! A game's own shaders as the driver gets them, for one mesh.

use std::fmt::Write;

use goldraster_core::{Result, Sampler};
use goldraster_shader::glsl::desktop::{self, Host, Redirect};
use goldraster_shader::{Program, Stage};

use super::driver::ProgramText;
use super::tiles;
use crate::glsl::{Column, GAMEMAKER, TILE_BORDER};

/// The uniform that holds the material's colour.
pub(super) const TINT: &str = "tint";

/// The uniform that `near_tile` reads.
pub(super) const SHEET: &str = "sheet";

/// What, besides its mesh, decides a program's text.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Options {
    /// On a tile map, the sampler of its base texture.
    pub tiles: Option<Sampler>,
    /// OpenGL ignores alpha to coverage on a single sample, so the shader must stand in.
    pub is_cut_out: bool,
}

/// Each of `columns` is four floats at its own location. On a tile map the tiles follow.
pub(super) fn text(program: &Program, columns: &[Column], options: Options) -> Result<ProgramText> {
    Ok(ProgramText {
        vertex: vertex(program, columns, options)?,
        fragment: fragment(program, options)?,
    })
}

fn vertex(program: &Program, columns: &[Column], options: Options) -> Result<String> {
    let mut head = format!("uniform vec4 {TINT};\n");
    let mut locations = columns.iter().enumerate();
    for parts in program.attributes().chunk_by(|a, b| a.name == b.name) {
        let mut values = Vec::new();
        for (part, (location, column)) in parts.iter().zip(&mut locations) {
            let _ = writeln!(head, "layout(location = {location}) in vec4 column{location};");
            let tint =
                if matches!(column, Column::Color) { format!(" * {TINT}") } else { String::new() };
            values.push(format!("(column{location}{tint}).{}", &"xyzw"[..part.width()]));
        }
        let ty = &parts[0].ty;
        let name = desktop::name(&parts[0].name);
        let _ = writeln!(head, "{ty} {name} = {ty}({});", values.join(", "));
    }
    // The framebuffer's first row is the picture's top.
    let mut last = String::from("gl_Position.y = -gl_Position.y;");
    if options.tiles.is_some() {
        let _ = writeln!(head, "layout(location = {}) in vec4 in_tile;", columns.len());
        head += "flat out vec4 own_tile;\n";
        last += "\nown_tile = in_tile;";
    }
    let host = Host { head: &head, last: &last, redirect: None };
    desktop::vertex(program.source(Stage::Vertex), &GAMEMAKER, host)
}

fn fragment(program: &Program, options: Options) -> Result<String> {
    let head = options.tiles.map(|sampler| {
        let read = tiles::read(sampler, SHEET, &format!("inset(tile, {SHEET}, 0)"));
        let defines = format!("#define BORDER {TILE_BORDER:?}\n#define READ_IN_TILE {read}\n");
        [&defines, tiles::INSET, tiles::FILTER, tiles::NEAR_TILE].concat()
    });
    let redirect = Redirect { sampler: "gm_BaseTexture", function: "near_tile" };
    let host = Host {
        head: head.as_deref().unwrap_or_default(),
        last: if options.is_cut_out { "if (!(colors[0].a > 0.5)) discard;" } else { "" },
        redirect: options.tiles.map(|_| redirect),
    };
    desktop::fragment(program.source(Stage::Fragment), &GAMEMAKER, program.colors(), host)
}
