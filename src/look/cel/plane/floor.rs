//! The level top of a painted obstacle, as a plane.

use std::ops::Range;

use kurbo::{Point, Rect, Vec2};

use super::columns::{self, Columns, Profile};
use super::ground::{self, Section};
use super::patch::Patch;
use super::strokes::{curves, layer, mixed};
use crate::look::cel::brush::{self, Polygon};
use crate::look::perspective::Perspective;
use crate::look::tuning::{Smoothstep, settings};
use crate::look::{Layer, Pass};
use crate::scene::color::Color;

settings! {
    FLOOR: FloorSettings {
        max_slope: f64 = 0.14,
        min_length: f64 = 110.0,
        /// Level stretches are one floor if their heights differ by less. One that is sunk by more is no floor.
        max_step: f64 = 36.0,
        /// The top is this much whiter than the obstacle's lit colour, and its near edge this much, and this wide.
        top_white: f64 = 0.04,
        edge_white: f64 = 0.32,
        edge: f64 = 3.0,
        /// The length over which its level is smoothed.
        smoothing: f64 = 400.0,
    }
}

settings! {
    /// The shadow under a solid that stands on a floor, or is just over it.
    SHADOW: ShadowSettings {
        /// By its height over the floor, and by how far it is sunk in it.
        near: Smoothstep = Smoothstep(260.0, 0.0),
        sunk: Smoothstep = Smoothstep(40.0, 15.0),
        /// Its radius and how far it falls to the right, in the solid's widths.
        radius: f64 = 0.58,
        offset: f64 = 0.08,
        /// It has this much of the floor's shaded colour.
        darkness: f64 = 0.55,
    }
}

pub struct Floor {
    pub patch: Patch,
    /// The height from which its obstacles are hidden: their top, or its level where they rise over that.
    top: Profile,
    thickness: f64,
    colors: [Color; 2],
}

/// A level stretch of one obstacle's top.
struct Ledge<'a> {
    section: &'a Section<'a>,
    run: Range<usize>,
    height: f64,
    colors: [Color; 2],
}

impl Ledge<'_> {
    /// Two banks are one land, though each is an obstacle of its own.
    fn joins(&self, other: &Self, unit: f64) -> bool {
        let is_land = |ledge: &Self| ledge.section.is_endless && ledge.section.solid.radius.is_none();
        (std::ptr::eq(self.section, other.section) || is_land(self) && is_land(other))
            && (self.height - other.height).abs() < FLOOR.max_step * unit
    }
}

impl Floor {
    /// From the lowest up.
    pub fn all(sections: &[Section], columns: Columns, view: Perspective, unit: f64) -> Vec<Self> {
        let mut groups: Vec<Vec<Ledge>> = Vec::new();
        for ledge in sections.iter().flat_map(|section| ledges(section, columns, unit)) {
            match groups.iter_mut().find(|group| group[0].joins(&ledge, unit)) {
                Some(group) => group.push(ledge),
                None => groups.push(vec![ledge]),
            }
        }
        groups.sort_by(|one, other| other[0].height.total_cmp(&one[0].height));
        groups.iter().map(|group| Self::of(group, columns, view, unit)).collect()
    }

    fn of(ledges: &[Ledge], columns: Columns, view: Perspective, unit: f64) -> Self {
        let ends = |end: fn(&Ledge) -> usize| ledges.iter().map(end);
        let [start, end] = [ends(|it| it.run.start).min(), ends(|it| it.run.end).max()].map(|end| end.unwrap_or(0));
        // It takes in a rounded edge.
        let (edge, bounds) = (FLOOR.max_step * unit, ledges[0].section.solid.bounds);
        let whole = columns.between(bounds.x0, bounds.x1);
        let snapped =
            |own: usize, whole: usize| if own.abs_diff(whole) as f64 * columns.step < edge { whole } else { own };
        let run = snapped(start, whole.start).min(start)..snapped(end, whole.end).max(end);
        let span = |column: usize| {
            let spans = ledges.iter().filter_map(|ledge| ledge.section.spans[column].first());
            spans.min_by(|one, other| one[0].total_cmp(&other[0]))
        };
        let tops = Vec::from_iter(run.clone().map(|column| span(column).map_or(ledges[0].height, |span| span[0])));
        let is_level = |column: usize| ledges.iter().any(|ledge| ledge.run.contains(&column));
        let weights = Vec::from_iter(run.clone().map(|column| f64::from(is_level(column))));
        let levels = columns.smoothed(&tops, &weights, |_| FLOOR.smoothing * unit);
        let hidden_from =
            |index: usize| if weights[index] > 0.0 { tops[index] } else { tops[index].max(levels[index]) };
        let top = columns.profile(run.start, (0..run.len()).map(hidden_from).collect());
        let mut thicknesses = Vec::from_iter(ledges[0].run.clone().filter_map(span).map(|span| span[1] - span[0]));
        thicknesses.sort_by(f64::total_cmp);
        let slack = Vec::from_iter((0..columns.count).map(|it| if run.contains(&it) { f64::MAX } else { 0.0 }));
        Self {
            patch: Patch::new(columns, run, levels, &columns.reaches(&slack, view), view),
            top,
            thickness: thicknesses[thicknesses.len() / 4],
            colors: ledges[0].colors,
        }
    }

