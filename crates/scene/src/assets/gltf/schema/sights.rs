//! Cameras and lights.

use serde::Deserialize;

#[derive(Deserialize)]
pub struct Camera {
    pub perspective: Option<Frustum>,
    pub orthographic: Option<Frustum>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Frustum {
    pub aspect_ratio: Option<f64>,
    pub yfov: f64,
    pub xmag: f64,
    pub ymag: f64,
    pub znear: f64,
    pub zfar: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Lights {
    pub lights: Vec<Light>,
}

#[derive(Default, Deserialize)]
pub struct LightAt {
    pub light: usize,
}

#[derive(Deserialize)]
pub struct Light {
    #[serde(rename = "type")]
    pub kind: Kind,
    pub color: Option<[f32; 3]>,
    pub intensity: Option<f64>,
    pub range: Option<f64>,
    #[serde(default)]
    pub spot: Spot,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
pub enum Kind {
    Point,
    Spot,
    Directional,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Spot {
    pub inner_cone_angle: f64,
    pub outer_cone_angle: Option<f64>,
}
