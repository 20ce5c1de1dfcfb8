//! `cargo bench --bench directing [-- [FRAMES] [SCENE...]]`, or `-- pen` for the tools that draw on the result.

use std::error::Error;

use plash::bench::{HEADING, correcting, direct, material_presets};

fn main() -> Result<(), Box<dyn Error>> {
    let mut names: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    if names == ["pen"] {
        return correcting::follow_the_pen();
    }
    let frames = names.first().and_then(|frames| frames.parse().ok());
    names.drain(..usize::from(frames.is_some()));
    println!("{HEADING}");
    for name in if names.is_empty() { material_presets() } else { names } {
        println!("{}", direct(&name, frames)?);
    }
    Ok(())
}
