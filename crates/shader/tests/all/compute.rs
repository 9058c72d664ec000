//! Workgroups: their ids, memory and barriers, and the one order that all threads keep to.

use crate::assembler::Kernel;
use crate::{DEVICES, Run, dispatch, link, wgsl};

/// `main`'s body, with two buffers of words.
fn kernel(size: &str, ty: &str, globals: &str, body: &str) -> Vec<u32> {
    wgsl(&format!(
        "@group(0) @binding(0) var<storage, read_write> a: array<{ty}>;
        @group(0) @binding(1) var<storage, read_write> b: array<u32>;
        {globals}
        @compute @workgroup_size({size})
        fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) index: u32,
            @builtin(local_invocation_id) local: vec3u, @builtin(workgroup_id) group: vec3u,
            @builtin(num_workgroups) groups: vec3u) {{ {body} }}"
    ))
}

fn counting(count: u32) -> Vec<u32> {
    (0..count).collect()
}

#[test]
fn every_invocation_runs_once_with_its_ids() {
    for [x, y, z] in [[1, 1, 1], [3, 2, 2], [8, 8, 1], [5, 7, 3]] {
        let body = format!(
            "let side = groups * vec3({x}, {y}, {z});
            a[(id.z * side.y + id.y) * side.x + id.x] += 1 + index + (dot(local, vec3(1u, 10, 100)) << 8) + (dot(group, vec3(1u, 10, 100)) << 20);"
        );
        let program = link(&kernel(&format!("{x}, {y}, {z}"), "u32", "", &body)).unwrap();
        let buffers = [vec![0; (7 * x * 3 * y * 2 * z) as usize]];
        let found =
            Run { buffers: &buffers, counts: [7, 3, 2], ..Run::default() }.everywhere(&program);
        for (at, &found) in (0..).zip(&found[0]) {
            let [i, j, k] = [at % (7 * x), at / (7 * x) % (3 * y), at / (21 * x * y)];
            let index = (k % z * y + j % y) * x + i % x;
            let local = i % x + 10 * (j % y) + 100 * (k % z);
            assert_eq!(
                found,
                1 + index + (local << 8) + ((i / x + 10 * (j / y) + 100 * (k / z)) << 20)
            );
        }
    }
}

#[test]
fn a_scan_with_barriers_in_a_loop_works_at_every_size() {
    for size in [2, 7, 32, 64, 100, 256, 1024] {
        let body = "sums[index] += a[id.x];
            for (var step = 1u; step < arrayLength(&b); step *= 2) {
                workgroupBarrier();
                var before = 0u;
                if index >= step { before = sums[index - step]; }
                workgroupBarrier();
                sums[index] += before;
            }
            a[id.x] = sums[index];";
        let globals = format!("var<workgroup> sums: array<u32, {size}>;");
        let words = kernel(&size.to_string(), "u32", &globals, body);
        let found = dispatch(&words, 37, &[counting(37 * size), counting(size)]);
        let sums: Vec<u32> = (0..37 * size).map(|at| (at / size * size..=at).sum()).collect();
        assert!(found[0] == sums, "size {size}");
    }
}

#[test]
fn each_batch_of_a_workgroup_keeps_its_own_arrays_across_barriers() {
    let body = "var own: array<u32, 50>;
        own[id.x % 50] = id.x;
        workgroupBarrier();
        a[id.x] = own[a[id.x] % 50];";
    assert_eq!(dispatch(&kernel("200", "u32", "", body), 3, &[counting(600)])[0], counting(600));
}

#[test]
fn workgroups_that_share_a_batch_do_not_reach_each_others_memory() {
    let body = "shared_[index + 2] = id.x + 1; workgroupBarrier(); a[id.x] = shared_[index] + shared_[index + 4];";
    let words = kernel("4", "u32", "var<workgroup> shared_: array<u32, 4>;", body);
    assert_eq!(dispatch(&words, 3, &[vec![9; 12]])[0], [0, 0, 1, 2, 0, 0, 5, 6, 0, 0, 9, 10]);
}

#[test]
fn appends_come_in_the_order_of_the_invocations() {
    let words =
        kernel("64", "atomic<u32>", "", "if id.x % 3 == 0 { b[atomicAdd(&a[0], 1)] = id.x; }");
    let found = dispatch(&words, 3000, &[vec![0], vec![0; 64_000]]);
    assert_eq!(found[0], [64_000]);
    assert!(found[1].iter().copied().eq((0..192_000).step_by(3)));
}

