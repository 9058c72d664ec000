//! SPIR-V from text, as `spirv-as` reads it but with no `Op` before the names.
//!
//! `;` also ends an instruction. `#7` and `#0.5` are constants, which are declared at `CONSTANTS`.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use spirv::{
    BuiltIn, Decoration, Dim, ExecutionMode, ExecutionModel, GlslStd450Op, Op, StorageClass,
};

type Names = HashMap<String, u32>;

macro_rules! names {
    ($($kind:ident)*) => {
        LazyLock::new(|| {
            let mut names = Names::new();
            for number in 0..6000 {
                $(names.extend($kind::from_u32(number).map(|it| (format!("{it:?}"), number)));)*
            }
            names
        })
    };
}

static OPS: LazyLock<Names> = names!(Op);
static FUNCTIONS: LazyLock<Names> = names!(GlslStd450Op);
static DECORATIONS: LazyLock<Names> = names!(Decoration BuiltIn);
static OTHERS: LazyLock<Names> = names!(StorageClass ExecutionModel ExecutionMode Dim);

/// A compute shader of 64 invocations, with the buffers `%in` and `%out` of words, whose `main` starts
/// by reading its invocation's number into `%id`.
#[derive(Default)]
pub struct Kernel<'a> {
    pub decorations: &'a str,
    pub globals: &'a str,
    pub variables: &'a str,
    /// It ends `main`'s last block.
    pub body: &'a str,
    pub functions: &'a str,
}

impl Kernel<'_> {
    pub fn words(&self) -> Vec<u32> {
        let Self { decorations, globals, variables, body, functions } = self;
        assemble(&format!(
            r#"Capability 1; %glsl = ExtInstImport "GLSL.std.450"; MemoryModel 0 1
            EntryPoint GLCompute %main "main" %ids; ExecutionMode %main LocalSize 64 1 1
            Name %main "main"; {decorations}
            Decorate %ids BuiltIn GlobalInvocationId; Decorate %words ArrayStride 4
            Decorate %block Block; MemberDecorate %block 0 Offset 0
            Decorate %in DescriptorSet 0; Decorate %in Binding 0
            Decorate %out DescriptorSet 0; Decorate %out Binding 1
            %void = TypeVoid; %action = TypeFunction %void; %bool = TypeBool
            %uint = TypeInt 32 0; %float = TypeFloat 32; CONSTANTS
            %uvec3 = TypeVector %uint 3; %in_uvec3 = TypePointer Input %uvec3; %ids = Variable %in_uvec3 Input
            %words = TypeRuntimeArray %uint; %block = TypeStruct %words
            %buffer = TypePointer StorageBuffer %block; %word = TypePointer StorageBuffer %uint
            %in = Variable %buffer StorageBuffer; %out = Variable %buffer StorageBuffer
            %local = TypePointer Function %uint; {globals}
            %main = Function %void 0 %action; %start = Label; {variables}
            %id3 = Load %uvec3 %ids; %id = CompositeExtract %uint %id3 0
            {body}; FunctionEnd; {functions}"#
        ))
    }
}

pub fn assemble(text: &str) -> Vec<u32> {
    let tokens = text.split([' ', ';', '\n']);
    let constants: BTreeSet<_> = tokens.filter(|token| token.starts_with('#')).collect();
    let declare = |name: &str| {
        format!(
            "{name} = Constant {} {};",
            if name.contains('.') { "%float" } else { "%uint" },
            &name[1..]
        )
    };
    let text = text.replace("CONSTANTS", &constants.into_iter().map(declare).collect::<String>());
    let mut ids = Names::new();
    let mut words = vec![spirv::MAGIC_NUMBER, 0x0001_0300, 0, 0, 0];
    for line in text.split([';', '\n']) {
        let tokens: Vec<_> = line.split_whitespace().collect();
        let (name, operands) = match tokens[..] {
            [] => continue,
            [id, "=", name, ref rest @ ..] => {
                let has_type =
                    !(name.starts_with("Type") || name == "Label" || name == "ExtInstImport");
                let (ty, rest) = rest.split_at(has_type.into());
                (name, [ty, &[id], rest].concat())
            }
            [name, ref rest @ ..] => (name, rest.to_vec()),
        };
        let names = match name {
            "Decorate" | "MemberDecorate" => &DECORATIONS,
            "ExtInst" => &FUNCTIONS,
            "SpecConstantOp" => &OPS,
            _ => &OTHERS,
        };
        let operands: Vec<_> =
            operands.iter().flat_map(|token| operand(token, names, &mut ids)).collect();
        words.push((operands.len() as u32 + 1) << 16 | OPS[name]);
        words.extend(operands);
    }
    words[3] = ids.len() as u32 + 1;
    words
}

fn operand(token: &str, names: &Names, ids: &mut Names) -> Vec<u32> {
    if token.starts_with('"') {
        let mut bytes = token.trim_matches('"').as_bytes().to_vec();
        bytes.resize(bytes.len() / 4 * 4 + 4, 0);
        return bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    }
    let next = ids.len() as u32 + 1;
    vec![match (token.parse::<i64>(), token.parse::<f32>()) {
        _ if token.starts_with(['%', '#']) => *ids.entry(token.into()).or_insert(next),
        (Ok(integer), _) => integer as u32,
        (_, Ok(float)) => float.to_bits(),
        _ => *names.get(token).unwrap_or_else(|| panic!("what is {token}?")),
    }]
}
