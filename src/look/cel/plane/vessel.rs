//! An open line in the shape of a cup, seen from above as a round one. It is china if it has an opaque colour of its
//! own, and otherwise glass.

use std::f64::consts::TAU;
use std::sync::Arc;

use kurbo::{Affine, BezPath, Point, Stroke, StrokeOpts, Vec2};

use super::grid::Grid;
use super::pool::Pool;
use super::strokes::mixed;
use crate::geom::{fit::direction, polyline::Polyline};
use crate::look::cel::brush::{self, Polygon};
use crate::look::solids::SolidShape;
use crate::look::tuning::{Lerp, Smoothstep, settings};
use crate::look::{Layer, Mark, Pass};
use crate::scene::color::Color;

settings! {
    VESSEL: VesselSettings {
        /// A line is a vessel if it dips by this fraction of its mouth, and its mouth is this fraction of that dip.
        min_depth: f64 = 0.22,
        min_mouth: f64 = 0.1,
        /// It is round only if its two sides are alike: the furthest that they reach differs by less than this fraction.
        max_lopsidedness: f64 = 0.35,
        /// By the cosine between its axis and the way down the page.
        upright: Smoothstep = Smoothstep(0.9, 1.0),
        open: Smoothstep = Smoothstep(-1.2, 0.8),
        /// By the fraction of liquid this many columns inside its bottom: how far that is wet.
        wet: Smoothstep = Smoothstep(0.15, 0.7),
        sounding: f64 = 1.2,
        /// The rim's thickness, in those of the wall.
        rim: f64 = 0.7,
        /// The opacity of glass, and how much whiter it is than its line.
        tint: f64 = 0.3,
        tint_white: f64 = 0.3,
        /// The width of china's shadow, in radii of the mouth, and how near its colour is to the line's.
        shadow: f64 = 0.4,
        half_tone: f64 = 0.5,
        points: usize = 160,
        /// How far an outline may stray, in pixels.
        tolerance: f64 = 0.1,
    }
}

pub struct Vessel {
    /// From one lip to the other.
    wall: Vec<Point>,
    mouth: Point,
    /// From the middle of the mouth to the last lip.
    half: Vec2,
    /// Into it, at length 1.
    axis: Vec2,
}

impl Vessel {
    pub fn of(solid: &SolidShape) -> Option<Self> {
        let [line] = solid.lines.as_slice() else { return None };
        let (first, last) = (line.points[0], line.points[line.points.len() - 1]);
        if line.closed || solid.radius.is_none() || first == last {
            return None;
        }
        let (wall, mouth, half) = (line.resampled(VESSEL.points), first.midpoint(last), 0.5 * (last - first));
        let (across, normal) = (direction(half), direction(half).turn_90());
        let axis = normal * (wall[VESSEL.points / 2] - mouth).dot(normal).signum();
        let furthest = |way: Vec2| wall.iter().map(|&point| (point - mouth).dot(way)).fold(0.0, f64::max);
        let (depth, width, [left, right]) = (furthest(axis), 2.0 * half.length(), [-across, across].map(furthest));
        let aside = (wall[VESSEL.points / 2] - mouth).dot(across).abs();
        let is_round = (left - right).abs().max(aside) < VESSEL.max_lopsidedness * left.max(right);
        let is_cup = depth > VESSEL.min_depth * width && width > VESSEL.min_mouth * depth;
        (is_round && is_cup && furthest(-axis) < 0.1 * depth).then_some(Self { wall, mouth, half, axis })
    }

    /// Whether a place is between its walls and inside its mouth.
    pub fn holds(&self, at: Point) -> bool {
        let edges = self.wall.iter().zip(self.wall.iter().cycle().skip(1));
        let is_over = |(from, to): &(&Point, &Point)| {
            (from.x < at.x) != (to.x < at.x) && from.lerp(**to, (at.x - from.x) / (to.x - from.x)).y < at.y
        };
        edges.filter(is_over).count() % 2 == 1
    }

    /// From 0 when it lies on its side, to 1 when it stands.
    pub fn upright(&self) -> f64 {
        VESSEL.upright.at(self.axis.y)
    }

    /// How far a point of it is drawn from the slice for each pixel of depth. It turns with the vessel, as an animator
    /// would cheat it, so that the mouth of one on its side stays open.
    fn nearer(&self, squash: f64) -> Vec2 {
        self.axis * squash * VESSEL.open.at(self.axis.y)
    }

