//! After the last pose of a motion, the pool gets its level back.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{AGE, Acting};
use crate::directing::posing::Level;
use crate::geom::ease::approach;
use crate::geom::random;
use crate::liquid::MAX_PARTICLES;
use crate::liquid::grid::Grid;
use crate::liquid::particles::{Motion, ParticleState, Particles, Tag};
use crate::stage::Stage;
use crate::stage::space::Space;

/// The seconds before a debt starts to be paid, and the rate at which it then is.
const GRACE: f32 = 0.7;
const REPAYING: f32 = 1.8;
/// It is paid from down to this many cells under the level, and from at most one particle in this many each frame.
const SKIN: f32 = 3.0;
const SPARED: usize = 8;

/// The particles that a motion has added to its pool. They are taken from inside whatever stands above the level, so
/// the pool does not sink elsewhere. If it has removed more than it made, they are put back.
#[derive(Clone, Serialize, Deserialize)]
pub struct Debt {
    key: u64,
    material: u8,
    particles: i64,
    level: Level,
    seconds: f32,
}

impl Debt {
    pub fn of(acting: &Acting) -> Option<Self> {
        let (level, material) = (acting.passage.level()?, acting.passage.material);
        Some(Self { key: acting.key, material, particles: acting.made, level, seconds: 0.0 })
    }

    /// Pays what is due in a frame of `seconds`. Returns whether any is left.
    pub fn repay(
        &mut self,
        particles: &mut Particles,
        grid: &Grid,
        stage: &Stage,
        space: &Space,
        seconds: f32,
    ) -> bool {
        self.seconds += seconds;
        if self.seconds < GRACE {
            return true;
        }
        let (mut raised, mut unseen) = (0, Vec::new());
        for (index, (motion, tag)) in particles.motions.iter().zip(&particles.tags).enumerate() {
            if tag.state == ParticleState::Free && tag.liquid == self.material {
                let depth = self.level.depth(motion.position);
                raised += i64::from(depth < 0.0);
                unseen.extend((depth < SKIN && grid.depth[space.cell_at(motion.position)] == 2.0).then_some(index));
            }
        }
        // A sea or a sink may have paid some already.
        self.particles = self.particles.min(raised);
        let due = (self.particles.abs() as f32 * approach(REPAYING, seconds)).ceil() as usize;
        let (due, key) = (due.min(unseen.len() / SPARED), random::mix(self.key, stage.time.to_bits()));
        for part in 0..due {
            let index = unseen[(part * unseen.len() + random::mix(key, part as u64) as usize % unseen.len()) / due];
            if self.particles > 0 {
                particles.tags[index].state = ParticleState::Gone;
            } else if particles.len() < MAX_PARTICLES {
                let (maker, twin) = (particles.enrol(self.key), particles.motions[index]);
                let aside = 0.01 * Vec2::new(random::signed(key, index as u64), random::signed(!key, index as u64));
                let tag = Tag { liquid: self.material, ..Tag::default() };
                particles.add(maker, Motion { position: twin.position + aside, ..twin }, tag, stage.time - AGE);
            }
        }
        self.particles -= self.particles.signum() * due as i64;
        due > 0
    }
}
