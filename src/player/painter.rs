//! Paints the background and the particles into the frame, with either renderer.

use emberfx::format::Color;
use emberfx::{Alpha, Bitmap, Camera, CpuRenderer, GgezRenderer, Pass, SpriteList, World};
use ggez::GameResult;
use ggez::graphics::{BlendMode, Canvas, DrawParam, GraphicsContext, Image, ImageFormat, Sampler};

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Renderer {
    /// The GPU, unless the graphics adapter is itself software, where the CPU is faster
    #[default]
    Auto,
    /// The graphics adapter
    Gpu,
    /// The processor, with one picture uploaded each frame
    Cpu,
}

pub enum Painter {
    Gpu(GgezRenderer),
    Cpu(CpuPainter),
}

#[derive(Default)]
pub struct CpuPainter {
    renderer: CpuRenderer,
    sprites: SpriteList,
    /// The picture in memory and on the adapter.
    picture: Option<(Bitmap, Image)>,
}

impl Painter {
    pub fn new(gfx: &GraphicsContext, renderer: Renderer) -> Self {
        let is_software = gfx.wgpu().device.adapter_info().device_type == wgpu::DeviceType::Cpu;
        if renderer == Renderer::Cpu || renderer == Renderer::Auto && is_software {
            Self::Cpu(CpuPainter::default())
        } else {
            Self::Gpu(GgezRenderer::new())
        }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Gpu(_) => "gpu",
            Self::Cpu(_) => "cpu",
        }
    }

    pub fn draw(
        &mut self,
        gfx: &mut GraphicsContext,
        world: &World,
        background: Color,
    ) -> GameResult {
        match self {
            Self::Gpu(renderer) => {
                let [red, green, blue, _] = background.0;
                Canvas::from_frame(gfx, ggez::graphics::Color::from_rgb(red, green, blue))
                    .finish(gfx)?;
                let pass = Pass::default().camera(camera(gfx));
                renderer.draw_pass(gfx, world, pass)
            }
            Self::Cpu(painter) => painter.draw(gfx, world, background),
        }
    }
}

/// The stage is in logical pixels.
fn camera(gfx: &GraphicsContext) -> Camera {
    Camera { scale: gfx.window().scale_factor() as f32, ..Camera::default() }
}

impl CpuPainter {
    fn draw(&mut self, gfx: &mut GraphicsContext, world: &World, background: Color) -> GameResult {
        let [width, height] = [gfx.frame().width(), gfx.frame().height()];
        self.picture.take_if(|(bitmap, _)| bitmap.size() != [width, height]);
        let (bitmap, image) = self.picture.get_or_insert_with(|| {
            let bitmap = Bitmap::new([width, height], Alpha::Premultiplied);
            let bytes = bitmap.pixels().as_flattened();
            let image = Image::from_pixels(gfx, bytes, ImageFormat::Rgba8UnormSrgb, width, height);
            (bitmap, image)
        });

        let camera = camera(gfx);
        world.write_visible(&mut self.sprites, .., camera.view([width as f32, height as f32]));
        self.renderer.draw(bitmap, background, camera, &self.sprites);
        let texture = image.wgpu().texture();
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * width), ..Default::default() };
        gfx.wgpu().queue.write_texture(
            texture.as_image_copy(),
            bitmap.pixels().as_flattened(),
            layout,
            texture.size(),
        );

        let mut canvas = Canvas::from_frame(gfx, None);
        canvas.set_blend_mode(BlendMode::REPLACE);
        canvas.set_sampler(Sampler::nearest_clamp());
        canvas.draw(image, DrawParam::default());
        canvas.finish(gfx)
    }
}
