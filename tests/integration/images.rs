//! Pictures from files. `grid.png` has red, green, blue and white cells of 8 px, each with a clear
//! black corner of 2 px at its top left.

use emberfx::{Effect, Registry};

use crate::support::*;

pub const GRID: &[u8] = include_bytes!("../fixtures/grid.png");

pub fn with_image(png: &[u8], fields: &str) -> Result<Effect, emberfx::Error> {
    Registry::from_files([("ui/a.ron", text(fields).as_bytes()), ("art/grid.png", png)])
        .get("ui/a")
        .cloned()
}

pub fn png(size: [u32; 2], color: png::ColorType, depth: png::BitDepth, data: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size[0], size[1]);
    encoder.set_color(color);
    encoder.set_depth(depth);
    if color == png::ColorType::Indexed {
        encoder.set_palette(&[0x66; 3][..]);
    }
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    bytes
}

fn frames(animation: &str, count: u32) -> Vec<Vec<usize>> {
    let sprite = format!(
        "Image(path: \"../art/grid.png\", columns: 2, rows: 2, frames: 3, animation: {animation})"
    );
    let (mut world, _) = playing(
        &with_image(GRID, &format!("bursts: [(count: {count})], lifetime: 0.6, sprite: {sprite}"))
            .unwrap(),
    );
    world.update(0.01);
    let shown = (0..6).map(|_| {
        let frames = sprites(&world).iter().map(|sprite| sprite.frame).collect();
        world.update(0.1);
        frames
    });
    shown.collect()
}

#[test]
fn a_flipbook_plays_over_life_by_frame_rate_or_at_random() {
    assert_eq!(frames("OverLife", 1).concat(), [0, 0, 1, 1, 2, 2]);
    assert_eq!(frames("Loop(fps: 10)", 1).concat(), [0, 1, 2, 0, 1, 2]);
    let random = frames("Random", 3000);
    assert_eq!(random[0], random[5]);
    (0..3).for_each(|frame| {
        assert_near(random[0].iter().filter(|&&it| it == frame).count() as f64, 1000, 100.0)
    });
}

#[test]
fn every_kind_of_png_gives_the_same_texels_and_keeps_its_proportions() {
    use png::{BitDepth::*, ColorType::*};
    for (color, depth, pixel) in [
        (Grayscale, Eight, &[0x66][..]),
        (Grayscale, Sixteen, &[0x66; 2]),
        (GrayscaleAlpha, Eight, &[0x66, 255]),
        (Indexed, Eight, &[0]),
        (Rgb, Eight, &[0x66; 3]),
        (Rgba, Sixteen, &[0x66, 0x66, 0x66, 0x66, 0x66, 0x66, 255, 255]),
    ] {
        let file = png([2, 5], color, depth, &pixel.repeat(10));
        let (world, _) = playing(
            &with_image(&file, r#"bursts: [(count: 1)], sprite: Image(path: "..\\art\\grid.png")"#)
                .unwrap(),
        );
        let mut list = emberfx::SpriteList::default();
        world.write_sprites(&mut list);
        for mip in list.batches()[0].texture.mips() {
            assert!(
                matches!(&mip.texels, emberfx::Texels::Color(texels) if texels.iter().all(|&it| it == [0x66, 0x66, 0x66, 255])),
                "{color:?}"
            );
        }
        assert_eq!((sprites(&world)[0].size, sprites(&world)[0].height), (8.0, 20.0));
    }
}

#[test]
fn a_bad_image_is_an_error_at_the_field_that_names_it() {
    let wide = png([8193, 1], png::ColorType::Grayscale, png::BitDepth::Eight, &[0; 8193]);
    for (file, image, words) in [
        (GRID, "path: »\"grid.png\"", "cannot read `grid.png`"),
        (GRID, "path: »\"C:/art/grid.png\"", "this computer only"),
        (&GRID[..60], "path: »\"../art/grid.png\"", "a whole PNG file"),
        (b"GIF89a and so on", "path: »\"../art/grid.png\"", "a whole PNG file"),
        (&wide, "path: »\"../art/grid.png\"", "8193x1"),
        (GRID, "path: \"../art/grid.png\", columns: »3", "do not divide"),
        (GRID, "path: \"../art/grid.png\", columns: 2, frames: »3", "do not fit"),
    ] {
        let fields = format!("rate: 1, sprite: Image({image})");
        let error = with_image(file, &fields.replace('»', "")).unwrap_err().to_string();
        let place = format!("ui/a.ron:1:{}", text(&fields).find('»').unwrap() + 1);
        assert!(error.contains(words) && error.contains(&place), "{error}");
    }
}
