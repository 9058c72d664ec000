//! The examples that end each `--help`.

use clap::Command;

const STATUS: &str = "Exit status: 0 success; 1 a comparison, test or verification failed; 2 the call or an input is wrong.";

/// The words after `goldraster`, and what they do. Each is shown under the command that it runs.
const EXAMPLES: &[(&str, &str)] = &[
    ("run -- cargo test", "A wgpu project's own tests, with no GPU"),
    ("run --threads 1 -- pytest", "The same bits on one thread"),
    ("driver -o vulkan", "Then set VK_DRIVER_FILES as it says"),
    ("init", "Start a project here"),
    ("init game/tests", "Start one in another folder"),
    ("render scenes/starter.toml", "Write starter.png"),
    ("render scenes/starter.toml -o big.png --size 1920x1080", "The same view, larger"),
    ("render scenes/starter.toml --set camera.fov=30", "Change one key"),
    ("render scenes/starter.toml --show normals", "See why it looks wrong"),
    ("test", "Compare scenes/ with golden/"),
    ("test --update --only starter@dark", "Accept one change"),
    ("test --shard 1/2 --junit results.xml", "One job of a CI matrix"),
    ("compare old.png new.png --diff heat.png", "Exactly, with a heat map"),
    ("compare old/ new/ --max-levels 2", "Two folders, loosely"),
    ("verify scenes/starter.toml shot.png", "Judge a GPU's screenshot"),
    ("verify scenes/starter.toml --backend gl", "Judge this machine's OpenGL driver"),
    ("explain scenes/starter.toml 320 180", "The pixel in the middle"),
    ("view scenes/starter.toml", "It reloads as you edit; H lists the keys"),
    ("view old.png new.png", "Flip between two pictures"),
    ("check scenes/starter.toml", "Load it, and each of its variants"),
    ("bake scenes/starter.toml -o baked", "Then view baked/scene.toml"),
    ("bake scenes/starter.toml -o baked --atlas 128x128 --passes 4", "A quick look"),
    ("import level.glb -o level", "A level from Blender"),
    ("import Game/rooms/Cave/Cave.yy -o cave", "A GameMaker room"),
    ("bench scenes/starter.toml --frames 50 --threads 1", "Time one core"),
    ("completions bash > ~/.local/share/bash-completion/completions/goldraster", ""),
    ("completions zsh > ~/.zfunc/_goldraster", ""),
    ("completions fish > ~/.config/fish/completions/goldraster.fish", ""),
    ("completions powershell | Out-String | Invoke-Expression", "A line for $PROFILE"),
    ("schema > scenes/scene.schema.json", "Then start a scene with #:schema scene.schema.json"),
];

/// The program's own help has the first example of each of these.
const FIRST_STEPS: [&str; 5] = ["run", "init", "view", "render", "test"];

pub fn add_to(program: Command) -> Command {
    let first_steps = section(FIRST_STEPS.iter().filter_map(|name| of(name).next()).collect());
    program.after_help(format!("{first_steps}\n{STATUS}")).mut_subcommands(|command| {
        let examples = section(of(command.get_name()).collect());
        command.after_help(examples)
    })
}

fn of(command: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    EXAMPLES.iter().copied().filter(move |(words, _)| words.split(' ').next() == Some(command))
}

fn section(examples: Vec<(&str, &str)>) -> String {
    let width = examples.iter().map(|(words, _)| words.len()).max().unwrap_or(0);
    let line = |(words, what): &(&str, &str)| match what.is_empty() {
        true => format!("  goldraster {words}\n"),
        false => format!("  goldraster {words:width$}  # {what}\n"),
    };
    format!("Examples:\n{}", examples.iter().map(line).collect::<String>())
}
