//! The real program in a real window: Xvfb shows it, xdotool drives it, and the pixels judge it.
//!
//! `TEST_RENDERER` is passed on as `--renderer`.

mod agreement;
mod drawing;
mod examples;
mod harness;
mod player;
mod workbench;
