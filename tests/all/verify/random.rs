//! Random scenes of every kind of draw, the same for the same seed.

use std::fmt::Write;

use super::dice::{Dice, say};

const PICTURES: &[&str] = &[
    "wall",
    "floor",
    "mosaic",
    "marble",
    "rose-window",
    "frond",
    "ivy",
    "spot",
    "chequer",
    "road",
];
const BLENDS: &[&str] = &[
    r#""none""#,
    r#""none""#,
    r#""normal""#,
    r#""normal""#,
    r#""add""#,
    r#""subtract""#,
    r#""max""#,
    r#"["dest_color", "zero"]"#,
    r#"["src_alpha", "inv_src_alpha", "one", "one"]"#,
];
const BIASES: &[[f64; 2]] =
    &[[-4.0, -1.0], [8.0, 2.0], [-16.0, 0.0], [-0.5, -0.25], [1.5, 0.75], [-2.5, 0.0]];

/// Who draws the scenes, which leave out what it cannot do.
///
/// - softpipe has no multisampling, and reads one face of a cube map for a whole quad.
/// - Under multisampling, llvmpipe 22's scissor lets half a pixel through at its left and top.
/// - Mesa 22's anisotropy is an elliptical filter that also blurs, which is legal but not modelled.
#[derive(Clone, Copy, Default)]
pub struct Driver {
    pub is_softpipe: bool,
    pub mesa_version: u32,
}

impl Driver {
    fn is_new_llvmpipe(self) -> bool {
        !self.is_softpipe && self.mesa_version >= 26
    }
}

/// The text of a scene file. It names the project's art by its full path.
pub fn scene(seed: u64, driver: Driver) -> String {
    let mut dice = Dice { state: seed, driver, ..Dice::default() };
    dice.scene();
    dice.text
}

fn asset(name: &str) -> String {
    file(&format!("scenes/assets/{name}"))
}

fn file(path: &str) -> String {
    format!("'{}/{path}'", env!("CARGO_MANIFEST_DIR"))
}

impl Dice {
    fn color(&mut self) -> [f64; 4] {
        let [red, green, blue, alpha] = self.numbers(0.2, 1.0);
        [red, green, blue, if self.one_in(3) { alpha } else { 1.0 }]
    }

    /// A place on or near a flat screen; on half pixels if `is_tied`.
    fn spot(&mut self, is_tied: bool) -> [f64; 2] {
        let spot = self.size.map(|side| self.number(-0.1 * side, 1.1 * side));
        if is_tied { spot.map(|at| (at * 2.0).round() / 2.0) } else { spot }
    }

    fn scene(&mut self) {
        self.size = [96 + self.below(97), 72 + self.below(73)].map(|side| side as f64);
        say!(self, "format = 1\n[output]\nsize = {:?}", self.size.map(|side| side as u32));
        say!(self, "clear = {:?}\nalpha = {}", self.color(), self.one_in(5));
        say!(self, "format = {:?}", if self.one_in(8) { "rgba8_srgb" } else { "rgba8" });
        self.is_multisampled = self.one_in(6) && !self.driver.is_softpipe;
        if self.is_multisampled {
            say!(self, "samples = 4");
        }
        for name in ["a", "b"] {
            let picture = asset(&format!("{}.png", self.pick(PICTURES)));
            say!(self, "[textures.{name}]\nfile = {picture}\nsrgb = {}", self.one_in(8));
            let filter = self.pick(&["nearest", "linear", "trilinear"]);
            say!(self, "filter = {filter:?}");
            if filter == "trilinear" && self.driver.is_new_llvmpipe() {
                say!(self, "anisotropy = {}", self.pick(&[1, 1, 4, 16]));
            }
            match self.below(8) {
                0 => say!(self, "border = {:?}", self.color()),
                _ => say!(self, "wrap = {:?}", self.pick(&["repeat", "clamp", "mirror"])),
            }
        }
        let is_flat = self.one_in(3);
        if !is_flat {
            self.world();
        }
        let has_surface = self.one_in(3);
        if has_surface {
            say!(
                self,
                "[surfaces.s]\ndepth = 'z'\nformat = {:?}",
                self.pick(&["rgba8", "rgba8", "rgba16f"])
            );
            say!(self, "filter = {:?}", self.pick(&["nearest", "linear", "linear"]));
            for number in 10..11 + self.below(2) {
                self.node(number, is_flat, &["a", "b"]);
                say!(self, "surface = 's'");
            }
        }
        for number in 0..2 + self.below(4) {
            self.node(
                number,
                is_flat,
                if has_surface { &["a", "a", "s", "s", "z"] } else { &["a", "b"] },
            );
        }
        if has_surface && self.one_in(3) {
            say!(self, "[materials.water]\nshader = 'metaball'\ntexture = 'a'\nwater = 's'");
            say!(self, "blend = 'normal'\ncolor = [1, 1, 1, 0.7]\nthreshold = [0.3, 0.7]");
            say!(self, "refraction = {}", self.pick(&[0, 8]));
            say!(self, "[[nodes]]\nmesh = 'screen'\nmaterial = 'water'");
        }
    }

