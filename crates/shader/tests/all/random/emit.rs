//! A program as SPIR-V.

use super::operations::{NAN, OPERATIONS};
use super::program::{ARRAYS, Case, Expression, Program, RESULTS, Statement, VARIABLES};
use crate::assembler::Kernel;

pub fn module(program: &Program) -> Vec<u32> {
    let mut emitter = Emitter { label: "%start".into(), function: "m", ..Emitter::default() };
    let first = emitter.op(&format!("IMul %uint %id #{VARIABLES}"));
    for at in 0..VARIABLES {
        let index = emitter.op(&format!("IAdd %uint {first} #{at}"));
        let pointer = emitter.op(&format!("AccessChain %word %in #0 {index}"));
        let value = emitter.op(&format!("Load %uint {pointer}"));
        emitter.line(&format!("Store %m{at} {value}"));
    }
    emitter.line(&format!("%base = IMul %uint %id #{RESULTS}; Store %first %base"));
    emitter.block(&program.main);
    let last = (0..VARIABLES).map(|at| Statement::Write(at, Expression::Variable(at)));
    emitter.block(&last.collect::<Vec<_>>());
    emitter.end("Return");
    let body = std::mem::take(&mut emitter.text);

    emitter.function = "c";
    emitter.line("%callee = Function %uint 0 %signature");
    emitter.line("%c0 = FunctionParameter %local; %argument = FunctionParameter %uint");
    emitter.start("%inside");
    (1..VARIABLES).for_each(|at| emitter.line(&format!("%c{at} = Variable %local Function")));
    emitter.line("Store %c1 %argument; Store %c2 #0; Store %c3 #0");
    emitter.block(&program.callee);
    emitter.end("%last = Load %uint %c1; ReturnValue %last");
    emitter.line("FunctionEnd");

    let array = |(number, length)| {
        format!(
            "%array{number} = TypeArray %uint #{length}; %to{number} = TypePointer Private %array{number}
            %zeros{number} = ConstantNull %array{number}; %a{number} = Variable %to{number} Private %zeros{number};"
        )
    };
    let globals = "%signature = TypeFunction %uint %local %uint
        %private = TypePointer Private %uint; %first = Variable %private Private
        %pushed = TypeStruct %uint; %to_pushed = TypePointer PushConstant %pushed
        %to_uniform = TypePointer PushConstant %uint; %push = Variable %to_pushed PushConstant;";
    let kernel = Kernel {
        decorations: "Decorate %pushed Block; MemberDecorate %pushed 0 Offset 0",
        globals: &ARRAYS
            .into_iter()
            .enumerate()
            .map(array)
            .fold(globals.to_string(), |all, it| all + &it),
        variables: &(0..VARIABLES)
            .fold(String::new(), |all, at| all + &format!("%m{at} = Variable %local Function;")),
        body: &body,
        functions: &emitter.text,
    };
    kernel.words()
}

#[derive(Default)]
struct Emitter {
    text: String,
    count: usize,
    /// Of the block that is being written.
    label: String,
    has_ended: bool,
    /// What its variables' names start with.
    function: &'static str,
    counter: Option<String>,
    on_break: Option<String>,
    on_continue: Option<String>,
}

impl Emitter {
    fn line(&mut self, line: &str) {
        self.text += line;
        self.text += "\n";
    }

    fn fresh<const N: usize>(&mut self) -> [String; N] {
        self.count += N;
        std::array::from_fn(|at| format!("%{}", self.count - at))
    }

    fn op(&mut self, rest: &str) -> String {
        let [id] = self.fresh();
        self.line(&format!("{id} = {rest}"));
        id
    }

    fn start(&mut self, label: &str) {
        self.line(&format!("{label} = Label"));
        self.label = label.into();
        self.has_ended = false;
    }

    fn variable(&self, at: usize) -> String {
        format!("%{}{at}", self.function)
    }

    fn masked(&mut self, expression: &Expression, mask: u32) -> String {
        let word = self.value(expression);
        self.op(&format!("BitwiseAnd %uint {word} #{mask}"))
    }

