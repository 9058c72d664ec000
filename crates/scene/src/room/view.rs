//! The part of a room that is seen.

use std::collections::BTreeSet;

use glam::{UVec2, Vec2};
use goldraster_base::{Error, Result, limits};

use crate::assets::gamemaker::{Room, View};

/// Which part of a room its scene shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum RoomView {
    /// All of it, at 1:1.
    #[default]
    Whole,
    /// The first of its views that is visible, at the size of that view's port.
    Visible,
    /// The view of this number, from 0, visible or not.
    Number(usize),
}

/// The rectangle of the room that is seen, and the size of its picture.
pub(super) struct Framing {
    pub position: Vec2,
    pub size: Vec2,
    pub pixels: UVec2,
}

impl Framing {
    pub fn of(
        name: &str,
        room: &Room,
        wanted: RoomView,
        left_out: &mut BTreeSet<String>,
        warnings: &mut Vec<Error>,
    ) -> Result<Self> {
        let mut visible = (0..room.views.len())
            .filter(|&at| room.view_settings.enable_views && room.views[at].visible);
        let number = match wanted {
            RoomView::Whole => None,
            RoomView::Visible => visible.next(),
            RoomView::Number(number) => Some(number),
        };
        if wanted == RoomView::Visible {
            left_out
                .extend(visible.map(|other| format!("view {other}, as a scene has one camera")));
            let whole = || {
                Error::new(format!("the room `{name}` has no view in use, so all of it is shown"))
            };
            warnings.extend(number.is_none().then(whole));
        }
        let whole = Vec2::new(room.room_settings.width, room.room_settings.height);
        let (position, size, port) = match number {
            None => (Vec2::ZERO, whole, whole),
            Some(number) => {
                let has_size = |view: &&View| {
                    [view.wview, view.hview, view.wport, view.hport]
                        .iter()
                        .all(|side| (1.0..1e9).contains(side))
                };
                let view = room.views.get(number).filter(has_size);
                let view = view.ok_or_else(|| {
                    Error::new(format!("the room has no view {number}, or it has no size"))
                })?;
                left_out.extend(
                    view.object_id
                        .as_ref()
                        .map(|it| format!("view {number}'s following of `{}`", it.name)),
                );
                (
                    Vec2::new(view.xview, view.yview),
                    Vec2::new(view.wview, view.hview),
                    Vec2::new(view.wport, view.hport),
                )
            }
        };
        let shrink = (port.max_element() / limits::IMAGE_SIDE as f32).ceil();
        if shrink > 1.0 {
            let message = format!(
                "the room `{name}` is shown at 1:{shrink}, since a picture has at most {} pixels a side",
                limits::IMAGE_SIDE
            );
            warnings.push(Error::new(message));
        }
        Ok(Self { position, size, pixels: (port / shrink).ceil().as_uvec2() })
    }
}
