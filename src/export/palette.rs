//! 256 colours for a whole animation, and the dither that hides the steps between them.

use std::collections::HashMap;

use emberfx::Bitmap;
use emberfx::format::Color;
use quantette::PaletteSize;
use quantette::deps::palette::Srgb;
use quantette::wu::{BinnerU8x3, WuU8x3};

type Rgb = [u8; 3];

const COLORS: usize = 256;
/// Up to this many common and unlike colours are kept exactly, so that flat areas stay flat.
const EXACT: usize = 16;
/// The most colours to keep count of.
const MAX_COUNTED: usize = 200_000;
/// Roughly how many pixels stand for the whole animation.
const SAMPLES: u64 = 400_000;
const CACHE_BITS: u32 = 18;
/// Thresholds in sixteenths. They belong to places on the screen, so still areas do not crawl.
const BAYER: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];

/// How often each colour occurs.
pub struct Census {
    background: Rgb,
    counts: HashMap<Rgb, u32>,
}

impl Census {
    pub fn new(Color([red, green, blue, _]): Color) -> Self {
        Self { background: [red, green, blue], counts: HashMap::new() }
    }

    pub fn add(&mut self, bitmap: &Bitmap) {
        for run in bitmap.pixels().chunk_by(|a, b| a == b) {
            let [red, green, blue, _] = run[0];
            if [red, green, blue] != self.background {
                let count = self.counts.entry([red, green, blue]).or_default();
                *count = count.saturating_add(run.len() as u32);
            }
        }
        // Forgetting the rarest keeps memory flat, however colourful the effect.
        let mut rarest = 0;
        while self.counts.len() > MAX_COUNTED {
            rarest += 1;
            self.counts.retain(|_, count| *count > rarest);
        }
    }
}

/// Two palette entries, and the second's share of the pixels in sixteenths.
#[derive(Clone, Copy)]
struct Mix {
    color: Rgb,
    entries: [u8; 2],
    share: u8,
}

pub struct Palette {
    colors: Vec<Rgb>,
    cache: Vec<Mix>,
}

impl Palette {
    pub fn new(census: Census) -> anyhow::Result<Self> {
        let mut counts: Vec<(Rgb, u32)> = census.counts.into_iter().collect();
        counts.sort_unstable_by_key(|&(color, count)| (std::cmp::Reverse(count), color));
        let mut colors = vec![census.background];
        if counts.len() < COLORS {
            colors.extend(counts.iter().map(|&(color, _)| color));
        } else {
            for &(color, _) in &counts[..COLORS] {
                let is_new = colors.iter().all(|&kept| distance_squared(kept, color) > 16 * 16);
                colors.extend((is_new && colors.len() < EXACT).then_some(color));
            }
            colors.extend(quantize(&counts, COLORS - colors.len())?);
        }
        let background = Mix { color: census.background, entries: [0, 0], share: 0 };
        Ok(Self { colors, cache: vec![background; 1 << CACHE_BITS] })
    }

    pub fn colors(&self) -> &[Rgb] {
        &self.colors
    }

    /// Replaces `indices` with a palette entry for each pixel.
    pub fn index(&mut self, bitmap: &Bitmap, indices: &mut Vec<u8>) {
        indices.clear();
        let rows = bitmap.pixels().chunks_exact(bitmap.size()[0] as usize);
        for (row, thresholds) in rows.zip(BAYER.iter().cycle()) {
            indices.extend(row.iter().enumerate().map(|(column, &pixel)| {
                let [red, green, blue, _] = pixel;
                let slot = u32::from_le_bytes(pixel).wrapping_mul(0x9e37_79b9) >> (32 - CACHE_BITS);
                let mix = &mut self.cache[slot as usize];
                if mix.color != [red, green, blue] {
                    *mix = best_mix(&self.colors, [red, green, blue]);
                }
                mix.entries[usize::from(thresholds[column % 4] < mix.share)]
            }));
        }
    }
}

/// At most `wanted` colours that stand for the counted ones with the least squared error.
fn quantize(counts: &[(Rgb, u32)], wanted: usize) -> anyhow::Result<Vec<Rgb>> {
    let total: u64 = counts.iter().map(|&(_, count)| u64::from(count)).sum();
    let samples = counts.iter().flat_map(|&(color, count)| {
        let copies = (u64::from(count) * SAMPLES).div_ceil(total);
        std::iter::repeat_n(Srgb::from(color), copies as usize)
    });
    let boxes =
        WuU8x3::run_slice(&samples.collect::<Vec<Srgb<u8>>>(), BinnerU8x3::<64, 64, 64>::new())?;
    Ok(boxes
        .palette(PaletteSize::from_usize_clamped(wanted))
        .iter()
        .map(|&color| color.into())
        .collect())
}

fn between(from: Rgb, to: Rgb) -> [i32; 3] {
    [0, 1, 2].map(|part| i32::from(to[part]) - i32::from(from[part]))
}

fn dot(a: [i32; 3], b: [i32; 3]) -> i32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn distance_squared(a: Rgb, b: Rgb) -> i32 {
    dot(between(a, b), between(a, b))
}

/// The nearest entry, with the partner that brings the mean nearest for the least speckle.
fn best_mix(palette: &[Rgb], color: Rgb) -> Mix {
    /// How much the eye minds speckle, against a wrong mean of the same size.
    const SPECKLE: f32 = 0.1;
    let nearest =
        (0..palette.len()).min_by_key(|&at| distance_squared(palette[at], color)).unwrap_or(0);
    let error = between(palette[nearest], color);

    let (mut mix, mut best_gain) = (Mix { color, entries: [nearest as u8; 2], share: 0 }, 0.0);
    for (partner, &entry) in palette.iter().enumerate() {
        let step = between(palette[nearest], entry);
        let (toward, length) = (dot(step, error) as f32, dot(step, step) as f32);
        if toward > 0.0 {
            let share = toward / length;
            let gain = share * (toward - SPECKLE * (1.0 - share) * length);
            if gain > best_gain {
                (mix.entries[1], mix.share, best_gain) =
                    (partner as u8, (share * 16.0).round() as u8, gain);
            }
        }
    }
    mix
}
