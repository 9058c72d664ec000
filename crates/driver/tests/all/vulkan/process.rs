//! For tests of what a whole process does.

use std::process::Command;
use std::{env, thread};

const CHILD: &str = "GOLDRASTER_TEST_CHILD";

/// Runs the calling test again in a process of its own, where only `body` runs. Gives the lines
/// that it wrote to standard error. It must succeed.
pub fn alone(variables: &[(&str, &str)], body: impl FnOnce()) -> Vec<String> {
    if env::var_os(CHILD).is_some() {
        body();
        std::process::exit(0);
    }
    let output = Command::new(env::current_exe().unwrap())
        .args(["--exact", thread::current().name().unwrap(), "--include-ignored", "--nocapture"])
        .env(CHILD, "1")
        .envs(variables.iter().copied())
        .output()
        .unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(String::from_utf8_lossy(&output.stdout).contains("running 1 test"));
    assert!(output.status.success(), "{}: {errors}", output.status);
    errors.lines().map(String::from).collect()
}

/// Checks that each line is the driver's, and has its words.
#[track_caller]
pub fn assert_says(lines: &[String], words: &[&str]) {
    assert_eq!(lines.len(), words.len(), "{lines:#?}");
    for (line, words) in lines.iter().zip(words) {
        assert!(line.starts_with("goldraster: ") && line.contains(words), "{line}");
    }
}
