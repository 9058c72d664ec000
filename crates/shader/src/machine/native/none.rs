//! For the CPUs that have no back end. No operation starts a run, so there is nothing to call.

use goldraster_core::{Device, Floats, Vec4s};

use super::entry::{Entry, Work};
use crate::ir::Instruction;
use crate::ir::meaning::{REGISTERS, Register};

pub fn can_do(_: Work) -> bool {
    false
}

#[derive(Default)]
pub struct Native;

pub enum Functions {}

impl Native {
    pub fn note_uniform(&mut self, _: Instruction, _: Register) {}

    pub fn begin_run(&mut self) -> u32 {
        0
    }

    pub fn push(&mut self, _: Entry) {}

    pub fn on(&self, _: &Device) -> Option<&Functions> {
        None
    }
}

impl Functions {
    pub fn call(&self, _: usize, _: &mut [Floats; REGISTERS], _: &mut [u64; REGISTERS], _: &Vec4s) {
        match *self {}
    }
}
