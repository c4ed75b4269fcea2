//! Pictures as renderers take them: every frame, at every resolution that drawing needs.

use std::sync::{Arc, Weak};

use super::color::{LIGHT_STEPS, byte_lights, premultiplied, srgb_bytes};
use super::spec::Filter;

/// The picture of a batch of sprites. It never changes, and clones are equal to each other only.
#[derive(Clone, Debug)]
pub struct Texture(Arc<Data>);

#[derive(Debug)]
struct Data {
    frames: usize,
    filter: Filter,
    mips: Vec<Mip>,
}

/// One resolution of a [`Texture`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mip {
    /// The width and height of one frame.
    pub size: [usize; 2],
    /// Frame by frame, and in each row by row.
    pub texels: Texels,
}

/// The contents of a [`Mip`].
#[derive(Clone, Debug)]
pub enum Texels {
    /// How much of each texel a built-in shape covers, from 0 to 1. The shape fills the middle
    /// half of each side, so that even the coarsest resolution has a clear border to filter toward.
    Coverage(Vec<f32>),
    /// An image, from edge to edge: premultiplied in linear light and then stored as sRGB, with
    /// alpha. A clear texel thus has no colour to bleed into its neighbours.
    Color(Vec<[u8; 4]>),
}

/// Stands for a [`Texture`] in a renderer's cache without keeping it alive.
#[derive(Clone, Debug)]
pub struct WeakTexture(Weak<Data>);

impl Texture {
    /// The smallest width or height to draw, in pixels. A smaller sprite would flicker as it
    /// crossed the pixel grid, so it is drawn at this size and dimmed to give the same light.
    pub const MIN_SIZE: f32 = 2.0;

    /// Its resolutions from the finest down, each half the one before.
    pub fn mips(&self) -> &[Mip] {
        &self.0.mips
    }

    /// How many frames it has.
    pub fn frames(&self) -> usize {
        self.0.frames
    }

    /// How to sample it.
    pub fn filter(&self) -> Filter {
        self.0.filter
    }

    /// The share of each side that a sprite's size spans: see [`Texels`].
    pub fn fill(&self) -> f32 {
        if matches!(self.mips()[0].texels, Texels::Coverage(_)) { 0.5 } else { 1.0 }
    }

    /// A number that no other texture has while this one, or a [`WeakTexture`] of it, exists.
    pub fn id(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// For telling when a cached copy is no longer needed.
    pub fn downgrade(&self) -> WeakTexture {
        WeakTexture(Arc::downgrade(&self.0))
    }

    /// `coverage` is given x and y, each from -1 to 1 across the shape.
    pub(super) fn of_shape(side: usize, coverage: impl Fn(f32, f32) -> f32) -> Self {
        let from_centre = |texel: usize| (texel as f32 + 0.5) * 4.0 / side as f32 - 2.0;
        let texels = (0..side * side).map(|at| match [at % side, at / side].map(from_centre) {
            [x, y] if x.abs().max(y.abs()) < 1.0 => coverage(x, y).clamp(0.0, 1.0),
            _ => 0.0,
        });
        let finest = Mip { size: [side; 2], texels: Texels::Coverage(texels.collect()) };
        Self::with_mips(finest, 1, Filter::Smooth, 2 * Self::MIN_SIZE as usize)
    }

    /// `pixels` are straight sRGB, `width` to a row, and hold cells of `cell` pixels each.
    pub(crate) fn of_image(
        pixels: &[[u8; 4]],
        width: usize,
        cell: [usize; 2],
        frames: usize,
        filter: Filter,
    ) -> Self {
        let columns = width / cell[0];
        let rows = (0..frames * cell[1]).flat_map(|row| {
            let (frame, y) = (row / cell[1], row % cell[1]);
            &pixels[(frame / columns * cell[1] + y) * width + frame % columns * cell[0]..]
                [..cell[0]]
        });
        let texels = rows.map(|&pixel| match pixel[3] {
            255 => pixel,
            0 => [0; 4],
            _ => encode(premultiplied(pixel.map(|part| f32::from(part) / 255.0))),
        });
        let coarsest = if filter == Filter::Nearest { usize::MAX } else { 1 };
        Self::with_mips(
            Mip { size: cell, texels: Texels::Color(texels.collect()) },
            frames,
            filter,
            coarsest,
        )
    }

    fn with_mips(finest: Mip, frames: usize, filter: Filter, coarsest_side: usize) -> Self {
        let mips = std::iter::successors(Some(finest), |mip| {
            (mip.size[0].max(mip.size[1]) > coarsest_side).then(|| mip.halved(frames))
        });
        Self(Arc::new(Data { frames, filter, mips: mips.collect() }))
    }
}

impl PartialEq for Texture {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl WeakTexture {
    /// The texture, while any effect or sprite list still has it.
    pub fn upgrade(&self) -> Option<Texture> {
        self.0.upgrade().map(Texture)
    }
}

impl Mip {
    /// The premultiplied linear light of the texel at this index.
    #[inline(always)]
    pub(crate) fn light(&self, lights: &[f32; 256], at: usize) -> [f32; 4] {
        match &self.texels {
            Texels::Coverage(coverage) => [coverage[at]; 4],
            Texels::Color(colors) => {
                let [red, green, blue, alpha] = colors[at].map(usize::from);
                [lights[red], lights[green], lights[blue], alpha as f32 * (1.0 / 255.0)]
            }
        }
    }

    fn halved(&self, frames: usize) -> Self {
        let size = self.size.map(|side| (side / 2).max(1));
        let lights = byte_lights();
        // On an odd side, a new texel takes in a third old one so that none is lost.
        let sources = |axis: usize, at: usize| {
            at * self.size[axis] / size[axis]..((at + 1) * self.size[axis]).div_ceil(size[axis])
        };
        let means = (0..frames * size[1])
            .flat_map(|row| (0..size[0]).map(move |x| (row / size[1], row % size[1], x)));
        let means = means.map(|(frame, y, x)| {
            let (rows, columns) = (sources(1, y), sources(0, x));
            let share = 1.0 / (rows.len() * columns.len()) as f32;
            let mut sum = [0.0; 4];
            for row in rows {
                for column in columns.clone() {
                    let light =
                        self.light(lights, (frame * self.size[1] + row) * self.size[0] + column);
                    sum = [0, 1, 2, 3].map(|part| sum[part] + light[part] * share);
                }
            }
            sum
        });
        let texels = match self.texels {
            Texels::Coverage(_) => Texels::Coverage(means.map(|light| light[3]).collect()),
            Texels::Color(_) => Texels::Color(means.map(encode).collect()),
        };
        Self { size, texels }
    }
}

fn encode([red, green, blue, alpha]: [f32; 4]) -> [u8; 4] {
    let srgb =
        |light: f32| srgb_bytes()[(light.min(1.0) * (LIGHT_STEPS - 1) as f32 + 0.5) as usize];
    [srgb(red), srgb(green), srgb(blue), (alpha * 255.0 + 0.5) as u8]
}
