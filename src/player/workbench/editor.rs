//! One file being edited: its history, saving it, and other programs saving it. There is no window here.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use emberfx::format::{Document, EffectSpec, MAX_FILE_BYTES, Value};
use emberfx::{Diagnostic, Effect, Entry, ParseError, Reader, Registry};

use crate::draft::{self, Draft};
use crate::terminal::shown;

const MAX_UNDO_STEPS: usize = 500;

pub struct Editor {
    name: String,
    path: PathBuf,
    /// Of this one file and its images, which need not be among those that the player lists.
    watch: Registry,
    /// The watcher has seen a change that has not been taken in.
    is_stale: bool,
    reader: Reader,
    /// What the edits are counted from: the file as last read or written.
    saved: Vec<u8>,
    is_missing: bool,
    version: Version,
    /// What `version` loads as.
    entry: Entry,
    undo: Vec<Version>,
    redo: Vec<Version>,
    /// Further edits belong to the same drag or typing, and so to the same step of undo.
    is_mid_gesture: bool,
    conflict: Option<Conflict>,
    has_changed: bool,
}

#[derive(Clone)]
struct Version {
    bytes: Vec<u8>,
    document: Result<Document, ParseError>,
}

/// The file changed on disk while there were unsaved edits.
pub struct Conflict {
    theirs: Version,
    /// Present where the two sides changed different lines, and the result loads.
    merged: Option<Version>,
}

/// Whichever is chosen, undo brings back what was not.
#[derive(Clone, Copy)]
pub enum Resolution {
    Merge,
    KeepMine,
    TakeTheirs,
}

impl Conflict {
    pub fn can_merge(&self) -> bool {
        self.merged.is_some()
    }
}

impl Version {
    fn new(path: &Path, bytes: Vec<u8>) -> Self {
        Self { document: Document::parse(path, &bytes), bytes }
    }
}

