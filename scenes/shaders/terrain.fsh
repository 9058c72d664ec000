// With terrain.vsh, the built-in `terrain` shader as a GameMaker game would have it.

varying vec2 v_vTexcoord;
varying vec4 v_vColour;
varying vec2 v_vGround;

uniform sampler2D terrain;
uniform vec4 terrain_rect;
uniform float terrain_size, blend_rate;

void main()
{
    vec2 at = mix(terrain_rect.xy, terrain_rect.zw, mod(v_vGround, terrain_size) / terrain_size);
    vec4 tile = texture2D(gm_BaseTexture, v_vTexcoord);
    gl_FragColor = v_vColour * vec4(tile.rgb * texture2D(terrain, at).rgb * blend_rate, tile.a);
}