    fn condition(&mut self, expression: &Expression) -> String {
        let bit = self.masked(expression, 1);
        self.op(&format!("INotEqual %bool {bit} #0"))
    }

    fn element(&mut self, array: usize, at: &Expression) -> String {
        let index = self.masked(at, 63);
        self.op(&format!("AccessChain %private %a{array} {index}"))
    }

    fn value(&mut self, expression: &Expression) -> String {
        let pointer = match expression {
            Expression::Constant(word) => return format!("#{word}"),
            Expression::Counter => return self.counter.clone().unwrap_or("#0".into()),
            Expression::Apply(operation, operands) => return self.apply(*operation, operands),
            Expression::Choose(all) => return self.choose(all),
            Expression::Uniform => self.op("AccessChain %to_uniform %push #0"),
            Expression::Variable(at) => self.variable(*at),
            Expression::Element(array, at) => self.element(*array, at),
        };
        self.op(&format!("Load %uint {pointer}"))
    }

    fn apply(&mut self, operation: usize, operands: &[Expression; 3]) -> String {
        let operation = &OPERATIONS[operation];
        let (result, types) = operation.types.as_bytes().split_last().unwrap();
        let typed = |(ty, operand): (&u8, _)| match ty {
            b'u' => self.value(operand),
            b'b' => self.condition(operand),
            _ => {
                let word = self.value(operand);
                let size = self.op(&format!("BitwiseAnd %uint {word} #{}", i32::MAX));
                let is_nan =
                    self.op(&format!("UGreaterThan %bool {size} #{}", f32::INFINITY.to_bits()));
                let word = self.op(&format!("Select %uint {is_nan} #{NAN} {word}"));
                self.op(&format!("Bitcast %float {word}"))
            }
        };
        let operands = types.iter().zip(operands).map(typed).collect::<Vec<_>>().join(" ");
        let ty = ["%uint", "%float", "%bool"][b"ufb".iter().position(|it| it == result).unwrap()];
        let id = self.op(&match operation.name.strip_prefix('.') {
            Some(name) => format!("ExtInst {ty} %glsl {name} {operands}"),
            None => format!("{} {ty} {operands}", operation.name),
        });
        match result {
            b'u' => id,
            b'f' => self.op(&format!("Bitcast %uint {id}")),
            _ => self.op(&format!("Select %uint {id} #1 #0")),
        }
    }

    fn choose(&mut self, [condition, then, otherwise]: &[Expression; 3]) -> String {
        let condition = self.condition(condition);
        let [first, second, merge] = self.fresh();
        self.line(&format!(
            "SelectionMerge {merge} 0; BranchConditional {condition} {first} {second}"
        ));
        let sources = [(first, then), (second, otherwise)].map(|(label, side)| {
            self.start(&label);
            let value = self.value(side);
            self.line(&format!("Branch {merge}"));
            format!("{value} {}", self.label)
        });
        self.start(&merge);
        self.op(&format!("Phi %uint {}", sources.join(" ")))
    }

    fn block(&mut self, statements: &[Statement]) {
        for statement in statements {
            if !self.has_ended {
                self.statement(statement);
            }
        }
    }

    /// Ends the block, unless a jump has.
    fn end(&mut self, terminator: &str) {
        if !std::mem::replace(&mut self.has_ended, true) {
            self.line(terminator);
        }
    }

