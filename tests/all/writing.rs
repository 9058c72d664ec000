//! Every command on a full disk, in a read-only folder, and with nobody to read what it prints.

use std::fs;
#[cfg(unix)]
use std::process::Command;
use std::process::Stdio;

use crate::program::Project;

/// The calls that write files. Each passes in a [`project`].
const WRITERS: [&str; 12] = [
    "init new",
    "render scenes/ball.toml -o old.png",
    "render scenes/ball.toml -o new/ball.exr",
    "test --update --size 40x30",
    "test --junit results.xml",
    "compare old.png golden/ball.png --max-levels 255 --diff heat.png",
    "verify scenes/ball.toml golden/ball.png --diff heat.png",
    "bake scenes/ball.toml -o new --atlas 64x64 --passes 1",
    "bake scenes/ball.toml -o new --atlas 64x64 --passes 1 --shard 1/2",
    "import gem.glb -o new",
    "bake scenes/ball.toml -o baked --atlas 48x48 --passes 1",
    "render scenes/ball.toml",
];

/// The calls that only print.
const PRINTERS: [&str; 8] = [
    "check scenes/ball.toml",
    "explain scenes/ball.toml 32 24",
    "bench scenes/ball.toml --frames 1",
    "completions bash",
    "schema",
    "schema --json",
    "--help",
    "--version",
];

const BALL: &str = "
output.size = [64, 48]
camera = { kind = 'perspective', position = [0, 0, 3], target = [0, 0, 0] }
materials.clay.shader = 'lit'
nodes = [{ mesh = 'sphere', material = 'clay' }, { position = [2, 2, 2], light.radius = 9 }]
";

fn project() -> Project {
    let project = Project::new();
    project.write("scenes/ball.toml", BALL);
    project.write("gem.glb", fs::read("scenes/assets/gem.glb").unwrap());
    project.run(0, &["test", "--update"]);
    project.run(0, &["render", "scenes/ball.toml", "-o", "old.png", "--show", "normals"]);
    project
        .run(0, &words("bake scenes/ball.toml -o baked --atlas 40x40 --passes 1 --probes 1x1x1"));
    project
}

fn words(call: &str) -> Vec<&str> {
    call.split(' ').collect()
}

/// The exit status and standard error.
#[cfg(unix)]
fn outcome(command: &mut Command) -> (Option<i32>, String) {
    let output = command.output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn a_closed_pipe_changes_neither_the_status_nor_the_files() {
    let closed = || Stdio::from(std::io::pipe().unwrap().1);
    let failures = [("compare old.png golden/ball.png", 1), ("render none.toml", 2), ("rnder", 2)];
    for (call, status) in WRITERS.iter().chain(&PRINTERS).map(|&call| (call, 0)).chain(failures) {
        let (heard, unheard) = (project(), project());
        heard.run(status, &words(call));
        let ended = unheard.command(&words(call)).stdout(closed()).stderr(closed()).status();
        assert_eq!(ended.unwrap().code(), Some(status), "{call}");
        assert!(heard.files("") == unheard.files(""), "{call}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_under_standard_output_is_an_error() {
    for call in WRITERS.iter().chain(&PRINTERS) {
        let full = fs::File::create("/dev/full").unwrap();
        let (status, said) = outcome(project().command(&words(call)).stdout(full));
        assert!(status == Some(2) && said.contains("No space left"), "{call}: {status:?}\n{said}");
    }
}

#[cfg(unix)]
#[test]
fn a_disk_that_fills_up_leaves_everything_as_it_was_and_the_next_try_works() {
    for call in WRITERS {
        let roomy = project();
        let before = roomy.files("");
        roomy.run(0, &words(call));
        let after = roomy.files("");
        let written = after.iter().filter(|&(name, bytes)| before.get(name) != Some(bytes));
        let largest = written.map(|(_, bytes)| bytes.len()).max().unwrap();
        // No file fits, or all but the largest do. Shells count in blocks of 512 or 1024 bytes.
        for blocks in [0, (largest - 1) / 1024] {
            let tight = project();
            let mut shell = Command::new("sh");
            let limited = format!("ulimit -f {blocks}; exec \"$0\" {call}");
            shell.args(["-c", &limited, env!("CARGO_BIN_EXE_goldraster")]);
            let (status, said) = outcome(shell.current_dir(tight.path("")));
            assert!(status == Some(2) && said.contains("cannot write"), "{call}: {said}");
            assert!(tight.files("") == before, "{call} left a part of its result");
            tight.run(0, &words(call));
            assert!(tight.files("") == after, "{call}");
        }
    }
}

#[cfg(unix)]
#[test]
fn a_read_only_folder_is_an_error_only_for_what_must_be_written() {
    use std::os::unix::fs::MetadataExt;
    use std::os::unix::process::CommandExt;

    const NOBODY: u32 = 65_534;
    let (project, shelf) = (project(), Project::new());
    let before = project.files("");
    // Root can write anywhere, and another user may not reach the program where it was built.
    let mut script = Command::new("sh");
    let prepare = r#"cp "$0" "$1" && chmod -R a+rX "$1" "$2" && chmod a-w "$2" "$2"/*/"#;
    script.args(["-c", prepare, env!("CARGO_BIN_EXE_goldraster")]);
    assert!(script.args([shelf.path(""), project.path("")]).status().unwrap().success());
    let run = |call: &str| {
        let mut command = Command::new(shelf.path("goldraster"));
        if project.path("").metadata().unwrap().uid() == 0 {
            command.uid(NOBODY).gid(NOBODY);
        }
        outcome(command.args(words(call)).current_dir(project.path("")))
    };
    let writers = WRITERS.map(|call| (call, 2, "Permission denied"));
    let printers = PRINTERS.map(|call| (call, 0, ""));
    // A report that cannot be written hides no verdict.
    let judges = ["test --size 40x30", "verify scenes/ball.toml old.png --no-hints"];
    let judges = judges.map(|call| (call, 1, "Permission denied"));
    for (call, wanted, message) in writers.into_iter().chain(printers).chain(judges) {
        let (status, said) = run(call);
        assert!(status == Some(wanted) && said.contains(message), "{call}: {status:?}\n{said}");
    }
    assert!(project.files("") == before);
    Command::new("chmod").args(["-R", "u+w"]).arg(project.path("")).status().unwrap();
}
