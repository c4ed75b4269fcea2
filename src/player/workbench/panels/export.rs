//! The dialog that starts an export.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use egui::{DragValue, Ui};

use super::dialogs::{answer, main_field, title};
use crate::export::{Format, Output, Settings};
use crate::player::painter::Backdrop;
use crate::player::style::{DIM, WARNING};
use crate::player::workbench::Workbench;
use crate::player::workbench::exporter::Exporter;
use crate::player::workbench::session::Session;
use crate::terminal::shown;

/// Each with its name and its file's ending.
const FORMATS: [(Format, &str, &str); 4] = [
    (Format::Gif, "GIF", "gif"),
    (Format::Apng, "APNG", "apng"),
    (Format::Sheet, "Sprite sheet", "png"),
    (Format::Still, "This moment", "png"),
];

pub struct ExportForm {
    path: String,
    format: Format,
    scale: f32,
    is_transparent: bool,
}

impl ExportForm {
    pub fn new(session: &Session) -> Self {
        let stem = session.editor.path().file_stem().unwrap_or_default().to_string_lossy();
        Self { path: format!("{stem}.gif"), format: Format::Gif, scale: 1.0, is_transparent: true }
    }

    /// Returns whether it is over.
    pub fn show(&mut self, ui: &mut Ui, workbench: &mut Workbench) -> anyhow::Result<bool> {
        title(ui, "Export");
        main_field(ui, &mut self.path, "The file to write");
        let typed =
            Path::new(self.path.trim()).extension().unwrap_or_default().to_ascii_lowercase();
        let mut fitting = FORMATS.iter().filter(|(.., ending)| typed == *ending).map(|it| it.0);
        if !fitting.clone().any(|format| format == self.format) {
            self.format = fitting.next().unwrap_or(self.format);
        }
        ui.horizontal(|ui| {
            for (format, name, ending) in FORMATS {
                if ui.radio_value(&mut self.format, format, name).changed() {
                    self.path =
                        Path::new(&self.path).with_extension(ending).to_string_lossy().into();
                }
            }
        });
        let can_be_clear = !self.path.to_lowercase().ends_with(".gif");
        ui.horizontal(|ui| {
            ui.label("Scale");
            ui.add(DragValue::new(&mut self.scale).range(0.05..=8.0).speed(0.01).suffix("×"));
            ui.add_enabled_ui(can_be_clear, |ui| {
                ui.checkbox(&mut self.is_transparent, "Transparent background");
            });
        });
        let path = PathBuf::from(self.path.trim());
        let verb = if path.is_file() { "Replace" } else { "Export" };
        if let Ok(whole) = std::path::absolute(&path) {
            match path.is_file() {
                true => ui.colored_label(WARNING, format!("{} is already there", shown(&whole))),
                false => ui.colored_label(DIM, shown(&whole)),
            };
        }
        match answer(ui, &[verb, "Cancel"]) {
            Some(pressed) if pressed == verb => {}
            other => return Ok(other.is_some()),
        }

        let session = workbench.session.as_mut().context("Nothing is open")?;
        let effect = session.as_shown().context("The effect has an error")?;
        let timeline = &session.timeline;
        let background = match workbench.viewport.backdrop {
            Backdrop::Plain(color) if !(self.is_transparent && can_be_clear) => Some(color),
            _ => (!self.is_transparent).then_some(crate::showcase::DARK),
        };
        let (target, home) =
            (timeline.setup.controls.target(&timeline.shown().world), timeline.setup.position(0.0));
        let settings = Settings {
            target: Some([target[0] - home[0], target[1] - home[1]]),
            duration: timeline.chosen_length.filter(|_| self.format != Format::Still),
            scale: (self.scale != 1.0).then_some(self.scale),
            background,
            time: (self.format == Format::Still).then(|| timeline.time()),
            aim: timeline.setup.controls.aim,
            seed: timeline.setup.seed,
            cap: timeline.setup.cap,
            mirrored: timeline.setup.controls.mirrored,
            moves: Some(timeline.setup.moves),
            ..Settings::default()
        };
        let output = Output::new(&path, &settings, self.format == Format::Sheet)?;
        // They could replace any number of files that the dialog has not shown.
        ensure!(output.format != Format::Frames, "For numbered frames, use `emberfx render`");
        output.check_spares(&effect, session.editor.path())?;
        workbench.exporter = Some(Exporter::start(effect, output, settings)?);
        Ok(true)
    }
}
