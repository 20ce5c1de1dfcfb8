//! A stroke that lies on liquid or gas. It goes where that goes, but stays one smooth line.

use kurbo::{Point, Vec2};

use crate::geom::polyline::Polyline;
use crate::geom::random::mix;
use crate::look::painted::{Dab, PaintedStroke};
use crate::look::tuning::{Smoothstep, mark_scale, settings};
use crate::scene::Scene;
use crate::scene::notes::paint::Paint;

settings! {
    /// Lengths are in pixels at 1080p.
    RIDING: RidingSettings {
        /// The distance between dabs, unless that is more than this many radii, or there would be too many.
        spacing: f64 = 8.0,
        max_spacing: f64 = 0.5,
        most_dabs: f64 = 600.0,
        /// The deviation of the Gaussian over which their motion is evened out.
        smoothing: f64 = 34.0,
        /// A dab's hold, by how far those round it have strayed from that, and by how many times it has been stretched.
        whole: Smoothstep = Smoothstep(90.0, 35.0),
        unstretched: Smoothstep = Smoothstep(5.0, 2.5),
    }
}

/// For each of some points, how far it has moved, and from 1 to 0, how far it lasts.
pub type Carry<'a> = &'a dyn Fn(&[Point]) -> Vec<(Vec2, f64)>;

/// Each line of `paint`, where it has been carried to.
pub fn carried(paint: &Paint, scene: &Scene, carry: Carry, weight: f64) -> Vec<PaintedStroke> {
    let (lines, material) = (paint.lines(), paint.correction.material.as_ref());
    let stroke = |line: &Polyline, dabs: Vec<(Point, Dab)>, index: u64| PaintedStroke {
        kind: paint.kind,
        rub_out: paint.rub_out,
        material: material.and_then(|name| scene.material_index(name)).map(|index| index as u8),
        radius: paint.radius,
        size: paint.size,
        amount: paint.amount,
        weight,
        key: mix(paint.seed.into(), index),
        length: line.length(),
        dabs: dabs.into_iter().map(|(_, dab)| dab).collect(),
    };
    let each = lines.iter().zip(dabs(&lines, paint.radius, scene, carry)).zip(0..);
    each.map(|((line, dabs), index)| stroke(line, dabs, index)).collect()
}

/// For each of `lines`, points evenly along it, each with where it has got to.
pub fn dabs(lines: &[Polyline], radius: f64, scene: &Scene, carry: Carry) -> Vec<Vec<(Point, Dab)>> {
    let (scale, whole) = (mark_scale(&scene.canvas), lines.iter().map(Polyline::length).sum::<f64>());
    let spacing = (RIDING.spacing * scale).min(RIDING.max_spacing * radius).max(whole / RIDING.most_dabs);
    let drawn = Vec::from_iter(lines.iter().map(|line| line.resampled(2 + (line.length() / spacing) as usize)));
    let mut moves = carry(&drawn.concat()).into_iter();
    let dabs = |(line, points): (&Polyline, Vec<Point>)| {
        let moves = Vec::from_iter(moves.by_ref().take(points.len()));
        let evened = evened(&moves, line.length() / (points.len() - 1) as f64, scale);
        points.into_iter().zip(evened).map(|(at, (by, hold))| (at, Dab { at: at + by, hold })).collect()
    };
    lines.iter().zip(drawn).map(dabs).collect()
}

/// Each of `moves`, which are `spacing` apart, on the straight line that best fits those round it (Cleveland 1979).
/// Unlike a mean, that leaves a stroke which only turns or stretches as it is, right to its ends.
fn evened(moves: &[(Vec2, f64)], spacing: f64, scale: f64) -> Vec<(Vec2, f64)> {
    let sigma = RIDING.smoothing * scale;
    let reach = (3.0 * sigma / spacing.max(f64::EPSILON)).min(moves.len() as f64) as usize;
    let fitted = |index: usize| {
        let near = (index.saturating_sub(reach)..moves.len().min(index + reach + 1)).map(|other| {
            let (x, (by, hold)) = ((other as f64 - index as f64) * spacing, moves[other]);
            (x, by, hold * libm::exp(-0.5 * (x / sigma).powi(2)))
        });
        let near = Vec::from_iter(near);
        let total = near.iter().map(|&(.., weight)| weight).sum::<f64>().max(f64::EPSILON);
        let mean =
            |of: &dyn Fn(f64, Vec2) -> Vec2| near.iter().map(|&(x, by, it)| of(x, by) * it).sum::<Vec2>() / total;
        let (Vec2 { x: middle, y: square }, by) = (mean(&|x, _| Vec2::new(x, x * x)), mean(&|_, by| by));
        // A dot has no length to turn by.
        let slope = mean(&|x, by| by * (x - middle)) / (square - middle * middle + (RIDING.spacing * scale).powi(2));
        let fit = |x: f64| by + slope * (x - middle);
        let strayed = mean(&|x, by| Vec2::new((by - fit(x)).hypot2(), 0.0)).x.sqrt();
        (fit(0.0), moves[index].1 * RIDING.whole.at(strayed / scale) * RIDING.unstretched.at(slope.length()))
    };
    (0..moves.len()).map(fitted).collect()
}
