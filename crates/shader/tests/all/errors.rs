//! Modules that are refused, and why.

use crate::assembler::Kernel;
use crate::{dispatch, link, wgsl};

fn assert_refused(words: &[u32], expected: &str) {
    let message = link(words).unwrap_err().to_string();
    assert!(
        message.contains("the compute shader `main`") && message.contains(expected),
        "{message}"
    );
}

#[test]
fn malformed_modules_say_what_is_wrong() {
    assert_refused(&[1, 2, 3, 4, 5, 6], "it is not SPIR-V");
    let words = Kernel { body: "Return", ..Kernel::default() }.words();
    assert_refused(&words[..words.len() - 1], "a function does not end");
    assert_refused(&words[..8], "an instruction is cut short");
    assert_refused(&words[..5], "no such entry point");
    for (body, expected) in [
        ("%r = FunctionCall %void %main; Return", "`main` calls itself"),
        (
            "%r = IAdd %uint %id %nothing; Return",
            "is not defined), at an OpIAdd, in the function `main`",
        ),
        ("%r = IAdd %uvec3 %id %id; Return", "is not of its type"),
        (
            "%t = IEqual %bool %id #1; %r = IAdd %uint %id %t; Return",
            "mixes up numbers and truth values",
        ),
        (
            "Branch %header; %header = Label; %i = Phi %uint #0 %start %next %body
            %is_first = IEqual %bool %i #0; LoopMerge %end %body 0; BranchConditional %is_first %once %later
            %later = Label; %early = IAdd %uint %sum %id; Branch %body
            %once = Label; Branch %body
            %body = Label; %sum = IMul %uint %id %id; %next = IAdd %uint %i #1
            %goes_on = ULessThan %bool %next %id; BranchConditional %goes_on %header %end; %end = Label; Return",
            "is not defined), at an OpIAdd",
        ),
        ("Branch %nowhere", "is no block"),
        ("Branch %again; %again = Label; Branch %again", "more than 2000000 operations"),
        ("Kill", "this is for another stage"),
    ] {
        assert_refused(&Kernel { body, ..Kernel::default() }.words(), expected);
    }
}

#[test]
fn what_is_not_supported_matters_only_if_it_is_used() {
    let globals = "%double = TypeFloat 64; %zero = ConstantNull %double";
    assert!(link(&Kernel { globals, body: "Return", ..Kernel::default() }.words()).is_ok());
    let body = "%r = ConvertFToU %uint %zero; Return";
    assert_refused(
        &Kernel { globals, body, ..Kernel::default() }.words(),
        "a number of 64 bits is not supported",
    );
}

#[test]
fn limits_are_named() {
    let main = |size, body| format!("@compute @workgroup_size({size}) fn main() {{ {body} }}");
    assert_refused(&wgsl(&main("64, 32", "")), "more than 1024 invocations");
    let shared = "var<workgroup> a: array<u32, 20000>;".to_string() + &main("1", "a[0] = 1;");
    assert_refused(&wgsl(&shared), "more than 65536 bytes of workgroup memory");
    assert_refused(
        &wgsl(&main("1", "var a: array<u32, 100000000>; a[0] = 1;")),
        "more than 65536 numbers",
    );
    let doubling = (1..40).fold("fn f0() {}".into(), |all: String, at| {
        all + &format!("fn f{at}() {{ f{0}(); f{0}(); }}", at - 1)
    });
    assert_refused(&wgsl(&(doubling + &main("1", "f39();"))), "more than 2000000 operations");
}

#[test]
fn deep_nesting_runs_up_to_its_limit() {
    let nested = |depth: usize| {
        let open = (0..depth).map(|at| {
            format!(
                "%c{at} = UGreaterThan %bool %id #{at}; SelectionMerge %end{at} 0
            BranchConditional %c{at} %in{at} %end{at}; %in{at} = Label;"
            )
        });
        let close = (0..depth).rev().map(|at| format!("Branch %end{at}; %end{at} = Label;"));
        let store = "%at = AccessChain %word %out #0 %id; Store %at #1;".into();
        let body = open.chain([store]).chain(close).collect::<String>() + "Return";
        Kernel { body: &body, ..Kernel::default() }.words()
    };
    let found = dispatch(&nested(1023), 17, &[vec![], vec![0; 1088]]);
    assert!(found[1].iter().copied().eq((0..1088).map(|id| u32::from(id >= 1023))));
    assert_refused(&nested(5000), "more than 4096 levels of nesting");
}
