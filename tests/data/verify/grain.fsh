// Film grain from a hash built on a sine, which differs on every GPU.
varying vec2 v_vTexcoord;
varying vec4 v_vColour;

void main() {
    float grain = fract(sin(dot(gl_FragCoord.xy, vec2(0.731, 1.377))) * 43758.5);
    gl_FragColor = v_vColour * texture2D(gm_BaseTexture, v_vTexcoord) + vec4(vec3(0.15 * grain), 0.0);
}
