@group(0) @binding(0) var<storage, read_write> result: array<vec4f>;
@group(0) @binding(1) var picture: texture_2d<f32>;

@compute @workgroup_size(8, 8) fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = vec2i(textureDimensions(picture));
    var sum = vec4f();
    for (var y = -2; y <= 2; y++) {
        for (var x = -2; x <= 2; x++) {
            sum += textureLoad(picture, clamp(vec2i(id.xy) + vec2i(x, y), vec2i(), size - 1), 0);
        }
    }
    result[id.y * u32(size.x) + id.x] = sum / 25.0;
}
