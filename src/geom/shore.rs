//! Closes a drawn line into a shape of liquid: along the frame's edges, within the solids that it spans, or straight.

mod basin;

use kurbo::{BezPath, Point, Rect, Shape, Vec2};

use super::contour;
use super::polyline::Polyline;
use super::sites::Sites;
use basin::Basins;

/// An end this close to an edge, in pixels, lies on it. So does one that is past it.
const ON_EDGE: f64 = 2.0;
/// How far a pen may miss what it was aimed at, as a fraction of the frame's longer side.
const PEN_ERROR: f64 = 0.015;
/// A level line may also stop short, at each end, by this fraction of its own width.
const SHORTFALL: f64 = 0.3;
/// A line whose ends are closer than this fraction of its length is an unfinished outline, not a surface.
const LEAST_CHORD: f64 = 0.4;
/// A line is flat if the area between it and its chord is under this fraction of the chord squared.
const FLATNESS: f64 = 0.1;
/// A flat line that passes just over a vessel is lowered onto its brim in this many steps.
const LOWERINGS: u8 = 8;
/// A basin spills into another vessel if that one's surface would be this many times as wide as the line.
const WIDEST_ARM: f64 = 1.5;

/// What a line can be closed against.
pub struct Shore<'a> {
    pub frame: Rect,
    /// Take the upper side of a line.
    pub flip: bool,
    /// The spacing at which `is_solid` is sampled. No solid may be thinner than 1.5 times this.
    pub step: f64,
    pub is_solid: &'a dyn Fn(Point) -> bool,
}

/// Closes each open piece of `curves` in a frame that has no solids.
pub fn close(curves: &BezPath, frame: Rect, flip: bool) -> Vec<Polyline> {
    Shore { frame, flip, step: frame.size().max_side() / 256.0, is_solid: &|_| false }.close(curves)
}

/// The way in which one end of a line is continued to the frame's edge.
#[derive(Clone, Copy)]
struct Extension {
    /// A unit vector along an axis.
    direction: Vec2,
    /// The fraction of the line's width by which it may stop short of a solid or an edge this way.
    shortfall: f64,
}

/// A part of an extended line that runs through the open, from one solid or edge to the next.
struct Span {
    points: Vec<Point>,
    /// Whether nearly all of it was drawn, so that it is meant as the liquid's surface.
    is_surface: bool,
    /// Whether its start, and its end, are on the frame's edge.
    on_edge: [bool; 2],
}

