//! A shader whose names are resolved and whose types are checked.

use std::ops::{Deref, Range};

use super::builtins::Builtin;
use crate::ir::{Precision, Scalar, Type, Value};
use crate::source::Span;

/// Variables and functions are known by their places in these lists.
#[derive(Default)]
pub struct Unit<'a> {
    pub variables: Vec<Variable<'a>>,
    pub functions: Vec<Function<'a>>,
    /// The declarations of the variables that a shader can change, in order.
    pub globals: Vec<Statement>,
    pub main: usize,
    /// How many elements of `gl_FragData` are in use.
    pub frag_data_length: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Plain,
    Const,
    Attribute,
    Uniform,
    Varying,
}

pub struct Variable<'a> {
    pub name: &'a str,
    pub ty: Type,
    pub storage: Storage,
    pub precision: Precision,
    pub span: Span,
    /// That of a `const` which is not a parameter.
    pub value: Option<Vec<Value>>,
    /// Where the text first assigns to it.
    pub first_write: Option<Span>,
}

pub struct Function<'a> {
    pub name: &'a str,
    pub result: Type,
    pub result_precision: Precision,
    pub parameters: Vec<Parameter>,
    pub body: Option<Statement>,
    pub has_prototype: bool,
}

#[derive(Clone, Copy)]
pub struct Parameter {
    pub variable: usize,
    pub is_in: bool,
    pub is_out: bool,
}

pub enum Statement {
    Expression(Expression),
    Declare(usize, Option<Expression>),
    Block(Vec<Statement>),
    /// An `if` and its `else if`s, and then what follows the last `else`.
    If(Vec<Arm>, Box<Statement>),
    Loop(Box<Loop>),
    Break,
    Continue,
    Return(Option<Expression>),
    Discard,
}

pub struct Arm {
    pub condition: Expression,
    pub body: Statement,
}

/// What a `for` declares comes before it, in a block around both.
pub struct Loop {
    pub span: Span,
    /// The variables that end with the loop.
    pub own: Range<usize>,
    pub tests_first: bool,
    pub condition: Expression,
    pub step: Option<Expression>,
    pub body: Statement,
}

/// It is boxed to keep the parser's stack frames small, since each holds many.
pub struct Expression(Box<ExpressionNode>);

impl Deref for Expression {
    type Target = ExpressionNode;

    fn deref(&self) -> &ExpressionNode {
        &self.0
    }
}

pub struct ExpressionNode {
    pub form: Form,
    pub operands: Vec<Expression>,
    pub ty: Type,
    /// The highest of its operands'. Constants, texels, and all that holds no float have none.
    pub precision: Option<Precision>,
    pub span: Span,
    /// One more than the operators between it and its farthest operand.
    pub height: usize,
    /// Whether it is a constant expression.
    pub is_constant: bool,
    /// Whether it assigns, calls and samples nothing, so that evaluating it needlessly is harmless.
    pub is_simple: bool,
}

pub enum Form {
    Constant(Vec<Value>),
    Variable(usize),
    /// A field, by its first word.
    Field(usize),
    Swizzle(Vec<usize>),
    Index,
    Negate,
    Not,
    Arithmetic(Arithmetic),
    /// `<`, or `<=`. The others are these with `is_reversed` operands.
    Less {
        or_equal: bool,
        is_reversed: bool,
    },
    Equal {
        is_negated: bool,
    },
    And,
    Or,
    /// `=`, or `+=` and its like.
    Assign(Option<Arithmetic>),
    /// `++` or `--`.
    Increment {
        by: Arithmetic,
        gives_old: bool,
    },
    /// `? :`
    Choice,
    /// `,`
    Sequence,
    Construct,
    Builtin(Builtin),
    Call(usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
}

impl Expression {
    pub fn new(form: Form, operands: Vec<Self>, ty: Type, span: Span) -> Self {
        let is_simple = !matches!(
            form,
            Form::Assign(_)
                | Form::Increment { .. }
                | Form::Call(_)
                | Form::Builtin(Builtin::Texture { .. })
        );
        let is_constant = is_simple && !matches!(form, Form::Variable(_));
        let sources = match form {
            _ if ty.scalar().is_some_and(|scalar| scalar != Scalar::Float) => &[],
            Form::Builtin(Builtin::Texture { .. }) => &[],
            Form::Assign(_) => &operands[..1],
            _ => &operands[..],
        };
        Self(Box::new(ExpressionNode {
            precision: sources.iter().filter_map(|operand| operand.precision).max(),
            height: 1 + operands.iter().map(|operand| operand.height).max().unwrap_or(0),
            is_constant: is_constant && operands.iter().all(|operand| operand.is_constant),
            is_simple: is_simple && operands.iter().all(|operand| operand.is_simple),
            form,
            operands,
            ty,
            span,
        }))
    }

    /// For a variable or a call, whose precision is declared.
    pub fn with_precision(mut self, precision: Precision) -> Self {
        let has_floats = self.ty.scalar().is_none_or(|scalar| scalar == Scalar::Float);
        self.0.precision = has_floats.then_some(precision);
        self
    }

    pub fn with_span(mut self, span: Span) -> Self {
        self.0.span = span;
        self
    }

    pub fn constant(value: Vec<Value>, ty: Type, span: Span) -> Self {
        Self::new(Form::Constant(value), Vec::new(), ty, span)
    }

    /// Whether it picks a part of its first operand.
    pub fn is_part(&self) -> bool {
        matches!(self.form, Form::Field(_) | Form::Swizzle(_) | Form::Index)
    }

    /// The variable that it is, or is a part of.
    pub fn root(&self) -> Option<usize> {
        let mut part = self;
        while part.is_part() {
            part = &part.operands[0];
        }
        if let Form::Variable(variable) = part.form { Some(variable) } else { None }
    }
}
