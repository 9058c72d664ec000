const SIDE = 384u;

@group(0) @binding(0) var<storage, read_write> product: array<f32>;
@group(0) @binding(1) var<storage> left: array<f32>;
@group(0) @binding(2) var<storage> right: array<f32>;

var<workgroup> left_tile: array<array<f32, 16>, 16>;
var<workgroup> right_tile: array<array<f32, 16>, 16>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) local: vec3u) {
    var sum = 0.0;
    for (var start = 0u; start < SIDE; start += 16u) {
        left_tile[local.y][local.x] = left[id.y * SIDE + start + local.x];
        right_tile[local.y][local.x] = right[(start + local.y) * SIDE + id.x];
        workgroupBarrier();
        for (var at = 0u; at < 16u; at++) {
            sum += left_tile[local.y][at] * right_tile[at][local.x];
        }
        workgroupBarrier();
    }
    product[id.y * SIDE + id.x] = sum;
}
