//! The built-in shaders written in GLSL ES, against their closures.

use super::Folder;

const STAGE: &str = "
    [camera]\nkind = 'perspective'\nposition = [0, 1.5, 3]\ntarget = [0, 0, 0]
    [lighting]\nbounce = 0.3
    [textures.sky]\nfaces = ['@/sky-px.png', '@/sky-nx.png', '@/sky-py.png', '@/sky-ny.png', '@/sky-pz.png', '@/sky-nz.png']
    [textures.wall]\nfile = '@/wall.png'\nfilter = 'trilinear'
    [meshes.ring]\nfile = '@/ring.vbuff'\nlayout = ['position', 'normal', 'uv', 'color', 'tangent']
    [[nodes]]\nmesh = 'ring'\nmaterial = 'm'\nscale = [1, 1.6, 0.8]\nrotation = [20, 0, 10]
    [[nodes]]\nmesh = 'quad'\nmaterial = 'm'\nscale = [-2, 2, 1]\nposition = [0, 0, -1.5]
    [[nodes]]\nposition = [-1, 2, 2]\nlight = { radius = 4, color = '#ffd9a0' }
    [[nodes]]\nposition = [1, 2, 2]\nlight = { radius = 9, direction = [0, -1, -1], cone = [10, 25] }
    [[nodes]]\nlight = { sun = true, direction = [1, -1, 0], color = [0.1, 0.2, 0.3] }";

/// Draws `scene` with the material `m` built in, and then with the same keys as uniforms.
#[track_caller]
fn agree(scene: &str, shader: &str, shared: &str, keys: &str, [built_in, uniforms]: [&str; 2]) {
    let root = std::path::absolute("scenes").unwrap().display().to_string().replace('\\', "/");
    let render = |material: String| {
        let text =
            format!("output.size = [160, 120]\n{scene}\n[materials.m]\n{shared}\n{material}");
        let text = text.replace('@', &format!("{root}/assets"));
        Folder::new(&[]).open(&text).unwrap().render().unwrap().to_rgba8().into_owned()
    };
    let stage = |key: &str, ending: &str| {
        let file = format!("{root}/shaders/{shader}.{ending}");
        if std::fs::exists(&file).unwrap() { format!("{key} = '{file}'") } else { String::new() }
    };
    let (vertex, fragment) = (stage("vertex", "vsh"), stage("fragment", "fsh"));
    let closure = render(format!("shader = '{shader}'\n{keys}\n{built_in}"));
    let twin = render(format!(
        "shader = 'glsl'\n{vertex}\n{fragment}\n[materials.m.uniforms]\n{keys}\n{uniforms}"
    ));
    let worst = closure.iter().zip(&twin).map(|(a, b)| a.abs_diff(*b)).max();
    assert!(worst <= Some(1), "`{shader}` is off by {worst:?}");
    assert!(closure.chunks(4).collect::<std::collections::HashSet<_>>().len() > 200);
}

#[test]
fn unlit() {
    agree(
        STAGE,
        "unlit",
        "texture = 'wall'\ncolor = '#ffc080c0'",
        "emission = [0.1, 0, 0.2]",
        ["", ""],
    );
}

#[test]
fn lit() {
    let keys = "normal_map = '@/wall-normal.png'\ngloss_map = '@/floor-gloss.png'\nshininess = 20
        reflectivity = 0.5\ncubemap = 'sky'\ncubemap_strength = 0.2\nemission = [0, 0.05, 0]\nvegetation = true";
    let uniforms = "lights.from = 'lights'\nlight_colors.from = 'light_colors'\nlight_count.from = 'light_count'
        eye.from = 'eye'\nambient.from = 'ambient'\nbounce = 0.3\nhas_gloss_map = true
        beams = [[0, 0, 0], [0, -1, -1]]\ncones = [[0, 0], [10, 25]]
        sun_direction = [1, -1, 0]\nsun_color = [0.1, 0.2, 0.3]";
    for texture in ["wall", "@/ivy.png"] {
        agree(
            STAGE,
            "lit",
            &format!("texture = '{texture}'\nblend = 'none'\nalpha_test = 0.5"),
            keys,
            ["", uniforms],
        );
    }
}

#[test]
fn terrain() {
    let scene = "[meshes.map]\ntilemap = { tile_size = 53, sheet = [4, 4], tiles = [[1, 5, 9], [14, 3, 7]] }
        [[nodes]]\nmesh = 'map'\nmaterial = 'm'\nposition = [0.3, 4.2]";
    let keys = "terrain = '@/landscape.png'\nterrain_rect = [0.1, 0.2, 0.8, 0.9]\nterrain_size = 70\nblend_rate = 1.5";
    agree(scene, "terrain", "texture = '@/tiles-16.png'", keys, ["", ""]);
}

#[test]
fn metaball() {
    let scene = "[surfaces.water]
        [meshes.drops]\nsprites = { size = 90, positions = [[50, 50], [80, 60], [100, 70], [70, 70]] }
        [materials.drop]\ntexture = '@/spot.png'\ncolor = '#80c0ff'\nblend = ['src_alpha', 'inv_src_alpha', 'one', 'one']
        [[nodes]]\nmesh = 'drops'\nmaterial = 'drop'\nsurface = 'water'\n[[nodes]]\nmesh = 'screen'\nmaterial = 'm'";
    let keys = "water = 'water'\nthreshold = [0.3, 0.6]\nexponent = 2\nrefraction = 8\nreach = 4\nmagnify = 0.05";
    agree(
        scene,
        "metaball",
        "texture = '@/landscape.png'\nblend = 'none'",
        keys,
        ["", "water_size.from = 'target_size'"],
    );
}
