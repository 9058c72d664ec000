//! `goldraster run` and `goldraster driver`. A shell stands in for the program.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::program::Project;

/// What the driver does when a device is made.
const OPEN: &str = "echo $$ >>\"$GOLDRASTER_OPENED\"";

#[test]
fn the_status_and_the_output_are_the_commands() {
    let project = Project::new();
    for status in [0, 1, 7] {
        let script = format!("{OPEN}; echo \"$@\"; exit {status}");
        let printed = project.run(status, &["run", "--", "sh", "-c", &script, "sh", "--json", "*"]);
        assert_eq!([printed.stdout, printed.stderr], ["--json *\n", ""]);
    }
    project.run(128 + 9, &["run", "sh", "-c", &format!("{OPEN}; kill -9 $$")]);
}

#[test]
fn a_command_that_never_opens_the_driver_fails() {
    let project = Project::new();
    assert!(project.run(2, &["run", "--", "true"]).stderr.contains("never opened"));
    assert!(project.run(5, &["run", "--", "sh", "-c", "exit 5"]).stderr.contains("never opened"));
    assert!(project.run(2, &["run", "--", "./absent"]).stderr.contains("cannot run `./absent`"));
    project.run(2, &["run", "--threads", "99999", "--", "touch", "ran"]);
    assert!(!project.path("ran").exists());
}

#[test]
fn the_driver_is_the_only_choice_and_goes_afterwards() {
    let project = Project::new();
    let script = format!("{OPEN}; cp -r \"$(dirname \"$VK_DRIVER_FILES\")\" lent; env");
    let mut command =
        project.command(&["run", "--threads", "3", "--simd", "baseline", "sh", "-c", &script]);
    command.env("VK_ICD_FILENAMES", "lvp.json").env("VK_ADD_DRIVER_FILES", "lvp.json");
    command.env("WGPU_BACKEND", "gl").env("WGPU_ADAPTER_NAME", "llvmpipe");
    let printed = String::from_utf8(command.output().unwrap().stdout).unwrap();
    let value = |name: &str| printed.lines().find_map(|it| it.strip_prefix(&format!("{name}=")));

    assert_eq!(value("GOLDRASTER_THREADS"), Some("3"));
    assert_eq!(value("GOLDRASTER_SIMD"), Some("baseline"));
    assert_eq!(value("WGPU_BACKEND"), Some("vulkan"));
    assert_eq!(value("VK_ICD_FILENAMES"), value("VK_DRIVER_FILES"));
    assert_eq!([value("VK_ADD_DRIVER_FILES"), value("WGPU_ADAPTER_NAME")], [None, None]);
    assert!(!Path::new(value("VK_DRIVER_FILES").unwrap()).exists());
    assert_is_a_driver(&project.path("lent/goldraster_icd.json"));
}

#[test]
fn stopping_it_stops_the_command() {
    let project = Project::new();
    let script = format!("{OPEN}; echo \"$VK_DRIVER_FILES\"; exec sleep 60");
    let mut command = project.command(&["run", "sh", "-c", &script]);
    let mut running = command.stdout(Stdio::piped()).spawn().unwrap();
    let manifest = BufReader::new(running.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    Command::new("sh").args(["-c", &format!("kill {}", running.id())]).status().unwrap();
    assert_eq!(running.wait().unwrap().code(), Some(128 + 15));
    assert!(!Path::new(&manifest).exists());
}

#[test]
fn a_hang_up_that_is_ignored_stops_nothing() {
    let script = format!("{OPEN}; kill -HUP $PPID $$; sleep 0.2");
    let mut command = Command::new("nohup");
    command.args([env!("CARGO_BIN_EXE_goldraster"), "run", "sh", "-c", &script]);
    assert_eq!(command.output().unwrap().status.code(), Some(0));
}

#[test]
fn the_driver_is_written_as_files_by_the_rule_for_files() {
    let project = Project::new();
    project.run(0, &["driver", "-o", "vulkan"]);
    let written = project.json(0, &["driver", "-o", "vulkan"]);
    assert_is_a_driver(Path::new(written["manifest"].as_str().unwrap()));

    project.write("vulkan/goldraster_icd.json", "mine");
    project.run(2, &["driver", "-o", "vulkan"]);
    assert_eq!(project.read("vulkan/goldraster_icd.json"), b"mine");
}

/// Does what a loader does first.
#[allow(unsafe_code)]
fn assert_is_a_driver(manifest: &Path) {
    let json: Value = serde_json::from_slice(&fs::read(manifest).unwrap()).unwrap();
    let path = manifest.with_file_name(json["ICD"]["library_path"].as_str().unwrap());
    let mut version = 5_u32;
    // SAFETY: this is the function's type in the loader's interface.
    let result = unsafe {
        let library = libloading::Library::new(path).unwrap();
        let name = "vk_icdNegotiateLoaderICDInterfaceVersion";
        library.get::<extern "system" fn(&mut u32) -> i32>(name.as_bytes()).unwrap()(&mut version)
    };
    assert_eq!((result, version), (0, 5));
}

#[test]
fn a_capture_of_a_program_with_no_picture_fails() {
    let project = Project::new();
    let printed = project.run(2, &["run", "--capture", "frame.grc", "--", "sh", "-c", OPEN]);
    assert!(printed.stderr.contains("read back or presented no colour image"));
    assert!(!project.path("frame.grc").exists());
}
