//! Paints a pool's plane as a background painter would: its outline, a light far side and a dark near one.

use kurbo::{Point, Rect, Vec2};

use super::pool::Pool;
use super::strokes::{Dab, strokes, wobble};
use crate::geom::{polyline::Polyline, random};
use crate::look::cel::brush::Polygon;
use crate::look::cel::dials::{Dials, noise};
use crate::look::cel::ink;
use crate::look::cel::surface::normals;
use crate::look::outline;
use crate::look::tuning::{Lerp, Smoothstep, settings};

settings! {
    /// A puddle's outline. It is bent by noise that is fixed to the floor, so it fills the same lobes as it grows.
    LOBES: LobeSettings {
        /// By the pool's thickness. One that is sunk in the ground has at least the next.
        shallow: Smoothstep = Smoothstep(150.0, 30.0),
        sunken: f64 = 0.6,
        /// The most that the reach is shortened by, as a fraction, and over what length.
        bay: f64 = 0.46,
        bay_length: f64 = 410.0,
        /// Here and there it has small bays too, of this fraction of that depth and length.
        cove: f64 = 0.36,
        /// In bay lengths: how far a lobe is out of step, and its half-length. The shortest falls this far into a bay.
        uneven: f64 = 0.3,
        half_length: f64 = 0.56,
        stunted: f64 = 0.6,
        /// Bays grow no deeper past this reach.
        max_reach: f64 = 330.0,
        /// By how much further its bed reaches: it keeps to a table.
        roomy: Smoothstep = Smoothstep(10.0, 120.0),
        /// How far it is pushed sideways, and the width and the depth of the noise that does so.
        finger: f64 = 75.0,
        finger_size: [f64; 2] = [330.0, 170.0],
        /// By the depth.
        off_slice: Smoothstep = Smoothstep(0.0, 110.0),
        /// The distance between its points, and their smoothing length.
        stride: f64 = 6.0,
        smoothing: f64 = 28.0,
        /// The near edge shows this fraction of the thickness, up to a limit.
        lip: f64 = 0.7,
        max_lip: f64 = 7.0,
        /// By the depth, in reaches.
        facing: Smoothstep = Smoothstep(-0.2, 0.5),
        /// The weight of the line: round a puddle, and on a lake's horizon.
        ink: Lerp = Lerp(0.85, 0.0),
        /// A drink that pours is one shape with its stream, and has no line in front: by how upright its vessel is,
        /// and by the depth, in reaches.
        standing: Smoothstep = Smoothstep(0.2, 0.9),
        behind: Smoothstep = Smoothstep(-0.1, -0.6),
    }
}

settings! {
    /// Strokes just inside the outline, where the surface curves: a dark one far off, and gleams towards the light.
    MENISCUS: MeniscusSettings {
        /// By the reach.
        large: Smoothstep = Smoothstep(5.0, 150.0),
        /// Widths on the plane, at full `shadow` and full `shine`.
        shadow: f64 = 75.0,
        gleam: f64 = 34.0,
        /// How far in the gleam lies, and the length of the noise that breaks it.
        inset: f64 = 26.0,
        gleam_length: f64 = 130.0,
    }
}

settings! {
    /// The near water is dark, and the far water mirrors the sky.
    DEPTHS: DepthSettings {
        /// By the thickness, and by `shadow`.
        deep: Smoothstep = Smoothstep(12.0, 75.0),
        dial: Smoothstep = Smoothstep(0.0, 0.3),
        /// A factor on that for a drink, which is lit from the side too.
        drink: f64 = 0.4,
        /// Where the dark begins, in reaches towards the viewer.
        start: Lerp = Lerp(1.1, -0.5),
        /// How far that wanders, in reaches, and over what length.
        wander: f64 = 0.06,
        wander_length: f64 = 420.0,
    }
}

/// The shapes of a material's planes, sorted by what they are painted with.
#[derive(Default)]
pub struct Marks {
    /// The plane with the thickness of its near edge.
    pub lip: Vec<Polygon>,
    pub top: Vec<Polygon>,
    pub depths: Vec<Polygon>,
    pub dark: Vec<Polygon>,
    pub light: Vec<Polygon>,
    pub sheen: Vec<Polygon>,
    pub glints: Vec<Polygon>,
    pub ridges: Vec<Polygon>,
    pub crests: Vec<Polygon>,
    pub line: Vec<Polygon>,
}

