//! The commands that accept a change: the one that the user typed, with `--update`.

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, Command};

/// The arguments that `test` was given.
pub struct Typed<'a> {
    command: Command,
    matches: &'a ArgMatches,
}

impl<'a> Typed<'a> {
    /// From the `matches` of the whole program, whose command has the arguments `A`.
    pub fn new<A: Args>(matches: &'a ArgMatches) -> Self {
        let matches = matches.subcommand().map_or(matches, |(_, own)| own);
        Self { command: A::augment_args(Command::new("test")), matches }
    }

    /// Accepts every change that this run found.
    pub fn accept_all(&self) -> String {
        self.updating(&["junit"], Vec::new())
    }

    /// Accepts the change in one test.
    pub fn accept_one(&self, name: &str) -> String {
        self.updating(&["junit", "filter", "only", "shard"], option("only", name))
    }

    /// This command with `--update` and the `added` words, and without the `dropped` arguments.
    fn updating(&self, dropped: &[&str], added: Vec<String>) -> String {
        let is_kept = |argument: &&Arg| {
            let id = argument.get_id().as_str();
            self.matches.value_source(id) == Some(ValueSource::CommandLine)
                && id != "update"
                && !dropped.contains(&id)
        };
        let program = std::env::args_os().next().unwrap_or_default();
        let mut words = vec![program.to_string_lossy().into(), "test".into()];
        words.extend(self.command.get_arguments().filter(is_kept).flat_map(|it| self.words(it)));
        words.push("--update".into());
        words.extend(added);
        words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" ")
    }

    fn words(&self, argument: &Arg) -> Vec<String> {
        let values = self.matches.get_raw(argument.get_id().as_str()).into_iter().flatten();
        let values = values.map(|value| value.to_string_lossy());
        match argument.get_long() {
            Some(flag) if !argument.get_action().takes_values() => vec![format!("--{flag}")],
            Some(flag) => values.flat_map(|value| option(flag, &value)).collect(),
            None => values
                .map(|dir| if dir.starts_with('-') { format!("./{dir}") } else { dir.into() })
                .collect(),
        }
    }
}

fn option(flag: &str, value: &str) -> Vec<String> {
    if value.starts_with('-') {
        vec![format!("--{flag}={value}")]
    } else {
        vec![format!("--{flag}"), value.into()]
    }
}

/// A word as this system's shell must be given it.
fn quoted(word: &str) -> String {
    if cfg!(windows) {
        let is_plain = |c: char| c.is_alphanumeric() || r"-_./\=@:".contains(c);
        let needs_quotes = word.is_empty() || !word.chars().all(is_plain);
        return if needs_quotes {
            format!("\"{}\"", word.replace('"', "\\\""))
        } else {
            word.into()
        };
    }
    // It fails only for a zero byte, which no argument can hold.
    shlex::try_quote(word).map_or_else(|_| word.into(), String::from)
}
