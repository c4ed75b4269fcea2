//! Sprites that are turned, stretched or made from an image.

use fearless_simd::{f32x8, i32x8, prelude::*};

use super::area::Quad;
use super::band::{Band, SPAN, pixel_centres};
use crate::effect::color::byte_lights;
use crate::effect::spec::Filter;
use crate::effect::texture::{Mip, Texels, Texture};
use crate::sprites::{Camera, Mix, Sprite};

type Rgba<S> = [f32x8<S>; 4];

/// A sprite in the target's pixels. `posed_vertex` in the shader explains the steps.
pub(super) struct Posed<'a> {
    pub quad: Quad,
    texture: &'a Texture,
    frame: usize,
    /// The height is negative where it is mirrored.
    size: [f32; 2],
    spread: [f32; 2],
    mip: f32,
    color: [f32; 4],
}

impl<'a> Posed<'a> {
    #[inline(always)]
    pub fn new(sprite: Sprite, texture: &'a Texture, camera: Camera) -> Self {
        let (is_nearest, fill) = (texture.filter() == Filter::Nearest, texture.fill());
        let texels = texture.mips()[0].size.map(|side| side as f32 * fill);
        let wanted = [sprite.size, sprite.height].map(|side| side.abs() * camera.scale);
        let size = wanted.map(|side| side.max(if is_nearest { 1e-3 } else { Texture::MIN_SIZE }));
        let shrink =
            [0, 1].map(|axis| if is_nearest { 1.0 } else { (texels[axis] / size[axis]).max(1.0) });
        let step = shrink[0].min(shrink[1]).max(shrink[0].max(shrink[1]) / 4.0);
        let spread = shrink.map(|shrink| (1.0 - step / shrink).max(0.0));
        let blur = |axis: usize| {
            if fill < 1.0 { step * size[axis] / texels[axis] + spread[axis] / 2.0 } else { 0.5 }
        };
        let (sin, cos) = sprite.angle.sin_cos();
        let dimming = (wanted[0] / size[0]) * (wanted[1] / size[1]) / 65535.0;
        Self {
            quad: Quad {
                centre: camera.pixel(sprite.position),
                way: camera.turned([cos, sin]),
                reach: [0, 1].map(|axis| size[axis] / 2.0 + blur(axis)),
            },
            texture,
            frame: sprite.frame.min(texture.frames() - 1),
            size: [size[0], size[1].copysign(sprite.height)],
            spread,
            mip: step.log2(),
            color: sprite.color.map(|part| f32::from(part) * dimming),
        }
    }

    #[inline(always)]
    pub fn draw<S: Simd>(&self, simd: S, band: &mut Band, mix: Mix) {
        let (mips, finer, blend) = (self.texture.mips(), self.mip as usize, self.mip.fract());
        let layers = [(finer, 1.0 - blend), (finer + 1, blend)]
            .map(|(level, weight)| (&mips[level.min(mips.len() - 1)], weight));
        let taps: &[f32] =
            if self.spread == [0.0; 2] { &[0.0] } else { &[-0.5, -1.0 / 6.0, 1.0 / 6.0, 0.5] };
        let per_pixel = self.size.map(|side| self.texture.fill() / side);

        let [columns, rows] = band.touch(self.quad.area());
        for (row, column) in
            rows.flat_map(|row| columns.clone().step_by(SPAN).map(move |column| (row, column)))
        {
            let local = self.quad.local(pixel_centres(simd, column), row as f32 + 0.5);
            let edge = self.edge(simd, 0, local[0]) * self.edge(simd, 1, local[1]);
            if !edge.simd_gt(0.0).any_true() {
                continue;
            }
            let mut sum = [f32x8::splat(simd, 0.0); 4];
            for &tap in taps {
                let u = (local[0] + tap * self.spread[0]) * per_pixel[0] + 0.5;
                let v = (local[1] + tap * self.spread[1]) * per_pixel[1] + 0.5;
                for (mip, weight) in layers.into_iter().filter(|layer| layer.1 > 0.0) {
                    self.add_sample(simd, mip, [u, v], weight / taps.len() as f32, &mut sum);
                }
            }
            let mut color = if self.texture.fill() < 1.0 { [sum[3]; 4] } else { sum };
            for (part, tint) in color.iter_mut().zip(self.color) {
                *part *= edge * tint;
            }
            band.blend(simd, [column, row], color, mix);
        }
    }

    /// How much of each pixel lies inside the sprite along one axis.
    #[inline(always)]
    fn edge<S: Simd>(&self, simd: S, axis: usize, local: f32x8<S>) -> f32x8<S> {
        let half = self.size[axis].abs() / 2.0;
        let inside = match self.texture.filter() {
            _ if self.texture.fill() < 1.0 => local.abs().simd_lt(self.quad.reach[axis]),
            Filter::Nearest => local.simd_ge(-half) & local.simd_lt(half),
            Filter::Smooth => return (-local.abs() + (half + 0.5)).max(0.0).min(1.0),
        };
        inside.select(f32x8::splat(simd, 1.0), f32x8::splat(simd, 0.0))
    }

    /// A shape's coverage goes to the alpha alone.
    #[inline(always)]
    fn add_sample<S: Simd>(
        &self,
        simd: S,
        mip: &Mip,
        uv: [f32x8<S>; 2],
        weight: f32,
        sum: &mut Rgba<S>,
    ) {
        let [width, height] = mip.size.map(|side| side as i32);
        let is_nearest = self.texture.filter() == Filter::Nearest;
        let ([left, right], across) = neighbours(uv[0], width, is_nearest);
        let ([top, bottom], down) = neighbours(uv[1], height, is_nearest);
        let corners = [
            (top * width + left, (-across + 1.0) * (-down + 1.0)),
            (top * width + right, across * (-down + 1.0)),
            (bottom * width + left, (-across + 1.0) * down),
            (bottom * width + right, across * down),
        ];
        let (first, lights) = (self.frame * mip.size[0] * mip.size[1], byte_lights());
        for &(texels, share) in &corners[..if is_nearest { 1 } else { 4 }] {
            let at = texels.to_array().map(|texel| first + texel as usize);
            match &mip.texels {
                Texels::Coverage(coverage) => {
                    sum[3] += f32x8::from_fn(
                        simd,
                        #[inline(always)]
                        |lane| coverage[at[lane]],
                    ) * (share * weight);
                }
                Texels::Color(colors) => {
                    let colors = at.map(|at| colors[at]);
                    for (channel, sum) in sum.iter_mut().enumerate().take(3) {
                        *sum += f32x8::from_fn(
                            simd,
                            #[inline(always)]
                            |lane| lights[usize::from(colors[lane][channel])],
                        ) * (share * weight);
                    }
                    sum[3] += f32x8::from_fn(
                        simd,
                        #[inline(always)]
                        |lane| colors[lane][3].into(),
                    ) * (share * (weight / 255.0));
                }
            }
        }
    }
}

/// The texels on either side of `at`, which runs from 0 to 1 over `side` of them, and the second's share.
#[inline(always)]
fn neighbours<S: Simd>(at: f32x8<S>, side: i32, is_nearest: bool) -> ([i32x8<S>; 2], f32x8<S>) {
    let at = if is_nearest { (at * side as f32).floor() } else { at * side as f32 - 0.5 };
    let at = at.max_precise(0.0).min((side - 1) as f32);
    let first = at.to_int::<i32x8<S>>();
    ([first, (first + 1).min(side - 1)], at - first.to_float::<f32x8<S>>())
}
