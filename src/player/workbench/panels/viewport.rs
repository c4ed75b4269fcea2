//! The stage: its camera, and what floats over it.

use std::path::Path;
use std::sync::Arc;

use anyhow::Context;
use egui::emath::TSTransform;
use egui::{Align2, Grid, Label, Pos2, ProgressBar, Rect, RichText, Sense, Ui, Vec2};
use emberfx::{Camera, Diagnostic, Effect, Severity, View, printable};

use super::outlines;
use crate::player::painter::Backdrop;
use crate::player::style::{self, DIM, ERROR, MARGIN, TEXT, WARNING, grouped, mono};
use crate::player::workbench::session::Session;
use crate::player::workbench::timeline::Timeline;
use crate::player::workbench::{Workbench, inspector};
use crate::showcase::{DARK, LIGHT};
use crate::terminal::shown;

pub const BACKDROPS: [(&str, Backdrop); 3] = [
    ("Dark", Backdrop::Plain(DARK)),
    ("Light", Backdrop::Plain(LIGHT)),
    ("Checkerboard", Backdrop::Checkerboard),
];

pub struct Viewport {
    pub backdrop: Backdrop,
    pub shows_outlines: bool,
    /// Points on the screen for each of the effect's pixels.
    pub zoom: f32,
    /// The point of the world in the middle. `None` until the effect has been framed.
    centre: Option<Pos2>,
    rect: Rect,
}

fn whole_view() -> Rect {
    Rect::from_min_size(Pos2::ZERO, View::default().size.into())
}

impl Viewport {
    pub fn new(backdrop: Backdrop) -> Self {
        Self { backdrop, shows_outlines: true, zoom: 1.0, centre: None, rect: whole_view() }
    }

    pub fn fit(&mut self) {
        self.centre = None;
    }

    pub fn next_backdrop(&mut self) {
        let at = BACKDROPS.iter().position(|it| it.1 == self.backdrop).map_or(0, |at| at + 1);
        self.backdrop = BACKDROPS[at % BACKDROPS.len()].1.clone();
    }

    pub fn load_backdrop(&mut self, path: &Path) -> anyhow::Result<()> {
        let image =
            image::ImageReader::open(path).map_err(Into::into).and_then(crate::images::decode);
        let image = image.with_context(|| format!("Cannot show `{}`", shown(path)))?;
        self.backdrop = Backdrop::Image(Arc::new(image));
        Ok(())
    }

    fn to_screen(&self) -> TSTransform {
        let centre = self.centre.unwrap_or(whole_view().center());
        TSTransform::new(self.rect.center() - centre * self.zoom, self.zoom)
    }

    pub fn camera(&self, pixels_per_point: f32) -> Camera {
        let origin = self.to_screen().translation * pixels_per_point;
        Camera { scale: self.zoom * pixels_per_point, ..Camera::default() }
            .showing([0.0; 2], origin)
    }

    /// At full size with the instance in the middle, unless that would cut some of it off.
    fn frame(&mut self, timeline: &Timeline) {
        let home = Rect::from_center_size(whole_view().center(), self.rect.size());
        let wanted = match timeline.effect().is_some_and(Effect::uses_view) {
            true => Some(whole_view()),
            false => {
                timeline.extent().map(|[low, high]| Rect::from_min_max(low.into(), high.into()))
            }
        };
        (self.centre, self.zoom) =
            match wanted.filter(|&it| it.is_finite() && !home.contains_rect(it)) {
                Some(wanted) => {
                    let wanted = wanted.union(Rect::from_pos(home.center()));
                    let fitting = (self.rect.size() / wanted.size()).min_elem() * 0.96;
                    (Some(wanted.center()), fitting.clamp(0.05, 1.0))
                }
                None => (Some(home.center()), 1.0),
            };
    }

    fn steer(&mut self, ui: &Ui, timeline: Option<&Timeline>) {
        self.rect = ui.max_rect();
        if let Some(timeline) = timeline.filter(|_| self.centre.is_none()) {
            self.frame(timeline);
        }
        let response = ui.interact(self.rect, ui.id().with("stage"), Sense::DRAG);
        let Some(pointer) = response.hover_pos().or(response.interact_pointer_pos()) else {
            return;
        };
        let factor =
            ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 300.0).exp());
        if factor != 1.0 || response.drag_delta() != Vec2::ZERO {
            let held = self.to_screen().inverse() * (pointer - response.drag_delta());
            self.zoom = (self.zoom * factor).clamp(0.05, 32.0);
            self.centre = Some(held - (pointer - self.rect.center()) / self.zoom);
        }
    }
}

