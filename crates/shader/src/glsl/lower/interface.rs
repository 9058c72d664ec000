//! A stage's uniforms, inputs and outputs, around its `main`.

use goldraster_core::Result;

use super::place::{Place, Space};
use super::state::Lowering;
use crate::glsl::tree::{Statement, Storage, Variable};
use crate::ir::{EntryPoint, Global, Scalar, SystemValue, Type, Value};
use crate::source::Stage;

/// A module's parts.
pub struct Lowered {
    pub uniforms: Vec<Global>,
    pub inputs: Vec<Global>,
    pub outputs: Vec<Global>,
    pub entry_point: EntryPoint,
}

impl Lowering<'_> {
    pub(super) fn stage(mut self) -> Result<Lowered> {
        let uniforms = self.variables_in(Storage::Uniform);
        let varyings = self.variables_in(Storage::Varying);
        let (inputs, outputs) = match self.source.stage {
            Stage::Vertex => (self.variables_in(Storage::Attribute), varyings),
            Stage::Fragment => (varyings, Vec::new()),
        };
        self.place_uniforms(&uniforms)?;
        self.place_inputs(&inputs)?;
        outputs.iter().try_for_each(|&output| self.declare(output, None))?;
        self.start_globals()?;
        self.call(self.unit.main, &[])?;

        let results = self.results()?;
        let mut handed_on = Vec::new();
        for &output in &outputs {
            handed_on.extend(self.read_variable(output)?);
        }
        Ok(Lowered {
            uniforms: self.describe(&uniforms),
            inputs: self.describe(&inputs),
            outputs: self.describe(&outputs),
            entry_point: self.builder.finish(results, handed_on, self.most_memory),
        })
    }

    fn variables_in(&self, storage: Storage) -> Vec<usize> {
        let variables = &self.unit.variables;
        (0..variables.len()).filter(|&index| variables[index].storage == storage).collect()
    }

    fn place_uniforms(&mut self, uniforms: &[usize]) -> Result<()> {
        let mut word = 0;
        for &uniform in uniforms {
            let Variable { ty, span, .. } = &self.unit.variables[uniform];
            self.places[uniform] = Place::at(Space::Uniforms, word);
            word += ty.words();
            self.within_numbers(word, *span, "uniforms")?;
        }
        Ok(())
    }

    fn place_inputs(&mut self, inputs: &[usize]) -> Result<()> {
        let first = self.slots.len();
        for &input in inputs {
            let Variable { ty, span, .. } = &self.unit.variables[input];
            self.places[input] = Place::at(Space::Slots, self.slots.len());
            self.within_numbers(self.slots.len() + ty.words(), *span, "inputs")?;
            for _ in 0..ty.words() {
                self.slots.push(&[self.builder.input(self.slots.len() - first)]);
            }
        }
        // Only now, since an input's row must not be used before all are filled.
        for &input in inputs.iter().filter(|&&input| self.unit.variables[input].ty == Type::BOOL) {
            let slot = self.places[input].word;
            let flag = self.as_scalar(self.slots[slot], Scalar::Bool);
            self.slots.set(slot, flag);
        }
        for &input in inputs.iter().filter(|_| self.source.stage == Stage::Fragment) {
            let Variable { name, ty, span, .. } = &self.unit.variables[input];
            let slots = self.places[input].word..self.places[input].word + ty.words();
            if *ty != Type::BOOL {
                self.span = *span;
                let marked = self.mark_varying(name, self.slots[slots.clone()].to_vec());
                self.slots.set_all(slots, &marked);
            }
        }
        Ok(())
    }

    /// All exist first, since one's initializer may call a function that uses a later one.
    fn start_globals(&mut self) -> Result<()> {
        let declarations = self.unit.globals.iter().filter_map(|statement| match statement {
            Statement::Declare(variable, initial) => Some((*variable, initial)),
            _ => None,
        });
        declarations.clone().try_for_each(|(variable, _)| self.declare(variable, None))?;
        for (variable, initial) in declarations {
            if let Some(initial) = initial {
                let value = self.value(initial)?;
                self.write(&self.places[variable].clone(), &value)?;
            }
        }
        Ok(())
    }

    /// The position, or the colours.
    fn results(&mut self) -> Result<Vec<Value>> {
        let variables = &self.unit.variables;
        let named = |name| {
            variables.iter().position(|it| it.name == name).expect("the language declares it")
        };
        if self.source.stage == Stage::Vertex {
            return self.read_variable(named("gl_Position"));
        }
        if variables[named("gl_FragData")].first_write.is_none() {
            return self.read_variable(named("gl_FragColor"));
        }
        let mut colors = self.read_variable(named("gl_FragData"))?;
        colors.truncate(4 * self.unit.frag_data_length.max(1));
        Ok(colors)
    }

    fn describe(&self, variables: &[usize]) -> Vec<Global> {
        let mut next_word = 0;
        let global = |&index: &usize| {
            let Variable { name, ref ty, span, .. } = self.unit.variables[index];
            let word = next_word;
            next_word += ty.words();
            let system_value = match name {
                "gl_FragCoord" => Some(SystemValue::FragCoord),
                "gl_FrontFacing" => Some(SystemValue::FrontFacing),
                "gl_PointCoord" => Some(SystemValue::PointCoord),
                _ => None,
            };
            let is_used = self.is_used[index];
            Global { name: name.into(), ty: ty.clone(), span, is_used, word, system_value }
        };
        variables.iter().map(global).collect()
    }
}
