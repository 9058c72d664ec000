//! `test --update`, and `GOLDRASTER_UPDATE`.

use std::process::Command;

use super::*;

const POINTER: &str = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 900\n";

#[test]
fn a_pointer_to_a_golden_is_replaced_only_by_force() {
    let float = "output = { size = [2, 2], format = 'rgba16f' }";
    for (scene, golden) in [(&*plain("#ff0000"), "a.png"), (float, "a.png"), (float, "a.exr")] {
        let project = Project::new();
        project.write("scenes/a.toml", scene);
        project.write(&format!("golden/{golden}"), POINTER);
        assert!(!project.call(1, "test").stdout.contains("to accept"));
        let before = project.files("golden");
        assert!(project.call(1, "test --update").stdout.contains("git lfs pull"));
        assert!(project.files("golden") == before);
        project.call(0, "test --update --force");
        project.call(0, "test");
    }
}

#[cfg(unix)]
#[test]
fn so_is_a_link_to_a_golden_that_was_not_fetched() {
    let project = Project::new();
    project.write("scenes/a.toml", plain("#ff0000"));
    fs::create_dir(project.path("golden")).unwrap();
    std::os::unix::fs::symlink("../store/a.png", project.path("golden/a.png")).unwrap();
    project.call(1, "test --update");
    assert!(project.path("golden/a.png").is_symlink());
}

#[test]
fn an_update_spares_what_any_scene_reads() {
    let project = Project::new();
    let texture = project.paint("scenes/a.png", RED);
    project.write("scenes/a.toml", textured("a.png"));
    let said = project.call(1, "test --golden scenes --update --force").stdout;
    assert!(said.contains("one of the inputs"), "{said}");

    project.write("scenes/a.toml", plain("#0000ff"));
    project.write("scenes/b.toml", textured("a.png"));
    project.call(1, "test --golden scenes --update --only a");
    assert_eq!(project.read("scenes/a.png"), texture);
}

#[test]
fn an_update_keeps_a_copy_of_a_golden_from_elsewhere_and_of_no_other() {
    let project = Project::new();
    project.write("scenes/a.toml", plain("#ff0000"));
    project.call(0, "test --update --set output.clear=#0000ff");
    project.call(0, "test --update --set output.clear=#00ff00");
    assert!(!project.has("goldraster-report"));
    let edited = project.edit("golden/a.png");
    assert!(project.call(0, "test --update").stderr.contains("a.replaced-1.png"));
    project.call(0, "test");
    assert_eq!(project.read("goldraster-report/a.replaced-1.png"), edited);
}

#[test]
fn the_flag_updates_in_ci_and_the_program_ignores_the_variable() {
    let project = Project::new();
    project.write("scenes/a.toml", plain("#ff0000"));
    let status = |words: &[&str]| {
        let mut command = project.command(words);
        command.env("CI", "true").env("GOLDRASTER_UPDATE", "1").output().unwrap().status.code()
    };
    assert_eq!((status(&["test"]), status(&["test", "--update"])), (Some(1), Some(0)));
}

/// A test cannot safely set its own variables, so this one starts itself again with them.
#[test]
fn the_variable_updates_nothing_in_ci() {
    const CHILD: &str = "GOLDEN_TO_CHECK";
    if let Some(golden) = std::env::var_os(CHILD) {
        let picture = Image::from_rgba8(1, 1, RED.into()).unwrap();
        return goldraster::check_golden(&picture, golden).unwrap();
    }
    let cases = [
        ("CI", "true", false),
        ("TF_BUILD", "True", false),
        ("CI", "false", true),
        ("CI", "", true),
    ];
    for (name, value, updates) in cases {
        let project = Project::new();
        let mut again = Command::new(std::env::current_exe().unwrap());
        again.arg("the_variable_updates_nothing_in_ci").current_dir(project.path(""));
        for inherited in ["CI", "GITHUB_ACTIONS", "TF_BUILD", "JENKINS_URL", "TEAMCITY_VERSION"] {
            again.env_remove(inherited);
        }
        again.envs([(CHILD, "a.png"), ("GOLDRASTER_UPDATE", "1"), (name, value)]);
        let has_passed = again.output().unwrap().status.success();
        assert_eq!((has_passed, project.has("a.png")), (updates, updates), "{name}={value}");
    }
}
