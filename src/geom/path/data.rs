//! Reads SVG path data, all of it or none.

use kurbo::{Arc, BezPath, PathEl, Point, SvgArc, Vec2};
use svgtypes::{PathParser, PathSegment};

use super::MAX_POINTS;

/// The larger an arc, the more curves it is cut into, without end.
const MAX_NUMBER: f64 = 1e9;
/// In pixels.
const ARC_TOLERANCE: f64 = 0.1;
const ALLOWED: &str = "a path is SVG path data, such as \"M0 880 L1920 880\"";

pub fn read(data: &str) -> Result<BezPath, String> {
    let mut pen = Pen::default();
    for (index, segment) in PathParser::from(data).enumerate() {
        if index == MAX_POINTS {
            return Err(format!("the path has over {MAX_POINTS} nodes and handles, which is the limit; simplify it"));
        }
        let segment = segment.map_err(|cause| format!("the path can't be read ({cause}); {ALLOWED}"))?;
        check_segment(segment)?;
        pen.draw(segment);
    }
    if pen.curves.segments().next().is_none() {
        Err(format!("the path draws nothing; {ALLOWED}"))
    } else {
        Ok(pen.curves)
    }
}

/// Turns segments into curves. svgtypes can too, but it goes on from the rounded end of an arc's last curve rather than
/// from the point that was written, and an element's id is a hash of its points.
#[derive(Default)]
struct Pen {
    curves: BezPath,
    at: Point,
    start: Point,
    /// The last handle, if the last segment was a cubic, or a quadratic.
    cubic_handle: Option<Point>,
    quadratic_handle: Option<Point>,
}

impl Pen {
    fn draw(&mut self, segment: PathSegment) {
        let from = self.at;
        let point = |x: f64, y: f64| if segment.is_abs() { Point::new(x, y) } else { from + Vec2::new(x, y) };
        let [cubic, quadratic] = [self.cubic_handle.take(), self.quadratic_handle.take()]
            .map(|handle| handle.map_or(from, |handle| (2.0 * from.to_vec2() - handle.to_vec2()).to_point()));
        let is_closed = self.curves.elements().last() == Some(&PathEl::ClosePath);
        if is_closed && !matches!(segment, PathSegment::MoveTo { .. }) {
            self.curves.move_to(from);
        }
        let part = match segment {
            PathSegment::MoveTo { x, y, .. } => PathEl::MoveTo(point(x, y)),
            PathSegment::LineTo { x, y, .. } => PathEl::LineTo(point(x, y)),
            PathSegment::HorizontalLineTo { x, .. } => PathEl::LineTo((point(x, 0.0).x, from.y).into()),
            PathSegment::VerticalLineTo { y, .. } => PathEl::LineTo((from.x, point(0.0, y).y).into()),
            PathSegment::CurveTo { x1, y1, x2, y2, x, y, .. } => {
                PathEl::CurveTo(point(x1, y1), point(x2, y2), point(x, y))
            }
            PathSegment::SmoothCurveTo { x2, y2, x, y, .. } => PathEl::CurveTo(cubic, point(x2, y2), point(x, y)),
            PathSegment::Quadratic { x1, y1, x, y, .. } => PathEl::QuadTo(point(x1, y1), point(x, y)),
            PathSegment::SmoothQuadratic { x, y, .. } => PathEl::QuadTo(quadratic, point(x, y)),
            PathSegment::ClosePath { .. } => PathEl::ClosePath,
            PathSegment::EllipticalArc { rx, ry, x_axis_rotation, large_arc, sweep, x, y, .. } => {
                let (to, radii, x_rotation) = (point(x, y), Vec2::new(rx, ry), x_axis_rotation.to_radians());
                match Arc::from_svg_arc(&SvgArc { from, to, radii, x_rotation, large_arc, sweep }) {
                    Some(arc) => self.curves.extend(arc.append_iter(ARC_TOLERANCE)),
                    None => self.curves.line_to(to),
                }
                self.at = to;
                return;
            }
        };
        match part {
            PathEl::MoveTo(start) => self.start = start,
            PathEl::CurveTo(_, handle, _) => self.cubic_handle = Some(handle),
            PathEl::QuadTo(handle, _) => self.quadratic_handle = Some(handle),
            PathEl::LineTo(_) | PathEl::ClosePath => {}
        }
        self.at = part.end_point().unwrap_or(self.start);
        self.curves.push(part);
    }
}

/// For data that another parser will read.
pub fn check_arcs(data: &str) -> Result<(), String> {
    let has_arcs = data.contains(['A', 'a']);
    PathParser::from(data).take_while(|_| has_arcs).map_while(Result::ok).try_for_each(check_segment)
}

fn check_segment(segment: PathSegment) -> Result<(), String> {
    let ends_and_radii = match segment {
        PathSegment::EllipticalArc { x, y, rx, ry, .. } => [x, y, rx, ry],
        PathSegment::MoveTo { x, y, .. }
        | PathSegment::LineTo { x, y, .. }
        | PathSegment::CurveTo { x, y, .. }
        | PathSegment::SmoothCurveTo { x, y, .. }
        | PathSegment::Quadratic { x, y, .. }
        | PathSegment::SmoothQuadratic { x, y, .. } => [x, y, 0.0, 0.0],
        PathSegment::HorizontalLineTo { x: end, .. } | PathSegment::VerticalLineTo { y: end, .. } => [end; 4],
        PathSegment::ClosePath { .. } => [0.0; 4],
    };
    match ends_and_radii.iter().find(|number| number.abs() > MAX_NUMBER) {
        Some(number) => Err(format!("{number:e} is too large a number for a path; the limit is {MAX_NUMBER:e}")),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_part_of_a_path_is_dropped_in_silence() {
        assert_eq!(read("M+0 0 L1e+1+5 +20,+7").unwrap().to_svg(), "M0,0 L10,5 L20,7");
        for data in
            ["M0 0 L9 9; L5 5", "M0 0 L9 9 \u{2212}5 5", "M0 0 L9 9\u{a0}L5 5", "M0 0 L9 9,,5 5", "M0 0 L9 9 Z 5 5"]
        {
            assert!(read(data).unwrap_err().contains("can't be read"), "{data}");
        }
    }

    #[test]
    fn every_command_gives_the_points_that_another_parser_does() {
        let data = "M1,2 L30 4 5 6h7V8.5c1 2 3-4 5 6s1 2 3 4Q1 2 3 4t5 6A20 30 15 0 1 50 60a7.3 7.3 0 1 0 .1 9h3z l4 4 m1e1 .5 3 3";
        assert_eq!(read(data).unwrap(), BezPath::from_svg(data).unwrap());
        // SVG 1.1, 8.3.6: only a cubic's handle is reflected into a smooth cubic.
        assert_eq!(read("M0 0 Q5 5 9 0 S20 9 30 0").unwrap().to_svg(), "M0,0 Q5,5 9,0 C9,0 20,9 30,0");
    }

    #[test]
    fn an_arc_that_would_fill_the_memory_is_refused() {
        for data in ["M0 0 A1e90 1e90 0 1 1 9 9", "M1e90 0 A1 1 0 1 1 9 9"] {
            assert!(read(data).unwrap_err().contains("1e90 is too large"), "{data}");
        }
    }
}
