//! Which extensions are read, and what a file is told about the others.

use goldraster_base::{Error, Result};

use super::schema::Root;

/// docs/models.md has these lists too.
const READ: [&str; 15] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "MSFT_texture_dds",
];

/// Those that change nothing in a still picture, by how their names start.
const UNSEEN: [&str; 19] = [
    "EXT_instance_features",
    "EXT_mesh_features",
    "EXT_mesh_manifold",
    "EXT_structural_metadata",
    "FB_ngon_encoding",
    "GODOT_single_root",
    "KHR_animation_pointer",
    "KHR_audio",
    "KHR_implicit_shapes",
    "KHR_interactivity",
    "KHR_materials_variants",
    "KHR_node_hoverability",
    "KHR_node_selectability",
    "KHR_physics_",
    "KHR_xmp",
    "MOZ_hubs_components",
    "MSFT_lod",
    "OMI_collider",
    "OMI_physics_",
];

/// Those that refine a material, which still looks much like itself without them.
const FINISHES: &str = "KHR_materials_";

/// Those that leave the geometry alone.
const LOOKS: [&str; 4] = [FINISHES, "KHR_texture_", "EXT_texture_", "EXT_lights_"];

/// Refuses a document whose geometry needs an extension that is not read.
pub(super) fn check_geometry(document: &Root) -> Result<()> {
    let is_look = |name: &&str| LOOKS.iter().any(|start| name.starts_with(start));
    match unread(&document.extensions_required).iter().all(is_look) {
        true => Ok(()),
        false => check_model(document).map(drop),
    }
}

/// Refuses a document that cannot be drawn without an extension that is not read, and gives a
/// warning about those that it is drawn without.
pub(super) fn check_model(document: &Root) -> Result<Option<Error>> {
    let needed = unread(&document.extensions_required);
    if !needed.iter().all(|name| name.starts_with(FINISHES)) {
        let (which, them) = if needed.len() > 1 { ("are", "them") } else { ("is", "it") };
        let message = format!("it requires {}, which {which} not supported", named(&needed));
        return Err(Error::new(message).help(format!("export it again without {them}")));
    }
    let all = [&document.extensions_used[..], &document.extensions_required].concat();
    let ignored = unread(&all);
    let message = format!("it is drawn without {}, so it may look different", named(&ignored));
    Ok((!ignored.is_empty()).then(|| Error::new(message)))
}

fn unread(names: &[String]) -> Vec<&str> {
    let mut names: Vec<_> = names.iter().map(String::as_str).collect();
    names.retain(|name| !READ.contains(name) && !UNSEEN.iter().any(|it| name.starts_with(it)));
    names.sort_unstable();
    names.dedup();
    names
}

fn named(names: &[&str]) -> String {
    format!("the extension{} {}", if names.len() > 1 { "s" } else { "" }, names.join(", "))
}
