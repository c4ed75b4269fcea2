//! Which moments of an effect are recorded.

use anyhow::ensure;
use emberfx::format::{EffectSpec, Emitter, Trigger};
use emberfx::{Effect, Handle, Kind, Play, SpriteList, View, World, printable};

use super::Settings;
use super::film::Progress;
use super::framing::Framing;
use crate::showcase::{self, LAP, REACH, visible_boxes};

/// The longest animation, warm-up or wait for a still.
pub const MAX_SECONDS: f64 = 600.0;
/// The path is followed in at least this many straight pieces a second, whatever the frame rate.
const PATH_RATE: f64 = 50.0;
/// A loop is at least this long, in seconds, so that its repeats are not obvious.
const SHORTEST_LOOP: f64 = 2.0;
/// Rolls repeat with the loop, so particles that outlive it have copies. It grows to prevent that,
/// and to fit slow rhythms, up to this.
const LONGEST_LOOP: f64 = 10.0;
/// What a lifetime counts as where leaving the view is what ends it.
const CROSSING: f64 = 4.0;
/// Where homing particles go, from the effect's origin.
const TARGET: [f32; 2] = [220.0, -160.0];
/// A change of pace by more than this share is worth telling the user about.
const NOTICEABLE: f64 = 0.05;

/// The effect plays at the world's origin.
pub struct Take {
    effect: Effect,
    aim: f32,
    target: [f32; 2],
    seed: u64,
    cap: usize,
    view: View,
    /// Seconds for each lap of the path, where the effect moves.
    lap: Option<f64>,
    /// A trail has no end of its own, so it is stopped at this time.
    stop_at: Option<f64>,
    /// Frames that pass before the first recorded one.
    lead_in: usize,
    pub fps: f64,
    pub frames: usize,
    pub loops: bool,
}

impl Take {
    pub fn plan(
        effect: &Effect,
        settings: &Settings,
        fps: f64,
        view: Option<&Framing>,
        progress: &mut dyn Progress,
        notes: &mut Vec<String>,
    ) -> anyhow::Result<Self> {
        let lap = (effect.uses_motion() && !settings.stand_still).then_some(LAP);
        let openings = effect.spec().emitters.iter().map(opening_time);
        let take = Self {
            effect: effect.clone(),
            aim: settings.aim,
            target: settings.target.unwrap_or(TARGET),
            seed: settings.seed,
            cap: settings.cap,
            view: view.map(Framing::view).unwrap_or_default(),
            lap,
            stop_at: (effect.kind() == Kind::Trail)
                .then(|| openings.fold(lap.unwrap_or(0.0), f64::max)),
            lead_in: 0,
            fps,
            frames: 1,
            loops: false,
        };
        let frames = settings.duration.map(|seconds| ((seconds * fps).round() as usize).max(1));
        Ok(match (settings.time, effect.kind(), frames) {
            (Some(time), ..) if time > 0.0 => {
                let lead_in = (time * PATH_RATE).ceil();
                Self { lead_in: lead_in as usize, fps: lead_in / time, ..take }
            }
            (Some(_), ..) => take,
            (None, Kind::Endless, _) => take.looped(frames, notes),
            (None, _, Some(frames)) => Self { frames, ..take },
            (None, _, None) => Self { frames: take.frames_to_end(progress)?, ..take },
        })
    }

