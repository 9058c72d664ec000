//! Paths as tracks.

use super::RoomWriter;
use crate::assets::gamemaker::{Curve, Reference};
use crate::{Path, Result, Track};

/// A path that is known to make a track.
pub struct Route {
    points: Vec<[f64; 2]>,
    is_smooth: bool,
    is_closed: bool,
    precision: u32,
}

impl Route {
    pub fn of(curve: Curve) -> Result<Self> {
        let points: Vec<_> = curve.points.iter().map(|point| [point.x, point.y]).collect();
        let (is_smooth, precision) =
            (curve.kind != 0.0, (curve.precision.unwrap_or(4.0) as u32).min(8));
        let path = match is_smooth {
            true => Path::smooth(points.iter().copied(), curve.closed, precision)?,
            false => Path::straight(points.iter().copied(), curve.closed)?,
        };
        Track::along(&path).build()?;
        Ok(Self { points, is_smooth, is_closed: curve.closed, precision })
    }
}

impl RoomWriter<'_, '_> {
    /// The name of a path's mesh, which is declared if it is new.
    pub(super) fn track(&mut self, path: &Reference) -> Option<String> {
        let route = self.stock.route(path)?;
        let (name, is_new) = self.meshes.name(format!("path {}", path.name), &path.name);
        if is_new {
            let out = self.body.table(&["meshes", &name, "track"]);
            out.key("points", route.points.as_slice()).key("smooth", route.is_smooth);
            out.key("closed", route.is_closed).key("precision", route.precision).key("width", 64);
        }
        Some(name)
    }
}
