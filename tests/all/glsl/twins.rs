//! The GL back end's twins of the built-in shaders, run as a game's own, against their closures.

use goldraster::GlslProgram;

use super::Folder;

const TWINS: &str = "crates/scene/src/gl/twins";

/// Each node has the inverse transpose of its scale, for a twin's `normal_matrix`.
const STAGE: &str = "
    [camera]\nkind = 'perspective'\nposition = [0, 1.5, 3]\ntarget = [0, 0, 0]
    [lighting]\nbounce = 0.3
    [textures.sky]\nfaces = ['@/sky-px.png', '@/sky-nx.png', '@/sky-py.png', '@/sky-ny.png', '@/sky-pz.png', '@/sky-nz.png']
    [textures.wall]\nfile = '@/wall.png'\nfilter = 'trilinear'
    [meshes.ring]\nfile = '@/ring.vbuff'\nlayout = ['position', 'normal', 'uv', 'color', 'tangent']
    [[nodes]]\nmesh = 'ring'\nmaterial = 'm'\nscale = [1, 1.6, 0.8]
    #twin uniforms.normal_matrix = [1, 0, 0, 0, 0.625, 0, 0, 0, 1.25]
    [[nodes]]\nmesh = 'quad'\nmaterial = 'm'\nscale = [-2, 2, 1]\nposition = [0, 0, -1.5]
    #twin uniforms.normal_matrix = [-0.5, 0, 0, 0, 0.5, 0, 0, 0, 1]
    [[nodes]]\nposition = [-1, 2, 2]\nlight = { radius = 4, color = [1, 0.8, 0.6] }
    [[nodes]]\nposition = [1, 2, 2]\nlight = { radius = 8, direction = [0, -3, -4], cone = [30, 60] }
    [[nodes]]\nlight = { sun = true, direction = [3, -4, 0], color = [0.1, 0.2, 0.3] }";

/// A material, as the built-in shader takes it and as its twin does.
#[derive(Default)]
struct Material<'a> {
    shader: &'a str,
    switches: &'a [&'a str],
    /// The keys of both materials.
    common: &'a str,
    /// Keys of the built-in shader that are uniforms of the twin.
    parameters: &'a str,
    only_keys: &'a str,
    only_uniforms: &'a str,
}

/// The vertex and the fragment shader, put together as the manual says.
fn twin(shader: &str, switches: &[&str]) -> [String; 2] {
    let read = |name: &str| std::fs::read_to_string(format!("{TWINS}/{name}")).unwrap();
    let defines: String = switches.iter().map(|switch| format!("#define {switch}\n")).collect();
    [read("mesh.vsh"), read("base.fsh") + &read(&format!("{shader}.fsh"))]
        .map(|text| format!("{defines}{text}"))
}

#[track_caller]
fn agree(scene: &str, material: Material) {
    let Material { shader, switches, common, parameters, only_keys, only_uniforms } = material;
    let assets = std::path::absolute("scenes/assets").unwrap();
    let [vertex, fragment] = twin(shader, switches);
    let folder = Folder::new(&[("twin.vsh", &vertex), ("twin.fsh", &fragment)]);
    let render = |scene: &str, keys: String| {
        let text = format!("output.size = [160, 120]\n{scene}\n[materials.m]\n{common}\n{keys}");
        let text = text.replace('@', &assets.display().to_string().replace('\\', "/"));
        folder.open(&text).unwrap().render().unwrap().to_rgba8().into_owned()
    };
    let closure = render(scene, format!("shader = '{shader}'\n{parameters}\n{only_keys}"));
    let twin = render(
        &scene.replace("#twin", ""),
        format!(
            "shader = 'glsl'\nprogram = 'twin.fsh'
            [materials.m.uniforms]\n{parameters}\n{only_uniforms}"
        ),
    );
    let worst = closure.iter().zip(&twin).map(|(a, b)| a.abs_diff(*b)).max();
    assert!(worst <= Some(1), "`{shader}` is off by {worst:?}");
    assert!(closure.chunks(4).collect::<std::collections::HashSet<_>>().len() > 200);
}

