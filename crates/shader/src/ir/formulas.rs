//! The functions of vectors and matrices that all shading languages define alike.

use super::builder::Builder;
use super::node::Value;
use super::op::Op;

pub const ZERO: &[Value] = &[Value::ZERO];
pub const ONE: &[Value] = &[Value::ONE];

/// [`Builder::each`], whose operands may be such calls too.
macro_rules! each {
    ($builder:expr, $op:ident $(, $operand:expr)*) => {{
        let operands = [$($operand.to_vec()),*];
        $builder.each($crate::ir::Op::$op, &operands.each_ref().map(Vec::as_slice))
    }};
}

pub(crate) use each;

impl Builder {
    /// An operation on each component. A scalar operand serves them all.
    pub fn each(&mut self, op: Op, operands: &[&[Value]]) -> Vec<Value> {
        let size = operands.iter().map(|operand| operand.len()).max().unwrap_or(0);
        let component = |at: usize| {
            let words: Vec<_> =
                operands.iter().map(|operand| operand[at % operand.len()]).collect();
            self.op(op, &words)
        };
        (0..size).map(component).collect()
    }

    pub fn all(&mut self, masks: &[Value]) -> Value {
        masks.iter().fold(Value::TRUE, |all, &mask| self.and(all, mask))
    }

    pub fn any(&mut self, masks: &[Value]) -> Value {
        masks.iter().fold(Value::FALSE, |any, &mask| self.or(any, mask))
    }

    pub fn nots(&mut self, masks: &[Value]) -> Vec<Value> {
        masks.iter().map(|&mask| self.not(mask)).collect()
    }

    pub fn dot(&mut self, a: &[Value], b: &[Value]) -> Value {
        let products = self.each(Op::Multiply, &[a, b]).into_iter();
        products.reduce(|sum, product| self.op(Op::Add, &[sum, product])).unwrap_or(Value::ZERO)
    }

    /// The product of two matrices, column by column, where `a` has `inner` columns. A vector on
    /// the left is one row, and on the right one column.
    pub fn product(&mut self, a: &[Value], b: &[Value], inner: usize) -> Vec<Value> {
        let rows = transposed(a, inner);
        let pairs =
            b.chunks(inner).flat_map(|column| rows.chunks(inner).map(move |row| (row, column)));
        pairs.map(|(row, column)| self.dot(row, column)).collect()
    }

    pub fn length(&mut self, vector: &[Value]) -> Value {
        if let [only] = vector {
            return self.op(Op::Abs, &[*only]);
        }
        let squared = self.dot(vector, vector);
        self.op(Op::Sqrt, &[squared])
    }

    pub fn distance(&mut self, a: &[Value], b: &[Value]) -> Value {
        let between = each!(self, Subtract, a, b);
        self.length(&between)
    }

    pub fn normalize(&mut self, a: &[Value]) -> Vec<Value> {
        each!(self, Multiply, a, each!(self, Divide, ONE, [self.length(a)]))
    }

    pub fn cross(&mut self, a: &[Value], b: &[Value]) -> Vec<Value> {
        let turned = |v: &[Value], by: usize| [0, 1, 2].map(|axis| v[(axis + by) % v.len()]);
        let forward = each!(self, Multiply, turned(a, 1), turned(b, 2));
        each!(self, Subtract, forward, each!(self, Multiply, turned(a, 2), turned(b, 1)))
    }

    pub fn sign(&mut self, a: &[Value]) -> Vec<Value> {
        let below = each!(self, Select, each!(self, Less, a, ZERO), [Value::float(-1.0)], ZERO);
        each!(self, Select, each!(self, Less, ZERO, a), ONE, below)
    }

    /// What is left of `a` after as many `b`s as `rounding` makes of their quotient.
    pub fn remainder(&mut self, a: &[Value], b: &[Value], rounding: Op) -> Vec<Value> {
        let quotient = each!(self, Divide, a, b);
        each!(self, Subtract, a, each!(self, Multiply, b, self.each(rounding, &[&quotient])))
    }

    pub fn step(&mut self, edge: &[Value], a: &[Value]) -> Vec<Value> {
        each!(self, Select, each!(self, Less, a, edge), ZERO, ONE)
    }

    /// The sum of the sizes of two derivatives.
    pub fn fwidth(&mut self, a: &[Value], [ddx, ddy]: [Op; 2]) -> Vec<Value> {
        let across = each!(self, Abs, self.each(ddx, &[a]));
        each!(self, Add, across, each!(self, Abs, self.each(ddy, &[a])))
    }

    pub fn face_forward(
        &mut self,
        a: &[Value],
        incident: &[Value],
        normal: &[Value],
    ) -> Vec<Value> {
        let faces = each!(self, Less, [self.dot(normal, incident)], ZERO);
        each!(self, Select, faces, a, each!(self, Negate, a))
    }

    pub fn reflect(&mut self, incident: &[Value], normal: &[Value]) -> Vec<Value> {
        let twice = each!(self, Multiply, [Value::float(2.0)], [self.dot(normal, incident)]);
        each!(self, Subtract, incident, each!(self, Multiply, twice, normal))
    }

    pub fn refract(&mut self, incident: &[Value], normal: &[Value], eta: &[Value]) -> Vec<Value> {
        let cosine = [self.dot(normal, incident)];
        let sine_squared = each!(self, Subtract, ONE, each!(self, Multiply, cosine, cosine));
        let bent_squared = each!(self, Multiply, each!(self, Multiply, eta, eta), sine_squared);
        let k = each!(self, Subtract, ONE, bent_squared);
        let along = each!(self, Add, each!(self, Multiply, eta, cosine), each!(self, Sqrt, k));
        let scaled = each!(self, Multiply, eta, incident);
        let bent = each!(self, Subtract, scaled, each!(self, Multiply, along, normal));
        each!(self, Select, each!(self, Less, k, ZERO), ZERO, bent)
    }
}

/// The rows of a matrix that has so many `columns`, one after another.
pub fn transposed(matrix: &[Value], columns: usize) -> Vec<Value> {
    let height = matrix.len() / columns;
    (0..height).flat_map(|row| matrix[row..].iter().step_by(height).copied()).collect()
}
