//! When each emitter is at work, for the timeline's bars. Times are seconds from the play.

use std::ops::Range;

use emberfx::format::{EffectSpec, Emitter, Trigger};

use super::replay::MAX_SECONDS;

/// More marks than this in one bar could not be told apart.
const MAX_MARKS: usize = 600;

pub struct Span {
    /// From the earliest birth to the latest.
    pub births: Range<f64>,
    /// When its last particle can end.
    pub end: f64,
    /// When bursts fire, and when births are steady. A child has neither: they vary by parent.
    pub shots: Vec<f64>,
    pub flows: Vec<Range<f64>>,
}

pub fn of(spec: &EffectSpec) -> Vec<Span> {
    let parents = spec.parents();
    (0..parents.len()).map(|position| span(spec, &parents, position)).collect()
}

fn span(spec: &EffectSpec, parents: &[Option<usize>], position: usize) -> Span {
    let emitter = &spec.emitters[position];
    let own_end = emitter.delay.max + emitter.timed_births_end().max(emitter.trail_end());
    let mut marks = Default::default();
    let births = match parents[position].map(|at| (span(spec, parents, at), &spec.emitters[at])) {
        None => {
            marks = own_marks(emitter);
            emitter.delay.min - emitter.prewarm..own_end - emitter.prewarm
        }
        Some((parent, its)) => {
            let start = parent.births.start + emitter.delay.min;
            match emitter.trigger {
                Trigger::Birth { .. } => start..parent.births.end + own_end,
                Trigger::Alive { .. } => start..parent.end.min(parent.births.end + own_end),
                Trigger::Death { .. } => start + its.lifetime.min.max(0.0)..parent.end + own_end,
                _ => start..parent.end + own_end,
            }
        }
    };
    let life = if emitter.until_stopped { f64::INFINITY } else { emitter.lifetime.max };
    let end = births.end + life + emitter.ribbon.as_ref().map_or(0.0, |ribbon| ribbon.seconds);
    Span { births, end, shots: marks.0, flows: marks.1 }
}

fn own_marks(emitter: &Emitter) -> (Vec<f64>, Vec<Range<f64>>) {
    let (zero, cycle) = (emitter.delay.min - emitter.prewarm, emitter.cycle.unwrap_or(f64::MAX));
    let count = emitter.cycles.map_or(f64::INFINITY, |cycles| cycles.0 as f64);
    let starts = beats(zero, cycle, count, -cycle..MAX_SECONDS);
    let shots = starts.clone().flat_map(|start| {
        emitter.bursts.iter().flat_map(move |burst| {
            let times = burst.times.map_or(f64::INFINITY, |times| times.0 as f64);
            let within = 0.0..MAX_SECONDS.min(start + cycle);
            beats(start + burst.at, burst.every.unwrap_or(f64::MAX), times, within)
        })
    });
    let length = emitter.duration.unwrap_or(cycle).min(cycle);
    let flows =
        starts.filter(|_| emitter.rate + emitter.per_distance > 0.0 || emitter.at_least.0 > 0);
    (shots.take(MAX_MARKS).collect(), flows.map(|start| start..start + length).collect())
}

/// Those of `count` even beats that lie `within`.
fn beats(
    first: f64,
    every: f64,
    count: f64,
    within: Range<f64>,
) -> impl Iterator<Item = f64> + Clone {
    let skipped = ((within.start - first) / every).ceil().max(0.0);
    let numbers = (0..MAX_MARKS).map(move |beat| skipped + beat as f64);
    let times = numbers.take_while(move |&it| it < count).map(move |it| first + it * every);
    times.take_while(move |&time| time < within.end)
}

#[cfg(test)]
#[test]
fn bars_follow_delays_cycles_bursts_and_parents() {
    let text = r#"(emitters: [
        (name: "a", delay: 1, cycle: 2, cycles: 2, rate: 9, duration: 0.5, lifetime: (1, 3),
         bursts: [(count: 1, at: 0.25, every: 1)]),
        (trigger: Death(of: "a"), bursts: [(count: 1)], lifetime: 0.5),
        (prewarm: 100.5, bursts: [(count: 1, every: 20), (count: 1)]),
    ])"#;
    let spans = of(emberfx::Effect::parse("a", text).unwrap().spec());
    assert_eq!(spans[0].shots, [1.25, 2.25, 3.25, 4.25]);
    assert_eq!(spans[0].flows, [1.0..1.5, 3.0..3.5]);
    assert_eq!((spans[1].births.clone(), spans[1].end), (2.0..8.0, 8.5));
    assert_eq!((&spans[2].shots[..], spans[2].end), (&[19.5][..], f64::INFINITY));
}
