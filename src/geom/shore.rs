//! Closes a drawn line into a shape, along the frame's edge where the line ends on it.

use kurbo::{BezPath, Point, Rect, Shape};

use super::polyline::Polyline;

/// An end this close to an edge, or past it, lies on it.
const SNAP: f64 = 2.0;

/// Closes each open piece of `curves`. One with both ends on the edge of `frame` takes the part of the frame
/// below it (above it with `flip`); any other is closed by a straight line.
pub fn close(curves: &BezPath, frame: Rect, flip: bool) -> Vec<Polyline> {
    let closed = |line: Polyline| {
        let ends = [line.points[0], line.points[line.points.len() - 1]].map(|end| place_on_rim(end, frame));
        match ends {
            [Some(start), Some(end)] if !line.closed => along_rim(&line, start, end, frame, flip),
            _ => Polyline::new(line.points, true),
        }
    };
    Polyline::flatten(curves).into_iter().map(closed).collect()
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
    (nearest.0 <= SNAP).then_some(nearest.1)
}

fn point_on_rim(place: f64, frame: Rect) -> Point {
    let corners = [(frame.x0, frame.y0), (frame.x1, frame.y0), (frame.x1, frame.y1), (frame.x0, frame.y1)];
    let side = place.floor().rem_euclid(4.0) as usize;
    Point::from(corners[side]).lerp(corners[(side + 1) % 4].into(), place - place.floor())
}

fn along_rim(line: &Polyline, start: f64, end: f64, frame: Rect, flip: bool) -> Polyline {
    let clockwise = (start - end).rem_euclid(4.0);
    let [one, other] = [clockwise, clockwise - 4.0].map(|way| {
        let (low, high) = (end.min(end + way), end.max(end + way));
        let mut corners: Vec<f64> = (low.ceil() as i32..=high.floor() as i32).map(f64::from).collect();
        if way < 0.0 {
            corners.reverse();
        }
        let rim = [end].into_iter().chain(corners).chain([start]).map(|place| point_on_rim(place, frame));
        Polyline::new(line.points.iter().copied().chain(rim).collect(), true)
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
    fn a_line_in_the_open_is_closed_straight() {
        assert_eq!(area("M50 20 H100 V60", false), 1000.0);
    }
}
