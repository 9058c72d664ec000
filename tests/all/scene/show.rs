//! The diagnostic views.

use goldraster::{Diagram, Show};

use super::{Sketch, assert_says, bytes, small_scenes};

/// A row of four pixels: a far card on the first three, a near one on the second, and a clear one
/// over the third.
const CARDS: &str = "
    output.size = [4, 1]
    meshes.wide.sprites = { positions = [[1.5, 0.5]], size = [3, 1] }
    meshes.dot.sprites = { positions = [[0.5, 0.5]], size = 1 }
    materials.clear = { color = [1, 1, 1, 0], depth_write = false }
    nodes = [
        { name = 'near', mesh = 'dot', position = [1, 0, -50] },
        { name = 'far', mesh = 'wide' },
        { name = 'clear', mesh = 'dot', position = [2, 0], material = 'clear' },
    ]";

fn show(text: &str, settings: &[&str], show: Show) -> Diagram {
    Sketch::new(text).open(settings).unwrap().show(show).unwrap()
}

/// What the legend says of each pixel of the first row.
fn meanings(diagram: &Diagram) -> Vec<&str> {
    let meaning = |x| {
        let entry = diagram
            .legend
            .iter()
            .find(|(color, _)| bytes(&diagram.picture, x, 0).starts_with(color));
        entry.map_or("", |(_, meaning)| meaning.as_str())
    };
    (0..diagram.picture.width()).map(meaning).collect()
}

#[test]
fn nodes_show_what_is_seen_through_clear_layers() {
    let diagram = show(CARDS, &[], Show::Nodes);
    assert_eq!(meanings(&diagram), ["node `far`", "node `near`", "node `far`", ""]);
    assert_eq!(diagram.legend.len(), 2);
}

#[test]
fn overdraw_counts_hidden_and_clear_fragments() {
    let diagram = show(CARDS, &[], Show::Overdraw);
    assert_eq!(meanings(&diagram), ["1 fragment", "2 fragments", "2 fragments", "0 fragments"]);
}

#[test]
fn depth_runs_from_white_to_dark_grey_also_when_reversed() {
    let greys =
        |settings| [0, 1, 3].map(|x| bytes(&show(CARDS, settings, Show::Depth).picture, x, 0)[0]);
    assert_eq!(greys(&[]), [51, 255, 10]);
    let reversed = [
        "output.clear_depth=0",
        "materials.clear={ depth_test = 'greater' }",
        "nodes.near={ mesh = 'dot', position = [1, 0, 50], material = 'clear' }",
        "nodes.far.material=clear",
    ];
    assert_eq!(greys(&reversed), [51, 255, 10]);
}

#[test]
fn normals_are_the_worlds_and_follow_the_normal_map() {
    let sketch = Sketch::new(
        "output.size = [1, 1]
        camera = { kind = 'perspective', position = [2, 0, 0], target = [0, 0, 0] }
        materials.m.shader = 'lit'
        nodes = [{ mesh = 'quad', material = 'm', rotation = [0, 90, 0] }]",
    )
    .with_row("up.png", &[[128, 255, 128, 255]]);
    let color = |settings| {
        bytes(&sketch.open(settings).unwrap().show(Show::Normals).unwrap().picture, 0, 0)
    };
    assert_eq!(color(&[]), [255, 128, 128, 255]);
    assert_eq!(color(&["materials.m.normal_map=up.png"]), [128, 255, 127, 255]);
}

#[test]
fn uv_is_red_and_green() {
    let picture =
        show("output.size = [2, 2]\nnodes = [{ mesh = 'screen' }]", &[], Show::Uv).picture;
    assert_eq!(bytes(&picture, 1, 0)[..2], [191, 64]);
}

#[test]
fn a_wireframe_marks_the_edges_that_are_not_hidden() {
    let text = "output.size = [16, 16]
        meshes.small.sprites = { positions = [[4, 4]], size = 6 }
        materials.black = { color = '#000000', depth_test = 'less' }
        nodes = [
            { mesh = 'quad', material = 'black', position = [8, 8], scale = 8 },
            { mesh = 'small', material = 'black', position = [7, 0, -5] },
        ]";
    let is_lit =
        |settings, x, y| bytes(&show(text, settings, Show::Wireframe).picture, x, y)[..3] != [0; 3];
    assert!(is_lit(&[], 0, 8) && is_lit(&[], 8, 4));
    assert!(!is_lit(&[], 3, 8) && !is_lit(&["nodes.1.position.2=5"], 8, 4));
}

#[test]
fn every_view_draws_every_scene_opaque_and_at_its_size() {
    for (name, scene) in small_scenes() {
        for &view in Show::ALL {
            let picture = scene.show(view).unwrap().picture;
            assert_eq!([picture.width(), picture.height()], scene.size(), "{name} {view}");
            assert!(picture == picture.clone().opaque(), "{name} {view}");
        }
    }
}

#[test]
fn views_go_by_their_names() {
    assert!(Show::ALL.iter().all(|&view| view.to_string().parse().ok() == Some(view)));
    assert_says(&"normal".parse::<Show>().unwrap_err(), "did you mean `normals`?");
}
