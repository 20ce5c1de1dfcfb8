//! A simulated splash is a slice: two horns and a hollow. This adds the walls in front and behind that make it a crown.

use kurbo::{CubicBez, ParamCurve, Point, Vec2};

use super::brush::{Polygon, Teardrop};
use super::dials::Dials;
use super::flow::FlowField;
use super::horns::{Bowl, bowls};
use super::prongs::{Prong, hollow_between, prongs, rim_through};
use super::{Marks, drops, ink};
use crate::geom::{fit::direction, polyline::Polyline, random};
use crate::look::tuning::{Lerp, Smoothstep, settings};

/// A surface with fewer points has no crown.
const MIN_POINTS: usize = 40;

/// A length that is the lesser of a fraction of a wall's depth and a fraction of its span.
struct Proportion {
    depth: f64,
    span: f64,
}

settings! {
    FAR_WALL: FarWallSettings {
        /// It joins the horns at this fraction of their height, at full strength.
        height: f64 = 0.8,
        prongs: u64 = 5,
        prong_height: Proportion = Proportion { depth: 0.44, span: 0.17 },
        /// How far its rim rises in the middle, as a fraction of its span.
        arch: f64 = 0.04,
        /// The radius of the bead on a prong, as a fraction of the prong's height, and at the most.
        bead: f64 = 0.1,
        max_bead: f64 = 11.0,
        /// How far it runs on behind the liquid.
        overlap: f64 = 3.0,
        /// Its line's weight, and a factor on that by its depth.
        ink: f64 = 0.9,
        inked: Smoothstep = Smoothstep(6.0, 24.0),
    }
}

settings! {
    /// Light ribs run down from the far wall's prongs, and its dark shows in arches between them.
    RIB: RibSettings {
        /// A rib's root lies this fraction of the way to the middle.
        gather: f64 = 0.2,
        /// It lies below its prong by these fractions of the wall's depth and of the prong's height.
        drop_depth: f64 = 0.35,
        drop_height: f64 = 0.5,
        /// The light lip over an arch, as a fraction of the prongs' height.
        lip: f64 = 0.14,
        /// An arch sets out for a point this fraction of the way from a prong's tip to the hollow beside it.
        inward: f64 = 0.1,
        arch_points: u32 = 28,
    }
}

settings! {
    /// The drop that flies from a prong of the far wall.
    CROWN_DROP: CrownDropSettings {
        /// At random, in the bead's radii.
        radius: Lerp = Lerp(0.6, 1.3),
        /// By `drops`, and by the wall's span.
        dial: Smoothstep = Smoothstep(0.0, 0.3),
        wide: Smoothstep = Smoothstep(150.0, 400.0),
        /// It lies this many radii from the tip, and a fraction of the span more: the smaller, the further.
        distance: f64 = 4.0,
        flight: Lerp = Lerp(0.13, 0.02),
        /// In radii.
        tail: f64 = 2.4,
    }
}

settings! {
    NEAR_WALL: NearWallSettings {
        /// It joins the horns at this fraction of their height, at full strength.
        height: f64 = 0.55,
        prongs: u64 = 3,
        prong_height: Proportion = Proportion { depth: 0.5, span: 0.15 },
        /// How far its rim dips in the middle.
        sag: Proportion = Proportion { depth: 0.3, span: 0.1 },
        /// It is left out if it spans fewer points, or if a jet rises through its rim by this fraction of its depth.
        min_points: usize = 8,
        max_jet: f64 = 0.15,
    }
}

/// The far wall of one crown.
pub struct Crown {
    wall: Polygon,
    /// The part of its outline that shows.
    rim: Vec<Point>,
    /// Its line thins away as it sinks.
    weight: f64,
    /// The light lip along the rim, and the ribs that run down from its prongs.
    ribs: Polygon,
    drops: Vec<Teardrop>,
}