impl Shore<'_> {
    /// Outlines that the non-zero rule fills. An open piece that runs from edge to edge takes the part of the frame
    /// below it, and one that spans solids takes what they hold below it. Any other is closed by a straight line.
    pub fn close(&self, curves: &BezPath) -> Vec<Polyline> {
        Polyline::flatten(curves).into_iter().flat_map(|line| self.close_piece(line)).collect()
    }

    fn close_piece(&self, line: Polyline) -> Vec<Polyline> {
        if line.closed {
            return vec![line];
        }
        if let Some(pool) = self.along_edges(&line.points) {
            return vec![pool];
        }
        // A line that follows the inside of a cup outlines more than lies below it.
        let area = |outline: &Polyline| contour::area(&outline.points).abs();
        let below = self.below(&line).filter(|outlines| outlines.iter().map(area).sum::<f64>() > area(&line));
        below.unwrap_or_else(|| vec![Polyline::new(line.points, true)])
    }

    /// The liquid whose surface is `line`, if its ends can be continued to something that would hold it.
    fn below(&self, line: &Polyline) -> Option<Vec<Polyline>> {
        let (stops, down) = (line.resampled(5), Vec2::new(0.0, if self.flip { -1.0 } else { 1.0 }));
        let chord = stops[4] - stops[0];
        if chord.hypot() <= LEAST_CHORD * line.length() {
            return None;
        }
        let [starts, ends] = [(stops[0] - stops[1], -chord), (stops[4] - stops[3], chord)].map(|(heading, outward)| {
            let sideways = Vec2::new(outward.x.signum(), 0.0);
            let choices = match heading.dot(sideways) >= heading.y.abs() {
                true => [(sideways, SHORTFALL), (down, 0.0)],
                false => [(Vec2::new(0.0, heading.y.signum()), 0.0), (sideways, 0.0)],
            };
            choices.map(|(direction, shortfall)| Extension { direction, shortfall })
        });
        let as_drawn = starts.into_iter().flat_map(|start| ends.map(|end| (0.0, [start, end])));
        let is_flat = contour::area(&line.points).abs() < FLATNESS * chord.hypot2();
        let lowered = (1..=LOWERINGS).filter(|_| is_flat).map(|step| f64::from(step) / f64::from(LOWERINGS));
        as_drawn.chain(lowered.map(|depth| (depth, [starts[0], ends[0]]))).find_map(|(depth, extensions)| {
            let points = line.points.iter().map(|&point| point + down * (depth * self.pen_error()));
            self.below_extended(Polyline::new(points.collect(), false), extensions)
        })
    }

    fn below_extended(&self, line: Polyline, extensions: [Extension; 2]) -> Option<Vec<Polyline>> {
        let ends = [line.points[0], line.points[line.points.len() - 1]];
        let [from, to] = [0, 1].map(|end| self.extended(ends[end], extensions[end].direction));
        let parts = [Polyline::new(vec![from, ends[0]], false), line, Polyline::new(vec![ends[1], to], false)];
        let spans = self.spans(&parts, extensions);
        if !spans.iter().any(|span| span.is_surface) {
            return None;
        }
        let side = self.along_edges(&[&[from][..], &parts[1].points, &[to]].concat())?;
        let reaches_edge = |span: &Span, end: usize| span.is_surface && span.on_edge[end];
        if reaches_edge(&spans[0], 0) && reaches_edge(&spans[spans.len() - 1], 1) {
            return Some(vec![side]);
        }
        Some(self.basins(&side, &spans)).filter(|outlines| !outlines.is_empty())
    }

    /// `parts` are a line between its two extensions.
    fn spans(&self, parts: &[Polyline; 3], extensions: [Extension; 2]) -> Vec<Span> {
        let mut samples = Vec::new();
        for (part, is_drawn) in parts.iter().zip([false, true, false]) {
            let points = part.resampled((part.length() / self.step) as usize + 2);
            let is_open = |point| self.frame.inset(1e-6).contains(point) && !(self.is_solid)(point);
            samples.extend(points.into_iter().map(|point| (point, is_drawn, is_open(point))));
        }
        let span = |samples: &[(Point, bool, bool)]| {
            let points: Vec<Point> = samples.iter().map(|sample| sample.0).collect();
            let ends = [points[0], points[points.len() - 1]];
            let mut drawn = samples.iter().filter(|sample| sample.1).map(|sample| sample.0);
            let is_surface = drawn.next().zip(drawn.next_back()).is_some_and(|(first, last)| {
                let width = first.distance(last);
                let allowed = extensions.map(|extension| self.pen_error().min(width) + extension.shortfall * width);
                first.distance(ends[0]) <= allowed[0] && last.distance(ends[1]) <= allowed[1]
            });
            Span { points, is_surface, on_edge: ends.map(|end| !self.frame.inset(-self.step).contains(end)) }
        };
        samples.chunk_by(|a, b| a.2 == b.2).filter(|samples| samples[0].2).map(span).collect()
    }

    /// What the solids hold, within `side`, below the spans that are surfaces.
    fn basins(&self, side: &Polyline, spans: &[Span]) -> Vec<Polyline> {
        let first_site = self.frame.origin() + Vec2::new(0.5, 0.5) * self.step;
        let basins = Basins::new(Sites::covering(self.frame, first_site, self.step), side, self.is_solid, self.flip);
        let (surfaces, others): (Vec<&Span>, Vec<&Span>) = spans.iter().partition(|span| span.is_surface);
        let widest = WIDEST_ARM * surfaces.iter().map(|span| span.points.len()).sum::<usize>() as f64;
        let is_outside = |span: &&Span| span.on_edge != [false; 2] || span.points.len() as f64 > widest;
        let outside = basins.runs_along(others.into_iter().filter(is_outside).flat_map(|span| &span.points));

        let mut floods: Vec<(&Span, basin::Flood)> = Vec::new();
        for span in surfaces {
            let seeds = basins.runs_along(&span.points);
            if !floods.iter().any(|(_, flood)| !flood.spills && flood.runs.iter().any(|run| seeds.contains(run))) {
                floods.push((span, basins.flood(&seeds, &outside)));
            }
        }
        // A line across two cups also spans the gap between them, which holds nothing.
        let any_holds = floods.iter().any(|(_, flood)| !flood.spills && !flood.runs.is_empty());
        let outlines = floods.iter().filter(|(_, flood)| !(any_holds && flood.spills)).flat_map(|(span, flood)| {
            // Between a wall and a gate that does not reach the floor, liquid stands on the floor.
            let is_dammed = flood.spills && span.on_edge != [false; 2];
            if is_dammed { basins.outlines_under(flood, &span.points) } else { basins.outlines(flood) }
        });
        outlines.collect()
    }

    fn pen_error(&self) -> f64 {
        PEN_ERROR * self.frame.size().max_side()
    }

    /// Where the frame's edge lies from `end` in `direction`.
    fn extended(&self, end: Point, direction: Vec2) -> Point {
        let far = end + direction * self.frame.size().max_side();
        let on_edge = Point::new(far.x.clamp(self.frame.x0, self.frame.x1), far.y.clamp(self.frame.y0, self.frame.y1));
        if place_on_rim(end, self.frame).is_some() { end } else { on_edge }
    }

    /// The line closed along the frame's edges, if both its ends are on them.
    fn along_edges(&self, points: &[Point]) -> Option<Polyline> {
        let [start, end] = [points[0], points[points.len() - 1]].map(|end| place_on_rim(end, self.frame));
        Some(along_rim(points, start?, end?, self.frame, self.flip))
    }
}

