//! Paints the background and the particles into the frame, with either renderer.

use std::sync::Arc;

use emberfx::format::Color;
use emberfx::{Alpha, Bitmap, Camera, CpuRenderer, GgezRenderer, Pass, SpriteList, View, World};
use ggez::GameResult;
use ggez::graphics::{
    BlendMode, Canvas, ClampMode, DrawParam, GraphicsContext, Image, ImageFormat, Rect, Sampler,
};
use image::RgbaImage;

use crate::showcase::DARK;

/// The side of one square of the checkerboard, in logical pixels, and two rows of two of them.
const CHECK: f32 = 16.0;
const CHECKS: [[u8; 4]; 4] =
    [[88, 88, 96, 255], [128, 128, 136, 255], [128, 128, 136, 255], [88, 88, 96, 255]];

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

/// What the particles are drawn over.
#[derive(Clone, PartialEq, Eq)]
pub enum Backdrop {
    Plain(Color),
    Checkerboard,
    /// In the world at its own size, centred on the default view.
    Image(Arc<RgbaImage>),
}

pub struct Painter {
    gpu: GgezRenderer,
    /// Present where it is the faster. It draws only over a plain colour.
    cpu: Option<CpuPainter>,
    /// A backdrop that is a picture, and that picture on the adapter.
    uploaded: Option<(Backdrop, Image)>,
}

#[derive(Default)]
struct CpuPainter {
    renderer: CpuRenderer,
    sprites: SpriteList,
    /// The picture in memory and on the adapter.
    picture: Option<(Bitmap, Image)>,
}

impl Painter {
    pub fn new(gfx: &GraphicsContext, renderer: Renderer) -> Self {
        let is_software = gfx.wgpu().device.adapter_info().device_type == wgpu::DeviceType::Cpu;
        let uses_cpu = renderer == Renderer::Cpu || renderer == Renderer::Auto && is_software;
        Self { gpu: GgezRenderer::new(), cpu: uses_cpu.then(CpuPainter::default), uploaded: None }
    }

    pub fn name(&self) -> &'static str {
        if self.cpu.is_some() { "cpu" } else { "gpu" }
    }

    pub fn draw(
        &mut self,
        gfx: &mut GraphicsContext,
        world: &World,
        camera: Camera,
        backdrop: &Backdrop,
    ) -> GameResult {
        if let (Some(cpu), &Backdrop::Plain(color)) = (&mut self.cpu, backdrop) {
            return cpu.draw(gfx, world, camera, color);
        }
        self.draw_backdrop(gfx, camera, backdrop)?;
        self.gpu.draw_pass(gfx, world, Pass::default().camera(camera))
    }

    fn draw_backdrop(
        &mut self,
        gfx: &mut GraphicsContext,
        camera: Camera,
        backdrop: &Backdrop,
    ) -> GameResult {
        let Color([red, green, blue, _]) =
            if let &Backdrop::Plain(color) = backdrop { color } else { DARK };
        let mut canvas = Canvas::from_frame(gfx, ggez::graphics::Color::from_rgb(red, green, blue));
        self.uploaded.take_if(|(uploaded, _)| uploaded != backdrop);
        let (pixels, [width, height], place) = match backdrop {
            Backdrop::Plain(_) => return canvas.finish(gfx),
            Backdrop::Checkerboard => {
                let side = CHECK * gfx.window().scale_factor() as f32;
                let [across, down] =
                    [gfx.frame().width(), gfx.frame().height()].map(|it| it as f32 / side / 2.0);
                canvas.set_sampler(Sampler {
                    clamp_u: ClampMode::Repeat,
                    clamp_v: ClampMode::Repeat,
                    ..Sampler::nearest_clamp()
                });
                let place =
                    DrawParam::default().src(Rect::new(0.0, 0.0, across, down)).scale([side; 2]);
                (CHECKS.as_flattened(), [2, 2], place)
            }
            Backdrop::Image(image) => {
                let (size, view) = ([image.width(), image.height()], View::default().size);
                let corner =
                    camera.pixel([0, 1].map(|axis| (view[axis] - size[axis] as f32) / 2.0));
                (
                    &image.as_raw()[..],
                    size,
                    DrawParam::default().dest(corner).scale([camera.scale; 2]),
                )
            }
        };
        let upload = || Image::from_pixels(gfx, pixels, ImageFormat::Rgba8UnormSrgb, width, height);
        canvas.draw(&self.uploaded.get_or_insert_with(|| (backdrop.clone(), upload())).1, place);
        canvas.finish(gfx)
    }
}

impl CpuPainter {
    fn draw(
        &mut self,
        gfx: &mut GraphicsContext,
        world: &World,
        camera: Camera,
        background: Color,
    ) -> GameResult {
        let [width, height] = [gfx.frame().width(), gfx.frame().height()];
        self.picture.take_if(|(bitmap, _)| bitmap.size() != [width, height]);
        let (bitmap, image) = self.picture.get_or_insert_with(|| {
            let bitmap = Bitmap::new([width, height], Alpha::Premultiplied);
            let bytes = bitmap.pixels().as_flattened();
            let image = Image::from_pixels(gfx, bytes, ImageFormat::Rgba8UnormSrgb, width, height);
            (bitmap, image)
        });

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
