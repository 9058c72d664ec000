struct Corner { @builtin(position) at: vec4f, @location(0) uv: vec2f }

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var linear: sampler;

@vertex fn vs(@builtin(vertex_index) number: u32) -> Corner {
    let uv = vec2f(f32(number % 2u), f32(number / 2u)) * 2.0;
    return Corner(vec4f(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), uv);
}

fn blurred(uv: vec2f, way: vec2f) -> vec4f {
    let apart = way * 1.5 / vec2f(textureDimensions(picture));
    var sum = vec4f();
    for (var tap = -2.0; tap <= 2.0; tap += 1.0) {
        sum += textureSample(picture, linear, uv + tap * apart) * exp(-0.4 * tap * tap);
    }
    return sum;
}

@fragment fn across(corner: Corner) -> @location(0) vec4f {
    return blurred(corner.uv, vec2f(1.0, 0.0));
}

@fragment fn down(corner: Corner) -> @location(0) vec4f {
    return blurred(corner.uv, vec2f(0.0, 1.0));
}

@fragment fn tone(corner: Corner) -> @location(0) vec4f {
    let color = textureSample(picture, linear, corner.uv).rgb * (1.0 - distance(corner.uv, vec2f(0.5)));
    return vec4f(color / (color + 1.0), 1.0);
}
