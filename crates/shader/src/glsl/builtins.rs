//! The built-in functions: their names, and the types that they take and give.

use crate::ir::{Op, Scalar, Type};
use Builtin::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Builtin {
    /// One operation on each component.
    Each(Op),
    Radians,
    Degrees,
    Atan,
    InverseSqrt,
    Sign,
    Mod,
    Step,
    Fwidth,
    Length,
    Distance,
    Dot,
    Cross,
    Normalize,
    FaceForward,
    Reflect,
    Refract,
    Less {
        or_equal: bool,
        is_reversed: bool,
    },
    Equal {
        is_negated: bool,
    },
    Any,
    All,
    Not,
    Texture {
        is_projected: bool,
        lod: LodArguments,
    },
}

/// What a look-up's arguments after the coordinate are.
#[derive(Clone, Copy, PartialEq)]
pub enum LodArguments {
    /// There may be none.
    Bias,
    Level,
    Gradients,
}

const fn flat(lod: LodArguments) -> Builtin {
    Texture { is_projected: false, lod }
}

const fn projected(lod: LodArguments) -> Builtin {
    Texture { is_projected: true, lod }
}

/// Each function's name, its meaning and its signatures.
///
/// A signature is a letter for each parameter, then one for the result. `f` is `float`, `t` is
/// `bool`, a digit is a `vec`, and `s` and `c` are the samplers. The rest share one size: `g` is
/// `float` or a `vec`, and `v`, `i`, `b` and `m` are a `vec`, `ivec`, `bvec` and `mat`.
#[rustfmt::skip]
const FUNCTIONS: &[(&str, Builtin, &str)] = &[
    ("radians", Radians, "gg"), ("degrees", Degrees, "gg"),
    ("sin", Each(Op::Sin), "gg"), ("cos", Each(Op::Cos), "gg"), ("tan", Each(Op::Tan), "gg"),
    ("asin", Each(Op::Asin), "gg"), ("acos", Each(Op::Acos), "gg"), ("atan", Atan, "gg ggg"),
    ("pow", Each(Op::Pow), "ggg"), ("exp", Each(Op::Exp), "gg"), ("log", Each(Op::Log), "gg"),
    ("exp2", Each(Op::Exp2), "gg"), ("log2", Each(Op::Log2), "gg"),
    ("sqrt", Each(Op::Sqrt), "gg"), ("inversesqrt", InverseSqrt, "gg"),
    ("abs", Each(Op::Abs), "gg"), ("sign", Sign, "gg"),
    ("floor", Each(Op::Floor), "gg"), ("ceil", Each(Op::Ceil), "gg"),
    ("fract", Each(Op::Fract), "gg"), ("mod", Mod, "ggg gfg"),
    ("min", Each(Op::Min), "ggg gfg"), ("max", Each(Op::Max), "ggg gfg"),
    ("clamp", Each(Op::Clamp), "gggg gffg"), ("mix", Each(Op::Mix), "gggg ggfg"),
    ("step", Step, "ggg fgg"), ("smoothstep", Each(Op::Smoothstep), "gggg ffgg"),
    ("length", Length, "gf"), ("distance", Distance, "ggf"), ("dot", Dot, "ggf"),
    ("cross", Cross, "333"), ("normalize", Normalize, "gg"), ("faceforward", FaceForward, "gggg"),
    ("reflect", Reflect, "ggg"), ("refract", Refract, "ggfg"),
    ("matrixCompMult", Each(Op::Multiply), "mmm"),
    ("lessThan", Less { or_equal: false, is_reversed: false }, "vvb iib"),
    ("lessThanEqual", Less { or_equal: true, is_reversed: false }, "vvb iib"),
    ("greaterThan", Less { or_equal: false, is_reversed: true }, "vvb iib"),
    ("greaterThanEqual", Less { or_equal: true, is_reversed: true }, "vvb iib"),
    ("equal", Equal { is_negated: false }, "vvb iib bbb"),
    ("notEqual", Equal { is_negated: true }, "vvb iib bbb"),
    ("any", Any, "bt"), ("all", All, "bt"), ("not", Not, "bb"),
    ("dFdx", Each(Op::Ddx), "gg"), ("dFdy", Each(Op::Ddy), "gg"), ("fwidth", Fwidth, "gg"),
    ("texture2D", flat(LodArguments::Bias), "s24 s2f4"),
    ("texture2DLod", flat(LodArguments::Level), "s2f4"),
    ("texture2DLodEXT", flat(LodArguments::Level), "s2f4"),
    ("texture2DGradEXT", flat(LodArguments::Gradients), "s2224"),
    ("texture2DProj", projected(LodArguments::Bias), "s34 s44 s3f4 s4f4"),
    ("texture2DProjLod", projected(LodArguments::Level), "s3f4 s4f4"),
    ("texture2DProjLodEXT", projected(LodArguments::Level), "s3f4 s4f4"),
    ("texture2DProjGradEXT", projected(LodArguments::Gradients), "s3224 s4224"),
    ("textureCube", flat(LodArguments::Bias), "c34 c3f4"),
    ("textureCubeLod", flat(LodArguments::Level), "c3f4"),
    ("textureCubeLodEXT", flat(LodArguments::Level), "c3f4"),
];

pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    FUNCTIONS.iter().map(|&(name, ..)| name)
}

pub fn is_name(word: &str) -> bool {
    names().any(|name| name == word)
}

/// One function of a name.
pub struct Overload {
    pub builtin: Builtin,
    pub takes: Vec<Type>,
    pub gives: Type,
}

/// The function of that name that takes `arguments`.
pub fn find(name: &str, arguments: &[Type]) -> Option<Overload> {
    overloads(name).find(|overload| overload.takes == arguments)
}

pub fn overloads(name: &str) -> impl Iterator<Item = Overload> {
    let found = FUNCTIONS.iter().find(|(own, ..)| *own == name);
    found.into_iter().flat_map(|&(_, builtin, signatures)| {
        let sized =
            signatures.split(' ').flat_map(|letters| (1..=4).map(move |size| (letters, size)));
        sized.filter_map(move |(letters, size)| {
            let mut types: Vec<_> =
                letters.chars().map(|letter| spelt(letter, size)).collect::<Option<_>>()?;
            let gives = types.pop()?;
            Some(Overload { builtin, takes: types, gives })
        })
    })
}

fn spelt(letter: char, size: usize) -> Option<Type> {
    Some(match (letter, size) {
        ('f', _) => Type::FLOAT,
        ('t', _) => Type::BOOL,
        ('s', _) => Type::Sampler2d,
        ('c', _) => Type::SamplerCube,
        ('g', _) | ('v', 2..) => Type::Vector(Scalar::Float, size),
        ('i', 2..) => Type::Vector(Scalar::Int, size),
        ('b', 2..) => Type::Vector(Scalar::Bool, size),
        ('m', 2..) => Type::Matrix(size),
        _ => Type::Vector(Scalar::Float, letter.to_digit(10)? as usize),
    })
}
