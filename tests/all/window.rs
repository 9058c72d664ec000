//! The real window, on an X server of its own.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::ops::Range;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use goldraster::Image;
use goldraster::glam::Vec4;

use crate::program::Project;

/// Only a broken window takes this long, even on a loaded machine.
const PATIENCE: Duration = Duration::from_secs(90);
const ALL: Range<usize> = 0..usize::MAX;

const OUTPUT: &str = "[output]\nsize = [480, 320]\nclear = '#203040'\n";
const CAMERA: &str = "[camera]\nkind = 'perspective'\nposition = [3, 2, 4]\ntarget = [0, 0, 0]\n";
const BOX: &str = "
[materials.paint]
shader = 'lit'
color = '#e0a040'
[[nodes]]
name = 'crate'
mesh = 'cube'
material = 'paint'
[[nodes]]
position = [2, 3, 3]
light = { radius = 12 }
";

#[test]
fn with_no_display_the_message_points_to_render() {
    let project = Project::new();
    project.write("box.toml", [OUTPUT, CAMERA, BOX].concat());
    let message = project.run(2, &["view", "box.toml"]).stderr;
    assert!(message.contains("display") && message.contains("goldraster render"), "{message}");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_window_shows_what_render_gives_and_follows_keys_drags_and_edits() {
    let project = Project::new();
    project.write("box.toml", [OUTPUT, CAMERA, BOX].concat());
    let render = |parts: &[&str], flags: &[&str]| {
        project.write("reference.toml", parts.concat());
        project.run(0, &[&["render", "reference.toml", "-o", "reference.png"], flags].concat());
        Image::open(project.path("reference.png")).unwrap()
    };
    let mut desk = Desk::open(&project);
    let home = render(&[OUTPUT, CAMERA, BOX], &[]);
    desk.wait_to_see("the first picture", &home);
    assert!(desk.title().contains(" ms"));

    desk.xdotool("key h");
    until("the help", || !desk.shows(&home, ALL));
    desk.xdotool("key h m");
    let depth = render(&[OUTPUT, CAMERA, BOX], &["--show", "depth"]);
    until("the depth, below its legend", || desk.shows(&depth, 160..320));
    desk.xdotool("key r");
    desk.wait_to_see("the reset", &home);

    // minifb gives a button's state, not its changes, so one can be too brief to be seen.
    until("a click's story", || {
        desk.xdotool("mousedown 1 sleep 0.2 mouseup 1 sleep 0.2");
        desk.printed("out").contains("crate")
    });
    desk.xdotool("key x Escape");
    desk.wait_to_see("the closed panel", &home);

    for (what, start, step, end) in [
        ("an orbit", "mousedown 1", "mousemove_relative 6 2", "mouseup 1"),
        ("a pan", "mousedown 2", "mousemove_relative 6 2", "mouseup 2"),
        ("a zoom", "sleep 0", "click 4", "sleep 0"),
        ("a flight", "keydown a", "sleep 0", "keyup a"),
    ] {
        desk.point_at_middle();
        desk.xdotool(start);
        until(what, || {
            desk.xdotool(step);
            !desk.shows(&home, ALL)
        });
        desk.xdotool(end);
        until("the printed camera's picture", || {
            // The notice that it was printed covers the bottom rows.
            desk.shows(&render(&[OUTPUT, &desk.camera(), BOX], &[]), 0..280)
        });
        until("the reset", || {
            desk.xdotool("key r");
            desk.shows(&home, ALL)
        });
    }

    // Saved as many editors do: under another name, which then replaces the file.
    let green = BOX.replace("#e0a040", "#40e080");
    project.write("box.new", [OUTPUT, CAMERA, &green].concat());
    fs::rename(project.path("box.new"), project.path("box.toml")).unwrap();
    let edited = render(&[OUTPUT, CAMERA, &green], &[]);
    desk.wait_to_see("the edit", &edited);

    project.write("box.toml", [OUTPUT, CAMERA, &green, "oops"].concat());
    until("the error over the last good picture", || {
        !desk.shows(&edited, ALL) && desk.shows(&edited, 160..320)
    });
    until("the error's place", || {
        desk.printed("err").contains("box.toml:19") && desk.title().contains("ERROR")
    });
    project.write("box.toml", [OUTPUT, CAMERA, BOX].concat());
    desk.wait_to_see("the mended scene", &home);

    desk.xdotool(&format!("windowsize {} 600 250 key p", desk.window));
    desk.wait_to_see("the new size", &render(&[OUTPUT, CAMERA, BOX], &["--size", "600x250"]));
    until("the screenshot", || project.path("screenshot-1.png").exists());

    desk.xdotool("key Escape");
    until("the end", || desk.viewer.0.try_wait().unwrap().is_some());
    assert!(desk.viewer.0.wait().unwrap().success());
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn two_nodes_are_linked_saved_and_fired_in_the_window() {
    let switch =
        "[[nodes]]\nname = 'switch' # Mine\nmesh = 'quad'\nscale = 40\nposition = [100, 99]\n";
    let door = "\n[[nodes]]\nname = 'door'\nmesh = 'quad'\nscale = 40\nposition = [380, 99]\n";
    let project = Project::new();
    project.write("box.toml", [OUTPUT, switch, door].concat());
    let render = |flags: &[&str]| {
        project.run(0, &[&["render", "box.toml"], flags].concat());
        Image::open(project.path("box.png")).unwrap()
    };
    let (desk, home) = (Desk::open(&project), render(&[]));
    desk.wait_to_see("the first picture", &home);

    desk.xdotool("mousemove 80 120 key l");
    until("the link's start", || !desk.shows(&home, 90..110));
    desk.xdotool("mousemove 400 120 key l");
    until("the link", || desk.printed("err").contains("`switch` now sets off `door`"));
    desk.xdotool("key ctrl+s");
    let linked = [OUTPUT, switch, "links = [\"door\"]\n", door].concat();
    until("the saved file", || desk.printed("box.toml") == linked);
    // The notice outlasts the reloading that saving brings.
    until("the notice's end", || desk.shows(&home, 160..320));
    assert!(!desk.shows(&home, 99..100));
    desk.xdotool("key k");
    desk.wait_to_see("the hidden links", &home);

    until("the click", || {
        desk.xdotool("mousemove 80 120 mousedown 1 sleep 0.3 mouseup 1 sleep 1.5");
        desk.printed("err").contains("set off `door`")
    });
    let fired = render(&["--fire", "switch"]);
    assert!(fired != home);
    desk.wait_to_see("the open door", &fired);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn an_edited_shader_is_compiled_again_and_a_broken_one_shows_its_line() {
    let project = Project::new();
    let screen = "[materials.own]\nshader = 'glsl'\nfragment = 'own.fsh'\n\
        [[nodes]]\nmesh = 'screen'\nmaterial = 'own'\n";
    project.write("box.toml", [OUTPUT, screen].concat());
    let edit = |color: &str| {
        project.write("own.fsh", format!("void main() {{\n    gl_FragColor = {color};\n}}\n"));
    };
    let plain = |color: Vec4| Image::from_fn(480, 320, |_, _| color).unwrap();
    let [red, green] = [Vec4::X, Vec4::Y].map(|hue| plain(hue + Vec4::W));
    edit("vec4(1.0, 0.0, 0.0, 1.0)");
    let desk = Desk::open(&project);
    desk.wait_to_see("the first shader", &red);
    edit("vec4(0.0, 1.0, 0.0, 1.0)");
    desk.wait_to_see("the edit", &green);
    edit("vec4(oops)");
    until("the error's place", || desk.printed("err").contains("own.fsh:2"));
    until("the error over the last good picture", || {
        !desk.shows(&green, ALL) && desk.shows(&green, 160..320)
    });
    edit("vec4(1.0, 0.0, 0.0, 1.0)");
    desk.wait_to_see("the mended shader", &red);
}

#[track_caller]
fn until(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE, "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

/// A process that ends with the test, however that ends.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// An X server with the window in its top-left corner.
struct Desk<'a> {
    project: &'a Project,
    display: String,
    window: String,
    viewer: Running,
    _server: Running,
}

impl<'a> Desk<'a> {
    fn open(project: &'a Project) -> Self {
        let mut xvfb = Command::new("Xvfb");
        xvfb.args(
            "-displayfd 1 -screen 0 800x600x24 -nolisten tcp -noreset -nocursor -fbdir".split(' '),
        );
        let xvfb = xvfb.arg(project.path("")).stdout(Stdio::piped()).spawn();
        let mut server = Running(xvfb.expect("Xvfb must be installed"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next();
        let display = format!(":{}", number.expect("Xvfb must start").unwrap());

        let log = |name| File::create(project.path(name)).unwrap();
        let mut view = project.command(&["view", "box.toml"]);
        let viewer = view.env("DISPLAY", &display).stdout(log("out")).stderr(log("err")).spawn();
        let viewer = Running(viewer.unwrap());
        let mut desk = Self { project, display, window: String::new(), viewer, _server: server };
        until("the window", || {
            assert!(desk.viewer.0.try_wait().unwrap().is_none(), "{}", desk.printed("err"));
            desk.window = desk.xdotool("search --onlyvisible --name box.toml");
            !desk.window.is_empty()
        });
        desk.xdotool(&format!("windowmove {0} 0 0 windowfocus {0}", desk.window));
        desk.point_at_middle();
        desk
    }

    fn xdotool(&self, words: &str) -> String {
        let output =
            Command::new("xdotool").args(words.split(' ')).env("DISPLAY", &self.display).output();
        String::from_utf8_lossy(&output.expect("xdotool must be installed").stdout).trim().into()
    }

    fn point_at_middle(&self) {
        self.xdotool("mousemove 240 160");
    }

    fn title(&self) -> String {
        self.xdotool(&format!("getwindowname {}", self.window))
    }

    fn printed(&self, log: &str) -> String {
        fs::read_to_string(self.project.path(log)).unwrap()
    }

    /// Asks the window for its camera.
    fn camera(&self) -> String {
        let before = self.printed("out").len();
        self.xdotool("key c");
        until("the camera", || self.printed("out")[before..].contains("fov"));
        self.printed("out")[before..].into()
    }

    /// Whether the screen equals `picture`, in these rows.
    fn shows(&self, picture: &Image, rows: Range<usize>) -> bool {
        // Xvfb keeps its screen in this file, in the format of `xwd`.
        let file = fs::read(self.project.path("Xvfb_screen0")).unwrap();
        let field = |at: usize| u32::from_be_bytes(file.as_chunks().0[at]) as usize;
        let (header, row_bytes, colors) = (field(0), field(12), field(19));
        let (screen, bytes) = (&file[header + 12 * colors..], picture.to_rgba8());
        let all = bytes.chunks(4 * picture.width() as usize).zip(screen.chunks(row_bytes));
        let mut pixels = all
            .take(rows.end)
            .skip(rows.start)
            .flat_map(|(own, shown)| own.chunks(4).zip(shown.chunks(4)));
        pixels.all(|(rgba, bgr)| rgba[..3] == [bgr[2], bgr[1], bgr[0]])
    }

    #[track_caller]
    fn wait_to_see(&self, what: &str, picture: &Image) {
        until(what, || self.shows(picture, ALL));
    }
}
