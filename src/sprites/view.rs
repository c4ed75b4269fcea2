//! A rectangle of the world.

/// The part of the world that the host shows, in logical pixels.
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
