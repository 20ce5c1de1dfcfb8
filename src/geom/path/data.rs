//! Reads SVG path data, all of it or none.

use kurbo::BezPath;
use svgtypes::{PathParser, PathSegment};

use super::MAX_POINTS;

/// The larger an arc, the more curves it is cut into, without end.
const MAX_NUMBER: f64 = 1e9;
const ALLOWED: &str = "a path is SVG path data, such as \"M0 880 L1920 880\"";

pub fn read(data: &str) -> Result<BezPath, String> {
    let unreadable = |cause: &dyn std::fmt::Display| format!("the path can't be read ({cause}); {ALLOWED}");
    // kurbo stops without a word at what it doesn't expect, so a stricter parser goes first.
    for (index, segment) in PathParser::from(data).enumerate() {
        if index == MAX_POINTS {
            return Err(format!("the path has over {MAX_POINTS} nodes and handles, which is the limit; simplify it"));
        }
        check_segment(segment.map_err(|cause| unreadable(&cause))?)?;
    }
    // One thing that it doesn't expect is a plus sign where a command repeats.
    match BezPath::from_svg(&data.replace("e+", "e").replace("E+", "e").replace('+', " ")) {
        Ok(curves) if curves.segments().next().is_some() => Ok(curves),
        Ok(_) => Err(format!("the path draws nothing; {ALLOWED}")),
        Err(cause) => Err(unreadable(&cause)),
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
    fn an_arc_that_would_fill_the_memory_is_refused() {
        for data in ["M0 0 A1e90 1e90 0 1 1 9 9", "M1e90 0 A1 1 0 1 1 9 9"] {
            assert!(read(data).unwrap_err().contains("1e90 is too large"), "{data}");
        }
    }
}
