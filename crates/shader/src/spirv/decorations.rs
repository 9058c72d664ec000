//! What a module says about an id, or about a member of a struct.

use spirv::Decoration;

/// Each with its first operand, or 0.
#[derive(Clone, Default)]
pub struct Decorations(Vec<(Decoration, u32)>);

pub static UNDECORATED: Decorations = Decorations(Vec::new());

impl Decorations {
    /// From a decoration's number and operands. One that is not known changes no result.
    pub fn add(&mut self, words: &[u32]) {
        if let Some(decoration) = words.first().and_then(|&word| Decoration::from_u32(word)) {
            self.set(decoration, words.get(1).copied().unwrap_or(0));
        }
    }

    pub fn add_all(&mut self, group: &Self) {
        group.0.iter().for_each(|&(decoration, operand)| self.set(decoration, operand));
    }

    fn set(&mut self, decoration: Decoration, operand: u32) {
        self.0.retain(|&(other, _)| other != decoration);
        self.0.push((decoration, operand));
    }

    pub fn get(&self, wanted: Decoration) -> Option<u32> {
        self.0.iter().find(|&&(decoration, _)| decoration == wanted).map(|&(_, operand)| operand)
    }

    pub fn has(&self, wanted: Decoration) -> bool {
        self.get(wanted).is_some()
    }
}
