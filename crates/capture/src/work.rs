//! How much a capture may ask for. A few bytes can name years of work.

use goldraster_base::{Result, limits};
use goldraster_driver::journal::{Effect, Part, Step, Touch, within};
use goldraster_driver::model::{Arguments, Buffer, Command, Groups};

/// Counts invocations, and refuses too many. Indirect ones are counted by what their buffers hold now.
pub fn check_invocations<'a>(steps: impl IntoIterator<Item = &'a Step>) -> Result<u64> {
    let mut total = 0_u64;
    let mut add = |count: u64| {
        total = total.saturating_add(count);
        within(total, limits::CAPTURE_INVOCATIONS, "vertices and compute invocations")
    };
    for command in steps.into_iter().flat_map(|step| &step.commands) {
        match command {
            Command::Draw(draw) => match &draw.arguments {
                Arguments::Direct { corners, instances, .. } => {
                    add(product([corners.count, instances.count]))?
                }
                Arguments::Indirect { buffer, count, stride } => {
                    within((*count).into(), limits::DRAWS as u64, "draws in one indirect command")?;
                    for number in 0..u64::from(*count) {
                        add(product(words::<2>(buffer, number * u64::from(*stride)))
                            .max(LEAST_DRAW))?;
                    }
                }
            },
            Command::Dispatch(dispatch) => {
                let counts = match &dispatch.groups {
                    Groups::Direct { count, .. } => *count,
                    Groups::Indirect(buffer) => words(buffer, 0),
                };
                add(product(counts)
                    .saturating_mul(dispatch.pipeline.program().invocations() as u64))?;
            }
            _ => {}
        }
    }
    Ok(total)
}

/// What a draw of an indirect command counts as, so that a frame has no more draws than a scene's.
const LEAST_DRAW: u64 = limits::CAPTURE_INVOCATIONS / limits::DRAWS as u64;

/// Refuses steps that set too many bytes. A shader's stores are among its invocations.
pub fn check_writes(footprints: &[Vec<Touch>]) -> Result<()> {
    let bytes = |Touch { effect, part }: &Touch| match part {
        Part::Bytes(buffer) if *effect == Effect::Overwrite => buffer.size(),
        Part::Texels { image, level, slices, .. } if *effect == Effect::Overwrite => {
            let whole = image.descriptor();
            whole.layer_bytes(whole.format, *level) as u64 * slices.len() as u64
        }
        _ => 0,
    };

    let total = footprints.iter().flatten().map(bytes).fold(0, u64::saturating_add);
    within(total, limits::FRAME_TARGET_BYTES, "bytes to clear and copy")
}

fn product<const N: usize>(counts: [u32; N]) -> u64 {
    counts.into_iter().map(u64::from).fold(1, u64::saturating_mul)
}

/// Zeros if they lie outside, which the executor reports.
fn words<const N: usize>(buffer: &Buffer, offset: u64) -> [u32; N] {
    let mut bytes = [[0; 4]; N];
    _ = buffer.read(offset, bytes.as_flattened_mut());
    bytes.map(u32::from_le_bytes)
}
