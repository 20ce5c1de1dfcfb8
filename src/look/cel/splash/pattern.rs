//! Where a sheet will tear: a power diagram (Aurenhammer 1987) whose cells become scoops and holes, whose edges become
//! strands, and whose vertices become drops.
//!
//! It lies on half a sheet, with x from -1 to 1 across it and y from 0 at the root to 1 at the rim.

use kurbo::{Circle, Point, Vec2};

use super::Half;
use super::character::Character;
use super::flight::Flight;
use super::launch::Launch;
use crate::geom::random::{self, chance};
use crate::look::tuning::{Lerp, Smoothstep, settings};
use crate::take::impact::ImpactKind;

settings! {
    /// Lengths are in the launch's `detail`.
    CELLS: CellSettings {
        /// The widths of scoops, which are dealt in a random order, and how much each may vary.
        scoops: [f64; 5] = [0.38, 0.17, 0.28, 0.12, 0.22],
        variation: Lerp = Lerp(0.85, 1.15),
        scoop_counts: [usize; 2] = [2, 9],
        /// How far a scoop's site lies under the rim, in its radii.
        scoop_depth: Lerp = Lerp(0.45, 1.0),
        /// The widest lies lower still, by the character's `cleft` of the rest of the way down or of this many radii.
        max_cleft: f64 = 2.2,
        /// Large, medium and small holes: the radius, and how many are tried for each square of the sheet.
        holes: [(f64, f64); 3] = [(0.125, 12.0), (0.08, 30.0), (0.045, 16.0)],
        /// On the far half, and on the near, where more would be clutter.
        max_holes: [f64; 2] = [13.0, 6.0],
        /// Holes keep off the sides, where they would be seen edge on, and off the root.
        across: Lerp = Lerp(-0.82, 0.82),
        up: Lerp = Lerp(0.14, 0.74),
        /// A fan is seen flat on, so its holes keep lower and leave it long fingers.
        fan_up: Lerp = Lerp(0.14, 0.54),
        /// Two sites keep this fraction of their radii apart.
        packing: f64 = 0.84,
        /// Cells are this many times as tall as they are wide.
        elongation: f64 = 1.4,
        /// The sheet's mean width, as a fraction of its width at the rim.
        mean_width: f64 = 0.72,
        /// The near half is foreshortened, so it has fewer cells across and up.
        near: [f64; 2] = [0.85, 0.6],
        /// A fan's is narrower too.
        fan_near: f64 = 0.62,
        /// The least and the greatest half-width or height of a pattern. Past those, its cells stretch.
        extents: [f64; 2] = [0.05, 2.0],
        /// Scoops are added until they fill this fraction of the rim.
        filled: f64 = 0.9,
        /// A sheet of more than this area has larger holes, rather than more of them.
        max_area: f64 = 1.1,
        /// The greatest finger is the one nearest to this x on either side, give or take the second.
        greatest_place: f64 = 0.5,
        greatest_chance: f64 = 0.6,
        /// How strongly a slanting blow puts it on the far side.
        downrange: f64 = 4.0,
        /// Thick liquid has no holes, and larger cells.
        runny: Smoothstep = Smoothstep(0.9, 0.4),
        thick: Lerp = Lerp(1.0, 1.25),
    }
}

/// Vertices nearer than this are one.
const SAME: f64 = 1e-6;

pub struct Pattern {
    pub cells: Vec<Cell>,
    pub knots: Vec<Knot>,
    pub strands: Vec<Strand>,
    /// The size of a unit of x and of y where cells are round.
    pub metric: Vec2,
    /// The fraction of the usual number of holes that it has. With none, as on a fan's near half, it splits into fingers.
    pub holes: f64,
}

pub struct Cell {
    /// Indices of knots, in order round it. A scoop's first and last are on the rim.
    pub corners: Vec<usize>,
    pub is_scoop: bool,
    pub radius: f64,
    pub key: u64,
}

pub struct Knot {
    pub at: Point,
    pub key: u64,
    /// For the tip of a finger: 0 for the greatest, and then upwards.
    pub rank: Option<usize>,
    /// How far it is to the nearest knot above it, in the launch's `detail`.
    pub room: f64,
    /// The strand that leads most nearly to the root, and that becomes its drop's tail.
    pub tail: Option<usize>,
}

impl Knot {
    pub fn is_at_side(&self) -> bool {
        self.at.x.abs() > 1.0 - SAME
    }
}

