//! A user's glTF file again, with lightmap coordinates added and the lightmap named.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use glam::{DAffine3, DMat4, Vec2, Vec3, Vec3Swizzles};
use goldraster_base::{Error, Result};
use serde_json::{Value, json};

use super::file::{File, item};
use super::geometry::join;
use super::rewrite::{Blend, PACKED, Rewriter, entries, index};
use super::schema::Primitive;
use super::write::{FLOAT, push, visit};
use crate::assets::geometry::Geometry;
use crate::assets::gltf_source::GltfSource;

const INSTANCING: &str = "EXT_mesh_gpu_instancing";

/// The triangles of one primitive that lie in one lightmap.
pub struct Sheet<'a> {
    /// The primitive.
    pub source: &'a GltfSource,
    /// How many triangles all of that had when it was read.
    pub source_triangles: usize,
    /// What names the lightmap of the fronts, and that of the backs if they have one.
    pub lightmaps: [Option<Value>; 2],
    /// In any order.
    pub triangles: Vec<SheetTriangle>,
}

/// A triangle of a primitive, or a piece of one.
#[derive(Clone, Copy)]
pub struct SheetTriangle {
    /// Which.
    pub number: u32,
    /// The barycentrics of its corners in that.
    pub corners: [Vec3; 3],
    /// Their places in the lightmap, for the front and for the back.
    pub uvs: [[Vec2; 3]; 2],
}

/// The sheets of each primitive of a mesh that has any.
type Sheets<'a> = BTreeMap<usize, Vec<&'a Sheet<'a>>>;

impl File<'_> {
    /// `document` is its JSON, which was read from `path`.
    pub fn relight(&self, document: Value, path: &Path, sheets: &[Sheet]) -> Result<Vec<u8>> {
        let tree = self.tree()?;
        let shown = self.placed_meshes(&tree)?;
        let mut by_instance = BTreeMap::<usize, Sheets>::new();
        for sheet in sheets {
            let of_mesh = by_instance.entry(sheet.source.instance).or_default();
            of_mesh.entry(sheet.source.primitive).or_default().push(sheet);
        }
        let nodes = &self.document.nodes;
        let numbers: HashMap<_, _> = nodes.iter().map(std::ptr::from_ref).zip(0_usize..).collect();
        let node_of = |at: usize| Some(numbers[&std::ptr::from_ref(shown.get(at)?.node?)]);

        // A mesh is changed where it is, unless a node needs it as it was.
        let relit_nodes: BTreeSet<_> = by_instance.keys().filter_map(|&at| node_of(at)).collect();
        let unlit_nodes = (0..nodes.len()).filter(|at| !relit_nodes.contains(at));
        let unlit = (0..shown.len()).filter(|at| !by_instance.contains_key(at));
        let kept =
            unlit_nodes.filter_map(|at| nodes[at].mesh).chain(unlit.map(|at| shown[at].index));
        let mut taken: BTreeSet<_> = kept.collect();
        let relit = by_instance.iter().map(|(&at, all)| Ok((item(&shown, at, "mesh")?.index, all)));
        let relit = relit.collect::<Result<Vec<_>>>()?;
        let free = self.freed_accessors(&document, &relit, &taken);
        let mut rewriter = Rewriter::new(self, document, path, free)?;

        let originals = rewriter.glb.document["meshes"].clone();
        for (at, placed) in shown.iter().enumerate() {
            let mut mesh = placed.index;
            if let Some(sheets) = by_instance.get(&at) {
                let relit = rewriter.mesh(&originals[mesh], &placed.mesh.primitives, sheets)?;
                match taken.insert(mesh) {
                    true => rewriter.glb.document["meshes"][mesh] = relit,
                    false => mesh = rewriter.glb.add("meshes", relit),
                }
            }
            let Some(node) = node_of(at).filter(|node| relit_nodes.contains(node)) else {
                continue;
            };
            let document = &mut rewriter.glb.document;
            if document["nodes"][node].get("extensions").is_some_and(|it| !it[INSTANCING].is_null())
            {
                // Each instance has coordinates of its own now, and so becomes a node.
                let within = tree.worlds[node].inverse_or_zero() * placed.world;
                let matrix = DAffine3::from_mat4(within);
                let child = json!({ "mesh": mesh, "matrix": DMat4::from(matrix).to_cols_array() });
                let child = push(&mut document["nodes"], child);
                push(&mut document["nodes"][node]["children"], child.into());
            } else {
                document["nodes"][node]["mesh"] = mesh.into();
            }
        }
        for &node in &relit_nodes {
            let Value::Object(node) = &mut rewriter.glb.document["nodes"][node] else { continue };
            let extensions = node.get_mut("extensions").and_then(Value::as_object_mut);
            if extensions.and_then(|all| all.remove(INSTANCING)).is_some() {
                node.retain(|key, _| key != "mesh" && key != "weights");
            }
        }
        rewriter.finish()
    }

    /// Those of the primitives that are replaced wherever they are used, if nothing else has them.
    fn freed_accessors(
        &self,
        document: &Value,
        relit: &[(usize, &Sheets)],
        kept_meshes: &BTreeSet<usize>,
    ) -> BTreeSet<usize> {
        let mut uses = HashMap::<usize, Vec<&Sheets>>::new();
        relit.iter().for_each(|&(mesh, sheets)| uses.entry(mesh).or_default().push(sheets));
        let [mut replaced, mut kept] = [BTreeSet::new(), BTreeSet::new()];
        for (number, mesh) in self.document.meshes.iter().enumerate() {
            let uses = uses.get(&number).filter(|_| !kept_meshes.contains(&number));
            for (at, Primitive { attributes, indices, targets, .. }) in
                mesh.primitives.iter().enumerate()
            {
                let is_replaced = uses.is_some_and(|all| all.iter().all(|it| it.contains_key(&at)));
                let attributes = targets.iter().chain([attributes]).flat_map(BTreeMap::values);
                if is_replaced { &mut replaced } else { &mut kept }
                    .extend(attributes.chain(indices));
            }
        }
        let samplers = entries(&document["animations"]).flat_map(|it| entries(&it["samplers"]));
        kept.extend(samplers.flat_map(|it| [&it["input"], &it["output"]]).filter_map(index));
        &replaced - &kept
    }
}

