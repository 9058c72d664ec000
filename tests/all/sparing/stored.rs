//! What goldraster 0.1 left in users' folders.

use walkdir::WalkDir;

use super::*;

const STORED: &str = "tests/data/v0.1";
const BAKE: &str = "bake scenes/yard.toml --atlas 24x24";

fn project() -> Project {
    let project = Project::new();
    let all = WalkDir::new(STORED).into_iter().map(|entry| entry.unwrap().into_path());
    for file in all.filter(|path| path.is_file()) {
        let name = file.strip_prefix(STORED).unwrap().to_str().unwrap();
        project.write(name, fs::read(&file).unwrap());
    }
    project
}

#[test]
fn its_progress_resumes_whole_in_its_own_atlas_and_stays() {
    let project = project();
    let progress = project.read("baked/bake.progress");
    let floats = |folder: &str| {
        let lightmap = goldraster::Image::open(project.path(folder).join("lightmap.exr"));
        lightmap.unwrap().to_rgba32f().into_owned()
    };
    let old = floats("baked");
    project.write("same/bake.progress", &progress);
    let same = project.call_json(0, &format!("{BAKE} --passes 2 --no-denoise -o same"));
    assert_eq!([&same["resumed"], &same["views"]].map(|it| it.as_f64()), [Some(1.0), Some(0.0)]);
    assert!(floats("same").iter().zip(&old).all(|(new, old)| (new - old).abs() < 1e-5));

    assert_eq!(project.call_json(0, &format!("{BAKE} --passes 4 -o baked"))["resumed"], 0.5);
    assert_eq!(project.read("baked/bake.progress"), progress);
    let ratio = floats("baked").iter().sum::<f32>() / old.iter().sum::<f32>();
    assert!((ratio - 1.0).abs() < 0.01, "{ratio}");

    // What this version saves of it resumes too.
    project.call(0, &format!("{BAKE} --passes 3 --keep-progress -o same"));
    assert_eq!(project.call_json(0, &format!("{BAKE} --passes 4 -o same"))["resumed"], 0.75);
    project.call(0, "compare same/lightmap.exr baked/lightmap.exr");
}

#[test]
fn a_bake_takes_over_its_folder_and_keeps_what_may_have_been_edited() {
    let project = project();
    project.call(0, "render baked/scene.toml");
    let scene = project.edit("baked/scene.toml");
    let probes = project.read("baked/probes.json");
    let painted = project.paint("baked/lightmap.png", RED);
    assert!(project.call(0, &format!("{BAKE} --passes 1 -o baked")).stderr.contains("kept-1"));
    assert_eq!(project.read("baked/kept-1/scene.toml"), scene);
    assert_eq!(project.read("baked/kept-1/probes.json"), probes);
    assert_eq!(project.read("baked/lightmap.painted-1.png"), painted);
    assert!(!project.has("baked/probes.json"));
    project.call(0, &format!("{BAKE} --passes 3 -o baked"));
    assert!(!project.has("baked/kept-2"));
}

#[test]
fn its_record_of_an_import_tells_untouched_files_from_edited_ones() {
    let project = project();
    project.write("wedge.obj", "v 0 0 0\nv 2 0 0\nv 0 1 0\nf 1 2 3\n");
    let untouched = project.read("imported/scene.toml");
    project.edit("imported/scene.toml");
    project.assert_refuses("import wedge.obj -o imported", "was edited");
    project.write("imported/scene.toml", untouched);
    project.call(0, "import wedge.obj -o imported");
    project.call(0, "import wedge.obj -o fresh");
    assert!(project.files("imported") == project.files("fresh"));
}

#[test]
fn its_render_and_its_report_give_way() {
    let project = project();
    project.call(0, "render scenes/red.toml");
    assert_eq!(project.files("report").len(), 3);
    project.call(0, "test --only red --report report");
    assert!(project.files("report").is_empty());
}

#[test]
fn its_golden_of_a_float_scene_passes_with_a_warning_until_an_update_adds_the_floats() {
    let project = project();
    let brighter = "test --only glow --set output.clear.0=400";
    assert!(project.call(0, brighter).stderr.contains("only eight bits"));
    project.call(1, "test --only glow --set output.clear.1=0");
    assert_eq!(project.call_json(0, "test --only glow --update")["added"], 1);
    project.call(1, brighter);
}
