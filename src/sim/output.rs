//! What the world hands out: sprites to draw, and particles to inspect.

use fearless_simd::{dispatch, prelude::*};

use super::dice::Kept;
use super::emitter::{Emitter, MAX_LANES};
use super::pages::{DRAWN_COLUMNS, LOOKAHEAD, Lanes};
use super::world::World;
use crate::effect::Plan;
use crate::effect::look::{LIFE_STEPS, Light, Look};
use crate::effect::number::Range;
use crate::sprites::{ColumnsMut, SpriteList};

/// One live particle, for tests and tools. Drawing needs only a [`SpriteList`].
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Particle<'a> {
    /// Its effect's name.
    pub effect: &'a str,
    /// Its emitter's name.
    pub emitter: &'a str,
    /// Pixels rightward.
    pub x: f32,
    /// Pixels downward.
    pub y: f32,
    /// Pixels per second rightward.
    pub vx: f32,
    /// Pixels per second downward.
    pub vy: f32,
    /// Seconds since its birth.
    pub age: f32,
    /// The age at which it ends.
    pub lifetime: f32,
    /// Its diameter as drawn, in pixels.
    pub size: f32,
}

impl World {
    /// Replaces the contents of `list` with one sprite for each particle, in draw order.
    pub fn write_sprites(&self, list: &mut SpriteList) {
        // Stores are a whole vector wide, so the last one runs past the last sprite.
        list.reset(self.stats().alive + MAX_LANES);
        dispatch!(self.shared.level, simd => self.write_batches(simd, list));
    }

    #[inline(always)]
    fn write_batches<S: Simd>(&self, simd: S, list: &mut SpriteList) {
        for instance in &self.instances {
            for (plan, emitter) in instance.parts() {
                let count = emitter.particles.len();
                if count > 0 {
                    let columns = list.append(instance.handle.layer, plan.spec.sprite, count);
                    write_emitter(simd, plan, emitter, columns);
                }
            }
        }
    }

    /// Every particle, in draw order.
    pub fn particles(&self) -> Vec<Particle<'_>> {
        let mut particles = Vec::with_capacity(self.stats().alive);
        for instance in &self.instances {
            for (plan, emitter) in instance.parts() {
                let effect = instance.effect.name();
                dispatch!(self.shared.level, simd => list(simd, effect, plan, emitter, &mut particles));
            }
        }
        particles
    }
}

#[inline(always)]
fn write_emitter<S: Simd>(simd: S, plan: &Plan, emitter: &Emitter, columns: ColumnsMut) {
    let (now, sizes, look) = (emitter.now(), plan.spec.size, &plan.look);
    let (colors, tints) = (&*look.color_over_life, &look.tints[..]);
    let ColumnsMut { x, y, size, color } = columns;
    let mut first = 0;
    let mut upcoming = emitter.particles.pages().skip(LOOKAHEAD);
    for page in emitter.particles.pages() {
        let ahead = upcoming.next();
        for start in page.starts::<S>() {
            if let Some(ahead) = ahead {
                ahead.prefetch(simd, DRAWN_COLUMNS, start);
            }
            let lanes = page.load(simd, start);
            let life = life_fraction(&lanes, now);
            let out = first + start..first + start + S::f32s::LEN;
            lanes.position[0].store_slice(&mut x[out.clone()]);
            lanes.position[1].store_slice(&mut y[out.clone()]);
            drawn_size(simd, sizes, look, &lanes, life).store_slice(&mut size[out.clone()]);

            // The remainder spares a bounds check, and tames the leftovers past a page's end.
            let steps = (life * (LIFE_STEPS - 1) as f32 + 0.5).to_int::<S::i32s>().cast_unsigned();
            let color = &mut color[out];
            for (color, &step) in color.iter_mut().zip(steps.as_slice()) {
                *color = colors[step as usize % LIFE_STEPS];
            }
            if !tints.is_empty() {
                let choices = Kept::<S>(lanes.rolls).tint(tints.len());
                for (color, &choice) in color.iter_mut().zip(choices.as_slice()) {
                    *color = multiply(*color, tints[choice as usize]);
                }
            }
        }
        first += page.len();
    }
}

#[inline(always)]
fn list<'a, S: Simd>(
    simd: S,
    effect: &'a str,
    plan: &'a Plan,
    emitter: &Emitter,
    out: &mut Vec<Particle<'a>>,
) {
    let now = emitter.now();
    for page in emitter.particles.pages() {
        for start in page.starts::<S>() {
            let lanes = page.load(simd, start);
            let size =
                drawn_size(simd, plan.spec.size, &plan.look, &lanes, life_fraction(&lanes, now));
            out.extend((0..S::f32s::LEN.min(page.len() - start)).map(|lane| Particle {
                effect,
                emitter: &plan.name,
                x: lanes.position[0][lane],
                y: lanes.position[1][lane],
                vx: lanes.velocity[0][lane],
                vy: lanes.velocity[1][lane],
                age: now - lanes.born[lane],
                lifetime: lanes.lifetime[lane],
                size: size[lane],
            }));
        }
    }
}

#[inline(always)]
fn life_fraction<S: Simd>(lanes: &Lanes<S>, now: f32) -> S::f32s {
    (-lanes.born + now) / lanes.lifetime
}

#[inline(always)]
fn drawn_size<S: Simd>(
    simd: S,
    sizes: Range,
    look: &Look,
    lanes: &Lanes<S>,
    life: S::f32s,
) -> S::f32s {
    Kept::<S>(lanes.rolls).size(sizes) * look.size_over_life.at(simd, life)
}

/// Rounds up, so that a factor of 1 changes nothing.
#[inline(always)]
fn multiply(a: Light, b: Light) -> Light {
    [0, 1, 2, 3].map(|part| ((u32::from(a[part]) * u32::from(b[part]) + 0xffff) >> 16) as u16)
}
