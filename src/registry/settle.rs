//! Decides which differences on disk are real, and which are a save still under way.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::folder::{Listing, Snapshot};
use crate::source::Reading;

/// Editors empty a file or move it aside while they save. Bad news must last this long.
const PATIENCE: Duration = Duration::from_millis(300);

#[derive(Debug)]
pub(super) enum Update {
    Read { name: String, path: PathBuf, reading: Box<Reading>, renamed_from: Option<String> },
    Removed { name: String },
}

/// A file that is broken or missing, but has not been so for long.
struct Doubt {
    since: Instant,
    file: Option<Snapshot>,
}

pub(super) struct Settler {
    believed: Listing,
    doubts: BTreeMap<String, Doubt>,
}

impl Settler {
    pub fn new(believed: Listing) -> Self {
        Self { believed, doubts: BTreeMap::new() }
    }

    /// When the oldest doubt will have lasted long enough.
    pub fn next_verdict(&self) -> Option<Instant> {
        self.doubts.values().map(|doubt| doubt.since + PATIENCE).min()
    }

    /// Compares what is on disk at `now` with what the registry has been told.
    pub fn look(&mut self, on_disk: &Listing, now: Instant) -> Vec<Update> {
        let mut earlier_doubts = std::mem::take(&mut self.doubts);
        let names = on_disk.keys().chain(self.believed.keys());
        let differing = names.filter(|&name| on_disk.get(name) != self.believed.get(name));
        let differing: BTreeSet<String> = differing.cloned().collect();
        let missing: Vec<&String> =
            differing.iter().filter(|&name| !on_disk.contains_key(name)).collect();

        let mut updates = Vec::new();
        for name in &differing {
            let file = on_disk.get(name);
            let same_doubt =
                earlier_doubts.remove(name).filter(|doubt| doubt.file.as_ref() == file);
            let since = same_doubt.map_or(now, |doubt| doubt.since);
            let reading = file.map(|file| (file, file.read(name)));
            let is_good = reading.as_ref().is_some_and(|(_, reading)| reading.effect.is_some());
            if !is_good && now < since + PATIENCE {
                self.doubts.insert(name.clone(), Doubt { since, file: file.cloned() });
                continue;
            }
            let name = name.clone();
            updates.push(match reading {
                Some((file, reading)) => {
                    let had_same_contents = |old: &&&String| {
                        self.believed.get(**old).is_some_and(|old| old.contents == file.contents)
                    };
                    let renamed_from =
                        missing.iter().find(had_same_contents).map(|&old| old.clone());
                    self.believed.insert(name.clone(), file.clone());
                    Update::Read {
                        name,
                        path: file.path.clone(),
                        reading: Box::new(reading),
                        renamed_from,
                    }
                }
                None => {
                    self.believed.remove(&name);
                    Update::Removed { name }
                }
            });
        }
        updates
    }
}
