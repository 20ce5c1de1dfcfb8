//! The parts of one shape that lie outside a rectangular frame, joined to the parts of another that lie inside.

use kurbo::{BezPath, ParamCurve, ParamCurveExtrema, PathEl, PathSeg, Point, Rect, Shape, Vec2};

use super::bounds;
use crate::geom::ease::smoothstep;

/// A crossing is found to within 2 to the minus this of a curve.
const HALVINGS: u32 = 40;
/// A step is smoothed away over this many times its height, and a sliver tapers over this many times its width.
const RAMP: f64 = 5.0;
const TAPER: f64 = 6.0;

pub fn outlines(shape: &BezPath) -> impl Iterator<Item = &[PathEl]> {
    shape.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)))
}

pub struct Cut<'a> {
    frame: Rect,
    /// The outlines that are kept as they are.
    whole: Vec<&'a [PathEl]>,
    crossing: Vec<Crossing<'a>>,
}

/// An outline that crosses the frame, or goes round it.
struct Crossing<'a> {
    outline: &'a [PathEl],
    bounds: Rect,
    is_inner: bool,
    /// What is kept of it. Each run starts and ends on the frame.
    runs: Vec<Vec<PathSeg>>,
    /// How many times it goes clockwise round the frame's first corner.
    winding: i32,
}

/// The way along the frame from the end of one run to the start of the next.
#[derive(Clone, Default)]
struct Join {
    next: usize,
    corners: Vec<Point>,
    length: f64,
}

impl<'a> Cut<'a> {
    pub fn of(outer: &'a BezPath, inner: &'a BezPath, frame: Rect) -> Self {
        let (mut whole, mut crossing) = (Vec::new(), Vec::<(&[PathEl], Rect, bool)>::new());
        let sided =
            outlines(outer).map(|outline| (outline, false)).chain(outlines(inner).map(|outline| (outline, true)));
        for (outline, is_inner) in sided {
            let Some(bounds) = bounds(outline.iter().flat_map(controls).flatten()) else { continue };
            let is_inside = frame.contains_rect(bounds);
            let twin = || crossing.iter().position(|other| is_inner && !other.2 && other.0 == outline);
            if is_inside || !frame.overlaps(bounds) {
                whole.extend((is_inside == is_inner).then_some(outline));
            } else if let Some(twin) = twin() {
                whole.push(crossing.remove(twin).0);
            } else {
                crossing.push((outline, bounds, is_inner));
            }
        }
        let cut = |(outline, bounds, is_inner): (&'a [PathEl], Rect, bool)| {
            let segments = || kurbo::segments(outline.iter().copied().chain([PathEl::ClosePath]));
            let mut pieces = Vec::from_iter(segments().flat_map(|segment| pieces(segment, frame)));
            let is_kept = |piece: &PathSeg| frame.contains(piece.eval(0.5)) == is_inner;
            let gap = pieces.iter().position(|piece| !is_kept(piece));
            whole.extend(gap.is_none().then_some(outline));
            pieces.rotate_left(gap.unwrap_or(0));
            let runs = pieces.split(|piece| !is_kept(piece)).filter(|run| gap.is_some() && !run.is_empty());
            let passes = segments().flat_map(|segment| {
                let left =
                    crossings(segment, 1, frame.y0).into_iter().filter(move |it| segment.eval(it.0).x < frame.x0);
                left.map(|(_, is_rising)| if is_rising { -1 } else { 1 })
            });
            Crossing { outline, bounds, is_inner, runs: runs.map(Vec::from).collect(), winding: passes.sum() }
        };
        let crossing = crossing.into_iter().map(cut).collect();
        Self { frame, whole, crossing }
    }

    /// Leaves some outlines uncut. `side` is given the bounds of each and its longest join, and says whether all of it
    /// counts as inside the frame.
    pub fn spare(&mut self, side: impl Fn(Rect, f64) -> Option<bool>) {
        let (joins, _) = self.joins();
        let mut lengths = Vec::from_iter(joins.iter().map(|join| join.length));
        joins.iter().for_each(|join| lengths[join.next] = lengths[join.next].max(join.length));
        let mut lengths = lengths.into_iter();
        self.crossing.retain(|it| {
            let longest = lengths.by_ref().take(it.runs.len()).fold(0.0, f64::max);
            let side = side(it.bounds, longest).filter(|_| !it.runs.is_empty());
            self.whole.extend((side == Some(it.is_inner)).then_some(it.outline));
            side.is_none()
        });
    }

    pub fn longest_join(&self) -> f64 {
        let (joins, laps) = self.joins();
        joins.iter().map(|join| join.length).fold(f64::from(laps.abs()) * self.frame.perimeter(0.0), f64::max)
    }

