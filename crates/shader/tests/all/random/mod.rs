//! Random programs, as SPIR-V and on a scalar evaluator that knows nothing of lanes or masks.

mod emit;
mod evaluate;
mod operations;
mod program;

use std::io::Write;
use std::process::{Command, Stdio};

use goldraster_shader::spirv::{self, ComputeProgram, ExecutionModel};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::Run;
use evaluate::evaluate;
use operations::{EXACT, OPERATIONS};
use program::{Program, RESULTS, VARIABLES, program, word};

/// Two workgroups.
const INVOCATIONS: usize = 128;

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(20), failure_persistence: None, ..Config::default() }
}

pub fn module() -> impl Strategy<Value = Vec<u32>> {
    program(OPERATIONS.len()).prop_map(|program| emit::module(&program))
}

fn inputs() -> impl Strategy<Value = Vec<u32>> {
    prop::collection::vec(word(), INVOCATIONS * VARIABLES).no_shrink()
}

fn check(
    program: &Program,
    words: &[u32],
    inputs: Vec<u32>,
    uniform: u32,
) -> Result<(), TestCaseError> {
    let buffers = [inputs, vec![0; INVOCATIONS * RESULTS]];
    let run =
        Run { buffers: &buffers, push_constants: &[uniform], counts: [2, 1, 1], ..Run::default() };
    let shader = spirv::compile(words, "main", ExecutionModel::Compute, &[]).unwrap();
    let found = run.everywhere(&ComputeProgram::link(&shader).unwrap());
    for (given, found) in buffers[0].as_chunks().0.iter().zip(found[1].chunks(RESULTS)) {
        prop_assert_eq!(
            found,
            evaluate(program, *given, uniform),
            "from {:x?}, by\n{}",
            given,
            shader
        );
    }
    Ok(())
}

fn optimized(words: &[u32], passes: &[&str]) -> Vec<u32> {
    let mut command = Command::new("spirv-opt");
    command.args(passes).args(["--target-env=vulkan1.1", "-", "-o", "-"]);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("spirv-opt starts");
    child.stdin.take().unwrap().write_all(bytemuck::cast_slice(words)).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "spirv-opt refuses the module");
    output.stdout.as_chunks().0.iter().map(|&word| u32::from_ne_bytes(word)).collect()
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn programs_give_what_the_evaluator_does(
        program in program(OPERATIONS.len()), inputs in inputs(), uniform in word(),
    ) {
        check(&program, &emit::module(&program), inputs, uniform)?;
    }

    #[test]
    #[ignore = "needs spirv-opt"]
    fn so_they_do_with_phis_and_merged_returns(
        program in program(EXACT), inputs in inputs(), uniform in word(),
    ) {
        let passes = ["--eliminate-dead-branches", "--merge-return", "--inline-entry-points-exhaustive", "--private-to-local", "--ssa-rewrite"];
        for passes in [&passes[..], &["-O"]] {
            check(&program, &optimized(&emit::module(&program), passes), inputs.clone(), uniform)?;
        }
    }
}

#[test]
fn each_operation_gives_what_the_evaluator_does_at_the_edges() {
    use program::{EDGES, Expression, Statement};
    let pairs = EDGES.iter().flat_map(|&a| EDGES.map(|b| [a, b, b.rotate_left(3), 0]));
    let all: Vec<_> = pairs.flatten().collect();
    for (number, operation) in OPERATIONS.iter().enumerate() {
        let operands = [0, 1, 2].map(Expression::Variable);
        let main = vec![Statement::Assign(3, Expression::Apply(number, operands.into()))];
        let program = Program { main, callee: Vec::new() };
        for inputs in all.chunks(INVOCATIONS * VARIABLES) {
            let inputs = inputs.iter().copied().cycle().take(INVOCATIONS * VARIABLES).collect();
            let checked = check(&program, &emit::module(&program), inputs, 0);
            checked.unwrap_or_else(|fault| panic!("{}: {fault}", operation.name));
        }
    }
}
