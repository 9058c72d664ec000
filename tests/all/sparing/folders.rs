//! `init` and `import`.

use std::process::Stdio;

use super::*;

const WEDGE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

#[test]
fn an_interrupted_run_can_be_run_again_whichever_file_it_lacks() {
    for call in ["init out", "import a.obj -o out"] {
        let project = Project::new();
        project.write("a.obj", WEDGE);
        project.call(0, call);
        let whole = project.files("out");
        for name in whole.keys() {
            let path = project.path("out").join(name);
            fs::rename(&path, path.with_file_name(".goldraster-0.new")).unwrap();
            project.write("out/.goldraster.lock", "");
            project.call(0, call);
            assert!(project.files("out") == whole, "{call} without {name:?}");
        }
    }
}

#[test]
fn init_spares_a_golden_and_a_schema_that_are_there() {
    let project = Project::new();
    project.paint("golden/starter@dark.png", RED);
    project.assert_refuses("init", "starter@dark.png");
    project.remove("golden/starter@dark.png");
    project.write("scenes/scene.schema.json", MINE);
    project.call(0, "init");
    assert_eq!(project.read("scenes/scene.schema.json"), MINE);
}

#[test]
fn an_import_deletes_only_what_its_own_source_no_longer_has() {
    let project = Project::new();
    let import = |file: &str, object: &str| {
        project.write(file, format!("o {object}\n{WEDGE}"));
        project.call(0, &format!("import {file} -o out"));
        let names = project.files("out/meshes").into_keys();
        names.map(|name| name.display().to_string()).collect::<Vec<_>>()
    };
    import("a.obj", "door");
    assert_eq!(import("a.obj", "gate"), ["gate.glb"]);
    assert_eq!(import("b.obj", "wall"), ["gate.glb", "wall.glb"]);
}

#[test]
fn a_record_that_names_a_file_outside_its_folder_deletes_nothing() {
    let project = Project::new();
    project.write("a.obj", format!("o door\n{WEDGE}"));
    project.call(0, "import a.obj -o out");
    project.write("door.glb", project.read("out/meshes/door.glb"));
    let record = String::from_utf8(project.read("out/.imported")).unwrap();
    project.write("out/.imported", record.replace("meshes/door.glb", "../door.glb"));
    project.call(0, "import a.obj -o out");
    assert!(project.has("door.glb"));
}

#[test]
fn imports_that_run_at_once_leave_one_of_their_results() {
    let project = Project::new();
    let sources = ["1", "2", "3", "4"];
    let results = sources.map(|size| {
        let object = |name| format!("o {name}\nv 0 0 0\nv {size} 0 0\nv 0 1 0\nf -1 -2 -3\n");
        project.write(&format!("{size}/a.obj"), (0..30).map(object).collect::<String>());
        project.call(0, &format!("import {size}/a.obj -o {size}/alone"));
        project.files(&format!("{size}/alone"))
    });
    let running = sources.map(|size| {
        let mut import = project.command(&["import", &format!("{size}/a.obj"), "-o", "out"]);
        import.stdout(Stdio::null()).spawn().unwrap()
    });
    running.into_iter().for_each(|mut import| assert!(import.wait().unwrap().success()));
    assert!(results.contains(&project.files("out")));
}
