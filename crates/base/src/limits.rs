//! Every limit on input. The first sentence on each is its row in docs/limits.md, and a test
//! keeps the two in step.

// Files

/// Bytes in any file that is read.
pub const FILE_BYTES: u64 = 1 << 30;

/// Bytes in a file that is recognised as goldraster's own; a larger one is replaced only by force.
pub const RECOGNISED_BYTES: u64 = 4 << 30;

/// Bytes in a scene file or a GameMaker `.yy`. Parsing takes many times as much memory.
pub const SCENE_BYTES: u64 = 128 << 20;

/// Bytes in a file of light probes.
pub const PROBE_FILE_BYTES: u64 = 64 << 20;

/// Bytes in a name in an OBJ file, or in a uniform's name with its fields'.
pub const NAME_BYTES: usize = 1024;

// Pictures and targets

/// Width or height of an image, texture or target, in pixels. Direct3D 11's limit.
pub const IMAGE_SIDE: u32 = 16_384;

/// Bytes in all the textures of a scene or a model, decoded, with their mipmaps.
pub const PICTURE_BYTES: u64 = 8 << 30;

/// Bytes in one level of a texture; of colour and depth in one target, or in all of a scene's,
/// every sample counted.
pub const TARGET_BYTES: u64 = 4 << 30;

/// Targets of one pass.
pub const COLOR_TARGETS: usize = 8;

/// Targets of one of a scene's passes. GameMaker's limit.
pub const SCENE_PASS_TARGETS: usize = 4;

/// Layers of a texture, or slices of a 3D one. Direct3D 11's limit.
pub const TEXTURE_LAYERS: u32 = 2048;

/// Texels in one level of a texture, every layer and sample counted.
pub const TEXTURE_TEXELS: u64 = 1 << 30;

/// Reach of a viewport from the target's top-left corner, in pixels. Direct3D 11's limit.
pub const VIEWPORT_REACH: i64 = 32_768;

/// Side of a point, in pixels; a larger one is drawn at this size.
pub const POINT_SIDE: u32 = 1024;

/// Anisotropy. Direct3D 11's limit.
pub const ANISOTROPY: u32 = 16;

/// A scene's bias of the level of detail, either way.
pub const LOD_BIAS: u32 = 16;

/// Numbers in one draw's varyings. Direct3D 11's limit.
pub const VARYING_WORDS: usize = 128;

/// Threads.
pub const THREADS: usize = 1024;

// Meshes

/// Vertices in one mesh or model, copies for generated normals and tangents included.
pub const VERTICES: usize = 16_000_000;

/// Indices in one mesh or model.
pub const INDICES: usize = 48_000_000;

/// Elements in a vertex buffer's layout. Direct3D 11's limit.
pub const VERTEX_ELEMENTS: usize = 32;

/// Corners of one OBJ face. Cutting up a jagged one takes quadratic time.
pub const POLYGON_CORNERS: usize = 10_000;

/// Different `mtllib` lines in one OBJ file.
pub const MATERIAL_LIBRARIES: usize = 1024;

/// Positions or indices of a glTF accessor that has no buffer view.
pub const BLANK_ELEMENTS: usize = 65_536;

/// Bytes that the compressed meshes of a glTF file unpack to.
pub const UNPACKED_BYTES: u64 = 2 << 30;

/// Steps that pose a glTF model; a vertex takes one for each morph target and set of joints.
pub const POSING_STEPS: usize = 100_000_000;

/// Sprites in one mesh, rows of a CSV file, drawn cells of a tile map, cells of an autotile mask.
/// Each becomes four vertices.
pub const PARTICLES: usize = 4_000_000;

/// Columns of a CSV file; later ones are left out.
pub const CSV_COLUMNS: usize = 1024;

/// Control points of one path.
pub const PATH_POINTS: usize = 20_000;

/// Parts of one track.
pub const TRACK_PARTS: usize = 500_000;

// Scenes

/// Nodes in one scene; parts of one model, or of all that a scene places.
pub const NODES: usize = 1_000_000;

/// Vertices in all of a scene's tracks, tile maps, sprites and vertex buffers.
pub const SCENE_VERTICES: usize = 64_000_000;

/// Active lights in one scene.
pub const LIGHTS: usize = 1024;

/// Surfaces in one scene.
pub const SURFACES: usize = 256;

/// Passes in one scene.
pub const PASSES: usize = 4096;

/// Variants of one scene; a model's later cameras are left out.
pub const VARIANTS: usize = 1024;

/// Presets in one scene.
pub const PRESETS: usize = 10_000;

/// Presets in one chain.
pub const PRESET_DEPTH: usize = 64;

/// Values that presets pass on, every copy counted, in the file or to spawned nodes.
pub const INHERITED_VALUES: usize = 16_000_000;

// Frames

/// Draws in one frame: each node, or part of its model, in each pass.
pub const DRAWS: usize = 4_000_000;

/// Triangles, lines and points in the draws of one frame that the camera may see.
pub const FRAME_PRIMITIVES: usize = 500_000_000;

/// Numbers in the uniforms of those draws.
pub const FRAME_UNIFORM_NUMBERS: usize = 250_000_000;

/// Bytes in the targets of one frame, every pass's counted.
pub const FRAME_TARGET_BYTES: u64 = 128 << 30;

// Shaders

