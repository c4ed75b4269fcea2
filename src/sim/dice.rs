//! Random rolls as a pure function of (instance seed, emitter name, birth index).
//!
//! With no shared stream, rolls do not depend on frames or on other emitters, and a whole vector
//! of births rolls at once.

use std::num::NonZeroU32;

use fearless_simd::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::math::lane_numbers;
use crate::effect::number::Range;

/// What a roll decides. Each has its own number, so editing one field rerolls no other.
#[derive(Clone, Copy)]
pub(super) enum Roll {
    Lifetime = 1,
    Speed,
    Direction,
    ShapeAlong,
    ShapeAcross,
    Kept,
}

/// One emitter's source of rolls.
#[derive(Clone, Copy)]
pub(super) struct Dice([u32; 2]);

impl Dice {
    pub fn new(seed: u64, emitter_name: &str) -> Self {
        let scramble = |state: u64| Xoshiro256PlusPlus::seed_from_u64(state).next_u64();
        let words = emitter_name.as_bytes().chunks(8);
        let words =
            words.map(|word| word.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)));
        let state = words.fold(scramble(seed), |state, word| scramble(state ^ word));
        Self([state as u32, (state >> 32) as u32])
    }

    /// The rolls of consecutive births, one in each lane. They repeat every `period` births.
    #[inline(always)]
    pub fn births<S: Simd>(self, simd: S, first: u64, period: Option<NonZeroU32>) -> Rolls<S> {
        let indices = match period.map(|period| u64::from(period.get())) {
            Some(period) => {
                S::u32s::from_fn(simd, |lane| ((first % period + lane as u64) % period) as u32)
            }
            None => lane_numbers(simd) + first as u32,
        };
        Rolls(mix::<S>(mix::<S>(indices ^ self.0[0]) + self.0[1]))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Rolls<S: Simd>(S::u32s);

impl<S: Simd> Rolls<S> {
    #[inline(always)]
    fn bits(self, roll: Roll) -> S::u32s {
        // 2³² over the golden ratio: its multiples lie far apart.
        mix::<S>(self.0 + (roll as u32).wrapping_mul(0x9e37_79b9))
    }

    /// Even from 0 up to 1.
    #[inline(always)]
    pub fn fraction(self, roll: Roll) -> S::f32s {
        (self.bits(roll) >> 8).cast_signed().to_float::<S::f32s>() * (1.0 / (1 << 24) as f32)
    }

    #[inline(always)]
    pub fn within(self, roll: Roll, range: Range) -> S::f32s {
        along::<S>(range, self.fraction(roll))
    }

    #[inline(always)]
    pub fn kept(self) -> S::u32s {
        self.bits(Roll::Kept) & !Kept::<S>::SEEN
    }
}

#[inline(always)]
fn along<S: Simd>(range: Range, fraction: S::f32s) -> S::f32s {
    fraction * (range.max - range.min) as f32 + range.min as f32
}

/// The word that a particle keeps for life: 16 bits roll its size, 15 its colour, and the last
/// says whether it has been in view. Keeping rolls and not results lets a reload restyle it.
#[derive(Clone, Copy)]
pub(super) struct Kept<S: Simd>(pub S::u32s);

impl<S: Simd> Kept<S> {
    pub const SEEN: u32 = 1;

    #[inline(always)]
    pub fn size(self, range: Range) -> S::f32s {
        along::<S>(range, (self.0 >> 16).cast_signed().to_float::<S::f32s>() * (1.0 / 65535.0))
    }

    /// An index into a list of `len` colours.
    #[inline(always)]
    pub fn tint(self, len: usize) -> S::u32s {
        (((self.0 >> 1) & 0x7fff) * len as u32) >> 15
    }
}

/// A one-to-one hash, with the constants of Chris Wellons's `lowbias32`.
#[inline(always)]
fn mix<S: Simd>(mut bits: S::u32s) -> S::u32s {
    bits = (bits ^ (bits >> 16)) * 0x7feb_352d;
    bits = (bits ^ (bits >> 15)) * 0x846c_a68b;
    bits ^ (bits >> 16)
}
