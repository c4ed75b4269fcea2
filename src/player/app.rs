//! The event loop. It is our own because egui needs raw window events, which ggez's hides.

use std::time::{Duration, Instant};

use emberfx::Camera;
use ggez::Context;
use ggez::winit::application::ApplicationHandler;
use ggez::winit::event::WindowEvent;
use ggez::winit::event_loop::{ActiveEventLoop, ControlFlow};
use ggez::winit::window::WindowId;

use super::benchmark::{self, Benchmark};
use super::hud::Hud;
use super::input::{Action, Input};
use super::overlay::Overlay;
use super::painter::{Backdrop, Painter, Renderer};
use super::stage::Stage;
use super::workbench::{Destination, Workbench};
use crate::interrupt;
use crate::showcase::{DARK, LIGHT};

/// egui places a panel by its size in the frame before, so a change takes a few frames to settle.
const SETTLING_FRAMES: u8 = 3;

pub struct App {
    // The context goes last, so that the device outlives what was made with it.
    painter: Painter,
    overlay: Overlay,
    context: Context,
    stage: Stage,
    hud: Hud,
    input: Input,
    /// While it is open, the stage waits.
    workbench: Option<Workbench>,
    light: bool,
    occluded: bool,
    frames_owed: u8,
    last_tick: Instant,
    /// The shortest time between ticks. It only bites where vsync does not.
    tick_interval: Duration,
    benchmark: Option<Benchmark>,
    pub outcome: anyhow::Result<()>,
}

impl App {
    pub fn new(
        context: Context,
        stage: Stage,
        renderer: Renderer,
        benchmark: Option<Benchmark>,
    ) -> Self {
        let mut app = Self {
            painter: Painter::new(&context.gfx, renderer),
            overlay: Overlay::new(&context.gfx),
            context,
            stage,
            hud: Hud::default(),
            input: Input::default(),
            workbench: None,
            light: false,
            occluded: false,
            frames_owed: SETTLING_FRAMES,
            last_tick: Instant::now(),
            tick_interval: Duration::ZERO,
            benchmark,
            outcome: Ok(()),
        };
        app.fit_window();
        app
    }

    fn fit_window(&mut self) {
        let window = self.context.gfx.window();
        let size = window.inner_size().to_logical::<f32>(window.scale_factor());
        // A minimised window has no size, and weather should not end because of that.
        if size.width > 0.0 && size.height > 0.0 {
            self.stage.resize(size.into());
        }
        if self.benchmark.is_none() {
            let refresh =
                window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
            let hertz = refresh.map_or(60.0, |millihertz| f64::from(millihertz) / 1e3).max(60.0);
            self.tick_interval = Duration::from_secs_f64(0.8 / hertz);
        }
    }

    fn act(&mut self, action: Action, event_loop: &ActiveEventLoop) {
        match action {
            Action::ToggleLight => self.light ^= true,
            Action::ToggleHelp => self.hud.shows_help ^= true,
            Action::Dismiss if self.hud.shows_help => self.hud.shows_help = false,
            Action::Dismiss => event_loop.exit(),
            _ if self.benchmark.is_some() => {}
            Action::OpenWorkbench => {
                self.stage.act(Action::Release);
                self.workbench = Some(Workbench::new(&self.stage, self.backdrop()));
                self.overlay.forget_input();
            }
            _ => self.stage.act(action),
        }
    }

    fn backdrop(&self) -> Backdrop {
        Backdrop::Plain(if self.light { LIGHT } else { DARK })
    }

