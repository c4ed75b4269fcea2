use std::fs;
use std::time::{Duration, Instant};

use emberfx::format::Emitter;
use tempfile::TempDir;

use super::*;

const FILE: &str =
    "// Mine.\r\nEffect(emitters: [(\r\n  rate: 5, // slow\r\n  size: 2.50,\r\n)])\r\n";

fn editor() -> (Editor, TempDir) {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("a.ron"), FILE).unwrap();
    (Editor::open("a", &folder.path().join("a.ron")).unwrap(), folder)
}

impl Editor {
    fn set(&mut self, field: &str, number: f64) {
        let mut effect = self.document().unwrap().effect.clone();
        let emitter = &mut effect.field_mut("emitters").unwrap().items_mut().unwrap()[0].value;
        emitter.set(&Emitter::RECORD, field, Some(Value::Number(number)));
        self.edit(effect);
    }

    fn rate_and_size(&self) -> (f64, f64) {
        let emitter = &self.effect().unwrap().spec().emitters[0];
        (emitter.rate, emitter.size.max)
    }

    fn on_disk(&self) -> String {
        fs::read_to_string(&self.path).unwrap()
    }

    fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(20);
        while !is_done(self) {
            assert!(Instant::now() < deadline);
            std::thread::sleep(Duration::from_millis(5));
            self.poll();
        }
    }
}

#[test]
fn a_drag_is_one_step_of_undo_and_undo_reaches_back_past_a_save() {
    let (mut editor, _folder) = editor();
    [6.0, 7.0, 8.0].into_iter().for_each(|rate| editor.set("rate", rate));
    editor.save().unwrap();
    assert_eq!(editor.on_disk(), FILE.replace("rate: 5", "rate: 8"));
    [3.0, 2.5].into_iter().for_each(|size| editor.set("size", size));
    assert!(!editor.has_unsaved_edits(), "a value that is put back keeps its spelling");
    editor.undo();
    editor.undo();
    assert!(
        editor.rate_and_size() == (5.0, 2.5) && !editor.can_undo() && editor.has_unsaved_edits()
    );
    editor.redo();
    assert!(editor.rate_and_size() == (8.0, 2.5) && !editor.has_unsaved_edits());
}

#[test]
fn outside_saves_are_followed_through_a_mistake_and_a_deletion() {
    let (mut editor, _folder) = editor();
    fs::write(editor.path(), "Effect(").unwrap();
    editor.wait_until(|it| it.document().is_none());
    assert!(editor.diagnostics()[0].message().contains("never closed"));
    let mended = FILE.replace("2.50", "9");
    fs::write(editor.path(), &mended).unwrap();
    editor.wait_until(|it| it.effect().is_some());
    assert!(editor.rate_and_size() == (5.0, 9.0) && !editor.has_unsaved_edits());
    fs::remove_file(editor.path()).unwrap();
    editor.wait_until(Editor::is_missing);
    fs::write(editor.path(), FILE).unwrap();
    editor.wait_until(|it| it.rate_and_size() == (5.0, 2.5));
    editor.undo();
    fs::remove_file(editor.path()).unwrap();
    editor.wait_until(Editor::is_missing);
    editor.save().unwrap();
    assert_eq!(editor.on_disk(), mended);
}

#[test]
fn no_answer_to_a_conflict_loses_either_side() {
    let theirs = FILE.replace("2.50", "9");
    for (resolution, chosen, before) in [
        (Resolution::Merge, (8.0, 9.0), (5.0, 9.0)),
        (Resolution::KeepMine, (8.0, 2.5), (5.0, 9.0)),
        (Resolution::TakeTheirs, (5.0, 9.0), (8.0, 2.5)),
    ] {
        let (mut editor, _folder) = editor();
        editor.set("rate", 8.0);
        fs::write(editor.path(), &theirs).unwrap();
        // Without a poll: saving must not rely on the watcher.
        assert!(editor.save().is_err() && editor.conflict().unwrap().can_merge());
        let copy = editor.save_copy().unwrap();
        assert_eq!(fs::read_to_string(copy).unwrap(), FILE.replace("rate: 5", "rate: 8"));
        editor.resolve(resolution);
        assert_eq!((editor.rate_and_size(), editor.on_disk()), (chosen, theirs.clone()));
        editor.undo();
        assert_eq!(editor.rate_and_size(), before);
    }
}

#[test]
fn two_changes_to_one_value_do_not_merge() {
    let (mut editor, _folder) = editor();
    editor.set("rate", 8.0);
    fs::write(editor.path(), FILE.replace("rate: 5", "rate: 6")).unwrap();
    editor.wait_until(|it| it.conflict().is_some());
    assert!(!editor.conflict().unwrap().can_merge());
}

#[test]
fn a_save_that_cannot_be_made_keeps_the_file_and_the_edits() {
    let (mut editor, _folder) = editor();
    editor.set("cycles", 2.0);
    assert!(editor.save().unwrap_err().to_string().contains("has an error"));
    editor.set("cycle", 1.0);
    let mut permissions = editor.path().metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(editor.path(), permissions).unwrap();
    assert!(format!("{:#}", editor.save().unwrap_err()).ends_with("it is read-only"));
    assert!(editor.on_disk() == FILE && editor.has_unsaved_edits());
}

#[test]
fn a_merge_has_the_edits_made_while_it_was_asked_about() {
    let (mut editor, _folder) = editor();
    editor.set("rate", 6.0);
    fs::write(editor.path(), FILE.replace("2.50", "9")).unwrap();
    editor.wait_until(|it| it.conflict().is_some());
    editor.set("rate", 7.0);
    editor.resolve(Resolution::Merge);
    assert_eq!(editor.rate_and_size(), (7.0, 9.0));
}

#[test]
fn a_gesture_that_ends_where_it_began_leaves_nothing_to_undo() {
    let (mut editor, _folder) = editor();
    [77.0, 5.0].into_iter().for_each(|rate| editor.set("rate", rate));
    editor.end_gesture();
    assert!(!editor.can_undo());
}
