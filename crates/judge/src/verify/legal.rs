//! The colours that are legal at each pixel, taken by itself.

use goldraster_base::{Error, Result, limits};
use goldraster_core::Device;
use goldraster_core::device::{Feature, GpuModel};
use rayon::prelude::*;

use super::channel::{Channel, Precision};
use super::coverage::{Coverage, Stray};
use super::interval::{Color, Interval, largest};
use super::lines::Lines;
use super::picture::Picture;
use super::replay::Replayer;
use super::shading::Shading;
use super::tolerances::GpuTolerances;
use super::undefined::Undefined;

/// The frame as one GPU draws it with no error.
pub(super) struct Baseline<C> {
    pub gpu: GpuModel,
    pub exact: Picture<C>,
    pub is_multisampled: bool,
}

pub(super) struct Legal<C> {
    pub shading: Shading<C>,
    pub coverage: Coverage<C>,
    pub undefined: Undefined,
    lines: Option<Lines<C>>,
    is_direct3d: bool,
}

impl<C: Channel> Legal<C> {
    pub fn new(
        device: &Device,
        replayer: &mut Replayer<C>,
        Baseline { gpu: base, exact, is_multisampled }: Baseline<C>,
        tolerances: GpuTolerances,
        precision: Precision,
    ) -> Result<Self> {
        let mut shading = Shading::new(device, exact, precision, is_multisampled);
        shading.add(&replayer.draw_group(tolerances.places(base))?);

        // Jumps are found before the errors of values are added, since those come on top of them.
        let mut strays = Vec::new();
        let mut lines = None;
        if !tolerances.is_direct3d
            && let Some(bare) = replayer.draw_without_lines(base)?
        {
            strays = Stray::all_in(&bare, None, &shading);
            lines = Some(Lines::new(&shading.exact, bare));
        }
        for (number, gpu) in (0..).zip(tolerances.coverage(base)) {
            let replay = replayer.draw(gpu)?;
            strays.extend(Stray::all_in(&replay, Some(number), &shading));
            if strays.len() > limits::VERIFY_JUMPS {
                return Err(too_many_jumps());
            }
            lines.iter_mut().for_each(|lines| lines.keep_shown_in(&replay));
        }

        for group in tolerances.values(base) {
            shading.add(&replayer.draw_group(group)?);
        }
        if replayer.has_used(Feature::Anisotropy) {
            shading.add(&replayer.draw_group(GpuTolerances::anisotropies(base))?);
        }
        let resamples = replayer.has_used(Feature::Resampling);
        if resamples {
            shading.add(&replayer.draw_group(tolerances.kernels(base))?);
        }
        // Direct3D's compilers make floats of `mediump`, unless they are asked for less.
        if replayer.has_used(Feature::RelaxedPrecision) && !tolerances.is_direct3d {
            shading.add(&replayer.draw_group(GpuTolerances::halves(base))?);
        }
        shading.widen_unseen();
        let coverage = Coverage::new(strays, &shading, is_multisampled, resamples);
        let mut undefined = Undefined::find(replayer, tolerances, base)?;
        if replayer.has_used(Feature::Atomics) {
            for gpu in GpuTolerances::orders(base) {
                undefined.add_unordered(&replayer.draw(gpu)?, &shading, &coverage);
            }
        }
        Ok(Self { coverage, undefined, shading, lines, is_direct3d: tolerances.is_direct3d })
    }

    /// The colours that the exact frame's primitives may give a pixel.
    #[inline(always)]
    pub fn own(&self, pixel: usize) -> Interval<C> {
        self.loosened(pixel, self.shading.interval(pixel))
    }

    /// The colours that other primitives may give it.
    pub fn others(&self, pixel: usize) -> Option<Interval<C>> {
        self.coverage.at(pixel).map(|jump| self.loosened(pixel, jump.legal))
    }

    #[inline(always)]
    fn loosened(&self, pixel: usize, interval: Interval<C>) -> Interval<C> {
        let undefined = self.undefined.at(pixel);
        let exact = self.shading.exact.colors()[pixel];
        interval.map(|channel, ends| match undefined >> channel & 1 {
            1 => C::ALL,
            _ if self.is_direct3d => ends,
            _ => exact[channel].loosen_specials(ends),
        })
    }

    /// Whether a colour that is outside could be one that the replays happened to miss: it is no
    /// farther out than the tolerance that was found there.
    pub fn is_near_miss(&self, pixel: usize, color: Color<C>) -> bool {
        let jumps = self.coverage.at(pixel).map_or(C::default(), |jump| jump.legal.span());
        let tolerance = largest(self.shading.tolerance_around(pixel)).most(jumps);
        let mut intervals = self.others(pixel).into_iter().chain([self.own(pixel)]);
        intervals.any(|interval| interval.gap(color) <= tolerance)
    }

    /// For each pixel, how many levels `shot` lies outside what is legal.
    pub fn excess(&self, shot: &Picture<C>) -> Vec<u8> {
        let strays = self.shading.strays(shot);
        let outside = |&pixel: &usize| {
            let color = shot.colors()[pixel];
            let jumped = self.others(pixel).map_or(u8::MAX, |others| others.excess(color));
            self.own(pixel).excess(color).min(jumped)
        };
        let levels: Vec<_> = strays.par_iter().map(outside).collect();
        let mut excess = vec![0; shot.grid().count()];
        strays.into_iter().zip(levels).for_each(|(pixel, levels)| excess[pixel] = levels);
        for pixel in self.lines.iter().flat_map(|lines| lines.missing_from(shot)) {
            excess[pixel] = self.own(pixel).excess(shot.colors()[pixel]);
        }
        excess
    }

    /// For each pixel, how many levels its legal colours span.
    pub fn spans(&self) -> Vec<u8> {
        let pixels = (0..self.shading.exact.grid().count()).into_par_iter();
        let mut spans: Vec<_> = pixels.map(|pixel| self.own(pixel).levels()).collect();
        for (jump, _) in self.coverage.jumps() {
            spans[jump.pixel] = jump.legal.join(self.own(jump.pixel)).levels();
        }
        spans
    }
}

fn too_many_jumps() -> Error {
    let most = limits::VERIFY_JUMPS;
    Error::new(format!("the replays have over {most} pixels that jump to another shape's colour"))
        .help("nearly every pixel is on an edge; verify the frame at a smaller size")
}
