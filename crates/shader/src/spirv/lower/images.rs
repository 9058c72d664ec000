//! Image instructions.

use std::rc::Rc;

use goldraster_core::Result;
use spirv::{Dim, ImageOperands, Op};

use super::descriptors::Use;
use super::item::{ELEMENT, Item, SAMPLER_ELEMENT, Space, TEXEL};
use super::state::Lowering;
use crate::ir::formulas::{ONE, ZERO, each};
use crate::ir::shader::{ExecutionModel, Input, ResourceKind};
use crate::ir::{self, Access, LodMode, LookUp, Scalar, Value};
use crate::spirv::instruction::{Id, first, malformed, unsupported};
use crate::spirv::types::{Image, Kind, Type};

/// An image as an operand.
#[derive(Clone, Copy)]
struct Handle {
    ty: Image,
    image: Use,
    sampler: Option<Use>,
}

impl Handle {
    /// How many coordinates it has, before its layer.
    fn axes(self) -> usize {
        match self.ty.dim {
            Dim::Dim1D | Dim::DimBuffer => 1,
            Dim::Dim3D | Dim::DimCube => 3,
            _ => 2,
        }
    }

    fn sampler(self) -> Result<Use> {
        self.sampler.ok_or_else(|| malformed("an image has no sampler"))
    }

    /// x, y, and the slice or layer.
    fn texel(self, at: &[Value]) -> [Value; 3] {
        match (self.axes(), padded(at)) {
            (1, [x, layer, _]) if self.ty.is_arrayed => [x, Value::ZERO, layer],
            (1, [x, ..]) => [x, Value::ZERO, Value::ZERO],
            (2, [x, y, _]) if !self.ty.is_arrayed => [x, y, Value::ZERO],
            (_, all) => all,
        }
    }
}

/// An instruction's optional operands. Those that it lacks are empty.
#[derive(Default)]
struct Options {
    bias: Vec<Value>,
    lod: Vec<Value>,
    gradients: [Vec<Value>; 2],
    offset: Vec<Value>,
    /// A gather's four.
    offsets: Vec<Value>,
    sample: Vec<Value>,
}

