//! The real program in a real window: Xvfb shows it, xdotool drives it, and the pixels judge it.

mod drawing;
mod harness;
mod player;
