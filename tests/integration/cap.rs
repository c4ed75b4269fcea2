//! The particle budget, and the memory behind it.

use allocation_counter::measure;
use emberfx::{Effect, SpriteList, World};

use crate::support::*;

fn ranked(priority: &str, fields: &str) -> Effect {
    Effect::parse(priority, format!("(priority: {priority}, emitters: [({fields})])")).unwrap()
}

fn count(world: &World, effect: &str) -> usize {
    world.particles().iter().filter(|particle| particle.effect == effect).count()
}

#[test]
fn births_are_never_queued_at_the_cap() {
    let mut world = World::new(500);
    let filler = world.play(&effect("bursts: [(count: 500)], lifetime: 99"), [0.0, 0.0]);
    world.play(&effect("rate: 100"), [0.0, 0.0]);
    (0..600).for_each(|_| world.update(1.0 / 60.0));
    assert_eq!((world.stats().spawned, world.stats().dropped), (500, 1000));
    world.kill(filler);
    world.update(1.0 / 60.0);
    assert_eq!(world.stats().alive, 1);
}

#[test]
fn births_are_never_queued_at_rate_zero() {
    let with_rate = |rate| effect(&format!("rate: {rate}, bursts: [(count: 1)], lifetime: 99"));
    let (mut world, _) = playing(&with_rate(0));
    (0..600).for_each(|_| world.update(1.0 / 60.0));
    world.reload(&with_rate(100));
    world.update(1.0 / 60.0);
    assert_eq!(world.stats().spawned, 2);
}

#[test]
fn a_full_pool_still_ages_and_emission_resumes() {
    let mut world = World::new(100);
    world.play(&effect("rate: 1000, lifetime: 1"), [0.0, 0.0]);
    world.advance(0.9);
    assert_eq!((world.stats().alive, world.stats().spawned), (100, 100));
    (0..18).for_each(|_| world.update(1.0 / 60.0));
    assert_eq!((world.stats().alive, world.stats().spawned), (100, 200));
    assert!(world.particles().iter().all(|particle| particle.age < 0.22));
}

#[test]
fn a_high_priority_burst_takes_the_oldest_low_priority_places() {
    for delay in [0.0, 0.01] {
        let mut world = World::new(1000);
        world.play(&ranked("Low", "rate: 1000, lifetime: 99"), [0.0, 0.0]);
        world.advance(2.0);
        let kept: Vec<f32> = world.particles()[200..].iter().map(|snow| snow.vx).collect();
        world.play(&ranked("High", &format!("delay: {delay}, bursts: [(count: 200)]")), [0.0, 0.0]);
        world.update(0.02);
        let stats = world.stats();
        assert_eq!(
            (count(&world, "High"), stats.alive, stats.peak, stats.evicted),
            (200, 1000, 1000, 200)
        );
        assert!(world.particles()[..800].iter().map(|snow| snow.vx).eq(kept));
    }
}

#[test]
fn the_lowest_priority_gives_way_first_and_equals_never_do() {
    let mut world = World::new(100);
    let mut fire = |priority, count: u32| {
        world.play(&ranked(priority, &format!("bursts: [(count: {count})]")), [0.0, 0.0]);
        ["Low", "Normal", "High"].map(|name| self::count(&world, name))
    };
    assert_eq!(fire("Normal", 60), [0, 60, 0]);
    assert_eq!(fire("Low", 60), [40, 60, 0]);
    assert_eq!(fire("High", 50), [0, 50, 50]);
    assert_eq!(fire("Normal", 10), [0, 50, 50]);
    assert_eq!(fire("High", 70), [0, 0, 100]);
    assert_eq!((world.stats().dropped, world.stats().evicted), (20 + 10 + 20, 100));
}

#[test]
fn births_that_end_within_a_long_frame_take_no_place() {
    let mut world = World::new(1200);
    world.play(&effect("rate: 100000, lifetime: (0.001, 0.019)"), [0.0, 0.0]);
    world.update(0.25);
    assert_eq!((world.stats().spawned, world.stats().dropped), (25_000, 0));
    assert_near(world.stats().alive as f64, 1000, 60.0);
}

