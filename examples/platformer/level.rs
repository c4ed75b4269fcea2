//! The game itself, which knows nothing of particles.

use ggez::glam::{Vec2, vec2};
use ggez::graphics::Rect;

pub const WIDTH: f32 = 3000.0;
pub const GROUND: f32 = 650.0;
pub const PLATFORMS: [Rect; 6] = [
    Rect::new(-500.0, GROUND, WIDTH + 1000.0, 300.0),
    Rect::new(420.0, 520.0, 260.0, 24.0),
    Rect::new(780.0, 410.0, 260.0, 24.0),
    Rect::new(1300.0, 520.0, 320.0, 24.0),
    Rect::new(1750.0, 410.0, 220.0, 24.0),
    Rect::new(2250.0, 520.0, 320.0, 24.0),
];
pub const TORCHES: [Vec2; 3] = [vec2(550.0, 600.0), vec2(1460.0, 600.0), vec2(2410.0, 600.0)];
pub const CHESTS: [Vec2; 4] =
    [vec2(900.0, GROUND), vec2(910.0, 410.0), vec2(1860.0, 410.0), vec2(2700.0, GROUND)];

pub struct Hero {
    pub feet: Vec2,
    pub velocity: Vec2,
    pub is_grounded: bool,
}

impl Hero {
    /// `run` is from -1 to 1. Platforms stop only a fall, so the hero can jump up through them.
    pub fn update(&mut self, run: f32, jump: bool, dt: f32) {
        let rise = if jump && self.is_grounded { -760.0 } else { self.velocity.y + 1900.0 * dt };
        self.velocity = vec2(run * 340.0, rise);
        let next = self.feet + self.velocity * dt;
        let landing = PLATFORMS.iter().find(|it| {
            (it.left()..it.right()).contains(&next.x) && (self.feet.y..=next.y).contains(&it.top())
        });
        self.feet = vec2(next.x.clamp(20.0, WIDTH - 20.0), landing.map_or(next.y, Rect::top));
        self.is_grounded = landing.is_some();
        if self.is_grounded {
            self.velocity.y = 0.0;
        }
    }
}
