//! `cargo bench --bench directing [-- [FRAMES] [SCENE...]]`

use std::error::Error;

use plash::bench::{HEADING, direct, liquid_presets};

fn main() -> Result<(), Box<dyn Error>> {
    let mut names: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    let frames = names.first().and_then(|frames| frames.parse().ok());
    names.drain(..usize::from(frames.is_some()));
    println!("{HEADING}");
    for name in if names.is_empty() { liquid_presets() } else { names } {
        println!("{}", direct(&name, frames)?);
    }
    Ok(())
}
