//! The film of a sheet: each cell of the pattern, less the scoop or hole that grows in it.

use kurbo::{Point, Vec2};

use super::flight::{Flight, Moment};
use super::launch::Launch;
use super::pattern::{Cell, Pattern};
use super::union::Union;
use crate::geom::random::chance;
use crate::look::tuning::{Lerp, Smoothstep, settings};

settings! {
    /// Ages are in lives of a sheet with the usual `tear`.
    TEARING: TearingSettings {
        /// When a hole opens: by the height of its cell, at random, and later if it is small.
        by_height: Lerp = Lerp(0.33, 0.09),
        delay: f64 = 0.1,
        small: Smoothstep = Smoothstep(0.13, 0.05),
        small_delay: f64 = 0.02,
        /// It takes this long to fill its cell, fast at first.
        growth: f64 = 0.27,
        /// How deep a scoop is, as a fraction of its cell, until the age by which it fills it.
        scoop: Lerp = Lerp(0.8, 1.0),
        scooped: f64 = 0.5,
        /// With no holes the cell runs down to the root, so the scoop starts shallow and deepens late.
        split: Lerp = Lerp(0.45, 1.0),
        splitting: Smoothstep = Smoothstep(0.18, 0.6),
        /// The fingers between them narrow.
        narrowing: Smoothstep = Smoothstep(0.12, 0.54),
        /// Those of thick liquid draw out at this pace, and narrow less.
        thick_pace: f64 = 0.75,
        thick_narrowing: Lerp = Lerp(1.0, 0.6),
        /// The webs in the corners of the cells go last.
        webs: Smoothstep = Smoothstep(0.38, 0.56),
        /// Those of thick liquid or a small splash go only this deep.
        thick_scoop: Lerp = Lerp(1.0, 0.7),
        /// By `tear`: how fast all this goes, against the flight.
        pace: [f64; 3] = [0.0, 1.0, 1.6],
        /// How much faster the root tears than the rim.
        root_first: f64 = 0.45,
        /// A hole there bulges down by this much of y. It cuts the root from its middle out, and leaves no sliver.
        root_bulge: f64 = 0.05,
        at_root: Smoothstep = Smoothstep(0.15, 0.0),
        /// How far a whole dissolve tears it.
        dissolve: f64 = 1.2,
        /// Points round a cell, for each unit of its length, and the fewest.
        density: f64 = 42.0,
        min_points: f64 = 18.0,
        side_bands: u32 = 3,
        /// A hole's outline is its cell's, averaged over this fraction of the way round: when it is young, and when it is grown.
        rounding: [f64; 2] = [0.3, 0.16],
        /// The same for a scoop, which starts as an arc between two points.
        scoop_rounding: [f64; 2] = [0.5, 0.13],
    }
}

/// How far a sheet has torn by `age`: the age at which one with the usual `tear` has torn as far.
pub fn torn(launch: &Launch, age: f64) -> f64 {
    age * pace(launch) + TEARING.dissolve * launch.dissolved
}

/// How far it has torn at height `y`. The root goes first, and the water is left in the tips.
pub fn torn_at(torn: f64, y: f64) -> f64 {
    torn * (1.0 + TEARING.root_first * (1.0 - y).max(0.0).powi(2))
}

fn pace(launch: &Launch) -> f64 {
    let [whole, usual, lace] = TEARING.pace;
    if launch.tear < 1.0 { Lerp(whole, usual).at(launch.tear) } else { Lerp(usual, lace).at(launch.tear - 1.0) }
}

pub fn is_gone(launch: &Launch) -> bool {
    is_gone_by(launch, launch.age())
}

pub fn is_gone_by(launch: &Launch, age: f64) -> bool {
    torn(launch, age) >= TEARING.webs.1
}

fn ease_out(t: f64) -> f64 {
    1.0 - (1.0 - t.clamp(0.0, 1.0)).powi(2)
}

pub fn add(union: &mut Union, flight: &Flight, pattern: &Pattern, now: Moment) {
    for cell in pattern.cells.iter().filter(|_| !is_gone(flight.launch)) {
        let border = border(cell, pattern);
        let edge = edge(cell, &border, pattern.holes, flight.launch);
        // A triangle from the middle of a cell would cut across the hollow curve of the sheet's side.
        let bands =
            if cell.corners.iter().any(|&knot| pattern.knots[knot].is_at_side()) { TEARING.side_bands } else { 1 };
        let (bands, [border, edge]) = flight.refined(bands, [border, edge], !cell.is_scoop);
        let line = |band: u32| {
            let between =
                border.iter().zip(&edge).map(|(side, &hole)| side.lerp(hole, f64::from(band) / f64::from(bands)));
            Vec::from_iter(between.map(|at| flight.place(at, now).drawn))
        };
        let lines = Vec::from_iter((0..=bands).map(line));
        lines.windows(2).for_each(|pair| union.add_band(&pair[0], &pair[1], !cell.is_scoop));
    }
}

