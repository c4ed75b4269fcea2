//! Loading, editing and reloading files.

use std::fs;
use std::time::Duration;

use emberfx::format::{Document, Emitter, Value};
use emberfx::{Reader, Registry};

use crate::{Scene, fountain, milliseconds, parsed, timed};

pub const EXPLOSION: &str = include_str!("../../effects/explosion.ron");

pub fn run() {
    println!("Loading and editing");
    let report = |label: &str, count: usize, work: &mut dyn FnMut()| {
        println!("  {label:>40}: {:.3} ms", milliseconds(count, |_| timed(&mut *work)).0);
    };
    report("explosion.ron", 101, &mut || drop(parsed(EXPLOSION)));
    for side in [256, 4096] {
        let (text, image) =
            (r#"(emitters: [(sprite: Image(path: "a.png"))])"#, crate::glow_png(side));
        let load = || emberfx::Effect::parse_with("a", text, |_| Ok(image.clone()));
        report(&format!("an image of {side} px a side"), 5, &mut || drop(load()));
    }
    let many = format!("(emitters: [{}])", EXPLOSION_EMITTER.repeat(60));
    for (label, text) in
        [("an edit to explosion.ron", EXPLOSION), ("an edit among 60 emitters", &many)]
    {
        let mut document = Document::parse("a.ron", text.as_bytes()).expect("a valid effect");
        let (mut reader, mut drag) = (Reader::default(), 0.0);
        report(label, 21, &mut || {
            drag += 1.0;
            let emitters = document.effect.field_mut("emitters").and_then(Value::items_mut);
            emitters.expect("a list")[0].value.set(
                &Emitter::RECORD,
                "drag",
                Some(Value::Number(drag)),
            );
            reader.preview("a", "a.ron".as_ref(), document.text());
        });
    }
    println!("From a save to the new effect in use");
    [5, 1_000].into_iter().for_each(reload);
}

const EXPLOSION_EMITTER: &str = r##"(
    bursts: [(count: 40)], lifetime: (0.2, 0.5), speed: (80, 250), size_over_life: [(0, 1), (1, 0)],
    color: ["#ffc83c", "#ff8c14"], color_over_life: [(0, "#ffffff"), (1, "#80202000")], blend: Add,
),"##;

fn reload(files: usize) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let save = |file: usize, particles: usize| {
        fs::write(folder.path().join(format!("{file}.ron")), fountain(particles))
            .expect("a writable folder");
    };
    (0..files).for_each(|file| save(file, 1000));
    let mut effects = Registry::watch(&folder).expect("a readable folder");
    let mut scene = Scene::warm(effects.get("0").expect("a valid effect"), 1);
    let (median, longest) = milliseconds(41, |round| {
        std::thread::sleep(Duration::from_millis(70));
        timed(|| {
            save(0, 1001 + round);
            while effects.poll().is_empty() {
                std::thread::sleep(Duration::from_micros(100));
            }
            scene.world.reload(effects.get("0").expect("a valid effect"));
            scene.step();
        })
    });
    println!("  one file among {files:>4}: {median:.1} ms (longest {longest:.1} ms)");
}
