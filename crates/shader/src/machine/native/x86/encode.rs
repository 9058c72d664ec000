//! From instructions on numbered registers to bytes.
//!
//! A function is called as System V's are, with the rows, the masks, the constants and the texel.

use goldraster_core::{Floats, LANES};
use iced_x86::{Code, IcedError, Instruction, MemoryOperand, Register};
use rustc_hash::FxHashMap;

use super::tape::{Opcode, Place};

const ROWS: Register = Register::RDI;
const MASKS: Register = Register::RSI;
const CONSTANTS: Register = Register::RDX;
const TEXEL: Register = Register::RCX;
/// Three of those, moved on to the vector whose turn it is.
const ROWS_NOW: Register = Register::R8;
const MASKS_NOW: Register = Register::R9;
const TEXEL_NOW: Register = Register::R10;
const VECTORS_LEFT: Register = Register::R11D;

#[derive(Clone, Copy, PartialEq)]
pub enum Width {
    Avx2,
    Avx512,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operand {
    Register(usize),
    /// Any place but a mask's.
    Memory(Place),
}

#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Constant([u32; 16]);

/// The functions of a code's runs.
pub struct Encoded {
    pub bytes: Vec<u8>,
    /// Where each starts.
    pub starts: Vec<usize>,
    pub constants: Vec<Constant>,
}

pub struct Encoder {
    width: Width,
    encoder: iced_x86::Encoder,
    length: usize,
    starts: Vec<usize>,
    constants: Vec<Constant>,
    numbers: FxHashMap<u32, usize>,
}

impl Encoder {
    pub fn new(width: Width) -> Self {
        Self {
            width,
            encoder: iced_x86::Encoder::new(64),
            length: 0,
            starts: Vec::new(),
            // The first has each lane's bit of a mask.
            constants: vec![Constant(std::array::from_fn(|lane| 1 << lane))],
            numbers: FxHashMap::default(),
        }
    }

    pub fn finish(mut self) -> Encoded {
        Encoded {
            bytes: self.encoder.take_buffer(),
            starts: self.starts,
            constants: self.constants,
        }
    }

    /// How many vector registers there are.
    pub fn registers(&self) -> usize {
        self.either(16, 32)
    }

    pub fn begin_function(&mut self) {
        self.starts.push(self.length);
    }

    pub fn end_function(&mut self) {
        self.put(Ok(Instruction::with(Code::Retnq)));
    }

    /// Puts what `body` writes in a loop.
    pub fn for_each_vector(&mut self, body: impl FnOnce(&mut Self)) {
        let lanes = self.either(8, 16);
        self.put(Instruction::with2(Code::Mov_r64_rm64, ROWS_NOW, ROWS));
        self.put(Instruction::with2(Code::Mov_r64_rm64, MASKS_NOW, MASKS));
        self.put(Instruction::with2(Code::Mov_r64_rm64, TEXEL_NOW, TEXEL));
        self.put(Instruction::with2(Code::Mov_r32_imm32, VECTORS_LEFT, LANES as i32 / lanes));
        let start = self.length as u64;
        body(self);
        self.put(Instruction::with2(Code::Add_rm64_imm8, ROWS_NOW, lanes * 4));
        self.put(Instruction::with2(Code::Add_rm64_imm8, TEXEL_NOW, lanes * 4));
        self.put(Instruction::with2(Code::Add_rm64_imm8, MASKS_NOW, lanes / 8));
        self.put(Instruction::with1(Code::Dec_rm32, VECTORS_LEFT));
        self.put(Instruction::with_branch(Code::Jne_rel32_64, start));
    }

    pub fn load(&mut self, out: usize, place: Place) {
        if !matches!(place, Place::Mask(_)) {
            return self.instruction(Opcode::Move, out, &[], Operand::Memory(place));
        }
        let out = self.vector(out);
        let bits = self.memory(place);
        if self.width == Width::Avx512 {
            self.put(Instruction::with2(Code::VEX_Kmovw_kr_km16, Register::K1, bits));
            return self.put(Instruction::with2(Code::EVEX_Vpmovm2d_zmm_kr, out, Register::K1));
        }
        let own_bits = MemoryOperand::with_base(CONSTANTS);
        self.put(Instruction::with2(Code::VEX_Vpbroadcastb_ymm_xmmm8, out, bits));
        self.put(Instruction::with3(Code::VEX_Vpand_ymm_ymm_ymmm256, out, out, own_bits));
        self.put(Instruction::with3(Code::VEX_Vpcmpeqd_ymm_ymm_ymmm256, out, out, own_bits));
    }

