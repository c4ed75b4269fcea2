//! The window in which artists try effects.
//!
//! Window events become actions (`input`), actions change what plays (`stage`), and each frame
//! draws the stage's world with the `hud` on top. While the `workbench` is open it takes the
//! place of all three.

mod app;
mod benchmark;
mod controls;
mod hud;
mod input;
mod library;
mod overlay;
mod painter;
mod stage;
mod style;
mod window;
mod workbench;

use emberfx::{Registry, World};

use app::App;
use benchmark::Benchmark;
use library::Library;
pub use library::Origin;
pub use painter::Renderer;
use stage::Stage;

/// Runs until the window is closed or, with `benchmark_frames`, until that many have been timed.
pub fn run(
    effects: Registry,
    origin: Origin,
    world: World,
    renderer: Renderer,
    benchmark_frames: Option<u32>,
) -> anyhow::Result<()> {
    let mut stage = Stage::new(Library::new(effects, origin), world);
    let benchmark =
        benchmark_frames.map(|frames| Benchmark::start(&mut stage, frames)).transpose()?;
    let (context, event_loop) = window::open(benchmark.is_none())?;
    let mut app = App::new(context, stage, renderer, benchmark);
    crate::interrupt::catch()?;
    event_loop.run_app(&mut app)?;
    std::mem::replace(&mut app.outcome, Ok(()))
}
