//! The white water that a heavy plunge leaves on a lake. It spreads, opens into lace and thins away.
//!
//! Its holes stand on an uneven lattice of triangles. Each triangle holds what foam is left between its three holes: all
//! of it at first, then a star whose arms meet those of its neighbours, and last a fleck.

use kurbo::{Affine, BezPath, Point, Vec2};

use crate::geom::random::{self, chance};
use crate::look::cel::dials::{Dials, noise};
use crate::look::perspective::Perspective;
use crate::look::tuning::{Lerp, Smoothstep, settings};
use crate::take::impact::{Impact, ImpactKind};

settings! {
    /// A hole's opening is 0 when it is shut, and 1 when it touches the next.
    LACE: LaceSettings {
        /// By the impact's width and speed in units, and by `foam`.
        wide: Smoothstep = Smoothstep(35.0, 80.0),
        fast: Smoothstep = Smoothstep(300.0, 800.0),
        dial: Smoothstep = Smoothstep(0.0, 0.3),
        seconds: f64 = 3.6,
        /// Its radius in the impact's widths, by the square root of the fraction of its life. It wells up by the next.
        radius: Lerp = Lerp(0.4, 3.3),
        born: Smoothstep = Smoothstep(0.0, 0.12),
        /// The holes from its middle to its edge, and how far each strays, in the distance between two.
        holes: i64 = 4,
        stray: f64 = 0.27,
        /// Eddies of this size bend the lattice by this much, in radii, and open or close it by the next.
        eddy: f64 = 0.55,
        bend: f64 = 0.24,
        patchy: f64 = 0.4,
        /// The opening by the square root of the fraction of its life, and what is added at random.
        opening: Lerp = Lerp(-0.22, 1.25),
        uneven: Lerp = Lerp(-0.4, 0.4),
        /// It is gone at this opening, which it nears by the distance from its middle, in radii, and by its life.
        gone: f64 = 1.35,
        edge: Smoothstep = Smoothstep(0.45, 0.95),
        dying: Smoothstep = Smoothstep(0.7, 1.0),
    }
}

/// A place on the lattice, along two of its axes.
type Site = [i64; 2];

/// `weight` runs from 0, for none, to 1.
pub fn patch(impact: &Impact, view: Perspective, dials: &Dials, weight: f64) -> BezPath {
    let (spent, mut path) = (impact.age / LACE.seconds, BezPath::new());
    let left = weight
        * LACE.wide.at(impact.width / dials.unit)
        * LACE.fast.at(impact.speed / dials.unit)
        * LACE.dial.at(dials.foam)
        * (1.0 - LACE.dying.at(spent));
    if impact.kind != ImpactKind::Plunge || left <= 0.0 {
        return path;
    }
    let seed = random::mix(!impact.id, impact.shape.seed.into());
    let random = |[one, other]: Site, which| chance(random::mix(random::mix(seed, one as u64), other as u64), which);
    let eddy = |at: Vec2, salt: u64| noise(seed ^ salt, at.to_point(), LACE.eddy);
    let place = |site: Site| {
        let [one, other] = site.map(|steps| steps as f64);
        let stray = Vec2::new(random(site, 0) - 0.5, random(site, 1) - 0.5) * (2.0 * LACE.stray);
        let at = (Vec2::new(one + 0.5 * other, 0.75_f64.sqrt() * other) + stray) / LACE.holes as f64;
        at + Vec2::new(eddy(at, 1), eddy(at, 2)) * LACE.bend
    };
    let hole = |site: Site| {
        let (at, own) = (place(site), LACE.opening.at(spent.sqrt()) + LACE.uneven.at(random(site, 2)));
        let own = own + LACE.patchy * eddy(at, 3);
        let out = ((site[0].pow(2) + site[0] * site[1] + site[1].pow(2)) as f64).sqrt() / LACE.holes as f64;
        (at.to_point(), Lerp(LACE.gone, own).at(left * (1.0 - LACE.edge.at(out))).clamp(0.0, LACE.gone))
    };
    let span = -LACE.holes - 1..=LACE.holes;
    for [i, j] in span.clone().flat_map(|i| span.clone().map(move |j| [i, j])) {
        for sites in [[[i, j], [i + 1, j], [i, j + 1]], [[i + 1, j], [i + 1, j + 1], [i, j + 1]]] {
            let holes = sites.map(hole);
            if holes.iter().any(|&(_, opening)| opening < LACE.gone) {
                let beyond =
                    |side: usize| [0, 1].map(|k| sites[side][k] + sites[(side + 1) % 3][k] - sites[(side + 2) % 3][k]);
                add_star(&mut path, holes, [0, 1, 2].map(|side| place(beyond(side))));
            }
        }
    }
    let width = view.scale(impact.depth) * impact.width * impact.shape.width;
    let (radius, centre) =
        (width * LACE.radius.at(spent.sqrt()) * LACE.born.at(spent), view.project(impact.foot(), impact.depth));
    Affine::new([radius, 0.0, 0.0, radius * view.squash, centre.x, centre.y]) * path
}

/// The foam between three holes, each with its opening. `beyond` is the hole past each side of their triangle.
fn add_star(path: &mut BezPath, holes: [(Point, f64); 3], beyond: [Vec2; 3]) {
    let middle = (holes.iter().map(|hole| hole.0.to_vec2()).sum::<Vec2>() / 3.0).to_point();
    // The two corners of the arm that crosses each side. Where the holes have met, it draws back in a point.
    let arms = [0, 1, 2].map(|side| {
        let [(one, first), (other, second)] = [holes[side], holes[(side + 1) % 3]];
        let waist = middle.midpoint(((one.to_vec2() + other.to_vec2() + beyond[side]) / 3.0).to_point());
        let overlap = (0.5 * (first + second) - 1.0).max(0.0);
        let at = |opening: f64, own: Point, far: Point| match opening - overlap {
            short if short < 1.0 => own.lerp(waist, short),
            long => waist.lerp(far, long - 1.0),
        };
        [at(first, one, other), at(second, other, one)].map(|it| it.lerp(middle, overlap / (LACE.gone - 1.0)))
    });
    path.move_to(arms[2][1]);
    for ((hole, opening), [first, second]) in holes.into_iter().zip(arms) {
        path.quad_to(hole.lerp(middle, opening.min(1.0)), first);
        path.line_to(second);
    }
    path.close_path();
}
