// A field of pillars. A compute pass raises them in a wave, and the sun casts their shadows.

const SIDE = 12u;
const TO_SUN = vec3(-0.64, 0.6, 0.48);

struct Box {
    centre: vec3f,
    half_size: vec3f,
    color: vec3f,
}

@group(0) @binding(0) var<uniform> time: f32;
@group(0) @binding(1) var<storage, read_write> boxes: array<Box>;

// The ground is the last box.
@compute @workgroup_size(4, 4)
fn raise(@builtin(global_invocation_id) id: vec3u) {
    let place = vec2f(id.xy) - f32(SIDE - 1) / 2.0;
    let wave = 0.5 + 0.5 * cos(length(place) * 1.1 - time);
    let half_height = 0.1 + wave * 1.6 * exp(-0.2 * length(place));
    boxes[id.y * SIDE + id.x] = Box(
        vec3(place.x, half_height, place.y),
        vec3(0.28, half_height, 0.28),
        mix(vec3(0.1, 0.3, 0.7), vec3(1.0, 0.55, 0.1), wave),
    );
    if all(id == vec3(0)) {
        boxes[SIDE * SIDE] = Box(vec3(0.0, -0.2, 0.0), vec3(7.0, 0.2, 7.0), vec3(0.7));
    }
}

struct Corner {
    @builtin(vertex_index) index: u32,
    @location(0) centre: vec3f,
    @location(1) half_size: vec3f,
    @location(2) color: vec3f,
}

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) @interpolate(flat) normal: vec3f,
    @location(2) color: vec3f,
}

// One of a box's 36 corners: six faces of two triangles each.
fn surface(corner: Corner) -> Surface {
    let square = array(vec2(-1.0, -1), vec2(1.0, -1), vec2(1.0, 1), vec2(-1.0, 1));
    let at = square[array(0, 1, 2, 0, 2, 3)[corner.index % 6]];
    let axis = corner.index / 12;
    let side = f32(corner.index / 6 % 2) * 2 - 1;
    var normal = vec3(0.0);
    normal[axis] = side;
    let local = normal + normal.zxy * at.x + abs(normal.yzx) * at.y;
    return Surface(vec4(0.0), corner.centre + local * corner.half_size, normal, corner.color);
}

// The point's place to the right of the origin, above it, and toward a viewer.
fn seen_from(direction: vec3f, world: vec3f) -> vec3f {
    let right = normalize(cross(vec3(0.0, 1.0, 0.0), direction));
    return world * mat3x3(right, cross(direction, right), direction);
}

fn sun_clip(world: vec3f) -> vec3f {
    return seen_from(TO_SUN, world) * vec3(0.1, 0.1, -0.05) + vec3(0.0, 0.0, 0.5);
}

@vertex
fn cast_shadow(corner: Corner) -> @builtin(position) vec4f {
    return vec4(sun_clip(surface(corner).world), 1.0);
}

@vertex
fn project(corner: Corner) -> Surface {
    var out = surface(corner);
    let eye = seen_from(normalize(vec3(0.5, 0.7, 0.8)), out.world) + vec3(0.0, 0.8, -24.0);
    // The picture is 4:3, the near plane is at 1, and there is no far one.
    out.clip = vec4(eye.x * 2.25, eye.y * 3.0, -eye.z - 1.0, -eye.z);
    return out;
}

@group(0) @binding(2) var shadow_map: texture_depth_2d;
@group(0) @binding(3) var shadow_sampler: sampler_comparison;

@fragment
fn shade(surface: Surface) -> @location(0) vec4f {
    let sun = sun_clip(surface.world);
    let lit = textureSampleCompare(shadow_map, shadow_sampler, sun.xy * vec2(0.5, -0.5) + 0.5, sun.z);
    let sky = vec3(0.14, 0.17, 0.24) * (1.0 + 0.4 * surface.normal.y);
    return vec4(surface.color * (sky + lit * max(dot(surface.normal, TO_SUN), 0.0)), 1.0);
}
