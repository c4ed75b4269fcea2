//! `cargo bench`: the figures in `docs/performance.md`, through the public API.

mod crowds;
mod features;
mod seeking;
#[allow(dead_code, reason = "the program uses the rest")]
#[path = "../../src/showcase.rs"]
mod showcase;

use std::fs;
use std::time::{Duration, Instant};

use emberfx::format::Color;
use emberfx::{Alpha, Bitmap, Camera, CpuRenderer, Effect, Play, Registry, SpriteList, World};

const DT: f64 = 1.0 / 60.0;

/// `cargo bench -- NAME` runs one of these.
const SECTIONS: [(&str, fn()); 7] = [
    ("frames", frames),
    ("features", features::run),
    ("crowds", crowds::run),
    ("memory", memories),
    ("raster", rasters),
    ("seeking", seeking::run),
    ("reload", reloads),
];

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    for (name, run) in SECTIONS {
        if wanted.is_empty() || wanted.iter().any(|it| it == name) {
            run();
        }
    }
}

fn frames() {
    println!("Update and sprite list");
    for (particles, instances) in [(5_000, 1), (100_000, 1), (1_000_000, 1), (90_000, 1_000)] {
        frame(particles, instances);
    }
}

fn memories() {
    println!("Heap in columns and sprites, beyond an empty world's");
    [5_000, 100_000, 1_000_000].into_iter().for_each(memory);
}

fn rasters() {
    println!("The CPU renderer at 1280x720");
    let spread = |fields: &str| format!("(emitters: [(rate: 1000, shape: View, {fields})])");
    for (label, text) in [
        ("nothing", fountain(0)),
        ("5,000 discs of 2 to 6 px", fountain(5_000)),
        ("100,000 discs of 2 to 6 px", fountain(100_000)),
        ("1,000 glows of 200 px", spread("sprite: Glow, size: 200")),
        ("1,000 turned puffs of 60 px", spread("sprite: Puff, size: 60, spin: 90")),
    ] {
        raster(label, &text);
    }
}

fn reloads() {
    println!("From a save to the new effect in use");
    [5, 1_000].into_iter().for_each(reload);
}

/// Lives average 1.5 s, so this settles at `particles`.
fn fountain(particles: usize) -> String {
    fountain_with(particles, "")
}

/// The floor and the parameter cost nothing unless `fields` use them.
fn fountain_with(particles: usize, fields: &str) -> String {
    format!(
        r##"(colliders: [Floor(y: 150)], parameters: [(name: "p", default: 0.5)], emitters: [(
            rate: {}, lifetime: (1, 2), speed: (60, 240), gravity: (x: 0, y: 120), drag: 0.5,
            size: 6, size_over_life: [(0, 1), (1, 0.333)],
            color_over_life: [(0, "#ffffb3ff"), (0.5, "#ff8c14cc"), (1, "#db3d1400")],
            {fields}
        )])"##,
        particles as f64 / 1.5
    )
}

struct Scene {
    world: World,
    sprites: SpriteList,
}

impl Scene {
    fn warm(effect: &Effect, instances: u64) -> Self {
        let mut scene = Self { world: World::new(4_000_000), sprites: SpriteList::default() };
        for seed in 0..instances {
            scene.world.play_with(effect, Play::at([640.0, 300.0]).seed(seed));
        }
        (0..150).for_each(|_| scene.step());
        scene
    }

    fn step(&mut self) {
        self.world.update(DT);
        self.world.take_events().for_each(drop);
        self.world.write_sprites(&mut self.sprites);
    }
}

fn parsed(text: &str) -> Effect {
    Effect::parse("bench", text).expect("a valid effect")
}

/// The median and the longest of `count` times, in milliseconds.
fn milliseconds(count: usize, time: impl FnMut(usize) -> Duration) -> (f64, f64) {
    let mut times: Vec<Duration> = (0..count).map(time).collect();
    times.sort();
    (times[count / 2].as_secs_f64() * 1e3, times[count - 1].as_secs_f64() * 1e3)
}

fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

fn frame(particles: usize, instances: usize) {
    let mut scene = Scene::warm(&parsed(&fountain(particles / instances)), instances as u64);
    let (median, _) = milliseconds(200, |_| timed(|| scene.step()));
    println!("  {particles:>9} particles in {instances:>4} instances: {median:.4} ms");
}

fn memory(particles: usize) {
    let effect = parsed(&fountain(particles));
    let mut alive = 0;
    let empty = allocation_counter::measure(|| drop(World::new(4_000_000))).bytes_max;
    let heap = allocation_counter::measure(|| alive = Scene::warm(&effect, 1).sprites.len());
    println!(
        "  {particles:>9} particles: {:.1} bytes each at the peak",
        (heap.bytes_max - empty) as f64 / alive as f64
    );
}

fn raster(label: &str, text: &str) {
    let sprites = Scene::warm(&parsed(text), 1).sprites;
    let (mut renderer, mut bitmap) =
        (CpuRenderer::default(), Bitmap::new([1280, 720], Alpha::Straight));
    let black = Color([0, 0, 0, 255]);
    let (median, _) = milliseconds(21, |_| {
        timed(|| renderer.draw(&mut bitmap, black, Camera::default(), &sprites))
    });
    println!("  {label:>28}: {median:.2} ms");
}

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
