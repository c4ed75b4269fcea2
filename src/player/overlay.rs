//! Runs egui on ggez's window, and draws it into ggez's frame.

use std::time::Instant;

use anyhow::Context as _;
use egui::FullOutput;
use emberfx::Target;
use ggez::graphics::GraphicsContext;
use ggez::winit::event::WindowEvent;

pub struct Overlay {
    state: egui_winit::State,
    renderer: egui_wgpu::Renderer,
    repaint_at: Option<Instant>,
}

impl Overlay {
    pub fn new(gfx: &GraphicsContext) -> Self {
        let (window, device) = (gfx.window(), &gfx.wgpu().device);
        let context = egui::Context::default();
        context.set_theme(egui::Theme::Dark);
        context.all_styles_mut(super::style::theme);
        // Ctrl and + would scale the HUD but not the stage that its markers point at.
        context.options_mut(|options| options.zoom_with_keyboard = false);
        let scale = Some(window.scale_factor() as f32);
        let largest_texture = Some(device.limits().max_texture_dimension_2d as usize);
        Self {
            state: egui_winit::State::new(
                context,
                egui::ViewportId::ROOT,
                window,
                scale,
                None,
                largest_texture,
            ),
            renderer: egui_wgpu::Renderer::new(device, gfx.frame().format(), Default::default()),
            repaint_at: None,
        }
    }

    pub fn notice(&mut self, gfx: &GraphicsContext, event: &WindowEvent) {
        let _ = self.state.on_window_event(gfx.window(), event);
    }

    /// So that the key which opens the workbench does not also close it.
    pub fn forget_input(&mut self) {
        self.state
            .egui_input_mut()
            .events
            .retain(|event| !matches!(event, egui::Event::Key { .. }));
    }

    /// Lays out a frame, and lets it answer the input since the last.
    pub fn run(
        &mut self,
        gfx: &GraphicsContext,
        contents: impl FnMut(&mut egui::Ui),
    ) -> FullOutput {
        let input = self.state.take_egui_input(gfx.window());
        let mut output = self.state.egui_ctx().run_ui(input, contents);
        self.state
            .handle_platform_output(gfx.window(), std::mem::take(&mut output.platform_output));
        let delay = output.viewport_output.values().map(|it| it.repaint_delay).min();
        self.repaint_at = delay.and_then(|delay| Instant::now().checked_add(delay));
        output
    }

    /// Whether something of egui's own is due, such as a tooltip.
    pub fn wants_a_frame(&self) -> bool {
        self.repaint_at.is_some_and(|time| time <= Instant::now())
    }

    pub fn draw(&mut self, gfx: &mut GraphicsContext, output: FullOutput) -> anyhow::Result<()> {
        let meshes = self.state.egui_ctx().tessellate(output.shapes, output.pixels_per_point);

        let (device, queue, frame) =
            (gfx.wgpu().device.clone(), gfx.wgpu().queue.clone(), gfx.frame().clone());
        let size = [frame.width(), frame.height()];
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: size,
            pixels_per_point: output.pixels_per_point,
        };
        let encoder = gfx.commands().context("the HUD can only be drawn during a frame")?;
        for (id, change) in &output.textures_delta.set {
            self.renderer.update_texture(&device, &queue, *id, change);
        }
        self.renderer.update_buffers(&device, &queue, encoder, &meshes, &screen);
        let mut pass = Target { view: frame.wgpu(), size }.begin_pass(encoder).forget_lifetime();
        self.renderer.render(&mut pass, &meshes, &screen);
        output.textures_delta.free.iter().for_each(|id| self.renderer.free_texture(id));
        Ok(())
    }
}
