//! The pixels that a sprite may touch.

use std::ops::Range;

use fearless_simd::{Simd, f32x8};

/// An upright box, in the target's pixels.
#[derive(Clone, Copy)]
pub(super) struct Area {
    pub centre: [f32; 2],
    pub reach: [f32; 2],
}

impl Area {
    /// Those of `within` whose centres lie in it along `axis`.
    #[inline(always)]
    pub fn pixels(&self, axis: usize, within: Range<usize>) -> Range<usize> {
        let first_after =
            |at: f32| (at + 0.5).max(within.start as f32).min(within.end as f32) as i32 as usize;
        first_after(self.centre[axis] - self.reach[axis])
            ..first_after(self.centre[axis] + self.reach[axis])
    }
}

/// A turned rectangle, in the target's pixels.
#[derive(Clone, Copy)]
pub(super) struct Quad {
    pub centre: [f32; 2],
    /// The unit vector along its width.
    pub way: [f32; 2],
    /// Half its width and half its height.
    pub reach: [f32; 2],
}

impl Quad {
    #[inline(always)]
    pub fn area(&self) -> Area {
        let ([cos, sin], [x, y]) = (self.way.map(f32::abs), self.reach);
        Area { centre: self.centre, reach: [x * cos + y * sin, x * sin + y * cos] }
    }

    /// Pixels from its centre, along its width and along its height.
    #[inline(always)]
    pub fn local<S: Simd>(&self, x: f32x8<S>, y: f32) -> [f32x8<S>; 2] {
        let ([cos, sin], x, y) = (self.way, x - self.centre[0], y - self.centre[1]);
        [x * cos + y * sin, x * -sin + y * cos]
    }
}