/// Where `point` is on the rim, clockwise from the top left corner, one unit to a side.
fn place_on_rim(point: Point, frame: Rect) -> Option<f64> {
    let x = ((point.x - frame.x0) / frame.width()).clamp(0.0, 1.0);
    let y = ((point.y - frame.y0) / frame.height()).clamp(0.0, 1.0);
    let sides = [
        (point.y - frame.y0, x),
        (frame.x1 - point.x, 1.0 + y),
        (frame.y1 - point.y, 3.0 - x),
        (point.x - frame.x0, 4.0 - y),
    ];
    let nearest = sides.into_iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
    (nearest.0 <= ON_EDGE).then_some(nearest.1)
}

fn point_on_rim(place: f64, frame: Rect) -> Point {
    let corners = [(frame.x0, frame.y0), (frame.x1, frame.y0), (frame.x1, frame.y1), (frame.x0, frame.y1)];
    let side = place.floor().rem_euclid(4.0) as usize;
    Point::from(corners[side]).lerp(corners[(side + 1) % 4].into(), place - place.floor())
}

fn along_rim(points: &[Point], start: f64, end: f64, frame: Rect, flip: bool) -> Polyline {
    let clockwise = (start - end).rem_euclid(4.0);
    let [one, other] = [clockwise, clockwise - 4.0].map(|way| {
        let (low, high) = (end.min(end + way), end.max(end + way));
        let mut corners: Vec<f64> = (low.ceil() as i32..=high.floor() as i32).map(f64::from).collect();
        if way < 0.0 {
            corners.reverse();
        }
        let rim = [end].into_iter().chain(corners).chain([start]).map(|place| point_on_rim(place, frame));
        Polyline::new(points.iter().copied().chain(rim).collect(), true)
    });
    // Where neither is clearly the lower, as for a line from top to bottom, the smaller one is meant.
    let rank = |shape: &Polyline| (centroid_y(shape), shape.to_curves().area().abs());
    let ((y_one, area_one), (y_other, area_other)) = (rank(&one), rank(&other));
    let is_bay = start.floor() == end.floor();
    let first = if is_bay || (y_one - y_other).abs() < 1.0 { area_one < area_other } else { y_one > y_other };
    if first != flip { one } else { other }
}

fn centroid_y(shape: &Polyline) -> f64 {
    let (moment, area) = shape.segments().fold((0.0, 0.0), |(moment, area), (a, b)| {
        let cross = a.to_vec2().cross(b.to_vec2());
        (moment + cross * (a.y + b.y), area + cross)
    });
    if area == 0.0 { shape.points[0].y } else { moment / (3.0 * area) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn area(data: &str, flip: bool) -> f64 {
        let shapes = close(&BezPath::from_svg(data).unwrap(), Rect::new(0.0, 0.0, 200.0, 100.0), flip);
        shapes[0].to_curves().area().abs().round()
    }

    #[test]
    fn a_line_from_wall_to_wall_takes_its_lower_side_whichever_way_it_runs() {
        assert_eq!(area("M0 20 L200 40", false), 14000.0);
        assert_eq!(area("M200 40 L0 20", false), 14000.0);
        assert_eq!(area("M0 20 L200 40", true), 6000.0);
    }

    #[test]
    fn corners_and_bays_are_closed_along_the_edge() {
        assert_eq!(area("M0 40 H50 V100", false), 3000.0);
        assert_eq!(area("M50 100 V80 H100 V100", false), 1000.0);
        assert_eq!(area("M0 10 H30 V40 H0", false), 900.0);
    }

    #[test]
    fn a_line_that_stops_short_of_the_edges_is_continued_to_them() {
        assert_eq!(area("M4 20 H200", false), 16000.0);
        assert_eq!(area("M175 20 H30", false), 16000.0);
        assert_eq!(area("M-30 20 H190", true), 4000.0);
        assert_eq!(area("M10 40 H50 V97.5", false), 3000.0);
        assert_eq!(area("M60 97.5 H100", false), 100.0);
    }

    #[test]
    fn a_line_in_the_open_is_closed_straight() {
        assert_eq!(area("M50 20 H100 V60", false), 1000.0);
        assert_eq!(area("M90 20 H5 V80 H195 V20 H110", false), 11400.0);
    }
}
