varying vec2 v_vTexcoord;
varying vec2 v_vPlace;
uniform sampler2D uTerrain;
uniform vec4 uRect;
uniform float uSize;

void main() {
    vec4 terrain = texture2D(uTerrain, mix(uRect.xy, uRect.zw, fract(v_vPlace / uSize)));
    gl_FragColor = terrain * texture2D(gm_BaseTexture, v_vTexcoord);
}
