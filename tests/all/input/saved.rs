//! Every kind of text file, saved in every usual way, gives the picture that the clean one gives.

use std::fs;
use std::path::Path;

use goldraster::{Image, Result, Scene};

use super::{Folder, files_in, refused};

const ART: &str = "saved/My Art";

type Save = fn(&str) -> Vec<u8>;

const WAYS: [(&str, Save); 9] = [
    ("a byte-order mark", |text| format!("\u{feff}{text}").into()),
    ("CRLF", |text| text.replace('\n', "\r\n").into()),
    ("CR", |text| text.replace('\n', "\r").into()),
    ("no final newline", |text| text.trim_end().into()),
    ("blank lines", |text| format!("\n \n{text}\n\n").into()),
    ("a final zero", |text| format!("{text}\0").into()),
    ("Latin-1", |text| text.chars().map(|c| c as u8).collect()),
    ("Notepad's Unicode", |text| utf16(text).flat_map(u16::to_le_bytes).collect()),
    ("Notepad's big endian", |text| utf16(text).flat_map(u16::to_be_bytes).collect()),
];

fn utf16(text: &str) -> impl Iterator<Item = u16> {
    let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    text.encode_utf16().collect::<Vec<_>>().into_iter()
}

/// A scene that reads one file of each kind.
fn scene(folder: &Folder) -> Result<Image> {
    let scene = Scene::open(folder.path("saved/scene.toml"))?;
    assert!(scene.warnings().is_empty(), "{:?}", scene.warnings());
    scene.render()
}

fn room(folder: &Folder) -> Result<Image> {
    let imported = folder.import("game/MyGame.yyp")?;
    assert!(imported.warnings.is_empty(), "{:?}", imported.warnings);
    Scene::open(&imported.scenes[0])?.render()
}