    /// What it covers of things in the slice.
    pub fn hidden(&self) -> Polygon {
        self.patch.band(|x| [self.top.at(x) - 1.0, self.patch.edges(x)[1] + self.thickness])
    }

    /// Whether a place in the slice lies on it, at `depth`.
    pub fn bears(&self, Point { x, y }: Point, depth: f64, unit: f64) -> bool {
        (self.patch.level.at(x) - y).abs() < FLOOR.max_step * unit && depth.abs() < self.patch.reach.at(x)
    }

    fn shadow(&self, section: &Section, unit: f64) -> Option<Polygon> {
        let (bounds, x) = (section.solid.bounds, section.solid.bounds.center().x);
        let height = (self.patch.level.at(x) - bounds.y1) / unit;
        let radius = SHADOW.radius * bounds.width() * SHADOW.near.at(height) * SHADOW.sunk.at(-height);
        let is_cast =
            section.is_prop() && section.solid.colors().is_some() && bounds.y0 < self.patch.level.at(x) - unit;
        let centre = self.patch.project(x + SHADOW.offset * bounds.width(), 0.0);
        (is_cast && radius > 0.0).then(|| brush::oval(centre, Vec2::new(radius, 0.0), radius * self.patch.view.squash))
    }

    pub fn layers(&self, sections: &[Section], page: Rect, unit: f64) -> impl Iterator<Item = Layer> + use<> {
        let plan = self.patch.plan();
        let outline = |drop: f64| {
            let point = |place: &Point| {
                // The far side is tucked under the top, or it would show as a hairline.
                let drop = if place.y > 0.0 { drop } else { drop.min(FLOOR.edge * unit) };
                let at = self.patch.project(place.x, place.y) + Vec2::new(0.0, drop);
                Point::new(at.x, at.y.min(page.y1))
            };
            curves(&[plan.iter().map(point).collect()], unit)
        };
        let [shaded, lit] = self.colors;
        let whiter = |by: f64| mixed(lit, Color([255, 255, 255, lit.0[3]]), by);
        let edge = (FLOOR.edge * unit).min(0.3 * self.thickness);
        let (top, shadows) = (outline(0.0), Vec::from_iter(sections.iter().filter_map(|it| self.shadow(it, unit))));
        [
            layer("floor side", Pass::Obstacles, shaded, outline(self.thickness + unit), None),
            layer("floor edge", Pass::Obstacles, whiter(FLOOR.edge_white), outline(edge), None),
            layer("floor", Pass::Obstacles, whiter(FLOOR.top_white), top.clone(), None),
            layer(
                "floor shadows",
                Pass::Obstacles,
                mixed(lit, shaded, SHADOW.darkness),
                curves(&shadows, unit),
                Some(&top),
            ),
        ]
        .into_iter()
        .flatten()
    }
}

fn ledges<'a>(section: &'a Section, columns: Columns, unit: f64) -> Vec<Ledge<'a>> {
    let is_fixed = !section.solid.motion.moves && section.vessel.is_none();
    let Some(colors) = section.solid.colors().filter(|_| is_fixed) else { return Vec::new() };
    let tops = section.tops();
    let rims = ground::rims(&tops);
    let is_level = |column: usize| {
        let Some(top) = tops[column] else { return false };
        let mut beside = [column.wrapping_sub(1), column + 1].into_iter().filter_map(|other| *tops.get(other)?);
        beside.any(|other| (other - top).abs() < FLOOR.max_slope * columns.step)
            && top - rims[column][0].max(rims[column][1]) < FLOOR.max_step * unit
    };
    let unbroken = |run: Range<usize>| {
        let is_step =
            |column: usize| tops[column - 1].zip(tops[column]).is_some_and(|it| (it.0 - it.1).abs() > columns.step);
        let cuts = Vec::from_iter((run.start..=run.end).filter(|&it| it == run.start || it == run.end || is_step(it)));
        Vec::from_iter(cuts.windows(2).map(|pair| pair[0]..pair[1]))
    };
    let runs = columns::runs(columns.count, is_level).into_iter().flat_map(unbroken);
    let ledge = |run: Range<usize>| {
        let height = tops[run.clone()].iter().flatten().sum::<f64>() / run.len() as f64;
        Ledge { section, run, height, colors }
    };
    let is_long = |run: &Range<usize>| {
        run.len() as f64 * columns.step >= FLOOR.min_length * unit || run.start == 0 || run.end == columns.count
    };
    runs.filter(is_long).map(ledge).collect()
}
