//! The viewer as a user works it, with no window.

mod flight;
mod level;

use std::cell::Cell;
use std::fs;
use std::time::Duration;

use glam::{Vec2, Vec4, uvec2, vec2};
use tempfile::TempDir;

use super::input::{Button, ESCAPE, Input};
use super::viewer::Viewer;
use super::{Frame, Window, watch};
use crate::{Error, Image, Overrides, Scene, Show, Simd, Workers};

const OUTPUT: &str = "[output]\nsize = [400, 300]\n";
const CAMERA: &str = "[camera]\nkind = 'perspective'\nposition = [3, 2, 4]\ntarget = [0, 0, 0]\n";
const BOX: &str = "[materials.paint]\ntexture = 'paint.png'\n[[nodes]]\nname = 'box'\nmesh = 'cube'\nmaterial = 'paint'\n";

/// A folder with a scene of a painted box.
struct Studio {
    folder: TempDir,
    workers: Workers,
}

impl Studio {
    fn new() -> Self {
        let studio = Self {
            folder: tempfile::tempdir().unwrap(),
            workers: Workers::new(1, Simd::best()).unwrap(),
        };
        studio.paint("scenes/paint.png", 0.0);
        studio.write(&[OUTPUT, CAMERA, BOX]);
        studio
    }

    fn path(&self, name: &str) -> std::path::PathBuf {
        self.folder.path().join(name)
    }

    fn paint(&self, name: &str, blue: f32) {
        let color = |x, y| Vec4::new(x as f32 / 4.0, y as f32 / 4.0, blue, 1.0);
        Image::from_fn(4, 4, color).unwrap().save(self.path(name)).unwrap();
    }

    fn write(&self, parts: &[&str]) {
        fs::write(self.path("scenes/box.toml"), parts.concat()).unwrap();
    }

    fn scene(&self) -> Scene {
        Scene::open(self.path("scenes/box.toml")).unwrap()
    }

    fn user(&self) -> User<'_> {
        let window =
            Window::of_scene(self.path("scenes/box.toml"), &Overrides::new(), None, &self.workers);
        User::of(window.unwrap())
    }
}

struct User<'a> {
    viewer: Viewer<'a>,
    input: Input,
    now: Duration,
}

impl<'a> User<'a> {
    fn of(window: Window<'a>) -> Self {
        let viewer = window.into_viewer().unwrap();
        let input = Input {
            size: viewer.size(),
            pointer: viewer.size().as_vec2() / 2.0,
            ..Input::default()
        };
        let mut user = Self { viewer, input, now: Duration::ZERO };
        assert!(user.tick(Duration::ZERO));
        user
    }

    fn tick(&mut self, time: Duration) -> bool {
        self.now += time;
        let has_changed = self.viewer.update(&self.input, self.now);
        self.input.pressed = Vec::new();
        self.input.wheel = 0.0;
        has_changed
    }

    /// Lets cameras settle, files reload and notices go. Says whether the screen changed.
    fn wait(&mut self) -> bool {
        (0..20).filter(|_| self.tick(watch::PERIOD)).count() > 0
    }

    fn press(&mut self, keys: &str) {
        self.input.pressed = keys.chars().collect();
        self.tick(Duration::from_millis(20));
    }

    fn drag(&mut self, button: Button, by: Vec2) {
        for (button, by) in [(Some(button), Vec2::ZERO), (Some(button), by), (None, Vec2::ZERO)] {
            self.input.button = button;
            self.input.pointer += by;
            self.tick(Duration::from_millis(20));
        }
    }

    /// Whether the screen equals `picture`, from the row `top` down to the row `end`.
    fn sees_rows(&self, picture: &Image, rows: std::ops::Range<usize>) -> bool {
        let canvas = &self.viewer.canvas;
        let bytes = picture.to_rgba8();
        let pixels: Vec<_> =
            bytes.chunks(4).map(|c| u32::from_be_bytes([0, c[0], c[1], c[2]])).collect();
        let span = rows.start * picture.width() as usize..rows.end * picture.width() as usize;
        canvas.size == uvec2(picture.width(), picture.height())
            && canvas.pixels[span.clone()] == pixels[span]
    }

    fn sees(&self, picture: &Image) -> bool {
        self.sees_rows(picture, 0..picture.height() as usize)
    }

    fn results(&mut self) -> String {
        std::mem::take(&mut self.viewer.printed.results)
    }
}

#[test]
fn it_shows_what_render_gives_at_any_size_and_rests_while_nothing_changes() {
    let studio = Studio::new();
    let mut user = studio.user();
    let mut scene = studio.scene();
    assert!(user.sees(&scene.render().unwrap()));
    user.input.pointer += 9.0;
    assert!(!user.wait());
    user.input.size = uvec2(333, 111);
    user.wait();
    scene.set_size(333, 111).unwrap();
    assert!(user.sees(&scene.render().unwrap()));
}

