//! Sparks: slivers that lie along their flight.

use kurbo::{BezPath, Point, Vec2};

use super::strands::admitted;
use super::{Dials, Subject, outline};
use crate::gas::flames::{Kind, Part};
use crate::geom::fit::direction;
use crate::geom::random;
use crate::look::tuning::{Smoothstep, settings};

settings! {
    SPARK: Spark {
        /// It comes and goes as it is burnt this far.
        coming: Smoothstep = Smoothstep(0.15, 0.4),
        going: Smoothstep = Smoothstep(1.0, 0.5),
        /// Its tail is as long as it flies in this many seconds, but between so many of its radii.
        streak: f64 = 0.03,
        tail: [f64; 2] = [2.5, 7.0],
        /// The share of them that are drawn in the hotter tone.
        hot: f64 = 0.6,
    }
}

/// Their ink, the cooler ones, and the hotter.
pub fn draw(subject: &Subject, dials: &Dials) -> [BezPath; 3] {
    let mut paths = <[BezPath; 3]>::default();
    for marker in &subject.markers {
        let Some(part) = Part::of(marker).filter(|part| part.kind == Kind::Ember) else { continue };
        let (burnt, clearance) = (part.burnt(marker).into(), part.clearance * marker.scale);
        let presence = if marker.painted { 1.0 } else { admitted(marker, dials.embers) };
        let radius = (marker.radius * dials.size * marker.weight * presence).min(clearance);
        let radius = f64::from(radius) * SPARK.coming.at(burnt) * SPARK.going.at(burnt);
        if radius < 0.1 {
            continue;
        }
        let [at, velocity] = [marker.position, marker.velocity].map(|it| Vec2::new(it.x.into(), it.y.into()));
        let tail = (SPARK.streak * velocity.length() / radius).clamp(SPARK.tail[0], SPARK.tail[1]);
        let (ahead, bend) =
            (direction(velocity) * radius, 1.2 * libm::sin(9.0 * burnt + 7.0 * random::chance(marker.shape, 2)));
        let point = |along: f64, across: f64| Point::ZERO + at + ahead * along + ahead.turn_90() * across;
        let mut path = BezPath::new();
        path.move_to(point(2.2, 0.4 * bend));
        path.curve_to(point(0.0, 1.3), point(-0.3 * tail, 1.0), point(-tail, bend));
        path.curve_to(point(-0.3 * tail, -1.0), point(0.0, -1.3), point(2.2, 0.4 * bend));
        path.close_path();
        paths[0].extend(outline::ink(&path, dials.line.into(), 0.8 * radius));
        paths[1 + usize::from(random::chance(marker.shape, 1) < SPARK.hot)].extend(path);
    }
    paths
}
