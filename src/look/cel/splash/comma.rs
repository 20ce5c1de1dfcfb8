//! A round head that tapers along a curved spine: a drop, a finger, or half a strand of lace.

use std::f64::consts::PI;

use kurbo::{Circle, Point, Vec2};

use crate::geom::polyline::Polyline;
use crate::look::cel::brush::{self, Polygon};
use crate::look::tuning::{Lerp, Smoothstep, settings};

settings! {
    COMMA: CommaSettings {
        /// The length of the head's taper in its radii, for a tail and for any other strand.
        taper: [f64; 2] = [4.8, 2.4],
        /// Past the taper a strand keeps this much of the head's radius, which thins evenly to the waist.
        neck: f64 = 0.27,
        /// The taper goes as (1 − t)^p (1 + pt). By its length in radii, p runs from a circle's to a hollow-sided tail's.
        long: Smoothstep = Smoothstep(0.6, 4.5),
        power: Lerp = Lerp(0.5, 2.1),
        side_points: usize = 14,
        head_points: u32 = 10,
    }
}

#[derive(Clone)]
pub struct Comma {
    /// From the middle of the head.
    pub spine: Vec<Point>,
    pub radius: f64,
    /// The radius at the far end.
    pub waist: f64,
    pub is_tail: bool,
}

impl Comma {
    pub fn head(&self) -> Circle {
        Circle::new(self.spine[0], self.radius)
    }

    /// It starts at the tip, and runs clockwise.
    pub fn polygon(&self) -> Polygon {
        let (head, line) = (self.spine[0], Polyline::new(self.spine.clone(), false));
        let (flown, count) = (line.length(), COMMA.side_points.max(self.spine.len()));
        // However short it is, it ends outside its head.
        let length = flown.hypot(self.radius);
        let even = match flown > 1e-3 * self.radius {
            true => line.resampled(count).into_iter().map(|at| head + (at - head) * (length / flown)).collect(),
            false => Polyline::new(vec![head, head + Vec2::new(0.0, -length)], false).resampled(count),
        };
        let last = (even.len() - 1) as f64;
        // Closer together at the ends, where it curves most.
        let places = Vec::from_iter((0..even.len()).map(|index| 0.5 - 0.5 * libm::cos(PI * index as f64 / last)));
        let point = |&t: &f64| {
            let below = ((t * last) as usize).min(even.len() - 2);
            even[below].lerp(even[below + 1], t * last - below as f64)
        };
        let spine: Vec<Point> = places.iter().map(point).collect();

        let taper = (COMMA.taper[usize::from(!self.is_tail)] * self.radius).min(length).max(f64::EPSILON);
        let long = COMMA.long.at(taper / self.radius.max(f64::EPSILON));
        let (power, neck) = (COMMA.power.at(long), COMMA.neck * long);
        let half_width = |t: f64| {
            let u = (t * length / taper).min(1.0);
            let bulb = libm::pow(1.0 - u, power) * libm::pow(1.0 + u * power.max(1.0), power.min(1.0));
            Lerp(self.waist, self.radius).at(Lerp(bulb, 1.0 - t * t * (2.0 - t)).at(neck))
        };
        brush::comma(&spine, places.into_iter().map(half_width), COMMA.head_points)
    }
}