impl Rewriter<'_> {
    /// `read` has those of its primitives that have positions.
    fn mesh(&mut self, written: &Value, read: &[Primitive], sheets: &Sheets) -> Result<Value> {
        let mut read = read.iter().enumerate();
        let mut primitives = Vec::new();
        for old in entries(&written["primitives"]) {
            let known = (!old["attributes"]["POSITION"].is_null()).then(|| read.next()).flatten();
            let Some((primitive, sheets)) = known.and_then(|(at, it)| Some((it, sheets.get(&at)?)))
            else {
                primitives.push(old.clone());
                continue;
            };
            let corners = self.triangles(primitive)?;
            if corners.len() != 3 * sheets[0].source_triangles {
                return Err(Error::new("the model is no longer the one that was baked"));
            }
            // Triangles with no area have no texels, and go with the first sheet.
            let mut is_left = vec![true; corners.len() / 3];
            sheets
                .iter()
                .flat_map(|it| &it.triangles)
                .for_each(|it| is_left[it.number as usize] = false);
            let left = (0..).zip(is_left).filter(|&(_, is_left)| is_left);
            let blank = |(number, _)| SheetTriangle {
                number,
                corners: Vec3::AXES,
                uvs: Default::default(),
            };
            let mut left: Vec<_> = left.map(blank).collect();
            for sheet in sheets {
                let mut triangles = std::mem::take(&mut left);
                triangles.extend(sheet.triangles.iter().map(|&it| as_in_file(it, sheet.source)));
                triangles.sort_by_key(|triangle| triangle.number);
                primitives.push(self.primitive(
                    old,
                    primitive,
                    &corners,
                    &triangles,
                    &sheet.lightmaps,
                )?);
            }
        }
        let mut mesh = written.clone();
        mesh["primitives"] = primitives.into();
        Ok(mesh)
    }

    fn triangles(&self, primitive: &Primitive) -> Result<Vec<u32>> {
        let count = self.file.stored_count(primitive.attributes["POSITION"])?;
        let mut geometry = Geometry::default();
        join(&mut geometry, self.file.corners(primitive, count, 0)?, primitive, false)?;
        Ok(geometry.triangles)
    }

    fn primitive(
        &mut self,
        written: &Value,
        read: &Primitive,
        corners: &[u32],
        triangles: &[SheetTriangle],
        lightmaps: &[Option<Value>; 2],
    ) -> Result<Value> {
        let (vertices, uvs, indices) = weld(corners, triangles);
        let mut primitive = written.clone();
        primitive.as_object_mut().map(|keys| keys.remove(PACKED));
        primitive["mode"] = 4.into();
        let accessor = self.glb.indices(&indices);
        primitive["indices"] = self.add_accessor(accessor).into();

        let has = |set: usize| read.attributes.contains_key(&format!("TEXCOORD_{set}"));
        let first_free =
            self.sets_in_use(read.material).filter(|&set| has(set)).max().unwrap_or(0) + 1;
        let mut sets = Vec::from_iter((!has(0)).then_some((0, 0)));
        for (side, key) in ["lightmap", "lightmap_back"].into_iter().enumerate() {
            let Some(mut lightmap) = lightmaps[side].clone() else { continue };
            // The back's never take the place of the user's.
            let is_free = |&set: &usize| side == 0 || !has(set);
            let set = (first_free + side..).find(is_free).unwrap_or_default();
            lightmap["texCoord"] = set.into();
            if !primitive["extras"].is_null() && !primitive["extras"].is_object() {
                primitive["extras"] = json!({ "value": primitive["extras"].take() });
            }
            primitive["extras"][key] = lightmap;
            sets.push((set, side));
        }
        for (name, &accessor) in &read.attributes {
            if !sets.iter().any(|(set, _)| *name == format!("TEXCOORD_{set}")) {
                let accessor = self.attribute(name, accessor, &vertices)?;
                primitive["attributes"][name] = self.add_accessor(accessor).into();
            }
        }
        for (set, side) in sets {
            let floats = uvs.iter().flat_map(|both| both[side].to_array());
            let accessor = self.glb.words(floats.map(f32::to_bits), 2, FLOAT);
            primitive["attributes"][format!("TEXCOORD_{set}")] = self.add_accessor(accessor).into();
        }
        for (number, target) in read.targets.iter().enumerate() {
            for (name, &accessor) in target {
                let accessor = self.attribute(&format!("shift of {name}"), accessor, &vertices)?;
                primitive["targets"][number][name] = self.add_accessor(accessor).into();
            }
        }
        Ok(primitive)
    }

    /// The sets of uvs that a material's textures name.
    fn sets_in_use(&self, material: Option<usize>) -> impl Iterator<Item = usize> + use<> {
        let mut material = material.map(|at| self.glb.document["materials"][at].clone()).into();
        let mut sets = Vec::new();
        visit(&mut material, &mut |key, value| {
            sets.extend(index(value).filter(|_| key == "texCoord"))
        });
        sets.into_iter()
    }
}

