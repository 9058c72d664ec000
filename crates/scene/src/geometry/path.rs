//! GameMaker's paths, point for point.

use glam::DVec2;
use goldraster_base::{Error, Result, limits};

/// GameMaker clamps a path's precision to this.
const MAX_PRECISION: u32 = 8;

/// A curve is not halved again once its control points are this close, squared.
const CLOSE_ENOUGH: f64 = 16.0;

/// A GameMaker path: a chain of short straight pieces, walked at an even speed.
///
/// ```
/// let path = goldraster::Path::straight([[0.0, 0.0], [30.0, 40.0]], false)?;
/// assert_eq!((path.length(), path.position(0.5).to_array()), (50.0, [15.0, 20.0]));
/// # Ok::<(), goldraster::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    knots: Vec<Knot>,
    closed: bool,
}

/// A point of the chain.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Knot {
    point: DVec2,
    /// The length of the chain up to it.
    distance: f64,
}

impl Path {
    /// A path that runs straight from point to point, and back to the first if `closed`.
    pub fn straight(points: impl IntoIterator<Item: Into<DVec2>>, closed: bool) -> Result<Self> {
        Ok(Self::through(checked(points)?, closed))
    }

    /// A smooth path: a quadratic B-spline, each piece halved `precision` times (at most 8;
    /// GameMaker's default is 4). It passes through no control point but an open path's two ends.
    pub fn smooth(
        points: impl IntoIterator<Item: Into<DVec2>>,
        closed: bool,
        precision: u32,
    ) -> Result<Self> {
        if closed && precision == 0 {
            return Err(Error::new("a closed, smooth path of precision 0 has no points")
                .help("give a `precision` from 1 to 8"));
        }
        let points = checked(points)?;
        let pieces = if closed { points.len() } else { points.len().saturating_sub(2) };
        let mut chain = Vec::from_iter(points.first().copied().filter(|_| !closed));
        for piece in 0..pieces {
            let [a, b, c] = [0, 1, 2].map(|i| points[(piece + i) % points.len()]);
            halve(&mut chain, precision.min(MAX_PRECISION), (a + b) / 2.0, b, (b + c) / 2.0);
        }
        chain.extend(points.last().filter(|_| !closed));
        Ok(Self::through(chain, closed))
    }

    fn through(mut chain: Vec<DVec2>, closed: bool) -> Self {
        chain.extend(chain.first().copied().filter(|_| closed));
        let mut knots: Vec<Knot> = Vec::with_capacity(chain.len());
        for point in chain {
            let distance =
                knots.last().map_or(0.0, |last| last.distance + last.point.distance(point));
            knots.push(Knot { point, distance });
        }
        Self { knots, closed }
    }

    /// GameMaker's `path_get_length`.
    pub fn length(&self) -> f64 {
        self.knots.last().map_or(0.0, |last| last.distance)
    }

    /// Whether the path ends where it starts.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// GameMaker's `path_get_x` and `path_get_y`: the point at the fraction `t` of the length.
    /// Outside 0 to 1 it stays at the nearer end, even on a closed path.
    pub fn position(&self, t: f64) -> DVec2 {
        let distance = t * self.length();
        let passed = self.knots.partition_point(|knot| knot.distance <= distance);
        match (self.knots[..passed].last(), self.knots.get(passed)) {
            (Some(from), Some(to)) => {
                let beyond = distance - from.distance;
                from.point + (to.point - from.point) * beyond / (to.distance - from.distance)
            }
            (Some(end), None) | (None, Some(end)) => end.point,
            (None, None) => DVec2::ZERO,
        }
    }
}

/// Adds the points inside the quadratic curve `a, b, c`. Its two ends are never added.
fn halve(chain: &mut Vec<DVec2>, depth: u32, a: DVec2, b: DVec2, c: DVec2) {
    let Some(depth) = depth.checked_sub(1) else { return };
    let middle = (a + 2.0 * b + c) / 4.0;
    if a.distance_squared(b) > CLOSE_ENOUGH {
        halve(chain, depth, a, (a + b) / 2.0, middle);
    }
    chain.push(middle);
    if b.distance_squared(c) > CLOSE_ENOUGH {
        halve(chain, depth, middle, (b + c) / 2.0, c);
    }
}

fn checked(points: impl IntoIterator<Item: Into<DVec2>>) -> Result<Vec<DVec2>> {
    let most = limits::PATH_POINTS;
    let points: Vec<DVec2> = points.into_iter().take(most + 1).map(Into::into).collect();
    if points.len() > most {
        return Err(Error::new(format!("a path cannot have more than {most} points")));
    }
    match points.iter().position(|point| !point.as_vec2().is_finite()) {
        Some(at) => Err(Error::new(format!("point {at} of the path is NaN or infinite"))),
        None => Ok(points),
    }
}
