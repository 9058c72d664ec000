// The built-in `metaball` shader as a GameMaker game would have it.

varying vec2 v_vTexcoord;
varying vec4 v_vColour;

uniform sampler2D water;
uniform vec2 water_size, threshold;
uniform float exponent, refraction, reach, magnify;

float fall(vec2 way)
{
    vec2 by = way * reach / water_size;
    return texture2D(water, v_vTexcoord - by).a - texture2D(water, v_vTexcoord + by).a;
}

void main()
{
    vec4 here = texture2D(water, v_vTexcoord);
    float alpha = smoothstep(threshold.x, threshold.y, pow(here.a, exponent));
    vec2 slope = vec2(fall(vec2(1.0, 0.0)), fall(vec2(0.0, 1.0)));
    vec2 shift = slope * refraction / water_size + (0.5 - v_vTexcoord) * magnify;
    vec4 behind = texture2D(gm_BaseTexture, v_vTexcoord + alpha * shift);
    gl_FragColor = v_vColour * vec4(mix(behind.rgb, behind.rgb * here.rgb, alpha), behind.a);
}
