//! `cargo bench --bench stages [-- SCENE [CELLS_ACROSS [PARTICLES_PER_CELL [FRAMES]]]]`

use std::error::Error;

use plash::bench::solver::{plume, stages};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    let number = |index: usize| arguments.get(index).map(|argument| argument.parse()).transpose();
    match arguments.first() {
        Some(scene) => stages(scene, number(1)?, number(2)?, number(3)?),
        // The paper's largest grid first.
        None => [(50, 16), (128, 4), (256, 4)]
            .into_iter()
            .try_for_each(|(cells, particles)| stages("double-dam-break", Some(cells), Some(particles), None))
            .and_then(|()| plume(256)),
    }
}