/// Points along a cell's sides, but for the rim. Two cells put the same ones on the side that they share.
fn border(cell: &Cell, pattern: &Pattern) -> Vec<Point> {
    let mut corners: Vec<Point> = cell.corners.iter().map(|&knot| pattern.knots[knot].at).collect();
    corners.extend((!cell.is_scoop).then_some(corners[0]));
    let length = |side: &[Point]| {
        let step = side[1] - side[0];
        Vec2::new(step.x * pattern.metric.x, step.y * pattern.metric.y).length()
    };
    let density = TEARING.density.max(TEARING.min_points / (pattern.metric.x + pattern.metric.y));
    let along = |side: &[Point]| {
        let (pieces, from, to) = ((length(side) * density).ceil().max(1.0), side[0], side[1]);
        (0..pieces as u32).map(move |piece| from.lerp(to, f64::from(piece) / pieces))
    };
    corners.windows(2).flat_map(along).chain(corners.last().copied().filter(|_| cell.is_scoop)).collect()
}

/// The edge of a cell's scoop or hole, with a point for each of its border's.
fn edge(cell: &Cell, border: &[Point], holes: f64, launch: &Launch) -> Vec<Point> {
    let (age, torn) = (launch.age(), torn(launch, launch.age()));
    let split = TEARING.splitting.at(torn.max(TEARING.thick_pace * launch.thick * age));
    let centre = (border.iter().map(|at| at.to_vec2()).sum::<Vec2>() / border.len() as f64).to_point();
    let open = match cell.is_scoop {
        true => Lerp(TEARING.split.at(split), TEARING.scoop.at(ease_out(age / TEARING.scooped))).at(holes),
        false => {
            let delay = TEARING.delay * chance(cell.key, 0) + TEARING.small_delay * TEARING.small.at(cell.radius);
            ease_out((torn_at(torn, centre.y) - TEARING.by_height.at(centre.y) - delay) / TEARING.growth)
        }
    };
    let (rounding, grown_by) = match cell.is_scoop {
        true => (
            TEARING.scoop_rounding,
            Lerp(split.powi(2) * TEARING.thick_narrowing.at(launch.thick), TEARING.narrowing.at(torn)).at(holes),
        ),
        false => (TEARING.rounding, open * open),
    };
    let [young, grown] = rounding.map(|fraction| rounded(border, fraction, !cell.is_scoop));
    let point = |((&side, young), grown): ((&Point, Point), Point)| {
        let at = young.lerp(grown, grown_by);
        let at = match cell.is_scoop {
            true => Point::new(at.x, Lerp(1.0, at.y).at(open * TEARING.thick_scoop.at(launch.firm()))),
            false => {
                let Point { x, y } = centre.lerp(at, open);
                Point::new(x, (y - TEARING.root_bulge * open * TEARING.at_root.at(side.y)).max(0.0))
            }
        };
        at.lerp(side, TEARING.webs.at(torn_at(torn, side.y)).powi(2))
    };
    border.iter().zip(young).zip(grown).map(point).collect()
}

/// `points` averaged over `fraction` of their length. The ends of an open line stay where they are.
fn rounded(points: &[Point], fraction: f64, closed: bool) -> Vec<Point> {
    let (count, reach) = (points.len() as isize, (fraction * points.len() as f64).max(1.0));
    let point = |index: isize| match index {
        _ if closed => points[index.rem_euclid(count) as usize].to_vec2(),
        ..0 => 2.0 * points[0].to_vec2() - points[(-index).min(count - 1) as usize].to_vec2(),
        _ if index >= count => {
            2.0 * points[count as usize - 1].to_vec2() - points[(2 * (count - 1) - index).max(0) as usize].to_vec2()
        }
        _ => points[index as usize].to_vec2(),
    };
    let weights =
        Vec::from_iter((-reach as isize..=reach as isize).map(|by| (by, (1.0 - (by as f64 / reach).powi(2)).powi(2))));
    let total: f64 = weights.iter().map(|weight| weight.1).sum();
    let mean = |index: isize| weights.iter().map(|&(by, weight)| point(index + by) * weight).sum::<Vec2>() / total;
    (0..count).map(|index| mean(index).to_point()).collect()
}
