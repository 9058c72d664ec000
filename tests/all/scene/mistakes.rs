//! Every mistake shows its line and its cure.

use super::{Sketch, assert_says};

/// Each case is a scene whose last line is wrong, and a part of the message.
#[track_caller]
fn refuses(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        let sketch = Sketch::new(text).with_row("a.png", &[[0; 4]]);
        let error = sketch.open(&[]).expect_err(text);
        assert_says(&error, expected);
        assert_says(&error, text.lines().last().unwrap());
        assert_eq!(error.line(), Some(text.lines().count()), "{error}");
        assert_eq!(error.file(), Some(&*sketch.path("scene.toml")));
    }
}

#[test]
fn an_unknown_key_suggests_the_nearest() {
    refuses(&[
        ("format = 1\n[ouput]", "did you mean `output`?"),
        ("[[node]]", "did you mean `nodes`?"),
        ("[output]\nsamples = 4\nSize = [4, 4]", "did you mean `size`?"),
        ("[camera]\nkind = 'perspective'\npositon = [0, 0, 1]", "did you mean `position`?"),
        ("[materials.m]\ncolour = '#ffffff'", "did you mean `color`?"),
        ("[materials.m]\nshininess = 3\nshadr = 'lit'", "did you mean `shader`?"),
        ("[meshes.m]\nposition = []", "did you mean `positions`?"),
        ("[meshes.m.track]\nwidht = 3", "did you mean `width`?"),
        ("[[nodes]]\n[[nodes]]\nlight = { raduis = 3 }", "did you mean `radius`?"),
        (
            "[lighting]\nfog = 1",
            "use `ambient`, `bounce`, `sky`, `sky_map`, `sky_rotation` or `probes`",
        ),
        (
            "[materials.m]\nshader = 'lit'\nroughness = 8",
            "`shininess` for a number and `gloss_map`",
        ),
    ]);
}

#[test]
fn an_unknown_name_suggests_the_nearest() {
    refuses(&[
        ("[materials.wall]\n[[nodes]]\nmesh = 'quad'\nmaterial = 'wal'", "did you mean `wall`?"),
        ("[surfaces.water]\n[[nodes]]\nmesh = 'quad'\nsurface = 'watr'", "did you mean `water`?"),
        ("[[nodes]]\nmesh = 'spere'", "did you mean `sphere`?"),
        ("[textures.brick]\nfile = 'a.png'\n[materials.m]\ntexture = 'brik'", "mean `brick`?"),
        ("[materials.m]\ntexture = 'b.png'", "did you mean `a.png`?"),
        ("[materials.m]\nshader = 'lit'\ncubemap = 'a.png'", "no texture with six `faces`"),
        ("[textures.t]\nfile = 'a.png'\nfilter = 'neerest'", "did you mean `nearest`?"),
        ("[materials.m]\nblend = ['one', 'inv_source_alpha']", "did you mean `inv_src_alpha`?"),
        ("[materials.m]\nblend = 'screen'", "use `none`, `normal`, `add`, `subtract` or `max`"),
        ("[camera]\nkind = 'ortho'", "did you mean `orthographic`?"),
    ]);
}

#[test]
fn a_key_that_does_not_apply_is_refused() {
    refuses(&[
        ("[camera]\nfov = 45", "set `kind` to `perspective` or `gamemaker`"),
        ("[camera]\nkind = 'gamemaker'\nview = []\nfov = 45", "cannot go with `view`"),
        ("[materials.m]\nnormal_map = 'a.png'", "set `shader` to `lit`"),
        ("[materials.m]\nshader = 'terrain'\nemission = '#ffffff'", "`unlit` or `lit`"),
        ("[meshes.m]\nfile = 'a.obj'\nuvs = []", "a mesh that has `positions`"),
        ("[meshes.m]\nfile = 'a.obj'\ntopology = 'lines'", "`positions` or a `layout`"),
        ("[meshes.m]\npositions = []\nlayout = []", "a mesh that has a `file`"),
        ("[meshes.m]\npositions = []\nfile = 'a.obj'", "cannot go with `positions`"),
        ("[[nodes]]\nlight.sun = true\nlight.radius = 3", "does not apply to a sun"),
        ("[[nodes]]\nlight.radius = 3\nlight.direction = [0, 1, 0]", "needs a `cone`"),
        ("[[nodes]]\nmatrix = [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1]\nscale = 2", "with `matrix`"),
    ]);
}

