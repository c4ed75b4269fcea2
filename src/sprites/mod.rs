//! The sprite list: all that a renderer needs, as plain data.

mod camera;
mod texture;

use std::ops::Range;

pub use camera::Camera;
pub use texture::{Mip, SpriteTexture};

use crate::effect::spec::SpriteShape;

/// One particle as it is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sprite {
    /// Its centre, in logical pixels.
    pub position: [f32; 2],
    /// Its diameter, in logical pixels.
    pub size: f32,
    /// Red, green, blue and alpha in premultiplied linear light, where 65535 is 1. Blend it as
    /// `color + behind × (1 - alpha)`; an additive particle has alpha 0.
    pub color: [u16; 4],
}

/// Neighbouring sprites that one draw call can take.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Batch {
    /// The layer of the instances that they belong to.
    pub layer: i32,
    /// Their picture.
    pub shape: SpriteShape,
    /// Their places in the list.
    pub range: Range<usize>,
}

/// A list's sprites field by field, ready to upload. See [`Sprite`] for the meanings.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Columns<'a> {
    /// Each centre's distance rightward.
    pub x: &'a [f32],
    /// Each centre's distance downward.
    pub y: &'a [f32],
    /// Each diameter.
    pub size: &'a [f32],
    /// Each colour.
    pub color: &'a [[u16; 4]],
}

pub(crate) struct ColumnsMut<'a> {
    pub x: &'a mut [f32],
    pub y: &'a mut [f32],
    pub size: &'a mut [f32],
    pub color: &'a mut [[u16; 4]],
}

/// Everything to draw in one frame, back to front. Keep one and refill it with
/// [`World::write_sprites`](crate::World::write_sprites), and it stops allocating.
#[derive(Clone, Debug, Default)]
pub struct SpriteList {
    batches: Vec<Batch>,
    // The columns are longer than the list, so that refilling never has to clear them.
    x: Vec<f32>,
    y: Vec<f32>,
    size: Vec<f32>,
    color: Vec<[u16; 4]>,
}

impl SpriteList {
    /// How many sprites it holds.
    pub fn len(&self) -> usize {
        self.batches.last().map_or(0, |batch| batch.range.end)
    }

    /// Whether there is nothing to draw.
    pub fn is_empty(&self) -> bool {
        self.batches.is_empty()
    }

    /// Its batches, in draw order.
    pub fn batches(&self) -> &[Batch] {
        &self.batches
    }

    /// The sprites of one of its batches.
    pub fn sprites_of(&self, batch: &Batch) -> impl Iterator<Item = Sprite> {
        self.sprites_in(batch.range.start..batch.range.end.min(self.len()))
    }

    /// All its sprites, in draw order.
    pub fn sprites(&self) -> impl Iterator<Item = Sprite> {
        self.sprites_in(0..self.len())
    }

    /// All its sprites, field by field.
    pub fn columns(&self) -> Columns<'_> {
        let len = self.len();
        Columns {
            x: &self.x[..len],
            y: &self.y[..len],
            size: &self.size[..len],
            color: &self.color[..len],
        }
    }

    fn sprites_in(&self, range: Range<usize>) -> impl Iterator<Item = Sprite> {
        range.map(|at| Sprite {
            position: [self.x[at], self.y[at]],
            size: self.size[at],
            color: self.color[at],
        })
    }

    /// Empties the list, and makes sure that its columns have `room`.
    pub(crate) fn reset(&mut self, room: usize) {
        self.batches.clear();
        if self.x.len() < room {
            // An eighth to spare absorbs the sway of a steady effect.
            let len = room + room / 8;
            (self.x, self.y, self.size) = (vec![0.0; len], vec![0.0; len], vec![0.0; len]);
            self.color = vec![[0; 4]; len];
        }
    }

    /// Adds `count` sprites, and returns the columns from the first of them on, to be filled in.
    #[inline]
    pub(crate) fn append(
        &mut self,
        layer: i32,
        shape: SpriteShape,
        count: usize,
    ) -> ColumnsMut<'_> {
        let start = self.len();
        match self.batches.last_mut() {
            Some(last) if (last.layer, last.shape) == (layer, shape) => last.range.end += count,
            _ => self.batches.push(Batch { layer, shape, range: start..start + count }),
        }
        let end = self.x.len();
        ColumnsMut {
            x: &mut self.x[start..end],
            y: &mut self.y[start..end],
            size: &mut self.size[start..end],
            color: &mut self.color[start..end],
        }
    }
}
