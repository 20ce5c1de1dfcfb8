//! One drawing from two: the sculpted one inside some windows, and the plain one, curve for curve, outside them.
//!
//! Each outline is cut where it crosses a window's frame, and the loose ends are joined along that frame. The two
//! drawings all but agree there, so the joins are too short to see, and the shapes stay whole, with no clip or seam.

use std::sync::Arc;

use kurbo::{BezPath, Line, ParamCurve, PathEl, PathSeg, Point, Rect, Shape};
use rayon::prelude::*;

use super::Touched;
use crate::look::tuning::settings;
use crate::look::{Layer, Mark};

/// A unit is at least the particles' spacing over this.
pub const SPACING: f64 = 4.0;

settings! {
    /// Lengths are in the cel look's units.
    WINDOW: WindowSettings {
        /// How far it reaches past what has moved. Each shape takes the first at which no join is longer than `unseen`,
        /// or else the one at which the longest is shortest.
        margins: [f64; 5] = [24.0, 40.0, 60.0, 85.0, 115.0],
        unseen: f64 = 0.6,
        /// Its frame lies this many pixels off the grid, so that no square of pixel art runs along it.
        off_grid: f64 = 0.0137,
        /// A shaded shape is two, since each has a picture of its own. They overlap by this many pixels.
        overlap: f64 = 4.0,
    }
}

pub struct Windows {
    /// Round what has moved.
    areas: Vec<Rect>,
    unit: f64,
    /// The side of the drawing's pixels.
    grain: f64,
}

impl Windows {
    pub fn round(touched: &[&Touched], unit: f64, grain: f64) -> Self {
        let mut areas: Vec<Rect> = Vec::new();
        for mut area in touched.iter().flat_map(|touched| touched.areas()) {
            while let Some(near) = areas.iter().position(|it| it.inset(2.0 * WINDOW.margins[0] * unit).overlaps(area)) {
                area = area.union(areas.swap_remove(near));
            }
            areas.push(area);
        }
        Self { areas, unit, grain }
    }

    fn frame(&self, area: Rect, margin: f64) -> Rect {
        let squares = area.inset(margin * self.unit).scale_from_origin(self.grain.recip()).expand();
        squares.scale_from_origin(self.grain).inset(WINDOW.off_grid)
    }

    pub fn layers(&self, plain: &[Layer], sculpted: &[Layer]) -> Vec<Layer> {
        if self.areas.is_empty() {
            return plain.into();
        }
        let layer = |pair: [Option<&Layer>; 2]| match pair {
            [Some(plain), Some(sculpted)] if plain == sculpted => Some(plain.clone()),
            _ => {
                let [old, new] = pair.map(|layer| layer.map_or(&[][..], |layer| &layer.marks));
                let clip = match pair.map(|layer| layer.and_then(|layer| layer.clip.as_ref())) {
                    [Some(old), Some(new)] => Some(Arc::new(self.shape(old, new))),
                    [old, new] => old.or(new).cloned(),
                };
                Some(Layer { clip, marks: self.marks(old, new), ..pair[0].or(pair[1])?.clone() })
            }
        };
        let mut layers: Vec<Layer> = paired(plain, sculpted).into_par_iter().filter_map(layer).collect();
        // Exports write a clip once for all the layers that share it.
        for index in 1..layers.len() {
            let (earlier, rest) = layers.split_at_mut(index);
            let same = earlier.iter().rev().map(|layer| &layer.clip).find(|clip| **clip == rest[0].clip);
            same.into_iter().for_each(|clip| rest[0].clip.clone_from(clip));
        }
        layers
    }

    fn marks(&self, plain: &[Mark], sculpted: &[Mark]) -> Vec<Mark> {
        let whole = |marks: &[Mark]| BezPath::from_iter(marks.iter().filter_map(outline).flat_map(BezPath::iter));
        let shape = || Arc::new(self.shape(&whole(plain), &whole(sculpted)));
        match sculpted.first().or(plain.first()) {
            None => Vec::new(),
            Some(&Mark::Fill { color, .. }) => vec![Mark::Fill { shape: shape(), color }],
            Some(&Mark::Stroke { width, color, .. }) => vec![Mark::Stroke { path: shape(), width, color }],
            Some(Mark::Shaded { .. }) => self.shaded(plain, sculpted, &shape()),
            // Each of these stands for one particle, and depends on no other.
            Some(Mark::Discs { .. } | Mark::Sprites { .. } | Mark::Stamps { .. } | Mark::Warped(_)) => sculpted.into(),
        }
    }

