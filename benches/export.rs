//! `cargo bench --bench export [-- SCENE...]`

use std::error::Error;

use plash::bench::export::compare;

fn main() -> Result<(), Box<dyn Error>> {
    let names: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    let usual = ["water-whip", "big-splash", "dam-break", "coiling-honey"].map(String::from);
    if names.is_empty() { &usual[..] } else { &names }.iter().try_for_each(|name| compare(name))
}
