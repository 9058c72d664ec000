// The vertex stage of every twin. The linker drops the outputs that a fragment stage does not
// read, and the inputs that only they needed.

in vec3 in_position, in_normal;
in vec2 in_uv, in_lightmap_uv;
in vec4 in_tangent, in_color, in_tile;

uniform mat4 to_clip, world;
uniform mat3 normal_matrix;
uniform vec4 lightmap_rect;

out vec2 uv, lightmap_uv, ground;
out vec3 place, normal, tangent, bitangent;
out vec4 vertex_color;
flat out vec4 tile, base_tile, normal_tile, gloss_tile, emission_tile;

// Two variants must give one vertex the same depth.
invariant gl_Position;

void main() {
    gl_Position = to_clip * vec4(in_position, 1.0);
    uv = in_uv;
    tile = in_tile;
#ifdef VERTEX_COLORS
    vertex_color = in_color * color;
#endif
#ifdef BASE_MAP
    base_tile = inset(in_tile, base_map, 0);
#endif
#ifdef GLOSS_MAP
    gloss_tile = inset(in_tile, gloss_map, 0);
#endif
#ifdef EMISSION_MAP
    emission_tile = inset(in_tile, emission_map, 0);
#endif
#ifdef LIGHT_MAP
    lightmap_uv = mix(lightmap_rect.xy, lightmap_rect.zw, in_lightmap_uv);
#endif
#ifdef TERRAIN_MAP
    ground = in_position.xy;
#endif
#if defined(LIT) || defined(PROBE)
    place = (world * vec4(in_position, 1.0)).xyz;
    normal = unit(normal_matrix * in_normal);
#endif
#ifdef NORMAL_MAP
    normal_tile = inset(in_tile, normal_map, 0);
    tangent = unit(mat3(world) * in_tangent.xyz);
    bitangent = cross(normal, tangent) * in_tangent.w;
#endif
}
