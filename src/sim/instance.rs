//! One playing copy of an effect.

use std::f32::consts::TAU;

use super::emitter::{Emitter, Shared};
use super::launch::{Pose, turns};
use crate::effect::spec::Priority;
use crate::effect::{Effect, Plan};

/// Prewarm is one exact step, but leaving the view has to be noticed on the way.
const PREWARM_VIEW_CHECKS: u32 = 64;

/// Names one instance in its [`World`](super::World). No handle is ever used twice, so one whose
/// instance has ended is harmless. Handles sort in draw order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Handle {
    pub(super) layer: i32,
    pub(super) serial: u64,
}

/// How to start an instance, for [`World::play_with`](super::World::play_with).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Play {
    pub(super) position: [f32; 2],
    pub(super) aim: f32,
    pub(super) seed: Option<u64>,
    pub(super) layer: i32,
    pub(super) prewarm: bool,
}

impl Play {
    /// At `position`, aimed at 0°, on layer 0, with a new seed.
    pub fn at(position: impl Into<[f32; 2]>) -> Self {
        Self { position: position.into(), aim: 0.0, seed: None, layer: 0, prewarm: true }
    }

    /// Turns shapes and directions by `degrees`, clockwise on screen.
    pub fn aim(self, degrees: f32) -> Self {
        Self { aim: degrees, ..self }
    }

    /// The same seed gives the same particles.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Higher layers are drawn later.
    pub fn layer(self, layer: i32) -> Self {
        Self { layer, ..self }
    }

    /// Ignores `prewarm`, so that this instance can take over from a stopped one with no seam.
    pub fn without_prewarm(self) -> Self {
        Self { prewarm: false, ..self }
    }
}

/// One playing copy of an effect. Its [`World`](super::World) changes it; this is for looking.
pub struct Instance {
    pub(super) handle: Handle,
    pub(super) effect: Effect,
    /// One for each of the effect's plans, or none once killed.
    pub(super) emitters: Vec<Emitter>,
    pub(super) stopped: bool,
    /// Where it is to be at the end of the next step.
    pub(super) destination: [f32; 2],
    pose: Pose,
    seed: u64,
}

impl Instance {
    /// Its handle.
    pub fn handle(&self) -> Handle {
        self.handle
    }

    /// The version of the effect that it is playing.
    pub fn effect(&self) -> &Effect {
        &self.effect
    }

    /// Where it was last put.
    pub fn position(&self) -> [f32; 2] {
        self.destination
    }

    /// Its live particles.
    pub fn alive(&self) -> usize {
        self.emitters.iter().map(|emitter| emitter.particles.len()).sum()
    }

    /// Whether more particles may yet be born.
    pub fn is_emitting(&self) -> bool {
        !self.stopped && self.parts().any(|(plan, emitter)| emitter.has_births_left(plan))
    }

    /// `emitters` is an empty list whose room is to be reused.
    pub(super) fn new(
        handle: Handle,
        effect: &Effect,
        play: &Play,
        seed: u64,
        emitters: Vec<Emitter>,
    ) -> Self {
        let pose = Pose { position: play.position, velocity: [0.0; 2], aim: 0.0, heading: None };
        let effect = effect.clone();
        let mut instance = Self {
            handle,
            effect,
            emitters,
            stopped: false,
            destination: play.position,
            pose,
            seed,
        };
        instance.aim(play.aim);
        instance
    }

    pub(super) fn priority(&self) -> Priority {
        self.effect.spec().priority
    }

    pub(super) fn is_over(&self) -> bool {
        !self.is_emitting() && self.alive() == 0
    }

    pub(super) fn parts(&self) -> impl Iterator<Item = (&Plan, &Emitter)> {
        self.effect.plans().iter().zip(&self.emitters)
    }

    pub(super) fn aim(&mut self, degrees: f32) {
        if degrees.is_finite() {
            self.pose.aim = turns(degrees.into());
        }
    }

    pub(super) fn teleport(&mut self, position: [f32; 2]) {
        (self.pose.position, self.destination) = (position, position);
    }

