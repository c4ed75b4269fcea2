//! The HUD's colours, type and panels.

use egui::{Align2, Color32, Rect, RichText, Ui, Vec2, vec2};

pub const TEXT: Color32 = Color32::from_rgb(228, 228, 238);
pub const DIM: Color32 = Color32::from_rgb(160, 160, 182);
pub const ACCENT: Color32 = Color32::from_rgb(255, 176, 84);
pub const WARNING: Color32 = Color32::from_rgb(240, 212, 96);
pub const ERROR: Color32 = Color32::from_rgb(255, 112, 112);
/// Mid grey shows faintly on either background.
pub const MARKER: Color32 = Color32::from_rgba_unmultiplied_const(150, 150, 170, 150);
/// Nearly opaque: blending is in linear light, where a little of a bright background goes far.
const PANEL: Color32 = Color32::from_rgba_unmultiplied_const(28, 28, 42, 250);

/// Between a panel and the window's edge, in points.
pub const MARGIN: f32 = 12.0;
pub const PADDING: f32 = 10.0;
pub const MONO_SIZE: f32 = 13.0;

pub fn text(words: impl Into<String>, color: Color32) -> RichText {
    RichText::new(words).size(14.0).color(color)
}

pub fn mono(words: impl Into<String>, color: Color32) -> RichText {
    RichText::new(words).monospace().size(MONO_SIZE).color(color)
}

/// Shows a panel at `offset` from a corner or side of the window, and returns where it is.
pub fn panel(
    ui: &Ui,
    name: &str,
    anchor: Align2,
    offset: Vec2,
    contents: impl FnOnce(&mut Ui),
) -> Rect {
    let area = egui::Area::new(egui::Id::new(name))
        .anchor(anchor, offset)
        .interactable(false)
        .fade_in(false);
    let frame = egui::Frame::new()
        .fill(PANEL)
        .corner_radius(6)
        .inner_margin(vec2(PADDING + 2.0, PADDING - 2.0));
    let shown = area.show(ui.ctx(), |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.style_mut().interaction.selectable_labels = false;
        frame.show(ui, contents);
    });
    shown.response.rect
}
