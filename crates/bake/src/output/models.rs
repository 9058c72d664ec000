//! Each part's mesh with its place in the atlas, for a game to load.

use std::collections::{BTreeMap, HashMap};

use glam::{Vec2, Vec3};
use goldraster_base::{Result, to_byte};
use goldraster_core::{Cull, Topology};
use goldraster_scene::assets::Names;
use goldraster_scene::scene::baking::{self, Sides};
use goldraster_scene::{Mesh, Vertex};

use crate::atlas::{Face, Place};
use crate::state::Bake;
use crate::world::interpolate;

/// What one part has on one page.
pub(super) struct Model {
    pub part: usize,
    pub page: u32,
    /// That of its files.
    pub name: String,
    /// Whether backs are triangles of their own, so that it must be drawn with backs culled.
    pub has_backs: bool,
    faces: Vec<Face>,
}

impl Bake<'_> {
    /// Of the parts that have texels.
    pub(super) fn models(&self) -> Vec<Model> {
        let mut names = Names::default();
        let mut models = Vec::new();
        for (number, part) in self.parts.iter().enumerate() {
            if self.atlas().places[number] == Place::Nowhere || part.lightmap_scale == 0.0 {
                continue;
            }
            let has_backs = self.faces_of(number).iter().any(|face| face.is_back);
            let mut pages = BTreeMap::<u32, Vec<Face>>::new();
            let faces =
                if has_backs { self.both_sides(number) } else { self.faces_of(number).into() };
            faces.into_iter().for_each(|face| pages.entry(face.page).or_default().push(face));
            let wish =
                part.label.name.clone().unwrap_or_else(|| format!("node-{}", part.label.index));
            for (page, faces) in pages {
                models.push(Model {
                    part: number,
                    page,
                    name: names.unique(&wish),
                    has_backs,
                    faces,
                });
            }
        }
        models
    }

    pub(super) fn faces_of(&self, part: usize) -> &[Face] {
        let faces = self.atlas().faces_of(self.scenery.world.instances[part].triangles.clone());
        &self.atlas().faces[faces.start as usize..faces.end as usize]
    }

    /// Every side that was drawn. A back with no texels has its front's, unless it is in a solid.
    fn both_sides(&self, part: usize) -> Vec<Face> {
        let instance = &self.scenery.world.instances[part];
        let draws_backs = instance.cull == Cull::Front || instance.sides == Sides::One;
        let mut faces = Vec::new();
        for sides in self.faces_of(part).chunk_by(|_, next| next.is_back) {
            let shared = draws_backs.then_some(Face { is_back: true, ..sides[0] });
            faces.extend((instance.cull != Cull::Front).then_some(sides[0]));
            faces.extend(sides.get(1).copied().or(shared));
        }
        faces
    }

    /// In the mesh's own space. A vertex is copied where charts part, and triangles with no area
    /// are left out.
    pub(super) fn mesh(&self, model: &Model) -> Result<Mesh> {
        let world = &self.scenery.world;
        let first = world.instances[model.part].first_vertex;
        let original = self.parts[model.part].mesh.vertices();
        let is_left_handed = model.has_backs && baking::is_left_handed(self.scene);
        let mut vertices = Vec::new();
        let mut indices = Vec::new();
        let mut known = HashMap::new();
        for face in &model.faces {
            let triangle = &world.triangles[face.triangle as usize];
            let [a, b, c] = triangle.corners.map(|corner| corner.as_dvec3());
            let is_reversed = (b - a).cross(c - a).dot(triangle.normal.as_dvec3()) < 0.0;
            let turns = model.has_backs && (face.is_back ^ is_reversed ^ is_left_handed);
            for corner in if turns { [0, 2, 1] } else { [0, 1, 2] } {
                let (sources, weights) = match face.piece {
                    Some(piece) => (triangle.vertices, piece[corner]),
                    None => ([triangle.vertices[corner]; 3], Vec3::X),
                };
                let uv = face.uvs[corner];
                let numbers = [weights.x, weights.y, uv.x, uv.y].map(f32::to_bits);
                indices.push(*known.entry((sources, numbers, face.is_back)).or_insert_with(|| {
                    let corners = sources.map(|at| original[(at - first) as usize]);
                    vertices.push(vertex(corners, weights, uv, face.is_back));
                    vertices.len() as u32 - 1
                }));
            }
        }
        Mesh::new(vertices, Some(indices), Topology::Triangles)
    }
}

fn vertex(corners: [Vertex; 3], weights: Vec3, lightmap_uv: Vec2, is_back: bool) -> Vertex {
    let mut vertex = corners[weights.max_position()];
    if weights.max_element() < 1.0 {
        vertex.position = interpolate(corners.map(|it| it.position), weights);
        vertex.normal = interpolate(corners.map(|it| it.normal), weights).normalize_or_zero();
        let tangent = interpolate(corners.map(|it| it.tangent.truncate()), weights);
        vertex.tangent = tangent.normalize_or_zero().extend(vertex.tangent.w);
        vertex.uv = interpolate(corners.map(|it| it.uv), weights);
        vertex.color = interpolate(corners.map(|it| it.color), weights);
    }
    if is_back {
        vertex.normal = -vertex.normal;
        vertex.tangent = -vertex.tangent;
    }
    vertex.lightmap_uv = lightmap_uv;
    vertex
}

/// GameMaker's list of triangles: position, normal, uv, colour, and the lightmap's uv.
pub(super) fn vertex_buffer(mesh: &Mesh) -> Vec<u8> {
    let mut words = Vec::new();
    for vertex in mesh.primitives().flatten().map(|index| &mesh.vertices()[index as usize]) {
        words.extend(vertex.position.to_array().map(f32::to_le_bytes));
        words.extend(vertex.normal.to_array().map(f32::to_le_bytes));
        words.extend(vertex.uv.to_array().map(f32::to_le_bytes));
        words.push(vertex.color.to_array().map(to_byte));
        words.extend(vertex.lightmap_uv.to_array().map(f32::to_le_bytes));
    }
    words.into_flattened()
}
