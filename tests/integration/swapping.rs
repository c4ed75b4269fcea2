//! What a reload does to effects that are running.

use emberfx::{Effect, World};

use crate::support::*;

fn emitters(list: &str) -> Effect {
    parse(&format!("(emitters: [{list}])"))
}

#[test]
fn live_particles_keep_their_state_and_take_the_new_settings() {
    let (mut world, _) = playing(&effect("bursts: [(count: 50)], lifetime: (1, 2), size: (1, 2)"));
    world.update(0.2);
    let state = |world: &World| -> Vec<_> {
        world
            .particles()
            .iter()
            .map(|p| ([p.x, p.y, p.vx, p.vy, p.age, p.lifetime], p.size))
            .collect()
    };
    let before = state(&world);
    world.reload(&effect("bursts: [(count: 50)], lifetime: 9, size: (10, 20), color: \"#00f\", blend: Add, gravity: (y: 100)"));
    assert!(sprites(&world).iter().all(|sprite| sprite.color == [0, 0, 65535, 0]));
    for (old, new) in before.iter().zip(state(&world)) {
        assert_eq!(old.0, new.0);
        assert_near(new.1, old.1 * 10.0, 1e-4);
    }
    world.update(0.1);
    assert_eq!(world.stats().spawned, 50, "the burst is past");
    before
        .iter()
        .zip(world.particles())
        .for_each(|(old, new)| assert_near(new.vy - old.0[3], 10, 1e-3));
}

#[test]
fn emitters_match_by_name_so_removed_ones_vanish_and_added_ones_start_now() {
    let [a, b, c] = [("a", 1), ("b", 2), ("c", 3)].map(|(name, count)| {
        format!(
            "(name: {name:?}, bursts: [(count: {count}), (count: {count}, at: 0.3)], lifetime: 9)"
        )
    });
    let (mut world, _) = playing(&emitters(&format!("{a}, {b}")));
    world.update(0.2);
    world.reload(&emitters(&format!("{c}, {a}")));
    world.update(0.2);
    let ages: Vec<_> =
        world.particles().iter().map(|p| (p.emitter, (p.age * 10.0).round() as u8)).collect();
    assert_eq!(ages, [("c", 2), ("c", 2), ("c", 2), ("a", 4), ("a", 1)]);
    assert_eq!(world.stats().alive, 5);
}

#[test]
fn a_new_delay_matters_only_while_the_emitter_still_waits() {
    let delayed = |delay| effect(&format!("delay: {delay}, bursts: [(count: 1)], lifetime: 99"));
    let (mut world, _) = playing(&delayed(5));
    world.advance(2.0);
    world.reload(&delayed(1));
    world.update(0.1);
    assert_eq!(world.stats().spawned, 1);
    world.reload(&delayed(9));
    world.advance(20.0);
    assert_eq!(world.stats().spawned, 1);
}

#[test]
fn a_reload_neither_restarts_a_stopped_instance_nor_touches_another_effect() {
    let (mut world, handle) = playing(&effect("rate: 10"));
    world.play(&Effect::parse("other", text("bursts: [(count: 1)], size: 3")).unwrap(), [0.0, 0.0]);
    world.update(0.1);
    world.stop(handle);
    world.reload(&emitters("(rate: 10, size: 5), (bursts: [(count: 9)])"));
    world.update(0.1);
    assert_eq!(sprites(&world).iter().map(|sprite| sprite.size).collect::<Vec<_>>(), [5.0, 3.0]);
}

#[test]
fn particles_stay_put_when_a_reload_adds_or_removes_forces_ribbons_or_local_space() {
    let with = |fields: &str| effect(&format!("bursts: [(count: 300)], lifetime: 9, {fields}"));
    let mut world = World::new(9000);
    world.play_with(&with(""), emberfx::Play::at([70.0, 30.0]).aim(40.0).scale(2.0).seed(1));
    let mut time = 0.0;
    for fields in [
        "max_speed: 900",
        "ribbon: ()",
        "space: Local, ribbon: ()",
        "space: Local",
        "align: Motion",
        "",
    ] {
        world.update(0.013);
        world.reload(&with(fields));
        for dt in [0.0, 0.13] {
            world.update(dt);
            time += dt + if dt == 0.0 { 0.013 } else { 0.0 };
            assert_eq!(world.particles().len(), 300);
            world
                .particles()
                .iter()
                .for_each(|p| assert_near((p.x - 70.0).hypot(p.y - 30.0), 200.0 * time, 0.01));
        }
    }
    assert_eq!(world.stats().alive, 300);
}
