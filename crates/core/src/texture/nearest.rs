//! Reading one texel of a mip level for each lane.

use fearless_simd::dispatch;

use super::magnified::Magnified;
use super::texels::{Channels, Texels, as_batch};
use crate::device::Device;

impl Texels {
    /// The texels in columns `x` and rows `y`.
    #[inline(never)]
    pub fn nearest<const N: usize>(
        &self,
        device: &Device,
        x: &[u32; N],
        y: &[u32; N],
        out: &mut Channels<N>,
    ) {
        dispatch!(device.level(), simd => {
            if let (Some(x), Some(y), Some(mut out)) = (as_batch(x), as_batch(y), out.as_batch())
                && let Some(few) = Magnified::around(simd, device, self, [x], [y])
            {
                return few.nearest(x, y, &mut out);
            }
            let places = self.places(x, y);
            self.prefetch_ahead(&places);
            let mut words = [1; N];
            let mut loaded = None;
            for (channel, list) in out.each() {
                let Some(field) = &self.fields[channel] else {
                    *list = [self.format.missing(channel); N];
                    continue;
                };
                if loaded.replace(field.word) != Some(field.word) {
                    self.load(&places, field.word, &mut words);
                }
                field.decode(device, &words, list);
            }
        });
    }
}
