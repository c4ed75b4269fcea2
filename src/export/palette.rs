//! 256 colours for a whole animation, and the dither that hides the steps between them.

use std::collections::HashMap;

use color_quant::NeuQuant;
use emberfx::Bitmap;
use emberfx::format::Color;

type Rgb = [u8; 3];

const COLORS: usize = 256;
/// This many of the commonest colours are kept exactly, so that flat areas stay flat.
const EXACT: usize = 16;
/// The most colours to count, and roughly how many pixels the quantiser learns from.
const MAX_COUNTED: usize = 200_000;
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
    pub fn new(census: Census) -> Self {
        let mut counts: Vec<(Rgb, u32)> = census.counts.into_iter().collect();
        counts.sort_unstable_by_key(|&(color, count)| (std::cmp::Reverse(count), color));
        let exact = if counts.len() < COLORS { counts.len() } else { EXACT };
        let mut colors = vec![census.background];
        colors.extend(counts[..exact].iter().map(|&(color, _)| color));
        if exact < counts.len() {
            // Weighing by the root gives small bright sparks a say against a wide dim glow.
            let weight = |count: u32| f64::from(count).sqrt();
            let per_weight =
                MAX_COUNTED as f64 / counts.iter().map(|&(_, count)| weight(count)).sum::<f64>();
            let samples = counts.iter().flat_map(|&([red, green, blue], count)| {
                std::iter::repeat_n(
                    [red, green, blue, 255],
                    (weight(count) * per_weight).ceil() as usize,
                )
            });
            let learnt =
                NeuQuant::new(4, COLORS - colors.len(), samples.collect::<Vec<_>>().as_flattened());
            colors.extend(learnt.color_map_rgb().as_chunks::<3>().0);
        }
        let background = Mix { color: census.background, entries: [0, 0], share: 0 };
        Self { colors, cache: vec![background; 1 << CACHE_BITS] }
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

/// The nearest entry, with the partner that brings the mean nearest for the least speckle.
fn best_mix(palette: &[Rgb], color: Rgb) -> Mix {
    /// How much the eye minds speckle, against a wrong mean of the same size.
    const SPECKLE: f32 = 0.1;
    let between =
        |from: Rgb, to: Rgb| [0, 1, 2].map(|part| i32::from(to[part]) - i32::from(from[part]));
    let dot = |a: [i32; 3], b: [i32; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
    let distance =
        |entry: &usize| dot(between(palette[*entry], color), between(palette[*entry], color));
    let nearest = (0..palette.len()).min_by_key(distance).unwrap_or(0);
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
