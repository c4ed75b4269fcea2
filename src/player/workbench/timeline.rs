//! The clock of the workbench: playing, pausing and seeking.

use std::time::{Duration, Instant};

use emberfx::{Effect, MAX_STEP, SpriteList};

use super::replay::{MAX_SECONDS, RATE, Replay, Setup};
use super::spans;
use crate::showcase::{Extent, widened};

/// The length for an effect that does not end.
const ENDLESS_SECONDS: f64 = 6.0;
/// A seek that takes longer goes on in later frames, so that the window never freezes.
const SEEK_BUDGET: Duration = Duration::from_millis(25);

pub struct Timeline {
    pub setup: Setup,
    pub speed: f64,
    pub loops: bool,
    /// Otherwise each loop has a new seed.
    pub is_seed_locked: bool,
    /// `None` until the artist sets it.
    pub chosen_length: Option<f64>,
    is_playing: bool,
    effect: Option<Effect>,
    /// When its last particle can end.
    effect_end: f64,
    /// The moment that is wanted, in frames.
    frame: f64,
    shown: Replay,
    /// Takes over from `shown` once it has caught up.
    seeking: Option<Replay>,
}

impl Timeline {
    pub fn new(setup: Setup) -> Self {
        Self {
            speed: 1.0,
            loops: true,
            is_seed_locked: true,
            chosen_length: None,
            is_playing: true,
            effect: None,
            effect_end: 0.0,
            frame: 0.0,
            shown: Replay::start(None, &setup),
            seeking: None,
            setup,
        }
    }

    pub fn effect(&self) -> Option<&Effect> {
        self.effect.as_ref()
    }

    pub fn shown(&self) -> &Replay {
        &self.shown
    }

    pub fn time(&self) -> f64 {
        self.frame / RATE
    }

    /// In seconds. A change of settings never moves a paused moment, so it can hold the end out.
    pub fn length(&self) -> f64 {
        let fitted = match self.effect_end {
            f64::INFINITY => ENDLESS_SECONDS,
            end => ((end + 0.1) * 2.0).ceil() / 2.0,
        };
        let length = self.chosen_length.unwrap_or(fitted).min(MAX_SECONDS);
        if self.is_playing { length } else { length.max(self.time()) }
    }

    pub fn is_playing(&self) -> bool {
        self.is_playing
    }

    pub fn is_seeking(&self) -> bool {
        self.seeking.is_some()
    }

    /// Of all that shows on the timeline, or in as much of it as there is time to look at.
    pub fn extent(&self) -> Option<Extent> {
        let (mut replay, mut sprites) =
            (Replay::start(self.effect(), &self.setup), SpriteList::default());
        let (deadline, mut extent) = (Instant::now() + SEEK_BUDGET, None);
        while replay.frame < self.length() * RATE && Instant::now() < deadline {
            replay.step_toward(f64::INFINITY);
            replay.world.write_sprites(&mut sprites);
            extent = widened(extent, &sprites);
        }
        extent
    }

    /// Shows the same moment with a new version of the effect.
    pub fn set_effect(&mut self, effect: Effect) {
        self.setup.moves |= effect.uses_motion() && !self.effect().is_some_and(Effect::uses_motion);
        self.effect_end = spans::of(effect.spec()).iter().map(|it| it.end).fold(0.0, f64::max);
        // Where the replay is slow, this shows most of the change meanwhile.
        self.shown.world.reload(&effect);
        self.effect = Some(effect);
        self.restart();
    }

    pub fn toggle_playing(&mut self) {
        if self.is_playing {
            return self.scrub(self.time());
        }
        if self.time() >= self.length() {
            self.rewind();
        }
        self.is_playing = true;
    }

    /// Pauses at the nearest whole frame.
    pub fn scrub(&mut self, seconds: f64) {
        let frame = (seconds.clamp(0.0, self.length()) * RATE).round();
        // Parts of frames round differently, and a paused moment should have only one look.
        let has_parts = std::mem::take(&mut self.is_playing);
        self.frame = frame;
        if has_parts || frame < self.seeking.as_ref().unwrap_or(&self.shown).frame {
            self.restart();
        }
    }

    pub fn step(&mut self, frames: f64) {
        self.scrub((self.frame.round() + frames) / RATE);
    }

    pub fn rewind(&mut self) {
        self.frame = 0.0;
        self.restart();
    }

    pub fn reroll(&mut self) {
        // Short enough to read, and to type after `--seed`.
        self.setup.seed = rand::random_range(0..1_000_000);
    }

    fn restart(&mut self) {
        self.seeking = Some(Replay::start(self.effect.as_ref(), &self.setup));
    }

