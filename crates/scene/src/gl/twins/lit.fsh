// The twin of `Lit`. The numbers of lights are constants, so that the driver can unroll the loops.

varying vec3 place, normal, tangent, bitangent;

uniform vec3 eye, ambient;
uniform float bounce, shininess, reflectivity, cubemap_strength;
uniform sampler2D normal_map, gloss_map, emission_map;
uniform samplerCube cubemap;

// The unit normal, the line of sight after its bounce, and the highlight's exponent.
vec3 n, mirrored;
float sharpness;
vec3 diffuse, specular;

#ifdef SHADOWS
// How much of each channel's baked lights arrives.
vec4 shadows;
uniform vec4 probe_shadows;
uniform sampler2D shadow_mask;
#endif
#ifdef DIRECTIONS
uniform sampler2D lightmap_directions;
#endif

#define LIGHTS (POINTS + FLASHLIGHTS + SUNS)
#if LIGHTS > 0
struct Light {
    vec3 color;
    float unbaked;
    vec3 position;
    float inverse_radius;
    vec3 direction;
#ifdef INVERSE_SQUARES
    float is_inverse_square;
#endif
    // The cosines at which a flashlight is gone and full.
    vec2 cone;
#ifdef SHADOWS
    float channel;
#endif
};

#ifdef GL_ES
uniform Light lights[LIGHTS];
#else
layout(std140) uniform Lights { Light lights[LIGHTS]; };
#endif

void add_light(int i, vec3 towards, float attenuation) {
    vec3 strength = lights[i].color * attenuation;
#ifdef AS_PUBLISHED
    towards = -towards;
#endif
    float facing = dot(towards, n);
    float taken = max(facing, 0.0);
#ifdef BOUNCE
    taken += facing * (bounce * 0.325) + bounce * 0.675;
#endif
#if defined(LIGHTMAP) || defined(PROBE)
    taken *= lights[i].unbaked;
#endif
    diffuse += strength * taken;
#ifdef SPECULAR
#ifdef AS_PUBLISHED
    strength = vec3(1.0);
#endif
#ifdef SHADOWS
    strength *= max(dot(shadows, vec4(equal(vec4(lights[i].channel), vec4(0, 1, 2, 3)))), lights[i].unbaked);
#endif
    specular += strength * pow(max(dot(towards, mirrored), 0.0), sharpness);
#endif
}

void add_lamp(int i, bool has_cone) {
    vec3 offset = lights[i].position - place;
    float squared = max(dot(offset, offset), 1e-37);
    float nearness = inversesqrt(squared);
    vec3 towards = offset * nearness;
    float attenuation = max(1.0 - squared * nearness * lights[i].inverse_radius, 0.0);
#ifdef INVERSE_SQUARES
    if (lights[i].is_inverse_square > 0.0) {
        float share = squared * lights[i].inverse_radius * lights[i].inverse_radius;
        attenuation = max(1.0 - share * share, 0.0) / max(squared, 1e-8);
    }
#endif
    if (has_cone) {
        attenuation *= ramp(lights[i].cone.x, lights[i].cone.y, -dot(towards, lights[i].direction));
    }
    add_light(i, towards, attenuation);
}

void add_lights() {
    for (int i = 0; i < POINTS; i++) add_lamp(i, false);
    for (int i = POINTS; i < POINTS + FLASHLIGHTS; i++) add_lamp(i, true);
    for (int i = POINTS + FLASHLIGHTS; i < LIGHTS; i++) add_light(i, -lights[i].direction, 1.0);
}
#else
void add_lights() {}
#endif

vec3 surface_normal() {
#ifdef NORMAL_MAP
    vec3 bump = texture2D(normal_map, uv).rgb * 2.0 - 1.0;
    vec3 direction = mat3(tangent, bitangent, normal) * bump;
#else
    vec3 direction = normal;
#endif
#ifdef VEGETATION
    if (!gl_FrontFacing) direction = -direction;
#endif
    return unit(direction);
}

#ifdef DIRECTIONS
// What the normal map does to the lightmap's light.
float relief() {
    vec3 direction = texture2D(lightmap_directions, lightmap_uv).rgb * 2.0 - 1.0;
    vec3 smooth_normal = unit(normal);
#ifdef VEGETATION
    if (!gl_FrontFacing) smooth_normal = -smooth_normal;
#endif
    float even = max(1.0 - length(direction), 0.0) + 0.02;
    return (max(dot(direction, n), 0.0) + even) / (max(dot(direction, smooth_normal), 0.0) + even);
}
#endif

vec4 shade() {
#ifdef GLOSS_MAP
    float gloss = texture2D(gloss_map, uv).r;
#else
    float gloss = 1.0;
#endif
    n = surface_normal();
    mirrored = reflect(unit(place - eye), n);
    sharpness = max(shininess * gloss, 1.0);
#ifdef PROBE
    diffuse = probe_light(n);
#elif defined(DIRECTIONS)
    diffuse = baked_light() * relief();
#elif defined(LIGHTMAP)
    diffuse = baked_light();
#else
    diffuse = ambient;
#endif
#if defined(SHADOWS) && defined(PROBE)
    shadows = probe_shadows;
#elif defined(SHADOWS)
    shadows = texture2D(shadow_mask, lightmap_uv);
#endif
    specular = vec3(0.0);
    add_lights();

    vec4 base = vertex_color * base_texel(uv);
    vec3 rgb = base.rgb * diffuse + reflectivity * specular;
#ifdef EMISSION_MAP
    rgb += texture2D(emission_map, uv).rgb * emission;
#else
    rgb += emission;
#endif
#ifdef CUBEMAP
    rgb += textureCube(cubemap, mirrored).rgb * (cubemap_strength * gloss);
#endif
    return vec4(rgb, base.a);
}
