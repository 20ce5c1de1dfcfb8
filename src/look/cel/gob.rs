//! A small flying island is drawn as a teardrop. It eases into that shape as it draws away from other liquid.

use kurbo::{Point, Rect, Vec2};

use super::brush::Teardrop;
use super::dials::Dials;
use super::flow::FlowField;
use super::silhouette::mean;
use crate::geom::{contour, fit::direction, polyline::Polyline};
use crate::look::cluster::Density;
use crate::look::outline::LiquidOutline;
use crate::look::tuning::{Lerp, Smoothstep, settings};

settings! {
    /// A gob is a small flying island, drawn as a teardrop. Its size is the square root of its area.
    GOB: GobSettings {
        /// How much an island becomes a teardrop, by its size and by the length of its outline.
        small: Smoothstep = Smoothstep(75.0, 50.0),
        compact: Smoothstep = Smoothstep(520.0, 340.0),
        /// It must also be either tiny, by size, or flying, by speed.
        tiny: Smoothstep = Smoothstep(40.0, 20.0),
        flying: Smoothstep = Smoothstep(100.0, 400.0),
        /// By the flow's coverage. A comma that is drawn in the place of faded liquid has its shape already.
        unfaded: Smoothstep = Smoothstep(0.02, 0.08),
        /// The tail's length past a circle's, in radii: the product of terms for speed, `stretch` and size.
        tail_speed: Smoothstep = Smoothstep(50.0, 1100.0),
        tail: Lerp = Lerp(1.5, 6.0),
        tail_size: Smoothstep = Smoothstep(10.0, 40.0),
        tail_scale: Lerp = Lerp(0.7, 1.15),
        /// A teardrop's area is about r² (`head_area` + `tail_area` × the tail's length in radii).
        head_area: f64 = 1.9,
        tail_area: f64 = 1.1,
        /// Large ones are drawn larger and small ones smaller, since a mix of sizes reads better.
        contrast_size: Smoothstep = Smoothstep(12.0, 45.0),
        contrast: Lerp = Lerp(0.9, 1.25),
        /// The head lies ahead of the island's centre by this fraction of the tail.
        lead: f64 = 0.4,
        /// The tip bends by `bend` × g t², where t is the time that it takes to fly its tail's length.
        bend: f64 = 1.5,
        min_speed: f64 = 300.0,
        /// As a fraction of the tail.
        max_bend: f64 = 0.3,
        /// By size: only a large one has a bent, hollow-sided tail.
        pinch: Smoothstep = Smoothstep(14.0, 28.0),
    }
}

settings! {
    /// An island is wholly its own contour at the instant when it joins or parts, so that nothing jumps then.
    APART: ApartSettings {
        /// By the gap to other liquid, and by the area of that.
        gap: Smoothstep = Smoothstep(2.0, 34.0),
        other_area: Smoothstep = Smoothstep(40.0, 300.0),
        /// By the density this many deviations of the blur beyond it: a thread that is nearly drawn still holds it.
        beyond: f64 = 3.0,
        thread: Smoothstep = Smoothstep(0.33, 0.1),
        /// By its clearance from solids, in steps of the density's lattice.
        clear: Smoothstep = Smoothstep(1.0, 3.0),
        /// By the width of its narrowest neck, and by the length of the outline beyond that.
        neck: Smoothstep = Smoothstep(2.0, 11.0),
        lobe: Smoothstep = Smoothstep(25.0, 70.0),
    }
}

/// For each outline: 0 if it is about to join something or to part in two, or just has; 1 if it is far from either.
pub fn apartness(outlines: &[LiquidOutline], density: &Density, dials: &Dials) -> Vec<f64> {
    let (unit, walls) = (dials.unit, &density.walls);
    let lines: Vec<Vec<Point>> = outlines.iter().map(LiquidOutline::points).collect();
    let boxes: Vec<Rect> = lines.iter().map(|line| bounds(line)).collect();
    // Liquid further off than this may be in another cluster.
    let gap = APART.gap.times(unit.min(2.0 * dials.kernel().reach() / APART.gap.1));
    let apart = |index: usize| {
        let (own, near) = (&lines[index], boxes[index].inset(gap.1));
        if !(0.0..(GOB.small.0 * unit).powi(2)).contains(&outlines[index].area) {
            return 0.0;
        }
        let from = |other: usize| {
            let points = lines[other].iter().filter(|point| near.contains(**point));
            let gaps = points.flat_map(|point| own.iter().map(|own| own.distance_squared(*point)));
            let counts = APART.other_area.at(outlines[other].area.abs() / (unit * unit));
            Lerp(1.0, gap.at(gaps.fold(f64::MAX, f64::min).sqrt())).at(counts)
        };
        let others = (0..lines.len()).filter(|&other| other != index && boxes[other].overlaps(near));
        let clearance = own.iter().map(|&point| walls.clearance.at(point)).fold(f32::MAX, f32::min);
        let clear = APART.clear.at(f64::from(clearance) / walls.clearance.lattice.step);
        let (centre, out) = (mean(own), APART.beyond * dials.kernel().sigma);
        let threads = own.iter().map(|&point| density.field.at(point + direction(point - centre) * out));
        let loose = APART.thread.at(threads.fold(0.0, f32::max).into());
        others.map(from).fold(clear.min(loose).min(wholeness(own, unit)), f64::min)
    };
    (0..outlines.len()).map(apart).collect()
}

