//! Particle Designer's sizes, colours, texture and blending.

use std::path::Path;

use anyhow::Context;
use emberfx::format::{Blend, Emitter};

use super::{KEEP, Source};
use crate::import::picture::Picture;
use crate::import::sketch::{Notes, Rgba, Roll, Sketch, Tint};

/// Colours that stand for a roll of each channel.
const SHADES: usize = 16;
/// For each channel at birth and at death, the stride by which it goes through its even steps.
/// They differ, so that the channels do not rise and fall together.
const STRIDES: [[usize; 4]; 2] = [[1, 7, 5, 3], [10, 4, 6, 8]];

// OpenGL's blend factors.
const ZERO: u32 = 0;
const ONE: u32 = 1;
const SOURCE_COLOR: u32 = 768;
const ONE_MINUS_SOURCE_COLOR: u32 = 769;
const SOURCE_ALPHA: u32 = 770;
const ONE_MINUS_SOURCE_ALPHA: u32 = 771;
const TARGET_ALPHA: u32 = 772;
const ONE_MINUS_TARGET_ALPHA: u32 = 773;
const TARGET_COLOR: u32 = 774;
const ONE_MINUS_TARGET_COLOR: u32 = 775;

pub(super) fn translate(
    source: &Source,
    path: &Path,
    mut spec: Emitter,
    mut notes: Notes,
) -> anyhow::Result<Sketch> {
    let (start, end) = (source.roll("startParticleSize")?, source.roll("finishParticleSize")?);
    let end = Some(end).filter(|end| end.mean != KEEP && (end.varies() || *end != start));
    (spec.size, spec.end_size) = (start.floored().range(), end.map(|end| end.floored().range()));
    let is_floored = |size: Roll| size.floored() != size;
    notes.add_if(
        is_floored(start) || end.is_some_and(is_floored),
        "size",
        "sizes could roll below 0 and count as 0; the range is narrowed to keep the mean",
    );

    let picture = picture(source, path, &mut notes);
    // Only Starling, whose files are the older kind of `.pex`, keeps a picture's proportions.
    if let Some(picture) =
        picture.as_ref().filter(|_| !source.settings.is_pex || source.settings.has("yCoordFlipped"))
    {
        spec.scale.y = picture.aspect().recip();
    }
    let mut shades = shades(source)?;
    let mut sketch = Sketch { spec, tint: Tint::Rolled(Vec::new()), picture, notes };
    blend(source, &mut sketch, &mut shades)?;
    sketch.tint = if shades.iter().all(|pair| *pair == shades[0]) {
        Tint::OverLife([0.0, 1.0].into_iter().zip(shades[0]).collect())
    } else {
        sketch.notes.add(
            "color",
            format!("each channel was rolled by itself; {SHADES} colours stand for them all"),
        );
        Tint::Rolled(shades)
    };
    Ok(sketch)
}

fn picture(source: &Source, path: &Path, notes: &mut Notes) -> Option<Picture> {
    let name = source.text("textureFileName");
    source.text("textureImageData");
    let embedded = match source.settings.bytes("textureImageData") {
        Ok(bytes) if bytes.is_empty() => None,
        bytes => Some(bytes.and_then(|bytes| Picture::embedded(name, &bytes))),
    };
    let embedded = embedded.and_then(|it| {
        let it = it.context("the embedded texture cannot be used");
        it.inspect_err(|error| notes.add("sprite", format!("{error:#}"))).ok()
    });
    embedded.or_else(|| notes.or_stand_in(Picture::named(name, path)))
}

