//! Piecewise linear curves, in a form that needs no search and so runs on whole vectors.

use fearless_simd::{Level, dispatch, prelude::*};

/// Keys closer than this make a step.
const STEP_WIDTH: f64 = 1e-6;

/// A first value, plus one ramp for each pair of neighbouring keys that differ.
#[derive(Debug)]
pub(crate) struct Curve {
    first: f32,
    ramps: Vec<Ramp>,
}

#[derive(Debug)]
struct Ramp {
    start: f32,
    per_width: f32,
    rise: f32,
}

impl Curve {
    /// `keys` are `(time, value)` in order of time.
    pub fn new(keys: &[(f64, f64)]) -> Self {
        let ramps = keys.array_windows().filter(|[from, to]| from.1 != to.1).map(|[from, to]| {
            // A step is over by its own time, so that the later key holds there.
            let (start, width) = match to.0 - from.0 {
                width if width < STEP_WIDTH => (to.0 - 2.0 * STEP_WIDTH, STEP_WIDTH),
                width => (from.0, width),
            };
            Ramp {
                start: start as f32,
                per_width: width.recip() as f32,
                rise: (to.1 - from.1) as f32,
            }
        });
        Self { first: keys.first().map_or(1.0, |key| key.1 as f32), ramps: ramps.collect() }
    }

    /// No curve has a negative key, so a result that rounds below 0 is 0.
    #[inline(always)]
    pub fn at<S: Simd>(&self, simd: S, time: S::f32s) -> S::f32s {
        let mut value = S::f32s::splat(simd, self.first);
        for ramp in &self.ramps {
            value += ((time - ramp.start) * ramp.per_width).max(0.0).min(1.0) * ramp.rise;
        }
        value.max(0.0)
    }

    /// The values at `N` even steps from time 0 to time 1. `N` is a multiple of 16.
    pub fn sampled<const N: usize>(&self) -> [f32; N] {
        let mut table = std::array::from_fn(|index| index as f32 / (N - 1) as f32);
        dispatch!(Level::baseline(), simd => self.replace_times(simd, &mut table));
        table
    }

    #[inline(always)]
    fn replace_times<S: Simd>(&self, simd: S, times: &mut [f32]) {
        for times in times.chunks_exact_mut(S::f32s::LEN) {
            self.at(simd, S::f32s::from_slice(simd, times)).store_slice(times);
        }
    }
}
