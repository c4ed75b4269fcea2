//! The part of the world that the host shows.

use fearless_simd::prelude::*;

use super::dice::Kept;
use super::pages::Lanes;

/// The rectangle that `ViewTop`, `View` and `die_outside_view` refer to, in logical pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// Its top left corner.
    pub origin: [f32; 2],
    /// Its width and height.
    pub size: [f32; 2],
}

impl Default for View {
    fn default() -> Self {
        Self { origin: [0.0, 0.0], size: [1280.0, 720.0] }
    }
}

impl View {
    /// Selects the particles that are more than `margin` outside and have either been inside or
    /// are never going to be. One that was born outside thus gets its chance to come in.
    #[inline(always)]
    pub(super) fn departed<S: Simd>(
        &self,
        simd: S,
        lanes: &mut Lanes<S>,
        margin: f32,
        gravity: [f32; 2],
    ) -> S::mask32s {
        let seen = (lanes.rolls & Kept::<S>::SEEN).simd_ne(0);
        let mut inside = S::mask32s::splat(simd, true);
        let mut departed = !inside;
        for (axis, gravity) in gravity.into_iter().enumerate() {
            let (at, speed) = (lanes.position[axis], lanes.velocity[axis]);
            let low = self.origin[axis] - margin;
            let high = self.origin[axis] + self.size[axis] + margin;
            let stays_low = speed.simd_le(0.0) & S::mask32s::splat(simd, gravity <= 0.0);
            let stays_high = speed.simd_ge(0.0) & S::mask32s::splat(simd, gravity >= 0.0);
            departed |=
                at.simd_lt(low) & (seen | stays_low) | at.simd_gt(high) & (seen | stays_high);
            inside &= at.simd_gt(low) & at.simd_lt(high);
        }
        lanes.rolls = inside.select(lanes.rolls | Kept::<S>::SEEN, lanes.rolls);
        departed
    }
}
