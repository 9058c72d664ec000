//! Instructions that only move words about.

use std::ops::Range;

use goldraster_core::Result;
use spirv::Op;

use super::state::Lowering;
use crate::ir::formulas::transposed;
use crate::ir::{self, Scalar, Value};
use crate::spirv::instruction::{first, malformed, unsupported};
use crate::spirv::types::Type;

impl Lowering<'_> {
    /// `None` if `op` is of another kind.
    pub(super) fn composite(
        &mut self,
        op: Op,
        ty: &Type,
        operands: &[u32],
    ) -> Result<Option<Vec<Value>>> {
        Ok(Some(match (op, operands) {
            (Op::Undef, _) => self.zeros(ty)?,
            (Op::CopyLogical, &[whole]) => self.item(whole)?.words.clone(),
            (Op::CompositeConstruct, _) => {
                self.unfold(ty)?;
                let mut words = Vec::new();
                for &part in operands {
                    words.extend(self.item(part)?.words.iter().take(ty.words + 1 - words.len()));
                }
                words
            }
            (Op::CompositeExtract, &[whole, ref indices @ ..]) => {
                let whole = self.item(whole)?;
                whole.words[part(&whole.ty, indices)?].to_vec()
            }
            (Op::CompositeInsert, &[new, whole, ref indices @ ..]) => {
                let whole = self.item(whole)?;
                let mut words = whole.words.clone();
                words.splice(part(&whole.ty, indices)?, self.item(new)?.words.iter().copied());
                words
            }
            (Op::VectorShuffle, &[a, b, ref picks @ ..]) => {
                let both = [self.numbers(a)?, self.numbers(b)?].concat();
                let pick =
                    |(zero, &pick): (Value, &u32)| both.get(pick as usize).copied().unwrap_or(zero);
                self.zeros(ty)?.into_iter().zip(picks).map(pick).collect()
            }
            (Op::VectorExtractDynamic, &[vector, index]) => {
                let mut words = self.zeros(ty)?;
                for (at, component) in self.numbers(vector)?.into_iter().enumerate() {
                    let is_picked = self.is_equal(self.number(index)?, at);
                    words
                        .iter_mut()
                        .for_each(|word| *word = self.builder.select(is_picked, component, *word));
                }
                words
            }
            (Op::VectorInsertDynamic, &[vector, new, index]) => {
                let mut words = self.numbers(vector)?;
                for (at, word) in words.iter_mut().enumerate() {
                    let is_picked = self.is_equal(self.number(index)?, at);
                    *word = self.builder.select(is_picked, self.number(new)?, *word);
                }
                words
            }
            (Op::Transpose, &[matrix]) => {
                transposed(&self.numbers(matrix)?, self.item(matrix)?.ty.columns()?)
            }
            (Op::Select, _) => {
                let [condition, then, otherwise] = first(operands)?;
                let [then, otherwise] = [self.item(then)?, self.item(otherwise)?];
                if then.place.is_some() {
                    return Err(unsupported("a choice between pointers or images"));
                }
                let masks = self.numbers(condition)?.into_iter().cycle();
                let choices = masks.zip(then.words.iter().zip(&otherwise.words));
                choices
                    .map(|(mask, (&then, &otherwise))| self.builder.select(mask, then, otherwise))
                    .collect()
            }
            (Op::Bitcast, &[value]) => {
                let mut words = self.numbers(value)?;
                if self.item(value)?.ty.scalar() == Some(Scalar::Float) {
                    words.iter_mut().for_each(|word| *word = self.builder.canonical(*word));
                }
                words
            }
            _ => return Ok(None),
        }))
    }

    fn is_equal(&mut self, index: Value, number: usize) -> Value {
        self.builder.op(ir::Op::IntEqual, &[index, Value::Word(number as u32)])
    }
}

/// The words of the part that some indices name.
fn part(mut ty: &Type, indices: &[u32]) -> Result<Range<usize>> {
    if indices.is_empty() {
        return Err(malformed("a part has no index"));
    }
    let mut start = 0;
    for &index in indices {
        let (part, word) = ty.part(index as usize)?;
        ty = part;
        start += word;
    }
    Ok(start..start + ty.words)
}