    /// Where the two shapes miss each other by less than `step`, the inner one bends to meet the outer. A sliver that
    /// only one of them has is drawn to a point.
    pub fn joined(self, step: f64) -> BezPath {
        let (joins, laps) = self.joins();
        let mut shape = BezPath::from_iter(self.whole.into_iter().flatten().copied());
        let lap = if laps > 0 { self.frame.to_path(0.0) } else { self.frame.to_path(0.0).reverse_subpaths() };
        (0..laps.abs()).for_each(|_| shape.extend(lap.iter()));
        let sided = self.crossing.into_iter().flat_map(|it| it.runs.into_iter().map(move |run| (run, it.is_inner)));
        let (mut runs, is_inner): (Vec<Vec<PathSeg>>, Vec<bool>) = sided.unzip();
        let is_bent = |from: usize| joins[from].length < step;
        for (from, join) in joins.iter().enumerate().filter(|(from, _)| is_bent(*from)) {
            let (end, start) = (runs[from][runs[from].len() - 1].end(), runs[join.next][0].start());
            let (share, ramp) = match (is_inner[from], is_inner[join.next]) {
                (true, false) => (1.0, RAMP),
                (false, true) => (0.0, RAMP),
                (true, true) | (false, false) => (0.5, TAPER),
            };
            bend(&mut runs[from], (start - end) * share, ramp * join.length, false);
            bend(&mut runs[join.next], (end - start) * (1.0 - share), ramp * join.length, true);
        }
        while let Some(mut index) = runs.iter().position(|run| !run.is_empty()) {
            let first = runs[index][0].start();
            shape.move_to(first);
            while !runs[index].is_empty() {
                shape.extend(runs[index].drain(..).map(|piece| piece.as_path_el()));
                let Join { next, corners, .. } = &joins[index];
                let to = runs[*next].first().map_or(first, PathSeg::start);
                shape.extend(corners.iter().chain([&to]).filter(|_| !is_bent(index)).map(|&to| PathEl::LineTo(to)));
                index = *next;
            }
            shape.close_path();
        }
        shape
    }

    /// From 0 to 4 clockwise round the frame, with a whole number at each corner.
    fn place(&self, Point { x, y }: Point) -> f64 {
        let Rect { x0, y0, x1, y1 } = self.frame;
        let (across, down) = (((x - x0) / (x1 - x0)).clamp(0.0, 1.0), ((y - y0) / (y1 - y0)).clamp(0.0, 1.0));
        let sides = [(y - y0, across), (x - x1, 1.0 + down), (y - y1, 3.0 - across), (x - x0, 4.0 - down)];
        sides.into_iter().min_by(|one, other| one.0.abs().total_cmp(&other.0.abs())).map_or(0.0, |side| side.1)
    }

