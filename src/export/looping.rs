//! How long an endless effect's loop should be, and how long it must run before it repeats.

use emberfx::Effect;
use emberfx::format::{EffectSpec, Emitter, Trigger};

use super::MAX_SECONDS;

/// A loop is at least this long, in seconds, so that its repeats are not obvious.
const SHORTEST_LOOP: f64 = 2.0;
/// Rolls repeat with the loop, so particles that outlive it have copies. It grows to prevent that,
/// and to fit slow rhythms, up to this.
const LONGEST_LOOP: f64 = 10.0;
/// What a lifetime counts as where leaving the view is what ends it.
const CROSSING: f64 = 4.0;
/// A change of pace by more than this share is worth telling the user about.
const NOTICEABLE: f64 = 0.05;

/// The number of frames that needs the least change of pace.
pub fn best_length(effect: &Effect, lap: Option<f64>, fps: f64) -> usize {
    let spec = effect.spec();
    let shortest = longest_life(effect).ceil().max(lap.unwrap_or(SHORTEST_LOOP));
    let shortest = paces(spec).map(f64::recip).fold(shortest, f64::max).min(LONGEST_LOOP);
    let misfit = |frames: &usize| {
        let beats = paces(spec).map(|pace| pace * *frames as f64 / fps);
        let worst =
            beats.map(|beats| (beats.round().max(1.0) / beats - 1.0).abs()).fold(0.0, f64::max);
        // Within a percent is as good as exact, and then the shortest wins.
        (worst * 100.0) as u64
    };
    let fewest = ((shortest * fps).round() as usize).max(1);
    (fewest..=2 * fewest).min_by_key(misfit).unwrap_or(fewest)
}

/// The seconds that `looped`, which was made from `spec` to repeat every `seconds`, takes to
/// settle. What keeps it from looping as it plays goes in `notes`.
pub fn warm_up(spec: &EffectSpec, looped: &Effect, seconds: f64, notes: &mut Vec<String>) -> f64 {
    let change = paces(spec).zip(paces(looped.spec())).map(|(was, now)| (now / was - 1.0).abs());
    if let change @ NOTICEABLE.. = change.fold(0.0, f64::max) {
        let percent = change * 100.0;
        notes.push(format!("to loop in {seconds:.2} s, the pace of an emitter changed by {percent:.0}%; another --duration may fit better"));
    }
    if longest_life(looped) > 2.0 * seconds {
        notes.push(format!("particles outlive this loop of {seconds:.2} s, so each has copies; a longer --duration hides that"));
    }
    if depends_on_frames(spec) {
        notes.push(
            "`limit` and `at_least` do not repeat exactly, so the loop may have a seam".into(),
        );
    }
    let settling: Vec<f64> = (0..spec.emitters.len()).map(|at| settling_time(looped, at)).collect();
    if spec
        .emitters
        .iter()
        .zip(&settling)
        .any(|(it, &time)| time > MAX_SECONDS && !it.die_outside_view)
    {
        notes.push(format!(
            "the effect takes more than {MAX_SECONDS} s to settle, so the loop may have a seam"
        ));
    }
    settling.into_iter().fold(0.0, f64::max).min(MAX_SECONDS)
}

pub fn depends_on_frames(spec: &EffectSpec) -> bool {
    spec.emitters.iter().any(|emitter| emitter.limit.is_some() || emitter.at_least.0 > 0)
}

/// The beats a second of each rhythm that never ends.
fn paces(spec: &EffectSpec) -> impl Iterator<Item = f64> {
    spec.emitters.iter().filter(|emitter| emitter.trigger == Trigger::Start).flat_map(|emitter| {
        let cycle = emitter.cycle.filter(|_| emitter.cycles.is_none());
        let endless =
            emitter.bursts.iter().filter(|burst| burst.times.is_none() && emitter.cycle.is_none());
        let rate = (emitter.rate > 0.0 && emitter.duration.or(emitter.cycle).is_none())
            .then_some(emitter.rate);
        endless.filter_map(|burst| burst.every).chain(cycle).map(f64::recip).chain(rate)
    })
}

/// Of the emitters that keep bearing particles.
fn longest_life(effect: &Effect) -> f64 {
    let emitters = effect.spec().emitters.iter().zip(effect.longest_lives());
    let endless = emitters.filter(|(emitter, _)| emitter.timed_births_end().is_infinite());
    let lives =
        endless.map(|(it, life)| if it.die_outside_view { life.min(CROSSING) } else { life });
    lives.fold(0.0, f64::max)
}

/// When the last trace of an emitter's start, and of its ancestors' starts, has gone.
fn settling_time(effect: &Effect, position: usize) -> f64 {
    let emitter = &effect.spec().emitters[position];
    let ribbon = emitter.ribbon.as_ref().map_or(0.0, |ribbon| ribbon.seconds);
    effect.spec().parents()[position].map_or(0.0, |parent| settling_time(effect, parent))
        + opening_time(emitter)
        + effect.longest_lives().nth(position).unwrap_or(0.0)
        + ribbon
}

/// When all of an emitter's births that do not go on for ever are over.
pub fn opening_time(emitter: &Emitter) -> f64 {
    let bursts = emitter.bursts.iter().map(|burst| {
        burst.at + burst.every.unwrap_or(0.0) * burst.times.map_or(0.0, |times| times.0 as f64)
    });
    let cycles = emitter.cycle.zip(emitter.cycles).map(|(cycle, cycles)| cycle * cycles.0 as f64);
    emitter.delay.max + bursts.chain(cycles).fold(emitter.duration.unwrap_or(0.0), f64::max)
}
