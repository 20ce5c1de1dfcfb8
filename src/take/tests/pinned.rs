//! One scene with every kind of element gives one take, wherever and however it is simulated.

use std::collections::BTreeSet;
use std::sync::Arc;

use fearless_simd::Level;

use crate::geom::random::mix;
use crate::scene::Scene;
use crate::scene::kinds::Kind;
use crate::take::Simulation;
use crate::take::record::Record;

/// A change that is meant to move any bit of a take or a record moves this too. Other systems' maths libraries may
/// give another.
const ON_LINUX_X86_64: u64 = 0x1171_4870_f13e_0341;

fn every_kind() -> Scene {
    let text = include_str!("../../../tests/every-kind.plash");
    Scene::from_json(text, "every kind".as_ref()).unwrap()
}

/// The widest last.
fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let lesser = [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)];
    #[cfg(not(target_arch = "x86_64"))]
    let lesser = [None];
    let mut levels = Vec::from_iter([Level::baseline()].into_iter().chain(lesser.into_iter().flatten()).chain([best]));
    levels.dedup_by_key(|level| std::mem::discriminant(level));
    levels
}

/// Of every number in the record, and of no name. `Debug` leaves out no field, and prints each float exactly.
fn hash_of_bits(record: &Record) -> u64 {
    let text = format!("{record:?}");
    let words = text.split(|letter: char| !letter.is_alphanumeric() && !"-._".contains(letter));
    let numbers = words.filter_map(|word| word.parse().or_else(|_| word.parse().map(f64::to_bits)).ok());
    numbers.chain(record.liquid.particles.iter().map(|particle| particle.role as u64)).fold(0, mix)
}

fn hash_of_take(threads: usize, level: Level) -> u64 {
    let mut scene = every_kind();
    // Fine enough that the grid is shared between threads.
    (scene.world.cell, scene.world.particles_per_cell) = (1.25, 2);
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
        let mut simulation = Simulation::new(Arc::new(scene)).unwrap();
        simulation.media.liquid.solver.simd = level;
        (0..8).fold(0, |hash, _| {
            simulation.advance().unwrap();
            mix(hash, hash_of_bits(&simulation.record()))
        })
    })
}

#[test]
fn every_kind_of_element_gives_one_hash_at_any_thread_count_and_simd_level() {
    let kinds = BTreeSet::from_iter(every_kind().elements.iter().map(|element| element.kind.name()));
    assert_eq!(kinds, Kind::NAMES.iter().copied().collect(), "a new kind needs a place in this scene");
    let plain = hash_of_take(1, Level::new());
    for (threads, level) in [2, 3, 5, 8].into_iter().zip(levels().into_iter().cycle()) {
        assert_eq!(hash_of_take(threads, level), plain, "with {threads} threads and {level:?}");
    }
    if cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        assert!(plain == ON_LINUX_X86_64, "the take has changed; if that is meant, pin {plain:#018x}");
    }
}
