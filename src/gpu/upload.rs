//! The buffers that carry one draw's data.

use std::sync::Arc;

use super::pipeline::{COLUMNS, bind};
use crate::sprites::{Camera, SpriteList, SpriteTexture};

/// `Frame` in the shader.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Frame {
    offset: [f32; 2],
    target_size: [f32; 2],
    scale: f32,
    texture_diameter: f32,
    min_diameter: f32,
    padding: f32,
}

/// All of a frame's writes land before any of its draws, so two draws cannot share buffers. A set
/// is reused once the GPU has finished the draw that it carried.
pub(super) struct Upload {
    columns: [wgpu::Buffer; 4],
    capacity: usize,
    frame: wgpu::Buffer,
    frame_group: wgpu::BindGroup,
    /// The encoder holds a clone until its work is done or it is dropped.
    loan: Arc<()>,
}

impl Upload {
    pub fn new(device: &wgpu::Device, pipeline: &wgpu::RenderPipeline, sprites: usize) -> Self {
        let buffer = |size: u64, usage: wgpu::BufferUsages| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("emberfx sprites"),
                size,
                usage: usage | wgpu::BufferUsages::COPY_DST,
                mapped_at_creation: false,
            })
        };
        let capacity = sprites.next_power_of_two().max(4096);
        let columns = COLUMNS.map(|column| {
            buffer(capacity as u64 * column.format.size(), wgpu::BufferUsages::VERTEX)
        });
        let frame = buffer(size_of::<Frame>() as u64, wgpu::BufferUsages::UNIFORM);
        let frame_group = bind(device, pipeline, 0, [frame.as_entire_binding()]);
        Self { columns, capacity, frame, frame_group, loan: Arc::default() }
    }

    pub fn is_idle(&self) -> bool {
        Arc::strong_count(&self.loan) == 1
    }

    pub fn holds(&self, sprites: usize) -> bool {
        self.capacity >= sprites
    }

    pub fn lend_to(&self, encoder: &wgpu::CommandEncoder) {
        let loan = Arc::clone(&self.loan);
        encoder.on_submitted_work_done(move || drop(loan));
    }

    pub fn write(
        &self,
        queue: &wgpu::Queue,
        sprites: &SpriteList,
        camera: Camera,
        target_size: [u32; 2],
    ) {
        let frame = Frame {
            offset: camera.offset,
            target_size: target_size.map(|side| side as f32),
            scale: camera.scale,
            texture_diameter: SpriteTexture::DIAMETER as f32,
            min_diameter: SpriteTexture::MIN_DIAMETER as f32,
            padding: 0.0,
        };
        queue.write_buffer(&self.frame, 0, bytemuck::bytes_of(&frame));
        let columns = sprites.columns();
        let [x, y, size] = [columns.x, columns.y, columns.size].map(bytemuck::cast_slice);
        for (buffer, bytes) in
            self.columns.iter().zip([x, y, size, bytemuck::cast_slice(columns.color)])
        {
            queue.write_buffer(buffer, 0, bytes);
        }
    }

    pub fn bind(&self, pass: &mut wgpu::RenderPass) {
        pass.set_bind_group(0, &self.frame_group, &[]);
        for (slot, buffer) in (0..).zip(&self.columns) {
            pass.set_vertex_buffer(slot, buffer.slice(..));
        }
    }
}
