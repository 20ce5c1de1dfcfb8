//! Eases liquid that stays, so that each particle ends a lap where one began it.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use crate::geom::random;
use crate::take::record::{Particle, Record};

/// The particles that stay, for each record of `lap` but the last, which is the first of the next lap.
pub fn close(lap: &[Arc<Record>], stays: impl Fn(usize, &Particle) -> bool) -> impl Iterator<Item = Vec<Particle>> {
    let length = lap.len() - 1;
    let staying =
        move |time: usize| lap[time].particles.iter().copied().filter(|one| stays(time, one)).collect::<Vec<_>>();
    let (heirs, mut arrivals) = (pair(staying(length), staying(0), lap[0].spacing), HashMap::new());
    (0..length).map(move |time| {
        let ease = |particle: Particle| {
            // Counted from its own arrival, so that a stream stays joined to the pool that it falls into.
            let arrival = *arrivals.entry(particle.id).or_insert(time);
            let share = (time - arrival) as f32 / (length - arrival).max(length / 2) as f32;
            heirs.get(&particle.id).map_or(particle, |pair| eased(particle, pair, share))
        };
        staying(time).into_iter().map(ease).collect()
    })
}

/// The particle, `share` of the way from its own course to one that arrives at `start` rather than `end`.
fn eased(particle: Particle, [end, start]: &[Particle; 2], share: f32) -> Particle {
    let ease = |value: &dyn Fn(&Particle) -> f32| value(&particle) + share * (value(start) - value(end));
    Particle {
        // Highlights ride on ids. Each changes hands at a moment of its own, or they would all jump at the seam.
        id: if random::unit(end.id, 0) < share { start.id } else { end.id },
        position: [0, 1].map(|axis| ease(&|particle| particle.position[axis])),
        velocity: [0, 1].map(|axis| ease(&|particle| particle.velocity[axis])),
        weight: ease(&|particle| particle.weight).max(0.0),
        age: ease(&|particle| particle.age).max(0.0),
        impact: ease(&|particle| particle.impact).max(0.0),
        ..particle
    }
}

/// By id, each of `ends` with the one of `starts` that it becomes: itself, if it has hardly moved.
fn pair(ends: Vec<Particle>, starts: Vec<Particle>, spacing: f32) -> HashMap<u64, [Particle; 2]> {
    let mut unpaired: BTreeMap<u64, Particle> = starts.into_iter().map(|start| (start.id, start)).collect();
    let (mut heirs, mut by_liquid) = (HashMap::new(), BTreeMap::<u8, [Vec<Particle>; 2]>::new());
    for end in ends {
        match unpaired.get(&end.id) {
            Some(&start) if (0..2).all(|axis| (start.position[axis] - end.position[axis]).abs() < 0.5 * spacing) => {
                unpaired.remove(&end.id);
                heirs.insert(end.id, [end, start]);
            }
            _ => by_liquid.entry(end.liquid).or_default()[0].push(end),
        }
    }
    unpaired.into_values().for_each(|start| by_liquid.entry(start.liquid).or_default()[1].push(start));
    by_liquid.values_mut().for_each(|[ends, starts]| pair_by_halves(ends, starts, &mut heirs));
    heirs
}

/// Halves both clouds across their longer side until single particles are left, which keeps neighbours together.
fn pair_by_halves(ends: &mut [Particle], starts: &mut [Particle], heirs: &mut HashMap<u64, [Particle; 2]>) {
    if ends.len() < 2 || starts.len() < 2 {
        // With no place to go, a particle shrinks away where it is.
        let heir = |end: &Particle| starts.first().copied().unwrap_or(Particle { weight: 0.0, ..*end });
        return heirs.extend(ends.iter().map(|end| (end.id, [*end, heir(end)])));
    }
    let extent = |axis: usize| {
        let places = ends.iter().chain(&*starts).map(|particle| particle.position[axis]);
        places.clone().fold(f32::MIN, f32::max) - places.fold(f32::MAX, f32::min)
    };
    let axis = usize::from(extent(1) > extent(0));
    let along = |one: &Particle, other: &Particle| one.position[axis].total_cmp(&other.position[axis]);
    let end_half = ends.len() / 2;
    let start_half = (starts.len() * end_half / ends.len()).max(1);
    ends.select_nth_unstable_by(end_half, along);
    starts.select_nth_unstable_by(start_half, along);
    pair_by_halves(&mut ends[..end_half], &mut starts[..start_half], heirs);
    pair_by_halves(&mut ends[end_half..], &mut starts[start_half..], heirs);
}
