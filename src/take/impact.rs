//! Where liquid has struck something, or been struck. The cel look draws a splash for each.
//!
//! A `Finder` is given each record with the one before. `strikes` and `surges` offer blows, `choice` makes impacts of
//! the few that deserve a splash, `riding` takes them along with what they stand on, and `history` notes what has become
//! of each particle.

mod choice;
mod contacts;
mod finder;
mod flow;
mod grid;
mod history;
mod ids;
mod jets;
mod landings;
mod riding;
mod scale;
mod solids;
mod strikes;
mod surges;

use kurbo::Point;
use serde::{Deserialize, Serialize};

pub use crate::scene::notes::splash::SplashShape;
pub use finder::Finder;
pub use riding::Ride;

/// Lengths are canvas pixels and times are seconds. Only `age`, `carried` and `drift` change from one frame to the
/// next, so that the splash is a function of its launch, its age and where its foot is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Impact {
    /// Kept for life, and below 2^53. It seeds the splash, and notes name the splash by it.
    pub id: u64,
    /// The index in the scene's materials of the liquid that is thrown.
    pub material: u8,
    pub kind: ImpactKind,
    /// More is coming behind what struck.
    pub is_stream: bool,
    /// The middle of the splash's foot, on the surface as it was before it was struck.
    pub at: [f64; 2],
    /// How far towards the viewer. The simulated slice is at 0.
    pub depth: f64,
    /// Out of the surface that the foot stands on, at length 1.
    pub normal: [f64; 2],
    /// The way that the liquid is thrown, at length 1. A slanting blow tips it away from `normal`.
    pub axis: [f64; 2],
    /// Across the foot.
    pub width: f64,
    /// How fast the two met, in px/s.
    pub speed: f64,
    /// How far its foot has gone since, with a solid, a pool or the crest of a wave.
    pub carried: [f64; 2],
    /// The velocity of its foot, beyond that of any solid that carries it.
    pub drift: [f64; 2],
    /// Since it struck.
    pub age: f64,
    /// It was placed by hand, and stays where it was put. It is never so in the take itself.
    #[serde(skip)]
    pub is_placed: bool,
    /// It is one of the take's, placed again, and keeps the size that it had. It is never so in the take itself.
    #[serde(skip)]
    pub is_copy: bool,
    /// What a note has made of its splash. It is the default in the take itself.
    #[serde(skip)]
    pub shape: SplashShape,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ImpactKind {
    /// Something has fallen into liquid. It throws a crown, and a column rebounds.
    #[default]
    Plunge,
    /// Liquid has fallen on a solid. It throws a low, wide crown.
    Splat,
    /// Liquid has run into a solid or a wave, or a solid through liquid. It throws a fan.
    Surge,
}

impl Impact {
    /// A record keeps an impact until it is this old, when the last of its rings has gone.
    pub const LONGEST_LIFE: f64 = 4.0;

    /// Where its foot is now.
    pub fn foot(&self) -> Point {
        Point::new(self.at[0] + self.carried[0], self.at[1] + self.carried[1])
    }
}