    pub fn store(&mut self, place: Place, register: usize) {
        let register = self.vector(register);
        let memory = self.memory(place);
        match (place, self.width) {
            (Place::Mask(_), Width::Avx2) => {
                self.put(Instruction::with2(Code::VEX_Vmovmskps_r32_ymm, Register::EAX, register));
                self.put(Instruction::with2(Code::Mov_rm8_r8, memory, Register::AL));
            }
            (Place::Mask(_), Width::Avx512) => {
                self.put(Instruction::with2(Code::EVEX_Vpmovd2m_kr_zmm, Register::K1, register));
                self.put(Instruction::with2(Code::VEX_Kmovw_m16_kr, memory, Register::K1));
            }
            _ => {
                let code =
                    self.either(Code::VEX_Vmovups_ymmm256_ymm, Code::EVEX_Vmovups_zmmm512_k1z_zmm);
                self.put(Instruction::with2(code, memory, register));
            }
        }
    }

    /// Its operands are the registers `firsts`, and then `last`.
    pub fn instruction(&mut self, opcode: Opcode, out: usize, firsts: &[usize], last: Operand) {
        if let (&[mask, then], Operand::Register(otherwise)) = (firsts, last) {
            return self.select(out, mask, then, otherwise);
        }
        if opcode == Opcode::Move && last == Operand::Register(out) {
            return;
        }
        let code = codes(opcode)[self.width as usize];
        let out = self.vector(out);
        let compares = matches!(opcode, Opcode::Compare(_) | Opcode::IntEqual | Opcode::IntGreater);
        let to = if compares { self.either(out, Register::K1) } else { out };
        let first = firsts.first().map(|&first| self.vector(first));
        macro_rules! ending_with {
            ($last:expr) => {
                match (first, opcode) {
                    (None, Opcode::Round(way)) => Instruction::with3(code, to, $last, way as i32),
                    (None, _) => Instruction::with2(code, to, $last),
                    (Some(first), Opcode::Compare(by)) => {
                        Instruction::with4(code, to, first, $last, by as i32)
                    }
                    (Some(first), _) => Instruction::with3(code, to, first, $last),
                }
            };
        }
        let instruction = match last {
            Operand::Register(number) => ending_with!(self.vector(number)),
            Operand::Memory(place) => ending_with!(self.memory(place)),
        };
        self.put(instruction);
        if to != out {
            self.put(Instruction::with2(Code::EVEX_Vpmovm2d_zmm_kr, out, to));
        }
    }

    fn select(&mut self, out: usize, mask: usize, then: usize, otherwise: usize) {
        let code = codes(Opcode::Select)[self.width as usize];
        if self.width == Width::Avx2 {
            let [out, mask, then, otherwise] =
                [out, mask, then, otherwise].map(|it| self.vector(it));
            return self.put(Instruction::with4(code, out, otherwise, then, mask));
        }
        // This instruction overwrites its first operand, and takes any table of three bits.
        let (second, third, table) = if out == then {
            (mask, otherwise, 0xe2)
        } else if out == otherwise {
            (mask, then, 0xb8)
        } else {
            self.instruction(Opcode::Move, out, &[], Operand::Register(mask));
            (then, otherwise, 0xca)
        };
        let [out, second, third] = [out, second, third].map(|it| self.vector(it));
        self.put(Instruction::with4(code, out, second, third, table));
    }

    fn memory(&mut self, place: Place) -> MemoryOperand {
        let (base, offset) = match place {
            Place::Row(row) => (ROWS_NOW, usize::from(row) * size_of::<Floats>()),
            Place::Uniform(row) => (ROWS, usize::from(row) * size_of::<Floats>()),
            Place::Mask(mask) => (MASKS_NOW, usize::from(mask) * size_of::<u64>()),
            Place::Channel(channel) => (TEXEL_NOW, usize::from(channel % 4) * size_of::<Floats>()),
            Place::Constant(bits) => {
                let number = self.numbers.entry(bits).or_insert_with(|| {
                    self.constants.push(Constant([bits; _]));
                    self.constants.len() - 1
                });
                (CONSTANTS, *number * size_of::<Constant>())
            }
        };
        MemoryOperand::with_base_displ(base, offset as i64)
    }

    fn vector(&self, number: usize) -> Register {
        self.either(Register::YMM0, Register::ZMM0) + number as u32
    }

    fn either<T>(&self, for_avx2: T, for_avx512: T) -> T {
        if self.width == Width::Avx2 { for_avx2 } else { for_avx512 }
    }

