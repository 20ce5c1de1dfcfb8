//! Finds the horn that the pen is on: a part of an outline that stands out from the rest.

use kurbo::Point;

use super::lines::{self, point};
use crate::geom::fit::direction;
use crate::geom::polyline::Polyline;
use crate::look::tuning::settings;

settings! {
    /// Lengths are in the cel look's units.
    HORN: HornSettings {
        /// A tip turns by at least this sine between points this far to either side, and more than those points do.
        turn: f64 = 0.35,
        arm: f64 = 14.0,
        /// No longer than this, and no shorter.
        longest: f64 = 520.0,
        shortest: f64 = 22.0,
        /// It is rooted where it widens by this much for each unit of its length, measured over that arm.
        flare: f64 = 1.25,
        /// It is at least this many times as long as it is wide.
        slender: f64 = 0.7,
    }
}

pub struct Horn {
    pub tip: Point,
    pub root: Point,
    /// From one side of the root, round the tip, to the other.
    pub outline: Vec<Point>,
}

/// `outline` has its points `step` apart. The pen may be `leeway` outside the horn.
pub fn under(outline: &Polyline, pen: Point, leeway: f64, step: f64, unit: f64) -> Option<Horn> {
    let arm = (HORN.arm * unit / step).ceil() as isize;
    let turn = |index: isize| {
        let [before, here, after] = [-arm, 0, arm].map(|by| point(outline, index + by));
        let [one, other] = [direction(here - before), direction(after - here)];
        (other - one).length().copysign(one.cross(other))
    };
    let near = (0..outline.points.len() as isize).filter(|&it| point(outline, it).distance(pen) < HORN.longest * unit);
    let is_tip = |&index: &isize| {
        let own = turn(index);
        own > HORN.turn && (1..=arm).all(|by| own > turn(index - by) && own >= turn(index + by))
    };
    let is_under =
        |horn: &Horn| lines::winding(&horn.outline, pen) != 0 || lines::nearest(&horn.outline, pen).1 < leeway;
    let horns = near.filter(is_tip).filter_map(|tip| from_tip(outline, tip, unit)).filter(is_under);
    horns.min_by(|one, other| one.tip.distance(pen).total_cmp(&other.tip.distance(pen)))
}

/// Goes down both sides abreast, until they part.
fn from_tip(outline: &Polyline, tip: isize, unit: f64) -> Option<Horn> {
    let (mut left, mut right) = (tip - 1, tip + 1);
    // At each step: how far it has come, how wide it is, and the two sides.
    let mut rungs = vec![(0.0, 0.0, [tip; 2])];
    let width = |left: isize, right: isize| point(outline, left).distance(point(outline, right));
    let middle = |[left, right]: [isize; 2]| point(outline, left).midpoint(point(outline, right));
    let root = loop {
        let (before, _, sides) = rungs[rungs.len() - 1];
        let (length, wide) = (before + middle(sides).distance(middle([left, right])), width(left, right));
        let earlier = rungs[rungs.partition_point(|rung| rung.0 < length - HORN.arm * unit).saturating_sub(1)];
        let flares = wide - earlier.1 > HORN.flare * (length - earlier.0);
        if length > HORN.longest * unit || (flares && earlier.0 > HORN.shortest * unit) {
            break rungs[(rungs.partition_point(|rung| rung.0 < earlier.0) + rungs.len()) / 2 - 1];
        }
        if right - left + 2 >= outline.points.len() as isize {
            return None;
        }
        rungs.push((length, wide, [left, right]));
        // A side that lags catches up, but neither stands still for long.
        let [by_left, by_right] = [width(left - 1, right), width(left, right + 1)];
        let lead = (right - tip) - (tip - left);
        match 2 * lead.abs() > right - left {
            true if lead > 0 => left -= 1,
            true => right += 1,
            false if by_left < by_right => left -= 1,
            false => right += 1,
        }
    };
    let (_, wide, sides @ [left, right]) = root;
    let (tip, root) = (point(outline, tip), middle(sides));
    let outline = Vec::from_iter((left..=right).map(|index| point(outline, index)));
    (tip.distance(root) > (HORN.slender * wide).max(HORN.shortest * unit)).then_some(Horn { tip, root, outline })
}
