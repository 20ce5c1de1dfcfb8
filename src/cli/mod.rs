//! The command line.

mod arguments;
mod commands;
mod freezing;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

use arguments::{Arguments, Command};

type Outcome = Result<(), Box<dyn std::error::Error>>;

/// Runs `plash` with this process's arguments.
pub fn main() -> ExitCode {
    let Arguments { scene, command } = Arguments::parse();
    let outcome = match command {
        None => crate::app::run(scene),
        Some(Command::Render(flags)) => commands::render(flags),
        Some(Command::Dump(flags)) => commands::dump(flags),
        Some(Command::Check { scene }) => commands::check(&scene),
        Some(Command::Import(flags)) => commands::import(flags),
        Some(Command::Farm(flags)) => commands::farm(flags),
        Some(Command::Freeze(flags)) => freezing::freeze(flags),
        Some(Command::Unfreeze { scene }) => freezing::unfreeze(&scene),
        Some(Command::Sprite(flags)) => commands::sprite(flags),
        Some(Command::Presets) => commands::presets(),
        Some(Command::Schema) => terminal::print(crate::scene::schema::json().as_bytes()),
        Some(Command::Completions { shell }) => commands::completions(shell),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::say(format_args!("error: {error}"));
            ExitCode::FAILURE
        }
    }
}
