//! What a game sets on an instance, and how sprites are posed.

use std::f32::consts::PI;

use emberfx::format::Color;
use emberfx::{Play, Sprite, World};

use crate::support::*;

fn after(seconds: f64, text: &str, play: Play) -> Vec<Sprite> {
    let mut world = World::new(10_000);
    world.play_with(&parse(text), play.seed(1));
    world.advance(seconds);
    sprites(&world)
}

/// Where the picture's top right corner is, from its centre.
fn corner(sprite: &Sprite) -> [f32; 2] {
    let ((sin, cos), x, y) = (sprite.angle.sin_cos(), sprite.size / 2.0, -sprite.height / 2.0);
    [x * cos - y * sin, x * sin + y * cos]
}

#[test]
fn a_scaled_and_mirrored_instance_is_the_same_picture_scaled_and_mirrored() {
    for (space, align) in
        [("World", "Motion"), ("Local", "Motion"), ("World", "Aim"), ("Local", "Screen")]
    {
        let text = format!(
            "(colliders: [Floor(y: 90)], emitters: [(name: \"p\", rate: 40, lifetime: 0.8, space: {space}, offset: (x: 20, y: 5), shape: Rect(width: 30, height: 9),
                direction: 20, spread: 70, gravity: (x: 30, y: 200), max_speed: 160, heading_over_life: [(0, 0), (1, 30)], collision: Bounce(),
                forces: [Wind(x: 40), Tangential(acceleration: 50), Orbit(speed: 20), Attractor(at: (x: 90), strength: 99, radius: 200)],
                align: {align}, rotation: 10, spin: 50, scale: (x: 2), pivot: (x: 0.1, y: 0.8), stretch: 0),
                (trigger: Alive(of: \"p\"), per_distance: 0.05, direction_from: Motion, direction: 90, spread: 0)])"
        );
        let at = Play::at([0.0, 0.0]).aim(25.0);
        let (plain, changed) =
            (after(1.0, &text, at), after(1.0, &text, at.scale(2.0).mirrored(true)));
        assert!(plain.len() > 100 && plain.len() == changed.len());
        for (index, (plain, changed)) in plain.iter().zip(&changed).enumerate() {
            let is_posed = index < 32;
            // The 0.002 px that a bounce keeps off the floor does not scale, and can turn a child by 0.1°.
            let tolerance = if is_posed { 0.05 } else { 0.3 };
            for (axis, factor) in [-2.0, 2.0].into_iter().enumerate() {
                assert_near(changed.position[axis], plain.position[axis] * factor, tolerance);
                assert_near(
                    corner(changed)[axis].abs(),
                    (corner(plain)[axis] * factor).abs(),
                    0.05,
                );
                assert!(
                    !is_posed
                        || (corner(changed)[axis] - corner(plain)[axis] * factor).abs() < 0.05
                );
            }
        }
    }
}

#[test]
fn local_particles_go_with_the_instance_and_world_ones_stay() {
    let emitter = |space| {
        format!(
            "(bursts: [(count: 1)], direction: 0, spread: 0, gravity: (y: 200), space: {space}),"
        )
    };
    let mut world = World::new(2);
    let effect = parse(&format!("(emitters: [{}{}])", emitter("World"), emitter("Local")));
    let handle = world.play_with(&effect, Play::at([0.0, 0.0]).aim(-90.0));
    world.advance(0.5);
    world.teleport(handle, [1000.0, 0.0]);
    assert_eq!(
        sprites(&world).iter().map(|it| it.position).collect::<Vec<_>>(),
        [[0.0, -25.0], [1000.0, -25.0]]
    );
    world.aim(handle, 0.0);
    world.set_scale(handle, 2.0);
    assert_eq!((sprites(&world)[1].position, sprites(&world)[1].size), ([1050.0, 0.0], 16.0));
}

#[test]
fn tint_multiplies_and_time_scale_stretches() {
    let text = text("rate: 30, gravity: (y: 99), color: \"#ff0\"");
    let at = Play::at([0.0, 0.0]);
    assert_eq!(after(1.0, &text, at.time_scale(0.5)).len(), 15);
    assert_near(
        after(1.0, &text, at.time_scale(0.5))[0].position[1],
        after(0.5, &text, at)[0].position[1],
        1e-3,
    );
    assert_eq!(after(1.0, &text, at.time_scale(0.0)), []);
    assert_eq!(after(0.1, &text, at.tint(Color([0, 255, 255, 51])))[0].color, [0, 13107, 0, 13107]);
}

#[test]
fn a_parameter_drives_values_while_it_plays_within_its_range() {
    let file = |default: u32| {
        let driven = "(field: Rate, by: \"heat\"), (field: Speed, by: \"heat\"), (field: Lifetime, by: \"heat\"), (field: Count, by: \"heat\"),
            (field: Size, by: \"heat\", curve: [(0, 1), (4, 3)]), (field: Alpha, by: \"heat\", curve: [(1, 1), (4, 0.25)])";
        let emitter = format!("(rate: 10, bursts: [(count: 2)], lifetime: 9, driven: [{driven}])");
        parse(&format!(
            "(parameters: [(name: \"heat\", default: {default}, range: (0, 4))], emitters: [{emitter}])"
        ))
    };
    let mut world = World::new(1000);
    world.play_with(&file(1), Play::at([0.0, 0.0]).parameters(&[("heat", 3.0)]));
    assert_eq!(world.stats().spawned, 6);

    let (mut world, handle) = playing(&file(1));
    world.advance(1.0);
    world.reload(&file(2));
    assert_eq!((world.stats().spawned, sprites(&world)[0].size), (12, 16.0));
    for (name, value) in [("heat", 99.0), ("heat", f32::NAN), ("cold", 0.0)] {
        world.set_parameter(handle, name, value);
    }
    world.reload(&file(1));
    world.advance(1.0);
    let newest = *world.particles().last().unwrap();
    assert_eq!(
        (world.stats().spawned, newest.lifetime, newest.vx.hypot(newest.vy).round()),
        (52, 36.0, 400.0)
    );
    assert!(sprites(&world).iter().all(|sprite| sprite.size == 24.0 && sprite.color[3] == 16383));
}

fn sprite_after(seconds: f64, fields: &str) -> Sprite {
    after(
        seconds,
        &text(&format!("bursts: [(count: 1)], spread: 0, size: 10, {fields}")),
        Play::at([0.0, 0.0]),
    )[0]
}

#[test]
fn sides_angle_pivot_and_stretch_place_the_picture() {
    let turned = sprite_after(
        0.5,
        "speed: 0, rotation: 30, spin: 120, scale: (x: 4, y: 2), height_over_life: [(0, 1), (1, 0)], pivot: (x: 0, y: 1)",
    );
    let stretched = sprite_after(0.5, "direction: 90, stretch: 0.2, pivot: (x: 1)");
    for (sprite, expected) in [
        (turned, [5.0, 20.0, 40.0, 10.0, PI / 2.0]),
        (stretched, [0.0, 35.0, 30.0, 10.0, PI / 2.0]),
    ] {
        let found =
            [sprite.position[0], sprite.position[1], sprite.size, sprite.height, sprite.angle];
        found
            .into_iter()
            .zip(expected)
            .for_each(|(found, expected)| assert_near(found, expected, 2e-3));
    }
}

#[test]
fn a_picture_that_faces_its_motion_holds_its_angle_at_rest() {
    for degrees in [-170.0_f32, -100.0, -44.0, 0.0, 33.0, 80.0, 135.0] {
        for (fields, seconds) in [("drag: 40", 0.1), ("drag: 40", 50.0), ("speed: 0", 1.0)] {
            let sprite = sprite_after(
                seconds,
                &format!("direction: {degrees}, align: Motion, lifetime: 99, {fields}"),
            );
            assert_near(sprite.angle.to_degrees(), degrees, 0.5);
        }
    }
}

#[test]
fn a_picture_that_faces_its_motion_follows_its_arc_whether_it_ticks_or_not() {
    let thrown = "align: Motion, lifetime: 3, gravity: (y: 100)";
    for ticks in ["", "collision: Die"] {
        // At 100 px/s rightward, it falls at 100 px/s after a second and at 200 after two.
        for (seconds, degrees) in [(1.0, 45.0), (2.0, 63.43)] {
            let sprite = sprite_after(seconds, &format!("direction: 0, {thrown}, {ticks}"));
            assert_near(sprite.angle.to_degrees(), degrees, 0.5);
        }
        // Thrown straight up, it never lies on its side, not even at the very top.
        for (seconds, degrees) in [(0.75, -90), (1.0, 90), (1.25, 90)] {
            let sprite = sprite_after(seconds, &format!("direction: -90, {thrown}, {ticks}"));
            assert_near(sprite.angle.to_degrees(), degrees, 0.01);
        }
    }
}

#[test]
fn easing_bends_a_curve_between_its_keys() {
    for (easing, quarter) in
        [("Linear", 0.25), ("EaseIn", 0.0625), ("EaseOut", 0.4375), ("EaseInOut", 0.15625)]
    {
        assert_near(
            sprite_after(0.25, &format!("size_over_life: [(0, 0, {easing}), (1, 1)]")).size,
            quarter * 10.0,
            1e-4,
        );
    }
}

#[test]
fn brightness_multiplies_and_then_spills_toward_white() {
    for (brightness, [red, other]) in [(0.5, [0.5, 0.0]), (2.0, [1.0, 0.5]), (3.0, [1.0, 1.0])] {
        let color = sprite_after(
            0.0,
            &format!("color: \"#ff000033\", blend: Add, brightness_over_life: [(0, {brightness})]"),
        )
        .color;
        color
            .into_iter()
            .zip([red, other, other, 0.0])
            .for_each(|(part, expected)| assert_near(part, expected * 13107.0, 1.0));
    }
}
