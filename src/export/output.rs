//! What kind of file a name asks for, and whether it can be written.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use emberfx::Effect;
use emberfx::format::Picture;

use super::{Settings, atlas};
use crate::draft::Draft;
use crate::terminal::shown;

/// Stands for the frame's number in a file name.
const NUMBER: &str = "{}";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Still,
    Gif,
    Apng,
    Frames,
    Sheet,
}

impl Format {
    pub fn default_fps(self) -> f64 {
        match self {
            Self::Gif => super::gif::MAX_FPS,
            // Each frame of a sheet costs a game texture memory.
            Self::Sheet => 30.0,
            Self::Still | Self::Apng | Self::Frames => 60.0,
        }
    }
}

pub struct Output {
    pub path: PathBuf,
    pub format: Format,
}

impl Output {
    /// An error here is one of usage: the name and the options do not go together.
    pub fn new(path: &Path, settings: &Settings, sheet: bool) -> anyhow::Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_numbered =
            path.file_name().is_some_and(|name| name.to_string_lossy().contains(NUMBER));
        let format = match (extension.as_str(), settings.time.is_some(), sheet, is_numbered) {
            ("gif", false, false, false) => Format::Gif,
            ("png" | "apng", false, false, false) => Format::Apng,
            ("png", true, false, false) => Format::Still,
            ("png", false, true, false) => Format::Sheet,
            ("png", false, false, true) => Format::Frames,
            ("png", ..) => bail!(
                "`{NUMBER}` numbers frames, but --time and --sheet make one picture; take it out of the name"
            ),
            ("gif" | "apng", ..) => {
                bail!("--time, --sheet and `{NUMBER}` make PNG files; end the name with .png")
            }
            _ => bail!(
                "`{}` is not a kind of file that can be rendered; end the name with .gif, .apng or .png",
                shown(path)
            ),
        };
        Ok(Self { path: path.to_owned(), format })
    }

    /// Finds out now what would otherwise only fail after all the work.
    pub fn check_writable(&self) -> anyhow::Result<()> {
        let folder = self
            .path
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty())
            .unwrap_or(Path::new("."));
        ensure!(
            folder.is_dir(),
            "there is no folder `{}`; make it first, or write somewhere else",
            shown(folder)
        );
        let first = self.frame_path(0);
        ensure!(
            !first.exists() || first.is_file(),
            "`{}` is not a file; choose another name",
            shown(&first)
        );
        let atlas = self.atlas_path();
        ensure!(
            self.format != Format::Sheet || !atlas.exists() || atlas::is_ours(&atlas),
            "`{}` is in the way, and is not an atlas that emberfx wrote; move it, or choose another name",
            shown(&atlas)
        );
        let probe = Draft::write(&first, |_| anyhow::Ok(()));
        probe.map(drop).with_context(|| format!("cannot write `{}`", shown(&first)))
    }

    /// An effect and its texture often share a stem, so the usual name can be that of an input.
    pub fn check_spares(&self, effect: &Effect, file: &Path) -> anyhow::Result<()> {
        let Ok(output) = self.frame_path(0).canonicalize() else { return Ok(()) };
        let is_input = effect.spec().emitters.iter().any(|emitter| {
            matches!(&emitter.sprite, Picture::Image(image)
                if file.with_file_name(image.path.replace('\\', "/")).canonicalize().is_ok_and(|it| it == output))
        });
        ensure!(
            !is_input,
            "`{}` is one of the effect's images; choose another name",
            shown(&self.frame_path(0))
        );
        Ok(())
    }

    /// The path itself, unless frames are numbered.
    pub fn frame_path(&self, frame: usize) -> PathBuf {
        match self.path.file_name().filter(|_| self.format == Format::Frames) {
            Some(name) => self
                .path
                .with_file_name(name.to_string_lossy().replace(NUMBER, &format!("{frame:04}"))),
            None => self.path.clone(),
        }
    }

    pub fn atlas_path(&self) -> PathBuf {
        self.path.with_extension("json")
    }
}
