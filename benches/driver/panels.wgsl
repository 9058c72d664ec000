struct Corner {
    @builtin(position) at: vec4f,
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
    @location(2) @interpolate(flat) area: vec4f,
}

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var linear: sampler;

@vertex fn vs(@builtin(vertex_index) number: u32, @location(0) area: vec4f, @location(1) color: vec4f) -> Corner {
    let offset = (vec2f(f32(number % 2u), f32(number / 2u)) - 0.5) * area.zw;
    let at = (area.xy + offset) / vec2f(640.0, -360.0) + vec2f(-1.0, 1.0);
    return Corner(vec4f(at, 0.0, 1.0), offset / 256.0 + 0.5, saturate(color), area);
}

@fragment fn fs(corner: Corner) -> @location(0) vec4f {
    let grain = textureSample(picture, linear, corner.uv).rgb * 0.2 + 0.8;
    let outside = length(max(abs(corner.at.xy - corner.area.xy) - corner.area.zw * 0.5 + 6.0, vec2f())) - 6.0;
    if outside > 0.5 {
        discard;
    }
    return corner.color * vec4f(grain, saturate(0.5 - outside));
}
