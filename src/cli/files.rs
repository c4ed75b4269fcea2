//! Reading and writing the files that commands name.

use std::fs::File;
use std::io;
use std::path::Path;

use anyhow::{Context, ensure};
use emberfx::{Effect, Registry};
use tempfile::NamedTempFile;

use crate::terminal;

/// Loads one effect file, and prints its warnings.
pub fn load_effect(path: &Path) -> anyhow::Result<Effect> {
    ensure!(!path.is_dir(), "`{}` is a folder; name an effect file in it", terminal::shown(path));
    let registry = Registry::load(path)?;
    let entry = registry.entries().next().context("the file has gone")?;
    let effect = registry.get(entry.name())?.clone();
    terminal::diagnostics(entry.diagnostics());
    Ok(effect)
}

/// A hidden file beside `path`, to be written in full and then renamed to it.
pub fn draft_of(path: &Path) -> io::Result<NamedTempFile> {
    // Opening it ourselves gives it the usual permissions; a temporary file's are private.
    let create = |draft: &Path| File::create_new(draft);
    tempfile::Builder::new().prefix(".emberfx-").make_in(path.parent().unwrap_or(path), create)
}
