//! Every playing effect, under one cap.

use std::fmt;

use fearless_simd::Level;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::budget::{Budget, LOWEST_FIRST};
use super::emitter::{Emitter, Shared};
use super::instance::{Handle, Instance, Play};
use super::view::View;
use crate::effect::Effect;
use crate::effect::schema::Bounds;

/// The longest step, in seconds, that one [`World::update`] takes.
pub const MAX_STEP: f64 = 0.25;
/// A shorter step counts as none: dividing a move by it could overflow.
const MIN_STEP: f64 = 1e-9;

/// Counts of particles since the world was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Alive now.
    pub alive: usize,
    /// The most alive at once.
    pub peak: usize,
    /// Born, not counting the dropped.
    pub spawned: u64,
    /// Due but not born, for lack of room.
    pub dropped: u64,
    /// Ended early, to make room for a higher priority.
    pub evicted: u64,
}

/// Plays effects and steps their particles.
///
/// A position that is not finite, or is more than 10⁹ px from the origin, is ignored; so is any
/// call with the handle of an instance that has ended.
pub struct World {
    /// Sorted by handle, which is draw order.
    pub(super) instances: Vec<Instance>,
    pub(super) shared: Shared,
    budget: Budget,
    /// The emptied lists of finished instances, so that playing need not allocate.
    spare_lists: Vec<Vec<Emitter>>,
    seeds: Xoshiro256PlusPlus,
    plays: u64,
    peak: usize,
    evicted: u64,
}

impl World {
    /// A world for at most `cap` particles. Memory is taken as they appear.
    pub fn new(cap: usize) -> Self {
        Self::seeded(cap, rand::random())
    }

    /// Like [`World::new`], but plays that give no seed get theirs from `seed`, repeatably.
    pub fn seeded(cap: usize, seed: u64) -> Self {
        Self {
            instances: Vec::new(),
            shared: Shared {
                level: Level::new(),
                view: View::default(),
                pool: Default::default(),
                queue: Default::default(),
                spawned: 0,
                dropped: 0,
            },
            budget: Budget { cap, used: [0; 3] },
            spare_lists: Vec::new(),
            seeds: Xoshiro256PlusPlus::seed_from_u64(seed),
            plays: 0,
            peak: 0,
            evicted: 0,
        }
    }

    /// Starts `effect` at `position`. What is due at its first moment is there at once.
    ///
    /// A one-shot ends by itself. An endless effect or a trail runs until [`World::stop`].
    pub fn play(&mut self, effect: &Effect, position: impl Into<[f32; 2]>) -> Handle {
        self.play_with(effect, Play::at(position))
    }

    /// Like [`World::play`], with an aim, a seed or a layer.
    pub fn play_with(&mut self, effect: &Effect, play: Play) -> Handle {
        self.plays += 1;
        let handle = Handle { layer: play.layer, serial: self.plays };
        if !is_usable(play.position) {
            return handle;
        }
        let seed = play.seed.unwrap_or_else(|| self.seeds.next_u64());
        let list = self.spare_lists.pop().unwrap_or_default();
        let mut instance = Instance::new(handle, effect, &play, seed, list);
        let priority = instance.priority();
        instance.start(play.prewarm, self.budget.room_for(priority), &mut self.shared);
        *self.budget.used_by(priority) += instance.alive();
        let place = self.instances.partition_point(|other| other.handle < handle);
        self.instances.insert(place, instance);
        self.settle();
        handle
    }

    /// Advances by `dt` seconds. Above [`MAX_STEP`] counts as that; negative or NaN counts as 0.
    pub fn update(&mut self, dt: impl Into<f64>) {
        let dt: f64 = dt.into();
        if dt >= MIN_STEP {
            self.step(dt.min(MAX_STEP));
        }
        let finished = self.instances.extract_if(.., |instance| instance.is_over());
        self.spare_lists.extend(finished.map(|mut instance| {
            instance.kill(&mut self.shared);
            instance.emitters
        }));
    }

    /// Advances by all of `seconds`, in as many updates as that takes. It is for seeking and for
    /// tools; a game's frames belong to [`World::update`]. A time that is not finite counts as 0.
    pub fn advance(&mut self, seconds: f64) {
        let steps = if seconds.is_finite() { (seconds / MAX_STEP).ceil() } else { 0.0 };
        (0..steps as u64).for_each(|_| self.update(seconds / steps));
    }

    fn step(&mut self, dt: f64) {
        // All deaths come before any birth, so that every freed place can be used.
        let mut is_playing = [false; 3];
        self.budget.used = [0; 3];
        for instance in &mut self.instances {
            instance.step(dt, &mut self.shared);
            *self.budget.used_by(instance.priority()) += instance.alive();
            is_playing[instance.priority() as usize] = true;
        }
        for priority in LOWEST_FIRST.into_iter().rev().filter(|&level| is_playing[level as usize]) {
            let emitting = |it: &&mut Instance| !it.stopped && it.priority() == priority;
            for instance in self.instances.iter_mut().filter(emitting) {
                let born = instance.emit(self.budget.room_for(priority), &mut self.shared);
                *self.budget.used_by(priority) += born;
            }
        }
        self.settle();
    }

