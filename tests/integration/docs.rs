//! The docs agree with the code.

use std::fmt::Write;
use std::fs;

use emberfx::Registry;
use emberfx::format::{Bounds, EffectSpec, Field, Form, Record};

use crate::support::*;

const BEGIN: &str = "<!-- Generated from src/effect/spec.rs: UPDATE_DOCS=1 cargo test docs -->\n";
const END: &str = "<!-- End of generated text -->";

fn range(bounds: Bounds) -> String {
    let kind = if bounds.whole { "whole, " } else { "" };
    match (bounds.min, bounds.max) {
        _ if bounds.reaches_positive => "above 0".into(),
        (min, max) if max < Bounds::LARGE => format!("{kind}{min} to {max}"),
        (min, _) if min > -Bounds::LARGE => format!("{kind}{min} or more"),
        _ => "any".into(),
    }
}

fn accepted(field: &Field, form: &Form) -> String {
    match *form {
        Form::Number(bounds) => format!("number: {}", range(bounds)),
        Form::Range(bounds) => format!("range: {}", range(bounds)),
        Form::Flag => "`true`, `false`".into(),
        Form::Text => "text".into(),
        Form::Color => "colour".into(),
        Form::Colors => "colour, or list of colours".into(),
        Form::Curve(value) => format!("curve of {}", accepted(field, value)),
        Form::List(item) => format!("list of {}", accepted(field, item)),
        Form::Record(record) => format!("[{}](#{})", record.name, record.name.to_lowercase()),
        Form::Choice(_) => format!("[a choice](#{})", field.name),
    }
}

fn describe(record: &Record, page: &mut String) {
    writeln!(page, "\n### {}\n\n{}\n", record.name, record.help).unwrap();
    page.push_str(
        "| Field | Value | Unit | Default | Meaning |\n| --- | --- | --- | --- | --- |\n",
    );
    for field in record.fields {
        let default = match field.default.map(|default| default().replace(".0", "")) {
            Some(text) if text == "None" => "left out".into(),
            Some(text) => format!("`{text}`"),
            None => "required".into(),
        };
        let Field { name, unit, help, .. } = field;
        writeln!(
            page,
            "| `{name}` | {} | {unit} | {default} | {help} |",
            accepted(field, &field.form)
        )
        .unwrap();
    }
    for field in record.fields {
        match field.form {
            Form::Record(inner) | Form::List(&Form::Record(inner)) => describe(inner, page),
            Form::Choice(choices) => describe_choices(field, choices, page),
            _ => {}
        }
    }
}

fn describe_choices(field: &Field, choices: &[Record], page: &mut String) {
    writeln!(page, "\n### {}\n\n| Choice | Meaning |\n| --- | --- |", field.name).unwrap();
    for choice in choices {
        let names: Vec<String> =
            choice.fields.iter().map(|field| format!("{}:", field.name)).collect();
        let brackets =
            if names.is_empty() { String::new() } else { format!("({})", names.join(", ")) };
        write!(page, "| `{}{brackets}` | {}", choice.name, choice.help).unwrap();
        for field in choice.fields {
            write!(
                page,
                " `{}` ({}; {}): {}",
                field.name,
                field.unit,
                accepted(field, &field.form),
                field.help
            )
            .unwrap();
        }
        page.push_str(" |\n");
    }
}

#[test]
fn the_format_reference_matches_the_fields() {
    let path = in_repo("docs/format.md");
    let page = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let (Form::Record(root), mut tables) = (EffectSpec::FORM, String::new()) else {
        unreachable!()
    };
    describe(root, &mut tables);
    let (before, after) = (page.split_once(BEGIN).unwrap().0, page.split_once(END).unwrap().1);
    let expected = format!("{before}{BEGIN}{tables}\n{END}{after}");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, &expected).unwrap();
    }
    assert!(page == expected, "docs/format.md was out of date; UPDATE_DOCS=1 rewrites it");
}

#[test]
fn every_effect_in_the_docs_loads_without_a_warning() {
    let pages = fs::read_dir(in_repo("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut examples = 0;
    for path in pages.chain([in_repo("README.md")]).filter(|path| path.is_file()) {
        for block in fs::read_to_string(&path).unwrap().split("```ron").skip(1) {
            let registry =
                Registry::from_sources([("example", block.split_once("```").unwrap().0)]);
            let problems: Vec<_> = registry.entry("example").unwrap().diagnostics().collect();
            assert!(problems.is_empty(), "in {}: {problems:?}", path.display());
            examples += 1;
        }
    }
    assert!(examples >= 4);
}
