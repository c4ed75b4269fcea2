//! Writes a file in full under a hidden name, so that a failure never leaves half of one.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// A finished file that is not yet in its place. Dropping it removes it.
pub struct Draft {
    hidden: TempPath,
    path: PathBuf,
}

impl Draft {
    pub fn write<E: From<io::Error>>(
        path: &Path,
        contents: impl FnOnce(&mut dyn Write) -> Result<(), E>,
    ) -> Result<Self, E> {
        // Renaming over a link would replace the link and not the file that it names.
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        // Opening it ourselves gives it the usual permissions; a temporary file's are private.
        let create = |hidden: &Path| File::create_new(hidden);
        let mut builder = tempfile::Builder::new();
        let (file, hidden) = builder
            .prefix(".emberfx-")
            .make_in(path.parent().unwrap_or(&path), create)?
            .into_parts();
        if let Ok(earlier) = path.metadata() {
            file.set_permissions(earlier.permissions())?;
        }
        let mut out = BufWriter::new(file);
        contents(&mut out)?;
        out.flush()?;
        Ok(Self { hidden, path })
    }

    /// Puts it in place, unless something is there.
    pub fn create(self) -> io::Result<()> {
        Ok(self.hidden.persist_noclobber(self.path)?)
    }

    /// Puts it in place, over whatever is there.
    pub fn replace(self) -> io::Result<()> {
        Ok(self.hidden.persist(self.path)?)
    }
}
