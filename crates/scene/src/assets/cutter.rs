//! Cutting meshes out of vertices that they share.

use crate::Vertex;

/// Cuts a known number of parts, each in time proportional to its own size.
pub(super) struct Cutter {
    vertices: Vec<Vertex>,
    /// Each vertex's number in the part that is being cut.
    numbers: Vec<Option<u32>>,
    parts_left: usize,
}

impl Cutter {
    pub fn new(vertices: Vec<Vertex>, parts: usize) -> Self {
        Self { numbers: vec![None; vertices.len()], vertices, parts_left: parts }
    }

    /// The vertices that `corners` use. The corners are numbered anew, among those.
    pub fn cut(&mut self, corners: &mut [u32]) -> Vec<Vertex> {
        let mut used = Vec::new();
        for &corner in &*corners {
            if self.numbers[corner as usize].replace(0).is_none() {
                used.push(corner as usize);
            }
        }
        self.parts_left -= 1;
        if self.parts_left == 0 && used.len() == self.vertices.len() {
            return std::mem::take(&mut self.vertices);
        }
        used.iter().zip(0..).for_each(|(&at, number)| self.numbers[at] = Some(number));
        corners.iter_mut().for_each(|at| *at = self.numbers[*at as usize].unwrap_or_default());
        used.iter().for_each(|&at| self.numbers[at] = None);
        used.into_iter().map(|at| self.vertices[at]).collect()
    }
}
