//! The GameMaker room that a scene starts from.

use serde::{Serialize, Serializer};

use crate::RoomView;

/// `[room]`. The rest of the scene holds only what it changes in the room, or adds to it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Room {
    /// Its `.yy`.
    pub file: String,
    /// The part of it to show; by default, all.
    #[serde(serialize_with = "view")]
    pub view: Option<RoomView>,
    /// The material, or the project's shader, that the finished room is drawn through.
    pub post: Option<String>,
    /// Whether to give no warning about what the room has that is not drawn.
    pub quiet: Option<bool>,
}

fn view<S: Serializer>(view: &Option<RoomView>, out: S) -> Result<S::Ok, S::Error> {
    match view {
        Some(RoomView::Number(number)) => number.serialize(out),
        _ => view.map(|view| view == RoomView::Visible).serialize(out),
    }
}
