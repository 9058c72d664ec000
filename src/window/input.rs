//! From the state of the mouse and keys to what the user wants.

use glam::{UVec2, Vec2, Vec3};

use super::layers::Layer;
use super::subject::Step;

pub(super) const ESCAPE: char = '\x1b';
/// Ctrl and S.
pub(super) const SAVE: char = '\x13';

/// How far the pointer may stray in a click, in pixels.
const CLICK_SLACK: f32 = 3.0;

/// In degrees.
const FOV_STEP: f32 = 5.0;

pub(super) const HELP: &str = "\
drag          orbit, or pan a 2D scene
right drag    look around
middle drag   pan (or Shift and drag)
wheel         zoom
W A S D Q E   fly (Shift: faster)
V, Shift+V    a wider or narrower view
R             reset the view and the level
Z + -         magnify (or Ctrl and wheel)
click         fire a node, or else explain
F, X          only fire; only explain a pixel
L, L          link or unlink two nodes
K, Ctrl+S     hide or show links; save them
G             walk, or stop walking
M             show depth, normals, surfaces...
, . [ ]       a capture's draws; its passes
1 2 3         picture, golden, difference
Tab           flip picture and golden
P             save a screenshot
C             print the camera as TOML
Space         pause an animation
H             this help
Esc           close a panel, or quit";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Button {
    Left,
    Middle,
    Right,
}

/// The window, mouse and keys at one moment. A key is the lower-case letter on it, or the sign that
/// it typed.
#[derive(Clone, Debug, Default)]
pub(super) struct Input {
    pub size: UVec2,
    pub pointer: Vec2,
    pub button: Option<Button>,
    /// Notches since the last moment, away from the user.
    pub wheel: f32,
    /// The keys that went down since the last moment, in order.
    pub pressed: Vec<char>,
    pub held: Vec<char>,
    pub shift: bool,
    pub control: bool,
}

/// Distances are in the window's pixels, and whatever needs a place takes the pointer's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Action {
    Orbit(Vec2),
    Look(Vec2),
    Pan(Vec2),
    /// Notches, inwards.
    Zoom(f32),
    /// Right, up and forwards, as a multiple of the usual speed.
    Fly(Vec3),
    /// Degrees of the field of view.
    Widen(f32),
    Reset,
    /// Notches, inwards.
    Magnify(f32),
    ToggleValues,
    Click,
    Explain,
    Play(Play),
    NextMode,
    Step(Step),
    Show(Layer),
    Flip,
    Screenshot,
    PrintCamera,
    Pause,
    Help,
    Close,
}

/// What can be done with a scene's level.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Play {
    Link,
    ToggleLinks,
    Fire,
    ToggleWalk,
    Save,
}

/// Remembers enough to tell a click from a drag.
#[derive(Default)]
pub(super) struct Controls {
    press: Option<Press>,
}

struct Press {
    button: Button,
    /// Where the pointer was when it last counted.
    from: Vec2,
    is_drag: bool,
}

impl Controls {
    pub fn actions(&mut self, input: &Input) -> Vec<Action> {
        let wheel = if input.control { Action::Magnify } else { Action::Zoom };
        let wheel = (input.wheel != 0.0).then(|| wheel(input.wheel));
        let keys = input.pressed.iter().filter_map(|&key| command(key, input.shift));
        [self.mouse(input), wheel, flight(input)].into_iter().flatten().chain(keys).collect()
    }

    fn mouse(&mut self, input: &Input) -> Option<Action> {
        let Some(mut press) = self.press.take() else {
            let from = input.pointer;
            self.press = input.button.map(|button| Press { button, from, is_drag: false });
            return None;
        };
        let moved = input.pointer - press.from;
        press.is_drag |= moved.length() > CLICK_SLACK;
        let is_down = input.button == Some(press.button);
        let action = match press.button {
            Button::Left if !press.is_drag && !is_down => Some(Action::Click),
            _ if !press.is_drag || moved == Vec2::ZERO => None,
            Button::Left if !input.shift => Some(Action::Orbit(moved)),
            Button::Left | Button::Middle => Some(Action::Pan(moved)),
            Button::Right => Some(Action::Look(moved)),
        };
        if press.is_drag {
            press.from = input.pointer;
        }
        self.press = is_down.then_some(press);
        action
    }
}

