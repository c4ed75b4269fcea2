use crate::harness::*;

const FILE: &str = "// A steady disc.\r
Effect(emitters: [Emitter(\r
\trate: 20, prewarm: 1,\r
\tlifetime: 0.30, speed: 0,\r
\r
\tcolor: \"#f00\", // red, for now\r
\r
\tsize:   60,\r
)])\r\n";

/// The middle of the stage, beside the cross that marks it.
const DISC: [usize; 2] = [440, 292];
/// Outside a disc of 60 px, and inside one of 200.
const BEYOND: [usize; 2] = [500, 292];
const COLOUR_TAB: &str = "1170 82";
const COLOUR_TEXT: &str = "1100 113";
const MERGE: &str = "485 344";
const TAKE_THEIRS: &str = "485 412";

impl Shot {
    fn has(&self, [x, y]: [usize; 2], color: Rgb) -> bool {
        self.at(x, y) == color
    }

    /// A dialog dims all else.
    fn is_asking(&self) -> bool {
        self.at(1270, 700)[2] < 40
    }
}

impl Desk {
    fn click(&self, place: &str) {
        self.xdotool(&format!("mousemove {place} sleep 0.3 click 1 sleep 0.5"));
    }

    fn type_colour(&self, digits: &str, color: Rgb) {
        self.click(COLOUR_TEXT);
        self.xdotool(&format!("key ctrl+a type {digits}"));
        self.wait_for("the typed colour", |shot| shot.has(DISC, color));
    }
}

fn workbench() -> Desk {
    let desk = Desk::with(&[("a.ron", FILE.into()), ("b.ron", disc("#fff", 300))]).open("", 1);
    desk.xdotool("key e");
    desk.wait_for("the workbench", |shot| shot.has(DISC, RED));
    desk.click(COLOUR_TAB);
    desk
}

#[test]
fn an_edit_shows_at_once_and_saving_changes_only_that_value() {
    let desk = workbench();
    // The 2 would otherwise open the second effect.
    desk.type_colour("#00ff20", [0, 255, 32]);
    assert_eq!(desk.read("a.ron"), FILE);
    desk.xdotool("key ctrl+s");
    desk.wait_for("the save", |_| desk.read("a.ron") != FILE);
    assert_eq!(desk.read("a.ron"), FILE.replace("#f00", "#00ff20"));

    desk.xdotool("key Return sleep 0.5 key ctrl+e sleep 1 key Return sleep 1");
    desk.wait_for("the export", |_| desk.has("a.gif"));
    desk.xdotool("key e");
    let shot = desk.wait_for("the player", |shot| shot.at(640, 360) == [0, 255, 32]);
    assert_eq!(shot.at(1100, 160), BACKGROUND, "a click on a panel fired the effect");
}

#[test]
fn an_outside_save_during_edits_asks_and_so_does_leaving() {
    let desk = workbench();
    desk.type_colour("#0f0", GREEN);
    let theirs = FILE.replace("60", "200");
    desk.save("a.ron", &theirs);
    desk.wait_for("the question", Shot::is_asking);
    desk.xdotool("key ctrl+s");
    desk.click(MERGE);
    desk.wait_for("both changes", |shot| shot.has(BEYOND, GREEN));
    assert_eq!(desk.read("a.ron"), theirs);

    desk.save("a.ron", &theirs.replace("#f00", "#00f"));
    desk.wait_for("the second question", Shot::is_asking);
    desk.click(TAKE_THEIRS);
    desk.wait_for("their colour", |shot| shot.has(BEYOND, BLUE));
    desk.xdotool("key ctrl+z");
    desk.wait_for("mine again", |shot| shot.has(BEYOND, GREEN));
    desk.xdotool("key Escape");
    desk.wait_for("the question on leaving", Shot::is_asking);
    desk.xdotool("key Return");
    desk.wait_for("the player", |shot| shot.at(640, 360) == GREEN);
    assert_eq!(desk.read("a.ron"), theirs.replace("#f00", "#0f0"));
}

#[test]
fn a_save_while_paused_shows_the_same_instant() {
    let shot = |speed: u32| {
        format!(
            "(emitters: [(bursts: [(count: 1)], lifetime: 1, direction: 0, spread: 0, speed: {speed}, size: 20, color: \"#f00\")])"
        )
    };
    let desk = Desk::with(&[("a.ron", shot(200))]).open("", 1);
    desk.xdotool("key e sleep 1 key space Home shift+Right shift+Right shift+Right");
    desk.wait_for("half a second in", |shot| shot.at(525, 275) == RED);
    desk.save("a.ron", &shot(600));
    desk.wait_for("the same moment", |shot| shot.at(725, 275) == RED && shot.at(525, 275) != RED);
}

#[test]
fn with_no_folder_it_offers_to_write_one_and_can_start_a_new_effect() {
    let desk = Desk::with(&[]).open("", 1);
    desk.xdotool("key e sleep 1 key Return");
    desk.wait_for("the files", |_| desk.has("effects/textures/coin.png"));
    desk.xdotool("sleep 1 key ctrl+n sleep 1 type pop");
    desk.xdotool("key Return");
    desk.wait_for("the new file", |_| desk.read("pop.ron").contains("bursts"));
}

#[test]
fn a_signal_ends_the_program_and_keeps_unsaved_edits_in_a_copy() {
    let mut desk = workbench();
    desk.type_colour("#0f0", GREEN);
    desk.terminate();
    assert_eq!(desk.exit_code(), Some(130));
    assert_eq!(
        [desk.read("a.ron"), desk.read("a-2.ron")],
        [FILE.into(), FILE.replace("#f00", "#0f0")]
    );
}
