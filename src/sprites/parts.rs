//! What a sprite list is made of.

use std::ops::Range;

use crate::effect::texture::Texture;

/// One particle as it is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sprite {
    /// Its centre, in logical pixels.
    pub position: [f32; 2],
    /// Its diameter or width, in logical pixels.
    pub size: f32,
    /// Its height; negative where the picture is mirrored top to bottom before it is turned.
    pub height: f32,
    /// Radians clockwise.
    pub angle: f32,
    /// Which of its texture's frames it shows.
    pub frame: usize,
    /// Red, green, blue and alpha in premultiplied linear light, where 65535 is 1. It multiplies
    /// the texture. An additive particle has alpha 0.
    pub color: [u16; 4],
}

/// A straight piece of a ribbon. In each pair the end nearer the tail comes first.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "wgpu", derive(bytemuck::Pod, bytemuck::Zeroable))]
#[repr(C)]
pub struct RibbonPiece {
    /// Its ends, in logical pixels.
    pub ends: [[f32; 2]; 2],
    /// Each end is cut square to this unit vector, which the next piece shares.
    pub ways: [[f32; 2]; 2],
    /// Across the band, in logical pixels.
    pub widths: [f32; 2],
    /// As [`Sprite::color`].
    pub colors: [[u16; 4]; 2],
}

/// What a batch holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Geometry {
    /// Sprites of a built-in shape that are square, not turned, and have one frame.
    Upright,
    /// Any sprites.
    Posed,
    /// Pieces of ribbon, which use no texture.
    Ribbon,
}

/// How a batch's premultiplied colour `c`, with alpha `a`, changes what is `behind` it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mix {
    /// `c + behind × (1 - a)`, which both covers and adds.
    Over,
    /// `behind × (c + 1 - a)`
    Multiply,
    /// `c + behind × (1 - c)`
    Screen,
}

/// Neighbours in the list that one draw call can take.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Batch {
    /// The layer of the instances that they belong to.
    pub layer: i32,
    /// What they are.
    pub geometry: Geometry,
    /// Their picture.
    pub texture: Texture,
    /// How they blend.
    pub mix: Mix,
    /// Their places among the list's sprites, or among its pieces of ribbon.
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
    /// Each diameter or width.
    pub size: &'a [f32],
    /// Each colour.
    pub color: &'a [[u16; 4]],
    /// Each height. This and the next two mean something only in [`Geometry::Posed`] batches, and
    /// end with the last of those.
    pub height: &'a [f32],
    /// Each angle.
    pub angle: &'a [f32],
    /// Each frame.
    pub frame: &'a [f32],
}