    /// A camera in space, and lights.
    fn world(&mut self) {
        let ([x, z], y) = (self.numbers(1.5, 3.0), self.number(0.5, 3.0));
        let position = [x * self.pick(&[-1.0, 1.0]), y, z * self.pick(&[-1.0, 1.0])];
        say!(
            self,
            "[camera]\nposition = {position:?}\ntarget = {:?}",
            self.numbers::<3>(-0.3, 0.3)
        );
        if self.one_in(5) {
            say!(self, "kind = 'orthographic'\nheight = {}", self.number(2.0, 5.0));
        } else {
            say!(self, "kind = 'perspective'\nfov = {}", self.number(35.0, 90.0));
        }
        say!(self, "near = {}\nfar = {}", self.pick(&[0.1, 0.1, 2.0]), self.pick(&[7, 100, 1000]));
        say!(self, "[lighting]\nbounce = {}", self.pick(&[0.0, 0.3]));
        let faces = ["px", "nx", "py", "ny", "pz", "nz"].map(|it| asset(&format!("sky-{it}.png")));
        say!(self, "[textures.sky]\nfaces = [{}]", faces.join(", "));
        for _ in 0..1 + self.below(4) {
            let [x, y, z] = self.numbers(-2.5, 2.5);
            let shape = match self.below(4) {
                0 => "sun = true, direction = [0.4, -1, 0.3]".into(),
                1 => format!("radius = 8, direction = [{}, -2, {}], cone = [15, 30]", -x, -z),
                _ => format!("radius = {}", self.number(3.0, 7.0)),
            };
            say!(self, "[[nodes]]\nposition = {:?}", [x, y.abs() + 0.5, z]);
            say!(self, "light = {{ {shape}, color = {:?} }}", self.numbers::<3>(0.2, 0.9));
        }
    }

    fn node(&mut self, number: usize, is_flat: bool, textures: &[&str]) {
        let (mesh, is_solid) = if is_flat { self.flat_mesh(number) } else { self.mesh(number) };
        say!(self, "[materials.m{number}]\ncolor = {:?}", self.color());
        if !self.one_in(4) {
            say!(self, "texture = {:?}", self.pick(textures));
        }
        if is_solid && !self.one_in(3) {
            self.lit();
        } else if is_flat && self.one_in(6) {
            say!(self, "shader = 'terrain'\nterrain = 'b'\nterrain_size = 50");
        } else if self.one_in(4) {
            let shader = self.pick(&["haze", "grain", "rings"]);
            say!(self, "shader = 'glsl'");
            say!(self, "fragment = {}", file(&format!("tests/data/verify/{shader}.fsh")));
        }
        self.state();
        say!(self, "[[nodes]]\nmesh = {mesh}\nmaterial = 'm{number}'");
        if is_flat && self.one_in(3) {
            say!(self, "rotation = [0, 0, {}]", self.number(-30.0, 30.0));
        } else if !is_flat {
            let turn = if self.one_in(2) { 180.0 } else { 5.0 };
            say!(self, "position = {:?}", self.numbers::<3>(-1.0, 1.0));
            say!(self, "rotation = {:?}", self.numbers::<3>(-turn, turn));
            say!(self, "scale = {:?}", self.numbers::<3>(0.5, 1.3));
        }
    }

    fn lit(&mut self) {
        say!(self, "shader = 'lit'\nvegetation = {}", self.one_in(6));
        say!(self, "reflectivity = {}", self.pick(&[0.0, 0.5, 1.0]));
        say!(self, "shininess = {}", self.number(4.0, 80.0));
        if self.one_in(2) {
            say!(
                self,
                "normal_map = {}",
                asset(self.pick(&["wall-normal.png", "floor-normal.png"]))
            );
        }
        if self.one_in(3) {
            say!(self, "gloss_map = {}", asset("floor-gloss.png"));
        }
        if self.one_in(4) && !self.driver.is_softpipe {
            say!(self, "cubemap = 'sky'\ncubemap_strength = 0.6");
        }
    }

