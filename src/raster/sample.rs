//! How much of each pixel a sprite covers: trilinear filtering, eight pixels of a row at a time.

use std::ops::Range;

use fearless_simd::{f32x8, i32x8, prelude::*, u32x8};

use crate::sprites::{Camera, SpriteTexture};

/// Pixels sampled at once. Most particles are narrower, so wider vectors would run half empty.
pub(super) const SPAN: usize = 8;
const DIAMETER: f32 = SpriteTexture::DIAMETER as f32;

/// A sprite in the target's pixels.
pub(super) struct Placed {
    centre: [f32; 2],
    diameter: f32,
    /// Below 1 where the sprite is drawn larger than it is.
    pub brightness: f32,
}

impl Placed {
    #[inline(always)]
    pub fn new(position: [f32; 2], size: f32, camera: Camera) -> Self {
        let wanted = size * camera.scale;
        let diameter = wanted.max(SpriteTexture::MIN_DIAMETER as f32);
        let centre = [0, 1].map(|axis| (position[axis] - camera.offset[axis]) * camera.scale);
        Self { centre, diameter, brightness: (wanted / diameter) * (wanted / diameter) }
    }

    /// From the centre to beyond the last pixel that filtering can touch.
    #[inline(always)]
    pub fn max_reach(&self) -> f32 {
        self.diameter / 2.0 + (self.diameter / DIAMETER).max(1.0)
    }

    /// Those of `within` whose centres are nearer than `reach` along `axis`.
    #[inline(always)]
    pub fn pixels(&self, axis: usize, reach: f32, within: Range<usize>) -> Range<usize> {
        let first_after =
            |at: f32| (at + 0.5).max(within.start as f32).min(within.end as f32) as i32 as usize;
        first_after(self.centre[axis] - reach)..first_after(self.centre[axis] + reach)
    }
}

/// A [`SpriteTexture`] laid out for the processor.
pub(super) struct Texture(Vec<Mip>);

struct Mip {
    side: usize,
    /// Each texel in the low 16 bits and its right neighbour in the high, so one load gets both.
    pairs: Vec<u32>,
}

impl Texture {
    pub fn new(picture: &SpriteTexture) -> Self {
        let mips = picture.mips().iter().map(|mip| {
            let texel = |at: usize| {
                mip.coverage.get(at).map_or(0, |coverage| (coverage * 65535.0 + 0.5) as u32)
            };
            let pairs = (0..mip.coverage.len()).map(|at| texel(at) | texel(at + 1) << 16);
            Mip { side: mip.side, pairs: pairs.collect() }
        });
        Self(mips.collect())
    }

    /// The two resolutions to mix for `placed`, the finer first.
    #[inline(always)]
    pub fn layers(&self, placed: &Placed) -> [Layer<'_>; 2] {
        let level = (DIAMETER / placed.diameter).log2().max(0.0);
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
pub(super) struct Layer<'a> {
    mip: &'a Mip,
    pub weight: f32,
    centre: [f32; 2],
    texels_per_pixel: f32,
    middle: f32,
}

/// Where a span's pixels fall across a layer. It is the same for every row.
pub(super) struct Across<S: Simd> {
    texels: [usize; SPAN],
    fractions: f32x8<S>,
}

impl Layer<'_> {
    /// From the sprite's centre to where this layer fades out, half a texel past the shape.
    #[inline(always)]
    pub fn reach(&self) -> f32 {
        (self.mip.side as f32 / 4.0 + 0.5) / self.texels_per_pixel
    }

    #[inline(always)]
    pub fn across<S: Simd>(&self, simd: S, first_column: usize) -> Across<S> {
        let columns = f32x8::from_fn(simd, |lane| lane as f32 + 0.5) + first_column as i32 as f32;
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
    pub fn sample<S: Simd>(&self, simd: S, across: &Across<S>, row: usize) -> f32x8<S> {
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
