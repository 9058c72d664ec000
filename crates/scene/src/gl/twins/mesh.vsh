// The vertex shader of every twin. docs/glsl.md lists the switches.

attribute vec3 in_Position;
attribute vec3 in_Normal;
attribute vec4 in_Colour;
attribute vec2 in_TextureCoord;
attribute vec4 in_Tangent;
attribute vec2 in_LightmapCoord;

uniform vec4 color, lightmap_rect;
uniform mat3 normal_matrix;

// The linker drops those that a fragment shader does not read, and the attributes behind them.
varying vec2 uv, lightmap_uv, ground;
varying vec3 place, normal, tangent, bitangent;
varying vec4 vertex_color;

// Two variants must give one vertex the same depth.
invariant gl_Position;

// Normalizes, leaving a zero vector as it is.
vec3 unit(vec3 v) {
    return v * inversesqrt(max(dot(v, v), 1e-37));
}

void main() {
    vec4 position = vec4(in_Position, 1.0);
    gl_Position = gm_Matrices[MATRIX_WORLD_VIEW_PROJECTION] * position;
    uv = in_TextureCoord;
#ifdef VERTEX_COLORS
    vertex_color = in_Colour * color;
#endif
#ifdef LIGHTMAP
    lightmap_uv = mix(lightmap_rect.xy, lightmap_rect.zw, in_LightmapCoord);
#endif
#ifdef TERRAIN
    ground = in_Position.xy;
#endif
#if defined(LIT) || defined(PROBE)
    place = (gm_Matrices[MATRIX_WORLD] * position).xyz;
    normal = unit(normal_matrix * in_Normal);
#endif
#ifdef NORMAL_MAP
    tangent = unit(mat3(gm_Matrices[MATRIX_WORLD]) * in_Tangent.xyz);
    bitangent = cross(normal, tangent) * in_Tangent.w;
#endif
}
