struct Object { place: mat4x4f, color: vec4f }
struct Corner { @builtin(position) at: vec4f, @location(0) uv: vec2f }

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var linear: sampler;
@group(1) @binding(0) var<uniform> object: Object;

@vertex fn vs(@location(0) at: vec2f) -> Corner {
    return Corner(object.place * vec4f(at, 0.0, 1.0), at);
}

@fragment fn fs(corner: Corner) -> @location(0) vec4f {
    return object.color * textureSample(picture, linear, corner.uv);
}
