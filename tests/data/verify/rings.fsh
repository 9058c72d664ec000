// Branches, discard, derivatives and a power.
varying vec2 v_vTexcoord;
varying vec4 v_vColour;

void main() {
    float away = length(v_vTexcoord - 0.47), blur = fwidth(away);
    vec4 color = v_vColour * texture2D(gm_BaseTexture, v_vTexcoord);
    if (fract(away * 3.1) > 0.8) discard;
    if (away < 0.23) color.rgb = pow(color.bgr, vec3(0.6));
    gl_FragColor = vec4(color.rgb * (0.5 + 0.5 * smoothstep(0.0, 0.001 + 3.0 * blur, away - 0.35)), color.a);
}