    /// Takes back the places that births were promised from lower priorities.
    fn settle(&mut self) {
        for priority in LOWEST_FIRST {
            let mut victims = self.instances.iter_mut().filter(|it| it.priority() == priority);
            while let owed @ 1.. = self.budget.owed_by(priority)
                && let Some(victim) = victims.next()
            {
                let evicted = victim.evict(owed, &mut self.shared);
                *self.budget.used_by(priority) -= evicted;
                self.evicted += evicted as u64;
            }
        }
        self.peak = self.peak.max(self.budget.alive());
    }

    /// Moves an instance in a straight line during the next update, with births spread along it.
    pub fn move_to(&mut self, handle: Handle, position: impl Into<[f32; 2]>) {
        let position = position.into();
        if let Some(instance) = self.instance_mut(handle).filter(|_| is_usable(position)) {
            instance.destination = position;
        }
    }

    /// Puts an instance somewhere else at once. Nothing is born on the way.
    pub fn teleport(&mut self, handle: Handle, position: impl Into<[f32; 2]>) {
        let position = position.into();
        if let Some(instance) = self.instance_mut(handle).filter(|_| is_usable(position)) {
            instance.teleport(position);
        }
    }

    /// Turns the shapes and directions of an instance's later births. To aim the particles that
    /// appear on playing, use [`Play::aim`].
    pub fn aim(&mut self, handle: Handle, degrees: f32) {
        if let Some(instance) = self.instance_mut(handle) {
            instance.aim(degrees);
        }
    }

    /// Ends an instance's births. Its particles live out their lives.
    pub fn stop(&mut self, handle: Handle) {
        if let Some(instance) = self.instance_mut(handle) {
            instance.stopped = true;
        }
    }

    /// Removes an instance and its particles at once.
    pub fn kill(&mut self, handle: Handle) {
        if let Some(index) = self.index_of(handle) {
            self.kill_at(index);
        }
    }

    /// Kills every instance.
    pub fn clear(&mut self) {
        (0..self.instances.len()).for_each(|index| self.kill_at(index));
    }

    /// The next update removes what is left, with the others that have finished.
    fn kill_at(&mut self, index: usize) {
        let instance = &mut self.instances[index];
        *self.budget.used_by(instance.priority()) -= instance.alive();
        instance.kill(&mut self.shared);
    }

    /// Gives `effect`'s settings to every running instance of the effect of that name.
    ///
    /// Live particles keep their position, velocity, age and rolls. Emitters match by name: a
    /// removed one's particles vanish, an added one starts now, and past bursts do not fire again.
    pub fn reload(&mut self, effect: &Effect) {
        let priority = effect.spec().priority;
        let is_stale = |it: &&mut Instance| it.effect.name() == effect.name() && !it.is_over();
        for instance in self.instances.iter_mut().filter(is_stale) {
            *self.budget.used_by(instance.priority()) -= instance.alive();
            let room = self.budget.room_for(priority).saturating_sub(instance.alive());
            instance.reload(effect, room, &mut self.shared);
            *self.budget.used_by(priority) += instance.alive();
        }
        self.settle();
    }

    /// Says what the host shows. It is 1280×720 from (0, 0) until set.
    pub fn set_view(&mut self, view: View) {
        if is_usable(view.origin) && is_usable(view.size) {
            self.shared.view = View { size: view.size.map(|side| side.max(0.0)), ..view };
        }
    }

    /// What the host last said that it shows.
    pub fn view(&self) -> View {
        self.shared.view
    }

    /// The most particles that can be alive.
    pub fn cap(&self) -> usize {
        self.budget.cap
    }

    /// Counts of particles.
    pub fn stats(&self) -> Stats {
        let Shared { spawned, dropped, .. } = self.shared;
        Stats {
            alive: self.budget.alive(),
            peak: self.peak,
            spawned,
            dropped,
            evicted: self.evicted,
        }
    }

    /// The instance, while it is emitting or has particles left.
    pub fn instance(&self, handle: Handle) -> Option<&Instance> {
        Some(&self.instances[self.index_of(handle)?]).filter(|instance| !instance.is_over())
    }

    /// Every instance that is emitting or has particles left, in draw order.
    pub fn instances(&self) -> impl Iterator<Item = &Instance> {
        self.instances.iter().filter(|instance| !instance.is_over())
    }

    fn instance_mut(&mut self, handle: Handle) -> Option<&mut Instance> {
        self.index_of(handle).map(|index| &mut self.instances[index])
    }

    fn index_of(&self, handle: Handle) -> Option<usize> {
        self.instances.binary_search_by_key(&handle, |instance| instance.handle).ok()
    }
}

impl fmt::Debug for World {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = formatter.debug_struct("World");
        fields.field("cap", &self.cap()).field("stats", &self.stats()).finish_non_exhaustive()
    }
}

fn is_usable(point: [f32; 2]) -> bool {
    point.iter().all(|part| f64::from(part.abs()) <= Bounds::LARGE)
}
