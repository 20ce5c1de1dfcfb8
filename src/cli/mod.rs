//! The command line.

mod arguments;
mod commands;
mod freezing;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

use arguments::{Arguments, Command};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// Runs `plash` with this process's arguments.
pub fn main() -> ExitCode {
    let Arguments { scene, command } = Arguments::parse();
    let outcome = match command {
        #[cfg(feature = "app")]
        None => crate::app::run(scene),
        #[cfg(not(feature = "app"))]
        None => Err(format!(
            "this build has no window to open {} in; see `plash --help`",
            scene.as_deref().unwrap_or("a scene".as_ref()).display()
        )
        .into()),
        Some(Command::Render(flags)) => commands::render(flags),
        Some(Command::Dump(flags)) => commands::dump(flags),
        Some(Command::Check { scene }) => commands::check(&scene),
        Some(Command::Import(flags)) => commands::import(flags),
        Some(Command::Farm(flags)) => commands::farm(flags),
        Some(Command::Freeze(flags)) => freezing::freeze(flags),
        Some(Command::Unfreeze { scene }) => freezing::unfreeze(&scene),
        Some(Command::Sprite(flags)) => commands::sprite(flags),
        Some(Command::Presets) => commands::presets(),
        Some(Command::Schema) => terminal::print(crate::format::schema::json().as_bytes()),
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