#[test]
fn the_printed_camera_of_every_kind_draws_what_the_window_shows() {
    let look = "position = [3, 2, 4]\ntarget = [0, 0, 0]\n";
    let matrices = "view = [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,5,1]\nprojection = [1,0,0,0, 0,1,0,0, 0,0,1.01,1, 0,0,-1,0]\n";
    for camera in [
        "'pixel'\nposition = [-4, -3]\nsize = [8, 6]\n".to_owned(),
        format!("'perspective'\n{look}"),
        format!("'orthographic'\nheight = 6\n{look}"),
        format!("'gamemaker'\nfov = -60\naspect = -1.3\n{look}"),
        format!("'gamemaker'\n{matrices}"),
        format!("'matrices'\n{matrices}"),
    ] {
        let studio = Studio::new();
        studio.write(&[OUTPUT, "[camera]\nkind = ", &camera, BOX]);
        let mut user = studio.user();
        let home = studio.scene().render().unwrap();
        user.drag(Button::Left, vec2(30.0, 20.0));
        user.drag(Button::Right, vec2(-9.0, 5.0));
        user.drag(Button::Middle, vec2(-20.0, 7.0));
        user.input.wheel = 2.0;
        user.press("wdc");
        user.wait();
        let moved = studio.path("scenes/moved.toml");
        fs::write(&moved, [OUTPUT, &user.results(), BOX].concat()).unwrap();
        assert!(
            user.sees(&Scene::open(moved).unwrap().render().unwrap()) && !user.sees(&home),
            "{camera}"
        );
        user.press("r");
        user.wait();
        assert!(user.sees(&home), "{camera}");
    }
}

#[test]
fn it_follows_every_file_and_keeps_the_last_picture_through_an_error() {
    let studio = Studio::new();
    let mut user = studio.user();
    studio.paint("scenes/paint.png", 1.0);
    assert!(user.wait());
    let good = studio.scene().render().unwrap();
    assert!(user.sees(&good));

    studio.write(&[OUTPUT, CAMERA, &BOX.replace("paint.png", "later/paint.png")]);
    user.wait();
    assert!(
        user.viewer.title().contains("ERROR") && user.viewer.printed.messages.contains("later")
    );
    assert!(!user.sees(&good) && user.sees_rows(&good, 200..300));

    studio.paint("scenes/later/paint.png", 0.5);
    user.wait();
    assert!(user.sees(&studio.scene().render().unwrap()) && !user.viewer.title().contains("ERROR"));
}

#[test]
fn a_moved_camera_outlasts_a_reload_unless_the_file_has_a_new_one() {
    let studio = Studio::new();
    let mut user = studio.user();
    user.drag(Button::Left, vec2(40.0, 0.0));
    user.press("c");
    let moved = user.results();
    studio.write(&[OUTPUT, CAMERA, BOX, "scale = 0.5"]);
    user.wait();
    user.press("c");
    assert_eq!(user.results(), moved);
    studio.write(&[OUTPUT, CAMERA, "fov = 40\n", BOX]);
    user.wait();
    assert!(user.sees(&studio.scene().render().unwrap()));
}

#[test]
fn a_click_explains_the_pixel_under_it_even_when_magnified() {
    let studio = Studio::new();
    let mut user = studio.user();
    user.input.pointer = vec2(210.0, 140.0);
    user.press("z");
    user.input.pointer.x += 64.0;
    user.drag(Button::Left, Vec2::ZERO);
    assert_eq!(user.results().trim(), studio.scene().explain(211, 140).unwrap().to_string().trim());
    user.press(&format!("{ESCAPE}z"));
    assert!(user.sees(&studio.scene().render().unwrap()) && !user.viewer.is_closed);
    user.press(&ESCAPE.to_string());
    assert!(user.viewer.is_closed);
}

#[test]
fn the_wheel_scrolls_a_panel_that_does_not_fit_and_leaves_the_camera_alone() {
    let studio = Studio::new();
    studio.write(&["output.size = [400, 150]\n", CAMERA, BOX]);
    let mut user = studio.user();
    user.press("h");
    let top = user.viewer.canvas.pixels.clone();
    for (notches, is_at_top) in [(-99.0, false), (1.0, false), (9.0, true)] {
        user.input.wheel = notches;
        user.press("");
        assert_eq!(user.viewer.canvas.pixels == top, is_at_top);
    }
}