#[test]
fn absurd_amounts_cost_no_more_than_the_cap() {
    for fields in [
        "rate: 1e12",
        "rate: 3e38, lifetime: (0.001, 0.01)",
        "bursts: [(count: 4000000000)]",
        "bursts: [(count: 3e38, every: 0.000001)]",
        "per_distance: 3e38",
        "rate: 1e12, max_speed: 9, prewarm: 3, cycle: 0.01",
        "rate: 1e12, prewarm: 1e9, lifetime: 1e9, speed: 1e9, gravity: (x: 1e9, y: -1e9)",
    ] {
        let effect = effect(fields);
        let heap = measure(|| {
            let mut world = World::new(1000);
            let handle = world.play(&effect, [0.0, 0.0]);
            for (frame, dt) in
                [3600.0, -1.0, f64::NAN, f64::INFINITY, 1e-320, 0.016].into_iter().enumerate()
            {
                world.move_to(handle, [frame as f32 + 1.0, 0.0]);
                world.update(dt);
                assert_eq!(world.stats().alive, 1000, "{fields}");
                assert!(
                    world.particles().iter().all(|p| (p.x + p.y + p.vx + p.vy + p.age).is_finite())
                );
            }
            assert!(world.stats().dropped > 1_000_000_000);
        });
        assert!(heap.bytes_max < 500_000, "{fields} took {} bytes", heap.bytes_max);
    }
}

#[test]
fn a_long_frame_counts_as_a_quarter_second_and_a_nonsensical_one_as_none() {
    let (mut world, _) = playing(&effect("bursts: [(count: 1)]"));
    for dt in [-5.0, f32::NAN, 3600.0, f32::NEG_INFINITY] {
        world.update(dt);
    }
    assert_eq!(world.particles()[0].age, 0.25);
}

#[test]
fn memory_does_not_grow_with_the_effects_that_have_played() {
    // Each keeps one particle for ever, so that its instance never gets to be thrown away.
    let effects: Vec<Effect> = (0..100)
        .map(|index| {
            let priority = ["Low", "Normal", "High"][index % 3];
            let emitters = format!(
                "(bursts: [(count: 1)], lifetime: 999), (bursts: [(count: 1e6)], size: {index})"
            );
            parse(&format!("(priority: {priority}, emitters: [{emitters}])"))
        })
        .collect();
    let (mut world, mut list) = (World::new(50_000), SpriteList::default());
    let mut fill = |effects: &[Effect]| {
        measure(|| {
            for effect in effects {
                world.play(effect, [0.0, 0.0]);
                world.write_sprites(&mut list);
                assert_eq!(list.len(), 50_000);
                world.advance(1.1);
            }
        })
    };
    let (first, rest) = (fill(&effects[..1]), fill(&effects[1..]));
    assert!(rest.bytes_max < first.bytes_current as u64, "{first:?} then {rest:?}");
}

#[test]
fn warm_frames_allocate_nothing() {
    let steady = ranked("Low", "rate: 9000, lifetime: (0.5, 1), color: [\"#f00\", \"#00f\"]");
    let burst = ranked(
        "High",
        "bursts: [(count: 300), (count: 20, every: 0.02, times: 5)], lifetime: 0.3, sprite: Glow",
    );
    let effects = emberfx::Registry::load(in_repo("effects")).unwrap();
    let (mut world, mut list) = (World::seeded(12_000, 1), SpriteList::default());
    let torch = world.play(&steady, [0.0, 0.0]);
    let mut run = |frames| {
        for frame in 0..frames {
            if frame % 5 == 0 {
                world.play(&burst, [0.0, 0.0]);
            }
            if frame % 30 == 0 {
                world.play_with(
                    effects.get("fireworks").unwrap(),
                    emberfx::Play::at([0.0, 0.0]).seed(1),
                );
            }
            world.move_to(torch, [frame as f32, 0.0]);
            world.update(1.0 / 60.0);
            world.write_sprites(&mut list);
        }
    };
    run(600);
    assert_eq!(measure(|| run(300)).count_total, 0);
    assert!(world.stats().evicted > 0);
}
