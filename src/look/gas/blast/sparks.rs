//! An explosion's sparks: long rays while they are fast, and slivers as they slow.

use kurbo::BezPath;

use super::Subject;
use crate::gas::Role;
use crate::gas::blast::Part;
use crate::geom::ease::smoothstep_between as ease;
use crate::look::drawing::{Layer, Mark, Pass};
use crate::look::gas::fire::admitted;
use crate::stage::space::widen;

/// Its tail is as long as it flies in this many seconds, but at least this many radii.
const STREAK: f32 = 0.07;
const SHORTEST: f32 = 4.5;
/// Its heart is this much of its size, and shrinks away between these shares of its life.
const HEART: f32 = 0.62;
const COOLS: [f32; 2] = [0.3, 0.8];

pub fn draw(subject: &Subject) -> Vec<Layer> {
    let style = subject.style;
    let [size, embers] = [&style.size, &style.embers].map(|dial| subject.dial(dial) as f32);
    let mut paths = [BezPath::new(), BezPath::new()];
    for marker in &subject.markers {
        let Role::Blast(Part::Spark(spark)) = marker.role else { continue };
        let (spent, shown) = (marker.age / marker.life, if spark.girth > 0.0 { 1.0 } else { admitted(marker, embers) });
        let presence = marker.weight * shown * ease(0.02, 0.07, marker.age) * (1.0 - spent).max(0.0).powf(0.6);
        let (way, speed) = marker.velocity.normalize_and_length();
        let radius = marker.radius * size * presence;
        let length = (speed * STREAK.min(marker.age) * presence).max(SHORTEST * radius);
        let [ahead, behind] = spark.nearness.map(|nearness| marker.scale / nearness);
        let (nose, tail) = ((0.4 * length).min(ahead), length.min(behind));
        let radius = radius.min((nose + tail) / SHORTEST);
        for (path, share) in paths.iter_mut().zip([1.0, HEART * ease(COOLS[1], COOLS[0], spent)]) {
            let point = |along: f32, across: f32| widen(marker.position + (way * along + way.perp() * across) * share);
            let (nose, belly) = (point(nose, 0.0), 1.15 * radius);
            if radius * share > 0.15 {
                path.move_to(nose);
                path.curve_to(point(0.0, belly), point(0.0, belly), point(-tail, 0.0));
                path.curve_to(point(0.0, -belly), point(0.0, -belly), nose);
                path.close_path();
            }
        }
    }
    let looks = [("sparks", Pass::Fill, style.flame), ("spark hearts", Pass::Tones, style.inner)];
    let drawn = paths.into_iter().zip(looks).filter(|(path, _)| !path.is_empty());
    drawn.map(|(path, (name, pass, color))| Layer::new(name, pass, vec![Mark::fill(path, color)])).collect()
}