    /// The world at the first recorded frame.
    pub fn start(&self, progress: &mut dyn Progress) -> anyhow::Result<Playback<'_>> {
        let mut world = World::new(self.cap);
        world.set_view(self.view);
        let handle = world.play_with(
            &self.effect,
            Play::at([0.0, 0.0]).aim(self.aim).seed(self.seed).target(self.target),
        );
        let mut playback = Playback { take: self, world, handle, frame: 0 };
        playback.skip_to(self.lead_in, "warming up", progress)?;
        Ok(playback)
    }

    /// Up to and including the first frame after the last that shows anything.
    fn frames_to_end(&self, progress: &mut dyn Progress) -> anyhow::Result<usize> {
        let (mut playback, limit) = (self.start(progress)?, (MAX_SECONDS * self.fps) as usize);
        playback.skip_to(limit, "measuring", progress)?;
        ensure!(
            playback.is_over(),
            "`{}` lasts more than {MAX_SECONDS} s; say how much of it to render with --duration",
            printable(self.effect.name())
        );
        let (mut sprites, mut shown) = (SpriteList::default(), 0);
        playback = self.start(progress)?;
        while !playback.is_over() && playback.frame < limit {
            playback.world.write_sprites(&mut sprites);
            playback.skip_to(playback.frame + 1, "measuring", progress)?;
            shown = visible_boxes(&sprites).next().map_or(shown, |_| playback.frame);
        }
        Ok(shown + 1)
    }

    fn looped(mut self, frames: Option<usize>, notes: &mut Vec<String>) -> Self {
        let spec = self.effect.spec().clone();
        self.frames = frames.unwrap_or_else(|| self.best_loop(&spec));
        let seconds = self.frames as f64 / self.fps;
        let laps = (seconds / LAP).round().max(1.0);
        self.lap = self.lap.map(|_| seconds / laps);
        let pieces = self.frames * self.pieces_per_frame();
        let lengths = (0..pieces).map(|piece| {
            let [from, to] = [piece, piece + 1].map(|piece| self.position(piece).map(f64::from));
            (to[0] - from[0]).hypot(to[1] - from[1])
        });
        self.effect = self.effect.looped(seconds, lengths.sum());

        let change =
            paces(&spec).zip(paces(self.effect.spec())).map(|(was, now)| (now / was - 1.0).abs());
        if let change @ NOTICEABLE.. = change.fold(0.0, f64::max) {
            let percent = change * 100.0;
            notes.push(format!("to loop in {seconds:.2} s, the pace of an emitter changed by {percent:.0}%; another --duration may fit better"));
        }
        if longest_life(&spec) > 2.0 * seconds {
            notes.push(format!("particles outlive this loop of {seconds:.2} s, so each has copies; a longer --duration hides that"));
        }
        if depends_on_frames(&spec) {
            notes.push(
                "`limit` and `at_least` do not repeat exactly, so the loop may have a seam".into(),
            );
        }
        let settling: Vec<f64> =
            (0..spec.emitters.len()).map(|at| settling_time(self.effect.spec(), at)).collect();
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
        let warm_up = settling.into_iter().fold(0.0, f64::max).min(MAX_SECONDS);
        Self { lead_in: (warm_up / seconds).ceil() as usize * self.frames, loops: true, ..self }
    }

    /// The number of frames that needs the least change of pace.
    fn best_loop(&self, spec: &EffectSpec) -> usize {
        let shortest = longest_life(spec).ceil().max(self.lap.unwrap_or(SHORTEST_LOOP));
        let shortest = paces(spec).map(f64::recip).fold(shortest, f64::max).min(LONGEST_LOOP);
        let misfit = |frames: &usize| {
            let beats = paces(spec).map(|pace| pace * *frames as f64 / self.fps);
            let worst =
                beats.map(|beats| (beats.round().max(1.0) / beats - 1.0).abs()).fold(0.0, f64::max);
            // Within a percent is as good as exact, and then the shortest wins.
            (worst * 100.0) as u64
        };
        let fewest = ((shortest * self.fps).round() as usize).max(1);
        (fewest..=2 * fewest).min_by_key(misfit).unwrap_or(fewest)
    }

    fn pieces_per_frame(&self) -> usize {
        (PATH_RATE / self.fps).ceil() as usize
    }

    fn seconds_per_piece(&self) -> f64 {
        (self.fps * self.pieces_per_frame() as f64).recip()
    }

    /// Where the instance is after this many pieces of the path.
    fn position(&self, piece: usize) -> [f32; 2] {
        self.lap.map_or([0.0; 2], |lap| {
            showcase::path(piece as f64 * self.seconds_per_piece() / lap, REACH)
        })
    }
}

fn depends_on_frames(spec: &EffectSpec) -> bool {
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
fn longest_life(spec: &EffectSpec) -> f64 {
    let endless = spec.emitters.iter().filter(|emitter| emitter.timed_births_end().is_infinite());
    let lives = endless.map(|it| {
        if it.die_outside_view { it.lifetime.max.min(CROSSING) } else { it.lifetime.max }
    });
    lives.fold(0.0, f64::max)
}

/// When the last trace of an emitter's start, and of its ancestors' starts, has gone.
fn settling_time(spec: &EffectSpec, position: usize) -> f64 {
    let emitter = &spec.emitters[position];
    let ribbon = emitter.ribbon.as_ref().map_or(0.0, |ribbon| ribbon.seconds);
    spec.parents()[position].map_or(0.0, |parent| settling_time(spec, parent))
        + opening_time(emitter)
        + emitter.lifetime.max
        + ribbon
}

/// When all of an emitter's births that do not go on for ever are over.
fn opening_time(emitter: &Emitter) -> f64 {
    let bursts = emitter.bursts.iter().map(|burst| {
        burst.at + burst.every.unwrap_or(0.0) * burst.times.map_or(0.0, |times| times.0 as f64)
    });
    let cycles = emitter.cycle.zip(emitter.cycles).map(|(cycle, cycles)| cycle * cycles.0 as f64);
    emitter.delay.max + bursts.chain(cycles).fold(emitter.duration.unwrap_or(0.0), f64::max)
}

pub struct Playback<'a> {
    take: &'a Take,
    pub world: World,
    handle: Handle,
    frame: usize,
}

impl Playback<'_> {
    /// A second at a time, so that a long wait shows and can be cancelled.
    fn skip_to(
        &mut self,
        frame: usize,
        stage: &'static str,
        progress: &mut dyn Progress,
    ) -> anyhow::Result<()> {
        while self.frame < frame && !self.is_over() {
            progress.report(stage, self.frame, frame)?;
            self.skip((frame - self.frame).min(self.take.fps.ceil() as usize));
        }
        Ok(())
    }

    pub fn skip(&mut self, frames: usize) {
        let (take, first) = (self.take, self.frame);
        self.frame += frames;
        if take.lap.is_none() && take.stop_at.is_none() && !depends_on_frames(take.effect.spec()) {
            return self.world.advance(frames as f64 / take.fps);
        }
        for piece in first * take.pieces_per_frame() + 1..=self.frame * take.pieces_per_frame() {
            self.world.move_to(self.handle, take.position(piece));
            self.world.update(take.seconds_per_piece());
            if take.stop_at.is_some_and(|time| piece as f64 * take.seconds_per_piece() >= time) {
                self.world.stop(self.handle);
            }
        }
    }

    fn is_over(&self) -> bool {
        self.world.instance(self.handle).is_none()
    }
}
