//! Promises that must hold for any input, tried on seeded random ones.

use emberfx::{Effect, Play, World};
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

use crate::support::*;

fn random_effect(rng: &mut Xoshiro256PlusPlus) -> Effect {
    let options: [&[&str]; 10] = [
        &["", "rate: 7.5,", "rate: 300,"],
        &["", "bursts: [(count: 30)],", "bursts: [(count: 3, every: 0.1), (at: 0.5, count: 200)],"],
        &["", "per_distance: 0.37,"],
        &["", "delay: 0.35,", "prewarm: 1.7,"],
        &["", "duration: 0.9,"],
        &["", "lifetime: (-0.2, 0.4),", "lifetime: (0.5, 3),"],
        &["", "shape: Circle(radius: 20),", "shape: Rect(width: 9, height: 50),", "shape: View,"],
        &["", "drag: 0.7,", "drag: 25,"],
        &["", "gravity: (x: -40, y: 300),"],
        &["", "direction_from: Motion, spread: 30,"],
    ];
    let emitters: String = (0..rng.random_range(1..4))
        .map(|_| format!("({}),", options.map(|choices| *choices.choose(rng).unwrap()).concat()))
        .collect();
    let priority = ["Low", "Normal", "High"].choose(rng).unwrap();
    let name = ["a", "b", "c"].choose(rng).unwrap();
    Effect::parse(name, format!("(priority: {priority}, emitters: [{emitters}])")).unwrap()
}

#[test]
fn any_effect_is_the_same_however_time_is_cut() {
    let mut compared = 0;
    for seed in 0..60 {
        let effect = random_effect(&mut rng(seed));
        let worlds = frame_cuts(2).into_iter().map(|frames| {
            let (mut world, handle) = playing(&effect);
            let mut time = 0.0;
            for dt in frames {
                time += dt;
                world.move_to(handle, [(130.0 * time) as f32, (-70.0 * time) as f32]);
                world.update(dt);
            }
            world
        });
        let worlds: Vec<World> = worlds.collect();
        for other in &worlds[1..] {
            let [a, b] = [&worlds[0], other].map(World::stats);
            assert_eq!((a.spawned, a.alive), (b.spawned, b.alive), "seed {seed}");
            for (a, b) in worlds[0].particles().iter().zip(other.particles()) {
                assert_eq!(a.lifetime, b.lifetime, "seed {seed}");
                assert_near((a.x - b.x).hypot(a.y - b.y), 0, 0.05);
                compared += 1;
            }
        }
    }
    assert!(compared > 10_000);
}

#[test]
fn the_cap_holds_and_no_place_leaks_whatever_a_game_does() {
    for seed in 0..30 {
        let rng = &mut rng(seed);
        let cap = rng.random_range(0..700);
        let mut world = World::seeded(cap, seed);
        let mut handles = vec![world.play(&random_effect(rng), [0.0, 0.0])];
        for _ in 0..200 {
            let handle = *handles.choose(rng).unwrap();
            let point = [rng.random_range(0.0..500.0), rng.random_range(0.0..500.0)];
            match rng.random_range(0..12) {
                0 | 1 => {
                    handles.push(world.play_with(
                        &random_effect(rng),
                        Play::at(point).layer(rng.random_range(0..3)),
                    ))
                }
                2 => world.reload(&random_effect(rng)),
                3 => world.stop(handle),
                4 => world.kill(handle),
                5 => world.move_to(handle, point),
                _ => world.update(rng.random_range(0.0..0.1)),
            }
            let stats = world.stats();
            assert!(stats.peak <= cap, "seed {seed}");
            assert_eq!(
                [world.particles().len(), sprites(&world).len()],
                [stats.alive; 2],
                "seed {seed}"
            );
        }
        world.clear();
        world.play(&effect("bursts: [(count: 1000)]"), [0.0, 0.0]);
        assert_eq!(world.stats().alive, cap);
    }
}

#[test]
fn a_mangled_file_either_plays_or_has_a_located_error() {
    let clean: Vec<char> = include_str!("../fixtures/every_field.ron").chars().collect();
    let scraps: Vec<char> = "()[]{},:\"'#/*\\r-.e09 \n\r\té“\0".chars().collect();
    let (rng, mut loaded) = (&mut rng(1), 0);
    for _ in 0..3000 {
        let mut chars = clean.clone();
        for _ in 0..rng.random_range(1..4) {
            let at = rng.random_range(0..chars.len());
            let end = (at + rng.random_range(0..3)).min(chars.len());
            chars.splice(at..end, scraps.choose(rng).copied().filter(|_| rng.random_bool(0.7)));
        }
        match Effect::parse("mangled", String::from_iter(chars)) {
            Ok(effect) => {
                let mut world = World::new(500);
                world.play(&effect, [0.0, 0.0]);
                world.advance(0.6);
                assert!(
                    sprites(&world)
                        .iter()
                        .all(|it| (it.position[0] + it.position[1] + it.size).is_finite())
                );
                loaded += 1;
            }
            Err(error) => assert!(error.to_string().contains("--> mangled.ron:"), "{error}"),
        }
    }
    assert!(
        (100..2900).contains(&loaded),
        "{loaded} loaded, so one of the two outcomes is barely tried"
    );
}