    /// `elapsed` is in real seconds.
    pub fn update(&mut self, elapsed: f64) {
        if self.is_playing && self.seeking.is_none() {
            self.frame += elapsed.min(MAX_STEP) * self.speed * RATE;
        }
        if self.is_playing && self.time() >= self.length() {
            match (self.loops, self.is_seed_locked) {
                (false, _) => self.scrub(self.length()),
                (true, true) => self.rewind(),
                (true, false) => {
                    self.reroll();
                    self.rewind();
                }
            }
        }
        if self.seeking.as_ref().unwrap_or(&self.shown).setup != self.setup {
            self.restart();
        }
        let deadline = Instant::now() + SEEK_BUDGET;
        let replay = self.seeking.as_mut().unwrap_or(&mut self.shown);
        while replay.frame < self.frame && Instant::now() < deadline {
            replay.step_toward(self.frame);
        }
        if let Some(arrived) = self.seeking.take_if(|replay| replay.frame >= self.frame) {
            self.shown = arrived;
        }
    }

    /// Whether the next frame can differ from the last without any input.
    pub fn is_moving(&self) -> bool {
        self.is_playing || self.is_behind()
    }

    pub fn is_behind(&self) -> bool {
        self.is_seeking() || self.shown.frame < self.frame
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::built_in;

    fn timeline(effect: &Effect, moves: bool) -> Timeline {
        let controls = Default::default();
        let mut timeline = Timeline::new(Setup { seed: 5, cap: 100_000, moves, controls });
        timeline.set_effect(effect.clone());
        timeline.chosen_length = Some(MAX_SECONDS);
        timeline.settle();
        timeline
    }

    impl Timeline {
        fn settle(&mut self) {
            self.update(0.0);
            while self.is_behind() {
                self.update(0.0);
            }
        }

        fn particles(&mut self) -> Vec<[f32; 3]> {
            self.settle();
            self.shown.world.particles().iter().map(|it| [it.x, it.y, it.size]).collect()
        }
    }

    #[test]
    fn scrubbing_either_way_gives_the_particles_that_playing_does() {
        let effects = built_in::registry();
        for (entry, moves) in effects.entries().flat_map(|it| [(it, false), (it, true)]) {
            let effect = entry.effect().unwrap();
            let [mut played, mut scrubbed] = [(); 2].map(|()| timeline(effect, moves));
            let mut seen = 0;
            for (frames, detour) in [(6, 0.0), (30, 20.0), (90, 0.3)] {
                (0..frames).for_each(|_| played.update(1.0 / 60.0));
                for time in [detour, played.time()] {
                    scrubbed.scrub(time);
                    scrubbed.settle();
                }
                assert!(played.particles() == scrubbed.particles(), "{}", entry.name());
                seen += played.particles().len();
            }
            assert!(seen > 0, "{}", entry.name());
        }
    }

    #[test]
    fn slow_motion_with_uneven_frames_passes_through_the_same_moments() {
        let effects = built_in::registry();
        let [mut played, mut scrubbed] =
            [(); 2].map(|()| timeline(effects.get("dust").unwrap(), true));
        played.speed = 0.25;
        [0.013, 0.007].into_iter().cycle().take(400).for_each(|dt| played.update(dt));
        scrubbed.scrub(1.0);
        let (slow, expected) = (played.particles(), scrubbed.particles());
        assert!(slow.len() == expected.len() && slow.len() > 20);
        let gaps = slow.as_flattened().iter().zip(expected.as_flattened()).map(|(a, b)| a - b);
        assert!(gaps.map(f32::abs).fold(0.0, f32::max) < 0.05);
        played.toggle_playing();
        assert!(played.particles() == expected);
    }

    #[test]
    fn a_change_while_paused_shows_the_same_instant_with_the_new_settings() {
        let shot = |speed: u32| {
            let fields = format!("bursts: [(count: 1)], direction: 0, spread: 0, speed: {speed}");
            Effect::parse("shot", format!("(emitters: [({fields})])")).unwrap()
        };
        let mut timeline = timeline(&shot(100), false);
        timeline.scrub(0.5);
        assert!((timeline.particles()[0][0] - 690.0).abs() < 0.01);
        timeline.set_effect(shot(300));
        timeline.update(1.0);
        assert!((timeline.particles()[0][0] - 790.0).abs() < 0.01 && timeline.time() == 0.5);
    }

    #[test]
    fn the_end_loops_with_the_same_seed_or_a_new_one_or_else_pauses() {
        let effect = Effect::parse("puff", "(emitters: [(bursts: [(count: 9)])])").unwrap();
        let mut timeline = timeline(&effect, false);
        (timeline.chosen_length, timeline.setup.seed) = (None, u64::MAX);
        assert_eq!(timeline.length(), 1.5);
        let lap = |timeline: &mut Timeline| (0..6).for_each(|_| timeline.update(0.25));
        lap(&mut timeline);
        assert_eq!((timeline.time(), timeline.setup.seed), (0.0, u64::MAX));
        timeline.is_seed_locked = false;
        lap(&mut timeline);
        assert_ne!(timeline.setup.seed, u64::MAX);
        timeline.loops = false;
        timeline.settle();
        lap(&mut timeline);
        assert_eq!((timeline.time(), timeline.is_playing()), (1.5, false));
    }
}
