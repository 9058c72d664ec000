use std::fs;

use goldraster::glam::{Vec4, vec3};
use goldraster::{ErrorKind, Image, Scene, read_positions};

use super::{Folder, refused};

fn dot(grey: f32) -> Image {
    Image::from_fn(1, 1, |_, _| Vec4::splat(grey)).unwrap()
}

#[test]
fn text_is_read_in_any_usual_encoding() {
    let text = "# café\r\nx,y\r\n1,2\r3,4";
    let utf16 = |mark: &str, unit: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("{mark}{text}").encode_utf16().flat_map(unit).collect()
    };
    let encodings = [
        format!("\u{feff}{text}\0").into_bytes(),
        text.chars().map(|c| c as u8).collect(),
        utf16("\u{feff}", u16::to_le_bytes),
        utf16("\u{feff}", u16::to_be_bytes),
    ];
    for bytes in encodings {
        let positions = read_positions(Folder::new().write("a.csv", bytes)).unwrap();
        assert_eq!(positions, [vec3(1.0, 2.0, 0.0), vec3(3.0, 4.0, 0.0)]);
    }
    let unmarked = utf16("", u16::to_le_bytes);
    refused(read_positions(Folder::new().write("a.csv", unmarked)), "save it as UTF-8");
}

#[test]
fn bytes_that_are_not_utf8_are_named_as_the_cause_where_they_matter() {
    let folder = Folder::new();
    dot(1.0).save(folder.path("café.png")).unwrap();
    let scene = folder.write("a.toml", b"textures.a.file = 'caf\xe9.png'");
    refused(Scene::open(scene), "not UTF-8");

    folder.write("a.mtl", b"newmtl \xe8\nKd 0 0 1\nnewmtl \xe9\nmap_Kd caf\xe9.png\n");
    let model =
        folder.write("a.obj", b"mtllib a.mtl\nusemtl \xe9\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3");
    // Only the second material has a map, so the two were told apart.
    let warning = Scene::open(model).unwrap().warnings()[0].to_string();
    assert!(warning.contains("no such file") && warning.contains("not UTF-8"), "{warning}");
}

#[test]
fn paths_written_on_windows_are_found() {
    let folder = Folder::new();
    dot(1.0).save(folder.path("Art/Wall.PNG")).unwrap();
    assert_eq!(Image::open(folder.path("art\\wall.png")).unwrap(), dot(1.0));
    refused(Image::open(folder.path("Art/wal.png")), "did you mean `Wall.PNG`?");
}

#[test]
fn only_regular_files_of_bounded_size_are_read() {
    let folder = Folder::new();
    refused(Image::open(folder.path("")), "a folder");
    fs::File::create(folder.path("huge.png")).unwrap().set_len((1 << 30) + 1).unwrap();
    refused(Image::open(folder.path("huge.png")), "the limit is");
    #[cfg(unix)]
    refused(Image::open("/dev/zero"), "a pipe or a device");
}

#[test]
fn an_error_tells_its_kind_and_its_source() {
    use std::error::Error;
    use std::io;

    let folder = Folder::new();
    let missing = Image::open(folder.path("none.png")).unwrap_err();
    let cause = missing.source().and_then(|cause| cause.downcast_ref::<io::Error>());
    assert_eq!(missing.kind(), ErrorKind::NotFound);
    assert_eq!(cause.map(io::Error::kind), Some(io::ErrorKind::NotFound));

    let damaged = Image::open(folder.write("a.png", b"\x89PNG\r\n\x1a\n")).unwrap_err();
    assert!(damaged.kind() == ErrorKind::Invalid && damaged.source().is_some());
    assert_eq!(dot(1.0).save(folder.path("a.png/b.png")).unwrap_err().kind(), ErrorKind::Io);
}

#[test]
fn a_failed_save_leaves_everything_as_it_was() {
    let folder = Folder::new();
    let path = folder.write("kept.png", "old");
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    refused(dot(1.0).save(&path), "read-only");
    refused(dot(1.0).save(folder.path("new.gif")), "`.png`");
    assert_eq!(fs::read(path).unwrap(), b"old");
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn saving_keeps_modes_and_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::new();
    let mode = |name| fs::metadata(folder.path(name)).unwrap().permissions().mode() & 0o777;
    let plain = folder.write("plain.png", "");
    dot(1.0).save(folder.path("new.png")).unwrap();
    assert_eq!(mode("new.png"), mode("plain.png"));

    fs::set_permissions(&plain, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&plain, folder.path("link.png")).unwrap();
    dot(0.0).save(folder.path("link.png")).unwrap();
    assert_eq!((Image::open(plain).unwrap(), mode("plain.png")), (dot(0.0), 0o640));
}
