//! `cargo bench --bench particles`

fn main() -> Result<(), Box<dyn std::error::Error>> {
    plash::bench::particles::particles()
}