/// One pool, and what it is painted with.
pub struct Painter<'a> {
    pub pool: &'a Pool,
    pub dials: &'a Dials,
    /// The part of the canvas that is worth painting.
    page: Rect,
    /// From 0 to 1: whether any of it is sunk in the ground, and how nearly any of it runs to the horizon.
    sunken: f64,
    vast: f64,
    /// From 1 to 0 as its vessel is tipped over.
    standing: f64,
}

/// From 0 on a lobe to 1 in a bay. Lobes are round and unequal, about 1 long, and meet in creases.
fn bay(key: u64, along: f64) -> f64 {
    let along = along + LOBES.uneven * wobble(key, along);
    let lobe = |number: f64| {
        let short = LOBES.stunted * random::chance(key, number as i64 as u64).powi(2);
        let aside = (along - number) / LOBES.half_length;
        short + 1.0 - (1.0 - aside * aside).max(0.0).sqrt()
    };
    lobe(along.floor()).min(lobe(along.floor() + 1.0)).min(1.0)
}

impl<'a> Painter<'a> {
    pub fn new(pool: &'a Pool, dials: &'a Dials, page: Rect) -> Self {
        let vast = pool.patch.xs.iter().map(|&x| pool.patch.vast(x)).fold(0.0, f64::max);
        let standing = LOBES.standing.at(pool.upright);
        Self { pool, dials, page, sunken: pool.sunken.largest(), vast, standing }
    }

    pub fn paint(&self, marks: &mut Marks) {
        let (patch, plan) = (&self.pool.patch, self.plan());
        self.outline(&plan, marks);
        self.meniscus(&plan, marks);
        marks.depths.push(patch.band(|x| {
            let ([far, near], start) = (patch.edges(x), patch.project(x, self.dark_start(x)).y);
            [start.max(far), (near + self.dials.unit * LOBES.finger).min(self.page.y1)]
        }));
        self.ripples(marks);
        self.ridges(marks);
    }

    /// From 0 to 1: how far it is free to spread in lobes.
    fn lobed(&self, x: f64) -> f64 {
        let Pool { bulk, is_in_vessel, .. } = self.pool;
        let shallow = LOBES.shallow.at(bulk.at(x) / self.dials.unit).max(LOBES.sunken * self.sunken);
        if *is_in_vessel { 0.0 } else { shallow * (1.0 - self.vast) }
    }

    /// Its outline as a map has it, with its lobes.
    fn plan(&self) -> Polygon {
        let Dials { unit, seed, .. } = *self.dials;
        let [wide, deep] = LOBES.finger_size.map(|size| size * unit);
        let bent = |Point { x, y: depth }: Point| {
            let reach = self.pool.patch.reach.at(x).max(unit);
            let lobed = self.lobed(x) * LOBES.roomy.at((self.pool.room.at(x) - reach) / unit);
            let bay_depth = LOBES.bay * (LOBES.max_reach * unit / reach).min(1.0);
            let (key, along) = (seed ^ u64::from(depth > 0.0), x / (LOBES.bay_length * unit));
            let cove = LOBES.cove * bay(!key, along / LOBES.cove) * (0.5 + wobble(!key, along)).clamp(0.0, 1.0);
            let bay = (bay(key, along) + cove).min(1.0);
            let push = noise(seed, Point::new(x / wide, depth / deep), 1.0) * LOBES.off_slice.at(depth.abs() / unit);
            Point::new(x + LOBES.finger * unit * lobed * push, depth * (1.0 - bay_depth * lobed * bay))
        };
        let mut line = Polyline::new(self.pool.patch.plan().into_iter().map(bent).collect(), true);
        if !self.pool.is_in_vessel {
            outline::smooth(&mut line, LOBES.stride * unit, LOBES.smoothing * unit);
        }
        line.points
    }

    fn drawn(&self, place: Point) -> Point {
        let at = self.pool.patch.project(place.x, place.y);
        Point::new(at.x, at.y.min(self.page.y1))
    }

