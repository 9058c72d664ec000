//! Encoded functions, in memory that may run and is never written again.

use goldraster_core::{Floats, Vec4s};
use memmap2::{Mmap, MmapMut};

use super::encode::{Constant, Encoded};
use crate::ir::meaning::REGISTERS;

type Function = unsafe extern "sysv64" fn(*mut Floats, *mut u64, *const Constant, *const Vec4s);

pub struct Functions {
    memory: Mmap,
    starts: Vec<usize>,
    constants: Vec<Constant>,
}

impl Functions {
    /// They must be for an instruction set of this CPU's. `None` if the system refuses.
    pub(super) fn new(Encoded { bytes, starts, constants }: Encoded) -> Option<Self> {
        let mut memory = MmapMut::map_anon(bytes.len()).ok()?;
        memory.copy_from_slice(&bytes);
        Some(Self { memory: memory.make_exec().ok()?, starts, constants })
    }

    /// Does one run.
    #[inline(always)]
    #[expect(unsafe_code, reason = "arithmetic takes the interpreter three times as long")]
    pub fn call(
        &self,
        run: usize,
        rows: &mut [Floats; REGISTERS],
        masks: &mut [u64; REGISTERS],
        texel: &Vec4s,
    ) {
        let start = self.memory[self.starts[run]..].as_ptr();
        // SAFETY: a function of this type starts there. Its only addresses are those of its constants,
        // the texel, and rows and masks by a 16-bit number. No shader's data moves them.
        unsafe {
            let function = std::mem::transmute::<*const u8, Function>(start);
            function(rows.as_mut_ptr(), masks.as_mut_ptr(), self.constants.as_ptr(), texel);
        }
    }
}
