//! The simulation: effects in, sprites out.
//!
//! Functions generic over `Simd` are compiled once for each instruction set, and `dispatch!` picks
//! one at run time. They are `#[inline(always)]` because only inlined code gets the wider set.

mod budget;
mod dice;
mod emitter;
mod instance;
mod launch;
mod math;
mod output;
mod pages;
mod schedule;
mod view;
mod world;

pub use instance::{Handle, Instance, Play};
pub use output::Particle;
pub use view::View;
pub use world::{MAX_STEP, Stats, World};
