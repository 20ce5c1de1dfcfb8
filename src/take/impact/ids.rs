//! Finds a particle by its id. Serial numbers run on, so they fill a table evenly with no scrambling.

use crate::take::record::Particle;

/// 2³² over the golden ratio, which sets the makers' runs far apart (Knuth 1973).
const STRIDE: u32 = 0x9e37_79b9;

pub struct IdTable {
    /// One more than the index of the last particle in each slot, and of the one before each particle in its slot.
    last: Vec<u32>,
    earlier: Vec<u32>,
}

#[inline]
pub fn hash(particle: &Particle) -> u32 {
    (particle.id as u32).wrapping_add((particle.maker() as u32).wrapping_mul(STRIDE))
}

impl IdTable {
    /// From the `hash` of each particle, in order.
    pub fn new(hashes: impl ExactSizeIterator<Item = u32>) -> Self {
        let mut last = vec![0; hashes.len().next_power_of_two()];
        let (mask, mut earlier) = (last.len() - 1, vec![0; hashes.len()]);
        for (index, (hash, earlier)) in hashes.zip(&mut earlier).enumerate() {
            *earlier = std::mem::replace(&mut last[hash as usize & mask], index as u32 + 1);
        }
        Self { last, earlier }
    }

    /// The one of `particles`, which the table was made from, that has the same id.
    #[inline]
    pub fn find<'a>(&self, like: &Particle, particles: &'a [Particle]) -> Option<&'a Particle> {
        let index = |number: u32| (number as usize).checked_sub(1);
        let mut at = index(self.last[hash(like) as usize & (self.last.len() - 1)])?;
        while particles[at].id != like.id {
            at = index(self.earlier[at])?;
        }
        Some(&particles[at])
    }
}