impl Editor {
    pub fn open(name: &str, path: &Path) -> anyhow::Result<Self> {
        let watch = Registry::watch(path)?;
        let bytes = read(path)?.with_context(|| format!("`{}` is gone", shown(path)))?;
        let mut reader = Reader::default();
        Ok(Self {
            name: name.into(),
            path: path.into(),
            watch,
            is_stale: false,
            entry: reader.preview(name, path, &bytes[..]),
            reader,
            saved: bytes.clone(),
            is_missing: false,
            version: Version::new(path, bytes),
            undo: Vec::new(),
            redo: Vec::new(),
            is_mid_gesture: false,
            conflict: None,
            has_changed: true,
        })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// `None` where the text has a mistake that only a text editor can mend.
    pub fn document(&self) -> Option<&Document> {
        self.version.document.as_ref().ok()
    }

    /// `None` where there are errors.
    pub fn effect(&self) -> Option<&Effect> {
        self.entry.effect()
    }

    /// What `spec` would load as, in this file's place.
    pub fn preview(&mut self, spec: &EffectSpec) -> Option<Effect> {
        self.reader.preview(&self.name, &self.path, spec.to_ron()).effect().cloned()
    }

    pub fn diagnostics(&self) -> Vec<&Diagnostic> {
        match &self.version.document {
            Ok(_) => self.entry.diagnostics().collect(),
            Err(errors) => errors.0.iter().collect(),
        }
    }

    pub fn has_unsaved_edits(&self) -> bool {
        self.is_missing || self.is_edited()
    }

    pub fn is_edited(&self) -> bool {
        self.saved != self.version.bytes
    }

    pub fn is_missing(&self) -> bool {
        self.is_missing
    }

    /// Goes back to the file as saved.
    pub fn revert(&mut self) {
        self.push(Version::new(&self.path, self.saved.clone()));
    }

    pub fn conflict(&self) -> Option<&Conflict> {
        self.conflict.as_ref()
    }

    /// Whether the effect may differ from what it was at the last call.
    pub fn take_change(&mut self) -> bool {
        std::mem::take(&mut self.has_changed)
    }

    pub fn edit(&mut self, effect: Value) {
        let Some(mut document) = self.document().filter(|it| it.effect != effect).cloned() else {
            return;
        };
        document.effect = effect;
        let version = Version { bytes: document.encoded(&document.text()), document: Ok(document) };
        if self.is_mid_gesture {
            self.show(version);
        } else {
            self.push(version);
        }
        self.is_mid_gesture = true;
    }

    pub fn end_gesture(&mut self) {
        // One that ended where it began leaves nothing to undo.
        if std::mem::take(&mut self.is_mid_gesture) {
            self.undo.pop_if(|earlier| earlier.bytes == self.version.bytes);
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    pub fn undo(&mut self) {
        if let Some(earlier) = self.undo.pop() {
            let later = self.show(earlier);
            self.redo.push(later);
        }
    }

    pub fn redo(&mut self) {
        if let Some(later) = self.redo.pop() {
            let earlier = self.show(later);
            self.undo.push(earlier);
        }
    }

    fn push(&mut self, version: Version) {
        let earlier = self.show(version);
        self.undo.push(earlier);
        self.undo.drain(..self.undo.len().saturating_sub(MAX_UNDO_STEPS));
        self.redo.clear();
    }

    /// Returns the version that it replaces.
    fn show(&mut self, version: Version) -> Version {
        let earlier = std::mem::replace(&mut self.version, version);
        self.is_mid_gesture = false;
        self.load();
        // A drag goes on under the question.
        if let Some(Conflict { theirs, .. }) = self.conflict.take() {
            self.conflict = Some(Conflict { merged: self.merged(&theirs), theirs });
        }
        earlier
    }

    fn load(&mut self) {
        self.entry = self.reader.preview(&self.name, &self.path, &self.version.bytes[..]);
        self.has_changed = true;
    }

    /// Takes in what other programs have saved.
    pub fn poll(&mut self) {
        self.is_stale |= !self.watch.poll().is_empty();
        if !self.is_stale {
            return;
        }
        let on_disk = read(&self.path).ok().flatten().map(|bytes| Version::new(&self.path, bytes));
        let is_good = on_disk.as_ref().is_some_and(|it| {
            self.reader.preview(&self.name, &self.path, &it.bytes[..]).effect().is_some()
        });
        // Bad news that the watcher does not confirm is a further save under way.
        if is_good || self.watch.entries().all(Entry::is_broken) {
            self.is_stale = false;
            self.take_in(on_disk);
            self.load();
        }
    }

    fn take_in(&mut self, on_disk: Option<Version>) {
        (self.conflict, self.is_missing) = (None, on_disk.is_none());
        match on_disk {
            None => {}
            Some(theirs) if self.saved == theirs.bytes => {}
            Some(theirs) if theirs.bytes == self.version.bytes => self.saved = theirs.bytes,
            Some(theirs) if self.has_unsaved_edits() => {
                self.conflict = Some(Conflict { merged: self.merged(&theirs), theirs });
            }
            Some(theirs) => {
                self.saved = theirs.bytes.clone();
                self.push(theirs);
            }
        }
    }

    fn merged(&mut self, theirs: &Version) -> Option<Version> {
        let base = Document::parse(&self.path, &self.saved).ok()?;
        let theirs = theirs.document.as_ref().ok()?;
        // Changes merge only where a line that neither touched lies between them, so one is put there.
        let [base, mine, other] =
            [&base, self.document()?, theirs].map(|it| it.text().replace('\n', "\n\0\n"));
        let bytes = theirs.encoded(&diffy::merge(&base, &mine, &other).ok()?.replace("\0\n", ""));
        self.reader.preview(&self.name, &self.path, &bytes[..]).effect()?;
        Some(Version::new(&self.path, bytes))
    }

    pub fn resolve(&mut self, resolution: Resolution) {
        let Some(Conflict { theirs, merged }) = self.conflict.take() else { return };
        let kept = match resolution {
            Resolution::Merge => merged,
            Resolution::KeepMine => Some(self.version.clone()),
            Resolution::TakeTheirs => None,
        };
        self.saved = theirs.bytes.clone();
        [theirs].into_iter().chain(kept).for_each(|version| self.push(version));
    }

    /// Writes the edits beside the file, under a free name, which it returns.
    pub fn save_copy(&self) -> anyhow::Result<PathBuf> {
        draft::create_numbered(&self.path, &self.version.bytes)
            .with_context(|| format!("cannot write a copy of `{}`", shown(&self.path)))
    }

    pub fn save(&mut self) -> anyhow::Result<()> {
        // The watcher may not have reported the latest save yet.
        self.take_in(read(&self.path)?.map(|bytes| Version::new(&self.path, bytes)));
        ensure!(self.conflict.is_none(), "the file has changed on disk");
        if !self.has_unsaved_edits() {
            return Ok(());
        }
        let (Some(document), Some(_)) = (self.document(), self.effect()) else {
            bail!("the effect has an error; mend it, or undo");
        };
        let bytes = document.to_bytes()?;
        Draft::write(&self.path, |out| out.write_all(&bytes))
            .and_then(Draft::synced)
            .and_then(Draft::replace)
            .with_context(|| format!("cannot write `{}`", shown(&self.path)))?;
        // Later edits then start from where things stand in the file now.
        self.show(Version::new(&self.path, bytes.clone()));
        (self.saved, self.is_missing) = (bytes, false);
        Ok(())
    }
}

/// `None` where there is no such file.
fn read(path: &Path) -> anyhow::Result<Option<Vec<u8>>> {
    match crate::bounded::read(path, MAX_FILE_BYTES) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error).context(format!("cannot read `{}`", shown(path))),
    }
}

#[cfg(test)]
mod tests;