impl Crown {
    pub fn paint(self, dials: &Dials, marks: &mut Marks) {
        drops::paint(&self.drops, dials, marks);
        let weights = vec![self.weight; self.rim.len()];
        marks.far_line.extend(ink::ink(self.rim, false, weights, dials));
        marks.far_ribs.push(self.ribs);
        marks.far_wall.push(self.wall);
    }
}

/// Finds the crowns on a surface, and raises the surface between each pair of horns into a near wall.
pub fn raise(line: &mut Polyline, flow: &FlowField, dials: &Dials) -> Vec<Crown> {
    let up = dials.up();
    if dials.crown == 0.0 || up == Vec2::ZERO || line.points.len() < MIN_POINTS {
        return Vec::new();
    }
    if line.closed {
        // From its lowest point, so that no bowl lies across its start.
        let height = |index: usize| line.points[index].to_vec2().dot(up);
        let lowest = (0..line.points.len()).min_by(|&one, &other| height(one).total_cmp(&height(other)));
        line.points.rotate_left(lowest.unwrap_or(0));
    }
    let bowls = bowls(&line.points, flow, dials);
    let crowns = bowls.iter().map(|bowl| far_wall(&line.points[bowl.ends[0]..=bowl.ends[1]], bowl, dials)).collect();
    for bowl in bowls.iter().rev() {
        let wall = near_wall(&line.points[bowl.ends[0]..=bowl.ends[1]], bowl, dials);
        line.points.splice(bowl.ends[0]..=bowl.ends[1], wall);
    }
    crowns
}

/// The straight line across a bowl on which a wall's rim is built.
struct Brim {
    /// Where it meets the bowl's sides, as indices and as points.
    indices: [usize; 2],
    ends: [Point; 2],
    span: f64,
    /// From its middle down to the bowl's floor.
    depth: f64,
}

impl Brim {
    /// At a `fraction` of the height of the sides of `hollow`.
    fn across(hollow: &[Point], bowl: &Bowl, fraction: f64, up: Vec2) -> Self {
        let height = |point: &Point| point.to_vec2().dot(up) - bowl.floor;
        let [left, right] = [hollow[0], hollow[hollow.len() - 1]].map(|tip| height(&tip));
        let level = |own: f64| fraction * Lerp(left.min(right), own).at(0.5);
        let first = hollow.iter().position(|point| height(point) <= level(left)).unwrap_or(0);
        let last = hollow.iter().rposition(|point| height(point) <= level(right)).unwrap_or(first).max(first);
        let ends = [hollow[first], hollow[last]];
        Self {
            indices: [first, last],
            ends,
            span: ends[0].distance(ends[1]),
            depth: height(&ends[0].midpoint(ends[1])),
        }
    }

    fn length(&self, proportion: Proportion) -> f64 {
        (proportion.depth * self.depth).min(proportion.span * self.span)
    }

    /// How far `point` is above it.
    fn rise(&self, point: Point) -> f64 {
        (point - self.ends[0]).cross(direction(self.ends[1] - self.ends[0]))
    }
}

fn far_wall(hollow: &[Point], bowl: &Bowl, dials: &Dials) -> Crown {
    let (up, unit) = (dials.up(), dials.unit);
    let brim = Brim::across(hollow, bowl, FAR_WALL.height * bowl.strength, up);
    let height = bowl.strength.sqrt() * brim.length(FAR_WALL.prong_height);
    let mut prongs = prongs(brim.ends, FAR_WALL.prongs, FAR_WALL.arch * brim.span * bowl.strength, height, dials);
    for prong in &mut prongs[1..=FAR_WALL.prongs as usize] {
        prong.bead = (FAR_WALL.bead * prong.height).min(FAR_WALL.max_bead * unit);
    }
    let rim = rim_through(&prongs, dials);
    // The wall closes along the hollow, behind the liquid. It dips under a jet, so as not to show beside it.
    let behind_liquid = |&point: &Point| {
        let jet = brim.rise(point);
        point - up * (if jet > 0.0 { jet + height } else { 0.0 } + FAR_WALL.overlap * unit)
    };
    let [first, last] = brim.indices;
    Crown {
        wall: rim.iter().copied().chain(hollow[first..=last].iter().rev().map(behind_liquid)).collect(),
        weight: FAR_WALL.ink * FAR_WALL.inked.at(brim.depth / unit),
        ribs: ribs(&rim, &prongs, &brim, height, dials),
        drops: prongs.iter().zip(0..).map(|(prong, index)| drop_from(prong, index, brim.span, dials)).collect(),
        rim,
    }
}

