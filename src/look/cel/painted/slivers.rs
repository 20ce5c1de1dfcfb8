//! Painted marks that are one tapered stroke each: glints, flow lines and holes.

use std::f64::consts::PI;

use i_overlay::core::fill_rule::FillRule;
use i_overlay::float::simplify::SimplifyShape;
use kurbo::{Point, Rect};

use crate::geom::contour;
use crate::geom::random::{chance, mix};
use crate::look::cel::brush::{self, Polygon};
use crate::look::cel::dials::Dials;
use crate::look::cel::gob::bounds;
use crate::look::cel::silhouette::boil;
use crate::look::painted::{PaintedStroke, grown};
use crate::look::tuning::{Lerp, Smoothstep, settings};

/// How a long stroke is broken into marks: at random, the length of each and the gap after it.
struct Breaks {
    length: Lerp,
    gap: Lerp,
}

settings! {
    GLINT: GlintSettings {
        breaks: Breaks = Breaks { length: Lerp(150.0, 260.0), gap: Lerp(10.0, 34.0) },
        /// Half its width, in the brush's radii, but at most this fraction of its length.
        width: f64 = 0.14,
        max_width: f64 = 0.11,
        /// How much fatter one end is than its middle.
        lopsided: f64 = 0.5,
        /// In half-widths: from the stroke to the dot that ends it, and the dot's two radii.
        dot_gap: f64 = 2.2,
        dot: [f64; 2] = [1.2, 0.7],
        /// The radii of the oval that a click makes.
        click: [f64; 2] = [2.1, 1.25],
    }
}

settings! {
    FLOW_LINE: FlowLineSettings {
        breaks: Breaks = Breaks { length: Lerp(100.0, 260.0), gap: Lerp(20.0, 90.0) },
        /// They lie side by side, about this far apart, and stray by this fraction of that.
        spacing: f64 = 21.0,
        stray: f64 = 0.3,
        most_lanes: f64 = 12.0,
        /// The most by which one at the side falls short of either end of the stroke, as a fraction of its length.
        stagger: f64 = 0.35,
        /// At random.
        width: Lerp = Lerp(3.0, 6.5),
    }
}

settings! {
    HOLE: HoleSettings {
        breaks: Breaks = Breaks { length: Lerp(70.0, 170.0), gap: Lerp(12.0, 30.0) },
        /// Half its width at random, in the brush's radii, but at most this fraction of its length.
        width: Lerp = Lerp(0.24, 0.42),
        max_width: f64 = 0.22,
        /// Its sides go as 1 − x² to this power: an oval's is a half, and a slit's over 1.
        pointed: f64 = 0.7,
        lopsided: f64 = 0.35,
        /// The radii of the oval that a click makes, in the brush's.
        click: [f64; 2] = [0.52, 0.36],
        /// Its line's weight, by the square root of its area.
        inked: Smoothstep = Smoothstep(0.0, 10.0),
    }
}

/// A stroke shorter than this many of its radii is a click.
const CLICK: f64 = 0.3;
/// A mark has a point for about this many units of its length, within these bounds.
const STRIDE: f64 = 7.0;
const POINTS: [f64; 2] = [14.0, 48.0];
/// In pixel art, a whole mark is at least this many pixels wide.
const MIN_PIXELS: f64 = 1.3;

/// The part of a stroke that one mark lies along.
#[derive(Clone, Copy)]
struct Stretch {
    ends: Lerp,
    key: u64,
    /// From 0, where the mark has shrunk away, to 1.
    size: f64,
}

impl Stretch {
    /// Those between two places along `stroke`.
    fn all(stroke: &PaintedStroke, Lerp(mut from, end): Lerp, breaks: &Breaks, key: u64, unit: f64) -> Vec<Self> {
        let mut stretches = Vec::new();
        while from < end {
            let key = mix(key, stretches.len() as u64);
            let (length, gap) = (breaks.length.at(chance(key, 0)) * unit, breaks.gap.at(chance(key, 1)) * unit);
            // What is left over joins the last, rather than make a crumb.
            let to = if from + length + gap + 0.5 * breaks.length.0 * unit < end { from + length } else { end };
            stretches.push(Self::new(stroke, Lerp(from, to), key));
            from = to + gap;
        }
        stretches.retain(|stretch| stretch.size > 0.0);
        stretches
    }

    fn new(stroke: &PaintedStroke, ends: Lerp, key: u64) -> Self {
        let hold = [0.0, 0.25, 0.5, 0.75, 1.0].map(|part| stroke.hold(ends.at(part))).into_iter().fold(1.0, f64::min);
        Self { ends, key, size: grown(stroke.weight, key) * hold }
    }

    fn length(&self) -> f64 {
        self.ends.1 - self.ends.0
    }

    /// The place along the stroke of `x`, which runs from -1 to 1 over the mark as it has grown.
    fn along(&self, x: f64) -> f64 {
        self.ends.at(0.5 + 0.5 * x * self.size.sqrt())
    }

    /// `half_width` is that of the whole mark, by `x`.
    fn sliver(&self, stroke: &PaintedStroke, aside: f64, dials: &Dials, half_width: impl Fn(f64) -> f64) -> Polygon {
        let pieces = (self.length() / (STRIDE * dials.unit)).clamp(POINTS[0], POINTS[1]) as usize;
        let x = |index: usize| -libm::cos(PI * index as f64 / pieces as f64);
        let spine = Vec::from_iter((0..=pieces).map(|index| stroke.place(self.along(x(index)), aside)));
        brush::stroke(&spine, |index| 2.0 * self.size * half_width(x(index)))
    }

