//! Saving an edited file changes only what was edited.

use emberfx::format::{Document, EffectSpec, Emitter, Item, Value};
use emberfx::{Effect, Registry};
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::seq::IndexedRandom;

use crate::support::*;

fn value(text: &str) -> Value {
    Value::parse(text).unwrap()
}

fn emitters(effect: &mut Value) -> &mut Vec<Item> {
    effect.field_mut("emitters").unwrap().items_mut().unwrap()
}

fn set(effect: &mut Value, at: usize, field: &str, text: Option<&str>) {
    emitters(effect)[at].value.set(&Emitter::RECORD, field, text.map(value));
}

fn edited(text: &str, edit: impl FnOnce(&mut Value)) -> String {
    let mut document = Document::parse("a.ron", text.as_bytes()).unwrap();
    edit(&mut document.effect);
    String::from_utf8(document.to_bytes().unwrap()).unwrap()
}

const FILE: &str = "// Top.
Effect(
\temitters: [
\t\t// First.
\t\tEmitter(
\t\t\trate: 1e1,   // ten

\t\t\t// Slow.
\t\t\tspeed: (1.0, /* most */ 2.50),
\t\t\tshape: Circle(radius: 4)
\t\t),
\t\t(name: \"b\", bursts: [(count: 1), (count: 2)]), // Second.
\t],
)";

#[test]
fn each_kind_of_edit_touches_only_its_own_text() {
    type Edit = fn(&mut Value);
    let cases: [(Edit, &str, &str); 9] = [
        (|it| set(it, 0, "rate", Some("10")), "", ""),
        (|it| set(it, 0, "speed", Some("(1, 3)")), "2.50", "3"),
        (
            |it| set(it, 0, "shape", Some("Ring(radius: 4, width: 2)")),
            "Circle(radius: 4)",
            "Ring(radius: 4, width: 2)",
        ),
        (|it| set(it, 0, "duration", Some("2")), "// ten\n", "// ten\n\t\t\tduration: 2,\n"),
        (|it| set(it, 0, "edge", Some("true")), "4)\n", "4),\n\t\t\tedge: true\n"),
        (|it| set(it, 0, "rate", None), "rate: 1e1,   // ten", "// ten"),
        (|it| set(it, 1, "name", None), "name: \"b\", ", ""),
        (|it| set(it, 1, "name", Some(r#""*/ \"\n""#)), "\"b\"", r#""*/ \"\n""#),
        (
            |it| emitters(it)[1].value.field_mut("bursts").unwrap().items_mut().unwrap().reverse(),
            "1), (count: 2",
            "2), (count: 1",
        ),
    ];
    for line_end in ["\n", "\r\n"] {
        for (edit, old, new) in cases {
            let expected = FILE.replacen(old, new, 1).replace('\n', line_end);
            assert_eq!(edited(&FILE.replace('\n', line_end), edit), expected);
        }
    }
}

#[test]
fn comments_move_with_their_emitter_and_a_new_one_is_laid_out_like_the_file() {
    let (first, second) = (FILE.find("\t\t// First").unwrap(), FILE.find("\t\t(name").unwrap());
    let end = FILE.find("\t],").unwrap();
    let new = "\t\tEmitter(\n\t\t\trate: 3,\n\t\t),\n";
    let saved = edited(FILE, |it| {
        emitters(it).swap(0, 1);
        emitters(it).push(value("Emitter(rate: 3)").into());
    });
    assert_eq!(
        saved,
        [&FILE[..first], &FILE[second..end], &FILE[first..second], new, &FILE[end..]].concat()
    );
}

#[test]
fn the_encoding_is_kept_and_one_that_cannot_be_is_refused() {
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        let text = "\u{feff}(emitters: [(rate: 1)]) // é 🔥";
        let mut document = Document::parse("a.ron", &encode(text)).unwrap();
        set(&mut document.effect, 0, "rate", Some("2"));
        assert_eq!(document.to_bytes().unwrap(), encode(&text.replace('1', "2")));
    }
    let error = Document::parse("a.ron", b"(emitters: []) // caf\xe9").unwrap_err();
    assert_eq!(error.0[0].line_and_column(), Some((1, 22)));
}

#[test]
fn a_tree_that_is_no_effect_is_not_saved() {
    let mut document = Document::parse("a.ron", FILE.as_bytes()).unwrap();
    set(&mut document.effect, 0, "rate", Some("Glow"));
    assert!(document.to_bytes().is_err());
}

#[test]
fn an_edit_saved_and_reopened_gives_the_same_frames_and_the_same_other_lines() {
    let load = |bytes: &[u8]| {
        Effect::parse_with("a", bytes, |path| std::fs::read(in_repo("effects").join(path))).unwrap()
    };
    for name in SHIPPED {
        let text = std::fs::read_to_string(in_repo(&format!("effects/{name}.ron"))).unwrap();
        let mut document = Document::parse("a.ron", text.as_bytes()).unwrap();
        assert_eq!(document.text(), text);
        set(&mut document.effect, 0, "lifetime", Some("(0.77, 1.23)"));
        let saved = document.to_bytes().unwrap();

        let lines = || text.lines().zip(str::from_utf8(&saved).unwrap().lines());
        let changed: Vec<_> =
            lines().filter(|(old, new)| old != new).map(|it| it.1.trim()).collect();
        assert_eq!(changed, ["lifetime: (0.77, 1.23),"], "{name}");
        let [shown, reopened] = [document.effect.to_string().as_bytes(), &saved].map(|bytes| {
            let (mut world, handle) = playing(&load(bytes));
            let frames = (0..30).map(|frame| {
                world.move_to(handle, [frame as f32 * 5.0, 0.0]);
                world.update(1.0 / 60.0);
                sprites(&world)
            });
            frames.collect::<Vec<_>>()
        });
        assert!(shown == reopened && !shown.concat().is_empty(), "{name}");
    }
}

#[test]
fn a_spec_written_tidily_reads_back_the_same() {
    for folder in ["effects", "tests/fixtures"] {
        for entry in Registry::load(in_repo(folder)).unwrap().entries() {
            let spec = entry.effect().unwrap().spec();
            assert_eq!(Value::of_spec(spec).read::<EffectSpec>().as_ref(), Some(spec));
        }
    }
    let spec = effect("rate: 2.0, drag: 0, gravity: (x: 0, y: 1)").spec().clone();
    let expected = "Effect(\n    emitters: [\n        Emitter(\n            rate: 2,\n            gravity: (y: 1),\n        ),\n    ],\n)";
    assert_eq!(Value::of_spec(&spec).to_string(), expected);
}

/// Ways to write each of some fields.
const FIELDS: [(&str, &[&str]); 8] = [
    ("rate", &["0", "7.5", "1e20"]),
    ("speed", &["-3", "(1, 2)", "(0.25, 9)"]),
    (
        "shape",
        &["Point", "Circle(radius: 3)", "Ring(width: 1, radius: 2)", "Line(from: (), to: (x: 1))"],
    ),
    ("color", &["\"#f00\"", "[\"#123\", \"#456\"]"]),
    ("bursts", &["[]", "[(count: 1), (count: 1), Burst(count: (2, 3), at: 1)]"]),
    ("forces", &["[]", "[Wind(), Orbit(speed: 4), Wind(x: 2)]"]),
    ("size_over_life", &["[(0, 1)]", "[(0, 1, EaseIn), (1, 0)]"]),
    ("ribbon", &["None", "()", "(width: 3)"]),
];

/// Writes a tree with random layout and comments, and records which values each comment is inside.
struct Scribbler {
    rng: Rng,
    text: String,
    /// Positions from the root down to the innermost value.
    comments: Vec<(String, Vec<usize>)>,
}

impl Scribbler {
    fn gap(&mut self, path: &[usize]) {
        for _ in 0..self.rng.random_range(0..3) {
            let mark = format!("<{}>", self.comments.len());
            let piece = match self.rng.random_range(0..9) {
                0 => format!("// {mark}, ) \" /*\n"),
                1 => format!("/* {mark} /* , ] */\n // */"),
                2 => format!(" /*{mark}*/ "),
                blank => ["\n", "\n    ", " ", "\t", "\n\n  ", ""][blank - 3].into(),
            };
            self.comments.extend(piece.contains(&mark).then(|| (mark, path.to_vec())));
            self.text += &piece;
        }
    }

    fn value(&mut self, value: &Value, path: &[usize]) {
        let brackets = match value {
            Value::List(_) => ["[", "]"],
            Value::Round(..) => ["(", ")"],
            _ => return self.text += &value.to_string(),
        };
        self.text += &format!("{}{}", value.text(), brackets[0]);
        for (at, item) in value.items().iter().enumerate() {
            let inner = [path, &[at]].concat();
            self.gap(path);
            if !item.field.is_empty() {
                self.text += &format!("{}:", item.field);
                self.gap(&inner);
            }
            self.value(&item.value, &inner);
            self.gap(path);
            if at + 1 < value.items().len() || self.rng.random_bool(0.5) {
                self.text += ",";
            }
        }
        self.gap(path);
        self.text += brackets[1];
    }
}

fn random_emitter(rng: &mut Rng) -> Value {
    let count = rng.random_range(0..6);
    let fields: Vec<_> = FIELDS.sample(rng, count).collect();
    let fields =
        fields.iter().map(|(name, ways)| format!("{name}: {},", ways.choose(rng).unwrap()));
    value(&format!("Emitter({})", fields.collect::<String>()))
}

/// Copies, moves or removes one of `items`.
fn shuffle<T: Clone>(items: &mut Vec<T>, (kind, from, to): (u32, usize, usize)) {
    let item = if kind == 0 { items[from].clone() } else { items.remove(from) };
    if kind < 2 {
        items.insert(to.min(items.len()), item);
    }
}

#[test]
fn random_edits_to_random_layouts_save_the_intended_effect_and_every_other_comment() {
    let mut kept = 0;
    for seed in 0..600 {
        let rng = &mut rng(seed);
        let list = (0..rng.random_range(0..4)).map(|_| random_emitter(rng).to_string() + ",");
        let tree = value(&format!("Effect(emitters: [{}])", list.collect::<String>()));
        let mut scribbler =
            Scribbler { rng: rng.clone(), text: String::new(), comments: Vec::new() };
        scribbler.gap(&[]);
        scribbler.value(&tree, &[]);
        scribbler.gap(&[]);
        let line_end = *["\n", "\r\n"].choose(rng).unwrap();
        let text = scribbler.text.replace('\n', line_end);
        let mut document = Document::parse("a.ron", text.as_bytes()).unwrap();
        assert_eq!(document.text(), text, "seed {seed}");

        // The intended effect is kept apart from the tree, as each emitter's origin and fields.
        let fields =
            |it: &Value| it.items().iter().map(|it| (it.field.clone(), it.value.clone())).collect();
        let originals = tree.field("emitters").unwrap().items();
        let mut intended: Vec<(Option<usize>, Vec<_>)> =
            originals.iter().enumerate().map(|(at, it)| (Some(at), fields(&it.value))).collect();
        let mut replaced: Vec<Vec<usize>> = Vec::new();
        for _ in 0..rng.random_range(1..6) {
            let (list, count) = (emitters(&mut document.effect), intended.len());
            let at = rng.random_range(0..count.max(1));
            let change = (rng.random_range(0..3), at, rng.random_range(0..=count));
            match rng.random_range(0..6) {
                kind if kind == 0 || count == 0 => {
                    let new = random_emitter(rng);
                    intended.insert(change.2, (None, fields(&new)));
                    list.insert(change.2, new.into());
                }
                1 => {
                    shuffle(list, change);
                    shuffle(&mut intended, change);
                }
                kind => {
                    let (name, ways) = *FIELDS.choose(rng).unwrap();
                    let mut new = (kind > 2).then(|| value(ways.choose(rng).unwrap()));
                    if let Some(mut own @ Value::List(_)) = list[at].value.field(name).cloned()
                        && matches!((kind, name, own.items().len()), (3, "bursts" | "forces", 1..))
                    {
                        let from = rng.random_range(0..own.items().len());
                        shuffle(own.items_mut().unwrap(), (change.0, from, change.2));
                        new = Some(own);
                    }
                    list[at].value.set(&Emitter::RECORD, name, new.clone());
                    let (origin, fields) = &mut intended[at];
                    fields.retain(|field| field.0 != name);
                    fields.extend(new.map(|new| (name.into(), new)));
                    replaced.extend(origin.and_then(|origin| {
                        let field =
                            originals[origin].value.items().iter().position(|it| it.field == name);
                        Some(vec![0, origin, field?])
                    }));
                }
            }
        }

        let saved = String::from_utf8(document.to_bytes().unwrap()).unwrap();
        let plain = intended.iter().map(|(_, fields)| {
            let fields = fields.iter().map(|(name, value)| format!("{name}: {value},"));
            format!("({}),", fields.collect::<String>())
        });
        let expected = parse(&format!("(emitters: [{}])", plain.collect::<String>()));
        assert_eq!(parse(&saved).spec(), expected.spec(), "seed {seed}");
        let removed = (0..originals.len()).filter(|&at| intended.iter().all(|it| it.0 != Some(at)));
        replaced.extend(removed.map(|at| vec![0, at]));
        for (mark, path) in &scribbler.comments {
            if !replaced.iter().any(|part| path.starts_with(part)) {
                assert!(saved.contains(mark), "seed {seed} lost {mark}:\n{text}\n---\n{saved}");
                kept += 1;
            }
        }
        assert!(!text.contains("\r\n") || !saved.replace("\r\n", "").contains('\n'), "seed {seed}");
    }
    assert!(kept > 3000);
}
