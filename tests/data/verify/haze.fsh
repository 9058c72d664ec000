// A dependent read through sines.
varying vec2 v_vTexcoord;
varying vec4 v_vColour;

void main() {
    vec2 uv = v_vTexcoord + 0.03 * vec2(sin(v_vTexcoord.y * 11.0), cos(v_vTexcoord.x * 7.0));
    gl_FragColor = v_vColour * texture2D(gm_BaseTexture, uv);
}
