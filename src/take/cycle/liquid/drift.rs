//! The smooth displacement that takes liquid from its shape at the end of a lap to its shape at the start.

use std::collections::{BTreeMap, HashMap};

use glam::{Vec2, Vec3};
use kurbo::{Point, Rect};

use super::basin::{Cell, block, cell_of};
use crate::geom::field::{Field, Lattice};
use crate::geom::sites::extent;
use crate::stage::space::{narrow, widen};
use crate::take::cycle::pairing::pair_by_halves;
use crate::take::record::Particle;

/// The step of the displacement's lattice, in particle spacings.
const FINEST: f64 = 10.0;
/// The weight, in particles, that a coarser estimate of the displacement has in a finer one.
const PRIOR: f32 = 8.0;
/// The most that it may change a particle's area, either way.
const MOST_SWELLING: f32 = 3.0;
/// The most that it may move a particle towards a wall or away, over how far that is.
const MOST_STRAIN: f32 = 0.8;

/// It goes by place and not by particle, since a particle may cross the whole pool in a lap.
pub struct Drift {
    field: Field<Vec2>,
    world: [Vec2; 2],
}

impl Drift {
    /// The mean move at each place is found from coarse to fine, so that it carries on smoothly where there is no liquid:
    /// the pull-push of Gortler and others 1996.
    pub fn between(ends: &[Particle], starts: &[Particle], spacing: f32, world: Rect) -> Self {
        let moves = moves(ends, starts, spacing);
        let (low, high) = extent(moves.iter().map(|&[at, _]| at));
        let area = if moves.is_empty() { Rect::ZERO } else { Rect::from_points(widen(low), widen(high)) };
        let finest = FINEST * f64::from(spacing).max(1.0);
        let (levels, area) =
            ((area.size().max_side() / finest).max(1.0).log2().ceil() as i32, area.inset(4.0 * finest));
        let refine = |coarse: Field<Vec2>, level: i32| {
            let mut sums = Field::filled(Lattice::covering(area, finest * 2f64.powi(level)), Vec3::ZERO);
            moves.iter().for_each(|&[at, by]| sums.deposit(widen(at), by.extend(1.0)));
            let estimate = |(node, sum): (Point, &Vec3)| (sum.truncate() + coarse.at(node) * PRIOR) / (sum.z + PRIOR);
            Field { lattice: sums.lattice, values: sums.lattice.nodes().zip(&sums.values).map(estimate).collect() }
        };
        let field = (0..=levels).rev().fold(Field::filled(Lattice::covering(area, finest), Vec2::ZERO), refine);
        Self { field, world: [narrow(world.origin()), narrow(world.origin() + world.size().to_vec2())] }
    }

    /// It never takes liquid off a wall, or through one.
    pub fn at(&self, at: Vec2) -> Vec2 {
        let most = MOST_STRAIN * (at - self.world[0]).min(self.world[1] - at).max(Vec2::ZERO);
        self.field.at(widen(at)).clamp(-most, most)
    }

    /// Moves a particle by the fraction `t` of the displacement D. Its weight is multiplied by det(I + t ∇D), so that
    /// liquid that is stretched stays as dense as it was.
    pub fn apply(&self, particle: Particle, t: f32) -> Particle {
        let (at, step) = (Vec2::from(particle.position), 0.25 * self.field.lattice.step as f32);
        let by = |offset: Vec2| self.at(at + offset) * t;
        let [across, down] = Vec2::AXES.map(|axis| axis + (by(axis * step) - by(-axis * step)) / (2.0 * step));
        let swelling = across.perp_dot(down).clamp(MOST_SWELLING.recip(), MOST_SWELLING);
        Particle { position: (at + by(Vec2::ZERO)).into(), weight: particle.weight * swelling, ..particle }
    }
}

/// The place of each of `ends` that has a counterpart among `starts`, and the move to that. A particle that has hardly moved
/// is its own counterpart, and none has one in another liquid or another pool.
fn moves(ends: &[Particle], starts: &[Particle], spacing: f32) -> Vec<[Vec2; 2]> {
    let (pools, place) = (pools(ends.iter().chain(starts), spacing), |one: &Particle| Vec2::from(one.position));
    let group = |one: &Particle| (pools[&cell_of(one, spacing)], one.liquid);
    let mut unpaired: BTreeMap<u64, &Particle> = starts.iter().map(|start| (start.id, start)).collect();
    let (mut moves, mut groups) = (Vec::new(), BTreeMap::<_, [Vec<Vec2>; 2]>::new());
    for end in ends {
        match unpaired.get(&end.id).map(|start| place(start) - place(end)) {
            Some(by) if by.abs().max_element() < 0.5 * spacing => {
                unpaired.remove(&end.id);
                moves.push([place(end), by]);
            }
            _ => groups.entry(group(end)).or_default()[0].push(place(end)),
        }
    }
    unpaired.into_values().for_each(|start| groups.entry(group(start)).or_default()[1].push(place(start)));
    for [ends, starts] in groups.values_mut() {
        pair_by_halves(ends, starts, &|&at| at, &mut |ends, starts| {
            moves.extend(starts.first().into_iter().flat_map(|&start| ends.iter().map(move |&end| [end, start - end])));
        });
    }
    moves
}

/// For each cell that has any of `particles`, the number of the connected group of such cells that it is in.
fn pools<'a>(particles: impl Iterator<Item = &'a Particle>, spacing: f32) -> HashMap<Cell, usize> {
    const UNSEEN: usize = usize::MAX;
    let cells: Vec<Cell> = particles.map(|particle| cell_of(particle, spacing)).collect();
    let mut pools: HashMap<Cell, usize> = cells.iter().map(|&cell| (cell, UNSEEN)).collect();
    for (pool, &seed) in cells.iter().enumerate() {
        let mut front = vec![seed];
        while let Some(cell) = front.pop() {
            if let Some(mark) = pools.get_mut(&cell).filter(|mark| **mark == UNSEEN) {
                *mark = pool;
                front.extend(block(cell));
            }
        }
    }
    pools
}
