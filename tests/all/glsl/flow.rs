//! Random programs whose pixels part ways, against an interpreter that runs one pixel at a time.

use goldraster::glam::Vec4;
use proptest::prelude::*;

use super::{CLEAR, shade};

/// The variables are the global `g`, then `a`, `b` and `c`, which each function has for itself.
const NAMES: [&str; 4] = ["g", "a", "b", "c"];

/// The first is kept in registers, and the second in memory.
const ARRAYS: [(&str, i32); 2] = [("few", 3), ("many", 40)];

#[derive(Clone, Debug)]
enum Term {
    Number(i32),
    Variable(usize),
    /// That of the innermost loop.
    Counter,
    /// 3, from a uniform that is 0.
    Uniform,
    Element(usize, Box<Term>),
    Sum(Box<[Term; 2]>),
    Choice(Box<[Term; 4]>),
}

#[derive(Clone, Debug)]
enum Line {
    Assign(usize, Term),
    Store(usize, Term, Term),
    Swap,
    If([Term; 2], Vec<Line>, Vec<Line>),
    /// A `for`, or else a `do`, of at most five rounds.
    Loop(bool, Term, Vec<Line>),
    /// `c = f(b, term)`, whose first parameter is `inout`. The function itself skips this.
    Call(Term),
    Break,
    Continue,
    Return(Term),
    Discard,
}

fn term() -> impl Strategy<Value = Term> {
    let leaf = prop_oneof![
        2 => (-2..6).prop_map(Term::Number),
        4 => (0..4_usize).prop_map(Term::Variable),
        1 => Just(Term::Counter),
        1 => Just(Term::Uniform),
    ];
    leaf.prop_recursive(2, 6, 3, |inner| {
        prop_oneof![
            (0..2_usize, inner.clone()).prop_map(|(array, at)| Term::Element(array, at.into())),
            prop::array::uniform2(inner.clone()).prop_map(|terms| Term::Sum(terms.into())),
            prop::array::uniform4(inner).prop_map(|terms| Term::Choice(terms.into())),
        ]
    })
}

fn lines() -> impl Strategy<Value = Vec<Line>> {
    let jump = prop_oneof![
        4 => Just(Line::Break),
        4 => Just(Line::Continue),
        3 => term().prop_map(Line::Return),
        1 => Just(Line::Discard),
    ];
    let leaf = prop_oneof![
        6 => (0..4_usize, term()).prop_map(|(variable, value)| Line::Assign(variable, value)),
        2 => (0..2_usize, term(), term()).prop_map(|(array, at, value)| Line::Store(array, at, value)),
        1 => Just(Line::Swap),
        1 => term().prop_map(Line::Call),
        4 => ([term(), term()], jump.clone()).prop_map(|(test, jump)| Line::If(test, vec![jump], vec![])),
        1 => jump,
    ];
    let line = leaf.prop_recursive(3, 24, 4, |inner| {
        let block = || prop::collection::vec(inner.clone(), 0..5);
        prop_oneof![
            ([term(), term()], block(), block()).prop_map(|(test, a, b)| Line::If(test, a, b)),
            (any::<bool>(), term(), block())
                .prop_map(|(is_for, end, body)| Line::Loop(is_for, end, body)),
        ]
    });
    prop::collection::vec(line, 1..6)
}

/// Where a line stands.
#[derive(Clone, Copy)]
struct Place<'a> {
    loops: usize,
    callee: Option<&'a [Line]>,
}

fn spell(term: &Term, at: Place) -> String {
    match term {
        Term::Number(number) => format!("({number})"),
        Term::Variable(variable) => NAMES[*variable].into(),
        Term::Counter => format!("i{}", at.loops),
        Term::Uniform => "(zero + 3)".into(),
        Term::Element(array, index) => element(*array, index, at),
        Term::Sum(terms) => format!("({} * 2 - {})", spell(&terms[0], at), spell(&terms[1], at)),
        Term::Choice(terms) => {
            let [a, b, c, d] = terms.each_ref().map(|term| spell(term, at));
            format!("({a} < {b} ? {c} : {d})")
        }
    }
}

/// `i0` is 0, but no constant expression, so an index may be out of range.
fn element(array: usize, index: &Term, at: Place) -> String {
    format!("{}[{} + i0]", ARRAYS[array].0, spell(index, at))
}

fn text(lines: &[Line], at: Place) -> String {
    let spell = |term| spell(term, at);
    let line = |line| match line {
        &Line::Assign(variable, ref value) => format!("{} = {};", NAMES[variable], spell(value)),
        Line::Store(array, index, value) => {
            format!("{} += {};", element(*array, index, at), spell(value))
        }
        Line::Swap => "{ int t = a; a = b; b = t; }".into(),
        Line::If([a, b], then, otherwise) => {
            format!(
                "if ({} < {}) {{\n{}}} else {{\n{}}}",
                spell(a),
                spell(b),
                text(then, at),
                text(otherwise, at)
            )
        }
        Line::Loop(is_for, end, body) => {
            let i = format!("i{}", at.loops + 1);
            let body = text(body, Place { loops: at.loops + 1, ..at });
            match is_for {
                true => format!(
                    "for (int {i} = 0; {i} < {} && {i} < 5; {i}++) {{\n{body}}}",
                    spell(end)
                ),
                false => format!(
                    "{{ int {i} = 0; do {{\n{body}}} while (++{i} < {} && {i} < 5); }}",
                    spell(end)
                ),
            }
        }
        Line::Call(value) if at.callee.is_some() => format!("c = f(b, {});", spell(value)),
        Line::Break if at.loops > 0 => "break;".into(),
        Line::Continue if at.loops > 0 => "continue;".into(),
        Line::Return(value) => format!("return {};", spell(value)),
        Line::Discard => "discard;".into(),
        _ => String::new(),
    };
    lines.iter().map(|it| line(it) + "\n").collect()
}

