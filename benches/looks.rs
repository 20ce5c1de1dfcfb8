//! `cargo bench --bench looks [-- SCENE...]`. Scenes that are named are timed in the cel look alone, and
//! `-- sculpts` times only the sculpts.

use std::error::Error;

use plash::bench::look::{cel_look, every_look};
use plash::bench::sculpt::sculpting;

const SCENES: [&str; 3] = ["big-splash", "water-whip", "dam-break"];
/// Each of them is in full flight by then.
const SCULPTED_FRAME: i32 = 20;

fn main() -> Result<(), Box<dyn Error>> {
    let scenes: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    let sculpts = || SCENES.into_iter().try_for_each(|scene| sculpting(scene, SCULPTED_FRAME));
    match &scenes[..] {
        [] => SCENES.into_iter().try_for_each(every_look).and_then(|()| sculpts()),
        [only] if only == "sculpts" => sculpts(),
        _ => scenes.iter().try_for_each(|scene| cel_look(scene)),
    }
}
