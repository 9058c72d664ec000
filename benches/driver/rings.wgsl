struct Light { way: vec4f, color: vec4f }
struct Corner {
    @builtin(position) at: vec4f,
    @location(0) world: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
}

@group(0) @binding(0) var<uniform> lights: array<Light, 4>;
@group(0) @binding(1) var picture: texture_2d<f32>;
@group(0) @binding(2) var linear: sampler;
@group(0) @binding(3) var shadows: texture_depth_2d;
@group(0) @binding(4) var nearer: sampler_comparison;

fn turn(ring: u32) -> mat3x3f {
    let angle = f32(ring);
    return mat3x3f(1.0, 0.0, 0.0, 0.0, cos(angle), sin(angle), 0.0, -sin(angle), cos(angle));
}

fn place(at: vec3f, ring: u32) -> vec3f {
    return turn(ring) * at + vec3f(f32(ring % 5u) * 2.4 - 4.8, f32(ring / 5u) * 1.4 - 2.8, f32(ring % 3u));
}

fn in_sun(world: vec3f) -> vec3f {
    return vec3f((world.xy - world.z * lights[0].way.xy) / 9.0, 0.5 - world.z / 10.0);
}

@vertex fn from_sun(@location(0) at: vec3f, @builtin(instance_index) ring: u32) -> @builtin(position) vec4f {
    return vec4f(in_sun(place(at, ring)), 1.0);
}

@vertex fn vs(
    @location(0) at: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @builtin(instance_index) ring: u32,
) -> Corner {
    let world = place(at, ring);
    return Corner(vec4f(world.xy * vec2f(1.35, 2.4), 9.0 - world.z, 10.0 - world.z), world, turn(ring) * normal, uv);
}

@fragment fn fs(corner: Corner) -> @location(0) vec4f {
    let sun = in_sun(corner.world);
    let lit = textureSampleCompare(shadows, nearer, sun.xy * vec2f(0.5, -0.5) + 0.5, sun.z - 0.01);
    let base = textureSample(picture, linear, corner.uv).rgb;
    let normal = normalize(corner.normal);
    let view = normalize(vec3f(0.0, 0.0, 10.0) - corner.world);
    var color = base * 0.1;
    for (var number = 0; number < 4; number++) {
        let way = normalize(lights[number].way.xyz);
        let shine = pow(max(dot(normal, normalize(way + view)), 0.001), 40.0);
        let light = (base * max(dot(normal, way), 0.0) + shine) * lights[number].color.rgb;
        color += light * select(0.3, lit, number == 0);
    }
    return vec4f(color, 1.0);
}
