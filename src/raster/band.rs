//! A few rows of the picture in linear light, while they are being drawn.

use fearless_simd::{f32x8, i32x8, prelude::*};

use super::bitmap::{Alpha, LIGHT_STEPS, srgb_bytes};
use super::sample::{Placed, SPAN, Texture};

/// Few enough that a band stays in the core's own cache, and that busy bands share out evenly.
pub(super) const ROWS: usize = 16;

#[derive(Default)]
pub(super) struct Band {
    top: usize,
    width: usize,
    /// The width plus room for the overhang of a span.
    stride: usize,
    /// Row by row: all its red, then green, blue and alpha. Premultiplied.
    planes: Vec<f32>,
    /// Which columns, in groups of [`SPAN`], may differ from the background.
    touched: Vec<bool>,
}

impl Band {
    pub fn reset(&mut self, top: usize, width: usize, background: [f32; 4]) {
        (self.top, self.width, self.stride) = (top, width, width.next_multiple_of(SPAN) + SPAN);
        self.planes.resize(ROWS * 4 * self.stride, 0.0);
        for (plane, value) in
            self.planes.chunks_exact_mut(self.stride).zip(background.iter().cycle())
        {
            plane.fill(*value);
        }
        self.touched.clear();
        self.touched.resize(self.stride / SPAN, false);
    }

    #[inline(always)]
    pub fn draw<S: Simd>(&mut self, simd: S, placed: &Placed, color: [u16; 4], texture: &Texture) {
        let color = color.map(|part| f32::from(part) * (placed.brightness / 65535.0));
        let [finer, coarser] = texture.layers(placed);
        let rows = placed.pixels(1, coarser.reach(), self.top..self.top + ROWS);
        for column in placed.pixels(0, coarser.reach(), 0..self.width).step_by(SPAN) {
            self.touched[column / SPAN..][..2].fill(true);
            let (across_finer, across_coarser) =
                (finer.across(simd, column), coarser.across(simd, column));
            for row in rows.clone() {
                let mut coverage = finer.sample(simd, &across_finer, row);
                if coarser.weight > 0.0 {
                    coverage += coarser.sample(simd, &across_coarser, row);
                }
                let shows_through = coverage * -color[3] + 1.0;
                for (channel, part) in color.into_iter().enumerate() {
                    let values = &mut self.planes
                        [((row - self.top) * 4 + channel) * self.stride + column..][..SPAN];
                    let blended = f32x8::from_slice(simd, values) * shows_through + coverage * part;
                    // A GPU's target saturates at each blend, which shows when smoke covers fire.
                    blended.min(1.0).store_slice(values);
                }
            }
        }
    }

    /// `empty` is the background, encoded.
    #[inline(always)]
    pub fn write<S: Simd>(&self, simd: S, alpha: Alpha, empty: [u8; 4], pixels: &mut [[u8; 4]]) {
        let srgb = srgb_bytes();
        for (planes, row) in
            self.planes.chunks_exact(4 * self.stride).zip(pixels.chunks_exact_mut(self.width))
        {
            for (span, (pixels, &touched)) in row.chunks_mut(SPAN).zip(&self.touched).enumerate() {
                if !touched {
                    pixels.fill(empty);
                    continue;
                }
                let mut steps = [[0; SPAN]; 4];
                for (channel, steps) in steps.iter_mut().enumerate() {
                    let light = f32x8::from_slice(
                        simd,
                        &planes[channel * self.stride + span * SPAN..][..SPAN],
                    );
                    *steps =
                        (light * (LIGHT_STEPS - 1) as f32 + 0.5).to_int::<i32x8<S>>().to_array();
                }
                for (lane, pixel) in pixels.iter_mut().enumerate() {
                    *pixel = alpha.encode_steps(
                        srgb,
                        [0, 1, 2, 3].map(|channel| steps[channel][lane] as usize),
                    );
                }
            }
        }
    }
}
