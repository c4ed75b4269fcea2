//! Every test that needs no display, in one binary so that ggez is linked once.

mod births;
mod cap;
#[cfg(feature = "player")]
mod cli;
mod diagnostics;
mod docs;
mod format;
mod instances;
mod look;
mod motion;
mod properties;
#[cfg(feature = "cpu")]
mod raster;
#[cfg(feature = "player")]
mod render;
mod shipped;
mod support;
mod swapping;
#[cfg(feature = "watch")]
mod watching;
