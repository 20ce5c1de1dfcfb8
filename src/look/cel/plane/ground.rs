//! What the solids are to a view from above: beds that liquid can lie on, and things that stand in it.

use kurbo::Point;

use super::columns::{self, Columns};
use super::vessel::Vessel;
use crate::look::solids::{FrameSolids, SolidKind, SolidShape};
use crate::scene::{Edge, Scene, color::Color};

/// A solid reaches an edge of the picture if it comes within this many columns of it.
const TOUCH: f64 = 1.5;
/// A filled solid is hollow if its top dips by this fraction of its height.
const HOLLOW: f64 = 0.3;
/// The steepest that a ledge is, and the fewest columns that it crosses.
const MAX_SLOPE: f64 = 0.4;
const MIN_LEDGE: usize = 12;

/// A top and a bottom.
pub type Span = [f64; 2];

/// One solid, cut by the columns.
pub struct Section<'a> {
    pub solid: &'a SolidShape,
    /// For each column, where it is solid, from the top down.
    pub spans: Vec<Vec<Span>>,
    pub vessel: Option<Vessel>,
    /// It runs out of a side of the picture, as a bank does.
    pub is_endless: bool,
    is_hollow: bool,
}

/// A surface that liquid can lie on.
pub struct Bed {
    /// Its height in each column that it crosses.
    pub heights: Vec<Option<f64>>,
    /// The underside of the lowest solid above it.
    pub ceilings: Vec<f64>,
    /// Whether that is part of the bed's own solid, as the upper wall of a tipped cup is.
    pub is_roofed: Vec<bool>,
    /// Whether solid ground rises on both sides, so that nothing under a pool's surface can be seen.
    pub is_sunken: Vec<bool>,
    /// The colour of that ground, if it is painted.
    pub earth: Option<Color>,
    /// If it is a vessel: from 0 when that lies on its side, to 1 when it stands.
    pub upright: Option<f64>,
}

impl<'a> Section<'a> {
    pub fn all(solids: &'a FrameSolids, columns: Columns) -> Vec<Self> {
        let mut all = Vec::from_iter(solids.shapes().map(|solid| Self::of(solid, columns)));
        // What rides on a vessel is its handle, however much it is shaped like another.
        let vessels = Vec::from_iter(all.iter().filter(|it| it.vessel.is_some()).map(|it| Some(it.solid.motion.key)));
        all.iter_mut().filter(|it| vessels.contains(&it.solid.motion.carrier)).for_each(|it| it.vessel = None);
        all
    }

    fn of(solid: &'a SolidShape, columns: Columns) -> Self {
        let spans = match solid.radius {
            Some(radius) => spans_of_lines(solid, radius, columns),
            None => spans_inside(solid, columns),
        };
        let touch = TOUCH * columns.step;
        let is_endless = solid.bounds.x0 < touch || solid.bounds.x1 > columns.x(columns.count) - touch;
        let mut section = Self { solid, spans, vessel: Vessel::of(solid), is_endless, is_hollow: false };
        let tops = section.tops();
        let dips = tops.iter().zip(rims(&tops)).filter_map(|(top, [left, right])| Some((*top)? - left.max(right)));
        section.is_hollow = dips.fold(0.0, f64::max) > HOLLOW * solid.bounds.height();
        section
    }

    pub fn tops(&self) -> Vec<Option<f64>> {
        self.spans.iter().map(|spans| Some(spans.first()?[0])).collect()
    }

    /// Whether it is part of the land, rather than a thing that stands on it.
    fn is_land(&self) -> bool {
        self.solid.radius.is_none() && !self.solid.motion.moves && (self.is_endless || self.is_hollow)
    }

    /// What is not hollow holds liquid only where it is level, and a loose lump holds none.
    fn bed(&self, columns: Columns) -> Option<Vec<Option<f64>>> {
        let lowest = || Vec::from_iter(self.spans.iter().map(|spans| Some(spans.last()?[0])));
        if let Some(vessel) = &self.vessel {
            let inside =
                |(top, column): (Option<f64>, _)| top.filter(|&y| vessel.holds(Point::new(columns.x(column), y)));
            return Some(lowest().into_iter().zip(0..).map(inside).collect());
        }
        if self.is_hollow {
            return Some(lowest());
        }
        let tops = match self.solid.radius {
            Some(_) => lowest(),
            None if self.solid.motion.moves => return None,
            None if self.is_land() => return Some(self.tops()),
            None => self.tops(),
        };
        let is_level = |column: usize| {
            let mut beside = [column.wrapping_sub(1), column + 1].into_iter().filter_map(|other| *tops.get(other)?);
            tops[column].is_some_and(|top| beside.any(|other| (other - top).abs() < MAX_SLOPE * columns.step))
        };
        let mut bed = vec![None; tops.len()];
        for run in columns::runs(tops.len(), is_level).into_iter().filter(|run| run.len() >= MIN_LEDGE) {
            bed[run.clone()].copy_from_slice(&tops[run]);
        }
        Some(bed)
    }

    /// Whether it stands in liquid, and so has a waterline all round it.
    pub fn is_prop(&self) -> bool {
        !self.is_land() && !self.is_endless
    }
}

/// For each column, the highest of `tops` to its left and to its right, its own included.
pub fn rims(tops: &[Option<f64>]) -> Vec<[f64; 2]> {
    let rise = |highest: &mut f64, top: &Option<f64>| {
        *highest = highest.min(top.unwrap_or(f64::MAX));
        Some(*highest)
    };
    let from_right = Vec::from_iter(tops.iter().rev().scan(f64::MAX, rise));
    tops.iter().scan(f64::MAX, rise).zip(from_right.into_iter().rev()).map(<[f64; 2]>::from).collect()
}

