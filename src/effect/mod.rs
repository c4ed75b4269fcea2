//! What an effect file means.

pub(crate) mod color;
mod curve;
pub(crate) mod look;
mod looping;
pub(crate) mod number;
pub(crate) mod schema;
pub(crate) mod spec;

use std::fmt;
use std::num::NonZeroU32;
use std::sync::Arc;

use look::Look;
use spec::{EffectSpec, Emitter, Shape};

/// A checked effect, ready to play. It never changes, and a clone only copies a pointer.
#[derive(Clone)]
pub struct Effect(Arc<Loaded>);

struct Loaded {
    name: String,
    spec: EffectSpec,
    plans: Vec<Plan>,
}

/// An emitter's settings, with what is worked out from them once.
#[derive(Debug)]
pub(crate) struct Plan {
    pub name: String,
    pub spec: Emitter,
    pub look: Look,
    /// When nothing more can be born, on the emitter's clock.
    pub births_end: f64,
    /// In a looped effect, the number of births after which the rolls repeat.
    pub roll_period: Option<NonZeroU32>,
}

/// How an instance of an effect comes to an end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// It ends by itself.
    OneShot,
    /// It emits whenever it moves, until it is stopped.
    Trail,
    /// It emits until it is stopped.
    Endless,
}

impl Effect {
    /// `spec` must have passed the checks in `source`.
    pub(crate) fn new(name: &str, spec: EffectSpec) -> Self {
        Self::with_roll_periods(name, spec, &[])
    }

    fn with_roll_periods(name: &str, spec: EffectSpec, periods: &[Option<NonZeroU32>]) -> Self {
        let plans = spec.emitters.iter().enumerate().map(|(position, emitter)| Plan {
            name: emitter.name.clone().unwrap_or_else(|| position.to_string()),
            spec: emitter.clone(),
            look: Look::new(emitter),
            births_end: emitter.timed_births_end().max(emitter.trail_end()),
            roll_period: periods.get(position).copied().flatten(),
        });
        let plans = plans.collect();
        Self(Arc::new(Loaded { name: name.to_owned(), spec, plans }))
    }

    /// Its path within its folder, without the extension: `fire`, `ui/coin`.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The settings from its file.
    pub fn spec(&self) -> &EffectSpec {
        &self.0.spec
    }

    /// Whether its instances end by themselves.
    pub fn kind(&self) -> Kind {
        let never = |end: fn(&Emitter) -> f64| {
            self.spec().emitters.iter().any(|emitter| end(emitter).is_infinite())
        };
        if never(Emitter::timed_births_end) {
            Kind::Endless
        } else if never(Emitter::trail_end) {
            Kind::Trail
        } else {
            Kind::OneShot
        }
    }

    /// Whether an emitter fills the view, as weather does, wherever the instance is.
    pub fn uses_view(&self) -> bool {
        let mut emitters = self.spec().emitters.iter();
        emitters.any(|emitter| matches!(emitter.shape, Shape::View | Shape::ViewTop))
    }

    /// Whether an emitter bears particles only as the instance moves.
    pub fn uses_motion(&self) -> bool {
        self.spec().emitters.iter().any(|emitter| emitter.per_distance > 0.0)
    }

    pub(crate) fn plans(&self) -> &[Plan] {
        &self.0.plans
    }
}

impl fmt::Debug for Effect {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Effect").field(&self.name()).finish()
    }
}
