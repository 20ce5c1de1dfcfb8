//! In-betweens of particle sketches.

use super::Span;
use crate::sketch::particles::{Record, Speck, Swarm};

impl Span {
    pub fn swarms(self, before: &Record, after: &Record) -> Vec<Swarm> {
        let swarm = |later: &Swarm| {
            let earlier = before.swarms.iter().find(|earlier| earlier.emitter == later.emitter);
            let specks = self.specks(earlier.map_or(&[], |earlier| &earlier.specks), &later.specks);
            Swarm { emitter: later.emitter.clone(), specks }
        };
        after.swarms.iter().map(swarm).collect()
    }

    fn specks(self, before: &[Speck], after: &[Speck]) -> Vec<Speck> {
        let mut by_id: Vec<(u64, usize)> = after.iter().zip(0..).map(|(later, index)| (later.id, index)).collect();
        by_id.sort_unstable();
        let mut is_new = vec![true; after.len()];
        let old = before.iter().map(|speck| {
            let namesakes = by_id[by_id.partition_point(|&(id, _)| id < speck.id)..].iter();
            // A loop shows one particle at several ages.
            let heir = (namesakes.take_while(|&&(id, _)| id == speck.id).map(|&(_, index)| index))
                .find(|&index| (after[index].age - speck.age - self.seconds).abs() < 0.5 * self.seconds);
            heir.into_iter().for_each(|index| is_new[index] = false);
            heir.map_or_else(|| self.dying(speck), |index| self.speck(speck, &after[index]))
        });
        let mut specks: Vec<Speck> = old.collect();
        let new = after.iter().zip(is_new).filter(|&(_, is_new)| is_new);
        specks
            .extend(new.map(|(speck, _)| coasted(speck, (self.share - 1.0) * self.seconds)).filter(|it| it.age >= 0.0));
        specks
    }

    fn speck(self, from: &Speck, to: &Speck) -> Speck {
        Speck {
            position: self.arc([from.position, from.velocity], [to.position, to.velocity]),
            velocity: from.velocity.lerp(to.velocity, self.share),
            facing: from.facing.lerp(to.facing, self.share).normalize_or(to.facing),
            turn: self.mix(from.turn, to.turn),
            age: self.mix(from.age, to.age),
            ..*from
        }
    }

    /// It lasts until whatever is born of its death appears, and shrinks, since it may have ended on a wall.
    fn dying(self, speck: &Speck) -> Speck {
        let seconds = (self.share * self.seconds).min(speck.life - speck.age);
        Speck { radius: speck.radius * (1.0 - self.share), ..coasted(speck, seconds) }
    }
}

fn coasted(speck: &Speck, seconds: f32) -> Speck {
    Speck { position: speck.position + speck.velocity * seconds, age: speck.age + seconds, ..*speck }
}
