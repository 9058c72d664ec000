// Passes the coordinate on.
attribute vec3 in_Position;
attribute vec2 in_TextureCoord;
varying vec2 uv;

void main() {
    gl_Position = gm_Matrices[MATRIX_WORLD_VIEW_PROJECTION] * vec4(in_Position, 1.0);
    uv = in_TextureCoord;
}
