struct Particle { place: vec4f, speed: vec4f }

@group(0) @binding(0) var<storage, read_write> particles: array<Particle>;
@group(0) @binding(1) var<uniform> attractors: array<vec4f, 8>;

@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
    var particle = particles[id.x];
    var force = vec3f();
    for (var number = 0; number < 8; number++) {
        let way = attractors[number].xyz - particle.place.xyz;
        let nearness = inverseSqrt(dot(way, way) + 0.1);
        force += way * attractors[number].w * nearness * nearness * nearness;
    }
    particle.speed = particle.speed * 0.99 + vec4f(force, 0.0) * 0.01;
    particle.place += particle.speed * 0.01;
    particles[id.x] = particle;
}
