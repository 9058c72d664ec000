//! A model's own cameras, or one that frames it.

use glam::{DVec3, Vec3};

use super::numbers::{plain, tidy};
use crate::Bounds;
use crate::assets::{Model, ModelCamera, Span};
use crate::description::{Camera, Look};

const SIZE: [u32; 2] = [1024, 768];

/// The longer side of the picture of a camera that has a shape.
const LONG_SIDE: f64 = 1280.0;

/// A model is framed from the front, a little to the right and above.
const FRAMED_FROM: DVec3 = DVec3::new(0.5, 0.4, 1.0);
const FRAMING_DEGREES: f64 = 35.0;
const MARGIN: f64 = 1.05;

pub struct Viewpoint {
    pub name: String,
    pub size: [u32; 2],
    pub position: DVec3,
    pub forward: DVec3,
    pub up: DVec3,
    /// From the position to the target, which a window's camera circles.
    reach: f64,
    span: Span,
    near: f64,
    far: f64,
}

impl Viewpoint {
    /// At least one.
    pub fn all(model: &Model) -> Vec<Self> {
        let bounds = model.bounds();
        match model.views.is_empty() {
            true => vec![Self::framing(bounds)],
            false => model.views.iter().map(|view| Self::of(view, bounds)).collect(),
        }
    }

    fn of(view: &ModelCamera, bounds: Bounds) -> Self {
        let position = view.world.w_axis.truncate();
        let (centre, radius) = sphere(bounds);
        let [forward, up] =
            [-view.world.z_axis, view.world.y_axis].map(|axis| axis.truncate().normalize());
        let far = view.far.unwrap_or(4.0 * (centre.distance(position) + radius).max(view.near));
        let needs_near = view.near <= 0.0 && matches!(view.span, Span::Radians(_));
        let shape = |aspect: f64| [aspect.min(1.0), aspect.recip().min(1.0)];
        let pixels = |share: f64| (LONG_SIDE * share).round().max(1.0) as u32;
        Self {
            name: view.name.clone(),
            size: view.aspect.map_or(SIZE, |aspect| shape(aspect).map(pixels)),
            position,
            forward,
            up,
            // A target close to a far-off camera would lose its direction in rounding.
            reach: (centre - position)
                .dot(forward)
                .max(radius / 2.0)
                .max(position.length() / 100.0),
            span: view.span,
            near: if needs_near { far * 1e-5 } else { view.near },
            far,
        }
    }

    /// All of the box is within a square, so that it fits any picture that is not upright.
    fn framing(bounds: Bounds) -> Self {
        let (centre, radius) = sphere(bounds);
        let back = FRAMED_FROM.normalize();
        let right = DVec3::Y.cross(back).normalize();
        let slope = libm::tan(FRAMING_DEGREES.to_radians() / 2.0) / MARGIN;
        let needed = |corner: Vec3| {
            let offset = corner.as_dvec3() - centre;
            let aside = offset.dot(right).abs().max(offset.dot(back.cross(right)).abs());
            offset.dot(back) + aside / slope
        };
        let reach = bounds.corners().map(needed).into_iter().fold(radius * 1.5, f64::max);
        Self {
            name: String::new(),
            size: SIZE,
            position: centre + back * reach,
            forward: -back,
            up: DVec3::Y,
            reach,
            span: Span::Radians(FRAMING_DEGREES.to_radians()),
            near: reach / 100.0,
            far: reach * 10.0,
        }
    }

    pub fn camera(&self) -> Camera {
        // A camera that is level says so, and a window then keeps it level.
        let is_level = self.forward.cross(self.up).y.abs() < 1e-6 && self.up.y > 0.1;
        let look = Look {
            position: plain(self.position),
            target: plain(self.position + self.forward * self.reach),
            up: if is_level { Vec3::Y.into() } else { tidy(self.up, 1e-6) },
            near: self.near as f32,
            far: self.far as f32,
        };
        match self.span {
            Span::Radians(fov) => Camera::Perspective { look, fov: fov.to_degrees() as f32 },
            Span::Height(height) => Camera::Orthographic { look, height: height as f32 },
        }
    }
}

/// The centre and radius of a ball around the box. It has a size even if the box has none.
pub fn sphere(bounds: Bounds) -> (DVec3, f64) {
    let min = bounds.min.as_dvec3();
    let max = bounds.max.as_dvec3();
    let radius = if min == max { 1.0 } else { min.distance(max) / 2.0 };
    (min.midpoint(max), radius.max(min.length() * 1e-5))
}
