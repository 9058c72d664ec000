// Draws the vertex buffers of a goldraster bake.

attribute vec3 in_Position;
attribute vec3 in_Normal;
attribute vec2 in_TextureCoord;
attribute vec4 in_Colour;
attribute vec2 in_TextureCoord1;

varying vec2 v_uv;
varying vec2 v_lightmap_uv;
varying vec4 v_colour;

void main() {
    gl_Position = gm_Matrices[MATRIX_WORLD_VIEW_PROJECTION] * vec4(in_Position, 1.0);
    v_uv = in_TextureCoord;
    v_lightmap_uv = in_TextureCoord1;
    v_colour = in_Colour;
}
