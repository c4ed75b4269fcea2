//! From the world's logical pixels to a target's real ones.

/// Which part of the world a renderer shows: `pixel = (position - offset) × scale`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The point of the world that lands on the target's top left corner.
    pub offset: [f32; 2],
    /// Target pixels for each logical pixel: the window's scale factor, times any zoom.
    pub scale: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self { offset: [0.0, 0.0], scale: 1.0 }
    }
}

impl Camera {
    /// Where a point of the world lands on the target.
    #[inline(always)]
    pub fn pixel(&self, position: [f32; 2]) -> [f32; 2] {
        [0, 1].map(|axis| (position[axis] - self.offset[axis]) * self.scale)
    }
}
