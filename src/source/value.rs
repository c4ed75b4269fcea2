//! The contents of a file as a tree, for tools that edit or write effects field by field.

use std::fmt;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::check::literal;
use super::syntax::{self, Node};
use crate::effect::schema::{Field, Form, Record, ron_options, ron_text};
use crate::effect::spec::EffectSpec;

/// A line that would be longer than this is broken.
const LINE_WIDTH: usize = 110;

/// Anything that a file can hold. It displays as tidy RON.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A number.
    Number(f64),
    /// A string or a colour.
    Text(String),
    /// A bare word: `true`, `None`, `Glow`.
    Word(String),
    /// Square brackets.
    List(Vec<Item>),
    /// Round brackets, after a name that may be empty: fields, a range or a curve's key.
    Round(String, Vec<Item>),
}

/// One of the things between a pair of brackets.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    /// The name before its colon; empty where it has none.
    pub field: String,
    /// What it holds.
    pub value: Value,
    /// Lines of comment to put above it when it is first written.
    pub notes: Vec<String>,
    /// Its position in the file's list, so that its comments follow it when it moves.
    pub(super) origin: Option<usize>,
}

impl From<Value> for Item {
    fn from(value: Value) -> Self {
        Self { field: String::new(), value, notes: Vec::new(), origin: None }
    }
}

impl Value {
    /// Reads a piece of RON, such as `(1, 2)`. `None` where its brackets or commas are wrong.
    pub fn parse(text: &str) -> Option<Self> {
        let mut problems = Vec::new();
        let root = syntax::index(text, &mut problems).filter(|_| problems.is_empty())?;
        Some(Self::of_node(&root, false))
    }

    /// These settings as a person would write them, with what is at its default left out.
    pub fn of_spec(spec: &EffectSpec) -> Self {
        let mut effect = Self::parse(&spec.to_ron()).expect("ron writes what it reads");
        effect.drop_defaults(&EffectSpec::FORM);
        effect.rename("Effect");
        let emitters = effect.field_mut("emitters").and_then(Self::items_mut);
        emitters.into_iter().flatten().for_each(|emitter| emitter.value.rename("Emitter"));
        effect
    }

    /// One of the format's plain types, such as a colour, a range or a curve's key.
    pub fn of(value: &impl Serialize) -> Self {
        Self::parse(&ron_text(value)).expect("ron writes what it reads")
    }

    /// What a field is when it is left out, as briefly as it can be written. `None` where it is
    /// required.
    pub fn default_of(field: &Field) -> Option<Self> {
        let mut default = Self::parse(&field.default?())?;
        default.drop_defaults(&field.form);
        Some(default)
    }

    pub(super) fn of_node(node: &Node, is_of_file: bool) -> Self {
        let Some(group) = &node.group else {
            return (literal(node).map(Self::Number))
                .or_else(|| literal(node).map(Self::Text))
                .unwrap_or_else(|| Self::Word(node.text.into()));
        };
        let items = group.items.iter().enumerate().map(|(position, item)| Item {
            field: item.key.as_ref().map_or("", |key| key.text).into(),
            origin: is_of_file.then_some(position),
            ..Self::of_node(item, is_of_file).into()
        });
        let name = group.name.as_ref().map_or("", |name| name.text);
        match group.bracket {
            '(' => Self::Round(name.into(), items.collect()),
            _ => Self::List(items.collect()),
        }
    }

