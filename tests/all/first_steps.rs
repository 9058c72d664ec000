//! What a newcomer meets: `init`, the help and its examples, completions and the schema.

use std::fs;

use crate::program::Project;

fn commands(project: &Project) -> Vec<String> {
    let help = project.run(0, &["--help"]).stdout;
    let list = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = list.map_while(|line| line.split_whitespace().next());
    names.filter(|&name| name != "help").map(String::from).collect()
}

#[test]
fn init_writes_a_project_that_passes_and_never_replaces_one() {
    let project = Project::new();
    assert_eq!(project.json(0, &["init"])["files"].as_array().unwrap().len(), 4);
    assert_eq!(project.json(0, &["test"])["passed"], 2);
    assert_eq!(project.run(0, &["check", "scenes/starter.toml"]).stderr, "");
    let schema = fs::read_to_string(project.path("scenes/scene.schema.json")).unwrap();
    assert_eq!(project.run(0, &["schema"]).stdout.trim(), schema.trim());

    project.write("scenes/starter.toml", "# Mine");
    assert!(project.run(2, &["init"]).stderr.contains("was edited"));
    assert_eq!(fs::read_to_string(project.path("scenes/starter.toml")).unwrap(), "# Mine");
    assert!(project.run(2, &["init", "scenes/starter.toml"]).stderr.contains("cannot write"));
}

#[test]
fn every_command_has_examples_whose_arguments_it_takes() {
    let commands = commands(&Project::new());
    assert!(commands.len() > 9, "{commands:?}");
    for command in commands {
        let help = Project::new().run(0, &[&command, "--help"]).stdout;
        let examples: Vec<_> =
            help.lines().filter_map(|it| it.strip_prefix("  goldraster ")).collect();
        assert!(!examples.is_empty(), "`{command}` has no example");
        for example in examples {
            // In an empty folder and with no other programs, most of them stop at their first file.
            let words =
                example.split_whitespace().take_while(|word| !word.starts_with(['#', '>', '|']));
            let words: Vec<_> = words.collect();
            let output = Project::new().command(&words).env("PATH", "").output().unwrap();
            let message = String::from_utf8_lossy(&output.stderr);
            assert!(!message.contains("try '--help'"), "{example}\n{message}");
        }
    }
}

#[test]
fn each_shell_completes_every_command_and_the_flags() {
    let project = Project::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = project.run(0, &["completions", shell]).stdout;
        for word in commands(&project).iter().map(String::as_str).chain(["max-levels", "fire"]) {
            assert!(script.contains(word), "{shell} lacks {word}");
        }
    }
}
