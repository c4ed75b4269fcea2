//! The command line: one file for each command.

mod check;
mod import;
mod init;
mod load;
mod play;
mod render;
mod simulate;
mod values;

use std::process::ExitCode;

/// 2D particle effects from RON files.
///
/// With no command, opens the player: press a number key, click, and edit the file while it
/// runs. Press H in the window for all the keys.
#[derive(clap::Parser)]
#[command(version, args_conflicts_with_subcommands = true, max_term_width = 100)]
pub struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: play::Play,
}

#[derive(clap::Subcommand)]
enum Command {
    Init(init::Init),
    Check(check::Check),
    Simulate(simulate::Simulate),
    Render(render::Render),
    Import(import::Import),
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self.command {
            Some(Command::Check(check)) => return check.run(),
            Some(Command::Init(init)) => init.run()?,
            Some(Command::Simulate(simulate)) => simulate.run()?,
            Some(Command::Render(render)) => return render.run(),
            Some(Command::Import(import)) => return import.run(),
            None => self.play.run()?,
        }
        Ok(ExitCode::SUCCESS)
    }
}