/// Along the rim, and back by an arch under each hollow. `height` is the prongs'.
fn ribs(rim: &[Point], prongs: &[Prong], brim: &Brim, height: f64, dials: &Dials) -> Polygon {
    let (up, middle) = (dials.up(), brim.ends[0].midpoint(brim.ends[1]));
    let root = |prong: &Prong| {
        let foot = (prong.tip - prong.lean * prong.height).lerp(middle, RIB.gather);
        foot - up * (RIB.drop_depth * brim.depth + RIB.drop_height * prong.height)
    };
    let mut ribs: Polygon = rim.iter().map(|&point| point + up * dials.unit).collect();
    for [left, right] in prongs.array_windows().rev() {
        let hollow = hollow_between(*left, *right, dials).into_iter();
        let lowest = hollow.min_by(|one, other| (*one - *other).dot(up).total_cmp(&0.0)).unwrap_or(left.tip);
        let top = (lowest - up * RIB.lip * height).to_vec2().dot(up);
        let handle = |prong: &Prong| {
            // A cubic rises three quarters of the way to its handles.
            let rise = (top - root(prong).to_vec2().dot(up)).max(0.0) * 4.0 / 3.0;
            root(prong) + direction(prong.tip.lerp(lowest, RIB.inward) - root(prong)) * rise
        };
        let arch = CubicBez::new(root(right), handle(right), handle(left), root(left));
        ribs.extend((0..RIB.arch_points).map(|step| arch.eval(f64::from(step) / f64::from(RIB.arch_points))));
    }
    ribs.push(root(&prongs[0]));
    ribs
}

fn drop_from(prong: &Prong, index: u64, span: f64, dials: &Dials) -> Teardrop {
    let random = f64::from(random::unit(!dials.seed, index));
    let radius = prong.bead
        * CROWN_DROP.radius.at(random)
        * CROWN_DROP.dial.at(dials.drops)
        * CROWN_DROP.wide.at(span / dials.unit);
    let head = prong.tip + prong.lean * (CROWN_DROP.distance * radius + span * CROWN_DROP.flight.at(random));
    Teardrop::straight(head, radius, -prong.lean * CROWN_DROP.tail * radius)
}

/// The hollow with its lower part hidden behind a wall.
fn near_wall(hollow: &[Point], bowl: &Bowl, dials: &Dials) -> Vec<Point> {
    let brim = Brim::across(hollow, bowl, NEAR_WALL.height * bowl.strength, dials.up());
    let [first, last] = brim.indices;
    let jet = hollow[first..=last].iter().map(|&point| brim.rise(point)).fold(0.0, f64::max);
    if last < first + NEAR_WALL.min_points || jet > NEAR_WALL.max_jet * brim.depth {
        return hollow.to_vec();
    }
    let height = bowl.strength * brim.length(NEAR_WALL.prong_height);
    let mut prongs = prongs(brim.ends, NEAR_WALL.prongs, -brim.length(NEAR_WALL.sag), height, dials);
    // It leaves each horn without a kink.
    prongs[0].lean = direction(hollow[first.saturating_sub(2)] - hollow[first + 1]);
    prongs[NEAR_WALL.prongs as usize + 1].lean = direction(hollow[(last + 2).min(hollow.len() - 1)] - hollow[last - 1]);
    [&hollow[..first], &rim_through(&prongs, dials), &hollow[last + 1..]].concat()
}
