//! Puts a twin's GLSL ES between the lines that make it GLSL 3.30.

use std::fmt::{Display, Write};

use goldraster_core::Sampler;

use crate::gl::driver::ProgramText;
use crate::gl::tiles;

const VERTEX: &str = include_str!("mesh.vsh");
const FRAGMENT_START: &str = include_str!("base.fsh");
const DESKTOP_VERTEX: &str = include_str!("desktop.vert");
const DESKTOP_FRAGMENT: &str = include_str!("desktop.frag");

/// What one variant of a twin adds to its files.
#[derive(Default)]
pub(super) struct Variant {
    defines: String,
    /// The textures that stay inside a tile. The vertex stage insets the tile for each.
    tiled: Vec<&'static str>,
}

impl Variant {
    pub fn define(&mut self, name: &str, value: impl Display) {
        let _ = writeln!(self.defines, "#define {name} {value}");
    }

    pub fn switch(&mut self, name: &str, on: bool) {
        if on {
            self.define(name, "");
        }
    }

    pub fn read_anywhere(&mut self, map: &str) {
        self.define(&format!("read_{map}(at)"), format!("texture({map}, at)"));
    }

    pub fn read_in_tile(&mut self, map: &'static str, sampler: Sampler) {
        let read = tiles::read(sampler, map, &format!("{map}_inset"));
        self.define(&format!("read_{map}(at)"), read);
        self.tiled.push(map);
    }

    /// Both stages, for the twin whose own file is `shade`.
    pub fn source(&self, shade: &str) -> ProgramText {
        let head = format!("#version 330 core\n{}{}", self.defines, tiles::INSET);
        let mut vertex = format!("{head}{DESKTOP_VERTEX}flat out vec4 tile;\n");
        let mut fragment = format!("{head}{DESKTOP_FRAGMENT}flat in vec4 tile;\n{}", tiles::FILTER);
        let mut insets = String::new();
        for map in &self.tiled {
            let _ = writeln!(vertex, "uniform sampler2D {map};\nflat out vec4 {map}_inset;");
            let _ = writeln!(fragment, "flat in vec4 {map}_inset;");
            let _ = writeln!(insets, "{map}_inset = inset(in_tile, {map}, 0);");
        }
        let _ = writeln!(vertex, "#define main twin_main\n{VERTEX}#undef main");
        let _ = writeln!(vertex, "void main() {{\ntwin_main();\ntile = in_tile;\n{insets}}}");
        ProgramText { vertex, fragment: [&fragment, FRAGMENT_START, shade].concat() }
    }
}
