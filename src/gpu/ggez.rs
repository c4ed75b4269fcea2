//! The wgpu renderer, fitted into a ggez frame.

use ggez::context::{Has, HasMut};
use ggez::graphics::GraphicsContext;
use ggez::{GameError, GameResult};

use super::renderer::{Target, WgpuRenderer};
use crate::sim::World;
use crate::sprites::{Camera, SpriteList};

/// Draws a [`World`] into ggez's frame.
///
/// A ggez `Canvas` records nothing until it is finished, so particles go between canvases: finish
/// the one with the scene, draw, then open another with no clear colour for what goes on top.
/// Leave ggez's multisampling off, or a later canvas paints over the particles.
pub struct GgezRenderer {
    renderer: WgpuRenderer,
    sprites: SpriteList,
}

impl GgezRenderer {
    /// A renderer for the window of `gfx`.
    pub fn new(gfx: &impl Has<GraphicsContext>) -> Self {
        let gfx = gfx.retrieve();
        let renderer =
            WgpuRenderer::new(&gfx.wgpu().device, &gfx.wgpu().queue, gfx.frame().format());
        Self { renderer, sprites: SpriteList::default() }
    }

    /// Draws in logical pixels, with the origin of the world's [`View`](crate::View) at the
    /// window's top left corner.
    pub fn draw(&mut self, gfx: &mut impl HasMut<GraphicsContext>, world: &World) -> GameResult {
        let scale = gfx.retrieve_mut().window().scale_factor() as f32;
        self.draw_with(gfx, world, Camera { offset: world.view().origin, scale })
    }

    /// Draws through `camera`. A scale of 1 matches ggez's default coordinates, which are physical
    /// pixels.
    pub fn draw_with(
        &mut self,
        gfx: &mut impl HasMut<GraphicsContext>,
        world: &World,
        camera: Camera,
    ) -> GameResult {
        let gfx = gfx.retrieve_mut();
        let frame = gfx.frame().clone();
        let encoder = gfx.commands().ok_or_else(|| {
            GameError::RenderError("particles can only be drawn during a frame".into())
        })?;
        world.write_sprites(&mut self.sprites);
        let target = Target { view: frame.wgpu(), size: [frame.width(), frame.height()] };
        self.renderer.draw(encoder, target, camera, &self.sprites);
        Ok(())
    }
}