/// Undoes the mirroring of a mesh whose node mirrors it.
fn as_in_file(triangle: SheetTriangle, source: &GltfSource) -> SheetTriangle {
    let SheetTriangle { number, corners: [a, b, c], uvs } = triangle;
    let corners = [a, c, b].map(Vec3::xzy);
    let mirrored = SheetTriangle { number, corners, uvs: uvs.map(|[a, b, c]| [a, c, b]) };
    if source.is_mirrored { mirrored } else { triangle }
}

/// The distinct corners, with their uvs on each side, and the indices that make the triangles.
fn weld(corners: &[u32], triangles: &[SheetTriangle]) -> (Vec<Blend>, Vec<[Vec2; 2]>, Vec<u32>) {
    let (mut vertices, mut uvs, mut indices) = (Vec::new(), Vec::new(), Vec::new());
    let mut known = HashMap::new();
    for triangle in triangles {
        let old = corners.as_chunks::<3>().0[triangle.number as usize];
        for (at, weights) in triangle.corners.into_iter().enumerate() {
            let (old, weights) = match weights.max_element() == 1.0 {
                true => ([old[weights.max_position()]; 3], Vec3::X),
                false => (old, weights),
            };
            let both = triangle.uvs.map(|side| side[at]);
            let bits = both.map(|uv| uv.to_array().map(f32::to_bits));
            let key = (old, weights.to_array().map(f32::to_bits), bits);
            indices.push(*known.entry(key).or_insert_with(|| {
                vertices.push((old, weights));
                uvs.push(both);
                vertices.len() as u32 - 1
            }));
        }
    }
    (vertices, uvs, indices)
}
