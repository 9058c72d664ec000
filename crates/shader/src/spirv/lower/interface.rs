//! Inputs and outputs: variables in slots, whose words are wired to the stage's.

use std::rc::Rc;

use goldraster_base::limits;
use goldraster_core::{LANES, Result};
use spirv::{BuiltIn, Decoration};

use super::item::{Item, Space};
use super::state::Lowering;
use crate::ir::shader::{
    Component, DrawIndex, ExecutionModel, Input, Interpolation, LocationName, Output,
};
use crate::ir::{Op, Scalar, Value};
use crate::spirv::decorations::Decorations;
use crate::spirv::instruction::{Id, malformed, too_large, unsupported};
use crate::spirv::types::{Kind, Type};

/// What one word of a variable is.
#[derive(Clone, Copy)]
enum Wire {
    BuiltIn(BuiltIn, usize),
    Component(Component, Interpolation),
}

/// Walks a variable's type.
#[derive(Default)]
struct Wiring {
    wires: Vec<Wire>,
    /// That of the next vector.
    location: u32,
}

impl Wiring {
    fn add(&mut self, ty: &Type, decorations: &Decorations, outer: Interpolation) -> Result<()> {
        if let Some(number) = decorations.get(Decoration::BuiltIn) {
            let built_in = BuiltIn::from_u32(number).ok_or_else(|| unsupported("a built-in"))?;
            self.wires.extend((0..ty.words).map(|word| Wire::BuiltIn(built_in, word)));
            return Ok(());
        }
        self.location = decorations.get(Decoration::Location).unwrap_or(self.location);
        let interpolation = Interpolation {
            is_flat: outer.is_flat || decorations.has(Decoration::Flat),
            is_linear: outer.is_linear || decorations.has(Decoration::NoPerspective),
            at_centroid: outer.at_centroid || decorations.has(Decoration::Centroid),
            at_sample: outer.at_sample || decorations.has(Decoration::Sample),
        };
        self.add_parts(
            ty,
            decorations.get(Decoration::Component).unwrap_or(0) as usize,
            interpolation,
        )
    }

    fn add_parts(&mut self, ty: &Type, first: usize, interpolation: Interpolation) -> Result<()> {
        match &ty.kind {
            Kind::Struct(members) => {
                members.iter().try_for_each(|it| self.add(&it.ty, &it.decorations, interpolation))
            }
            Kind::Array(all) | Kind::Matrix(all) => {
                (0..all.length).try_for_each(|_| self.add_parts(&all.element, first, interpolation))
            }
            _ if first.saturating_add(ty.words) > 4 => {
                Err(malformed("a location has four components"))
            }
            _ if self.location as usize >= limits::VARYING_WORDS => {
                Err(too_large("locations", limits::VARYING_WORDS))
            }
            _ => {
                let component = |axis| Component { location: self.location, axis };
                let wire = |axis| Wire::Component(component(axis), interpolation);
                self.wires.extend((first..first + ty.words).map(wire));
                self.location += 1;
                Ok(())
            }
        }
    }
}

