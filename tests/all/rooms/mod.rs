//! Following and importing GameMaker rooms, from a small project that each test writes.

mod files;
mod following;
mod inheritance;
mod layers;
mod sprites;

use std::path::PathBuf;

use goldraster::{Image, Import, Imported, Overrides, Result, Scene};
use serde_json::{Value, json};

/// A letter for each colour that the pictures use.
const PALETTE: [(char, [u8; 4]); 9] = [
    ('.', [0, 0, 0, 255]),
    ('r', [255, 0, 0, 255]),
    ('g', [0, 255, 0, 255]),
    ('b', [0, 0, 255, 255]),
    ('y', [255, 255, 0, 255]),
    ('w', [255, 255, 255, 255]),
    ('c', [0, 255, 255, 255]),
    ('h', [128, 0, 0, 255]),
    ('_', [0, 0, 0, 0]),
];

/// A temporary folder with a project in `game`.
struct Game(tempfile::TempDir);

impl Game {
    /// It has the sprite `four`, with the frames "rg by" and "ww ww", and the object `thing`, which
    /// shows it.
    fn new() -> Self {
        let game = Self(tempfile::tempdir().unwrap());
        game.write("Game.yyp", json!({ "resourceType": "GMProject", "resources": [] }));
        game.sprite("four", &["rg by", "ww ww"], json!({}));
        game.add("objects", "thing", json!({ "spriteId": to("sprites", "four"), "visible": true }));
        game
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn text(&self, name: &str, text: &str) {
        let path = self.path("game").join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }

    /// As GameMaker does: with trailing commas and Windows' line ends.
    fn write(&self, name: &str, value: Value) {
        let text = format!("{value:#}").replace(",\n", "\n").replace('\n', ",\r\n");
        self.text(name, &text.replace("{,", "{").replace("[,", "["));
    }

    fn add(&self, folder: &str, name: &str, value: Value) {
        self.write(&format!("{folder}/{name}/{name}.yy"), value);
        let index = std::fs::read_to_string(self.path("game/Game.yyp")).unwrap();
        let entry = format!("[{},", json!({ "id": to(folder, name) }));
        self.text("Game.yyp", &index.replacen('[', &entry, 1));
    }

    /// Each frame is rows of letters, with spaces between them.
    fn sprite(&self, name: &str, frames: &[&str], more: Value) {
        let (width, height) =
            (frames[0].split(' ').next().unwrap().len(), frames[0].split(' ').count());
        let names: Vec<_> =
            (0..frames.len()).map(|at| json!({ "name": format!("f{at}") })).collect();
        self.add(
            "sprites",
            name,
            with(json!({ "width": width, "height": height, "frames": names }), more),
        );
        for (at, frame) in frames.iter().enumerate() {
            let colors =
                frame.chars().filter_map(|letter| PALETTE.iter().find(|(it, _)| *it == letter));
            let image = Image::from_rgba8(
                width as u32,
                height as u32,
                colors.flat_map(|(_, color)| *color).collect(),
            );
            image.unwrap().save(self.path(&format!("game/sprites/{name}/f{at}.png"))).unwrap();
        }
    }

    fn room(&self, name: &str, [width, height]: [u32; 2], layers: Value, more: Value) {
        let room = json!({ "resourceType": "GMRoom", "roomSettings": { "Width": width, "Height": height }, "layers": layers });
        self.add("rooms", name, with(room, more));
    }

    fn importer(&self, room: &str) -> Import {
        Import::new(self.path(&format!("game/rooms/{room}/{room}.yy")))
    }

    fn import(&self, room: &str) -> Result<Imported> {
        self.importer(room).write(self.path("out"))
    }

    /// The letters of the scene that was imported last.
    #[track_caller]
    fn picture(&self, settings: &[&str]) -> String {
        let overrides = settings.iter().copied().fold(Overrides::new(), Overrides::set);
        letters(
            &Scene::open_with(self.path("out/scene.toml"), &overrides).unwrap().render().unwrap(),
        )
    }

    /// The letters of a room with these layers, which are the same imported and followed.
    #[track_caller]
    fn shown(&self, size: [u32; 2], layers: Value) -> String {
        self.room("Room", size, layers, json!({}));
        let warnings = self.import("Room").unwrap().warnings;
        assert!(warnings.is_empty(), "{warnings:?}");
        let followed = Scene::open(self.path("game/rooms/Room/Room.yy")).unwrap();
        assert_eq!(letters(&followed.render().unwrap()), self.picture(&[]));
        self.picture(&[])
    }
}

fn letters(picture: &Image) -> String {
    let letter =
        |pixel: &[u8]| PALETTE.iter().find(|(_, color)| color == pixel).map_or('?', |it| it.0);
    let row = |row: &[u8]| row.chunks(4).map(letter).collect::<String>();
    picture.to_rgba8().chunks(4 * picture.width() as usize).map(row).collect::<Vec<_>>().join(" ")
}

fn to(folder: &str, name: &str) -> Value {
    json!({ "name": name, "path": format!("{folder}/{name}/{name}.yy") })
}

fn with(mut value: Value, mut more: Value) -> Value {
    value.as_object_mut().unwrap().append(more.as_object_mut().unwrap());
    value
}

/// `kind` is such as "Tile", or nothing for a folder.
fn layer(kind: &str, name: &str, depth: i32, more: Value) -> Value {
    with(
        json!({ "resourceType": format!("GMR{kind}Layer"), "name": name, "depth": depth, "visible": true }),
        more,
    )
}

fn instance(name: &str, object: &str, more: Value) -> Value {
    with(
        json!({ "resourceType": "GMRInstance", "name": name, "objectId": to("objects", object) }),
        more,
    )
}

fn instances(all: Value) -> Value {
    layer("Instance", "Instances", 0, json!({ "instances": all }))
}

fn grid(width: usize, cells: &[u32]) -> Value {
    json!({ "SerialiseWidth": width, "SerialiseHeight": cells.len() / width, "TileSerialiseData": cells })
}
