//! `emberfx init`

use std::io;
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::DEFAULT_FOLDER;
use crate::draft::Draft;
use crate::{built_in, terminal};

/// Write the built-in effects and their textures into a folder, to edit or to learn from
///
/// A file that is already there is never overwritten.
#[derive(clap::Args)]
pub struct Init {
    /// The folder, which is made if need be
    #[arg(default_value = DEFAULT_FOLDER)]
    dir: PathBuf,
}

impl Init {
    pub fn run(self) -> anyhow::Result<()> {
        let folder = terminal::shown(&self.dir);
        std::fs::create_dir_all(&self.dir)
            .with_context(|| format!("cannot make the folder `{folder}`"))?;
        for (name, contents) in built_in::FILES {
            let path = self.dir.join(name);
            let shown = terminal::shown(&path);
            match write_new(&path, contents) {
                Ok(()) => terminal::result(|out| writeln!(out, "wrote {shown}"))?,
                Err(_) if path.symlink_metadata().is_ok() => {
                    terminal::result(|out| writeln!(out, "kept {shown}, which was already there"))?;
                }
                Err(error) => return Err(error).context(format!("cannot write `{shown}`")),
            }
        }
        terminal::note(format_args!("To play them, run emberfx on the folder `{folder}`."));
        Ok(())
    }
}

fn write_new(path: &Path, contents: &[u8]) -> io::Result<()> {
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    Draft::write(path, |out| out.write_all(contents))?.create()
}
