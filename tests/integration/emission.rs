//! Cycles, limits, held particles and shapes.

use emberfx::{Kind, Particle};

use crate::support::*;

#[test]
fn a_cycle_repeats_bursts_and_duration() {
    let fields = "cycle: 0.3, cycles: 3, bursts: [(count: 1, every: 0.15)], rate: 20, duration: 0.1, lifetime: 9";
    for frames in frame_cuts(2) {
        let (mut world, handle) = playing(&effect(fields));
        frames.iter().for_each(|&dt| world.update(dt));
        let born: Vec<_> =
            world.particles().iter().map(|p| ((2.0 - p.age) * 100.0).round() as u32).collect();
        assert_eq!(born, [0, 5, 10, 15, 30, 35, 40, 45, 60, 65, 70, 75]);
        assert!(!world.instance(handle).unwrap().is_emitting());
    }
}

#[test]
fn births_follow_the_integral_of_the_rate_curve() {
    // A ramp from 0 to 2 gives 1000 t² births by time t of each second.
    for frames in frame_cuts(2) {
        let (mut world, _) = playing(&effect(
            "rate: 1000, cycle: 1, rate_over_cycle: [(0, 0), (1, 2)], lifetime: 9",
        ));
        frames.iter().for_each(|&dt| world.update(dt));
        assert_eq!(world.stats().spawned, 2000);
        for (number, particle) in (1..).zip(world.particles()) {
            let cycle = (number - 1) / 1000;
            assert_near(
                2.0 - particle.age,
                f64::from(cycle) + (f64::from(number - cycle * 1000) / 1000.0).sqrt(),
                1e-4,
            );
        }
    }
}

#[test]
fn an_emitters_limit_skips_births_without_calling_them_dropped() {
    let (mut world, _) = playing(&effect("rate: 500, limit: 7"));
    world.advance(3.0);
    assert_eq!((world.stats().peak, world.stats().alive, world.stats().dropped), (7, 7, 0));
}

#[test]
fn a_held_particle_repeats_its_life_until_stopped_and_then_finishes_it() {
    let effect = effect(
        "bursts: [(count: 1)], until_stopped: true, lifetime: 2, size: 10, size_over_life: [(0, 0), (1, 1)]",
    );
    let (mut world, handle) = playing(&effect);
    world.advance(100.5);
    assert_near(world.particles()[0].size, 2.5, 1e-3);
    assert!(effect.kind() == Kind::Endless && world.instance(handle).unwrap().is_emitting());
    world.stop(handle);
    world.advance(1.49);
    assert_eq!(world.stats().alive, 1);
    world.advance(0.02);
    assert!(world.instance(handle).is_none());
}

/// Every birth satisfies `holds`, and `share` of them satisfy `counted`.
#[track_caller]
fn assert_shape(
    shape: &str,
    holds: fn(&Particle) -> bool,
    counted: fn(&Particle) -> bool,
    share: f64,
) {
    let fields = format!(
        "bursts: [(count: 20000)], speed: 1, spread: 0, direction: 0, direction_from: Outward, shape: {shape}"
    );
    let (world, _) = playing(&effect(&fields));
    let particles = world.particles();
    assert!(particles.iter().all(holds), "{shape}: {:?}", particles.iter().find(|it| !holds(it)));
    assert_near(particles.iter().filter(|it| counted(it)).count() as f64 / 20000.0, share, 0.012);
}

#[test]
fn shapes_fill_evenly_by_area_or_by_length_and_launch_outward() {
    fn radius(p: &Particle) -> f32 {
        assert_near(p.x * p.vx + p.y * p.vy, p.x.hypot(p.y), 1e-3);
        p.x.hypot(p.y)
    }
    fn oval(p: &Particle) -> f32 {
        (p.x / 100.0).hypot(p.y / 10.0)
    }
    assert_shape(
        "Circle(radius: 50), edge: true",
        |p| (radius(p) - 50.0).abs() < 1e-3,
        |p| p.x > 25.0,
        1.0 / 3.0,
    );
    assert_shape(
        "Ring(radius: 20, width: 20)",
        |p| (9.99..30.01).contains(&radius(p)),
        |p| radius(p) < 20.0,
        3.0 / 8.0,
    );
    assert_shape(
        "Ring(radius: 20, width: 20), edge: true",
        |p| (radius(p) - 20.0).abs() > 9.99,
        |p| radius(p) < 20.0,
        0.25,
    );
    assert_shape("Ellipse(width: 200, height: 20)", |p| oval(p) < 1.0001, |p| oval(p) < 0.5, 0.25);
    // So flat an ellipse is nearly two lines, each of which is half within 50 px of the middle.
    assert_shape(
        "Ellipse(width: 200, height: 20), edge: true",
        |p| (oval(p) - 1.0).abs() < 1e-3 && p.y * p.vy >= 0.0,
        |p| p.x.abs() < 50.0,
        0.4925,
    );
    assert_shape(
        "Rect(width: 60, height: 20), edge: true",
        |p| p.x * p.vx == 30.0 || p.y * p.vy == 10.0,
        |p| p.vy != 0.0,
        0.75,
    );
    assert_shape(
        "Line(from: (x: 10), to: (x: 50)), offset: (y: 3)",
        |p| (p.y, p.vx, p.vy) == (3.0, 0.0, -1.0),
        |p| p.x < 20.0,
        0.25,
    );
    assert_shape(
        "Polyline(points: [(), (x: 30), (x: 30), (x: 30, y: 10)])",
        |p| p.y == 0.0 || p.x == 30.0,
        |p| p.vx > 0.99,
        0.25,
    );
}

#[test]
fn a_particle_takes_its_share_of_the_instances_velocity() {
    let (mut world, handle) = playing(&effect("rate: 10, speed: 0, inherit: (velocity: 0.25)"));
    world.move_to(handle, [40.0, -8.0]);
    world.update(0.1);
    assert_eq!((world.particles()[0].vx, world.particles()[0].vy), (100.0, -20.0));
}

#[test]
fn leaving_the_view_and_coming_back_within_one_step_still_ends_a_particle() {
    let fields = "rate: 200, lifetime: 3, speed: (1205, 1240), spread: 10, gravity: (y: 2000), die_outside_view: true";
    let counts = [4, 30, 144].map(|hertz| {
        let mut world = emberfx::World::seeded(1000, 1);
        world.play(&effect(fields), [640.0, 360.0]);
        (0..3 * hertz).for_each(|_| world.update(1.0 / f64::from(hertz)));
        world.stats().alive
    });
    assert_eq!(counts, [counts[2]; 3]);
}
