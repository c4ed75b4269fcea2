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
        let first_after = |at: f32| {
            (at + 0.5).max(within.start as i32 as f32).min(within.end as i32 as f32) as i32 as usize
        };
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

    #[inline(always)]
    pub fn crossings(&self) -> Crossings {
        // Where two sides are nearly level, they bound the rows and not the columns.
        let between = |reach: f32, across: f32, down: f32| match across.abs() > 1e-3 {
            true => [-down / across, (reach + 0.01) / across.abs()],
            false => [0.0, f32::MAX],
        };
        let [cos, sin] = self.way;
        Crossings {
            centre: self.centre,
            strips: [between(self.reach[0], cos, sin), between(self.reach[1], -sin, cos)],
        }
    }

    /// Pixels from its centre, along its width and along its height.
    #[inline(always)]
    pub fn local<S: Simd>(&self, x: f32x8<S>, y: f32) -> [f32x8<S>; 2] {
        let ([cos, sin], x, y) = (self.way, x - self.centre[0], y - self.centre[1]);
        [x * cos + y * sin, x * -sin + y * cos]
    }
}

/// Where rows cross a [`Quad`]. A thin slanted one fills little of its upright box.
pub(super) struct Crossings {
    centre: [f32; 2],
    /// For each pair of sides: how far the middle between them moves for each row, and half the gap.
    strips: [[f32; 2]; 2],
}

impl Crossings {
    #[inline(always)]
    pub fn pixels(&self, row: usize, within: Range<usize>) -> Range<usize> {
        let down = row as i32 as f32 + 0.5 - self.centre[1];
        self.strips.iter().fold(within, |within, [slope, half]| {
            Area { centre: [self.centre[0] + slope * down; 2], reach: [*half; 2] }.pixels(0, within)
        })
    }
}
