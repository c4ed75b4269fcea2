//! Makes an endless effect repeat exactly, for animations that loop.

use super::Effect;
use super::number::Range;
use super::plan::{RATE_SLICES, rate_slices};
use super::spec::{Animation, Driven, Emitter, Force, Picture, Trigger};

impl Effect {
    /// A copy that, once warm, repeats exactly every `seconds`, so a recording of it loops with no
    /// seam. `distance` is how far the instance travels in that time, on a path that also repeats.
    ///
    /// Everything that goes on for ever is sped up or slowed to the nearest whole number of beats
    /// in a loop, and at least one; the copy's [`Effect::spec`] has the new values. A held particle
    /// that travels does not come back to its start. Parameters must stay at their defaults.
    /// A time outside 0.001 to 100,000 s changes nothing.
    pub fn looped(&self, seconds: f64, distance: f64) -> Self {
        if !((0.001..=1e5).contains(&seconds) && (0.0..=1e12).contains(&distance)) {
            return self.clone();
        }
        let mut spec = self.spec().clone();
        for (emitter, plan) in spec.emitters.iter_mut().zip(self.plans()) {
            let factors = self.default_factors(plan);
            let [rate, life] = [Driven::Rate, Driven::Lifetime].map(|it| f64::from(factors.of(it)));
            fit_rhythms(emitter, seconds, life, plan.look.texture.frames());
            if emitter.trigger == Trigger::Start {
                fit_births(emitter, seconds, distance, rate);
            }
        }
        let textures: Vec<_> = self.plans().iter().map(|plan| plan.look.texture.clone()).collect();
        Self::new(self.name(), spec, &textures, Some([seconds, distance]))
    }
}

/// The nearest pace to `pace` that gives a whole number of beats over `span`.
fn fitted(pace: f64, span: f64) -> f64 {
    if (pace * span).is_normal() {
        (pace.abs() * span).round().max(1.0).copysign(pace) / span
    } else {
        pace
    }
}

/// Parameters multiply its steady births by `factor`.
fn fit_births(emitter: &mut Emitter, seconds: f64, distance: f64, factor: f64) {
    match emitter.cycle {
        None => {
            let endless = emitter.bursts.iter_mut().filter(|burst| burst.times.is_none());
            for every in endless.filter_map(|burst| burst.every.as_mut()) {
                *every = fitted(every.recip(), seconds).recip();
            }
            if emitter.duration.is_none() {
                emitter.rate = fitted(emitter.rate, seconds * factor);
                emitter.per_distance = fitted(emitter.per_distance, distance * factor);
            }
        }
        Some(cycle) if emitter.cycles.is_none() => {
            // All that happens within the cycle keeps its place there.
            let (was, cycle) = (cycle, fitted(cycle.recip(), seconds).recip());
            let bursts = emitter.bursts.iter_mut();
            let times = bursts.flat_map(|it| [&mut it.at].into_iter().chain(&mut it.every));
            times.chain(&mut emitter.duration).for_each(|time| *time *= cycle / was);
            let active = (emitter.duration.unwrap_or(cycle) / cycle).min(1.0);
            let slices = rate_slices(emitter);
            let in_slice =
                |slice: usize| (active * RATE_SLICES as f64 - slice as f64).clamp(0.0, 1.0);
            let weights = slices
                .iter()
                .enumerate()
                .map(|(slice, &weight)| f64::from(weight) * in_slice(slice));
            let mean =
                if slices.is_empty() { active } else { weights.sum::<f64>() / RATE_SLICES as f64 };
            emitter.cycle = Some(cycle);
            emitter.rate = fitted(emitter.rate, seconds * mean * factor);
            emitter.per_distance = fitted(emitter.per_distance, distance * active * factor);
        }
        Some(_) => {}
    }
}

/// Parameters multiply its lifetime by `life`.
fn fit_rhythms(emitter: &mut Emitter, seconds: f64, life: f64, frames: usize) {
    for force in &mut emitter.forces {
        if let Force::Turbulence(turbulence) = force {
            turbulence.pace = fitted(turbulence.pace, seconds);
        }
    }
    if emitter.until_stopped {
        let middle = emitter.lifetime.at(0.5).max(emitter.lifetime.max / 2.0);
        emitter.lifetime = Range::fixed(fitted(middle.recip(), seconds / life).recip());
        emitter.spin = Range::fixed(fitted(emitter.spin.at(0.5), seconds / 360.0));
        if let Picture::Image(image) = &mut emitter.sprite
            && let Animation::Loop { fps } = &mut image.animation
        {
            *fps = Range::fixed(fitted(fps.at(0.5), seconds / frames as f64));
        }
    }
}