#[test]
fn a_material_with_no_mesh_is_a_warning() {
    let scene = Sketch::new("[materials.m]\n[[nodes]]\nmaterial = 'm'").open(&[]).unwrap();
    assert_says(&scene.warnings()[0], "without a `mesh`");
    assert_eq!(scene.warnings()[0].line(), Some(3));
}

#[test]
fn a_missing_key_is_named() {
    refuses(&[
        ("format = 1\ncamera = { kind = 'perspective', position = [0, 0, 1] }", "needs `target`"),
        ("[[nodes]]\nlight = {}", "a light needs `radius`"),
        ("[materials]\nm = { shader = 'metaball' }", "needs `water`"),
        ("format = 1\n[meshes.m]", "one of `positions`, `file`"),
    ]);
}

#[test]
fn a_bad_value_says_what_is_wanted() {
    refuses(&[
        ("[[nodes]]\nposition = [0, nan]", "finite"),
        ("[[nodes]]\nscale = -inf", "finite"),
        ("[[nodes]]\nscale = 1e39", "finite"),
        ("[[nodes]]\nscale = [1, 2]", "1 or 3 numbers"),
        ("[[nodes]]\nvisible = 'no'", "true or false"),
        ("[[nodes]]\nlight = { radius = -1 }", "above 0"),
        ("[[nodes]]\nlight = { sun = true, direction = [0, 0, 0] }", "longer than 0"),
        (
            "[[nodes]]\nlight = { radius = 1, direction = [0, 0, 1], cone = [9, 3] }",
            "inner ≤ outer",
        ),
        ("[output]\nsize = [0, 4]", "from 1 to 16384"),
        ("[output]\nsize = [99999999999999999999999999999999999999999, 4]", "from 1 to 16384"),
        ("[output]\nsize = [4.5, 4]", "whole number"),
        ("[output]\nsamples = 3", "1, 2, 4 or 8"),
        ("[output]\nclear = '#12345'", "#rrggbb"),
        ("[output]\nclear = '#+12345'", "#rrggbb"),
        ("[output]\nclear_depth = 2", "from 0 to 1"),
        ("[materials.m]\nalpha_test = 128", "from 0 to 1"),
        ("[materials.m]\ncolor_mask = 'rgbx'", "letters r, g, b and a"),
        ("[materials]\ntexture = 'a.png'", "[materials.NAME]"),
        ("format = 1\n[nodes]", "[[nodes]]"),
        ("[meshes.m]\npositions = [[0, 0]]\nindices = [0, 0,\n1]", "index 1 is out of range"),
        ("[meshes.m]\npositions = [[0, 0]]\nuvs = []", "one for each position"),
        ("[camera]\nkind = 'perspective'\nposition = [0, 0, 1]\ntarget = [0, 0, 1]", "must differ"),
        ("[output]\nsize = [4, 4] 5", "not valid TOML"),
    ]);
}

#[test]
fn a_slip_in_the_toml_has_its_cause_named() {
    refuses(&[
        ("[output]\nsamples\u{a0}= 4", "no-break"),
        ("[output]\nclear = “#ffffff”", "curly quotes"),
        ("[output]\nclear = #ffffff", "a colour needs quotes"),
        ("[[nodes]]\nmesh = \"models\\cup.obj\"", "write paths with /"),
        ("[[nodes]]\nmesh = \"models\\tree.obj\"", "write paths with /"),
        ("[output]\nnodes = []", "before the first [table]"),
        ("'output.samples' = 4", "leave them out"),
    ]);
}

#[test]
fn a_file_that_is_no_scene_is_called_what_it_is() {
    let sketch = Sketch::new("# nothing yet");
    sketch.write("a.obj", "o empty");
    sketch.write("a.fsh", "void main() {}");
    std::fs::File::create(sketch.path("huge.toml")).unwrap().set_len((128 << 20) + 1).unwrap();
    for (name, expected) in [
        ("scene.toml", "the scene is empty"),
        ("a.obj", "the model has no faces"),
        ("a.fsh", "a shader, not a scene"),
        ("huge.toml", "the limit is 134217728"),
    ] {
        assert_says(&goldraster::Scene::open(sketch.path(name)).unwrap_err(), expected);
    }
}

#[test]
fn names_are_unique() {
    refuses(&[
        ("[[nodes]]\nname = 'a'\n[[nodes]]\nname = 'a'", "already named `a`"),
        ("[textures.a]\nfile = 'a.png'\n[surfaces.a]", "both named `a`"),
        ("[materials.a]\n[materials.a]", "duplicate"),
    ]);
}

