//! The only file that knows minifb: it opens the window, reads its input and shows the canvas.

use std::cell::RefCell;
use std::io::Write;
use std::rc::Rc;
use std::time::{Duration, Instant};

use glam::{UVec2, Vec2};
use goldraster_base::{limits, printable};
use minifb::{InputCallback, Key, MouseButton, MouseMode, ScaleMode, WindowOptions};

use super::input::{Button, ESCAPE, Input, SAVE};
use super::viewer::{Printed, Viewer};
use crate::{Error, Result};

/// minifb cannot wait for input, so it is asked: often while in use, and seldom after a while.
const BUSY_POLL: Duration = Duration::from_millis(12);
const IDLE_POLL: Duration = Duration::from_millis(50);
const IDLE_AFTER: Duration = Duration::from_secs(2);
/// Nor does it tell when another window has stopped covering this one.
const REPAINT: Duration = Duration::from_secs(1);

/// What minifb reports for one notch of the wheel.
const NOTCH: f32 = if cfg!(windows) { 12.0 } else { 1.0 };

/// Shows `viewer` until the user closes it. Results go to `output`, messages to standard error.
pub(super) fn run(mut viewer: Viewer, output: &mut dyn Write) -> Result<()> {
    let mut desktop = Desktop::open(&viewer.title(), viewer.size())?;
    let start = Instant::now();
    let mut used = start;
    let mut painted = start;
    let mut pointer = Vec2::ZERO;
    while desktop.window.is_open() && !viewer.is_closed {
        let now = Instant::now();
        let input = desktop.input();
        let has_changed = viewer.update(&input, now - start);
        // Nobody can be told if the terminal has gone, and the window is still of use.
        let Printed { results, messages } = std::mem::take(&mut viewer.printed);
        let _ = output.write_all(printable(&results).as_bytes()).and_then(|()| output.flush());
        let _ = std::io::stderr().write_all(printable(&messages).as_bytes());

        if has_changed || pointer != input.pointer || input.button.is_some() {
            used = now;
            pointer = input.pointer;
        }
        if has_changed || now - painted > REPAINT {
            painted = now;
            desktop.paint(&viewer)?;
        } else {
            std::thread::sleep(if now - used > IDLE_AFTER { IDLE_POLL } else { BUSY_POLL });
            desktop.window.update();
        }
    }
    Ok(())
}

struct Desktop {
    window: minifb::Window,
    keys: Keys,
    had_focus: bool,
}

impl Desktop {
    fn open(title: &str, size: UVec2) -> Result<Self> {
        let options =
            WindowOptions { resize: true, scale_mode: ScaleMode::UpperLeft, ..Default::default() };
        let opened = minifb::Window::new(title, size.x as usize, size.y as usize, options);
        let mut window = opened.map_err(no_window)?;
        let keys = Keys::default();
        window.set_input_callback(Box::new(keys.clone()));
        window.set_target_fps(120);
        Ok(Self { window, keys, had_focus: false })
    }

    fn input(&mut self) -> Input {
        let has_focus = self.window.is_active();
        let window = &self.window;
        let mut keys = self.keys.0.borrow_mut();
        // A key that is let go in another window is never reported. Either change counts, since
        // minifb has the focus backwards on macOS.
        if std::mem::replace(&mut self.had_focus, has_focus) != has_focus {
            keys.held.clear();
        }
        let (width, height) = window.get_size();
        let buttons = [
            (MouseButton::Left, Button::Left),
            (MouseButton::Middle, Button::Middle),
            (MouseButton::Right, Button::Right),
        ];
        let down = buttons.into_iter().find(|&(button, _)| window.get_mouse_down(button));
        Input {
            size: UVec2::new(width as u32, height as u32)
                .clamp(UVec2::ONE, UVec2::splat(limits::IMAGE_SIDE)),
            pointer: window.get_mouse_pos(MouseMode::Pass).unwrap_or_default().into(),
            button: down.map(|(_, button)| button),
            wheel: window.get_scroll_wheel().map_or(0.0, |(_, notches)| notches / NOTCH),
            shift: keys.holds(&[Key::LeftShift, Key::RightShift]),
            control: keys.holds(&[Key::LeftCtrl, Key::RightCtrl]),
            held: keys.held.iter().filter_map(|&(_, meaning)| meaning).collect(),
            pressed: std::mem::take(&mut keys.pressed),
        }
    }

    fn paint(&mut self, viewer: &Viewer) -> Result<()> {
        let canvas = &viewer.canvas;
        self.window.set_title(&viewer.title());
        let width = canvas.size.x as usize;
        let height = canvas.size.y as usize;
        self.window.update_with_buffer(&canvas.pixels, width, height).map_err(no_window)
    }
}

fn no_window(error: minifb::Error) -> Error {
    let cause = match error {
        minifb::Error::WindowCreate(cause) if cause.contains("XOpenDisplay") => {
            "there is no display".to_owned()
        }
        minifb::Error::WindowCreate(cause) | minifb::Error::UpdateFailed(cause) => cause,
        other => other.to_string(),
    };
    Error::new(format!("cannot show a window: {cause}")).help(
        "`goldraster render SCENE -o picture.png` and `goldraster compare` need no display; \
         on Linux, a window needs DISPLAY, libX11 and libXcursor",
    )
}

/// Records keys as they come. Asking for their state would miss a tap during a slow frame.
#[derive(Clone, Default)]
struct Keys(Rc<RefCell<KeyLog>>);

#[derive(Default)]
struct KeyLog {
    pressed: Vec<char>,
    /// Each with what it meant when it went down.
    held: Vec<(Key, Option<char>)>,
}

impl KeyLog {
    fn holds(&self, any: &[Key]) -> bool {
        self.held.iter().any(|(key, _)| any.contains(key))
    }
}

impl InputCallback for Keys {
    /// Signs and digits lie on other keys in each country, so they go by what is typed.
    fn add_char(&mut self, code: u32) {
        let meaning = match char::from_u32(code) {
            Some('=') => '+',
            Some('?' | '/') => 'h',
            Some(sign @ ('+' | '-' | ',' | '.' | '[' | ']' | '0'..='9')) => sign,
            _ => return,
        };
        self.0.borrow_mut().pressed.push(meaning);
    }

    fn set_key_state(&mut self, key: Key, is_down: bool) {
        let mut log = self.0.borrow_mut();
        let commands = [Key::LeftCtrl, Key::RightCtrl, Key::LeftSuper, Key::RightSuper];
        if !is_down {
            // macOS never tells of a key that is let go while Cmd is down.
            let ends_all = cfg!(target_os = "macos") && commands.contains(&key);
            log.held.retain(|&(held, _)| held != key && !ends_all);
        } else if !log.holds(&[key]) {
            let meaning =
                if key == Key::S && log.holds(&commands) { Some(SAVE) } else { character(key) };
            log.held.push((key, meaning));
            log.pressed.extend(meaning);
        }
    }
}

fn character(key: Key) -> Option<char> {
    match key {
        Key::Up => Some('w'),
        Key::Left => Some('a'),
        Key::Down => Some('s'),
        Key::Right => Some('d'),
        Key::F1 => Some('h'),
        Key::PageUp => Some('['),
        Key::PageDown => Some(']'),
        Key::Tab => Some('\t'),
        Key::Space => Some(' '),
        Key::Escape => Some(ESCAPE),
        // minifb numbers the digits from 0, and then the letters.
        _ => char::from_digit(key as u32, 36).filter(char::is_ascii_lowercase),
    }
}