/// The text with a letter that is not ASCII where it does no harm. `None` for other files.
fn accented(folder: &Folder, file: &Path) -> Option<String> {
    Some(match file.extension()?.to_str()? {
        "toml" | "obj" | "mtl" | "csv" => format!("# café\n{}", folder.text(file)),
        "vsh" | "fsh" | "gml" => format!("// café\n{}", folder.text(file)),
        "gltf" | "json" | "yy" | "yyp" => folder.text(file).replacen('{', r#"{"note":"café","#, 1),
        _ => return None,
    })
}

fn try_every_way(data: &str, picture: fn(&Folder) -> Result<Image>) -> usize {
    let folder = Folder::with(data);
    let (clean, files) = (picture(&folder).unwrap(), files_in(&folder.path(data)));
    let texts: Vec<_> = files.iter().filter_map(|it| Some((it, accented(&folder, it)?))).collect();
    for (way, save) in WAYS {
        texts.iter().for_each(|(file, text)| _ = folder.write(file, save(text)));
        assert!(picture(&folder).expect(way) == clean, "{way}");
    }
    texts.len()
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    assert_eq!(try_every_way("saved", scene), 8);
    assert_eq!(try_every_way("game", room), 15);
}

/// The scene, once each `[file, old, new]` is replaced.
#[track_caller]
fn edited(edits: &[[&str; 3]]) -> Result<Image> {
    let folder = Folder::with("saved");
    for [file, old, new] in edits {
        let path = Path::new(ART).join(file);
        assert!(folder.text(&path).contains(old), "{old}");
        folder.write(&path, folder.text(&path).replace(old, new));
    }
    scene(&folder)
}

#[test]
fn other_spellings_change_nothing() {
    let clean = edited(&[]).unwrap();
    let spellings: [&[[&str; 3]]; 7] = [
        &[["../scene.toml", "My Art/", r"my art\\"]],
        &[["old wall.mtl", "two tones.png", r"C:\Users\Me\My Art\Two Tones.PNG"]],
        &[["old wall.obj", " ", "\u{a0}"], ["old wall.mtl", " ", "\u{a0}"]],
        &[["sign.gltf", ": 3,", ": 3.0,"], ["sign.gltf", "36 }", "36.00, }"]],
        &[["sign.gltf", "sign%20data.bin", r"..\\My Art\\Sign Data.BIN"]],
        &[["probes.json", ":1,", ":1.0,"]],
        &[
            ["old wall.obj", "Red brick", "Material #25 # a comment"],
            ["old wall.mtl", "Red brick", "Material #25"],
            ["old wall.mtl", ".png", ".png\nnewmtl Material #26"],
        ],
    ];
    for edits in spellings {
        assert!(edited(edits).unwrap() == clean, "{edits:?}");
    }
}

#[test]
fn names_in_upper_case_change_nothing() {
    for (data, picture) in [("saved", scene as fn(&Folder) -> _), ("game", room)] {
        let folder = Folder::with(data);
        let clean = picture(&folder).unwrap();
        for file in files_in(&folder.path(data)) {
            let name = file.file_name().unwrap().to_ascii_uppercase();
            fs::rename(&file, file.with_file_name(name)).unwrap();
        }
        assert!(picture(&folder).unwrap() == clean, "{data}");
    }
}

#[test]
fn a_scene_that_is_named_with_backslashes_finds_its_files() {
    let folder = Folder::with("saved");
    let picture = Scene::open(folder.path(r"saved\scene.toml")).unwrap().render().unwrap();
    assert!(picture == scene(&folder).unwrap());
}

#[test]
fn a_picture_is_known_by_its_contents() {
    let folder = Folder::with("saved");
    let (clean, png) = (scene(&folder).unwrap(), folder.path(ART).join("two tones.png"));
    let (mut bmp, pixels) = (Vec::new(), Image::open(&png).unwrap().to_rgba8().to_vec());
    let mut encoder = image::codecs::bmp::BmpEncoder::new(&mut bmp);
    encoder.encode(&pixels, 2, 1, image::ExtendedColorType::Rgba8).unwrap();
    folder.write(png, bmp);
    assert!(scene(&folder).unwrap() == clean);
}

#[test]
fn what_cannot_be_read_has_its_cause_named() {
    let causes = [
        (["../scene.toml", "My Art/drops", r"My Art\drops"], "a backslash is an escape"),
        (["old wall.obj", "o Wall", "o W\0all"], "line 3 has a zero byte"),
        (["drops.csv", "x,y\n", "x,y\n-,-\n"], "drops.csv:2: expected a finite number"),
        (["probes.json", "24.0", "NaN"], "probes.json:2"),
        (["sign.gltf", "[0.5,", "[null,"], "sign.gltf:4"),
    ];
    causes.into_iter().for_each(|(edit, cause)| refused(edited(&[edit]), cause));
    for name in ["sign.gltf", "old wall.obj", "probes.json", "two tones.png"] {
        let folder = Folder::with("saved");
        folder.write(Path::new(ART).join(name), "");
        refused(scene(&folder), "the file is empty");
    }
    for name in ["sign data.bin", "drops.csv", "tint.fsh"] {
        let folder = Folder::with("saved");
        folder.write(Path::new(ART).join(name), "version https://git-lfs.github.com/spec/v1\n");
        refused(scene(&folder), "git lfs pull");
    }
}

#[test]
fn a_library_that_lacks_every_material_is_a_warning() {
    let folder = Folder::with("saved");
    folder.write(Path::new(ART).join("old wall.mtl"), "");
    let scene = Scene::open(folder.path("saved/scene.toml")).unwrap();
    let warnings: Vec<_> = scene.warnings().iter().map(|it| it.message()).collect();
    assert_eq!(warnings, ["its libraries have no material `Red brick`"]);
}

#[test]
fn an_error_far_along_a_line_keeps_its_column_and_little_of_the_line() {
    let error = Folder::new().render(&format!("{}formt = 1", " ".repeat(100_000))).unwrap_err();
    assert!(error.to_string().contains("scene.toml:2:100001"), "{error}");
    assert!(error.to_string().contains("formt = 1") && error.to_string().len() < 4000, "{error}");
}