fn flight(input: &Input) -> Option<Action> {
    // A tap may be over before it is seen as held.
    let down = |key| f32::from(input.held.contains(&key) || input.pressed.contains(&key));
    let way = Vec3::new(down('d') - down('a'), down('e') - down('q'), down('w') - down('s'));
    (way != Vec3::ZERO).then(|| Action::Fly(way * if input.shift { 4.0 } else { 1.0 }))
}

fn command(key: char, shift: bool) -> Option<Action> {
    Some(match key {
        'v' => Action::Widen(if shift { -FOV_STEP } else { FOV_STEP }),
        'r' => Action::Reset,
        'z' => Action::ToggleValues,
        '+' => Action::Magnify(1.0),
        '-' => Action::Magnify(-1.0),
        'x' => Action::Explain,
        'l' => Action::Play(Play::Link),
        'k' => Action::Play(Play::ToggleLinks),
        'f' => Action::Play(Play::Fire),
        'g' => Action::Play(Play::ToggleWalk),
        SAVE => Action::Play(Play::Save),
        'm' => Action::NextMode,
        ',' | '.' => Action::Step(Step::Draw { is_forward: key == '.' }),
        '[' | ']' => Action::Step(Step::Pass { is_forward: key == ']' }),
        '1' => Action::Show(Layer::First),
        '2' => Action::Show(Layer::Second),
        '3' => Action::Show(Layer::Difference),
        '\t' => Action::Flip,
        'p' => Action::Screenshot,
        'c' => Action::PrintCamera,
        ' ' => Action::Pause,
        'h' => Action::Help,
        ESCAPE => Action::Close,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use glam::{vec2, vec3};

    use super::*;

    /// The actions of a pointer that moves along x, with the button that is down at each place.
    fn stroke(shift: bool, moments: &[(f32, Option<Button>)]) -> Vec<Action> {
        let mut controls = Controls::default();
        let input =
            |&(x, button)| Input { pointer: vec2(x, 0.0), button, shift, ..Input::default() };
        moments.iter().flat_map(|moment| controls.actions(&input(moment))).collect()
    }

    #[test]
    fn a_shaky_click_is_a_click_and_moves_nothing() {
        let left = Some(Button::Left);
        assert_eq!(stroke(false, &[(9.0, left), (11.0, left), (10.0, None)]), [Action::Click]);
    }

    #[test]
    fn a_drag_loses_no_distance_and_is_no_click_even_if_it_comes_back() {
        let left = Some(Button::Left);
        let moments =
            [(50.0, None), (0.0, left), (2.0, left), (9.0, left), (9.0, left), (0.0, None)];
        let orbits = [9.0, -9.0].map(|x| Action::Orbit(vec2(x, 0.0)));
        assert_eq!(stroke(false, &moments), orbits);
    }

    #[test]
    fn each_button_has_its_own_drag() {
        let drag = |shift, button| stroke(shift, &[(0.0, Some(button)), (8.0, Some(button))]);
        assert_eq!(drag(true, Button::Left), [Action::Pan(vec2(8.0, 0.0))]);
        assert_eq!(drag(false, Button::Middle), [Action::Pan(vec2(8.0, 0.0))]);
        assert_eq!(drag(false, Button::Right), [Action::Look(vec2(8.0, 0.0))]);
    }

    #[test]
    fn held_and_tapped_keys_fly_and_opposite_ones_cancel() {
        let actions = |input| Controls::default().actions(&input);
        let input = Input { held: vec!['w'], pressed: vec!['a'], shift: true, ..Input::default() };
        assert_eq!(actions(input), [Action::Fly(vec3(-4.0, 0.0, 4.0))]);
        assert_eq!(actions(Input { held: vec!['q', 'e'], ..Input::default() }), []);
    }
}
