//! A texture's copy on the GPU.

use half::f16;
use wgpu::util::DeviceExt;

use super::pipeline::bind;
use crate::effect::spec::Filter;
use crate::effect::texture::{Texels, Texture};

pub(super) fn upload(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    layout: &wgpu::BindGroupLayout,
    texture: &Texture,
) -> wgpu::BindGroup {
    let mips = texture.mips();
    let (mut bytes, mut format) = (Vec::new(), wgpu::TextureFormat::Rgba8UnormSrgb);
    // OpenGL would take one layer for a plain picture, and a multiple of six for a cube.
    let is_mistakable = texture.frames() == 1 || texture.frames().is_multiple_of(6);
    let spare = usize::from(is_mistakable && device.adapter_info().backend == wgpu::Backend::Gl);
    for mip in mips {
        let start = bytes.len();
        match &mip.texels {
            Texels::Color(colors) => bytes.extend_from_slice(colors.as_flattened()),
            Texels::Coverage(coverage) => {
                // With eight bits, a glow would end in a visible ring on a dark background.
                format = wgpu::TextureFormat::R16Float;
                bytes.extend(coverage.iter().flat_map(|&texel| f16::from_f32(texel).to_le_bytes()));
            }
        }
        bytes.resize(bytes.len() + spare * (bytes.len() - start) / texture.frames(), 0);
    }
    let [width, height] = mips[0].size.map(|side| side as u32);
    let descriptor = wgpu::TextureDescriptor {
        label: Some("emberfx"),
        size: wgpu::Extent3d {
            width,
            height,
            depth_or_array_layers: (texture.frames() + spare) as u32,
        },
        mip_level_count: mips.len() as u32,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let frames = device.create_texture_with_data(
        queue,
        &descriptor,
        wgpu::util::TextureDataOrder::MipMajor,
        &bytes,
    );
    let view = frames.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(wgpu::TextureViewDimension::D2Array),
        ..Default::default()
    });

    let is_nearest = texture.filter() == Filter::Nearest;
    let filter = if is_nearest { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear };
    let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
        mag_filter: filter,
        min_filter: filter,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    });
    // `Picture` in the shader.
    let fill = texture.fill();
    let picture = [width as f32 * fill, height as f32 * fill, fill, is_nearest.into()];
    let picture = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: Some("emberfx"),
        contents: bytemuck::bytes_of(&picture),
        usage: wgpu::BufferUsages::UNIFORM,
    });
    bind(
        device,
        layout,
        [
            wgpu::BindingResource::TextureView(&view),
            wgpu::BindingResource::Sampler(&sampler),
            picture.as_entire_binding(),
        ],
    )
}
