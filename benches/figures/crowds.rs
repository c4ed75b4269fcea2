//! Many instances: the cost of each should not depend on how many there are.

use emberfx::format::Collider;
use emberfx::{Play, World};

use crate::{Scene, fountain_with, milliseconds, parsed, timed};

pub fn run() {
    println!("One-shots of 20 particles, all fired in one frame on mixed layers");
    let burst = parsed("(priority: High, emitters: [(bursts: [(count: 20)], lifetime: 0.1)])");
    let filler = parsed("(priority: Low, emitters: [(bursts: [(count: 20)], lifetime: 0.1)])");
    for (count, is_at_cap) in
        [(100, false), (1_000, false), (10_000, false), (1_000, true), (10_000, true)]
    {
        let mut world = World::new(20 * count);
        let mut fire = || {
            for _ in 0..if is_at_cap { count } else { 0 } {
                world.play(&filler, [0.0, 0.0]);
            }
            let time = timed(|| {
                for layer in (0..3).cycle().take(count) {
                    world.play_with(&burst, Play::at([0.0, 0.0]).layer(layer));
                }
            });
            world.update(0.2);
            world.take_events().for_each(drop);
            time
        };
        report(count, if is_at_cap { "at the cap" } else { "" }, &mut fire);
    }

    println!("Running instances of 10 particles: update and sprite list");
    let small = parsed("(emitters: [(rate: 10, prewarm: 1)])");
    for count in [100, 1_000, 10_000] {
        let mut scene = Scene::new(1_000_000);
        for layer in (0..3).cycle().take(count) {
            scene.world.play_with(&small, Play::at([0.0, 0.0]).layer(layer));
        }
        report(count, "", &mut || timed(|| scene.step()));
    }
    textures();
    eviction();
    colliders();
}

fn textures() {
    println!("The same, each with one of 100 images");
    let effects: Vec<_> = (8..108)
        .map(|side| {
            parsed(&format!(
                "(emitters: [(rate: 10, prewarm: 1, sprite: Image(path: \"{side}.png\"))])"
            ))
        })
        .collect();
    for count in [1_000, 10_000] {
        let mut scene = Scene::new(1_000_000);
        effects
            .iter()
            .cycle()
            .take(count)
            .for_each(|effect| _ = scene.world.play(effect, [0.0, 0.0]));
        report(count, "", &mut || timed(|| scene.step()));
    }
}

fn eviction() {
    println!("Particles at a full cap, a tenth of them evicted every frame");
    for cap in [10_000, 100_000, 1_000_000] {
        let mut scene = Scene::new(cap);
        let filler = format!("(priority: Low, emitters: [(rate: {}, lifetime: 9)])", 20 * cap);
        scene.world.play(&parsed(&filler), [0.0, 0.0]);
        let burst =
            parsed(&format!("(emitters: [(bursts: [(count: {})], lifetime: 0.01)])", cap / 10));
        report(cap, "", &mut || {
            timed(|| {
                scene.world.play(&burst, [0.0, 0.0]);
                scene.step();
            })
        });
    }
}

fn colliders() {
    println!("A level's boxes, with 10,000 particles that bounce");
    let effect = parsed(&fountain_with(10_000, "collision: Bounce(),"));
    for count in [10, 100, 1_000] {
        let mut scene = Scene::warm(&effect, 1);
        scene.world.set_colliders((0..count).map(|at| {
            let [x, y] = [(at % 50) as f32 * 128.0, (at / 50) as f32 * 128.0 + 200.0];
            Collider::Box { from: [x, y].into(), to: [x + 64.0, y + 32.0].into() }
        }));
        report(count, "", &mut || timed(|| scene.step()));
    }
}

fn report(count: usize, label: &str, frame: &mut dyn FnMut() -> std::time::Duration) {
    let (median, _) = milliseconds(31, |_| frame());
    let allocations = allocation_counter::measure(|| (0..10).for_each(|_| _ = frame())).count_total;
    let each = median * 1e6 / count as f64;
    println!(
        "  {count:>6} {label:10}: {median:7.3} ms, {each:5.1} ns each, {allocations} allocations once warm"
    );
}
