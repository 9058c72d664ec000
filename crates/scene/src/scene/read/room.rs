//! `[room]`.

use goldraster_base::Result;

use super::values::{flag, string, whole};
use crate::RoomView;
use crate::description::Room;
use crate::scene::file::{Keys, Place};

pub fn room(at: Place) -> Result<Room> {
    if at.item.as_text().is_some() {
        return Err(at.mismatch("a table").help("write `room.file = \"rooms/Room1/Room1.yy\"`"));
    }
    Keys::read(at, "`room`", |keys| Room {
        file: keys.need("file", string),
        view: keys.get("view", view),
        post: keys.get("post", string),
        quiet: keys.get("quiet", flag),
    })
}

fn view(at: Place) -> Result<RoomView> {
    match at.item.as_flag() {
        Some(true) => Ok(RoomView::Visible),
        Some(false) => Ok(RoomView::Whole),
        None => whole(at, 0..=u8::MAX)
            .map(|number| RoomView::Number(number.into()))
            .map_err(|_| at.mismatch("true, false or a view's number")),
    }
}