/// 0 for a closed line that is pinched between two lobes, and 1 for one with no neck.
fn wholeness(points: &[Point], unit: f64) -> f64 {
    let stride = Polyline::new(points.into(), true).length() / points.len() as f64;
    let pairs = (0..points.len()).flat_map(|one| (0..one).map(move |other| (one, other)));
    let whole = |(one, other): (usize, usize)| {
        let lobe = (one - other).min(points.len() - (one - other)) as f64 * stride;
        Lerp(1.0, APART.neck.at(points[one].distance(points[other]) / unit)).at(APART.lobe.at(lobe / unit))
    };
    let is_narrow =
        |&(one, other): &(usize, usize)| points[one].distance_squared(points[other]) < (APART.neck.1 * unit).powi(2);
    pairs.filter(is_narrow).map(whole).fold(1.0, f64::min)
}

pub fn bounds(points: &[Point]) -> Rect {
    points.iter().map(|&point| Rect::from_points(point, point)).reduce(|all, one| all.union(one)).unwrap_or_default()
}

/// Gives a small flying island a heavy head and a thin tail that trails along its arc.
pub fn round(line: &mut Polyline, apart: f64, flow: &FlowField, dials: &Dials) {
    if apart == 0.0 {
        return;
    }
    let (area, centre) = (contour::area(&line.points).max(1.0), mean(&line.points));
    let samples = line.points.iter().map(|&point| flow.at(point));
    let (velocity, held) = samples.fold((Vec2::ZERO, 0.0), |(velocity, held), sample| {
        (velocity + sample.velocity / line.points.len() as f64, sample.carried.max(sample.gathered).max(held))
    });
    let (size, speed) = (area.sqrt() / dials.unit, dials.speed(velocity));
    let blend = GOB.small.at(size) * GOB.compact.at(line.length() / dials.unit) * (1.0 - held);
    let blend = blend
        * apart
        * GOB.unfaded.at(flow.at(centre).coverage)
        * Lerp(GOB.tiny.at(size), 1.0).at(GOB.flying.at(speed));
    if blend <= 0.0 || velocity == Vec2::ZERO {
        return;
    }
    let heading = direction(velocity);
    let tail_radii =
        1.0 + GOB.tail_speed.at(speed) * GOB.tail.at(dials.stretch) * GOB.tail_scale.at(GOB.tail_size.at(size));
    let true_radius = (area / (GOB.head_area + GOB.tail_area * tail_radii)).sqrt();
    let radius = true_radius * GOB.contrast.at(GOB.contrast_size.at(size));
    let tail = tail_radii * radius;
    let seconds = tail / velocity.length().max(GOB.min_speed * dials.unit);
    let (side, max_bend, pinch) = (heading.turn_90(), GOB.max_bend * tail, GOB.pinch.at(size));
    let bend = side * (dials.gravity.dot(side) * GOB.bend * seconds * seconds).clamp(-max_bend, max_bend);
    let head = centre + heading * GOB.lead * (tail - radius);
    let gob = Teardrop { head, radius, tail: -heading * tail, bend: bend * pinch, pinch };

    // Both lines start straight behind the middle. The hindmost point would leap from one corner to another.
    let ahead = |index: usize| direction(line.points[index] - centre).dot(heading);
    let last = (0..line.points.len()).min_by(|&one, &other| ahead(one).total_cmp(&ahead(other)));
    line.points.rotate_left(last.unwrap_or(0));
    let ideal = Polyline::new(gob.polygon(), true).resampled(line.points.len() + 1);
    line.points.iter_mut().zip(ideal).for_each(|(point, ideal)| *point = point.lerp(ideal, blend));
}
