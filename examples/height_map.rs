//! An object with data of its own: a hill that keeps its height map in the scene file, and sinks
//! into a crater when a link sets it off.
//!
//! `cargo run --example height_map` prints the file before and after.

use std::error::Error;

use goldraster::{Object, Overrides, Scene, Variable};

const SCENE: &str = r#"format = 1

[[nodes]]
name = "bomb"
mesh = "sphere"
links = ["hill"]

[[nodes]]
name = "hill" # Comments outlive saving.
object = "terrain"
variables.crater = 3
data = """
0 1 1 1 0
1 3 4 3 1
0 1 1 1 0
"""
"#;

#[derive(Clone)]
struct HeightMap(Vec<Vec<i64>>);

impl HeightMap {
    fn load(text: &str) -> Result<Self, String> {
        let height = |word: &str| word.parse().map_err(|_| format!("`{word}` is not a height"));
        let row = |line: &str| line.split_whitespace().map(height).collect();
        text.lines().map(row).collect::<Result<_, _>>().map(Self)
    }

    fn save(&self) -> String {
        let row = |row: &Vec<i64>| row.iter().map(i64::to_string).collect::<Vec<_>>().join(" ");
        self.0.iter().map(|heights| row(heights) + "\n").collect()
    }

    fn dig(mut self, depth: i64) -> Self {
        let middle = self.0.len() / 2;
        self.0.get_mut(middle).into_iter().flatten().for_each(|height| *height -= depth);
        self
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let terrain = Object::new()
        .variable("crater", Variable::Integer(1))
        .data(HeightMap::load, HeightMap::save)
        .action(|level, hill| {
            let Variable::Integer(depth) = level.variable(hill, "crater")? else { return Ok(()) };
            level.set_data(hill, level.data::<HeightMap>(hill)?.clone().dig(depth))
        });

    let folder = tempfile::tempdir()?;
    let path = folder.path().join("hill.toml");
    std::fs::write(&path, SCENE)?;
    let mut scene = Scene::open_with(&path, &Overrides::new().object("terrain", terrain))?;
    scene.play(|level| level.fire("bomb"))?;
    scene.save(&path)?;
    println!("Before:\n\n{SCENE}\nAfter:\n\n{}", std::fs::read_to_string(&path)?);
    Ok(())
}
