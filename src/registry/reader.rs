//! Reads effects together with the images that they name.

use std::io;
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use super::entry::Entry;
use super::folder::Snapshot;
use crate::source::diagnostic::Diagnostic;
use crate::source::images::{Fetch, Images};
use crate::source::{self, Reading};

/// Room for an image of the largest size that does not compress at all.
const MAX_IMAGE_BYTES: usize = 300 << 20;

/// An image file's length and time of change; `None` where it is missing. Images are too large to
/// read again at every look.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Stamp(PathBuf, Option<(u64, Option<SystemTime>)>);

impl Stamp {
    fn of(path: PathBuf) -> Self {
        let state = path.metadata().ok().map(|file| (file.len(), file.modified().ok()));
        Self(path, state)
    }

    #[cfg(feature = "watch")]
    pub fn is_current(&self) -> bool {
        *self == Self::of(self.0.clone())
    }
}

/// Reads effects and their images. An image is decoded once for as long as any effect uses it.
#[derive(Default)]
pub struct Reader {
    images: Images,
}

impl Reader {
    /// What `contents` would give if it were saved at `path`: for showing unsaved edits.
    pub fn preview(&mut self, name: &str, path: &Path, contents: impl Into<Vec<u8>>) -> Entry {
        let mut file = Snapshot::new(path.to_owned(), Ok(contents.into()));
        let mut entry = Entry::new(name.into(), path.into(), self.read(name, &mut file), None);
        entry.key = entry.claimed_key();
        entry
    }

    /// Reads images from the disk, and records in `file` how they were before they were read.
    pub(super) fn read(&mut self, name: &str, file: &mut Snapshot) -> Reading {
        let mut stamps = Vec::new();
        let reading = self.parse(name, file, &mut |relative| {
            let path = file.path.with_file_name(relative);
            stamps.push(Stamp::of(path.clone()));
            match crate::bounded::read(&path, MAX_IMAGE_BYTES)? {
                bytes if bytes.len() <= MAX_IMAGE_BYTES => Ok(bytes),
                _ => Err(io::Error::other(format!(
                    "it is over the limit of {} MiB",
                    MAX_IMAGE_BYTES >> 20
                ))),
            }
        });
        file.images = stamps;
        reading
    }

    /// `read` takes paths from the top of the effects folder.
    pub(super) fn read_through(&mut self, name: &str, file: &Snapshot, read: Fetch) -> Reading {
        self.parse(name, file, &mut |relative| read(&resolved(&file.path.with_file_name(relative))))
    }

    fn parse(&mut self, name: &str, file: &Snapshot, fetch: Fetch) -> Reading {
        match &file.contents {
            Ok(bytes) => source::read(name, &file.path, bytes, &mut self.images, fetch),
            Err(cause) => Reading::failed(vec![Diagnostic::of_file(
                &file.path,
                &format!("cannot read this: {cause}"),
            )]),
        }
    }
}

/// Without `.` and `..`, for files that no file system will look up.
pub(super) fn resolved(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut resolved, part| {
        match part {
            Component::CurDir => {}
            Component::ParentDir if resolved.file_name().is_some() => drop(resolved.pop()),
            part => resolved.push(part),
        }
        resolved
    })
}