/// Pairs of the colours at birth and at death.
fn shades(source: &Source) -> anyhow::Result<Vec<[Rgba; 2]>> {
    let mut shades = vec![[[0.0; 4]; 2]; SHADES];
    for (end, name) in ["startColor", "finishColor"].into_iter().enumerate() {
        for (part, channel) in ["Red", "Green", "Blue", "Alpha"].into_iter().enumerate() {
            let mean = source.number(&format!("{name}{channel}"))?;
            let half = source.number(&format!("{name}Variance{channel}"))?;
            for (number, shade) in (1..).zip(&mut shades) {
                // `SHADES + 1` is prime, so any stride visits every step once.
                let step = (number * STRIDES[end][part] % (SHADES + 1)) as f64 - 0.5;
                shade[end][part] =
                    (mean + half * (2.0 * step / SHADES as f64 - 1.0)).clamp(0.0, 1.0);
            }
        }
    }
    Ok(shades)
}

/// Chooses our blend, and puts into the texture and the colours whatever else the factors did.
///
/// The runtimes premultiply the texture. They premultiply the particle's colour only for the pair
/// of ordinary blending, so elsewhere its alpha counts only through the factors.
fn blend(source: &Source, sketch: &mut Sketch, shades: &mut [[Rgba; 2]]) -> anyhow::Result<()> {
    let written = [source.number("blendFuncSource")?, source.number("blendFuncDestination")?];
    // The target is taken to be opaque.
    let [from, to] = written.map(|factor| match factor.round() as u32 {
        TARGET_ALPHA => ONE,
        ONE_MINUS_TARGET_ALPHA => ZERO,
        factor => factor,
    });
    let alphas = || shades.as_flattened().iter().map(|shade| shade[3]);
    let mean_alpha = alphas().sum::<f64>() / alphas().len() as f64;
    let is_opaque = alphas().all(|alpha| alpha == 1.0);
    let is_ordinary = written == [ONE, ONE_MINUS_SOURCE_ALPHA].map(f64::from);

    /// What a texel's colour is multiplied by, given its alpha and the particles' mean alpha.
    type Weight = fn(f64, f64) -> f64;
    let (plain, again): (Weight, Weight) = (|_, _| 1.0, |alpha, _| alpha);
    let (blend, weight, fades, is_exact) = match (from, to) {
        _ if is_ordinary => (Blend::Alpha, plain, true, true),
        (SOURCE_ALPHA, ONE_MINUS_SOURCE_ALPHA) => (Blend::Alpha, again, true, true),
        (SOURCE_ALPHA, ONE) => (Blend::Add, again, true, true),
        (ONE, ONE) => (Blend::Add, plain, false, true),
        (ONE_MINUS_SOURCE_ALPHA, ONE) => {
            (Blend::Add, (|own, mean| 1.0 - own * mean) as Weight, false, is_opaque)
        }
        (ONE, ONE_MINUS_SOURCE_ALPHA) if mean_alpha > 0.5 => {
            (Blend::Alpha, plain, false, is_opaque)
        }
        (ONE_MINUS_TARGET_COLOR, ONE) | (ONE, ONE_MINUS_SOURCE_COLOR) => {
            (Blend::Screen, plain, false, true)
        }
        (SOURCE_ALPHA, ONE_MINUS_SOURCE_COLOR) => (Blend::Screen, again, true, false),
        (TARGET_COLOR, ZERO | ONE_MINUS_SOURCE_ALPHA) | (ZERO, SOURCE_COLOR) => {
            (Blend::Multiply, plain, true, false)
        }
        (_, ONE) | (ONE, ONE_MINUS_SOURCE_ALPHA) => (Blend::Add, plain, false, false),
        _ => (Blend::Alpha, plain, true, false),
    };
    if !is_exact {
        let [from, to] = written;
        sketch.notes.add(
            "blend",
            format!("the blend factors {from} and {to} have no equal; {blend:?} is the nearest"),
        );
    }
    sketch.spec.blend = blend;
    if !fades {
        shades.as_flattened_mut().iter_mut().for_each(|shade| shade[3] = 1.0);
    }
    if let Some(picture) = &mut sketch.picture {
        picture.map(|[red, green, blue, alpha]| {
            let weight = weight(alpha, mean_alpha);
            [red * weight, green * weight, blue * weight, alpha]
        });
    }
    Ok(())
}