pub struct Strand {
    /// The upper knot, and the lower.
    pub ends: [usize; 2],
    pub key: u64,
}

impl Pattern {
    pub fn of(launch: &Launch, half: Half) -> Self {
        let seed = random::mix(launch.seed, half as u64);
        // From its size before any note or dial, so that those stretch the splash and don't deal another.
        let natural = launch.natural();
        let detail = launch.detail * CELLS.thick.at(launch.thick);
        let metric =
            Vec2::new(CELLS.mean_width * Flight::half_span(&natural), natural.height / CELLS.elongation) / detail;
        let metric =
            if half == Half::Near { Vec2::new(CELLS.near[0] * metric.x, CELLS.near[1] * metric.y) } else { metric };
        let is_fan = launch.impact.kind == ImpactKind::Surge;
        let metric = if is_fan && half == Half::Near { Vec2::new(CELLS.fan_near * metric.x, metric.y) } else { metric };
        let [least, most] = CELLS.extents;
        let metric = Vec2::new(metric.x.clamp(least, most), metric.y.clamp(least, most));
        let mut sites = scoops(seed, metric, Character::of(launch));
        let holes = launch.holes * CELLS.runny.at(launch.thick);
        let (up, holes) = match (launch.impact.kind, half) {
            (ImpactKind::Surge, Half::Near) => (CELLS.fan_up, 0.0),
            (ImpactKind::Surge, Half::Far) => (CELLS.fan_up, holes),
            (ImpactKind::Plunge | ImpactKind::Splat, _) => (CELLS.up, holes),
        };
        add_holes(&mut sites, seed, metric, up, (holes * CELLS.max_holes[half as usize]).round() as usize);

        let mut pattern = Self { cells: Vec::new(), knots: Vec::new(), strands: Vec::new(), metric, holes };
        for (index, site) in sites.iter().enumerate() {
            let corners = power_cell(site, &sites, metric).into_iter();
            let corners = corners.map(|at| pattern.knot(Point::new(at.x / metric.x, at.y / metric.y), seed)).collect();
            pattern.add_cell(corners, site.radius, random::mix(seed, index as u64));
        }
        pattern.rank_tips(launch.slant());
        pattern.choose_tails();
        pattern.measure_room();
        pattern
    }

    fn knot(&mut self, at: Point, seed: u64) -> usize {
        self.knots.iter().position(|knot| knot.at.distance(at) < SAME).unwrap_or_else(|| {
            self.knots.push(Knot {
                at,
                key: random::mix(!seed, self.knots.len() as u64),
                rank: None,
                room: 0.0,
                tail: None,
            });
            self.knots.len() - 1
        })
    }

    fn add_cell(&mut self, mut corners: Vec<usize>, radius: f64, key: u64) {
        corners.dedup();
        if corners.len() < 3 {
            return;
        }
        let side = |corners: &[usize], index: usize| [corners[index], corners[(index + 1) % corners.len()]];
        let lies_at = |ends: [usize; 2], y: f64| ends.iter().all(|&end| (self.knots[end].at.y - y).abs() < SAME);
        let rim = (0..corners.len()).find(|&index| lies_at(side(&corners, index), 1.0));
        corners.rotate_left(rim.map_or(0, |index| index + 1));
        for mut ends in (0..corners.len()).map(|index| side(&corners, index)) {
            ends.sort_by(|&one, &other| self.knots[other].at.y.total_cmp(&self.knots[one].at.y).then(one.cmp(&other)));
            if !lies_at(ends, 1.0) && !lies_at(ends, 0.0) && self.strands.iter().all(|strand| strand.ends != ends) {
                self.strands.push(Strand { ends, key: random::mix(self.knots[ends[0]].key, ends[1] as u64) });
            }
        }
        self.cells.push(Cell { corners, is_scoop: rim.is_some(), radius, key });
    }

    /// The greatest finger is neither in the middle nor at the side.
    fn rank_tips(&mut self, slant: f64) {
        let mut tips: Vec<&mut Knot> = self.knots.iter_mut().filter(|knot| knot.at.y > 1.0 - SAME).collect();
        let order = |knot: &Knot| {
            let upwind = (-slant * knot.at.x.signum()).max(0.0);
            CELLS.greatest_chance * chance(knot.key, 0)
                + (knot.at.x.abs() - CELLS.greatest_place).abs()
                + CELLS.downrange * upwind
        };
        tips.sort_by(|one, other| order(one).total_cmp(&order(other)));
        tips.into_iter().enumerate().for_each(|(rank, tip)| tip.rank = Some(rank));
    }

