//! The project's own scenes against their goldens, and the promise of the same bits everywhere.

use goldraster::{
    Case, Comparison, Overrides, Result, Simd, Suite, Tolerance, Workers, check_golden,
};

const THREADS: [usize; 3] = [1, 2, 5];

#[test]
fn every_scene_equals_its_golden_at_every_simd_level_and_thread_count() -> Result<()> {
    let suite = Suite::of_scenes("scenes", "golden")?;
    let levels = Simd::available().into_iter();
    let all = levels.flat_map(|simd| THREADS.map(|threads| Workers::new(threads, simd)));
    let all = all.collect::<Result<Vec<_>>>()?;
    let failures: Vec<_> = suite.cases.iter().filter_map(|case| check(case, &all).err()).collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n\n"));
    assert!(suite.orphans.is_empty(), "goldens with no scene: {:?}", suite.orphans);
    Ok(())
}

/// Only the first picture meets the golden, so that updating it cannot hide a disagreement.
fn check(case: &Case, all: &[Workers]) -> Result<(), String> {
    let draw = |workers: &Workers| {
        workers.run(|| case.render(&Overrides::new())).map_err(|e| e.to_string())
    };
    let first = draw(&all[0])?;
    for workers in &all[1..] {
        let found = Comparison::new(&first, &draw(workers)?, Tolerance::default());
        if !found.passed {
            let (name, simd, threads) = (&case.name, workers.simd(), workers.threads());
            return Err(format!("{name} changes with {simd} on {threads} threads:\n{found}"));
        }
    }
    check_golden(&first, &case.golden).map_err(|error| error.to_string())
}