#[test]
fn what_this_version_lacks_is_said_plainly() {
    refuses(&[("novelty = true\nformat = 2", "format 2, which is newer")]);
}

#[test]
fn a_cycle_of_surfaces_names_its_members() {
    let start = "surfaces = { a = {}, b = {}, c = {} }
        materials = { a.texture = 'a', b.texture = 'b', c.texture = 'c' }
        [[nodes]]\nmesh = 'screen'\nsurface = 'a'\nmaterial = 'b'
        [[nodes]]\nmesh = 'screen'\nsurface = 'b'\nmaterial = 'c'
        [[nodes]]\nmesh = 'screen'\nsurface = 'c'";
    refuses(&[
        (&format!("{start}\nmaterial = 'b'"), "cycle: `b` samples `c` samples `b`"),
        (&format!("{start}\nmaterial = 'c'"), "cycle: `c` samples `c`"),
    ]);
}

#[test]
fn limits_are_met_exactly() {
    let lights = |count| "[[nodes]]\nlight.radius = 1\n".repeat(count);
    let surfaces = |count| (0..count).map(|at| format!("[surfaces.s{at}]\n")).collect::<String>();
    assert!(Sketch::new(&(lights(1024) + &surfaces(256))).open(&[]).is_ok());
    refuses(&[
        (&lights(1025), "at most 1024 active lights"),
        (&surfaces(257), "at most 256 surfaces"),
        ("format = 1\noutput = { size = [16384, 16384], samples = 8 }", "the limit is 4096"),
        ("output.size = [16384, 16384]\n[surfaces.a]\n[surfaces.b]", "the limit is 4096"),
    ]);
}

/// A key that was accepted and never read would let the date through.
#[test]
fn every_key_is_read() {
    let look = "position = [0, 0, 1], target = [0, 0, 0]";
    let state = "texture color blend blend_op cull depth_test depth_write depth_bias alpha_test \
                 color_mask viewport scissor lightmap lightmap_range emission";
    let lit = "normal_map gloss_map shininess reflectivity cubemap cubemap_strength decal \
               vegetation as_published lightmap lightmap_range emission";
    let tables = [
        ("output", "", "size clear clear_depth format samples alpha"),
        ("camera", "", "kind position size"),
        ("camera", &format!("kind = 'perspective', {look}"), "position target up fov near far"),
        ("camera", &format!("kind = 'orthographic', height = 1, {look}"), "up height near far"),
        ("camera", &format!("kind = 'gamemaker', {look}"), "up fov aspect near far"),
        ("lighting", "", "ambient bounce sky"),
        ("textures.t", "file = 'a.png'", "file filter wrap srgb"),
        ("surfaces.s", "", "size clear clear_depth format samples camera filter wrap"),
        ("meshes.m", "positions = []", "normals tangents uvs lightmap_uvs colors indices topology"),
        ("meshes.m.sprites", "positions = [], size = 1", "positions size colors"),
        ("meshes.m.track", "points = []", "smooth closed precision width part_size seamless"),
        (
            "meshes.m.tilemap",
            "tile_size = 1, sheet = [4, 4], mask = [], autotile = 16",
            "tile_size sheet mask autotile closed_edge",
        ),
        ("materials.m", "", state),
        ("materials.m", "shader = 'lit'", lit),
        (
            "materials.m",
            "shader = 'terrain', terrain = 'a.png'",
            "terrain_rect terrain_size blend_rate",
        ),
        (
            "materials.m",
            "shader = 'metaball', water = 'a.png'",
            "threshold exponent refraction reach magnify",
        ),
    ];
    let check = |sketch: &Sketch, table: &str, keys: &str| {
        for key in keys.split_whitespace() {
            let setting = format!("{table}.{key}=[2000-01-01]");
            let error = sketch.open(&[&setting]).expect_err(&setting);
            assert_says(&error, &format!("{setting}: `{key}` needs"));
        }
    };
    for (table, body, keys) in tables {
        check(&Sketch::new(&format!("{table} = {{ {body} }}")), table, keys);
    }
    let node = Sketch::new(
        "[[nodes]]\nmesh = 'quad'\nlight = { radius = 1, direction = [0, 0, 1], cone = [1, 2] }",
    );
    check(
        &node,
        "nodes.0",
        "name mesh material surface lightmap_rect position rotation scale matrix visible light",
    );
    check(
        &node,
        "nodes.0.light",
        "color brightness radius falloff offset direction cone sun active baked",
    );
}