#[test]
fn unlit() {
    let scene = "[meshes.card]\npositions = [[0, 0], [160, 0], [0, 120]]
        uvs = [[0, 0], [2, 0], [0, 2]]\nlightmap_uvs = [[0, 1], [0, 0], [1, 1]]
        [[nodes]]\nmesh = 'card'\nmaterial = 'm'";
    let material = Material {
        shader: "unlit",
        switches: &["TEXTURE", "LIGHTMAP"],
        common: "texture = '@/wall.png'",
        parameters: "color = '#ffc080c0'\nemission = [0.1, 0, 0.2]
            lightmap = '@/landscape.png'\nlightmap_range = 1.5",
        only_uniforms: "lightmap_rect = [0, 0, 1, 1]",
        ..Material::default()
    };
    agree(scene, material);
}

#[test]
fn lit() {
    #[rustfmt::skip]
    let switches = &[
        "LIT", "POINTS 1", "FLASHLIGHTS 1", "SUNS 1", "VERTEX_COLORS", "TEXTURE", "NORMAL_MAP",
        "GLOSS_MAP", "EMISSION_MAP", "CUBEMAP", "SPECULAR", "BOUNCE", "VEGETATION",
    ];
    let parameters = "normal_map = '@/wall-normal.png'\ngloss_map = '@/floor-gloss.png'
        shininess = 20\nreflectivity = 0.5\ncubemap = 'sky'\ncubemap_strength = 0.2
        emission = [0, 0.2, 0]\nemission_map = '@/landscape.png'";
    let only_uniforms = "color = '#ffffff'\neye.from = 'eye'\nambient.from = 'ambient'\nbounce = 0.3
        lights = [
            { color = [1, 0.8, 0.6], unbaked = 1, position = [-1, 2, 2], inverse_radius = 0.25, direction = [0, 0, 0], cone = [0, 0] },
            { color = [1, 1, 1], position = [1, 2, 2], inverse_radius = 0.125, direction = [0, -0.6, -0.8], cone = [0.5, 0.8660254] },
            { color = [0.1, 0.2, 0.3], direction = [0.6, -0.8, 0] },
        ]";
    for texture in ["wall", "@/ivy.png"] {
        let common = &format!("texture = '{texture}'\nblend = 'none'\nalpha_test = 0.5");
        let only_keys = "vegetation = true";
        agree(
            STAGE,
            Material { shader: "lit", switches, common, parameters, only_keys, only_uniforms },
        );
    }
}

#[test]
fn terrain() {
    let scene = "[meshes.map]\ntilemap = { tile_size = 53, sheet = [4, 4], tiles = [[1, 5, 9], [14, 3, 7]] }
        [[nodes]]\nmesh = 'map'\nmaterial = 'm'\nposition = [0.3, 4.2]";
    let material = Material {
        shader: "terrain",
        switches: &["TERRAIN", "TEXTURE"],
        common: "texture = '@/tiles-16.png'",
        parameters: "color = '#ffffff'\nterrain = '@/landscape.png'
            terrain_rect = [0.1, 0.2, 0.8, 0.9]\nterrain_size = 70\nblend_rate = 1.5",
        ..Material::default()
    };
    agree(scene, material);
}

#[test]
fn metaball() {
    let scene = "[surfaces.water]
        [meshes.drops]\nsprites = { size = 90, positions = [[50, 50], [80, 60], [100, 70], [70, 70]] }
        [materials.drop]\ntexture = '@/spot.png'\ncolor = '#80c0ff'\nblend = ['src_alpha', 'inv_src_alpha', 'one', 'one']
        [[nodes]]\nmesh = 'drops'\nmaterial = 'drop'\nsurface = 'water'\n[[nodes]]\nmesh = 'screen'\nmaterial = 'm'";
    let material = Material {
        shader: "metaball",
        switches: &["TEXTURE", "REFRACTION"],
        common: "texture = '@/landscape.png'\nblend = 'none'",
        parameters: "color = '#ffffff'\nwater = 'water'\nthreshold = [0.3, 0.6]\nexponent = 2
            magnify = 0.05",
        only_keys: "refraction = 12\nreach = 6",
        only_uniforms: "refraction = [0.075, 0.1]\nreach = [0.0375, 0.05]",
    };
    agree(scene, material);
}

#[test]
fn the_other_switches_are_glsl_es_too() {
    let lit = ["PROBE", "LIT", "POINTS 2", "FLASHLIGHTS 0", "SUNS 0", "SPECULAR", "AS_PUBLISHED"];
    for [vertex, fragment] in [twin("unlit", &["PROBE"]), twin("lit", &lit)] {
        let program = GlslProgram::from_text(Some(&vertex), &fragment).unwrap();
        assert!(program.uniforms().any(|name| name == "probe"));
    }
}