    fn measure_room(&mut self) {
        let places = Vec::from_iter(
            self.knots.iter().map(|knot| Point::new(knot.at.x * self.metric.x, knot.at.y * self.metric.y)),
        );
        for (knot, at) in self.knots.iter_mut().zip(&places) {
            knot.room =
                places.iter().filter(|other| other.y > at.y).map(|other| other.distance(*at)).fold(f64::MAX, f64::min);
        }
    }

    fn choose_tails(&mut self) {
        for index in 0..self.knots.len() {
            let drop = |strand: &Strand| self.knots[strand.ends[0]].at.y - self.knots[strand.ends[1]].at.y;
            let own = self.strands.iter().enumerate().filter(|(_, strand)| strand.ends[0] == index);
            self.knots[index].tail = own.max_by(|one, other| drop(one.1).total_cmp(&drop(other.1))).map(|it| it.0);
        }
    }
}

/// Discs side by side along the rim.
fn scoops(seed: u64, metric: Vec2, own: Character) -> Vec<Circle> {
    let (first, [fewest, most]) = (random::mix(seed, 1) as usize % CELLS.scoops.len(), CELLS.scoop_counts);
    let stride = 1 + random::mix(seed, 2) as usize % (CELLS.scoops.len() - 1);
    let mut widths: Vec<f64> = Vec::new();
    while widths.len() < fewest || (widths.len() < most && widths.iter().sum::<f64>() < CELLS.filled * 2.0 * metric.x) {
        let width = CELLS.scoops[(first + stride * widths.len()) % CELLS.scoops.len()];
        widths.push(width * own.scoops * CELLS.variation.at(chance(seed, 10 + widths.len() as u64)));
    }
    let (fit, mut left) = (metric.x / widths.iter().sum::<f64>(), -metric.x);
    let widest = widths.iter().copied().fold(0.0, f64::max);
    let disc = |(index, width): (u64, f64)| {
        let radius = width * fit;
        left += 2.0 * radius;
        let depth = (radius * CELLS.scoop_depth.at(chance(seed, 30 + index))).min(0.2 * metric.y);
        let cleft = if width == widest { own.cleft * (metric.y - depth).min(CELLS.max_cleft * radius) } else { 0.0 };
        Circle::new((left - radius, metric.y - depth - cleft), radius)
    };
    (0..).zip(widths).map(disc).collect()
}

/// Dart throwing (Cook 1986), from the largest down.
fn add_holes(sites: &mut Vec<Circle>, seed: u64, metric: Vec2, up: Lerp, count: usize) {
    let (most, area) = (sites.len() + count, 2.0 * metric.x * metric.y);
    let scale = (area / CELLS.max_area).sqrt().max(1.0);
    for (size, (radius, density)) in (0..).zip(CELLS.holes) {
        let radius = radius * scale;
        for dart in 0..(density * area / (scale * scale)).ceil() as u64 {
            let key = random::mix(seed, 100 * (1 + size) + dart);
            let at = Point::new(metric.x * CELLS.across.at(chance(key, 0)), metric.y * up.at(chance(key, 1)));
            let is_clear = |site: &Circle| site.center.distance(at) > CELLS.packing * (site.radius + radius);
            if sites.len() < most && sites.iter().all(is_clear) {
                sites.push(Circle::new(at, radius));
            }
        }
    }
}

/// The part of the sheet where `site` has the least power, cut out one half-plane at a time.
fn power_cell(site: &Circle, sites: &[Circle], Vec2 { x, y }: Vec2) -> Vec<Point> {
    let power = |circle: &Circle, at: Point| circle.center.distance_squared(at) - circle.radius * circle.radius;
    let whole = [(-x, 0.0), (x, 0.0), (x, y), (-x, y)].map(Point::from).to_vec();
    sites.iter().filter(|other| *other != site).fold(whole, |corners, other| {
        let mut kept = Vec::with_capacity(corners.len() + 1);
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let [near, far] = [from, to].map(|at| power(other, at) - power(site, at));
            kept.extend((near >= 0.0).then_some(from));
            kept.extend(((near >= 0.0) != (far >= 0.0)).then(|| from.lerp(to, near / (near - far))));
        }
        kept
    })
}
