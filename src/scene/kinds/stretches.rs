//! Parts of a line, such as those of a stroke that pass behind the character.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::scene::keys::Pair;
use crate::scene::limits::{Fault, at_most, in_range};

const MAX_STRETCHES: usize = 500;

/// Each is `[from, to]` in fractions of the length. They are in rising order, and don't overlap.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Stretches(pub Vec<Pair>);

impl Stretches {
    /// The one that `fraction` lies in.
    pub fn around(&self, fraction: f64) -> Option<Pair> {
        self.0.iter().copied().find(|&[from, to]| (from..=to).contains(&fraction))
    }

    /// The same with the line between `ends`, which may be in either order, taken in or left out.
    pub fn with(&self, ends: Pair, is_marked: bool) -> Self {
        let [from, to] = [ends[0].min(ends[1]), ends[0].max(ends[1])].map(to_a_thousandth);
        let before = self.0.iter().map(|old| [old[0], old[1].min(from)]);
        let after = self.0.iter().map(|old| [old[0].max(to), old[1]]);
        let all = before.chain(is_marked.then_some([from, to])).chain(after);
        let mut stretches: Vec<Pair> = all.filter(|[from, to]| from < to).collect();
        stretches.dedup_by(|later, earlier| {
            let joins = later[0] <= earlier[1];
            if joins {
                earlier[1] = later[1];
            }
            joins
        });
        Self(stretches)
    }

    /// For the line run the other way.
    pub fn reverse(&mut self) {
        self.0 = self.0.iter().rev().map(|&[from, to]| [1.0 - to, 1.0 - from].map(to_a_thousandth)).collect();
    }

    pub fn validate(&self) -> Result<(), Fault> {
        at_most("", self.0.len(), MAX_STRETCHES, "stretches")?;
        let mut reached = 0.0;
        for (index, &fraction) in self.0.as_flattened().iter().enumerate() {
            in_range(&format!("[{}][{}]", index / 2, index % 2), fraction, &(reached..=1.0))?;
            reached = fraction;
        }
        Ok(())
    }
}

fn to_a_thousandth(fraction: f64) -> f64 {
    (fraction.clamp(0.0, 1.0) * 1000.0).round() / 1000.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_join_and_split() {
        let two = Stretches::default().with([0.3, 0.1], true).with([0.6, 1.2], true);
        assert_eq!(two.0, [[0.1, 0.3], [0.6, 1.0]]);
        assert_eq!(two.with([0.2, 0.7], true).0, [[0.1, 1.0]]);
        assert_eq!(two.with([0.7, 0.8], false).0, [[0.1, 0.3], [0.6, 0.7], [0.8, 1.0]]);
        assert_eq!(two.with([0.2, 0.2], false), two);
        assert_eq!(Stretches(vec![[0.1, 0.5], [0.4, 0.6]]).validate().unwrap_err().place, "[1][0]");
    }
}