#[test]
fn the_modes_go_round_and_screenshots_have_no_panels_and_replace_nothing() {
    let studio = Studio::new();
    let mut user = studio.user();
    let scene = studio.scene();
    for &show in Show::ALL {
        user.press("m");
        assert!(user.sees_rows(&scene.show(show).unwrap().picture, 165..300));
    }
    user.viewer.screenshots = studio.path("shots");
    user.press("pmhp");
    assert!(!user.sees(&scene.render().unwrap()));
    let shot = |name| Image::open(studio.path(name)).unwrap();
    assert_ne!(shot("shots/screenshot-1.png"), scene.render().unwrap());
    assert_eq!(shot("shots/screenshot-2.png"), scene.render().unwrap());
}

#[test]
fn it_flips_between_the_picture_its_golden_and_their_difference() {
    let studio = Studio::new();
    let mut user = studio.user();
    user.press("2");
    assert!(user.viewer.printed.messages.contains("there is no golden"));
    let golden = studio.scene().render().unwrap();
    golden.save(studio.path("golden/box.png")).unwrap();
    studio.paint("scenes/paint.png", 1.0);
    let picture = studio.scene().render().unwrap();
    user.drag(Button::Left, vec2(50.0, 0.0));
    user.wait();
    for (key, image) in
        [("\t", &golden), ("\t", &picture), ("3", &crate::heat_map(&golden, &picture))]
    {
        user.press(key);
        assert!(user.sees_rows(image, 0..250));
    }
}

#[test]
fn two_pictures_flip_the_same_way_and_a_tiny_one_opens_magnified() {
    let studio = Studio::new();
    studio.paint("b.png", 1.0);
    let paths = ["scenes/paint.png", "b.png"].map(|name| studio.path(name));
    let mut user = User::of(Window::of_pictures(&paths[0], Some(&paths[1])).unwrap());
    assert_eq!((user.viewer.size(), user.viewer.canvas.pixels[0]), (uvec2(512, 512), 0));
    user.press("2");
    assert_eq!(user.viewer.canvas.pixels[0], 0xff);
    user.press("x");
    assert!(user.results().contains("[128, 128, 255, 255]"));
}

#[test]
fn a_slow_closure_is_drawn_coarsely_only_while_the_camera_moves() {
    let widths = std::cell::RefCell::new(Vec::new());
    let mut user = User::of(Window::new("slow", 400, 300, |frame: &Frame| {
        widths.borrow_mut().push(frame.width);
        std::thread::sleep(Duration::from_millis(60));
        Image::from_fn(frame.width, frame.height, |_, _| Vec4::ONE)
    }));
    user.drag(Button::Left, vec2(40.0, 0.0));
    assert!(user.viewer.canvas.pixels.iter().all(|&pixel| pixel == 0xff_ff_ff));
    user.wait();
    assert!(matches!(widths.borrow()[..], [400, ..=200, 400]), "{widths:?}");
}

#[test]
fn an_animation_runs_pauses_and_outlives_an_error() {
    let seconds = Cell::new(0.0);
    let draw = |frame: &Frame| match seconds.replace(frame.seconds) {
        ..2.0 => Image::from_fn(frame.width, frame.height, |_, _| Vec4::ONE),
        _ => Err(Error::new("too late")),
    };
    let mut user = User::of(Window::new("clock", 400, 300, draw).animated());
    user.tick(Duration::from_millis(980));
    user.press(" ");
    assert!(!user.wait());
    assert_eq!(seconds.get(), 1.0);
    user.press(" ");
    user.wait();
    assert_eq!(user.viewer.printed.messages, "error: too late\n");
    assert_eq!(user.viewer.canvas.pixels.last(), Some(&0xff_ff_ff));
}

#[cfg(feature = "capture")]
#[test]
fn a_capture_is_stepped_through_by_draw_pass_and_surface() {
    let file = std::path::Path::new("tests/data/captures/format-1.grc");
    let workers = Workers::new(1, Simd::best()).unwrap();
    let mut user =
        User::of(Window::of_capture(file, crate::Capture::open(file).unwrap(), None, &workers));
    let mut after = |keys: &str| {
        user.press(keys);
        let middle = user.viewer.stage.layers.image().pixel(48, 32).unwrap().x;
        (user.viewer.stage.status().unwrap_or_default(), middle)
    };
    let (first, background) = after(".");
    assert_eq!(first, "surface `samples` after draw 0 `scene / left / paper` of pass 0");
    assert!(background < 0.1 && after(".").1 > 2.0);
    assert!(after("]").0.contains("draw 2"));
    assert_eq!(
        after("mmm,"),
        ("surface `depth` after draw 1 `scene / middle / paper` of pass 0".into(), 0.4)
    );
    assert_eq!(after("r").0, "");
}
