//! Notices what the host writes to mapped memory, by keeping a copy of what a replay would hold.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Weak};

use rangemap::RangeSet;

use crate::model::{Buffer, Memory, Transfer};

/// Memory is compared, and stored, in pieces of this size.
const PIECE: u64 = 64 << 10;

/// By the addresses of their memories.
#[derive(Default)]
pub struct Shadows(HashMap<usize, Shadow>);

struct Shadow {
    memory: Weak<Memory>,
    /// Zeros take no room until they are written.
    bytes: Vec<u8>,
    /// What commands wrote last, and the host did not.
    computed: RangeSet<u64>,
    /// What commands wrote for a buffer that has gone.
    stale: RangeSet<u64>,
}

impl Shadows {
    /// The writes that give a replay what `buffer` holds now.
    pub fn catch_up(&mut self, buffer: &Buffer) -> Vec<Transfer> {
        let shadow = self.of(buffer);
        let pieces =
            || (0..buffer.size()).step_by(PIECE as usize).map(|at| buffer.slice(at, PIECE));
        let mut bytes = Vec::new();
        let mut differs = |piece: Buffer| {
            read(&piece, &mut bytes);
            bytes != *shadow.copy_of(&piece) || shadow.stale.overlaps(&range(&piece))
        };
        let changed: Vec<_> = pieces().map(&mut differs).collect();
        if !changed.contains(&true) {
            return Vec::new();
        }
        let mut writes = Vec::new();
        for (target, has_changed) in pieces().zip(changed) {
            // The host may have written just what a command had left, which another GPU's would not.
            if has_changed || shadow.computed.overlaps(&range(&target)) {
                read(&target, &mut bytes);
                shadow.copy_of(&target).copy_from_slice(&bytes);
                shadow.computed.remove(range(&target));
                shadow.stale.remove(range(&target));
                writes.push(Transfer::UpdateBuffer { target, bytes: bytes.as_slice().into() });
            }
        }
        writes
    }

    /// Notes that a step has written `buffer`, which is not empty.
    pub fn follow(&mut self, buffer: &Buffer) {
        let shadow = self.of(buffer);
        buffer.read(0, shadow.copy_of(buffer)).expect("a buffer has its own size");
        shadow.computed.insert(range(buffer));
        shadow.stale.remove(range(buffer));
    }

    /// Notes that `buffer` is a new one, so that nothing in it comes from earlier commands.
    pub fn renew(&mut self, buffer: &Buffer) {
        let Some(shadow) = self.0.get_mut(&Arc::as_ptr(buffer.memory()).addr()) else { return };
        let own = range(buffer);
        let old = shadow
            .computed
            .overlapping(&own)
            .map(|it| it.start.max(own.start)..it.end.min(own.end));
        shadow.stale.extend(old.filter(|range| !range.is_empty()));
    }

    fn of(&mut self, buffer: &Buffer) -> &mut Shadow {
        let memory = buffer.memory();
        let address = Arc::as_ptr(memory).addr();
        if !self.0.contains_key(&address) {
            self.0.retain(|_, shadow| shadow.memory.strong_count() > 0);
        }
        self.0.entry(address).or_insert_with(|| Shadow {
            memory: Arc::downgrade(memory),
            bytes: vec![0; memory.size() as usize],
            computed: RangeSet::new(),
            stale: RangeSet::new(),
        })
    }
}

impl Shadow {
    fn copy_of(&mut self, buffer: &Buffer) -> &mut [u8] {
        &mut self.bytes[buffer.offset() as usize..][..buffer.size() as usize]
    }
}

fn range(buffer: &Buffer) -> Range<u64> {
    buffer.offset()..buffer.offset() + buffer.size()
}

fn read(buffer: &Buffer, bytes: &mut Vec<u8>) {
    bytes.resize(buffer.size() as usize, 0);
    buffer.read(0, bytes).expect("a buffer has its own size");
}
