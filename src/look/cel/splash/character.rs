//! What makes one splash unlike the next. Some are webbed and some split deep into petals; some have one great horn and
//! some a ragged comb. Each is dealt its place along these ranges by its seed.

use super::launch::Launch;
use crate::geom::random::chance;
use crate::look::tuning::{Lerp, settings};

settings! {
    RANGES: CharacterRanges {
        spread: Lerp = Lerp(0.66, 1.26),
        /// By how small it is.
        small_spread: Lerp = Lerp(1.0, 0.6),
        trumpet: Lerp = Lerp(0.4, 1.7),
        dome: Lerp = Lerp(-0.16, 0.3),
        near: Lerp = Lerp(0.66, 1.1),
        scoops: Lerp = Lerp(0.72, 1.3),
        cleft: Lerp = Lerp(0.0, 0.34),
        horn: Lerp = Lerp(0.92, 1.05),
        lobes: Lerp = Lerp(0.0, 0.2),
        twist: Lerp = Lerp(-0.2, 0.2),
    }
}

#[derive(Clone, Copy)]
pub struct Character {
    /// Factors on the usual cone's, but for `dome`, which is added.
    pub spread: f64,
    pub trumpet: f64,
    pub dome: f64,
    pub near: f64,
    /// A factor on the width of its scoops.
    pub scoops: f64,
    /// How far its deepest scoop runs down towards the root.
    pub cleft: f64,
    /// A factor on the height of its greatest finger.
    pub horn: f64,
    /// How far a slow wave round the rim raises it and lowers it.
    pub lobes: f64,
    /// How far round the axis its fingers sweep on their way up.
    pub twist: f64,
}

impl Character {
    pub fn of(launch: &Launch) -> Self {
        let dealt = |range: Lerp, which: u64| range.at(chance(launch.seed, 20 + which));
        Self {
            spread: dealt(RANGES.spread, 0) * RANGES.small_spread.at(launch.small),
            trumpet: dealt(RANGES.trumpet, 1),
            dome: dealt(RANGES.dome, 2),
            near: dealt(RANGES.near, 3),
            scoops: dealt(RANGES.scoops, 4),
            cleft: dealt(RANGES.cleft, 5),
            horn: dealt(RANGES.horn, 6),
            lobes: dealt(RANGES.lobes, 7),
            twist: dealt(RANGES.twist, 8),
        }
    }
}
