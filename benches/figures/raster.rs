//! The CPU renderer on each kind of sprite.

use emberfx::format::Color;
use emberfx::{Alpha, Bitmap, Camera, CpuRenderer};

use crate::{Scene, fountain, fountain_with, milliseconds, parsed, timed};

pub fn run() {
    println!("The CPU renderer at 1280x720");
    let spread = |fields: &str| format!("(emitters: [(rate: 1000, shape: View, {fields})])");
    let image = "sprite: Image(path: \"256.png\")";
    for (label, text) in [
        ("nothing", fountain(0)),
        ("5,000 discs of 2 to 6 px", fountain(5_000)),
        ("100,000 discs of 2 to 6 px", fountain(100_000)),
        ("1,000 glows of 200 px", spread("sprite: Glow, size: 200")),
        ("1,000 turned puffs of 60 px", spread("sprite: Puff, size: 60, spin: 90")),
        ("1,000 images of 100 px", spread(&format!("{image}, size: 100"))),
        ("1,000 turned images of 100 px", spread(&format!("{image}, size: 100, spin: 90"))),
        ("10,000 streaks", fountain_with(10_000, "stretch: 0.1")),
        ("10,000 ribbons of 0.1 s", fountain_with(10_000, "ribbon: (seconds: 0.1)")),
    ] {
        let sprites = Scene::warm(&parsed(&text), 1).sprites;
        let (mut renderer, mut bitmap) =
            (CpuRenderer::default(), Bitmap::new([1280, 720], Alpha::Straight));
        let black = Color([0, 0, 0, 255]);
        let (median, _) = milliseconds(21, |_| {
            timed(|| renderer.draw(&mut bitmap, black, Camera::default(), &sprites))
        });
        println!("  {label:>30}: {median:.2} ms");
    }
}
