//! Writes a changed tree in the old text's own words.
//!
//! The text between two brackets is cut into entries, each with the comments above and beside it.
//! A line comment always keeps the line end that closes it, so entries can be put in any order.

use super::syntax::{Node, comment_length};
use super::value::{Item, Layout, Value, indent_of, last_line};

/// `text` with `value` in place of its `root`. What is the same in both keeps its bytes.
pub(super) fn rewrite(text: &str, root: &Node, value: &Value) -> String {
    let mut writer = Writer { text, layout: Layout::of(text), out: text[..root.span.start].into() };
    writer.value(root, value);
    writer.out + &text[root.span.end..]
}

struct Writer<'a> {
    text: &'a str,
    layout: Layout<'a>,
    out: String,
}

/// One old item, and all the text that goes with it.
struct Entry<'a> {
    /// Whole lines above it, and the indentation or space before it.
    lead: &'a str,
    /// From its field's name to its value.
    label: &'a str,
    node: &'a Node<'a>,
    gap: Gap<'a>,
    starts_line: bool,
}

/// What follows an item or an opening bracket.
#[derive(Clone, Copy, Default)]
struct Gap<'a> {
    /// `None` where there is no comma.
    before_comma: Option<&'a str>,
    /// The rest of its line, with the line end. Empty where the line has another item on it.
    trail: &'a str,
    /// What belongs to the next item, or to the closing bracket.
    rest: &'a str,
}

impl<'a> Gap<'a> {
    fn of(text: &'a str) -> Self {
        let comma = outside_comments(text, ',');
        let after = comma.map_or(text, |comma| &text[comma + 1..]);
        let (trail, rest) = after.split_at(outside_comments(after, '\n').map_or(0, |end| end + 1));
        Self { before_comma: comma.map(|comma| &text[..comma]), trail, rest }
    }
}

fn outside_comments(text: &str, wanted: char) -> Option<usize> {
    let mut at = 0;
    while !text[at..].starts_with(wanted) {
        at += comment_length(&text[at..]).or(text[at..].chars().next().map(char::len_utf8))?;
    }
    Some(at)
}

impl<'a> Writer<'a> {
    fn value(&mut self, old: &'a Node<'a>, new: &Value) {
        let has_comment = || old.text.contains('/');
        match (&old.group, new) {
            (None, _) if Value::of_node(old, false) == *new => self.out.push_str(old.text),
            (Some(group), Value::List(items) | Value::Round(_, items))
                if (group.bracket == '[') == matches!(new, Value::List(_))
                    && (!group.items.is_empty() || items.is_empty() || has_comment()) =>
            {
                let name_end = group.name.as_ref().map_or(old.span.start, |name| name.span.end);
                self.out.push_str(new.text());
                self.out.push_str(&self.text[name_end..group.inside.start]);
                self.items(old, group.inside.clone(), items, group.bracket == '[');
                self.out.push_str(&self.text[group.inside.end..old.span.end]);
            }
            _ => new.write(&mut self.out, self.layout),
        }
    }

