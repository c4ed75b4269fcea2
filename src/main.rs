//! The `emberfx` program. It uses only the library's public API.

mod built_in;
mod cli;
mod draft;
mod export;
mod images;
mod import;
mod naming;
mod player;
mod showcase;
mod terminal;
mod timing;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    cli::Arguments::parse().run().unwrap_or_else(|error| {
        terminal::error(&error);
        ExitCode::FAILURE
    })
}