    /// Each picture paints its own part of `shape`: the plain ones outside the windows, and the sculpted ones inside.
    fn shaded(&self, plain: &[Mark], sculpted: &[Mark], shape: &BezPath) -> Vec<Mark> {
        let frames = Vec::from_iter(self.areas.iter().map(|&area| self.frame(area, WINDOW.margins[0])));
        let nothing = &BezPath::new();
        let outside = frames.iter().fold(shape.clone(), |left, &frame| Cut::of(&left, nothing, frame).joined().0);
        let inside = frames.iter().fold(BezPath::new(), |found, frame| {
            Cut::of(&found, shape, frame.inset(WINDOW.overlap * self.unit)).joined().0
        });
        let parts = |marks: &[Mark], shape: &BezPath| {
            let mut left = Vec::from_iter(outlines(shape));
            let part = |mark: &Mark| {
                let Mark::Shaded { shape: own, picture, place, moved } = mark else { return None };
                let own = own.control_box().inset(WINDOW.overlap * self.unit);
                let taken = left.extract_if(.., |outline| own.contains_rect(outline.bounding_box()));
                let shape = Arc::new(BezPath::from_iter(taken.flatten().copied()));
                (!shape.is_empty()).then(|| Mark::Shaded {
                    shape,
                    picture: picture.clone(),
                    place: *place,
                    moved: *moved,
                })
            };
            // The smallest first, since a drop may lie within the bounds of a pool.
            let mut marks = Vec::from_iter(marks);
            marks.sort_by_key(|mark| outline(mark).map(|own| own.control_box().area() as u64));
            Vec::from_iter(marks.into_iter().filter_map(part))
        };
        [parts(plain, &outside), parts(sculpted, &inside)].concat()
    }

    fn shape(&self, plain: &BezPath, sculpted: &BezPath) -> BezPath {
        self.areas.iter().fold(plain.clone(), |shape, &area| {
            let mut best = (BezPath::new(), f64::INFINITY);
            for margin in WINDOW.margins {
                let joined = Cut::of(&shape, sculpted, self.frame(area, margin)).joined();
                best = if joined.1 < best.1 { joined } else { best };
                if best.1 < WINDOW.unseen * self.unit {
                    break;
                }
            }
            best.0
        })
    }
}

fn outline(mark: &Mark) -> Option<&BezPath> {
    match mark {
        Mark::Fill { shape, .. } | Mark::Shaded { shape, .. } | Mark::Stroke { path: shape, .. } => Some(shape),
        Mark::Discs { .. } | Mark::Sprites { .. } | Mark::Stamps { .. } | Mark::Warped(_) => None,
    }
}

fn outlines(shape: &BezPath) -> impl Iterator<Item = &[PathEl]> {
    shape.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)))
}

/// The layers of both in order, with those of one name side by side. A look leaves out a layer that is empty.
fn paired<'a>(mut plain: &'a [Layer], mut sculpted: &'a [Layer]) -> Vec<[Option<&'a Layer>; 2]> {
    let mut pairs = Vec::new();
    while !plain.is_empty() || !sculpted.is_empty() {
        let wait = |these: &[Layer], those: &[Layer]| {
            these.first().map(|this| those.iter().position(|that| that.name == this.name).unwrap_or(usize::MAX))
        };
        pairs.push(match (wait(plain, sculpted), wait(sculpted, plain)) {
            (Some(0), _) => [plain.split_off_first(), sculpted.split_off_first()],
            (old, new) if old > new => [plain.split_off_first(), None],
            _ => [None, sculpted.split_off_first()],
        });
    }
    pairs
}

