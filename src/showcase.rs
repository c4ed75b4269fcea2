//! How the player and `render` both present an effect.

use emberfx::format::Color;

pub const DARK: Color = Color([0x0f, 0x0f, 0x19, 0xff]);
pub const LIGHT: Color = Color([0xd8, 0xdc, 0xe4, 0xff]);

/// Seconds that one lap of the path takes.
pub const LAP: f64 = 3.0;

/// A point on the figure of eight that shows off a trail. Whole `laps` are at (0, 0), and it goes
/// `reach` pixels to either side.
pub fn path(laps: f64, reach: f32) -> [f32; 2] {
    let angle = laps.fract() * std::f64::consts::TAU;
    [reach * angle.sin() as f32, reach * 0.375 * (2.0 * angle).sin() as f32]
}