    fn oval(&self, stroke: &PaintedStroke, along: f64, [major, minor]: [f64; 2]) -> Polygon {
        brush::oval(stroke.place(along, 0.0), stroke.heading(along) * major * self.size, minor * self.size)
    }
}

fn visible(half_width: f64, dials: &Dials) -> f64 {
    half_width.max(dials.pixel.map_or(0.0, |side| 0.5 * MIN_PIXELS * side))
}

fn click(stroke: &PaintedStroke) -> Option<Stretch> {
    (stroke.length < CLICK * stroke.radius).then(|| Stretch::new(stroke, Lerp(0.0, stroke.length), stroke.key))
}

pub fn glints(stroke: &PaintedStroke, dials: &Dials) -> Vec<Polygon> {
    let half = GLINT.width * stroke.radius * stroke.size;
    if let Some(click) = click(stroke) {
        return vec![click.oval(stroke, click.along(0.0), GLINT.click.map(|radii| visible(radii * half, dials)))];
    }
    let glint = |whole: Stretch| {
        let half = visible(half.min(GLINT.max_width * whole.length()), dials);
        let room = ((GLINT.dot_gap + GLINT.dot[0]) * half).min(0.4 * whole.length());
        let line = Stretch { ends: Lerp(whole.ends.0, whole.ends.1 - room), ..whole };
        let dot = line.along(1.0) + GLINT.dot_gap * half * whole.size;
        [
            line.sliver(stroke, 0.0, dials, |x| half * (1.0 - x * x) * (1.0 + GLINT.lopsided * x)),
            whole.oval(stroke, dot, GLINT.dot.map(|radii| radii * half)),
        ]
    };
    let ends = Lerp(0.0, stroke.length);
    Stretch::all(stroke, ends, &GLINT.breaks, stroke.key, dials.unit).into_iter().flat_map(glint).collect()
}

pub fn flow_lines(stroke: &PaintedStroke, dials: &Dials) -> Vec<Polygon> {
    let spacing = (FLOW_LINE.spacing * dials.unit / stroke.amount).max(stroke.radius / FLOW_LINE.most_lanes);
    let spacing = spacing.max(4.0 * visible(0.0, dials));
    let lanes = (stroke.radius / spacing - FLOW_LINE.stray).max(0.0) as i64;
    let spread = (0.7 * stroke.radius - 0.5 * stroke.length).max(0.0);
    let whole = Lerp(-spread, stroke.length + spread);
    let lane = |lane: i64| {
        let key = mix(stroke.key, lane as u64);
        // The middle one is the pen's own line.
        let loose = f64::from(lane != 0);
        let aside = spacing * (lane as f64 + loose * Lerp(-FLOW_LINE.stray, FLOW_LINE.stray).at(chance(key, 0)));
        let stagger = loose * FLOW_LINE.stagger * (FLOW_LINE.breaks.length.1 * dials.unit).min(whole.1 - whole.0);
        let ends = Lerp(whole.0 + stagger * chance(key, 1), whole.1 - stagger * chance(key, 2));
        Stretch::all(stroke, ends, &FLOW_LINE.breaks, key, dials.unit).into_iter().map(move |stretch| {
            let half = visible(0.5 * FLOW_LINE.width.at(chance(stretch.key, 2)) * dials.unit * stroke.size, dials);
            // Pointed at both ends, and fattest towards the front.
            stretch.sliver(stroke, aside, dials, |x| half * (1.0 - x * x) * (1.0 + 0.5 * x))
        })
    };
    (-lanes..=lanes).flat_map(lane).collect()
}

/// They run clockwise, and where two cross they are one.
pub fn holes(stroke: &PaintedStroke, dials: &Dials, world: Rect) -> Vec<Polygon> {
    let widest = (stroke.radius * stroke.size).min(2.0 * stroke.radius);
    let hole = |stretch: Stretch| {
        let half = (HOLE.width.at(chance(stretch.key, 2)) * widest).min(HOLE.max_width * stretch.length());
        let side = |x: f64| libm::pow((1.0 - x * x).max(0.0), HOLE.pointed) * (1.0 + HOLE.lopsided * x);
        stretch.sliver(stroke, 0.0, dials, |x| visible(half, dials) * side(x))
    };
    let mut holes = match click(stroke) {
        Some(click) => vec![click.oval(stroke, click.along(0.0), HOLE.click.map(|radii| radii * widest))],
        None => {
            let stretches = Stretch::all(stroke, Lerp(0.0, stroke.length), &HOLE.breaks, stroke.key, dials.unit);
            stretches.into_iter().map(hole).collect()
        }
    };
    holes.retain(|hole| bounds(hole).overlaps(world));
    holes.iter_mut().for_each(|hole| boil(hole, dials));
    let contours = Vec::from_iter(holes.iter().map(|hole| Vec::from_iter(hole.iter().map(|at| [at.x, at.y]))));
    let clockwise = |part: Vec<Vec<[f64; 2]>>| {
        let mut outline = Vec::from_iter(part[0].iter().map(|&[x, y]| Point::new(x, y)));
        if contour::area(&outline) < 0.0 {
            outline.reverse();
        }
        outline
    };
    contours.simplify_shape(FillRule::NonZero).into_iter().map(clockwise).collect()
}

/// The line round a hole thins as that closes.
pub fn ink_weight(hole: &Polygon, dials: &Dials) -> f64 {
    HOLE.inked.at(contour::area(hole).abs().sqrt() / dials.unit)
}