impl Lowering<'_> {
    /// Makes the inputs that instructions read without a variable.
    pub(super) fn implied_inputs(&mut self) {
        use Input::*;
        let inputs: &[_] = match self.model {
            ExecutionModel::Vertex => &[],
            ExecutionModel::Fragment => &[
                FragCoord { axis: 0 },
                FragCoord { axis: 1 },
                FragCoord { axis: 3 },
                IsHelper,
                SamplePlaces { axis: 0 },
                SamplePlaces { axis: 1 },
                Centroid { axis: 0 },
                Centroid { axis: 1 },
            ],
            ExecutionModel::Compute => &[LocalIndex, WorkgroupMemory],
        };
        inputs.iter().for_each(|&input| _ = self.input(input));
    }

    fn wires(&mut self, id: Id, ty: &Type) -> Result<Vec<Wire>> {
        self.unfold(ty)?;
        let mut wiring = Wiring::default();
        wiring.add(ty, self.module.decorations(id), Interpolation::default())?;
        Ok(wiring.wires)
    }

    /// A name for each location that a variable has.
    fn location_names(&self, id: Id, wires: &[Wire], ty: &Type) -> Vec<LocationName> {
        let component = |(wire, scalar)| match wire {
            &Wire::Component(component, _) => Some((component, scalar)),
            _ => None,
        };
        let words: Vec<_> = wires.iter().zip(ty.scalars()).filter_map(component).collect();
        let locations: Vec<_> = words.chunk_by(|a, b| a.0.location == b.0.location).collect();
        let named = |(number, words): (usize, &&[(Component, Scalar)])| {
            let (Component { location, axis }, scalar) = words[0];
            let name = match self.module.debug_name(id) {
                Some(name) if locations.len() > 1 => format!("{name}[{number}]"),
                Some(name) => name,
                None => format!("location {location}"),
            };
            LocationName { name, location, axes: axis..axis + words.len(), scalar }
        };
        locations.iter().enumerate().map(named).collect()
    }

    pub(super) fn input_variable(&mut self, id: Id, ty: &Rc<Type>) -> Result<Item> {
        let first = self.slots.len();
        let wires = self.wires(id, ty.pointee()?)?;
        let names = self.location_names(id, &wires, ty.pointee()?);
        self.interface.input_names.extend(names);
        for wire in wires {
            let value = match wire {
                Wire::Component(component, how) => {
                    // Interpolating it elsewhere starts from the fragment's own place.
                    self.input(Input::Component(
                        component,
                        Interpolation { at_centroid: false, ..how },
                    ));
                    self.input(Input::Component(component, how))
                }
                Wire::BuiltIn(built_in, word) => self.built_in(built_in, word)?,
            };
            self.slots.push(&[value]);
        }
        Ok(Item::handle(ty, Space::Slots, first))
    }

    fn built_in(&mut self, built_in: BuiltIn, axis: usize) -> Result<Value> {
        use ExecutionModel::{Compute, Fragment, Vertex};
        let input = match (self.model, built_in, axis) {
            (_, BuiltIn::ViewIndex | BuiltIn::DeviceIndex, 0) => return Ok(Value::ZERO),
            (_, BuiltIn::SubgroupSize, 0) => return Ok(Value::Word(LANES as u32)),
            (Vertex, BuiltIn::VertexIndex, 0) => Input::Index(DrawIndex::Vertex),
            (Vertex, BuiltIn::InstanceIndex, 0) => Input::Index(DrawIndex::Instance),
            (Vertex, BuiltIn::BaseVertex, 0) => Input::Index(DrawIndex::BaseVertex),
            (Vertex, BuiltIn::BaseInstance, 0) => Input::Index(DrawIndex::BaseInstance),
            (Vertex, BuiltIn::DrawIndex, 0) => Input::Index(DrawIndex::Draw),
            (Fragment, BuiltIn::FragCoord, 0..4) => Input::FragCoord { axis },
            (Fragment, BuiltIn::PointCoord, 0..2) => Input::PointCoord { axis },
            (Fragment, BuiltIn::Layer | BuiltIn::ViewportIndex, 0) => return Ok(Value::ZERO),
            (Fragment, BuiltIn::FrontFacing, 0) => Input::FrontFacing,
            (Fragment, BuiltIn::HelperInvocation, 0) => Input::IsHelper,
            (Fragment, BuiltIn::SampleId, 0) => Input::SampleId,
            (Fragment, BuiltIn::SamplePosition, 0..2) => Input::SamplePosition { axis },
            (Fragment, BuiltIn::SampleMask, 0) => Input::SampleMask,
            (Fragment, BuiltIn::ClipDistance, 0..8) => Input::ClipDistance { plane: axis },
            (Compute, BuiltIn::NumWorkgroups, 0..3) => Input::WorkgroupCount { axis },
            (Compute, BuiltIn::WorkgroupId, 0..3) => Input::WorkgroupId { axis },
            (Compute, BuiltIn::LocalInvocationIndex, 0) => Input::LocalIndex,
            (Compute, _, 0..3) => return self.derived_built_in(built_in, axis),
            _ => return Err(unsupported(format!("the built-in input {built_in:?}"))),
        };
        let word = self.input(input);
        let is_truth = matches!(input, Input::FrontFacing | Input::IsHelper);
        Ok(if is_truth { self.builder.op(Op::UintLess, &[Value::ZERO, word]) } else { word })
    }

    fn derived_built_in(&mut self, built_in: BuiltIn, axis: usize) -> Result<Value> {
        let workgroup = self.interface.workgroup;
        let side = Value::Word(workgroup.size[axis]);
        let index = self.input(Input::LocalIndex);
        let local =
            if side == Value::Word(1) { Value::ZERO } else { self.input(Input::LocalId { axis }) };
        Ok(match built_in {
            BuiltIn::WorkgroupSize => side,
            BuiltIn::LocalInvocationId => local,
            BuiltIn::GlobalInvocationId => {
                let group = self.input(Input::WorkgroupId { axis });
                let first = self.builder.op(Op::IntMultiply, &[group, side]);
                self.builder.op(Op::IntAdd, &[first, local])
            }
            BuiltIn::NumSubgroups => Value::Word(workgroup.invocations().div_ceil(LANES) as u32),
            BuiltIn::SubgroupId => {
                self.builder.op(Op::UintDivide, &[index, Value::Word(LANES as u32)])
            }
            BuiltIn::SubgroupLocalInvocationId => {
                self.builder.op(Op::And, &[index, Value::Word(LANES as u32 - 1)])
            }
            _ => return Err(unsupported(format!("the built-in input {built_in:?}"))),
        })
    }

    /// Adds its words to `outputs`, each with its slot.
    pub(super) fn output_variable(
        &mut self,
        id: Id,
        ty: &Rc<Type>,
        initializer: Option<Id>,
        outputs: &mut Vec<(Output, usize)>,
    ) -> Result<Item> {
        let is_second = self.module.decorations(id).get(Decoration::Index) == Some(1);
        let wires = self.wires(id, ty.pointee()?)?;
        let names = self.location_names(id, &wires, ty.pointee()?);
        self.interface.output_names.extend(names);
        let initial = self.initial_value(ty.pointee()?, initializer)?;
        let slots = self.slots.push(&initial);
        for ((wire, slot), scalar) in
            wires.into_iter().zip(slots.clone()).zip(ty.pointee()?.scalars())
        {
            let output = match wire {
                Wire::Component(Component { axis, .. }, _) if is_second => {
                    Output::SecondColor { axis }
                }
                Wire::Component(component, _) => Output::Component(component),
                Wire::BuiltIn(BuiltIn::Position, axis) => Output::Position { axis },
                Wire::BuiltIn(BuiltIn::PointSize, _) => Output::PointSize,
                Wire::BuiltIn(BuiltIn::ClipDistance, plane @ 0..8) => {
                    Output::ClipDistance { plane }
                }
                Wire::BuiltIn(BuiltIn::FragDepth, _) => Output::Depth,
                Wire::BuiltIn(BuiltIn::SampleMask, 0) => Output::SampleMask,
                // glslang declares it in every vertex shader.
                Wire::BuiltIn(BuiltIn::CullDistance, _) => continue,
                Wire::BuiltIn(other, _) => {
                    return Err(unsupported(format!("the built-in output {other:?}")));
                }
            };
            outputs.push((output, slot));
            if let (Output::Component(component), Scalar::Float, ExecutionModel::Vertex) =
                (output, scalar, self.model)
            {
                outputs.push((Output::Flat(component), slot));
            }
        }
        Ok(Item::handle(ty, Space::Slots, slots.start))
    }
}