    /// As one of the format's types, if it is one.
    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        ron_options().from_str(&self.to_string()).ok()
    }

    /// The number, if it is one.
    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// A string's text, a bare word, or the name before round brackets. Otherwise empty.
    pub fn text(&self) -> &str {
        match self {
            Self::Text(text) | Self::Word(text) | Self::Round(text, _) => text,
            Self::Number(_) | Self::List(_) => "",
        }
    }

    /// What is between its brackets.
    pub fn items(&self) -> &[Item] {
        if let Self::List(items) | Self::Round(_, items) = self { items } else { &[] }
    }

    /// What is between its brackets, if it has any.
    pub fn items_mut(&mut self) -> Option<&mut Vec<Item>> {
        if let Self::List(items) | Self::Round(_, items) = self { Some(items) } else { None }
    }

    /// The value of a field, if it is written.
    pub fn field(&self, name: &str) -> Option<&Self> {
        self.items().iter().find(|item| item.field == name).map(|item| &item.value)
    }

    /// The value of a field, if it is written.
    pub fn field_mut(&mut self, name: &str) -> Option<&mut Self> {
        self.items_mut()?.iter_mut().find(|item| item.field == name).map(|item| &mut item.value)
    }

    /// Sets a field or, with `None`, leaves it out. A new one goes where `record` lists it.
    /// One that the file did not have is left out again when it comes back to its default.
    pub fn set(&mut self, record: &Record, name: &str, value: Option<Self>) {
        let Some(items) = self.items_mut() else { return };
        let rank = |name: &str| record.fields.iter().position(|field| field.name == name);
        let at = items.iter().position(|item| item.field == name);
        let is_new = at.is_none_or(|at| items[at].origin.is_none());
        let default = rank(name).and_then(|rank| Self::default_of(&record.fields[rank]));
        match (at, value.filter(|value| !is_new || Some(value) != default.as_ref())) {
            (Some(at), Some(value)) => items[at].value = value,
            (Some(at), None) => drop(items.remove(at)),
            (None, Some(value)) => {
                let earlier = (0..items.len()).filter(|&at| rank(&items[at].field) < rank(name));
                let at = earlier.max_by_key(|&at| rank(&items[at].field)).map_or(0, |at| at + 1);
                items.insert(at, Item { field: name.into(), ..value.into() });
            }
            (None, None) => {}
        }
    }

    fn rename(&mut self, name: &str) {
        if let Self::Round(old, _) = self {
            *old = name.into();
        }
    }

    fn drop_defaults(&mut self, form: &Form) {
        let fields = match *form {
            Form::List(form) => {
                let items = self.items_mut().into_iter().flatten();
                return items.for_each(|item| item.value.drop_defaults(form));
            }
            Form::Record(record) => record.fields,
            Form::Choice(records) => {
                records.iter().find(|it| it.name == self.text()).map_or(&[][..], |it| it.fields)
            }
            _ => return,
        };
        let Some(items) = self.items_mut() else { return };
        items.retain_mut(|item| {
            let Some(field) = fields.iter().find(|it| it.name == item.field) else { return true };
            item.value.drop_defaults(&field.form);
            Self::default_of(field).as_ref() != Some(&item.value)
        });
    }

    /// As it is written at the end of `out`, which ends partway through a line.
    pub(super) fn write(&self, out: &mut String, layout: Layout) {
        let (open, close, items) = match self {
            Self::Number(number) => return out.push_str(&spelt(*number)),
            Self::Text(text) => return out.push_str(&ron_text(text)),
            Self::Word(word) => return out.push_str(word),
            Self::List(items) => ("[".into(), ']', items),
            Self::Round(name, items) => (format!("{name}("), ')', items),
        };
        let start = out.len();
        if !self.needs_lines() {
            out.push_str(&open);
            for (position, item) in items.iter().enumerate() {
                out.push_str(if position == 0 { "" } else { ", " });
                item.write(out, Layout { may_break: false, ..layout });
            }
            out.push(close);
            if !layout.may_break || items.is_empty() || last_line(out).len() < LINE_WIDTH {
                return;
            }
            out.truncate(start);
        }
        let indent = indent_of(last_line(out)).to_owned();
        out.push_str(&open);
        // Colours and a curve's keys read better across the page than down it.
        let is_plain = |item: &Item| item.field.is_empty() && item.notes.is_empty();
        let flows =
            items.iter().all(|item| is_plain(item) && item.value.items().iter().all(is_plain));
        let new_line = [layout.line_end, &indent, layout.indent].concat();
        for (position, item) in items.iter().enumerate() {
            for note in item.notes.iter().flat_map(|note| note.lines()) {
                out.push_str(&format!("{new_line}// {}", super::diagnostic::printable(note)));
            }
            let fits = || last_line(out).len() + item.value.to_string().len() + 2 < LINE_WIDTH;
            out.push_str(if flows && position > 0 && fits() { " " } else { &new_line });
            item.write(out, layout);
            out.push(',');
        }
        out.push_str(&format!("{}{indent}{close}", layout.line_end));
    }

    fn needs_lines(&self) -> bool {
        matches!(self, Self::Round(name, _) if name == "Effect" || name == "Emitter")
            || self.items().iter().any(|item| !item.notes.is_empty() || item.value.needs_lines())
    }
}

impl Item {
    pub(super) fn write(&self, out: &mut String, layout: Layout) {
        if !self.field.is_empty() {
            out.push_str(&self.field);
            out.push_str(": ");
        }
        self.value.write(out, layout);
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut text = String::new();
        self.write(&mut text, Layout::of(""));
        formatter.write_str(&text)
    }
}

/// How new lines are laid out.
#[derive(Clone, Copy)]
pub(super) struct Layout<'a> {
    pub line_end: &'static str,
    /// One level.
    pub indent: &'a str,
    pub may_break: bool,
}

impl<'a> Layout<'a> {
    /// That which `text` already uses.
    pub fn of(text: &'a str) -> Self {
        let code = text.lines().filter(|line| line.trim_start().starts_with(char::is_alphabetic));
        Self {
            line_end: if text.contains("\r\n") { "\r\n" } else { "\n" },
            indent: code.map(indent_of).find(|indent| !indent.is_empty()).unwrap_or("    "),
            may_break: true,
        }
    }
}

pub(super) fn last_line(text: &str) -> &str {
    text.rsplit('\n').next().unwrap_or(text)
}

pub(super) fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// Adding 0 turns -0 into 0.
fn spelt(number: f64) -> String {
    let is_ordinary = number == 0.0 || (1e-6..1e15).contains(&number.abs());
    if is_ordinary { format!("{}", number + 0.0) } else { format!("{number:e}") }
}
