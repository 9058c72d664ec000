// How a game's own shader reads the base texture of a tile map: inside the tile, if it is near.

flat in vec4 own_tile;
// The base texture again, as `READ_IN_TILE` needs it bound.
uniform sampler2D sheet;

vec4 near_tile(sampler2D map, vec2 at) {
    vec2 reach = BORDER / vec2(textureSize(sheet, 0));
    bool is_near = clamp(at, own_tile.xy - reach, own_tile.zw + reach) == at;
    vec4 tile = is_near ? own_tile : vec4(0.0, 0.0, 1.0, 1.0);
    return READ_IN_TILE;
}

vec4 near_tile(sampler2D map, vec2 at, float bias) {
    return texture(map, at, bias);
}
