//! Paths as tracks.

use goldraster_base::Result;

use crate::assets::gamemaker::Curve;
use crate::{Path, Track, description};

/// A path that is known to make a track.
pub fn route(curve: Curve) -> Result<description::Track> {
    let points: Vec<_> = curve.points.iter().map(|point| [point.x, point.y]).collect();
    let is_smooth = curve.kind != 0.0;
    let precision = (curve.precision.unwrap_or(4.0) as u32).min(8);
    let path = match is_smooth {
        true => Path::smooth(points.iter().copied(), curve.closed, precision)?,
        false => Path::straight(points.iter().copied(), curve.closed)?,
    };
    Track::along(&path).build()?;
    Ok(description::Track {
        points,
        smooth: Some(is_smooth),
        closed: Some(curve.closed),
        precision: Some(precision),
        // It is the default, but the first thing to change.
        width: Some(64.0),
        ..description::Track::default()
    })
}
