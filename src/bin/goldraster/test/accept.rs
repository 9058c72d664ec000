//! The commands that accept a change: the one that the user typed, with `--update`.

/// Accepts every change that this run found.
pub fn all() -> String {
    retyped(&["--junit"], &["--update"])
}

/// Accepts the change in one test.
pub fn one(name: &str) -> String {
    let dropped = ["--junit", "--filter", "--only", "--shard"];
    match name.starts_with('-') {
        true => retyped(&dropped, &["--update", &format!("--only={name}")]),
        false => retyped(&dropped, &["--update", "--only", name]),
    }
}

/// This process's command without `--json` and the `dropped` options, and with the `added` words.
fn retyped(dropped: &[&str], added: &[&str]) -> String {
    let mut typed = std::env::args_os().map(|word| word.to_string_lossy().into_owned()).peekable();
    let mut words = Vec::new();
    while let Some(word) = typed.next_if(|word| word != "--") {
        if dropped.contains(&word.as_str()) {
            typed.next();
        } else if word != "--json"
            && !word.split_once('=').is_some_and(|(flag, _)| dropped.contains(&flag))
        {
            words.push(word);
        }
    }
    words.extend(added.iter().map(|&word| word.into()).chain(typed));
    words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" ")
}

/// A word as this system's shell must be given it.
fn quoted(word: &str) -> String {
    let quoted = shlex::try_quote(word).map_or(word.into(), String::from);
    if cfg!(windows) && quoted != word {
        format!("\"{}\"", word.replace('"', "\\\""))
    } else {
        quoted
    }
}
