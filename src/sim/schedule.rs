//! When particles are born: bursts, rate and distance, merged into one order of exact times.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::ops::Range;

use crate::effect::spec::{Burst, Emitter};

/// Seconds by which a birth may come early. Sixty frames of 1/60 s do not add up to exactly 1 s,
/// and a birth due at 1 s must not wait for the next frame because of that.
const SLACK: f64 = 1e-6;

/// How far one emitter has got with its births.
pub(super) struct Schedule {
    /// Births up to this time on the emitter's clock are dealt with.
    pub done_until: f64,
    /// Parts of a birth carried forward, for `rate` and for `per_distance`.
    carries: [f64; 2],
}

impl Schedule {
    pub fn new() -> Self {
        Self { done_until: f64::NEG_INFINITY, carries: [0.0; 2] }
    }

    /// Adds the births up to `queue`'s time to it, for an emitter that moved at `speed` px/s.
    #[inline(always)]
    pub fn advance(&mut self, spec: &Emitter, speed: f64, queue: &mut Queue) {
        let now = queue.now;
        let from = std::mem::replace(&mut self.done_until, now);
        for burst in &spec.bursts {
            let (every, per_shot) = (burst.every.unwrap_or(0.0), burst.count.0 as f64);
            let shots = shots_by(burst, from)..shots_by(burst, now);
            queue.add(Beat { start: burst.at, every, per_shot }, shots);
        }

        let (from, until) = (from.max(0.0), now.min(spec.duration.unwrap_or(f64::INFINITY)));
        for (carry, rate) in self.carries.iter_mut().zip([spec.rate, spec.per_distance * speed]) {
            if rate > 0.0 && until > from {
                let due = *carry + rate * (until - from);
                let shots = (due + (SLACK * rate).min(1e-3)).floor().max(0.0);
                let every = rate.recip();
                let start = from + (1.0 - *carry) * every;
                queue.add(Beat { start, every, per_shot: 1.0 }, 0.0..shots);
                *carry = due - shots;
            }
        }
    }
}

/// How often `burst` has fired by `time`.
#[inline(always)]
fn shots_by(burst: &Burst, time: f64) -> f64 {
    match (time + SLACK - burst.at, burst.every) {
        (..0.0, _) => 0.0,
        (_, None) => 1.0,
        (since_first, Some(every)) => ((since_first / every).floor() + 1.0).min(burst.shots()),
    }
}

/// The births of one emitter in one step, earliest first. One queue serves every emitter in turn.
///
/// Counts are `f64` because a legal rate overflows any integer. They are exact up to 2⁵³.
#[derive(Default)]
pub(super) struct Queue {
    runs: BinaryHeap<Run>,
    now: f64,
    max_lifetime: f64,
    limit: usize,
    /// All the births due, queued or not.
    pub due: f64,
    /// Those that are not queued because they are already older than any lifetime.
    pub expired: f64,
}

impl Queue {
    /// Starts on an emitter whose clock reads `now`. Each source queues its latest `limit` births.
    pub fn reset(&mut self, now: f64, max_lifetime: f64, limit: usize) {
        self.runs.clear();
        (self.now, self.max_lifetime, self.limit) = (now, max_lifetime, limit);
        (self.due, self.expired) = (0.0, 0.0);
    }

    #[inline(always)]
    fn add(&mut self, beat: Beat, shots: Range<f64>) {
        if shots.is_empty() {
            return;
        }
        let oldest_alive = self.now - self.max_lifetime;
        let mut first = shots.start;
        if beat.start + first * beat.every < oldest_alive {
            first = ((oldest_alive - beat.start) / beat.every).ceil().clamp(first, shots.end);
        }
        self.due += (shots.end - shots.start) * beat.per_shot;
        self.expired += (first - shots.start) * beat.per_shot;
        let left = (((shots.end - first) * beat.per_shot) as usize).min(self.limit);
        if left > 0 {
            let next = shots.end * beat.per_shot - left as f64;
            let source = self.runs.len();
            self.runs.push(Run { beat, source, next, left, time: beat.time_of(next) });
        }
    }

    /// Takes the next births, writes their ages, and returns how many there were.
    #[inline(always)]
    pub fn take_ages(&mut self, ages: &mut [f32]) -> usize {
        for (taken, age) in ages.iter_mut().enumerate() {
            let Some(mut run) = self.runs.peek_mut() else { return taken };
            *age = ((self.now - run.time) as f32).max(0.0);
            if run.left == 1 {
                PeekMut::pop(run);
            } else {
                run.left -= 1;
                run.next += 1.0;
                run.time = run.beat.time_of(run.next);
            }
        }
        ages.len()
    }
}

/// Evenly spaced shots of births. A rate is a beat with one birth in each shot.
#[derive(Clone, Copy)]
struct Beat {
    start: f64,
    every: f64,
    per_shot: f64,
}

impl Beat {
    #[inline(always)]
    fn time_of(self, birth: f64) -> f64 {
        self.start + (birth / self.per_shot).floor() * self.every
    }
}

/// What is left of one source's births in this step.
struct Run {
    beat: Beat,
    source: usize,
    next: f64,
    left: usize,
    /// When birth `next` happens.
    time: f64,
}

/// Earlier is greater, since the heap gives the greatest first. Times are rounded so that births
/// due at one moment keep the file's order however the frames fall.
impl Ord for Run {
    fn cmp(&self, other: &Self) -> Ordering {
        let moment = |run: &Self| (run.time / SLACK).round();
        moment(other).total_cmp(&moment(self)).then(other.source.cmp(&self.source))
    }
}

impl PartialOrd for Run {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Run {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Run {}