    fn outline(&self, plan: &[Point], marks: &mut Marks) {
        let (Pool { patch, bulk, .. }, unit) = (self.pool, self.dials.unit);
        let lowered = |&place: &Point| {
            let facing = LOBES.facing.at(place.y / patch.reach.at(place.x).max(unit));
            let lip = (LOBES.lip * bulk.at(place.x)).min(LOBES.max_lip * unit) * (1.0 - self.sunken);
            self.drawn(place) + Vec2::new(0.0, lip * self.lobed(place.x) * facing)
        };
        let whole: Polygon = plan.iter().map(lowered).collect();
        let weight = |place: &Point| {
            let behind = LOBES.behind.at(place.y / patch.reach.largest().max(unit));
            LOBES.ink.at(patch.vast(place.x)) * behind.max(self.standing)
        };
        let weights = Vec::from_iter(plan.iter().map(weight));
        if weights.iter().any(|&weight| weight > 0.0) {
            marks.line.extend(ink::ink(whole.clone(), true, weights, self.dials));
        }
        marks.top.push(plan.iter().map(|&place| self.drawn(place)).collect());
        marks.lip.push(whole);
    }

    fn meniscus(&self, plan: &[Point], marks: &mut Marks) {
        let (dials, patch) = (self.dials, &self.pool.patch);
        let light = dials.towards_light(patch.project(plan[0].x, 0.0));
        let size = |x: f64| MENISCUS.large.at(patch.reach.at(x) / dials.unit) * (1.0 - patch.vast(x));
        if plan.iter().all(|place| size(place.x) == 0.0) {
            return;
        }
        // Each lies between two insets, and its brush is pressed by the way that the edge faces.
        let stroke = |inset: f64, width: f64, pressure: &dyn Fn(Point, Vec2) -> f64| {
            strokes(plan.iter().zip(normals(plan, true)).map(|(&place, outwards)| {
                let inwards = -outwards * (size(place.x) * dials.unit);
                let [at, edge] = [inset, inset - 0.5 * width].map(|inset| self.drawn(place + inwards * inset));
                Dab { at, side: edge - at, pressure: pressure(place, outwards) }
            }))
        };
        let uneven = |place: Point, salt: u64| noise(dials.seed ^ salt, place, MENISCUS.gleam_length * dials.unit);
        let far = |place: Point, outwards: Vec2| -outwards.y - 0.25 + 0.3 * uneven(place, 1);
        marks.dark.extend(stroke(0.0, 2.0 * MENISCUS.shadow * dials.shadow, &far));
        let near = |place: Point, outwards: Vec2| {
            (outwards.y + 0.8 * outwards.x * light.x - 0.2).min(2.0 * uneven(place, 2) + 0.2)
        };
        marks.sheen.extend(stroke(MENISCUS.inset, MENISCUS.gleam * dials.shine, &near));
    }

    /// From 0 to 1: how much of the pool the dark takes.
    pub fn deep(&self, x: f64) -> f64 {
        let most = if self.pool.is_in_vessel { DEPTHS.drink * self.standing } else { 1.0 };
        DEPTHS.deep.at(self.pool.bulk.at(x) / self.dials.unit) * DEPTHS.dial.at(self.dials.shadow) * most
    }

    /// The depth from which the water is dark.
    pub fn dark_start(&self, x: f64) -> f64 {
        let wander = DEPTHS.wander * wobble(!self.dials.seed, x / (DEPTHS.wander_length * self.dials.unit));
        self.pool.patch.reach.at(x) * (DEPTHS.start.at(self.deep(x)) + self.deep(x) * wander)
    }

    /// The number and the depth of rows about `step` apart. They are fixed to the canvas, so a pool that grows uncovers
    /// more of them.
    pub fn rows(&self, step: f64) -> impl Iterator<Item = (i64, f64)> {
        let patch = &self.pool.patch;
        let count = (patch.reach.largest() / step) as i64 + 1;
        let jitter = |row: i64| if row == 0 { 0.0 } else { 0.35 * wobble(self.dials.seed, row as f64) };
        let highest = Point::new(0.0, patch.level.values.iter().copied().fold(f64::MAX, f64::min));
        let is_seen = move |&(_, depth): &(i64, f64)| patch.view.project(highest, depth).y < self.page.y1;
        (-count..=count).map(move |row| (row, (row as f64 + jitter(row)) * step)).filter(is_seen)
    }
}