/// Bytes in a shader.
pub const SHADER_BYTES: u64 = 1 << 20;

/// Tokens that a shader's macros make.
pub const SHADER_MACRO_TOKENS: usize = 1_000_000;

/// Nesting of a shader's brackets, blocks or macros; twice this through its calls. The compiler
/// recurses so deeply, which a 2 MiB stack must hold without optimization.
pub const SHADER_NESTING: usize = 128;

/// Operators in one chain of a shader, such as `a + b + c`.
pub const SHADER_CHAIN: usize = 1000;

/// Nesting of a shader's structs.
pub const SHADER_STRUCT_NESTING: usize = 32;

/// Numbers in one of a shader's variables, in all its uniforms, or in all its arrays.
pub const SHADER_NUMBERS: usize = 65_536;

/// Numbers that a shader keeps at once. An instruction names each with 16 bits.
pub const SHADER_LIVE_NUMBERS: usize = 65_535;

/// Operations on single numbers in a shader, with its calls inlined; numbers in all uses of its
/// constants.
pub const SHADER_OPERATIONS: usize = 500_000;

/// Steps of a shader's loops for one pixel or vertex; an addition is 1 and a texture look-up 40.
pub const SHADER_LOOP_STEPS: usize = 25_000_000;

/// Steps of a SPIR-V shader's loops for one invocation; a read or a write of a buffer is 40. That is
/// some seconds.
pub const SPIRV_LOOP_STEPS: u64 = 1_000_000_000;

/// Nesting of a SPIR-V shader's branches, loops and calls together. What follows an early exit
/// counts as nested in it.
pub const SPIRV_NESTING: usize = 4096;

/// Operations on single numbers in a SPIR-V shader, with its calls inlined.
pub const SPIRV_OPERATIONS: usize = 2_000_000;

/// Descriptors that a SPIR-V shader uses.
pub const SPIRV_RESOURCES: usize = 4096;

/// Invocations in a workgroup.
pub const WORKGROUP_INVOCATIONS: usize = 1024;

/// Bytes of a workgroup's memory.
pub const WORKGROUP_BYTES: usize = 65_536;

// GameMaker rooms

/// Cells in all tile layers of a GameMaker room, empty and inherited ones included.
pub const ROOM_CELLS: u64 = 32_000_000;

/// Ancestors of a GameMaker room or object.
pub const ANCESTORS: usize = 64;

/// Copies of one slice of a nine-sliced sprite; past it, the sprite is stretched.
pub const SLICE_REPEATS: usize = 10_000;

/// Slices in a room's nine-sliced sprites of different sizes; later sprites are stretched.
pub const ROOM_SLICES: usize = 100_000;

// Bakes

/// Triangles in a bake, every node's counted. A float must hold each one's number.
pub const BAKE_TRIANGLES: usize = 16_000_000;

/// Distance of a baked vertex or a probe from the middle of the level.
pub const BAKE_REACH: f32 = 1e12;

/// Passes of a bake.
pub const BAKE_PASSES: u32 = 65_536;

/// Bounces of one path; light that is left is dropped.
pub const BAKE_BOUNCES: u32 = 256;

/// Shards of a bake.
pub const BAKE_SHARDS: u32 = 65_536;

/// Width or height of a lightmap, in texels. Its progress must fit in one file.
pub const ATLAS_SIDE: u32 = 8192;

/// Padding of a lightmap's charts, in texels.
pub const ATLAS_PADDING: u32 = 64;

/// Light probes in one scene.
pub const PROBES: usize = 16_384;

/// Views of one probe in a pass.
pub const PROBE_VIEWS: u32 = 4096;

// Captures
/// Bytes in a capture once it is unpacked.
pub const CAPTURE_BYTES: u64 = 2 << 30;
/// Commands in a capture, with the descriptors that they bind.
pub const CAPTURE_COMMANDS: usize = 8_000_000;
/// Different pipelines in a capture.
pub const CAPTURE_PIPELINES: usize = 16_384;
/// Bytes in all the images and buffers of a capture.
pub const CAPTURE_RESOURCE_BYTES: u64 = 16 << 30;
/// Vertices and compute invocations in a capture, every instance counted.
pub const CAPTURE_INVOCATIONS: u64 = 4_000_000_000;
/// Bytes that one device records in a run with `--capture`, in the folder for temporary files.
pub const JOURNAL_BYTES: u64 = 32 << 30;
/// Surfaces through which `explain` follows a pixel of a capture; earlier ones are left out.
pub const FOLLOWED_SURFACES: usize = 16;

// Judging

/// Bytes in a picture that `verify` judges, at 4 a pixel or 16 for floats: 7680×4320, or 3840×2160.
pub const VERIFY_BYTES: u64 = 128 << 20;

/// Pixels of one verdict's replays that jump to another shape's colour. No 1920×1080 frame has more.
pub const VERIFY_JUMPS: usize = 32_000_000;

/// Lights, nodes and textures that `verify` tries as a failure's cause, of each kind; later ones
/// are left out.
pub const SUSPECTS: usize = 64;

/// Bytes of pictures in one HTML report; later failures only name their files.
pub const REPORT_BYTES: usize = 128 << 20;

/// Bytes in one picture that a report shows, decoded; a larger one is only named.
pub const REPORT_PICTURE_BYTES: u64 = 128 << 20;