    fn store(&mut self, pointer: &str, value: &Expression) {
        let value = self.value(value);
        self.line(&format!("Store {pointer} {value}"));
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Assign(at, value) => self.store(&self.variable(*at), value),
            Statement::SetElement(array, at, value) => {
                let pointer = self.element(*array, at);
                self.store(&pointer, value);
            }
            Statement::Write(at, value) => {
                let value = self.value(value);
                let [first, index, pointer, old, product, sum] = self.fresh();
                self.line(&format!(
                    "{first} = Load %uint %first; {index} = IAdd %uint {first} #{at}
                    {pointer} = AccessChain %word %out #0 {index}; {old} = Load %uint {pointer}
                    {product} = IMul %uint {old} #31; {sum} = IAdd %uint {product} {value}; Store {pointer} {sum}"
                ));
            }
            Statement::If(condition, then, otherwise) => {
                let condition = self.condition(condition);
                let [first, second, merge] = self.fresh();
                let second = if otherwise.is_empty() { &merge } else { &second };
                self.line(&format!(
                    "SelectionMerge {merge} 0; BranchConditional {condition} {first} {second}"
                ));
                for (label, side) in [(&first, then), (second, otherwise)] {
                    if *label != merge {
                        self.start(label);
                        self.block(side);
                        self.end(&format!("Branch {merge}"));
                    }
                }
                self.start(&merge);
            }
            Statement::Loop { count, body, step, tests_first } => {
                self.repeat(count, body, step, *tests_first)
            }
            Statement::Switch { selector, cases, default } => {
                self.switch(selector, cases, *default)
            }
            Statement::Call(shared, result, argument) if self.function == "m" => {
                let argument = self.value(argument);
                let value = self.op(&format!("FunctionCall %uint %callee %m{shared} {argument}"));
                self.line(&format!("Store %m{result} {value}"));
            }
            Statement::Call(..) => {}
            Statement::Break => self.on_break.clone().into_iter().for_each(|it| self.end(&it)),
            Statement::Continue => {
                self.on_continue.clone().into_iter().for_each(|it| self.end(&it))
            }
            Statement::Return(_) if self.function == "m" => self.end("Return"),
            Statement::Return(value) => {
                let value = self.value(value);
                self.end(&format!("ReturnValue {value}"));
            }
        }
    }

    fn repeat(
        &mut self,
        count: &Expression,
        body: &[Statement],
        step: &Expression,
        tests_first: bool,
    ) {
        let count = self.masked(count, 7);
        let [header, first, continuing, back, merge, counter, next, last, goes_on] = self.fresh();
        let test = |to: &str| format!("BranchConditional {goes_on} {to} {merge}");
        self.line(&format!(
            "Branch {header}; {header} = Label; {counter} = Phi %uint #0 {} {next} {back}
            {last} = CopyObject %uint {counter}; {goes_on} = ULessThan %bool {counter} {count}
            LoopMerge {merge} {continuing} 0; {}",
            self.label,
            if tests_first { test(&first) } else { format!("Branch {first}") },
        ));
        let outer = [
            self.counter.replace(counter.clone()),
            self.on_break.replace(format!("Branch {merge}")),
            self.on_continue.replace(format!("Branch {continuing}")),
        ];
        self.start(&first);
        self.block(body);
        self.end(&format!("Branch {continuing}"));
        self.start(&continuing);
        self.store(&self.variable(2), step);
        self.line(&format!("Branch {back}; {back} = Label; {next} = IAdd %uint {counter} #1"));
        self.line(&if tests_first { format!("Branch {header}") } else { test(&header) });
        [self.counter, self.on_break, self.on_continue] = outer;
        self.start(&merge);
        self.line(&format!("Store {} {last}", self.variable(1)));
    }

    fn switch(&mut self, selector: &Expression, cases: &[Case], default: usize) {
        let selector = self.masked(selector, 7);
        let [merge] = self.fresh();
        let label =
            |at: usize| if at < cases.len() { format!("{merge}_{at}") } else { merge.clone() };
        let targets: Vec<_> = (0..cases.len()).map(|at| format!("{at} {}", label(at))).collect();
        self.line(&format!(
            "SelectionMerge {merge} 0; Switch {selector} {} {}",
            label(default),
            targets.join(" ")
        ));
        let outer = self.on_break.replace(format!("Branch {merge}"));
        for (at, case) in cases.iter().enumerate() {
            self.start(&label(at));
            self.block(&case.body);
            self.end(&format!(
                "Branch {}",
                if case.falls_through { label(at + 1) } else { merge.clone() }
            ));
        }
        self.on_break = outer;
        self.start(&merge);
    }
}
