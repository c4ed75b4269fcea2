//! The built-in shapes as pictures, so that no renderer has shape code.

use std::sync::LazyLock;

use crate::effect::spec::SpriteShape;

/// One resolution of a [`SpriteTexture`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mip {
    /// Its width and height, in texels.
    pub side: usize,
    /// How much of each texel the shape covers, from 0 to 1, row by row.
    pub coverage: Vec<f32>,
}

/// A square picture of a shape, at every resolution that drawing needs. The shape fills the middle
/// half, so that even the coarsest resolution has a clear border to filter toward.
#[derive(Clone, Debug)]
pub struct SpriteTexture {
    mips: Vec<Mip>,
}

impl SpriteTexture {
    /// The shape's diameter in the finest resolution, in texels.
    pub const DIAMETER: usize = 256;
    /// The smallest diameter to draw, in pixels. A smaller sprite would flicker as it crossed the
    /// pixel grid, so it is drawn at this size and dimmed to give the same light.
    pub const MIN_DIAMETER: usize = 2;

    /// The picture of `shape`, made on first use.
    pub fn of(shape: SpriteShape) -> &'static Self {
        static DISC: LazyLock<SpriteTexture> = LazyLock::new(|| SpriteTexture::round(disc));
        static GLOW: LazyLock<SpriteTexture> = LazyLock::new(|| SpriteTexture::round(glow));
        match shape {
            SpriteShape::Disc => &DISC,
            SpriteShape::Glow => &GLOW,
        }
    }

    /// Its resolutions from the finest down, each half the one before.
    pub fn mips(&self) -> &[Mip] {
        &self.mips
    }

    /// `profile` gives the coverage at a distance from the centre, where the edge is at 1.
    fn round(profile: fn(f32) -> f32) -> Self {
        let side = 2 * Self::DIAMETER;
        let from_centre = |texel: usize| (texel as f32 + 0.5) * 4.0 / side as f32 - 2.0;
        let texels = (0..side * side).map(|at| (from_centre(at % side), from_centre(at / side)));
        let coverage = texels.map(|(x, y)| profile((x * x + y * y).sqrt())).collect();
        let mips = std::iter::successors(Some(Mip { side, coverage }), |mip| {
            (mip.side > 2 * Self::MIN_DIAMETER).then(|| mip.halved())
        });
        Self { mips: mips.collect() }
    }
}

impl Mip {
    fn halved(&self) -> Self {
        let side = self.side / 2;
        let coverage = (0..side * side).map(|at| {
            let corner = 2 * (at / side * self.side + at % side);
            [0, 1, self.side, self.side + 1]
                .iter()
                .map(|step| self.coverage[corner + step])
                .sum::<f32>()
                / 4.0
        });
        Self { side, coverage: coverage.collect() }
    }
}

/// The edge is one texel wide.
fn disc(distance: f32) -> f32 {
    ((1.0 - distance) * (SpriteTexture::DIAMETER / 2) as f32 + 0.5).clamp(0.0, 1.0)
}

/// Steep, because the eye is keen in the dark: in linear light a gentler fall-off reads as a ball.
fn glow(distance: f32) -> f32 {
    let squared = distance * distance;
    (1.0 - squared).max(0.0).powi(3) / (1.0 + 5.0 * squared)
}