    /// The join that follows each run, and how many times the whole frame must be added clockwise.
    ///
    /// Along the frame, as many joins run clockwise as the inner shape winds more than the outer. That number rises
    /// where a run ends and falls where one starts, so ends and starts pair off like brackets.
    fn joins(&self) -> (Vec<Join>, i32) {
        let runs = self.crossing.iter().flat_map(|it| &it.runs);
        let runs = Vec::from_iter(runs.map(|run| [run[0].start(), run[run.len() - 1].end()]));
        let ends = runs.iter().enumerate();
        let mut ends =
            Vec::from_iter(ends.flat_map(|(run, at)| [(self.place(at[0]), -1, run), (self.place(at[1]), 1, run)]));
        ends.sort_by(|one, other| one.0.total_cmp(&other.0));
        let winding: i32 = self.crossing.iter().map(|it| if it.is_inner { it.winding } else { -it.winding }).sum();
        let counts = ends.iter().scan(winding, |count, end| Some(std::mem::replace(count, *count + end.1)));
        let (first, laps) = counts.enumerate().min_by_key(|it| it.1.abs()).unwrap_or((0, winding));
        ends[..first].iter_mut().for_each(|end| end.0 += 4.0);
        ends.rotate_left(first);

        let Rect { x0, y0, x1, y1 } = self.frame;
        let all = [(x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(Point::from);
        let (mut open, mut joins) = (Vec::new(), vec![Join::default(); runs.len()]);
        for end in ends {
            let Some(other) = open.pop_if(|other: &mut (f64, i32, usize)| other.1 != end.1) else {
                open.push(end);
                continue;
            };
            let mut corners = Vec::from_iter((other.0 as usize + 1..=end.0 as usize).map(|corner| all[corner % 4]));
            let [from, next] = if end.1 < 0 { [other.2, end.2] } else { [end.2, other.2] };
            if end.1 > 0 {
                corners.reverse();
            }
            let mut at = runs[from][1];
            let length =
                corners.iter().chain([&runs[next][0]]).map(|&to| std::mem::replace(&mut at, to).distance(to)).sum();
            joins[from] = Join { next, corners, length };
        }
        (joins, laps)
    }
}

/// Moves one end of `run` by `gap`, and the rest less and less over the length of `ramp`. The other end stays.
fn bend(run: &mut [PathSeg], gap: Vec2, ramp: f64, at_start: bool) {
    let chord = |piece: &PathSeg| piece.start().distance(piece.end());
    let total: f64 = run.iter().map(chord).sum();
    let ramp = ramp.min(total).max(f64::EPSILON);
    let mut along = 0.0;
    for piece in run {
        let (mut cubic, length) = (piece.to_cubic(), chord(piece));
        let [first, last] =
            [along, along + length].map(|it| smoothstep(1.0 - if at_start { it } else { total - it } / ramp));
        if first.max(last) > 0.0 && gap != Vec2::ZERO {
            (cubic.p0, cubic.p1) = (cubic.p0 + gap * first, cubic.p1 + gap * first);
            (cubic.p2, cubic.p3) = (cubic.p2 + gap * last, cubic.p3 + gap * last);
            *piece = cubic.into();
        }
        along += length;
    }
}

fn controls(part: &PathEl) -> [Option<Point>; 3] {
    match *part {
        PathEl::MoveTo(a) | PathEl::LineTo(a) => [Some(a), None, None],
        PathEl::QuadTo(a, b) => [Some(a), Some(b), None],
        PathEl::CurveTo(a, b, c) => [Some(a), Some(b), Some(c)],
        PathEl::ClosePath => [None; 3],
    }
}

fn hull(segment: PathSeg) -> Rect {
    bounds(controls(&segment.as_path_el()).into_iter().flatten().chain([segment.start()])).unwrap_or_default()
}

/// Where x (`axis` 0) or y passes `value`, and whether it is rising there. They are found by halving, since the closed
/// form loses the roots of a cubic that is nearly a parabola.
fn crossings(segment: PathSeg, axis: usize, value: f64) -> Vec<(f64, bool)> {
    let Rect { x0, y0, x1, y1 } = hull(segment);
    if !([x0, y0][axis]..=[x1, y1][axis]).contains(&value) {
        return Vec::new();
    }
    let is_past = |t: f64| [segment.eval(t).x, segment.eval(t).y][axis] > value;
    let crossing = |range: std::ops::Range<f64>| {
        let (mut from, mut to, is_rising) = (range.start, range.end, is_past(range.end));
        (is_past(from) != is_rising).then(|| {
            for _ in 0..HALVINGS {
                *if is_past(from.midpoint(to)) == is_rising { &mut to } else { &mut from } = from.midpoint(to);
            }
            (from.midpoint(to), is_rising)
        })
    };
    segment.extrema_ranges().into_iter().filter_map(crossing).collect()
}

/// `segment`, cut wherever it crosses `frame`.
fn pieces(segment: PathSeg, frame: Rect) -> Vec<PathSeg> {
    if !frame.overlaps(hull(segment)) {
        return vec![segment];
    }
    let sides = [(0, frame.x0), (0, frame.x1), (1, frame.y0), (1, frame.y1)];
    let times = sides.into_iter().flat_map(|(axis, value)| crossings(segment, axis, value)).map(|it| it.0);
    let mut times = Vec::from_iter(times.filter(|&t| frame.inset(1e-6).contains(segment.eval(t))));
    if times.is_empty() {
        return vec![segment];
    }
    times.extend([0.0, 1.0]);
    times.sort_by(f64::total_cmp);
    times.windows(2).map(|pair| segment.subsegment(pair[0]..pair[1])).collect()
}

#[cfg(test)]
mod tests {
    use kurbo::Circle;

    use super::*;
    use crate::geom::polyline::Polyline;
    use crate::geom::random::chance;

    fn winding(shape: &BezPath, at: Point) -> i32 {
        Polyline::flatten_within(shape, 1e-4).iter().map(|line| line.to_curves().winding(at)).sum()
    }

    #[test]
    fn a_point_is_wound_as_in_the_inner_shape_inside_the_frame_and_as_in_the_outer_outside() {
        let frame = Rect::new(30.0, 35.0, 70.0, 60.0);
        for seed in 0..100 {
            let point = |key: u64| Point::new(100.0 * chance(seed, 2 * key), 100.0 * chance(seed, 2 * key + 1));
            let disc = |key: u64| {
                let disc = Circle::new(point(key), 2.0 + 70.0 * chance(!seed, key).powi(2)).to_path(0.01);
                if key.is_multiple_of(4) { disc.reverse_subpaths() } else { disc }
            };
            // One disc is in both.
            let [outer, inner] = [0..4, 3..7].map(|keys| BezPath::from_iter(keys.flat_map(disc)));
            let joined = Cut::of(&outer, &inner, frame).joined(0.0);
            for at in (8..20).map(point) {
                assert_eq!(
                    winding(&joined, at),
                    winding(if frame.contains(at) { &inner } else { &outer }, at),
                    "{seed}"
                );
            }
        }
    }
}
