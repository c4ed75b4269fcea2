//! Draws a sprite list with no GPU, sampling and blending as `gpu/sprite.wgsl` does.
//!
//! The picture is cut into bands of rows. Each band is drawn whole by one thread, so the bytes do
//! not depend on how many threads there are.

mod band;
mod bitmap;
mod sample;

use std::collections::HashMap;

use fearless_simd::{Level, Simd, dispatch};
use rayon::prelude::*;

pub use bitmap::{Alpha, Bitmap};

use crate::effect::color::{Color, premultiplied};
use crate::effect::spec::SpriteShape;
use crate::sprites::{Camera, SpriteList, SpriteTexture};
use band::{Band, ROWS};
use sample::{Placed, Texture};

/// Draws sprite lists into memory, on all the cores of rayon's current pool.
#[derive(Default)]
pub struct CpuRenderer {
    textures: HashMap<SpriteShape, Texture>,
    /// For each band, the sprites that may touch it, in draw order.
    bins: Vec<Vec<u32>>,
}

impl CpuRenderer {
    /// Replaces every pixel of `target` with `sprites` over `background`, which may be transparent.
    pub fn draw(
        &mut self,
        target: &mut Bitmap,
        background: Color,
        camera: Camera,
        sprites: &SpriteList,
    ) {
        let [width, height] = target.size().map(|side| side as usize);
        if width == 0 {
            return;
        }
        for batch in sprites.batches() {
            self.textures
                .entry(batch.shape)
                .or_insert_with(|| Texture::new(SpriteTexture::of(batch.shape)));
        }
        self.sort_into_bins(sprites, camera, [width, height]);

        let (level, alpha) = (Level::new(), target.alpha());
        let background = premultiplied(background.fractions());
        let empty = alpha.encode(background);
        let bands = target.pixels_mut().chunks_mut(width * ROWS).zip(&self.bins).enumerate();
        bands.par_bridge().for_each_init(Band::default, |band, (number, (pixels, bin))| {
            if bin.is_empty() {
                return pixels.fill(empty);
            }
            band.reset(number * ROWS, width, background);
            dispatch!(level, simd => {
                self.draw_bin(simd, band, bin, camera, sprites);
                band.write(simd, alpha, empty, pixels);
            });
        });
    }

    fn sort_into_bins(&mut self, sprites: &SpriteList, camera: Camera, size: [usize; 2]) {
        self.bins.resize_with(size[1].div_ceil(ROWS), Vec::new);
        self.bins.iter_mut().for_each(Vec::clear);
        for (index, sprite) in (0..).zip(sprites.sprites()) {
            let placed = Placed::new(sprite.position, sprite.size, camera);
            let [columns, rows] =
                [0, 1].map(|axis| placed.pixels(axis, placed.max_reach(), 0..size[axis]));
            if !columns.is_empty() && !rows.is_empty() && sprite.color != [0; 4] {
                self.bins[rows.start / ROWS..rows.end.div_ceil(ROWS)]
                    .iter_mut()
                    .for_each(|bin| bin.push(index));
            }
        }
    }

    #[inline(always)]
    fn draw_bin<S: Simd>(
        &self,
        simd: S,
        band: &mut Band,
        mut bin: &[u32],
        camera: Camera,
        sprites: &SpriteList,
    ) {
        let columns = sprites.columns();
        let mut batches = sprites.batches();
        while let Some(&first) = bin.first() {
            batches =
                &batches[batches.partition_point(|batch| batch.range.end <= first as usize)..];
            let texture = &self.textures[&batches[0].shape];
            let (in_batch, rest) =
                bin.split_at(bin.partition_point(|&at| (at as usize) < batches[0].range.end));
            for at in in_batch.iter().map(|&at| at as usize) {
                let placed = Placed::new([columns.x[at], columns.y[at]], columns.size[at], camera);
                band.draw(simd, &placed, columns.color[at], texture);
            }
            bin = rest;
        }
    }
}
