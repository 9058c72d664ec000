//! Which way is up.

use glam::Vec3;

use crate::Bounds;

/// From the nearest depth that a room shows to the farthest.
const ROOM_DEPTH: f32 = 32_000.0;

/// The axis along which heights are measured. The other two, in order, span the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Up {
    /// 0, 1 or 2 for x, y or z.
    pub axis: usize,
    /// -1 if heights grow against the axis.
    pub sign: f32,
    /// Whether the level is a 2D room, whose z only sorts what is drawn.
    pub is_room: bool,
}

impl Default for Up {
    fn default() -> Self {
        Self { axis: 1, sign: 1.0, is_room: false }
    }
}

impl Up {
    pub(crate) const ROOM: Self = Self { axis: 2, sign: -1.0, is_room: true };

    pub(crate) fn nearest(direction: Vec3) -> Self {
        let axis = direction.abs().max_position();
        Self { axis, sign: direction[axis].signum(), is_room: false }
    }

    /// In a room a box reaches through every depth, so that layers meet.
    pub fn room_height(self) -> Option<[f32; 2]> {
        self.is_room.then_some([-ROOM_DEPTH, ROOM_DEPTH])
    }

    /// A point of the world as two ground coordinates and a height.
    pub fn upright(self, point: Vec3) -> Vec3 {
        let [a, b] = self.ground();
        Vec3::new(point[a], point[b], point[self.axis] * self.sign)
    }

    /// The way back.
    pub fn world(self, upright: Vec3) -> Vec3 {
        let [a, b] = self.ground();
        let mut point = Vec3::splat(upright.z * self.sign);
        point[a] = upright.x;
        point[b] = upright.y;
        point
    }

    /// Like [`upright`](Self::upright), for a box.
    pub fn upright_box(self, bounds: Bounds) -> Bounds {
        Bounds::around([bounds.min, bounds.max].map(|corner| self.upright(corner)))
    }

    /// Like [`world`](Self::world), for a box.
    pub fn world_box(self, upright: Bounds) -> Bounds {
        Bounds::around([upright.min, upright.max].map(|corner| self.world(corner)))
    }

    /// A point of the world, seen from above.
    pub fn on_ground(self, point: Vec3) -> glam::Vec2 {
        self.upright(point).truncate()
    }

    fn ground(self) -> [usize; 2] {
        [[1, 2], [0, 2], [0, 1]][self.axis]
    }
}
