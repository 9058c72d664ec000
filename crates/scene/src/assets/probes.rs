//! The JSON file of a level's light probes.

use std::path::Path;

use glam::{Vec3, Vec4};
use goldraster_base::files::{read_text_up_to, write_whole};
use goldraster_base::{Error, Result, limits};
use serde::{Deserialize, Serialize};

use super::json;
use crate::{Harmonics, Occluder, Probe, Probes};

const FORMAT: u32 = 1;

#[derive(Deserialize)]
struct File<T> {
    format: u32,
    probes: T,
}

#[derive(Deserialize, Serialize)]
struct StoredProbe {
    position: [f32; 3],
    light: Option<[[f32; 3]; 9]>,
    shadow_mask: Option<[f32; 4]>,
    /// The centre, the normal and the radius of each.
    #[serde(default)]
    occluders: Vec<[f32; 7]>,
}

impl Probes {
    /// Reads a file that [`save`](Self::save) or a bake wrote.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        decode(path, &read_text_up_to(path, limits::PROBE_FILE_BYTES)?)
            .map_err(|error| error.help("bake the scene again").in_file(path))
    }

    /// Writes them as JSON, one on each line, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        write_whole(path, self.to_json())
    }

    /// The text that [`save`](Self::save) writes.
    pub fn to_json(&self) -> String {
        let line = |probe: &Probe| {
            let light = probe.light.map(|light| light.terms.map(Vec3::into));
            let numbers = |&Occluder { centre, normal, radius }: &Occluder| {
                [centre.x, centre.y, centre.z, normal.x, normal.y, normal.z, radius]
            };
            let stored = StoredProbe {
                position: probe.position.into(),
                light,
                shadow_mask: Some(probe.shadow_mask.into()),
                occluders: probe.occluders.iter().map(numbers).collect(),
            };
            serde_json::to_string(&stored).unwrap_or_default()
        };
        let lines = self.all().iter().map(line).collect::<Vec<_>>().join(",\n");
        format!("{{\"format\":{FORMAT},\"probes\":[\n{lines}\n]}}\n")
    }
}

fn decode(path: &Path, text: &str) -> Result<Probes> {
    let what = "a file of probes";
    let File { format, .. } = json::parse::<File<serde::de::IgnoredAny>>(path, text, what)?;
    if format != FORMAT {
        return Err(Error::new(format!(
            "these probes are in format {format}, and this version reads {FORMAT}"
        )));
    }
    let File { probes, .. } = json::parse::<File<Vec<StoredProbe>>>(path, text, what)?;
    if probes.len() > limits::PROBES {
        return Err(Error::new(format!(
            "there are {} probes, and the limit is {}",
            probes.len(),
            limits::PROBES
        )));
    }
    let occluder =
        |it: [f32; 7]| Occluder::new(Vec3::from_slice(&it), Vec3::from_slice(&it[3..]), it[6]);
    let probe = |StoredProbe { position, light, shadow_mask, occluders }| Probe {
        position: position.into(),
        light: light.map(|terms| Harmonics { terms: terms.map(Vec3::from) }),
        shadow_mask: shadow_mask.map_or(Vec4::ONE, Vec4::from),
        occluders: occluders.into_iter().map(occluder).collect(),
    };
    Ok(probes.into_iter().map(probe).collect())
}
