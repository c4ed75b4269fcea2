//! One running emitter: ageing, moving and bearing its particles.

use fearless_simd::{Level, dispatch, prelude::*};

use super::dice::{Dice, Roll};
use super::launch::{self, Pose};
use super::math::{Glide, first_lanes};
use super::pages::{Lanes, Particles, Pool, load};
use super::schedule::{Queue, Schedule};
use super::view::View;
use crate::effect::Plan;

/// Seconds by which a death may come early, so that rounding never grants an extra frame.
const DEATH_SLACK: f32 = 1e-5;
/// Lanes in the widest vector.
pub(super) const MAX_LANES: usize = 16;

/// What all of a world's emitters share.
pub(super) struct Shared {
    pub level: Level,
    pub view: View,
    pub pool: Pool,
    pub queue: Queue,
    pub spawned: u64,
    pub dropped: u64,
}

pub(super) struct Emitter {
    /// Seconds since it started; negative during its delay.
    pub clock: f64,
    pub particles: Particles,
    schedule: Schedule,
    dice: Dice,
    /// Births so far, dropped ones included. It wraps.
    births: u64,
}

impl Emitter {
    pub fn new(plan: &Plan, seed: u64) -> Self {
        Self {
            clock: -plan.spec.delay,
            particles: Particles::default(),
            schedule: Schedule::new(),
            dice: Dice::new(seed, &plan.name),
            births: 0,
        }
    }

    pub fn has_births_left(&self, plan: &Plan) -> bool {
        self.schedule.done_until < plan.births_end
    }

    /// Follows a change of settings. Only a delay that is still running can change.
    pub fn retime(&mut self, old: &Plan, new: &Plan) {
        if self.clock < 0.0 && self.births == 0 {
            self.clock = (self.clock + old.spec.delay - new.spec.delay).min(0.0);
            self.schedule = Schedule::new();
        }
    }

    /// The time that [`Lanes::born`] is compared with.
    #[inline(always)]
    pub fn now(&self) -> f32 {
        (self.clock - self.clock.floor()) as f32
    }

    /// Advances the clock, moves the particles and removes those that have ended.
    pub fn step(&mut self, plan: &Plan, dt: f64, shared: &mut Shared) {
        if self.particles.len() == 0 {
            self.clock += dt;
        } else {
            dispatch!(shared.level, simd => self.step_particles(simd, plan, dt, shared));
        }
    }

    #[inline(always)]
    fn step_particles<S: Simd>(&mut self, simd: S, plan: &Plan, dt: f64, shared: &mut Shared) {
        let seconds_passed = ((self.clock + dt).floor() - self.clock.floor()) as f32;
        self.clock += dt;
        let fate = Fate::new(plan, self.now(), &shared.view);
        let glide = fate.glide(simd, S::f32s::splat(simd, dt as f32));

        self.particles.retain(
            simd,
            &mut shared.pool,
            #[inline(always)]
            |lanes| {
                lanes.born -= seconds_passed;
                glide.apply(&mut lanes.position, &mut lanes.velocity);
                fate.survives(simd, lanes)
            },
        );
    }

    /// Bears the particles due since the last call, as far as there is `room`.
    pub fn emit(&mut self, plan: &Plan, pose: &Pose, room: usize, shared: &mut Shared) {
        dispatch!(shared.level, simd => self.emit_due(simd, plan, pose, room, shared));
    }

    #[inline(always)]
    fn emit_due<S: Simd>(
        &mut self,
        simd: S,
        plan: &Plan,
        pose: &Pose,
        room: usize,
        shared: &mut Shared,
    ) {
        let Shared { queue, pool, view, .. } = shared;
        // A birth that has already died takes no place, so more are tried than there is room for.
        // The bound is what keeps a huge rate no dearer than the cap.
        let attempts = if room == 0 { 0 } else { room.saturating_mul(8).saturating_add(4096) };
        let [vx, vy] = pose.velocity.map(f64::from);
        queue.reset(self.clock, plan.spec.lifetime.max, attempts);
        self.schedule.advance(&plan.spec, (vx * vx + vy * vy).sqrt(), queue);
        if queue.due == 0.0 {
            return;
        }

        let fate = Fate::new(plan, self.now(), view);
        let first_index = self.births.wrapping_add(queue.expired as u64);
        let full = self.particles.len() + room;
        let mut ages = [0.0; MAX_LANES];
        let mut born = 0;
        while self.particles.len() < full && born < attempts {
            let count = queue.take_ages(&mut ages[..S::f32s::LEN]);
            if count == 0 {
                break;
            }
            let rolls =
                self.dice.births(simd, first_index.wrapping_add(born as u64), plan.roll_period);
            let age = load(simd, &ages, 0);
            let mut lanes = Lanes {
                position: launch::position(simd, plan, pose, view, rolls, age),
                velocity: launch::velocity(simd, plan, pose, rolls),
                born: -age + fate.now,
                lifetime: rolls.within(Roll::Lifetime, plan.spec.lifetime),
                rolls: rolls.kept(),
            };
            fate.note_birthplace(simd, &mut lanes);
            fate.glide(simd, age).apply(&mut lanes.position, &mut lanes.velocity);
            let keep = fate.survives(simd, &mut lanes) & first_lanes(simd, count);
            self.particles.push(pool, lanes, keep);
            let surplus = self.particles.len().saturating_sub(full);
            self.particles.unpush(surplus);
            born += count - surplus;
        }

        // Births that were over within the step count as having lived, unless the cap was met.
        let due = queue.due as u64;
        let all_born = room > 0 && queue.expired + born as f64 >= queue.due;
        let spawned = if all_born { due } else { born as u64 };
        self.births = self.births.wrapping_add(due);
        shared.spawned = shared.spawned.saturating_add(spawned);
        shared.dropped = shared.dropped.saturating_add(due.saturating_sub(spawned));
    }
}

/// What moves and ends an emitter's particles, old and newborn alike.
struct Fate {
    now: f32,
    gravity: [f32; 2],
    drag: f32,
    /// The view and a margin, where leaving it ends a particle.
    bounds: Option<(View, f32)>,
}

impl Fate {
    #[inline(always)]
    fn new(plan: &Plan, now: f32, view: &View) -> Self {
        let spec = &plan.spec;
        Self {
            now,
            gravity: [spec.gravity.x as f32, spec.gravity.y as f32],
            drag: spec.drag as f32,
            bounds: spec.die_outside_view.then_some((*view, plan.look.max_radius)),
        }
    }

    #[inline(always)]
    fn glide<S: Simd>(&self, simd: S, time: S::f32s) -> Glide<S> {
        Glide::new(simd, self.gravity, self.drag, time)
    }

    /// A particle born in view has been seen, even if it is out again by the end of the step.
    #[inline(always)]
    fn note_birthplace<S: Simd>(&self, simd: S, lanes: &mut Lanes<S>) {
        if let Some((view, margin)) = &self.bounds {
            view.departed(simd, lanes, *margin, self.gravity);
        }
    }

    #[inline(always)]
    fn survives<S: Simd>(&self, simd: S, lanes: &mut Lanes<S>) -> S::mask32s {
        let young = (lanes.born + lanes.lifetime).simd_gt(self.now + DEATH_SLACK);
        match &self.bounds {
            Some((view, margin)) => young & !view.departed(simd, lanes, *margin, self.gravity),
            None => young,
        }
    }
}