    fn state(&mut self) {
        say!(self, "blend = {}", self.pick(BLENDS));
        match self.below(14) {
            0 => say!(self, "cull = {:?}", self.pick(&["back", "front"])),
            1 => say!(self, "depth_test = {:?}", self.pick(&["less", "always", "greater"])),
            2 => say!(self, "depth_write = false"),
            3 => say!(self, "alpha_test = {}", self.number(0.1, 0.6)),
            4 if self.is_multisampled && !self.driver.is_new_llvmpipe() => {}
            4 => say!(self, "scissor = {:?}", self.list(4, |dice| 10 + dice.below(80))),
            5 => say!(self, "viewport = {:?}", [self.below(20), self.below(20), 70, 50]),
            6 => say!(self, "color_mask = {:?}", self.pick(&["rg", "gba", "rgb"])),
            7 => say!(self, "stencil.pass = {:?}", self.pick(&["increment", "invert"])),
            8 => say!(self, "stencil.test = {:?}", self.pick(&["equal", "less"])),
            9 => say!(self, "depth_bias = {:?}", self.pick(BIASES)),
            10 | 11 if self.is_multisampled => say!(self, "alpha_to_coverage = true"),
            _ => {}
        }
    }

    /// Its name, and whether it has faces to light.
    fn mesh(&mut self, number: usize) -> (String, bool) {
        match self.below(8) {
            0 | 1 => return (format!("{:?}", self.pick(&["cube", "sphere", "quad"])), true),
            2 => return (asset(self.pick(&["knot.obj", "urn.obj", "pedestal.obj"])), true),
            3 | 4 => {
                let (side, repeats) = (self.pick(&[2.0, 12.0, 100.0]), self.number(1.0, 8.0));
                let corners = [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]];
                let place =
                    |[u, v]: [f64; 2]| [(2.0 * u - 1.0) * side, 0.0, (2.0 * v - 1.0) * side];
                say!(self, "[meshes.m{number}]\ntopology = 'triangle_strip'");
                say!(self, "positions = {:?}", corners.map(place));
                say!(self, "uvs = {:?}", corners.map(|uv| uv.map(|at| at * repeats)));
            }
            _ => {
                let reach = self.pick(&[1.5, 1.5, 6.0]);
                let has_faces = self.soup(number, |dice| dice.numbers::<3>(-reach, reach).into());
                return (format!("'m{number}'"), has_faces);
            }
        }
        (format!("'m{number}'"), true)
    }

    fn flat_mesh(&mut self, number: usize) -> (String, bool) {
        let is_tied = self.one_in(2);
        match self.below(8) {
            0 => return ("'screen'".into(), false),
            1 | 2 => {
                let (count, size) = (1 + self.below(20), 8 + self.below(57));
                say!(self, "[meshes.m{number}.sprites]\nsize = {size}");
                say!(self, "positions = {:?}", self.list(count, |dice| dice.spot(is_tied)));
            }
            3 => {
                let tile = |dice: &mut Self| dice.below(4) | dice.below(8) << 28;
                say!(self, "[meshes.m{number}.tilemap]\nsheet = [2, 2]");
                say!(self, "tile_size = {}", self.pick(&[16, 25, 32]));
                say!(self, "tiles = {:?}", self.list(4, |dice| dice.list(5, tile)));
            }
            4 => {
                say!(self, "[meshes.m{number}.track]\nwidth = {}", self.number(8.0, 30.0));
                say!(self, "points = {:?}", self.list(4, |dice| dice.spot(false)));
            }
            _ => _ = self.soup(number, |dice| dice.spot(is_tied).into()),
        }
        (format!("'m{number}'"), false)
    }

    /// Primitives between unrelated places. It says whether they are triangles.
    fn soup(&mut self, number: usize, place: impl FnMut(&mut Self) -> Vec<f64>) -> bool {
        let faces = ["triangles", "triangles", "triangles", "triangle_strip", "triangle_fan"];
        let has_faces = !self.one_in(4);
        let topology =
            self.pick(if has_faces { &faces } else { &["lines", "line_strip", "points"] });
        let count = 6 * (1 + self.below(3));
        say!(self, "[meshes.m{number}]\ntopology = {topology:?}");
        say!(self, "positions = {:?}", self.list(count, place));
        say!(self, "colors = {:?}", self.list(count, Self::color));
        say!(self, "uvs = {:?}", self.list(count, |dice| dice.numbers::<2>(-0.5, 1.5)));
        has_faces
    }
}