#[test]
fn the_last_of_a_racy_scatter_wins() {
    let found =
        dispatch(&kernel("64", "u32", "", "a[id.x % 1000] = id.x;"), 3000, &[vec![0; 1000]]);
    assert!(found[0].iter().copied().eq(191_000..192_000));
}

#[test]
fn a_workgroup_sees_what_earlier_ones_wrote() {
    // Near neighbours always meet, and far ones seldom.
    for distance in [64, 6400] {
        let words = kernel("64", "u32", "", &format!("a[id.x + {distance}] = a[id.x] + 1;"));
        let found = dispatch(&words, 3000, &[vec![0; 192_000]]);
        assert!(found[0].iter().copied().eq((0..192_000).map(|at| at / distance)));
    }
}

#[test]
fn atomics_without_results_mix_with_reads_and_writes() {
    let body = "atomicAdd(&a[id.x % 7], id.x); atomicMax(&a[7], id.x);
        let own = &a[8 + id.x];
        if group.x % 2 == 0 { atomicStore(own, 5); }
        atomicOr(own, 2);
        if group.x % 500 == 499 { atomicStore(own, atomicLoad(own) + 10); }";
    let found = dispatch(&kernel("64", "atomic<u32>", "", body), 2000, &[vec![0; 128_008]]);
    let sums = (0..7).map(|rest| (rest..128_000).step_by(7).sum());
    let own = (0..128_000).map(|id| [7, 2][id / 64 % 2] + 10 * u32::from(id / 64 % 500 == 499));
    assert!(found[0].iter().copied().eq(sums.chain([127_999]).chain(own)));
}

#[test]
fn each_atomic_gives_what_the_word_held() {
    let body = "let at = &a[0];
        b[0] = u32(atomicSub(at, 9)); b[1] = u32(atomicMin(at, 1)); b[2] = u32(atomicMax(at, 6));
        b[3] = u32(atomicAnd(at, 3)); b[4] = u32(atomicXor(at, 7)); b[5] = u32(atomicExchange(at, 20));
        b[6] = u32(atomicCompareExchangeWeak(at, 19, 30).old_value);
        b[7] = u32(atomicCompareExchangeWeak(at, 20, 40).exchanged);";
    let found = dispatch(&kernel("1", "atomic<i32>", "", body), 1, &[vec![5], vec![0; 8]]);
    assert_eq!(found, [vec![40], vec![5, -4_i32 as u32, -4_i32 as u32, 6, 2, 5, 20, 1]]);
}

#[test]
fn workgroups_that_wait_for_earlier_ones_finish() {
    for size in ["1", "128"] {
        let body = "if index == 0 {
                var before = 0u;
                while before == 0 { before = atomicLoad(&a[group.x]); }
                atomicStore(&a[group.x + 1], before + 1);
            }";
        let mut flags = vec![0; 501];
        flags[0] = 1;
        let found = dispatch(&kernel(size, "atomic<u32>", "", body), 500, &[flags]);
        assert!(found[0].iter().copied().eq(1..=501));
    }
}

#[test]
fn the_first_running_lane_of_each_subgroup_is_elected() {
    let body = "%is_late = UGreaterThan %bool %id #9; SelectionMerge %end 0; BranchConditional %is_late %late %end
        %late = Label; %is_first = GroupNonUniformElect %bool #3; %mark = Select %uint %is_first #2 #1
        %at = AccessChain %word %out #0 %id; Store %at %mark; Branch %end; %end = Label; Return";
    let found = dispatch(&Kernel { body, ..Kernel::default() }.words(), 2, &[vec![], vec![0; 128]]);
    assert!(
        found[1]
            .iter()
            .copied()
            .eq((0..128).map(|id| u32::from(id > 9) + u32::from(id == 10 || id == 64)))
    );
}

#[test]
#[ignore = "takes seconds"]
fn a_loop_that_never_ends_is_an_error_that_names_its_function() {
    let globals = format!("fn spin() {{ while a[0] == 0 {{ {} }} }}", "a[1] = a[2];".repeat(20));
    let program = link(&kernel("1", "u32", &globals, "spin();")).unwrap();
    let run = Run { buffers: &[vec![0; 4]], counts: [1; 3], ..Run::default() };
    let message = run.on(&program, &DEVICES[1]).unwrap_err().to_string();
    assert!(
        message
            .contains("a loop in the function `spin` of the compute shader `main` has not ended"),
        "{message}"
    );
}
