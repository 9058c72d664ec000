// With lit.fsh, a game's own lighting: point lights on a normal map.

attribute vec3 in_Position;
attribute vec3 in_Normal;
attribute vec2 in_TextureCoord;
attribute vec4 in_Colour;
attribute vec4 in_Tangents;

varying vec2 v_vTexcoord;
varying vec4 v_vColour;
varying vec3 v_vPosition;
varying mat3 v_mFrame;

// The inverse transpose, but for its length.
mat3 for_normals(mat3 m)
{
    mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    return cofactors * sign(dot(m[0], cofactors[0]));
}

void main()
{
    vec4 position = vec4(in_Position, 1.0);
    mat3 world = mat3(gm_Matrices[MATRIX_WORLD]);
    vec3 normal = normalize(for_normals(world) * in_Normal);
    vec3 tangent = normalize(world * in_Tangents.xyz);

    gl_Position = gm_Matrices[MATRIX_WORLD_VIEW_PROJECTION] * position;
    v_vPosition = (gm_Matrices[MATRIX_WORLD] * position).xyz;
    v_mFrame = mat3(tangent, cross(normal, tangent) * in_Tangents.w, normal);
    v_vTexcoord = in_TextureCoord;
    v_vColour = in_Colour;
}
