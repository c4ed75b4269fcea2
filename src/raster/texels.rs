//! Textures laid out for the processor, so that one load gets all the neighbours to filter between.

use std::sync::OnceLock;

use fearless_simd::{f32x8, i32x8, prelude::*, u32x4, u32x8, u64x4};

use super::band::{MAX_SPAN, SPAN};
use crate::effect::color::byte_lights;
use crate::effect::texture::{Mip, Texels, Texture, WeakTexture};

/// Texels hold linear light, with this for 1.
pub(super) const FULL: f32 = 65535.0;

/// Each layout of each resolution is made when it is first drawn.
pub(super) struct Layouts {
    pub texture: WeakTexture,
    rows: Vec<OnceLock<Vec<u16>>>,
    corners: Vec<OnceLock<Vec<u64>>>,
    colors: Vec<OnceLock<Vec<u32>>>,
}

impl Layouts {
    pub fn new(texture: &Texture) -> Self {
        fn empty<T>(texture: &Texture) -> Vec<OnceLock<T>> {
            texture.mips().iter().map(|_| OnceLock::new()).collect()
        }
        Self {
            texture: texture.downgrade(),
            rows: empty(texture),
            corners: empty(texture),
            colors: empty(texture),
        }
    }

    /// A shape's coverage row by row, with room to load a whole vector from any texel.
    #[inline]
    pub fn rows(&self, texture: &Texture, level: usize) -> &[u16] {
        self.rows[level].get_or_init(|| {
            let mip = &texture.mips()[level];
            let Texels::Coverage(coverage) = &mip.texels else { return Vec::new() };
            let padding = std::iter::repeat_n(0, mip.size[0] + 2 * MAX_SPAN);
            coverage.iter().map(|&part| quantized(part) as u16).chain(padding).collect()
        })
    }

    #[inline]
    pub fn level<'a>(&'a self, texture: &'a Texture, level: usize, frame: usize) -> Level<'a> {
        let Mip { size, texels } = &texture.mips()[level];
        let texels = match texels {
            Texels::Coverage(_) => Laid::Corners(self.corners[level].get_or_init(|| {
                let rows = self.rows(texture, level);
                let corner = |at: usize, offset: usize, place: u32| {
                    u64::from(rows[at + offset]) << (16 * place)
                };
                let corners = |at| {
                    corner(at, 0, 0)
                        | corner(at, 1, 1)
                        | corner(at, size[0], 2)
                        | corner(at, size[0] + 1, 3)
                };
                (0..size[0] * size[1]).map(corners).collect()
            })),
            Texels::Color(colors) => {
                let words = self.colors[level].get_or_init(|| {
                    let lights = byte_lights().map(quantized);
                    let words = colors.iter().flat_map(|color| {
                        let [red, green, blue, alpha] = color.map(usize::from);
                        [
                            lights[red] | lights[green] << 16,
                            lights[blue] | (alpha as u32 * 257) << 16,
                        ]
                    });
                    words.chain(std::iter::repeat_n(0, 2 * (size[0] + 1))).collect()
                });
                Laid::Colors(&words[2 * frame * size[0] * size[1]..])
            }
        };
        Level { size: size.map(|side| side as i32), texels }
    }
}

fn quantized(light: f32) -> u32 {
    (light * FULL + 0.5) as u32
}

/// One frame at one resolution.
#[derive(Clone, Copy)]
pub(super) struct Level<'a> {
    size: [i32; 2],
    texels: Laid<'a>,
}

#[derive(Clone, Copy)]
enum Laid<'a> {
    /// Each texel's coverage, with that of the three to its right and below.
    Corners(&'a [u64]),
    /// Two words for each texel: red and green, then blue and alpha.
    Colors(&'a [u32]),
}

impl Level<'_> {
    /// Adds `weight` times the texture at `uv` to `sum`. A shape's coverage goes to the alpha alone.
    #[inline(always)]
    pub fn add_sample<S: Simd>(
        &self,
        simd: S,
        uv: [f32x8<S>; 2],
        is_nearest: bool,
        weight: f32,
        sum: &mut [f32x8<S>; 4],
    ) {
        let (left, across) = neighbour(uv[0], self.size[0], is_nearest);
        let (top, down) = neighbour(uv[1], self.size[1], is_nearest);
        let at: [i32; SPAN] = (top * self.size[0] + left).to_array();
        let weights = [(-down + 1.0) * weight, down * weight];
        match self.texels {
            Laid::Corners(corners) => {
                let first = u64x4::from_fn(
                    simd,
                    #[inline(always)]
                    |lane| corners[at[lane] as usize],
                );
                let second = u64x4::from_fn(
                    simd,
                    #[inline(always)]
                    |lane| corners[at[lane + 4] as usize],
                );
                let (upper, lower) =
                    first.bitcast::<u32x8<S>>().deinterleave(second.bitcast::<u32x8<S>>());
                let ([a, b], [c, d]) = (halves::<S>(upper), halves::<S>(lower));
                sum[3] += (a + (b - a) * across) * weights[0] + (c + (d - c) * across) * weights[1];
            }
            Laid::Colors(words) => {
                for (row, weight) in
                    [words, &words[2 * self.size[0] as usize..]].into_iter().zip(weights)
                {
                    let [left, right] = neighbouring_colors(simd, row, at);
                    let (near, far) = (weight - weight * across, weight * across);
                    for channel in 0..4 {
                        sum[channel] += left[channel] * near + right[channel] * far;
                    }
                }
            }
        }
    }
}

/// The colours of the texels `at`, and of those to their right.
#[inline(always)]
fn neighbouring_colors<S: Simd>(simd: S, words: &[u32], at: [i32; SPAN]) -> [[f32x8<S>; 4]; 2] {
    #[inline(always)]
    fn two<S: Simd>(simd: S, words: &[u32], first: i32, second: i32) -> u32x8<S> {
        let (first, second) = (2 * first as u32 as usize, 2 * second as u32 as usize);
        u32x4::from_slice(simd, &words[first..first + 4])
            .combine(u32x4::from_slice(simd, &words[second..second + 4]))
    }
    let early = two(simd, words, at[0], at[1]).deinterleave(two(simd, words, at[2], at[3]));
    let late = two(simd, words, at[4], at[5]).deinterleave(two(simd, words, at[6], at[7]));
    let (red_green, blue_alpha) = (early.0.deinterleave(late.0), early.1.deinterleave(late.1));
    let ([a, b], [c, d]) = (halves::<S>(red_green.0), halves::<S>(blue_alpha.0));
    let ([e, f], [g, h]) = (halves::<S>(red_green.1), halves::<S>(blue_alpha.1));
    [[a, b, c, d], [e, f, g, h]]
}

/// The low and the high 16 bits of each lane.
#[inline(always)]
fn halves<S: Simd>(words: u32x8<S>) -> [f32x8<S>; 2] {
    [(words & 0xffff).cast_signed().to_float(), (words >> 16).cast_signed().to_float()]
}

/// The texel at or before `at`, which runs from 0 to 1 over `side` of them, and the next one's share.
#[inline(always)]
fn neighbour<S: Simd>(at: f32x8<S>, side: i32, is_nearest: bool) -> (i32x8<S>, f32x8<S>) {
    let at = if is_nearest { (at * side as f32).floor() } else { at * side as f32 - 0.5 };
    let at = at.max_precise(0.0).min((side - 1) as f32);
    let first = at.to_int::<i32x8<S>>();
    (first, at - first.to_float::<f32x8<S>>())
}
