//! The examples, and with them the library as a game uses it.

use std::path::Path;
use std::process::Command;

use crate::harness::*;

fn run(example: &str, title: &str) -> Desk {
    let repo = env!("CARGO_MANIFEST_DIR");
    assert!(
        Command::new(env!("CARGO"))
            .args(["build", "--quiet", "--example", example])
            .current_dir(repo)
            .status()
            .unwrap()
            .success()
    );
    let path = Path::new(env!("CARGO_BIN_EXE_emberfx")).with_file_name("examples").join(example);
    let desk = Desk::with(&[]);
    let mut command = desk.command(path.to_str().unwrap(), "");
    command.current_dir(repo);
    desk.start(command, title)
}

fn count(shot: &Shot, centre: [usize; 2], reach: usize, is_wanted: fn(Rgb) -> bool) -> usize {
    shot.around(centre, reach).filter(|&pixel| is_wanted(pixel)).count()
}

fn is_fiery([red, green, blue]: Rgb) -> bool {
    red > 200 && green > 60 && blue < 110
}

/// Clicks until it has seen an explosion there, since one may be over between two screenshots.
fn explode(desk: &Desk, [x, y]: [usize; 2]) {
    desk.wait_for("an explosion", |shot| {
        desk.xdotool(&format!("mousemove {x} {y} mousedown 1 sleep 0.08 mouseup 1"));
        count(shot, [x, y], 60, is_fiery) > 1000
    });
}

#[test]
fn the_smallest_game_fires_at_the_pointer() {
    explode(&run("minimal", "An.easy.*"), [500, 400]);
}

#[test]
fn the_platformer_has_its_effects_in_their_layers_under_a_scrolling_camera() {
    let desk = run("platformer", "platformer");
    let is_rain: fn(Rgb) -> bool = |[red, _, blue]| blue > 70 && blue > red + 20;
    let shot = desk.wait_for("a torch and rain", |shot| {
        count(shot, [550, 585], 20, is_fiery) > 100 && count(shot, [900, 200], 100, is_rain) > 50
    });
    assert!(
        shot.around([900, 685], 30).all(|pixel| pixel == [0x2c, 0x34, 0x48]),
        "rain goes behind the ground"
    );
    desk.wait_for("splashes on a platform", |shot| {
        (790..1030).step_by(16).map(|x| count(shot, [x, 400], 8, |it| it[2] > 190)).sum::<usize>()
            > 12
    });
    let counter = |shot: &Shot| shot.around([84, 36], 18).collect::<Vec<_>>();
    let no_coins = counter(&shot);

    desk.xdotool("keydown Right");
    let is_dust: fn(Rgb) -> bool =
        |[red, green, blue]| red > 80 && red > green && green > blue && red < blue + 50;
    desk.wait_for("dust over the ground", |shot| {
        (200..640).step_by(10).map(|x| count(shot, [x, 655], 5, is_dust)).sum::<usize>() > 100
    });
    desk.wait_for("coins in flight", |shot| {
        count(shot, [380, 330], 300, |it| it == [255, 200, 50]) > 500
    });
    desk.xdotool("keyup Right");
    desk.wait_for("the counter go up", |shot| {
        counter(shot) != no_coins && count(shot, [380, 330], 320, |it| it == [255, 200, 50]) == 0
    });
    desk.wait_for("the camera scroll", |shot| count(shot, [550, 585], 20, is_fiery) == 0);
    explode(&desk, [900, 200]);
}
