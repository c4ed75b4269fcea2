//! All that another engine needs: a sprite list becomes textured quads.
//!
//! macroquad blends sRGB values, where emberfx's own renderers blend linear light. Opaque colours
//! match exactly; faint particles and stacks of glows come close, but not to the same.

use std::collections::HashMap;

use emberfx::format::Filter;
use emberfx::{Geometry, Mix, RibbonPiece, Sprite, SpriteList, Texels, Texture};
use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, Equation};
use macroquad::prelude::*;

const VERTEX: &str = "#version 100
attribute vec3 position; attribute vec2 texcoord; attribute vec4 color0;
varying mediump vec2 uv; varying lowp vec4 color;
uniform mat4 Model; uniform mat4 Projection;
void main() { gl_Position = Projection * Model * vec4(position, 1); uv = texcoord; color = color0 / 255.0; }";
const FRAGMENT: &str = "#version 100
varying mediump vec2 uv; varying lowp vec4 color;
uniform sampler2D Texture;
void main() { gl_FragColor = color * texture2D(Texture, uv); }";

pub struct Renderer {
    materials: HashMap<Mix, Material>,
    /// By texture id, which stays its own for as long as the texture is kept here.
    textures: HashMap<usize, (Texture, Texture2D)>,
}

impl Renderer {
    pub fn new() -> Self {
        use BlendFactor::{One, OneMinusValue, Value};
        let blends = [
            (Mix::Over, One, OneMinusValue(BlendValue::SourceAlpha)),
            (
                Mix::Multiply,
                Value(BlendValue::DestinationColor),
                OneMinusValue(BlendValue::SourceAlpha),
            ),
            (Mix::Screen, One, OneMinusValue(BlendValue::SourceColor)),
        ];
        let materials = blends.map(|(mix, source, behind)| {
            let pipeline_params = PipelineParams {
                color_blend: Some(BlendState::new(Equation::Add, source, behind)),
                ..Default::default()
            };
            let shader = ShaderSource::Glsl { vertex: VERTEX, fragment: FRAGMENT };
            (
                mix,
                load_material(shader, MaterialParams { pipeline_params, ..Default::default() })
                    .expect("the shader compiles"),
            )
        });
        Self { materials: materials.into(), textures: HashMap::new() }
    }

    pub fn draw(&mut self, list: &SpriteList) {
        let mut quad =
            Mesh { vertices: Vec::new(), indices: vec![0, 1, 2, 2, 1, 3], texture: None };
        let mut draw = |corners: [Vertex; 4], texture: Option<&Texture2D>| {
            quad.vertices.splice(.., corners);
            quad.texture = texture.cloned();
            draw_mesh(&quad);
        };
        for batch in list.batches() {
            gl_use_material(&self.materials[&batch.mix]);
            if batch.geometry == Geometry::Ribbon {
                list.ribbon_pieces()[batch.range.clone()]
                    .iter()
                    .for_each(|piece| draw(piece_corners(piece), None));
            } else {
                let entry = self.textures.entry(batch.texture.id());
                let (_, uploaded) =
                    entry.or_insert_with(|| (batch.texture.clone(), upload(&batch.texture)));
                list.sprites_of(batch).for_each(|sprite| {
                    draw(sprite_corners(sprite, &batch.texture), Some(uploaded))
                });
            }
        }
        gl_use_default_material();
    }
}

/// Its frames one above another, at a resolution that needs no mipmaps at usual sizes.
fn upload(texture: &Texture) -> Texture2D {
    let mip = texture
        .mips()
        .iter()
        .find(|mip| mip.size[0] <= 64 || texture.fill() == 1.0)
        .unwrap_or(&texture.mips()[0]);
    let pixels: Vec<[u8; 4]> = match &mip.texels {
        Texels::Coverage(coverage) => {
            coverage.iter().map(|&share| [(strength(share) * 255.0) as u8; 4]).collect()
        }
        Texels::Color(colors) => colors.clone(),
    };
    let uploaded = Texture2D::from_rgba8(
        mip.size[0] as u16,
        (mip.size[1] * texture.frames()) as u16,
        pixels.as_flattened(),
    );
    uploaded.set_filter(if texture.filter() == Filter::Nearest {
        FilterMode::Nearest
    } else {
        FilterMode::Linear
    });
    uploaded
}

fn sprite_corners(sprite: Sprite, texture: &Texture) -> [Vertex; 4] {
    let size = vec2(sprite.size, sprite.height) / texture.fill();
    [vec2(0.0, 0.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(1.0, 1.0)].map(|corner| {
        let at = Vec2::from(sprite.position)
            + Vec2::from_angle(sprite.angle).rotate((corner - 0.5) * size);
        let v = (sprite.frame as f32 + corner.y) / texture.frames() as f32;
        Vertex::new(at.x, at.y, 0.0, corner.x, v, tint(sprite.color))
    })
}

fn piece_corners(piece: &RibbonPiece) -> [Vertex; 4] {
    [(0, -0.5), (0, 0.5), (1, -0.5), (1, 0.5)].map(|(end, side)| {
        let at = Vec2::from(piece.ends[end])
            + Vec2::from(piece.ways[end]).perp() * piece.widths[end] * side;
        Vertex::new(at.x, at.y, 0.0, 0.0, 0.0, tint(piece.colors[end]))
    })
}

/// Premultiplied linear light as premultiplied sRGB.
fn tint(light: [u16; 4]) -> Color {
    let light = Vec4::from(light.map(f32::from)) / 65535.0;
    let share = light.max_element().max(1e-6);
    let color = (light.truncate() / share).powf(1.0 / 2.2).extend(light.w / share);
    Color::from_vec(color * strength(share))
}

/// One faint particle needs the power 1 / 2.2 to look as it should, and a deep stack needs 1.
fn strength(share: f32) -> f32 {
    share.powf(0.8)
}
