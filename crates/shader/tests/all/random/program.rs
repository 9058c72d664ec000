//! A small structured language on words, and random programs in it.

use proptest::collection::vec;
use proptest::prelude::*;

/// Those of `main` start as the invocation's inputs. The callee's first is the caller's, by pointer.
pub const VARIABLES: usize = 4;
/// The lengths of two arrays that both functions share: one fits in registers, and one does not.
pub const ARRAYS: [usize; 2] = [3, 40];
/// Words that an invocation may write.
pub const RESULTS: usize = 8;

#[rustfmt::skip]
pub const EDGES: [u32; 24] = [
    0, 1, 2, 3, 7, 31, 32, 130, 0x7fff_ffff, 0x8000_0000, 0xffff_ff70, 0xffff_fffd, !0,
    0x3f80_0000, 0x3f00_0000, 0xc020_0000, 0x4f00_0000, 0x4f80_0000, 0x477f_f000, 0x3880_1000,
    0x0080_0000, 0x7f7f_ffff, 0x7f80_0000, 0xff80_0000,
];

#[derive(Clone, Debug)]
pub struct Program {
    pub main: Vec<Statement>,
    pub callee: Vec<Statement>,
}

#[derive(Clone, Debug)]
pub enum Expression {
    Constant(u32),
    Uniform,
    Variable(usize),
    /// Of the innermost loop, or 0.
    Counter,
    /// The index is taken modulo 64, and may be out of range.
    Element(usize, Box<Self>),
    Apply(usize, Box<[Self; 3]>),
    /// By branches and a phi. A condition is a word's lowest bit.
    Choose(Box<[Self; 3]>),
}

#[derive(Clone, Debug)]
pub enum Statement {
    Assign(usize, Expression),
    SetElement(usize, Expression, Expression),
    /// Mixes a value into one of the results.
    Write(usize, Expression),
    If(Expression, Vec<Self>, Vec<Self>),
    /// The count is taken modulo 8. The last counter goes to the variable 1, and the continue block
    /// assigns its expression to the variable 2.
    Loop {
        count: Expression,
        body: Vec<Self>,
        step: Expression,
        tests_first: bool,
    },
    /// On the selector modulo 8. Each case has its own number, and the one at `default` the rest.
    Switch {
        selector: Expression,
        cases: Vec<Case>,
        default: usize,
    },
    /// Assigns the result to the second variable. The callee skips it.
    Call(usize, usize, Expression),
    /// Of the innermost loop or switch, if there is one.
    Break,
    Continue,
    Return(Expression),
}

#[derive(Clone, Debug)]
pub struct Case {
    pub body: Vec<Statement>,
    pub falls_through: bool,
}

pub fn word() -> impl Strategy<Value = u32> {
    let float = (-8.0_f32..8.0).prop_map(f32::to_bits);
    prop_oneof![0..8_u32, any::<u32>(), prop::sample::select(&EDGES[..]), float]
}

fn expression(operations: usize) -> BoxedStrategy<Expression> {
    let leaf = prop_oneof![
        2 => word().prop_map(Expression::Constant),
        1 => Just(Expression::Uniform),
        1 => Just(Expression::Counter),
        5 => (0..VARIABLES).prop_map(Expression::Variable),
    ];
    let tree = leaf.prop_recursive(3, 6, 2, move |inner| {
        let three = || prop::array::uniform3(inner.clone()).prop_map(Box::new);
        prop_oneof![
            6 => (0..operations, three()).prop_map(|(operation, all)| Expression::Apply(operation, all)),
            1 => three().prop_map(Expression::Choose),
            1 => (0..2_usize, inner.clone()).prop_map(|(array, at)| Expression::Element(array, at.into())),
        ]
    });
    tree.boxed()
}

/// With the first so many operations.
pub fn program(operations: usize) -> impl Strategy<Value = Program> {
    let value = expression(operations);
    let value = move || value.clone();
    let variable = || 0..VARIABLES;
    let simple = prop_oneof![
        6 => (variable(), value()).prop_map(|(at, value)| Statement::Assign(at, value)),
        2 => (0..RESULTS, value()).prop_map(|(at, value)| Statement::Write(at, value)),
        2 => (0..2_usize, value(), value()).prop_map(|(array, at, value)| Statement::SetElement(array, at, value)),
        1 => (variable(), variable(), value()).prop_map(|(a, b, value)| Statement::Call(a, b, value)),
        3 => (value(), prop_oneof![Just(Statement::Break), Just(Statement::Continue), value().prop_map(Statement::Return)])
            .prop_map(|(condition, jump)| Statement::If(condition, vec![jump], Vec::new())),
        1 => prop_oneof![Just(Statement::Break), Just(Statement::Continue)],
    ];
    let statement = simple.prop_recursive(4, 40, 3, move |inner| {
        let block = || vec(inner.clone(), 0..4);
        let case = (block(), any::<bool>()).prop_map(|(body, falls_through)| Case { body, falls_through });
        prop_oneof![
            2 => (value(), block(), block()).prop_map(|(it, then, otherwise)| Statement::If(it, then, otherwise)),
            2 => (value(), block(), value(), any::<bool>())
                .prop_map(|(count, body, step, tests_first)| Statement::Loop { count, body, step, tests_first }),
            1 => (value(), vec(case, 1..4), 0..5_usize)
                .prop_map(|(selector, cases, default)| Statement::Switch { selector, cases, default }),
        ]
    });
    (vec(statement.clone(), 1..6), vec(statement, 0..3))
        .prop_map(|(main, callee)| Program { main, callee })
}
