//! `--report`, `--junit` and `--diff`.

use super::*;

/// `a` fails, and `b` passes.
fn project() -> Project {
    let project = Project::new();
    project.write("scenes/a.toml", plain("#ff0000"));
    project.write("scenes/b.toml", textured("wall.png"));
    project.paint("scenes/wall.png", RED);
    project.call(0, "test --update");
    project.write("scenes/a.toml", plain("#0000ff"));
    project
}

#[test]
fn a_report_neither_replaces_nor_deletes_other_files_of_its_names() {
    let calls = [
        (1, "test"),
        (0, "test --only a --set output.clear=#ff0000"),
        (1, "compare golden/b.png golden/a.png"),
        (0, "compare golden/a.png golden/a.png"),
        (1, "verify scenes/a.toml golden/a.png --no-hints"),
    ];
    let project = project();
    let names = ["a.expected.png", "a.actual.png", "a.actual.exr", "a.diff.png", "report.html"];
    let names = names.map(|name| format!("out/{name}"));
    names.iter().for_each(|name| project.write(name, MINE));
    for (status, call) in calls {
        let page = project.call_json(status, &format!("{call} --report out"))["report"].take();
        assert!(names.iter().all(|name| project.read(name) == MINE), "{call}");
        assert_eq!(page.as_str().is_some_and(|page| project.has(page)), status == 1, "{call}");
    }
    project.call(1, "test --report out --force");
    assert!(project.read("out/a.actual.png") != MINE);
}

#[test]
fn evidence_that_was_edited_or_is_now_an_input_stays() {
    let project = project();
    project.call(1, "test --report out");
    let [heat, page] = ["out/a.diff.png", "out/report.html"].map(|name| project.edit(name));
    project.call(1, "compare out/a.actual.png golden/a.png --report out --force --diff x.png");
    assert!(project.has("out/a.actual.png"));

    project.write("out/a.diff.png", &heat);
    project.write("scenes/b.toml", textured("../out/a.actual.png"));
    project.write("scenes/a.toml", plain("#ff0000"));
    project.call(0, "test --report out");
    assert!(project.has("out/a.actual.png"));
    assert!([project.read("out/a.diff.png"), project.read("out/report.html")] == [heat, page]);
}

#[test]
fn a_named_output_is_replaced_unless_it_is_an_input() {
    let project = project();
    for input in ["scenes/a.toml", "scenes/wall.png", "golden/b.png"] {
        for flags in ["", " --update --force"] {
            project.assert_refuses(&format!("test --junit {input}{flags}"), "one of the inputs");
        }
    }
    fs::hard_link(project.path("golden/b.png"), project.path("link.png")).unwrap();
    for call in ["compare golden/b.png golden/b.png", "verify scenes/b.toml golden/b.png"] {
        project.assert_refuses(&format!("{call} --diff link.png"), "one of the inputs");
        project.write("heat.png", MINE);
        project.call(0, &format!("{call} --diff heat.png"));
        Image::open(project.path("heat.png")).unwrap();
    }
    project.write("junit.xml", MINE);
    project.call(1, "test --junit junit.xml");
    assert!(project.read("junit.xml").starts_with(b"<?xml"));
}

#[test]
fn a_page_stays_until_its_failures_are_judged_again() {
    const FIRST: &str = "goldraster-report/report.html";
    const SECOND: &str = "goldraster-report/report-2.html";
    let project = project();
    project.call(1, "test --shard 1/2");
    let page = project.read(FIRST);
    for call in ["test --shard 2/2", "test --only b", "verify scenes/b.toml golden/b.png"] {
        project.call(0, call);
    }
    project.call(1, "test --shard 2/2 --size 3x3");
    assert!(project.read(FIRST) == page && project.has(SECOND));

    project.call(0, "test --shard 2/2");
    assert!(project.has(FIRST) && !project.has(SECOND));
    project.remove("scenes/a.toml");
    project.call(0, "test");
    assert!(!project.has(FIRST));
}
