//! Reads effects together with the images that they name.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use super::folder::{Snapshot, read_bounded};
use crate::source::diagnostic::Diagnostic;
use crate::source::images::Images;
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

#[derive(Default)]
pub(super) struct Reader {
    images: Images,
    /// Image files by path, where effects do not come from the disk.
    pub embedded: Option<HashMap<PathBuf, Vec<u8>>>,
}

impl Reader {
    /// Records in `file` which images it used, as they were before they were read.
    pub fn read(&mut self, name: &str, file: &mut Snapshot) -> Reading {
        file.images.clear();
        let bytes = match &file.contents {
            Ok(bytes) => bytes,
            Err(cause) => {
                return Reading::failed(vec![Diagnostic::of_file(
                    &file.path,
                    &format!("cannot read this: {cause}"),
                )]);
            }
        };
        let mut fetch = |relative: &Path| {
            let path = file.path.with_file_name(relative);
            if let Some(embedded) = &self.embedded {
                return embedded
                    .get(&resolved(&path))
                    .cloned()
                    .ok_or("it is not among the sources".into());
            }
            file.images.push(Stamp::of(path.clone()));
            match read_bounded(&path, MAX_IMAGE_BYTES) {
                Ok(bytes) if bytes.len() > MAX_IMAGE_BYTES => {
                    Err(format!("it is over the limit of {} MiB", MAX_IMAGE_BYTES >> 20))
                }
                read => read.map_err(|error| error.to_string()),
            }
        };
        source::read(name, &file.path, bytes, &mut self.images, &mut fetch)
    }
}

/// Without `.` and `..`, for files that no file system will look up.
fn resolved(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut resolved, part| {
        match part {
            Component::CurDir => {}
            Component::ParentDir if resolved.pop() => {}
            part => resolved.push(part),
        }
        resolved
    })
}