/// The bottom of the picture with the land on it, and then each solid's own, from the lowest up.
pub fn beds(sections: &[Section], scene: &Scene, columns: Columns) -> Vec<Bed> {
    let bottom = f64::from(scene.canvas.height);
    let lands = || sections.iter().filter(|section| section.is_land());
    let land = |column: usize| {
        let spans = lands().filter_map(|section| section.spans[column].last());
        spans.filter(|span| span[1] > bottom - TOUCH * columns.step).map(|span| span[0].min(bottom)).reduce(f64::min)
    };
    let banks = Vec::from_iter((0..columns.count).map(land));
    let floor = (scene.world.edges.bottom != Edge::Open).then_some(bottom);
    let mut beds = vec![Bed {
        is_sunken: sunken(&banks, true),
        earth: lands().find_map(|section| section.solid.colors()).map(|[_, lit]| lit),
        ..Bed::bare(banks.iter().map(|bank| bank.or(floor)).collect(), None, sections)
    }];
    let mut order = Vec::from_iter(sections.iter().filter(|it| !matches!(it.solid.kind, SolidKind::Float(_))));
    order.sort_by(|one, other| other.solid.bounds.y1.total_cmp(&one.solid.bounds.y1));
    for section in order {
        let Some(heights) = section.bed(columns) else { continue };
        let mut bed = Bed::bare(heights, Some(section), sections);
        if section.solid.radius.is_none() {
            (bed.is_sunken, bed.earth) = (sunken(&bed.heights, false), section.solid.colors().map(|[_, lit]| lit));
        }
        beds.push(Bed { upright: section.vessel.as_ref().map(Vessel::upright), ..bed });
    }
    beds
}

/// With `is_walled`, a side of the picture counts as a bank, so long as there is a real one to face it.
fn sunken(banks: &[Option<f64>], is_walled: bool) -> Vec<bool> {
    let is_sunken = |(bank, rims): (&Option<f64>, [f64; 2])| {
        let rises = rims.map(|rim| rim < bank.unwrap_or(f64::MAX) - 1.0);
        if is_walled { rises[0] || rises[1] } else { rises[0] && rises[1] }
    };
    banks.iter().zip(rims(banks)).map(is_sunken).collect()
}

impl Bed {
    fn bare(heights: Vec<Option<f64>>, own: Option<&Section>, sections: &[Section]) -> Self {
        let ceiling = |section: &Section, column: usize| {
            let Some(height) = heights[column] else { return f64::MIN };
            let above = section.spans[column].iter().filter(|span| span[0] < height - 1.0);
            above.map(|span| span[1].min(height)).fold(f64::MIN, f64::max)
        };
        // A handle is no ceiling, or the drink would seem to run on under it.
        let vessel = own.filter(|own| own.vessel.is_some()).map(|own| own.solid.motion.key);
        let is_apart = |section: &&Section| vessel.is_none() || section.solid.motion.carrier != vessel;
        let lowest =
            |column: usize| sections.iter().filter(is_apart).map(|it| ceiling(it, column)).fold(f64::MIN, f64::max);
        let ceilings = Vec::from_iter((0..heights.len()).map(lowest));
        let is_own = |column: usize| own.is_some_and(|own| ceiling(own, column) >= ceilings[column]);
        let is_roofed = (0..heights.len()).map(is_own).collect();
        Self { is_sunken: vec![false; heights.len()], heights, ceilings, is_roofed, earth: None, upright: None }
    }
}

/// Every line is at least a column wide here, so that none passes between two.
fn spans_of_lines(solid: &SolidShape, radius: f64, columns: Columns) -> Vec<Vec<Span>> {
    let (mut spans, half) = (vec![Vec::new(); columns.count], 0.5 * columns.step);
    for (from, to) in solid.segments() {
        let [left, right] = if from.x < to.x { [from, to] } else { [to, from] };
        let reach = half.max(radius - half);
        for column in columns.between(left.x - reach, right.x + reach) {
            let height = |x: f64| left.lerp(right, ((x - left.x) / (right.x - left.x).max(1e-9)).clamp(0.0, 1.0)).y;
            let [one, other] = [-reach, reach].map(|side| height(columns.x(column) + side));
            spans[column].push([one.min(other) - radius, one.max(other) + radius]);
        }
    }
    for spans in &mut spans {
        spans.sort_by(|one: &Span, other| one[0].total_cmp(&other[0]));
        spans.dedup_by(|lower, upper| {
            let overlaps = lower[0] <= upper[1];
            upper[1] = if overlaps { upper[1].max(lower[1]) } else { upper[1] };
            overlaps
        });
    }
    spans
}

fn spans_inside(solid: &SolidShape, columns: Columns) -> Vec<Vec<Span>> {
    let mut crossings = vec![Vec::new(); columns.count];
    for (Point { x, y }, to) in solid.segments() {
        for column in columns.between(x.min(to.x), x.max(to.x)) {
            crossings[column].push((y + (to.y - y) * (columns.x(column) - x) / (to.x - x), (to.x - x).signum()));
        }
    }
    crossings.into_iter().map(inside).collect()
}

/// The stretches of a line that lie inside a shape, by the non-zero rule, from where it crosses and which way.
pub fn inside(mut crossings: Vec<(f64, f64)>) -> Vec<Span> {
    crossings.sort_by(|one, other| one.0.total_cmp(&other.0));
    let mut winding = 0.0;
    let is_inside = |pair: &&[(f64, f64)]| {
        winding += pair[0].1;
        winding != 0.0
    };
    crossings.windows(2).filter(is_inside).map(|pair| [pair[0].0, pair[1].0]).collect()
}