    /// Returns whether the program has finished.
    fn tick(&mut self) -> anyhow::Result<bool> {
        let start = Instant::now();
        let elapsed = start - std::mem::replace(&mut self.last_tick, start);
        let dt = if self.benchmark.is_some() { benchmark::DT } else { elapsed.as_secs_f64() };
        let was_moving = match &mut self.workbench {
            Some(workbench) => workbench.update(dt),
            None => {
                let was_moving = self.stage.is_moving();
                self.stage.update(dt);
                was_moving
            }
        };
        let update_time = start.elapsed();

        let changes = self.stage.library.poll();
        if !changes.is_empty() {
            match self.workbench {
                Some(_) => self.stage.reload(&changes),
                None => self.stage.apply(&changes),
            }
            self.hud.note_changes(&changes);
        }
        if was_moving || !changes.is_empty() || self.benchmark.is_some() {
            self.frames_owed = SETTLING_FRAMES;
        }
        self.frames_owed = self.frames_owed.max(self.overlay.wants_a_frame().into());
        // ggez spins while it waits for a hidden window's next image.
        if self.frames_owed > 0 && (!self.occluded || self.benchmark.is_some()) {
            self.frames_owed -= 1;
            self.hud.note_times(elapsed, update_time);
            self.draw(update_time)?;
        }
        if let Some(closed) = self.workbench.take_if(|workbench| workbench.exit.is_some()) {
            let name =
                closed.effect_name().filter(|name| self.stage.library.row_of(name).is_some());
            self.stage.select(name.map(str::to_owned).or(self.stage.library.first().cloned()));
            self.frames_owed = SETTLING_FRAMES;
            return Ok(closed.exit == Some(Destination::Desktop));
        }
        match self.benchmark.take_if(|benchmark| benchmark.record(start.elapsed())) {
            Some(finished) => finished.report(&self.stage, self.painter.name()).map(|()| true),
            None => Ok(false),
        }
    }

    fn draw(&mut self, update_time: Duration) -> anyhow::Result<()> {
        let (backdrop, gfx) = (self.backdrop(), &mut self.context.gfx);
        let panels = self.overlay.run(gfx, |ui| match &mut self.workbench {
            Some(workbench) => workbench.show(ui, &mut self.stage.library),
            None => self.hud.show(ui, &self.stage),
        });
        gfx.begin_frame()?;
        // The stage is in logical pixels.
        let (start, scale) = (Instant::now(), panels.pixels_per_point);
        if let Some(workbench) = &mut self.workbench {
            let (world, camera, backdrop) = workbench.scene(scale);
            self.painter.draw(gfx, world.unwrap_or(&self.stage.world), camera, backdrop)?;
            workbench.meter.record(update_time, start.elapsed());
        } else {
            let camera = Camera { scale, ..Camera::default() };
            self.painter.draw(gfx, &self.stage.world, camera, &backdrop)?;
        }
        self.overlay.draw(gfx, panels)?;
        Ok(gfx.end_frame()?)
    }
}

/// A workbench that is still open was not left by choice: there was a signal, an error or a panic.
impl Drop for App {
    fn drop(&mut self) {
        self.workbench.iter().for_each(Workbench::rescue_edits);
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn window_event(
        &mut self,
        event_loop: &ActiveEventLoop,
        mut window: WindowId,
        mut event: WindowEvent,
    ) {
        ggez::event::process_window_event(&mut self.context, &mut window, &mut event);
        self.overlay.notice(&self.context.gfx, &event);
        self.frames_owed = SETTLING_FRAMES;
        match event {
            WindowEvent::CloseRequested if let Some(workbench) = &mut self.workbench => {
                workbench.ask_to_quit();
            }
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::Occluded(occluded) => self.occluded = occluded,
            WindowEvent::Resized(_)
            | WindowEvent::ScaleFactorChanged { .. }
            | WindowEvent::Moved(_) => {
                self.fit_window();
            }
            _ => {}
        }
        match self.input.action(&event, self.context.gfx.window().scale_factor()) {
            // The workbench reads egui's input, which knows what has the keyboard and the pointer.
            Some(Action::Point(pointer)) if self.workbench.is_some() => {
                self.stage.pointer = pointer
            }
            Some(action) if self.workbench.is_none() => self.act(action, event_loop),
            _ => {}
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if interrupt::has_come() {
            event_loop.exit();
        }
        if self.last_tick.elapsed() >= self.tick_interval && !event_loop.exiting() {
            let finished = self.tick();
            if !matches!(finished, Ok(false)) {
                self.outcome = finished.map(drop);
                event_loop.exit();
            }
        }
        event_loop.set_control_flow(ControlFlow::WaitUntil(self.last_tick + self.tick_interval));
    }
}
