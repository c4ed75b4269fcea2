//! Ctrl+C and other requests to end. The first lets the program tidy up, and a second does not.

use std::sync::atomic::{AtomicBool, Ordering};

/// What shells expect of a program that was interrupted.
pub const EXIT_CODE: u8 = 130;

static HAS_COME: AtomicBool = AtomicBool::new(false);

/// From now on, the program must poll [`has_come`].
pub fn catch() -> anyhow::Result<()> {
    Ok(ctrlc::set_handler(|| {
        if HAS_COME.swap(true, Ordering::Relaxed) {
            std::process::exit(EXIT_CODE.into());
        }
    })?)
}

pub fn has_come() -> bool {
    HAS_COME.load(Ordering::Relaxed)
}