impl Lowering<'_> {
    /// The instructions that give an image or a pointer.
    pub(super) fn image_handle(&mut self, op: Op, ty: &Rc<Type>, operands: &[u32]) -> Result<Item> {
        let handle = self.handle(first::<1>(operands)?[0])?;
        let image = handle.image.descriptor;
        let mut words = [handle.image.element; 4];
        let space = match op {
            Op::Image => Space::Opaque(image),
            Op::SampledImage => {
                let item = self.item(first::<2>(operands)?[1])?;
                let Space::Opaque(sampler) = item.place()?.space else {
                    return Err(malformed("this is no sampler"));
                };
                words[SAMPLER_ELEMENT] = item.words[ELEMENT];
                Space::Sampled { image, sampler }
            }
            _ => {
                words[TEXEL..]
                    .copy_from_slice(&handle.texel(&self.numbers(first::<2>(operands)?[1])?));
                Space::Texel(image)
            }
        };
        Ok(Item { words: words.to_vec(), ..Item::handle(ty, space, 0) })
    }

    pub(super) fn image(&mut self, op: Op, ty: &Type, operands: &[u32]) -> Result<Vec<Value>> {
        let handle = self.handle(first::<1>(operands)?[0])?;
        let argument = operands.get(1).map_or(Ok(ZERO.to_vec()), |&id| self.numbers(id))?;
        let rest = operands.get(2..).unwrap_or_default();
        let mut words = match op {
            Op::ImageFetch | Op::ImageRead => self.fetch(handle, argument, rest)?,
            Op::ImageQuerySize | Op::ImageQuerySizeLod => self.size(handle, argument[0])?,
            Op::ImageQueryLevels => self.ask(handle.image, |slot| Access::Counts { slot }, &[])?,
            Op::ImageQuerySamples => {
                self.ask(handle.image, |slot| Access::Counts { slot }, &[])?.split_off(1)
            }
            Op::ImageQueryLod => self.query_lod(handle, &argument)?,
            _ if op <= Op::ImageDrefGather => self.sample(op, handle, argument, rest)?,
            _ => return Err(unsupported("the instruction")),
        };
        words.truncate(ty.words);
        Ok(words)
    }

    pub(super) fn image_write(&mut self, operands: &[u32]) -> Result<()> {
        let [image, at, texel] = first(operands)?;
        let handle = self.handle(image)?;
        let at = handle.texel(&self.numbers(at)?);
        let mut values = padded::<4>(&self.numbers(texel)?);
        if self.item(texel)?.ty.scalar() == Some(Scalar::Float) {
            values = values.map(|value| self.builder.canonical(value));
        }
        let written = self.with_slot(Use { writes: true, ..handle.image }, 0, &mut |this, slot| {
            this.builder.write(
                Access::WriteTexel { slot },
                &[&[this.slots.mask()], &at[..], &values].concat(),
            );
            Ok(Vec::new())
        });
        written.map(drop)
    }

    /// Of an image, or of a pointer to one.
    fn handle(&self, id: Id) -> Result<Handle> {
        let item = self.item(id)?;
        let (Kind::Image(ty), space) =
            (&item.ty.pointee().unwrap_or(&item.ty).kind, item.place()?.space)
        else {
            return Err(malformed("this is no image"));
        };
        let of = |descriptor, word: usize, kind| Use {
            descriptor,
            element: item.words[word],
            kind,
            writes: false,
        };
        let (image, sampler) = match space {
            Space::Opaque(image) => (image, None),
            Space::Sampled { image, sampler } => {
                (image, Some(of(sampler, SAMPLER_ELEMENT, ResourceKind::Sampler)))
            }
            _ => return Err(malformed("this is no image")),
        };
        let kind = if ty.is_storage { ResourceKind::Texels } else { ResourceKind::Texture };
        Ok(Handle { ty: *ty, image: of(image, ELEMENT, kind), sampler })
    }

    fn options(&self, operands: &[u32]) -> Result<Options> {
        let flags = ImageOperands::from_bits_truncate(operands.first().copied().unwrap_or(0));
        if flags.contains(ImageOperands::MIN_LOD) {
            return Err(unsupported("a least level of detail"));
        }
        let mut rest = operands.iter().skip(1);
        let mut next = |flag| match flags.intersects(flag) {
            true => self.numbers(*rest.next().ok_or_else(|| malformed("an operand is missing"))?),
            false => Ok(Vec::new()),
        };
        Ok(Options {
            bias: next(ImageOperands::BIAS)?,
            lod: next(ImageOperands::LOD)?,
            gradients: [next(ImageOperands::GRAD)?, next(ImageOperands::GRAD)?],
            offset: next(ImageOperands::CONST_OFFSET | ImageOperands::OFFSET)?,
            offsets: next(ImageOperands::CONST_OFFSETS)?,
            sample: next(ImageOperands::SAMPLE)?,
        })
    }

    /// An access whose result depends on its operands alone.
    fn ask(
        &mut self,
        it: Use,
        access: impl Fn(ir::Slot) -> Access,
        operands: &[Value],
    ) -> Result<Vec<Value>> {
        self.with_slot(it, 4, &mut |this, slot| {
            Ok(this.builder.query(access(slot), operands).to_vec())
        })
    }

    fn fetch(&mut self, handle: Handle, mut at: Vec<Value>, rest: &[u32]) -> Result<Vec<Value>> {
        let mut options = self.options(rest)?;
        if handle.ty.dim == Dim::DimSubpassData {
            self.require(ExecutionModel::Fragment)?;
            let pixel = [0, 1].map(|axis| self.input(Input::FragCoord { axis }));
            options.offset = each!(self.builder, ToInt, pixel);
        }
        for (along, &offset) in at.iter_mut().zip(&options.offset) {
            *along = self.builder.op(ir::Op::IntAdd, &[*along, offset]);
        }
        let [x, y, z] = handle.texel(&at);
        if handle.ty.is_storage {
            self.interface.workgroup.may_wait |=
                handle.image.descriptor.is_coherent && self.open_loops > 0;
            return self.with_slot(handle.image, 4, &mut |this, slot| {
                Ok(this
                    .builder
                    .access(Access::ReadTexel { slot }, &[this.slots.mask(), x, y, z])
                    .to_vec())
            });
        }
        let [[level], [sample]] = [padded(&options.lod), padded(&options.sample)];
        self.ask(handle.image, |slot| Access::Fetch { slot }, &[x, y, z, level, sample])
    }

    fn size(&mut self, handle: Handle, level: Value) -> Result<Vec<Value>> {
        let mut sizes = self.ask(handle.image, |slot| Access::Size { slot }, &[level])?;
        let mut layers = sizes[3];
        sizes.truncate(handle.axes());
        if handle.ty.dim == Dim::DimCube {
            layers = self.builder.op(ir::Op::UintDivide, &[layers, Value::int(6)]);
            sizes.pop();
        }
        sizes.push(layers);
        Ok(sizes)
    }

    fn sample(
        &mut self,
        op: Op,
        handle: Handle,
        mut at: Vec<Value>,
        mut rest: &[u32],
    ) -> Result<Vec<Value>> {
        use Op::*;
        let is_projected =
            (ImageSampleProjImplicitLod..=ImageSampleProjDrefExplicitLod).contains(&op);
        let has_reference =
            matches!(op, ImageSampleDrefImplicitLod | ImageSampleDrefExplicitLod | ImageDrefGather)
                || matches!(op, ImageSampleProjDrefImplicitLod | ImageSampleProjDrefExplicitLod);
        let mut reference = ZERO.to_vec();
        let mut gather = (op == ImageDrefGather).then_some(0);
        if has_reference || op == ImageGather {
            let [id] = first(rest)?;
            match op {
                ImageGather => gather = Some(self.constant(id)?.min(3) as u8),
                _ => reference = self.numbers(id)?,
            }
            rest = &rest[1..];
        }
        let options = self.options(rest)?;
        let last = padded::<4>(&at)[handle.axes()];
        at.truncate(handle.axes());
        if is_projected {
            at = each!(self.builder, Divide, at, [last]);
            reference = each!(self.builder, Divide, reference, [last]);
        }
        let (lod, along_x) = match &options {
            Options { gradients: [ddx, _], .. } if !ddx.is_empty() => (LodMode::Gradients, ddx),
            Options { lod, .. } if !lod.is_empty() || gather.is_some() => (LodMode::Explicit, lod),
            Options { bias, .. } if self.model != ExecutionModel::Fragment => {
                (LodMode::Explicit, bias)
            }
            Options { bias, .. } if bias.is_empty() => (LodMode::Implicit, bias),
            Options { bias, .. } => (LodMode::Bias, bias),
        };
        let has_layer = handle.ty.is_arrayed;
        let sampler = handle.sampler()?;
        let mut look_up = |offset: &[Value]| {
            let operands = [
                &padded::<3>(&at)[..],
                &[if has_layer { last } else { Value::ZERO }, reference[0]],
                &padded::<3>(offset),
                &padded::<3>(along_x),
                &padded::<3>(&options.gradients[1]),
            ];
            let has_offset = offset.iter().any(|&along| along != Value::ZERO);
            self.with_slot(sampler, 4, &mut |this, sampler| {
                let how = |texture| LookUp {
                    texture,
                    sampler,
                    lod,
                    has_layer,
                    has_reference,
                    has_offset,
                    gather,
                };
                this.ask(handle.image, |texture| Access::LookUp(how(texture)), &operands.concat())
            })
        };
        if options.offsets.is_empty() {
            return look_up(&options.offset);
        }
        // Each offset gives the top left texel of its own four.
        options.offsets.chunks(2).map(|offset| Ok(look_up(offset)?[3])).collect()
    }

    /// The level that is read, and the level of detail before any clamp. It knows no anisotropy.
    fn query_lod(&mut self, handle: Handle, at: &[Value]) -> Result<Vec<Value>> {
        self.require(ExecutionModel::Fragment)?;
        let sizes = self.ask(handle.image, |slot| Access::Size { slot }, ZERO)?;
        let levels = self.ask(handle.image, |slot| Access::Counts { slot }, &[])?[0];
        let [bias, least, most] =
            padded(&self.ask(handle.sampler()?, |slot| Access::LodRange { slot }, &[])?);
        let it = &mut self.builder;
        let mut at = padded::<3>(at)[..handle.axes()].to_vec();
        let mut sizes = each!(it, ToFloat, sizes[..at.len()]);
        if handle.ty.dim == Dim::DimCube {
            let [x, y, z] = padded(&each!(it, Abs, at));
            at = each!(it, Divide, at, each!(it, Max, each!(it, Max, [x], [y]), [z]));
            sizes = each!(it, Multiply, sizes[..1], [Value::float(0.5)]);
        }
        let [across, down] = [ir::Op::CoarseDdx, ir::Op::CoarseDdy].map(|derivative| {
            let texels = each!(it, Multiply, it.each(derivative, &[&at]), sizes);
            [it.length(&texels)]
        });
        let lod = each!(it, Add, each!(it, Log2, each!(it, Max, across, down)), [bias]);
        let last = each!(it, Subtract, each!(it, ToFloat, [levels]), ONE);
        Ok([each!(it, Clamp, each!(it, Clamp, lod, [least], [most]), ZERO, last), lod].concat())
    }
}

/// The first so many, with zeros for those that are missing.
fn padded<const N: usize>(values: &[Value]) -> [Value; N] {
    std::array::from_fn(|at| values.get(at).copied().unwrap_or(Value::ZERO))
}
