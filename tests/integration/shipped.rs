//! The effects in `effects/`.

use emberfx::{Kind, Play, Registry, View, World};

use crate::support::*;

fn shipped() -> Registry {
    Registry::load(in_repo("effects")).unwrap()
}

#[test]
fn each_has_its_key_and_no_warning() {
    let effects = shipped();
    let expected = [
        ("explosion", Kind::OneShot),
        ("sparks", Kind::OneShot),
        ("fire", Kind::Endless),
        ("dust", Kind::Trail),
        ("snow", Kind::Endless),
    ];
    for (key, (name, kind)) in (1..).zip(expected) {
        let entry = effects.entry(name).unwrap();
        assert_eq!((entry.key(), entry.diagnostics().count()), (Some(key), 0), "{name}");
        assert_eq!(entry.effect().unwrap().kind(), kind);
    }
}

#[test]
fn each_shows_something_at_the_click_at_once() {
    for entry in shipped().entries() {
        let mut world = World::new(100_000);
        world.play_with(entry.effect().unwrap(), Play::at([400.0, 300.0]).seed(1));
        let near = sprites(&world).into_iter().filter(|sprite| {
            let [x, y] = sprite.position;
            (x - 400.0).hypot(y - 300.0) < 20.0 && sprite.size >= 2.0 && sprite.color[0] > 2000
        });
        assert!(near.count() >= 10, "{}", entry.name());
    }
}

#[test]
fn snow_fills_a_window_of_any_size_from_the_first_frame() {
    for [width, height] in [[400.0, 300.0], [1280.0, 720.0], [3840.0, 2160.0]] {
        let mut world = World::seeded(100_000, 1);
        world.set_view(View { origin: [0.0, 0.0], size: [width, height] });
        world.play(shipped().get("snow").unwrap(), [-900.0, -900.0]);
        let mut cells = [[0; 4]; 4];
        for flake in world
            .particles()
            .iter()
            .filter(|p| p.emitter == "flakes" && p.x < width && p.y < height)
        {
            cells[(flake.y / height * 4.0) as usize][(flake.x / width * 4.0) as usize] += 1;
        }
        assert!(cells.as_flattened().iter().all(|&count| count >= 5), "{cells:?}");
    }
}