pub fn show(ui: &mut Ui, workbench: &mut Workbench, is_roomy: bool) {
    let effect = workbench.session.as_ref().and_then(|it| it.timeline.effect()).cloned();
    workbench.viewport.steer(ui, workbench.session.as_ref().map(|it| &it.timeline));
    if let Some(path) = ui.input(|input| input.raw.dropped_files.first()?.path.clone()) {
        let outcome = workbench.viewport.load_backdrop(&path);
        workbench.tell(outcome.map(|()| format!("The background is {}", shown(&path))));
    }
    if let (Some(session), Some(effect)) = (&mut workbench.session, &effect) {
        let to_screen = workbench.viewport.to_screen();
        if workbench.viewport.shows_outlines {
            let names = session.emitter_names();
            let selected = session.selected().map(|at| &names[at]);
            outlines::show(ui.painter(), to_screen, effect, session.timeline.shown(), selected);
        }
        if effect.uses_target() {
            target(ui, session, to_screen);
        }
        if is_roomy {
            card(ui, "controls", Align2::LEFT_TOP, |ui| controls(ui, session, effect));
            card(ui, "cost", Align2::RIGHT_TOP, |ui| {
                let stats = session.timeline.shown().world.stats();
                let color = if stats.dropped > 0 { WARNING } else { TEXT };
                ui.label(mono(format!("{:>8} particles", grouped(stats.alive as u64)), color));
                workbench.meter.show(ui);
            });
        }
    }
    if !is_roomy {
        card(ui, "small", Align2::LEFT_TOP, |ui| {
            line(ui, "Enlarge the window for the panels".into(), DIM)
        });
    }
    news(ui, workbench);
}

/// A small panel in a corner of the stage.
fn card(ui: &Ui, name: &str, corner: Align2, contents: impl FnOnce(&mut Ui)) {
    let room = ui.max_rect().shrink(MARGIN);
    let area =
        egui::Area::new(egui::Id::new(name)).pivot(corner).fixed_pos(corner.pos_in_rect(&room));
    area.fade_in(false).show(ui.ctx(), |ui| {
        ui.set_max_width(room.width() - 2.0 * MARGIN);
        style::frame().show(ui, contents);
    });
}

fn target(ui: &Ui, session: &mut Session, to_screen: TSTransform) {
    let timeline = &mut session.timeline;
    let at = to_screen * Pos2::from(timeline.setup.controls.target(&timeline.shown().world));
    let response = ui.interact(
        Rect::from_center_size(at, Vec2::splat(32.0)),
        ui.id().with("target"),
        Sense::DRAG,
    );
    if let Some(pointer) = response.interact_pointer_pos() {
        timeline.setup.controls.place_target((to_screen.inverse() * pointer).into());
    }
    response.on_hover_text("The target that particles home on: drag it");
    style::target(ui.painter(), at);
}

/// What a game would set.
fn controls(ui: &mut Ui, session: &mut Session, effect: &Effect) {
    let controls = &mut session.timeline.setup.controls;
    Grid::new("controls").min_row_height(20.0).show(ui, |ui| {
        ui.label(RichText::new("aim").color(DIM));
        ui.horizontal(|ui| inspector::slider(ui, &mut controls.aim, -180.0..=180.0));
        ui.end_row();
        for parameter in &effect.spec().parameters {
            let (mut value, range) = (controls.value_of(parameter), parameter.range);
            ui.label(printable(&parameter.name));
            ui.horizontal(|ui| inspector::slider(ui, &mut value, range.min..=range.max));
            if value != controls.value_of(parameter) {
                controls.set(parameter, value);
            }
            ui.end_row();
        }
    });
}

/// Errors, warnings, the outcome of the last command, and the progress of an export.
fn news(ui: &Ui, workbench: &mut Workbench) {
    const MOST: usize = 3;
    let problems = workbench.session.iter().flat_map(|it| it.editor.diagnostics()).take(MOST);
    let problems: Vec<Diagnostic> = problems.cloned().collect();
    let is_missing = workbench.session.as_ref().is_some_and(|it| it.editor.is_missing());
    if problems.is_empty()
        && !is_missing
        && workbench.notice.is_none()
        && workbench.exporter.is_none()
    {
        return;
    }
    card(ui, "news", Align2::LEFT_BOTTOM, |ui| {
        if let Some(session) = &mut workbench.session {
            problems.iter().for_each(|it| problem(ui, session, it));
        }
        if is_missing {
            line(ui, "The file is gone from the disk. Save writes it again.".into(), WARNING);
        }
        match &workbench.notice {
            Some((Ok(news), _)) => line(ui, news.clone(), TEXT),
            Some((Err(cause), _)) => {
                line(ui, cause.clone(), ERROR);
                workbench.notice.take_if(|_| ui.button("OK").clicked());
            }
            None => {}
        }
        if let Some(exporter) = &workbench.exporter {
            let (stage, share) = exporter.progress();
            ui.horizontal(|ui| {
                ui.add(
                    ProgressBar::new(share)
                        .desired_width(240.0)
                        .desired_height(18.0)
                        .text(format!("Export: {stage}")),
                );
                ui.button("Cancel").clicked().then(|| exporter.cancel());
            });
        }
    });
}

fn line(ui: &mut Ui, text: String, color: egui::Color32) {
    ui.add(Label::new(style::text(text, color)).wrap());
}

/// A line number is of use only where the mistake has to be mended in a text editor.
fn problem(ui: &mut Ui, session: &mut Session, problem: &Diagnostic) {
    let color = if problem.severity() == Severity::Error { ERROR } else { WARNING };
    let number = problem.line_and_column().filter(|_| session.value().is_none());
    ui.horizontal_wrapped(|ui| {
        if let Some((at, field)) = session.place_of(problem)
            && let Some(name) = session.emitter_names().get(at)
            && ui
                .button(format!("{}: {field}", printable(name)))
                .on_hover_text("Go there")
                .clicked()
        {
            session.reveal(at, &field);
        }
        line(
            ui,
            number.map(|it| format!("Line {}: ", it.0)).unwrap_or_default() + problem.message(),
            color,
        );
    });
    problem.help().inspect(|&help| line(ui, help.into(), DIM));
}