    fn items(
        &mut self,
        old: &'a Node<'a>,
        inside: std::ops::Range<usize>,
        items: &[Item],
        is_list: bool,
    ) {
        let (opening, entries) = self.entries(old.items(), inside);
        let matched = matched(&entries, items, is_list);
        let mut is_kept = vec![false; entries.len()];
        matched.iter().filter_map(|pair| pair.0).for_each(|at| is_kept[at] = true);
        let mut removed = (0..entries.len()).filter(|&at| !is_kept[at]).peekable();

        let last = entries.last().map_or(opening, |last| last.gap);
        let ends_with_comma = last.before_comma.is_some() || entries.is_empty();
        let indent = match entries.iter().find(|entry| entry.starts_line) {
            Some(entry) => indent_of(last_line(entry.lead)).to_owned(),
            None => [indent_of(last_line(&self.out)), self.layout.indent].concat(),
        };
        let first_space = entries.first().map_or("", |first| indent_of(first.lead));
        self.out.push_str(opening.trail);

        for (position, &(at, item)) in matched.iter().enumerate() {
            while let Some(gone) = removed.next_if(|&gone| at.is_some_and(|at| gone < at)) {
                self.comments_of(&entries[gone]);
            }
            let starts_line = self.out.ends_with('\n');
            let space = match (starts_line, position) {
                (true, _) => &indent,
                (false, 0) => first_space,
                (false, _) => " ",
            };
            let is_last = position + 1 == matched.len();
            let Some((at, entry)) = at.map(|at| (at, &entries[at])) else {
                self.out.push_str(space);
                item.write(&mut self.out, Layout { may_break: starts_line, ..self.layout });
                self.out.push_str(if !is_last || ends_with_comma { "," } else { "" });
                self.out.push_str(if starts_line { self.layout.line_end } else { "" });
                continue;
            };
            if entry.starts_line == starts_line && (starts_line || (at == 0) == (position == 0)) {
                self.out.push_str(entry.lead);
            } else {
                self.out.push_str(space);
                self.out.push_str(&entry.lead[indent_of(entry.lead).len()..]);
            }
            self.out.push_str(entry.label);
            self.value(entry.node, &item.value);
            let Gap { before_comma, trail, .. } = entry.gap;
            self.out.push_str(before_comma.unwrap_or_default());
            let keeps_own = before_comma.is_some() && !trail.is_empty();
            self.out.push_str(if !is_last || ends_with_comma || keeps_own { "," } else { "" });
            self.out.push_str(trail);
        }
        removed.for_each(|gone| self.comments_of(&entries[gone]));
        self.out.push_str(last.rest);
    }

    /// What follows the opening bracket, and the entries.
    fn entries(
        &self,
        nodes: &'a [Node<'a>],
        inside: std::ops::Range<usize>,
    ) -> (Gap<'a>, Vec<Entry<'a>>) {
        let start = |node: &Node| node.key.as_ref().map_or(node.span.start, |key| key.span.start);
        let gap = |from: usize, next: usize| {
            Gap::of(&self.text[from..nodes.get(next).map_or(inside.end, start)])
        };
        let opening = gap(inside.start, 0);
        let mut before = opening;
        let entries = nodes.iter().enumerate().map(|(position, node)| {
            let gap = gap(node.span.end, position + 1);
            let Gap { rest: lead, trail, .. } = std::mem::replace(&mut before, gap);
            let label = &self.text[start(node)..node.span.start];
            Entry { lead, label, node, gap, starts_line: !trail.is_empty() }
        });
        (opening, entries.collect())
    }

    /// A comment beside a removed item may be about more than that item, so it stays.
    fn comments_of(&mut self, entry: &Entry) {
        let Gap { before_comma, trail, .. } = entry.gap;
        let (above, indent) = entry.lead.split_at(entry.lead.trim_end_matches([' ', '\t']).len());
        let beside = [before_comma.unwrap_or_default(), trail].concat();
        if above.contains('/') {
            self.out.push_str(above);
        }
        if beside.contains('/') {
            self.out.push_str(if self.out.ends_with('\n') { indent } else { " " });
            self.out.push_str(beside.trim_start());
        } else if !trail.is_empty() && !self.out.ends_with('\n') {
            self.out.push_str(trail);
        }
    }
}

/// Pairs each item with the position of the entry that it was, in the order to write them.
fn matched<'i>(
    entries: &[Entry],
    items: &'i [Item],
    is_list: bool,
) -> Vec<(Option<usize>, &'i Item)> {
    let is_field = |at: &usize, name: &str| {
        entries.get(*at).is_some_and(|it| it.node.key.as_ref().map_or("", |key| key.text) == name)
    };
    let pairs: Vec<_> = (items.iter().enumerate())
        .map(|(position, item)| match &item.field[..] {
            "" if is_list => (item.origin.filter(|at| is_field(at, "")), item),
            "" => (Some(position).filter(|at| is_field(at, "")), item),
            name => ((0..entries.len()).find(|at| is_field(at, name)), item),
        })
        .collect();
    if !is_list {
        // Fields keep the file's order, and a new one stays behind its neighbour.
        let mut runs: Vec<_> = pairs.chunk_by(|_, next| next.0.is_none()).collect();
        runs.sort_by_key(|run| run[0].0);
        return runs.concat();
    }
    pairs
}
