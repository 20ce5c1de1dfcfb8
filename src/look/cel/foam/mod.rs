//! White water, as one mass that slides over the liquid.
//!
//! `amount` says how much lies at each place along the surface, with the help of `crest` and `posed`.
//! There `mass` hangs it from the surface in lobes, `lace`
//! opens holes in it as it ages, and `claws` throws it forward off a crest, from the places that `roots` finds.

mod amount;
mod claws;
mod crest;
mod lace;
mod mass;
mod posed;
mod roots;

use kurbo::Rect;

use super::Analysis;
use super::brush::Polygon;
use super::dials::Dials;
use super::relief::{Capsule, Relief};
pub use amount::{Amount, amounts, scale};
use lace::Lace;

/// The step of the lattice that it is traced on, in units.
const STEP: f64 = 2.4;

#[derive(Default)]
pub struct Foam {
    /// The pale water under it, which outlasts it.
    pub wash: Vec<Polygon>,
    /// What lies on the liquid.
    pub white: Vec<Polygon>,
    /// What stands out of the liquid. It is painted over the liquid's line, and its own line behind the liquid, so that
    /// the two have one outline.
    pub claws: claws::Claws,
}

/// For each vertex of each edge.
pub type Amounts = Vec<Vec<Amount>>;

pub fn foam(liquid: &Analysis, dials: &Dials) -> Foam {
    let amounts = &liquid.foam;
    if amounts.iter().flatten().all(|amount| amount.depth == 0.0) {
        return Foam::default();
    }
    let mut foam = Foam { claws: claws::claws(liquid, amounts, dials), ..Foam::default() };
    let lace = Lace::of(liquid, amounts, dials);
    for patch in mass::patches(liquid, amounts, dials) {
        let bounds = patch.wash.iter().map(Capsule::bounds).reduce(|all, one| all.union(one)).unwrap_or(Rect::ZERO);
        let [mut wash, mut white] = [&patch.wash, &patch.white].map(|shapes| {
            let mut relief = Relief::over(bounds, STEP * dials.unit);
            shapes.iter().for_each(|shape| relief.add(shape));
            relief
        });
        lace.open(&mut wash, &mut white);
        foam.wash.extend(wash.outlines());
        foam.white.extend(white.outlines());
    }
    foam
}