#[derive(PartialEq)]
enum Jump {
    Break,
    Continue,
    Return(i32),
    Discard,
}

struct Pixel {
    variables: [i32; 4],
    arrays: [Vec<i32>; 2],
    counter: i32,
}

impl Pixel {
    fn value(&self, term: &Term) -> i32 {
        match term {
            Term::Number(number) => *number,
            Term::Variable(variable) => self.variables[*variable],
            Term::Counter => self.counter,
            Term::Uniform => 3,
            Term::Element(array, index) => self.arrays[*array][self.index(*array, index)],
            Term::Sum(terms) => {
                self.value(&terms[0]).wrapping_mul(2).wrapping_sub(self.value(&terms[1]))
            }
            Term::Choice(terms) => self
                .value(&terms[if self.value(&terms[0]) < self.value(&terms[1]) { 2 } else { 3 }]),
        }
    }

    fn index(&self, array: usize, index: &Term) -> usize {
        self.value(index).clamp(0, ARRAYS[array].1 - 1) as usize
    }

    fn run(&mut self, lines: &[Line], at: Place) -> Result<(), Jump> {
        for line in lines {
            match (line, at.callee) {
                (Line::Assign(variable, value), _) => self.variables[*variable] = self.value(value),
                (Line::Store(array, index, value), _) => {
                    let index = self.index(*array, index);
                    let value = self.value(value);
                    self.arrays[*array][index] = self.arrays[*array][index].wrapping_add(value);
                }
                (Line::Swap, _) => self.variables.swap(1, 2),
                (Line::If([a, b], then, otherwise), _) => {
                    self.run(if self.value(a) < self.value(b) { then } else { otherwise }, at)?;
                }
                (Line::Loop(is_for, end, body), _) => self.repeat(*is_for, end, body, at)?,
                (Line::Call(value), Some(callee)) => {
                    let [_, a, b, _] = self.variables;
                    let counter = self.counter;
                    (self.variables, self.counter) =
                        ([self.variables[0], b, self.value(value), 1], 0);
                    let result = self.call(callee, None)?;
                    (self.variables, self.counter) =
                        ([self.variables[0], a, self.variables[1], result], counter);
                }
                (Line::Break, _) if at.loops > 0 => return Err(Jump::Break),
                (Line::Continue, _) if at.loops > 0 => return Err(Jump::Continue),
                (Line::Return(value), _) => return Err(Jump::Return(self.value(value))),
                (Line::Discard, _) => return Err(Jump::Discard),
                _ => {}
            }
        }
        Ok(())
    }

    fn repeat(&mut self, is_for: bool, end: &Term, body: &[Line], at: Place) -> Result<(), Jump> {
        let outer = self.counter;
        for round in 0..5 {
            if (is_for || round > 0) && round >= self.value(end) {
                break;
            }
            self.counter = round;
            let ending = self.run(body, Place { loops: at.loops + 1, ..at });
            self.counter = outer;
            match ending {
                Err(Jump::Break) => break,
                Ok(()) | Err(Jump::Continue) => {}
                Err(other) => return Err(other),
            }
        }
        Ok(())
    }

    fn call(&mut self, body: &[Line], callee: Option<&[Line]>) -> Result<i32, Jump> {
        match self.run(body, Place { loops: 0, callee }) {
            Ok(()) => Ok(self.variables[3]),
            Err(Jump::Return(result)) => Ok(result),
            Err(other) => Err(other),
        }
    }
}

/// Each number is folded to 16 bits, which a float holds exactly.
fn expected(callee: &[Line], body: &[Line], x: i32, y: i32) -> Vec4 {
    let arrays = ARRAYS.map(|(_, length)| vec![0; length as usize]);
    let mut pixel = Pixel { variables: [x - y, x - 3, y - 3, 1], arrays, counter: 0 };
    let Ok(result) = pixel.call(body, Some(callee)) else { return CLEAR };
    let sum = pixel
        .arrays
        .concat()
        .into_iter()
        .fold(0_i32, |sum, it| sum.wrapping_mul(3).wrapping_add(it));
    Vec4::from([result, pixel.variables[0], pixel.variables[1], sum].map(|it| (it % 65_536) as f32))
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn every_pixel_takes_its_own_way(callee in lines(), body in lines()) {
        let source = format!(
            "uniform int zero;\nint g, i0 = 0, few[3], many[40];
            int f(inout int a, int b) {{ int c = 1;\n{}return c; }}
            int run(inout int a, int b) {{ int c = 1;\n{}return c; }}
            void main() {{
                ivec2 at = ivec2(gl_FragCoord.xy);
                int a = at.x - 3, sum = 0;
                g = at.x - at.y;
                int result = run(a, at.y - 3);
                for (int i = 0; i < 43; i++) sum = sum * 3 + (i < 3 ? few[i] : many[i - 3]);
                ivec4 found = ivec4(result, g, a, sum);
                gl_FragColor = vec4(found - found / 65536 * 65536);
            }}",
            text(&callee, Place { loops: 0, callee: None }),
            text(&body, Place { loops: 0, callee: Some(&callee) }),
        );
        let picture = shade(&source, [12, 9]).map_err(|error| TestCaseError::fail(error.to_string()))?;
        for (x, y) in (0..9).flat_map(|y| (0..12).map(move |x| (x, y))) {
            let wanted = expected(&callee, &body, x as i32, y as i32);
            prop_assert_eq!(picture.pixel(x, y), Some(wanted), "at {}, {} of\n{}", x, y, source);
        }
    }
}
