//! Upright sprites of built-in shapes: the common case, which needs no per-pixel set-up.

use fearless_simd::{f32x8, i32x8, prelude::*, u32x8};

use super::area::Area;
use super::band::{Band, SPAN, pixel_centres};
use crate::effect::texture::{Texels, Texture};
use crate::sprites::{Camera, Mix, Sprite};

/// A sprite in the target's pixels.
pub(super) struct Upright {
    centre: [f32; 2],
    diameter: f32,
    /// Dimmed where the sprite is drawn larger than it is.
    color: [f32; 4],
}

impl Upright {
    #[inline(always)]
    pub fn new(sprite: Sprite, camera: Camera) -> Self {
        let wanted = sprite.size * camera.scale;
        let diameter = wanted.max(Texture::MIN_SIZE);
        let dimming = (wanted / diameter) * (wanted / diameter) / 65535.0;
        Self {
            centre: camera.pixel(sprite.position),
            diameter,
            color: sprite.color.map(|part| f32::from(part) * dimming),
        }
    }

    /// Out to beyond the last pixel that filtering can touch.
    #[inline(always)]
    pub fn area(&self, texture: &Texture) -> Area {
        let blur = (2.0 * self.diameter / texture.mips()[0].size[0] as f32).max(1.0);
        let reach = if self.color == [0.0; 4] { 0.0 } else { self.diameter / 2.0 + blur };
        Area { centre: self.centre, reach: [reach; 2] }
    }

    #[inline(always)]
    pub fn draw<S: Simd>(&self, simd: S, band: &mut Band, shape: &Shape, mix: Mix) {
        let [finer, coarser] = shape.layers(self);
        let [columns, rows] = band.touch(Area { centre: self.centre, reach: [coarser.reach(); 2] });
        for column in columns.step_by(SPAN) {
            let (across_finer, across_coarser) =
                (finer.across(simd, column), coarser.across(simd, column));
            for row in rows.clone() {
                let mut coverage = finer.sample(simd, &across_finer, row);
                if coarser.weight > 0.0 {
                    coverage += coarser.sample(simd, &across_coarser, row);
                }
                let [red, green, blue, alpha] = self.color;
                band.blend(
                    simd,
                    [column, row],
                    [coverage * red, coverage * green, coverage * blue, coverage * alpha],
                    mix,
                );
            }
        }
    }
}

/// A built-in shape laid out for the processor.
pub(super) struct Shape(Vec<Mip>);

struct Mip {
    side: usize,
    /// Each texel in the low 16 bits and its right neighbour in the high, so one load gets both.
    pairs: Vec<u32>,
}

impl Shape {
    pub fn new(texture: &Texture) -> Self {
        let mips = texture.mips().iter().filter_map(|mip| {
            let Texels::Coverage(coverage) = &mip.texels else { return None };
            let texel = |at: usize| {
                coverage.get(at).map_or(0, |coverage| (coverage * 65535.0 + 0.5) as u32)
            };
            let pairs = (0..coverage.len()).map(|at| texel(at) | texel(at + 1) << 16);
            Some(Mip { side: mip.size[0], pairs: pairs.collect() })
        });
        Self(mips.collect())
    }

    /// The two resolutions to mix for `placed`, the finer first.
    #[inline(always)]
    fn layers(&self, placed: &Upright) -> [Layer<'_>; 2] {
        let level = (self.0[0].side as f32 / 2.0 / placed.diameter).log2().max(0.0);
        let finer = (level as usize).min(self.0.len() - 1);
        let mix = level - finer as f32;
        let coarser = if mix > 0.0 { (finer + 1).min(self.0.len() - 1) } else { finer };
        [(finer, 1.0 - mix), (coarser, mix)].map(|(level, weight)| {
            let mip = &self.0[level];
            let half_side = mip.side as f32 / 2.0;
            let texels_per_pixel = half_side / placed.diameter;
            Layer {
                mip,
                weight: weight / 65535.0,
                centre: placed.centre,
                texels_per_pixel,
                middle: half_side - 0.5,
            }
        })
    }
}

/// One resolution of a texture, laid over one sprite.
struct Layer<'a> {
    mip: &'a Mip,
    weight: f32,
    centre: [f32; 2],
    texels_per_pixel: f32,
    middle: f32,
}

/// Where a span's pixels fall across a layer. It is the same for every row.
struct Across<S: Simd> {
    texels: [usize; SPAN],
    fractions: f32x8<S>,
}

impl Layer<'_> {
    /// From the sprite's centre to where this layer fades out, half a texel past the shape.
    #[inline(always)]
    fn reach(&self) -> f32 {
        (self.mip.side as f32 / 4.0 + 0.5) / self.texels_per_pixel
    }

    #[inline(always)]
    fn across<S: Simd>(&self, simd: S, first_column: usize) -> Across<S> {
        let columns = pixel_centres(simd, first_column);
        let at = (columns - self.centre[0]) * self.texels_per_pixel + self.middle;
        let at = at.max(0.0).min(self.mip.side as f32 - 1.0);
        let texels = at.to_int::<i32x8<S>>();
        let in_row = |texel: i32| texel as usize & (self.mip.side - 1);
        Across {
            texels: texels.to_array().map(in_row),
            fractions: at - texels.to_float::<f32x8<S>>(),
        }
    }

    /// This layer's weighted share of the coverage of one span.
    #[inline(always)]
    fn sample<S: Simd>(&self, simd: S, across: &Across<S>, row: usize) -> f32x8<S> {
        let at = (row as i32 as f32 + 0.5 - self.centre[1]) * self.texels_per_pixel + self.middle;
        let at = at.max(0.0).min(self.mip.side as f32 - 1.0);
        let texel = (at as i32).min(self.mip.side as i32 - 2);
        let down = at - texel as f32;
        let (upper, below) =
            self.mip.pairs[texel as usize * self.mip.side..].split_at(self.mip.side);
        let lower = &below[..self.mip.side];
        across.filter(simd, upper) * ((1.0 - down) * self.weight)
            + across.filter(simd, lower) * (down * self.weight)
    }
}

impl<S: Simd> Across<S> {
    #[inline(always)]
    fn filter(&self, simd: S, row: &[u32]) -> f32x8<S> {
        let pairs = u32x8::from_fn(
            simd,
            #[inline(always)]
            |lane| row[self.texels[lane]],
        );
        let left = (pairs & 0xffff).cast_signed().to_float::<f32x8<S>>();
        let right = (pairs >> 16).cast_signed().to_float::<f32x8<S>>();
        left + (right - left) * self.fractions
    }
}
