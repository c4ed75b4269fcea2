// One quad for each sprite. `SpriteTexture` explains the picture's layout.

struct Frame {
    offset: vec2<f32>,
    target_size: vec2<f32>,
    scale: f32,
    texture_diameter: f32,
    min_diameter: f32,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(1) @binding(0) var coverage: texture_2d<f32>;
@group(1) @binding(1) var trilinear: sampler;

struct Corner {
    @builtin(position) position: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) @interpolate(flat) color: vec4<f32>,
    @location(2) @interpolate(flat) mip: f32,
}

@vertex
fn vertex(
    @builtin(vertex_index) corner: u32,
    @location(0) x: f32,
    @location(1) y: f32,
    @location(2) size: f32,
    @location(3) color: vec4<f32>,
) -> Corner {
    let wanted = size * frame.scale;
    let diameter = max(wanted, frame.min_diameter);
    // Filtering spreads the edge by half a texel, which is never more than a pixel when shrinking.
    let reach = diameter / 2.0 + max(1.0, diameter / frame.texture_diameter);
    let from_centre = (vec2(f32(corner & 1u), f32(corner >> 1u)) * 2.0 - 1.0) * reach;
    let pixel = (vec2(x, y) - frame.offset) * frame.scale + from_centre;

    var out: Corner;
    out.position = vec4((pixel / frame.target_size * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
    out.uv = 0.5 + from_centre / (2.0 * diameter);
    out.color = color * (wanted / diameter) * (wanted / diameter);
    out.mip = max(log2(frame.texture_diameter / diameter), 0.0);
    return out;
}

@fragment
fn fragment(in: Corner) -> @location(0) vec4<f32> {
    return in.color * textureSampleLevel(coverage, trilinear, in.uv, in.mip).r;
}
