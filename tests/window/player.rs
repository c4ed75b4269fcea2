use crate::harness::*;

#[test]
fn an_artist_selects_clicks_edits_breaks_and_repairs() {
    let mut desk =
        Desk::with(&[("a.ron", disc("#f00", 60)), ("b.ron", disc("#0f0", 60))]).open("", 1);
    desk.wait_for("the first effect's preview", |shot| shot.at(640, 360) == RED);
    desk.xdotool("key 2");
    desk.wait_for("the second effect's preview", |shot| shot.at(640, 360) == GREEN);
    desk.xdotool("mousemove 900 300 click 1");
    desk.wait_for("it at the click only", |shot| {
        shot.at(915, 300) == GREEN && shot.at(640, 360) == BACKGROUND
    });

    desk.save("b.ron", &disc("#00f", 60));
    let shot = desk.wait_for("the new colour", |shot| shot.at(915, 300) == BLUE);
    assert!(shot.at(640, 360) == BACKGROUND && !shot.shows_an_error());
    assert_eq!(desk.stderr().matches("reloaded b\n").count(), 1);

    desk.save("b.ron", &disc("#f00", 60).replace("color", "colour"));
    let shot = desk.wait_for("the error", Shot::shows_an_error);
    assert_eq!(shot.at(915, 300), BLUE);
    assert!(desk.stderr().contains("b.ron:1:") && desk.stderr().contains("did you mean `color`?"));

    desk.save("b.ron", &disc("#f00", 60));
    desk.wait_for("the repair", |shot| shot.at(915, 300) == RED && !shot.shows_an_error());
    desk.xdotool("click 3");
    desk.wait_for("the effect stop", |shot| shot.at(915, 300) == BACKGROUND);
    desk.xdotool("key Escape");
    assert_eq!(desk.exit_code(), Some(0));
}

#[test]
fn keys_reach_every_effect_and_switch_the_modes() {
    let mut files = vec![("01.ron", disc("#f00", 60)), ("11.ron", disc("#00f", 60))];
    let middle =
        ["02.ron", "03.ron", "04.ron", "05.ron", "06.ron", "07.ron", "08.ron", "09.ron", "10.ron"];
    files.extend(middle.map(|name| (name, disc("#0f0", 60))));
    let desk = Desk::with(&files).open("", 1);
    // 87 is the numpad's 1, by physical key.
    for (key, color) in [
        ("0", GREEN),
        ("Tab", BLUE),
        ("shift+Tab", GREEN),
        ("87", RED),
        ("Up", BLUE),
        ("c", BACKGROUND),
    ] {
        desk.xdotool(&format!("key {key}"));
        desk.wait_for(key, |shot| shot.at(640, 360) == color);
    }
    desk.xdotool("key b");
    desk.wait_for("the light background", |shot| shot.at(640, 360).iter().all(|&part| part > 200));
    desk.xdotool("key h");
    desk.wait_for("the help", |shot| {
        shot.around([640, 360], 60).filter(|pixel| pixel[0] < 80).count() > 9000
    });
}

#[test]
fn a_drag_lays_a_trail_and_a_broken_file_stops_nothing() {
    let trail =
        "(emitters: [(per_distance: 0.5, speed: 0, lifetime: 99, size: 20, color: \"#0f0\")])";
    let desk = Desk::with(&[("a.ron", "Effect(".into()), ("b.ron", trail.into())]).open("", 1);
    desk.wait_for("the error", Shot::shows_an_error);
    desk.xdotool("mousemove 400 200 mousedown 1 mousemove 900 200 mouseup 1 mousemove 900 500");
    let shot = desk.wait_for("the trail", |shot| (410..890).all(|x| shot.at(x, 200) == GREEN));
    assert_eq!(shot.at(900, 400), BACKGROUND);
}

#[test]
fn with_no_folder_the_built_in_effects_play() {
    let desk = Desk::with(&[]).open("", 1);
    desk.xdotool("key 3 mousemove 300 400 click 1");
    desk.wait_for("a flame", |shot| {
        shot.around([300, 385], 20).filter(|&[r, _, b]| r > 230 && b < 200).count() > 200
    });
    assert!(desk.stderr().contains("emberfx init"));
}

#[test]
fn the_benchmark_prints_one_line_of_json() {
    let desk = Desk::with(&[("a.ron", "(emitters: [(rate: 600, lifetime: 2)])".into())]);
    let output = desk.emberfx("effects/a.ron --benchmark 5", 1).output().unwrap();
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(output.status.success() && report["frame_ms"].is_f64());
    assert_eq!(report["alive"], 1200);
    assert!(renderer() == "auto" || report["renderer"] == renderer());
}

#[test]
fn a_software_adapter_gets_the_cpu_renderer() {
    let desk = Desk::with(&[("a.ron", disc("#f00", 60))]);
    let mut command = desk.command(env!("CARGO_BIN_EXE_emberfx"), "--benchmark 1");
    let output = command.env("VK_LOADER_DRIVERS_SELECT", "lvp*").output().unwrap();
    assert!(String::from_utf8(output.stdout).unwrap().contains(r#""renderer":"cpu""#));
}

#[test]
fn with_no_driver_it_says_what_to_install() {
    let desk = Desk::with(&[("a.ron", disc("#f00", 60))]);
    let output =
        desk.emberfx("", 1).env("VK_ICD_FILENAMES", "no-such-driver.json").output().unwrap();
    assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0));
    assert!(String::from_utf8(output.stderr).unwrap().contains("mesa-vulkan-drivers"));
}

#[test]
fn the_wheel_aims_and_the_target_can_be_moved() {
    let beam = "(emitters: [(rate: 200, prewarm: 1, direction: 0, spread: 0, speed: 300, lifetime: 0.5, size: 20, color: \"#f00\")])";
    let homing = "(emitters: [(rate: 400, speed: 0, lifetime: 0.4, forces: [Homing(after: 0)], size: 20, color: \"#0f0\")])";
    let desk = Desk::with(&[("a.ron", beam.into()), ("b.ron", homing.into())]).open("", 1);
    desk.wait_for("the beam", |shot| shot.at(740, 360) == RED);
    // winit may count a synthetic notch twice, so this is 30° or 60°.
    desk.xdotool("mousemove 300 300 click --repeat 2 5");
    desk.wait_for("it turned down", |shot| {
        shot.at(740, 360) == BACKGROUND && [shot.at(727, 410), shot.at(690, 447)].contains(&RED)
    });
    desk.xdotool("key 2 mousemove 340 560 key t");
    desk.wait_for("a stream to the target", |shot| shot.at(400, 520) == GREEN);
}