/// The parts of one shape that lie outside a frame, and those of another that lie inside.
struct Cut {
    frame: Rect,
    /// The outlines that don't cross it.
    whole: BezPath,
    /// Each starts and ends on the frame.
    runs: Vec<Vec<PathSeg>>,
    /// How many times more the inner shape winds round the frame's first corner than the outer one.
    winding: i32,
}

impl Cut {
    fn of(outer: &BezPath, inner: &BezPath, frame: Rect) -> Self {
        let mut cut = Self { frame, whole: BezPath::new(), runs: Vec::new(), winding: 0 };
        outlines(outer).for_each(|outline| cut.add(outline, false));
        outlines(inner).for_each(|outline| cut.add(outline, true));
        cut
    }

    fn add(&mut self, outline: &[PathEl], keeps_inside: bool) {
        let points = outline.iter().flat_map(|part| match *part {
            PathEl::MoveTo(a) | PathEl::LineTo(a) => [a; 3].map(Some),
            PathEl::QuadTo(a, b) => [a, b, b].map(Some),
            PathEl::CurveTo(a, b, c) => [a, b, c].map(Some),
            PathEl::ClosePath => [None; 3],
        });
        let Some(bounds) = bounds(points.flatten()) else { return };
        let (frame, is_inside) = (self.frame, self.frame.contains_rect(bounds));
        if is_inside || !frame.overlaps(bounds) {
            return self.whole.extend(outline.iter().copied().filter(|_| is_inside == keeps_inside));
        }
        let closed = || outline.iter().copied().chain([PathEl::ClosePath]);
        self.winding += BezPath::from_iter(closed()).winding(frame.origin()) * if keeps_inside { 1 } else { -1 };
        let mut pieces = Vec::from_iter(kurbo::segments(closed()).flat_map(|segment| pieces(segment, frame)));
        let is_kept = |piece: &PathSeg| frame.contains(piece.eval(0.5)) == keeps_inside;
        let Some(gap) = pieces.iter().position(|piece| !is_kept(piece)) else {
            return self.whole.extend(outline.iter().copied());
        };
        pieces.rotate_left(gap);
        self.runs.extend(pieces.split(|piece| !is_kept(piece)).filter(|run| !run.is_empty()).map(Vec::from));
    }

