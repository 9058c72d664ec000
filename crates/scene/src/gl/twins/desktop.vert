// What lets GLSL 3.30 read a twin's vertex shader, and the part of GameMaker that it uses.

#define attribute in
#define varying out

#define MATRIX_WORLD_VIEW_PROJECTION 0
#define MATRIX_WORLD 1
uniform mat4 gm_Matrices[2];

in vec4 in_tile;
