//! `cargo bench --bench looks [-- SCENE...]`. Scenes that are named are timed in the cel look alone.

use std::error::Error;

use plash::bench::look::{cel_look, every_look};

const SCENES: [&str; 3] = ["big-splash", "water-whip", "dam-break"];

fn main() -> Result<(), Box<dyn Error>> {
    let scenes: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    match &scenes[..] {
        [] => SCENES.into_iter().try_for_each(every_look),
        _ => scenes.iter().try_for_each(|scene| cel_look(scene)),
    }
}
