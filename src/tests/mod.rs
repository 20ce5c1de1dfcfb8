//! Promises that span the modules, tried on seeded random input. A failure is shrunk, and printed.

mod imports;
mod one_take;
mod parsers;
mod properties;
mod scenes;
mod tracing;
mod worker;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
pub use scenes::random_scene;

use crate::scene::Scene;

/// Between them, every field of format 1. Never change or remove a line of either: files like them are on people's disks.
const FROZEN: [&str; 2] =
    [include_str!("../../tests/format-1.plash"), include_str!("../../tests/format-1-every-kind.plash")];

/// The same cases on every run. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` try others.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

fn parse(json: &str) -> Result<Scene, String> {
    Scene::from_json(json, "test.plash".as_ref()).map_err(|error| error.to_string())
}
