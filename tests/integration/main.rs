//! Every test that needs no display, in one binary so that ggez is linked once.
//!
//! A name that starts with a code, such as `s1_`, belongs to a numbered list of faults that users
//! of particle systems and file watchers have met.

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
mod shipped;
mod support;
mod swapping;
#[cfg(feature = "watch")]
mod watching;
