//! The GPU objects that never change: the pipeline and the pictures.

use half::f16;
use wgpu::util::DeviceExt;

use crate::sprites::SpriteTexture;

/// The sprite list's columns, in the order of the shader's locations.
pub(super) const COLUMNS: [wgpu::VertexAttribute; 4] = {
    const fn column(shader_location: u32, format: wgpu::VertexFormat) -> wgpu::VertexAttribute {
        wgpu::VertexAttribute { format, offset: 0, shader_location }
    }
    use wgpu::VertexFormat::{Float32, Unorm16x4};
    [column(0, Float32), column(1, Float32), column(2, Float32), column(3, Unorm16x4)]
};

pub(super) fn pipeline(device: &wgpu::Device, format: wgpu::TextureFormat) -> wgpu::RenderPipeline {
    let shader = device.create_shader_module(wgpu::include_wgsl!("sprite.wgsl"));
    let columns = COLUMNS;
    let buffers = columns.each_ref().map(|column| wgpu::VertexBufferLayout {
        array_stride: column.format.size(),
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: std::slice::from_ref(column),
    });
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("emberfx sprites"),
        layout: None,
        vertex: wgpu::VertexState {
            module: &shader,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &buffers,
        },
        fragment: Some(wgpu::FragmentState {
            module: &shader,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState {
                format,
                blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                write_mask: wgpu::ColorWrites::ALL,
            })],
        }),
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

pub(super) fn picture(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    pipeline: &wgpu::RenderPipeline,
    picture: &SpriteTexture,
) -> wgpu::BindGroup {
    let mips = picture.mips();
    let side = mips[0].side as u32;
    // With eight bits, a glow would end in a visible ring on a dark background.
    let texels: Vec<f16> =
        mips.iter().flat_map(|mip| &mip.coverage).copied().map(f16::from_f32).collect();
    let descriptor = wgpu::TextureDescriptor {
        label: Some("emberfx shape"),
        size: wgpu::Extent3d { width: side, height: side, depth_or_array_layers: 1 },
        mip_level_count: mips.len() as u32,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::R16Float,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let texture = device.create_texture_with_data(
        queue,
        &descriptor,
        Default::default(),
        bytemuck::cast_slice(&texels),
    );
    let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    });
    let view = texture.create_view(&Default::default());
    let resources =
        [wgpu::BindingResource::TextureView(&view), wgpu::BindingResource::Sampler(&sampler)];
    bind(device, pipeline, 1, resources)
}

/// Binds `resources`, in order, as the shader's `group`.
pub(super) fn bind<'a>(
    device: &wgpu::Device,
    pipeline: &wgpu::RenderPipeline,
    group: u32,
    resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entries =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
    device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(group),
        entries: &entries.collect::<Vec<_>>(),
    })
}