    pub(super) fn start(&mut self, prewarm: bool, mut room: usize, shared: &mut Shared) {
        for plan in self.effect.plans() {
            let emitter = start_emitter(plan, self.seed, &self.pose, prewarm, room, shared);
            room -= emitter.particles.len();
            self.emitters.push(emitter);
        }
    }

    pub(super) fn step(&mut self, dt: f64, shared: &mut Shared) {
        let [dx, dy] = [0, 1].map(|axis| self.destination[axis] - self.pose.position[axis]);
        self.pose.position = self.destination;
        self.pose.velocity = [0.0; 2];
        if [dx, dy] != [0.0; 2] {
            self.pose.velocity = [dx, dy].map(|way| (f64::from(way) / dt) as f32);
            self.pose.heading = Some(dy.atan2(dx) / TAU);
        }
        for (plan, emitter) in self.effect.plans().iter().zip(&mut self.emitters) {
            emitter.step(plan, dt, shared);
        }
    }

    /// Returns how many places the step's births took, out of `room`.
    pub(super) fn emit(&mut self, room: usize, shared: &mut Shared) -> usize {
        let mut taken = 0;
        for (plan, emitter) in self.effect.plans().iter().zip(&mut self.emitters) {
            let before = emitter.particles.len();
            emitter.emit(plan, &self.pose, room - taken, shared);
            taken += emitter.particles.len() - before;
        }
        taken
    }

    /// Gives up at most `count` places, and returns how many.
    pub(super) fn evict(&mut self, count: usize, shared: &mut Shared) -> usize {
        self.emitters.iter_mut().fold(0, |evicted, emitter| {
            evicted + emitter.particles.remove_oldest(&mut shared.pool, count - evicted)
        })
    }

    pub(super) fn kill(&mut self, shared: &mut Shared) {
        self.stopped = true;
        self.emitters.drain(..).for_each(|mut emitter| emitter.particles.clear(&mut shared.pool));
    }

    /// Switches to `effect`, matching emitters by name. Added ones start now, within `room`.
    pub(super) fn reload(&mut self, effect: &Effect, mut room: usize, shared: &mut Shared) {
        let old_effect = std::mem::replace(&mut self.effect, effect.clone());
        let mut old: Vec<_> = old_effect.plans().iter().zip(self.emitters.drain(..)).collect();
        let is_kept = |old: &Plan| effect.plans().iter().any(|plan| plan.name == old.name);
        for (_, mut removed) in old.extract_if(.., |(plan, _)| !is_kept(plan)) {
            room += removed.particles.len();
            removed.particles.clear(&mut shared.pool);
        }
        let at_rest = Pose { velocity: [0.0; 2], ..self.pose };
        for plan in effect.plans() {
            let emitter = match old.iter().position(|(old, _)| old.name == plan.name) {
                Some(index) => {
                    let (old_plan, mut emitter) = old.swap_remove(index);
                    emitter.retime(old_plan, plan);
                    emitter
                }
                None if self.stopped => Emitter::new(plan, self.seed),
                None => {
                    let emitter = start_emitter(plan, self.seed, &at_rest, true, room, shared);
                    room -= emitter.particles.len();
                    emitter
                }
            };
            self.emitters.push(emitter);
        }
    }
}

/// An emitter that has borne whatever is due at its first moment, so that it shows at once.
fn start_emitter(
    plan: &Plan,
    seed: u64,
    pose: &Pose,
    prewarm: bool,
    room: usize,
    shared: &mut Shared,
) -> Emitter {
    let mut emitter = Emitter::new(plan, seed);
    let seconds = if prewarm { plan.spec.prewarm } else { 0.0 };
    let steps = if plan.spec.die_outside_view && seconds > 0.0 { PREWARM_VIEW_CHECKS } else { 1 };
    let lived = seconds.min(plan.spec.lifetime.max);
    emitter.step(plan, seconds - lived, shared);
    for _ in 0..steps {
        emitter.step(plan, lived / f64::from(steps), shared);
        emitter.emit(plan, pose, room - emitter.particles.len(), shared);
    }
    emitter
}