    /// Its outline from lip to lip. Each two points that face each other lie on a circle, and it takes in the near half of that.
    fn outline(&self, squash: f64) -> Vec<Point> {
        let (across, nearer) = (direction(self.half), self.nearer(squash).length());
        let place = |&point: &Point| [across, self.axis].map(|way| (point - self.mouth).dot(way));
        let places = Vec::from_iter(self.wall.iter().map(place));
        let rounded = |(index, &[x, depth]): (usize, &[f64; 2])| {
            let circles = places.iter().zip(places.iter().rev()).take(index.min(places.len() - 1 - index));
            let lowest = circles.filter(|(left, right)| left[0] < x && x < right[0]).map(|(left, right)| {
                let slice = Lerp(left[1], right[1]).at((x - left[0]) / (right[0] - left[0]));
                slice + nearer * ((x - left[0]) * (right[0] - x)).sqrt()
            });
            self.wall[index] + self.axis * (lowest.fold(depth, f64::max) - depth)
        };
        places.iter().enumerate().map(rounded).collect()
    }

    /// The material that lies against its bottom, and as much of the near half of that as is wet. `radius` is its wall's.
    pub fn dregs(&self, radius: f64, grid: &Grid, drinks: &[&Pool], squash: f64) -> Option<(u8, Polygon)> {
        let inwards = -self.axis * (radius + VESSEL.sounding * grid.step);
        let bottom = self.wall.iter().zip(self.outline(squash)).filter(|(slice, drawn)| *slice != drawn);
        // A drink's plane is level from its first drop, before the slice's liquid has reached the walls.
        let sounded = |slice: Point| {
            let (Point { x, y }, (fill, _)) = (slice - self.axis * radius, grid.at(slice + inwards));
            let over = drinks.iter().filter(|it| it.patch.spans(x) && (y - it.bed.at(x)).abs() < grid.step);
            over.map(|it| it.upright * it.thickness.at(x) / grid.step).fold(fill, f64::max)
        };
        let bottom = Vec::from_iter(bottom.map(|(&slice, drawn)| (slice, drawn, sounded(slice))));
        let (fill, material) =
            bottom.iter().map(|it| grid.at(it.0 + inwards)).max_by(|one, other| one.0.total_cmp(&other.0))?;
        let sides = |&(slice, drawn, fill): &(Point, Point, f64)| {
            [slice + inwards, drawn].map(|side| slice.lerp(side, VESSEL.wet.at(fill)))
        };
        (VESSEL.wet.at(fill) > 0.0).then(|| (material, brush::between(bottom.iter().map(sides))))
    }

    /// The far half of its rim or the near, from the last lip to the first.
    fn rim(&self, squash: f64, side: f64) -> Vec<Point> {
        let point = |index: usize| {
            let (sin, cos) = libm::sincos(0.5 * TAU * index as f64 / (VESSEL.points / 4) as f64);
            self.mouth + self.half * cos + self.nearer(squash) * (side * self.half.length() * sin)
        };
        (0..=VESSEL.points / 4).map(point).collect()
    }

    /// What is painted behind the liquid, and what in front. `opened` runs from 0 to 1 as the view leaves the side.
    pub fn layers(&self, solid: &SolidShape, squash: f64, opened: f64) -> [Vec<Layer>; 2] {
        let (Some([shaded, lit]), Some(radius)) = (solid.colors(), solid.radius) else { return Default::default() };
        let layer =
            |name: &str, shape: BezPath, color| Layer::new(name, Pass::Obstacles, vec![Mark::fill(shape, color)]);
        let line = |points: Vec<Point>, width: f64| {
            let curves = Polyline::new(points, false).to_curves();
            kurbo::stroke(curves, &Stroke::new(width), &StrokeOpts::default(), VESSEL.tolerance)
        };
        let rim = |side: f64| line(self.rim(squash, side), 2.0 * radius * VESSEL.rim * opened);
        let outline = self.outline(squash);
        let up_to_rim = |side: f64| Polyline::new([outline.clone(), self.rim(squash, side)].concat(), true).to_curves();
        let faded =
            |Color([red, green, blue, alpha]): Color, by: f64| Color([red, green, blue, (f64::from(alpha) * by) as u8]);
        let wall = layer("obstacle", line(outline.clone(), 2.0 * radius), shaded);
        let whole = up_to_rim(-1.0);
        if !solid.is_opaque() {
            let tint = faded(mixed(lit, Color([255; 4]), VESSEL.tint_white), VESSEL.tint * opened);
            let back = vec![layer("obstacle glass", whole, tint), layer("obstacle", rim(-1.0), shaded)];
            return [back, vec![wall, layer("obstacle rim", rim(1.0), lit)]];
        }
        // Its lit face is the shape moved up and to the left, as a filled obstacle's is.
        let (side, shift) = (Arc::new(up_to_rim(1.0)), VESSEL.shadow * self.half.length());
        let face = layer("obstacle face", Affine::translate((-shift, -0.6 * shift)) * &*side, faded(lit, opened));
        let half_tone = faded(mixed(lit, shaded, VESSEL.half_tone), opened);
        let back = vec![layer("obstacle inside", whole, half_tone), layer("obstacle", rim(-1.0), shaded)];
        [
            back,
            vec![
                layer("obstacle", (*side).clone(), half_tone),
                face.inside(&side),
                wall,
                layer("obstacle", rim(1.0), shaded),
            ],
        ]
    }
}
