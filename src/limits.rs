//! Every limit on input, in one place. docs/limits.md lists them for users.

/// Width or height of an image, texture or target, in pixels: Direct3D 11's limit.
pub const IMAGE_SIDE: u32 = 16_384;

/// Vertices in one mesh, those copied for generated normals and tangents included.
pub const VERTICES: usize = 16_000_000;

/// Indices in one mesh.
pub const INDICES: usize = 48_000_000;

/// Elements in a vertex buffer's layout: Direct3D 11's limit.
pub const VERTEX_ELEMENTS: usize = 32;

/// Corners of one face of an OBJ file. Cutting up a jagged one takes quadratic time.
pub const POLYGON_CORNERS: usize = 10_000;

/// Rows of a CSV file of particles. Each becomes four vertices.
pub const PARTICLES: usize = VERTICES / 4;

/// Bytes in any file that is read.
pub const FILE_BYTES: u64 = 1 << 30;

/// Control points of one path.
pub const PATH_POINTS: usize = 20_000;

/// Straight parts of one track.
pub const TRACK_PARTS: usize = 500_000;

/// Threads that draw.
pub const THREADS: usize = 1024;

/// Bytes of colour and depth in one target, all samples counted.
pub const TARGET_BYTES: u64 = 4 << 30;

/// How far a viewport may reach from the target's top-left corner, in pixels: Direct3D 11's limit.
pub const VIEWPORT_REACH: i64 = 32_768;

/// Numbers in one draw's varyings: Direct3D 11's limit.
pub const VARYING_WORDS: usize = 128;

/// Targets that one pass draws into.
pub const COLOR_TARGETS: usize = 4;

/// Texture reads that anisotropic filtering averages: Direct3D 11's limit.
pub const ANISOTROPY: u32 = 16;

/// Passes in one scene.
pub const PASSES: usize = 4096;

/// Active lights in one scene.
pub const LIGHTS: usize = 1024;

/// Bytes in a scene file, which takes many times its size in memory to parse.
pub const SCENE_BYTES: u64 = 128 << 20;

/// Nodes in one scene.
pub const NODES: usize = 1_000_000;

/// Presets in one scene.
pub const PRESETS: usize = 10_000;

/// Presets in one chain, where each starts from the next.
pub const PRESET_DEPTH: usize = 64;

/// Values that presets pass on to nodes and to each other, every copy counted.
pub const INHERITED_VALUES: usize = 16_000_000;

/// Cells in one tile layer of a GameMaker room, empty ones included.
pub const ROOM_CELLS: usize = 16_000_000;

/// Parents, grandparents and so on of a GameMaker room or object.
pub const ANCESTORS: usize = 64;

/// Copies of one slice of a nine-sliced sprite.
pub const SLICE_REPEATS: usize = 10_000;

/// Surfaces in one scene.
pub const SURFACES: usize = 256;

/// Triangles in a bake, every node's counted. A float must hold each one's number.
pub const BAKE_TRIANGLES: usize = 16_000_000;

/// How far a bake's triangles and probes may be from the middle of the level.
pub const BAKE_REACH: f32 = 1e12;

/// Passes of a bake.
pub const BAKE_PASSES: u32 = 65_536;

/// Bounces of one path. Light that is left after these is dropped.
pub const BAKE_BOUNCES: u32 = 256;

/// Shards of one bake.
pub const BAKE_SHARDS: u32 = 65_536;

/// Width or height of a lightmap. Its progress must fit in one file that can be read.
pub const ATLAS_SIDE: u32 = 8192;

/// Texels of padding around a chart.
pub const ATLAS_PADDING: u32 = 64;

/// Light probes in one scene.
pub const PROBES: usize = 16_384;

/// Views that start from one probe in a pass.
pub const PROBE_VIEWS: u32 = 4096;

/// Pixels in a picture whose FLIP error is measured: those of an 8K screen.
pub const FLIP_PIXELS: u64 = 7680 * 4320;

/// Lights, nodes and textures that `verify` tries as the cause of a failure, of each kind.
pub const SUSPECTS: usize = 64;

/// Bytes of pictures in one HTML report. Later failures only name their files.
pub const REPORT_BYTES: usize = 128 << 20;

/// Bytes in one shader's text.
pub const SHADER_BYTES: usize = 4 << 20;

/// Tokens that a shader's macros make.
pub const SHADER_MACRO_TOKENS: usize = 1_000_000;

/// How deeply a shader's brackets, operators, blocks, structs and macros nest.
pub const SHADER_NESTING: usize = 1000;

/// Numbers in one of a shader's variables, in all its uniforms, and in all its arrays.
pub const SHADER_NUMBERS: usize = 65_536;

/// Operations on single numbers in one shader, once its calls are inlined.
pub const SHADER_OPERATIONS: usize = 1_000_000;

/// Steps that a shader's loops take for one vertex or pixel. An addition is one.
pub const SHADER_LOOP_STEPS: usize = 100_000_000;
