//! Promises that span the rooms, tried on seeded random input. A failure names its seed.

mod dice;
mod parsers;

pub use dice::{Dice, for_seeds};

use crate::scene::Scene;

fn parse(json: &str) -> Result<Scene, String> {
    Scene::from_json(json, "test.plash".as_ref()).map_err(|error| error.to_string())
}
