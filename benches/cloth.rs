//! `cargo bench --bench cloth [-- DETAIL]`

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    match std::env::args().skip(1).find(|argument| !argument.starts_with("--")) {
        Some(detail) => plash::bench::cloth::sheet(detail.parse()?),
        None => [32, 64].into_iter().try_for_each(plash::bench::cloth::sheet),
    }
}
