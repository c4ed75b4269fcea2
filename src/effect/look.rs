//! An emitter's sizes and colours, baked so that a frame only has to look them up.

use super::color::{Color, premultiplied};
use super::curve::Curve;
use super::spec::{Blend, ColorChoice, Emitter};

/// Premultiplied linear RGBA, where 65535 is 1. Eight bits would lose sRGB's dark shades.
pub(crate) type Light = [u16; 4];

/// Colours along a particle's life: two for each 8-bit level of a fade from end to end.
pub(crate) const LIFE_STEPS: usize = 512;
/// Colours that `Between` chooses from.
const BETWEEN_STEPS: usize = 256;

#[derive(Debug)]
pub(crate) struct Look {
    pub size_over_life: Curve,
    /// Half the largest diameter that a particle can have, in pixels.
    pub max_radius: f32,
    /// Alpha is 0 throughout where the emitter adds, which lets both blends share a draw call.
    pub color_over_life: Box<[Light; LIFE_STEPS]>,
    /// What each particle multiplies that by. Empty where one colour is already multiplied in.
    pub tints: Vec<Light>,
}

impl Look {
    pub fn new(emitter: &Emitter) -> Self {
        let (shared_tint, tints) = match (&emitter.color.0[..], emitter.color_choice) {
            (&[only], _) => (only, Vec::new()),
            (list, ColorChoice::Pick) => {
                (Color::WHITE, list.iter().map(|color| premultiplied(color.fractions())).collect())
            }
            (list, ColorChoice::Between) => {
                let last = (list.len() - 1) as f64;
                let keys =
                    list.iter().enumerate().map(|(index, &color)| (index as f64 / last, color));
                (Color::WHITE, gradient::<BETWEEN_STEPS>(&keys.collect::<Vec<_>>()).to_vec())
            }
        };
        let mut shared_tint = premultiplied(shared_tint.fractions());
        if emitter.blend == Blend::Add {
            shared_tint[3] = 0.0;
        }

        let colors = gradient::<LIFE_STEPS>(&emitter.color_over_life);
        let alphas = Curve::new(&emitter.alpha_over_life).sampled::<LIFE_STEPS>();
        let color_over_life = std::array::from_fn(|step| {
            quantized(
                [0, 1, 2, 3].map(|part| colors[step][part] * shared_tint[part] * alphas[step]),
            )
        });
        let max_scale = emitter.size_over_life.iter().map(|key| key.1).fold(0.0, f64::max);
        Self {
            size_over_life: Curve::new(&emitter.size_over_life),
            max_radius: (emitter.size.max * max_scale / 2.0) as f32,
            color_over_life: Box::new(color_over_life),
            tints: tints.into_iter().map(quantized).collect(),
        }
    }
}

/// Interpolates sRGB and straight alpha, as paint programs do, and only then goes to linear light.
fn gradient<const N: usize>(keys: &[(f64, Color)]) -> [[f32; 4]; N] {
    let channels = [0, 1, 2, 3].map(|part| {
        let keys = keys.iter().map(|(time, color)| (*time, f64::from(color.fractions()[part])));
        Curve::new(&keys.collect::<Vec<_>>()).sampled::<N>()
    });
    std::array::from_fn(|step| premultiplied([0, 1, 2, 3].map(|part| channels[part][step])))
}

fn quantized(color: [f32; 4]) -> Light {
    color.map(|part| (part * 65535.0 + 0.5) as u16)
}
