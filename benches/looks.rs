//! `cargo bench --bench looks [-- SCENE...]`

use std::error::Error;

use plash::bench::look::looks;

fn main() -> Result<(), Box<dyn Error>> {
    let scenes: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    match scenes.is_empty() {
        true => ["big-splash", "water-whip", "dam-break"].into_iter().try_for_each(looks),
        false => scenes.iter().try_for_each(|scene| looks(scene)),
    }
}