    fn put(&mut self, instruction: Result<Instruction, IcedError>) {
        let length = instruction.and_then(|it| self.encoder.encode(&it, self.length as u64));
        self.length += length.expect("each instruction has operands of its own kinds");
    }
}

/// One for each [`Width`].
#[rustfmt::skip]
fn codes(opcode: Opcode) -> [Code; 2] {
    use Code::*;
    match opcode {
        Opcode::Move => [VEX_Vmovups_ymm_ymmm256, EVEX_Vmovups_zmm_k1z_zmmm512],
        Opcode::Add => [VEX_Vaddps_ymm_ymm_ymmm256, EVEX_Vaddps_zmm_k1z_zmm_zmmm512b32_er],
        Opcode::Subtract => [VEX_Vsubps_ymm_ymm_ymmm256, EVEX_Vsubps_zmm_k1z_zmm_zmmm512b32_er],
        Opcode::Multiply => [VEX_Vmulps_ymm_ymm_ymmm256, EVEX_Vmulps_zmm_k1z_zmm_zmmm512b32_er],
        Opcode::Divide => [VEX_Vdivps_ymm_ymm_ymmm256, EVEX_Vdivps_zmm_k1z_zmm_zmmm512b32_er],
        Opcode::Sqrt => [VEX_Vsqrtps_ymm_ymmm256, EVEX_Vsqrtps_zmm_k1z_zmmm512b32_er],
        Opcode::Min => [VEX_Vminps_ymm_ymm_ymmm256, EVEX_Vminps_zmm_k1z_zmm_zmmm512b32_sae],
        Opcode::Max => [VEX_Vmaxps_ymm_ymm_ymmm256, EVEX_Vmaxps_zmm_k1z_zmm_zmmm512b32_sae],
        Opcode::Round(_) => [VEX_Vroundps_ymm_ymmm256_imm8, EVEX_Vrndscaleps_zmm_k1z_zmmm512b32_imm8_sae],
        Opcode::Truncate => [VEX_Vcvttps2dq_ymm_ymmm256, EVEX_Vcvttps2dq_zmm_k1z_zmmm512b32_sae],
        Opcode::ToFloat => [VEX_Vcvtdq2ps_ymm_ymmm256, EVEX_Vcvtdq2ps_zmm_k1z_zmmm512b32_er],
        Opcode::IntAdd => [VEX_Vpaddd_ymm_ymm_ymmm256, EVEX_Vpaddd_zmm_k1z_zmm_zmmm512b32],
        Opcode::IntSubtract => [VEX_Vpsubd_ymm_ymm_ymmm256, EVEX_Vpsubd_zmm_k1z_zmm_zmmm512b32],
        Opcode::IntMultiply => [VEX_Vpmulld_ymm_ymm_ymmm256, EVEX_Vpmulld_zmm_k1z_zmm_zmmm512b32],
        Opcode::IntMin => [VEX_Vpminsd_ymm_ymm_ymmm256, EVEX_Vpminsd_zmm_k1z_zmm_zmmm512b32],
        Opcode::IntMax => [VEX_Vpmaxsd_ymm_ymm_ymmm256, EVEX_Vpmaxsd_zmm_k1z_zmm_zmmm512b32],
        Opcode::UintMin => [VEX_Vpminud_ymm_ymm_ymmm256, EVEX_Vpminud_zmm_k1z_zmm_zmmm512b32],
        Opcode::UintMax => [VEX_Vpmaxud_ymm_ymm_ymmm256, EVEX_Vpmaxud_zmm_k1z_zmm_zmmm512b32],
        Opcode::And => [VEX_Vpand_ymm_ymm_ymmm256, EVEX_Vpandd_zmm_k1z_zmm_zmmm512b32],
        Opcode::AndNot => [VEX_Vpandn_ymm_ymm_ymmm256, EVEX_Vpandnd_zmm_k1z_zmm_zmmm512b32],
        Opcode::Or => [VEX_Vpor_ymm_ymm_ymmm256, EVEX_Vpord_zmm_k1z_zmm_zmmm512b32],
        Opcode::Xor => [VEX_Vpxor_ymm_ymm_ymmm256, EVEX_Vpxord_zmm_k1z_zmm_zmmm512b32],
        Opcode::ShiftLeft => [VEX_Vpsllvd_ymm_ymm_ymmm256, EVEX_Vpsllvd_zmm_k1z_zmm_zmmm512b32],
        Opcode::IntShiftRight => [VEX_Vpsravd_ymm_ymm_ymmm256, EVEX_Vpsravd_zmm_k1z_zmm_zmmm512b32],
        Opcode::UintShiftRight => [VEX_Vpsrlvd_ymm_ymm_ymmm256, EVEX_Vpsrlvd_zmm_k1z_zmm_zmmm512b32],
        Opcode::Compare(_) => [VEX_Vcmpps_ymm_ymm_ymmm256_imm8, EVEX_Vcmpps_kr_k1_zmm_zmmm512b32_imm8_sae],
        Opcode::IntEqual => [VEX_Vpcmpeqd_ymm_ymm_ymmm256, EVEX_Vpcmpeqd_kr_k1_zmm_zmmm512b32],
        Opcode::IntGreater => [VEX_Vpcmpgtd_ymm_ymm_ymmm256, EVEX_Vpcmpgtd_kr_k1_zmm_zmmm512b32],
        Opcode::Select => [VEX_Vblendvps_ymm_ymm_ymmm256_ymm, EVEX_Vpternlogd_zmm_k1z_zmm_zmmm512b32_imm8],
    }
}
