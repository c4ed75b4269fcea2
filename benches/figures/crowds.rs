//! Many instances: the cost of each should not depend on how many there are.

use emberfx::{Play, SpriteList, World};

use crate::{DT, milliseconds, parsed, timed};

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
        let (mut world, mut sprites) = (World::new(1_000_000), SpriteList::default());
        for layer in (0..3).cycle().take(count) {
            world.play_with(&small, Play::at([0.0, 0.0]).layer(layer));
        }
        report(count, "", &mut || {
            timed(|| {
                world.update(DT);
                world.write_sprites(&mut sprites);
            })
        });
    }
}

fn report(count: usize, label: &str, frame: &mut dyn FnMut() -> std::time::Duration) {
    let (median, _) = milliseconds(31, |_| frame());
    let allocations = allocation_counter::measure(|| (0..10).for_each(|_| _ = frame())).count_total;
    let each = median * 1e6 / count as f64;
    println!(
        "  {count:>6} {label:10}: {median:7.3} ms, {each:3.0} ns each, {allocations} allocations once warm"
    );
}
