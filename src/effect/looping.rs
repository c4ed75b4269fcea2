//! Makes an endless effect repeat exactly, for animations that loop.

use std::num::NonZeroU32;

use super::Effect;
use super::spec::Emitter;

impl Effect {
    /// A copy that, once warm, repeats exactly every `seconds`, so a recording of it loops with no
    /// seam. `distance` is how far the instance travels in that time, on a path that also repeats.
    ///
    /// Each endless source of births is sped up or slowed to the nearest whole number of beats in
    /// a loop, and at least one; the copy's [`Effect::spec`] has the new rates.
    pub fn looped(&self, seconds: f64, distance: f64) -> Self {
        if !(seconds.is_normal() && seconds > 0.0) {
            return self.clone();
        }
        let mut spec = self.spec().clone();
        let periods = spec.emitters.iter_mut().map(|emitter| fit(emitter, seconds, distance));
        let periods: Vec<_> = periods.map(|births| NonZeroU32::new(births as u32)).collect();
        Self::with_roll_periods(self.name(), spec, &periods)
    }
}

/// Returns the births in one loop.
fn fit(emitter: &mut Emitter, seconds: f64, distance: f64) -> f64 {
    let whole = |beats: f64| beats.round().max(1.0);
    let mut births = 0.0;
    for burst in emitter.bursts.iter_mut().filter(|burst| burst.times.is_none()) {
        if let Some(every) = &mut burst.every {
            let shots = whole(seconds / *every);
            *every = seconds / shots;
            births += shots * burst.count.0 as f64;
        }
    }
    for (amount, span) in [(&mut emitter.rate, seconds), (&mut emitter.per_distance, distance)] {
        if emitter.duration.is_none() && (*amount * span).is_normal() && span > 0.0 {
            let beats = whole(*amount * span);
            *amount = beats / span;
            births += beats;
        }
    }
    births
}
