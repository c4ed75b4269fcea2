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
