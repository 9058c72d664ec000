@group(0) @binding(0) var<storage, read_write> sums: array<f32>;
@group(0) @binding(1) var<storage> numbers: array<f32>;
@group(0) @binding(2) var<storage, read_write> blocks: array<f32>;

var<workgroup> partial: array<f32, 256>;

// The sum of `own` in this invocation and all before it.
fn scan(place: u32, own: f32) -> f32 {
    var sum = own;
    for (var reach = 1u; reach < 256u; reach *= 2u) {
        partial[place] = sum;
        workgroupBarrier();
        if place >= reach {
            sum += partial[place - reach];
        }
        workgroupBarrier();
    }
    return sum;
}

@compute @workgroup_size(256) fn within_blocks(@builtin(global_invocation_id) id: vec3u) {
    let sum = scan(id.x % 256u, numbers[id.x]);
    sums[id.x] = sum;
    if id.x % 256u == 255u {
        blocks[id.x / 256u] = sum;
    }
}

@compute @workgroup_size(256) fn of_blocks(@builtin(local_invocation_index) place: u32) {
    _ = &sums;
    _ = &numbers;
    var own = 0.0;
    for (var block = 16u * place; block < 16u * place + 16u; block++) {
        own += blocks[block];
    }
    var before = scan(place, own) - own;
    for (var block = 16u * place; block < 16u * place + 16u; block++) {
        let sum = blocks[block];
        blocks[block] = before;
        before += sum;
    }
}

@compute @workgroup_size(256) fn add(@builtin(global_invocation_id) id: vec3u) {
    _ = &numbers;
    sums[id.x] += blocks[id.x / 256u];
}
