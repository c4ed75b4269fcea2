//! One render pass that draws a sprite list over whatever a target already holds.

use std::collections::HashMap;

use super::pipeline::{picture, pipeline};
use super::upload::Upload;
use crate::effect::spec::SpriteShape;
use crate::sprites::{Camera, SpriteList, SpriteTexture};

/// Where to draw.
#[derive(Clone, Copy, Debug)]
pub struct Target<'a> {
    /// A view of a texture with one sample for each pixel.
    pub view: &'a wgpu::TextureView,
    /// Its width and height, in pixels.
    pub size: [u32; 2],
}

/// Draws sprite lists with wgpu, in one draw call for each batch.
pub struct WgpuRenderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipeline: wgpu::RenderPipeline,
    pictures: HashMap<SpriteShape, wgpu::BindGroup>,
    uploads: Vec<Upload>,
}

impl WgpuRenderer {
    /// A renderer for targets of `format`. Particles blend in linear light, so that should be an
    /// sRGB or a floating-point format.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, format: wgpu::TextureFormat) -> Self {
        Self {
            device: device.clone(),
            queue: queue.clone(),
            pipeline: pipeline(device, format),
            pictures: HashMap::new(),
            uploads: Vec::new(),
        }
    }

    /// Records a pass that draws `sprites` over `target`. A frame may have any number of these.
    pub fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: Target,
        camera: Camera,
        sprites: &SpriteList,
    ) {
        if sprites.is_empty() {
            return;
        }
        self.uploads.retain(|upload| upload.holds(sprites.len()) || !upload.is_idle());
        let idle =
            self.uploads.iter().position(|upload| upload.holds(sprites.len()) && upload.is_idle());
        let upload = match idle {
            Some(index) => &self.uploads[index],
            None => self.uploads.push_mut(Upload::new(&self.device, &self.pipeline, sprites.len())),
        };
        upload.lend_to(encoder);
        upload.write(&self.queue, sprites, camera, target.size);

        let mut pass = target.begin_pass(encoder);
        pass.set_pipeline(&self.pipeline);
        upload.bind(&mut pass);
        for batch in sprites.batches() {
            let picture = self.pictures.entry(batch.shape).or_insert_with(|| {
                picture(&self.device, &self.queue, &self.pipeline, SpriteTexture::of(batch.shape))
            });
            pass.set_bind_group(1, &*picture, &[]);
            pass.draw(0..4, batch.range.start as u32..batch.range.end as u32);
        }
    }
}

impl Target<'_> {
    /// Begins a pass that keeps what the target holds.
    pub fn begin_pass<'e>(&self, encoder: &'e mut wgpu::CommandEncoder) -> wgpu::RenderPass<'e> {
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("emberfx"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: self.view,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store },
            })],
            ..Default::default()
        })
    }
}
