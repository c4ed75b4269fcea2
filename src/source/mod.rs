//! What a file says: text in, an effect or its problems out.

mod check;
pub(crate) mod diagnostic;
pub(crate) mod images;
pub(crate) mod links;
mod lint;
pub(crate) mod suggest;
mod syntax;

use std::path::Path;
use std::sync::Arc;
use std::{fmt, io};

use ron::extensions::Extensions;

use crate::effect::Effect;
use crate::effect::spec::EffectSpec;
use diagnostic::{Diagnostic, Problem, Severity, Span};
use images::{Fetch, Images};

/// The largest effect file, in bytes.
pub const MAX_FILE_BYTES: usize = 1 << 20;
/// The most errors listed for one file.
const MAX_ERRORS: usize = 100;

/// Why an effect did not load: every error in its file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ParseError(pub Vec<Diagnostic>);

impl fmt::Display for ParseError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let errors: Vec<String> = self.0.iter().map(Diagnostic::to_string).collect();
        formatter.write_str(&errors.join("\n\n"))
    }
}

impl Effect {
    /// Reads an effect from the text or bytes of a file. Errors call the file `NAME.ron`.
    ///
    /// ```
    /// let effect = emberfx::Effect::parse("puff", "Effect(emitters: [Emitter(rate: 20)])")?;
    /// assert_eq!(effect.kind(), emberfx::Kind::Endless);
    /// # Ok::<(), emberfx::ParseError>(())
    /// ```
    pub fn parse(name: &str, text: impl AsRef<[u8]>) -> Result<Self, ParseError> {
        Self::parse_with(name, text, |_| Err(io::Error::other("`Effect::parse` loads no images")))
    }

    /// Like [`Effect::parse`]. `images` gives the bytes of the file at each `path` in the text.
    pub fn parse_with(
        name: &str,
        text: impl AsRef<[u8]>,
        mut images: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<Self, ParseError> {
        let reading = read(
            name,
            Path::new(&format!("{name}.ron")),
            text.as_ref(),
            &mut Images::default(),
            &mut images,
        );
        reading.effect.ok_or(ParseError(reading.diagnostics))
    }

    /// Makes an effect from settings built in code. They pass the same checks as a file, and
    /// errors quote them as RON. For images, give [`EffectSpec::to_ron`] to [`Effect::parse_with`].
    pub fn from_spec(name: &str, spec: &EffectSpec) -> Result<Self, ParseError> {
        Self::parse(name, spec.to_ron())
    }
}

impl EffectSpec {
    /// The text of a file with these settings, every field spelt out.
    pub fn to_ron(&self) -> String {
        let style = ron::ser::PrettyConfig::new().depth_limit(3);
        ron_options().to_string_pretty(self, style).expect("format values are plain data")
    }
}

/// These let a file write `1` for `Some(1)`, and `Wind(x: 1)` for `Wind((x: 1))`.
fn ron_options() -> ron::Options {
    ron::Options::default()
        .with_default_extension(Extensions::IMPLICIT_SOME | Extensions::UNWRAP_VARIANT_NEWTYPES)
}

/// What came of one version of a file.
#[derive(Debug)]
pub(crate) struct Reading {
    pub effect: Option<Effect>,
    /// Errors where there is no effect, and otherwise warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// The warning to give should another file hold the `key` that this one asks for.
    pub key_taken: Option<Diagnostic>,
}

impl Reading {
    pub fn failed(diagnostics: Vec<Diagnostic>) -> Self {
        Self { effect: None, diagnostics, key_taken: None }
    }
}

pub(crate) fn read(
    name: &str,
    path: &Path,
    bytes: &[u8],
    images: &mut Images,
    fetch: Fetch,
) -> Reading {
    if bytes.len() > MAX_FILE_BYTES {
        let message = format!("this file is over the limit of {} MiB", MAX_FILE_BYTES >> 20);
        return Reading::failed(vec![Diagnostic::of_file(path, &message)]);
    }
    let text: Arc<str> = encoding_rs::UTF_8.decode(bytes).0.into();
    let located = |severity, problem| Diagnostic::new(severity, path, &text, problem);

    let mut problems = Vec::new();
    let root = syntax::index(&text, &mut problems);
    if let Some(root) = &root {
        check::check(root, &mut problems);
    }
    if let Some(root) = root.filter(|_| problems.is_empty())
        && let Ok(spec) = values(&text).map_err(|problem| problems.push(problem))
    {
        links::check(&spec, &root, &mut problems);
        let textures = images.textures(&spec, &root, fetch, &mut problems);
        if problems.is_empty() {
            let effect = Effect::new(name, spec, &textures, None);
            let warning = |problem| located(Severity::Warning, problem);
            return Reading {
                diagnostics: lint::lint(&effect, &root).into_iter().map(warning).collect(),
                key_taken: root.field("key").map(|key| warning(key_taken(key))),
                effect: Some(effect),
            };
        }
    }

    problems.sort_by_key(|problem| problem.span.start);
    let unlisted = problems.len().saturating_sub(MAX_ERRORS);
    let listed = problems.into_iter().take(MAX_ERRORS);
    let mut errors: Vec<_> = listed.map(|problem| located(Severity::Error, problem)).collect();
    if unlisted > 0 {
        errors.push(Diagnostic::of_file(path, &format!("{unlisted} more errors are not listed")));
    }
    Reading::failed(errors)
}

fn values(text: &str) -> Result<EffectSpec, Problem> {
    let parsed = ron_options().from_str(text);
    parsed.map_err(|error| Problem::new(span_at(text, error.span.start), error.code.to_string()))
}

fn key_taken(key: &syntax::Node) -> Problem {
    Problem::new(key.span.clone(), format!("another effect already has key {}", key.text))
        .help("this one takes a free key instead; choose another, or leave `key` out")
}

/// `ron` counts lines and characters from 1.
fn span_at(text: &str, position: ron::error::Position) -> Span {
    let lines = text.split_inclusive('\n').take(position.line.saturating_sub(1));
    let line_start: usize = lines.map(str::len).sum();
    let chars = text[line_start..].chars().take(position.col.saturating_sub(1));
    let at = line_start + chars.map(char::len_utf8).sum::<usize>();
    at..at
}