    fn corners(&self) -> [Point; 4] {
        let Rect { x0, y0, x1, y1 } = self.frame;
        [(x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(Point::from)
    }

    /// From 0 to 4 clockwise round the frame, with a whole number at each corner.
    fn place(&self, Point { x, y }: Point) -> f64 {
        let Rect { x0, y0, x1, y1 } = self.frame;
        let (across, down) = (((x - x0) / (x1 - x0)).clamp(0.0, 1.0), ((y - y0) / (y1 - y0)).clamp(0.0, 1.0));
        let sides = [(y - y0, across), (x - x1, 1.0 + down), (y - y1, 3.0 - across), (x - x0, 4.0 - down)];
        sides.into_iter().min_by(|one, other| one.0.abs().total_cmp(&other.0.abs())).map_or(0.0, |side| side.1)
    }

    /// The shape, and the length of its longest join.
    ///
    /// Along the frame, as many joins run clockwise as the inner shape winds more than the outer. That number rises
    /// where a run ends and falls where one starts, so ends and starts pair off like brackets.
    fn joined(mut self) -> (BezPath, f64) {
        let ends = self.runs.iter().enumerate().flat_map(|(index, run)| {
            [(self.place(run[0].start()), -1, index), (self.place(run[run.len() - 1].end()), 1, index)]
        });
        let mut ends = Vec::from_iter(ends);
        ends.sort_by(|one, other| one.0.total_cmp(&other.0));
        let counts = ends.iter().scan(self.winding, |count, end| Some(std::mem::replace(count, *count + end.1)));
        let (first, laps) = counts.enumerate().min_by_key(|it| it.1.abs()).unwrap_or((0, self.winding));
        ends[..first].iter_mut().for_each(|end| end.0 += 4.0);
        ends.rotate_left(first);

        let (corners, mut open, mut joins) = (self.corners(), Vec::new(), vec![(0, Vec::new()); self.runs.len()]);
        for end in ends {
            let Some(other) = open.pop_if(|other: &mut (f64, i32, usize)| other.1 != end.1) else {
                open.push(end);
                continue;
            };
            let mut passed = Vec::from_iter((other.0 as usize + 1..=end.0 as usize).map(|it| corners[it % 4]));
            let [from, to] = if end.1 < 0 { [other.2, end.2] } else { [end.2, other.2] };
            if end.1 > 0 {
                passed.reverse();
            }
            passed.push(self.runs[to][0].start());
            joins[from] = (to, passed);
        }

        let mut longest = if laps == 0 { 0.0 } else { self.frame.perimeter(0.0) };
        let round = if laps > 0 { self.frame.to_path(0.0) } else { self.frame.to_path(0.0).reverse_subpaths() };
        (0..laps.abs()).for_each(|_| self.whole.extend(round.iter()));
        while let Some(mut index) = self.runs.iter().position(|run| !run.is_empty()) {
            let start = self.runs[index][0].start();
            self.whole.move_to(start);
            while let Some(mut at) = self.runs[index].last().map(PathSeg::end) {
                self.whole.extend(self.runs[index].drain(..).map(|piece| piece.as_path_el()));
                let (next, passed) = &joins[index];
                longest = longest.max(passed.iter().map(|&to| std::mem::replace(&mut at, to).distance(to)).sum());
                self.whole.extend(passed.iter().map(|&to| PathEl::LineTo(to)));
                index = *next;
            }
            self.whole.close_path();
        }
        (self.whole, longest)
    }
}

fn bounds(points: impl Iterator<Item = Point>) -> Option<Rect> {
    points.map(|point| Rect::from_points(point, point)).reduce(|all, one| all.union(one))
}

/// `segment`, cut wherever it crosses `frame`.
fn pieces(segment: PathSeg, frame: Rect) -> Vec<PathSeg> {
    let cubic = segment.to_cubic();
    let hull = bounds([cubic.p0, cubic.p1, cubic.p2, cubic.p3].into_iter()).unwrap_or_default();
    if frame.contains_rect(hull) || !frame.overlaps(hull) {
        return vec![segment];
    }
    let Rect { x0, y0, x1, y1 } = frame;
    let sides = [((x0, y0), (x1, y0)), ((x1, y0), (x1, y1)), ((x1, y1), (x0, y1)), ((x0, y1), (x0, y0))];
    let crossings = sides.into_iter().flat_map(|(from, to)| segment.intersect_line(Line::new(from, to)));
    let mut times = Vec::from_iter(crossings.map(|crossing| crossing.segment_t).filter(|t| (0.0..1.0).contains(t)));
    if times.is_empty() {
        return vec![segment];
    }
    times.extend([0.0, 1.0]);
    times.sort_by(f64::total_cmp);
    times.dedup();
    times.windows(2).map(|pair| segment.subsegment(pair[0]..pair[1])).collect()
}

#[cfg(test)]
mod tests {
    use kurbo::Circle;

    use super::*;
    use crate::geom::random::chance;

    #[test]
    fn a_point_is_wound_as_in_the_inner_shape_inside_the_frame_and_as_in_the_outer_outside() {
        let frame = Rect::new(30.0, 35.0, 70.0, 60.0);
        for seed in 0..200 {
            let point = |key: u64| Point::new(100.0 * chance(seed, 2 * key), 100.0 * chance(seed, 2 * key + 1));
            let discs = |first: u64| {
                let disc = |key: u64| Circle::new(point(key), 2.0 + 70.0 * chance(!seed, key).powi(2)).to_path(0.01);
                let each =
                    (first..first + 4).map(|key| if key % 4 == 0 { disc(key).reverse_subpaths() } else { disc(key) });
                BezPath::from_iter(each.flatten())
            };
            let (outer, inner) = (discs(0), discs(4));
            let (spliced, _) = Cut::of(&outer, &inner, frame).joined();
            for at in (8..60).map(point) {
                assert_eq!(spliced.winding(at), if frame.contains(at) { &inner } else { &outer }.winding(at), "{seed}");
            }
        }
    }
}
