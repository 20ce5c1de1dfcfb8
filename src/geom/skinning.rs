//! Moves a point with several bones at once.

use kurbo::{Affine, Point, Vec2};

use super::similar;

/// A bone's weight at a point. A point's weights add up to 1, and the largest comes first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Influence {
    pub bone: usize,
    pub weight: f64,
}

/// Linear blend skinning: the mean of where each bone would put the point. A bent joint loses girth.
pub fn linear(point: Point, influences: &[Influence], motions: &[Affine]) -> Point {
    let moves = influences.iter().map(|&Influence { bone, weight }| (motions[bone] * point - point) * weight);
    point + moves.sum::<Vec2>()
}

/// A bone's motion as a scaling about its head, then a unit dual quaternion. In the plane each half of that is a
/// complex number.
pub struct DualQuaternion {
    scaling: Affine,
    real: Vec2,
    dual: Vec2,
}

impl DualQuaternion {
    pub fn new(motion: Affine, head: Point) -> Self {
        let scaling = similar::about(head, 0.0, similar::scale(motion));
        let (sin, cos) = libm::sincos(0.5 * similar::radians(motion));
        let shift = (motion * scaling.inverse()).translation();
        Self { scaling, real: Vec2::new(cos, sin), dual: 0.5 * times(shift, Vec2::new(cos, -sin)) }
    }
}

/// Dual quaternion skinning (Kavan et al. 2008): the mean is itself a rigid motion, so a bent joint keeps its girth.
pub fn dual_quaternion(point: Point, influences: &[Influence], motions: &[DualQuaternion]) -> Point {
    let (mut scaled, mut real, mut dual) = (Vec2::ZERO, Vec2::ZERO, Vec2::ZERO);
    for &Influence { bone, weight } in influences {
        let motion = &motions[bone];
        // q and -q are one motion; the mean must go the short way round.
        let signed = weight.copysign(motion.real.dot(motions[influences[0].bone].real));
        scaled += (motion.scaling * point).to_vec2() * weight;
        (real, dual) = (real + motion.real * signed, dual + motion.dual * signed);
    }
    (times(real, times(real, scaled) + 2.0 * dual) / real.hypot2()).to_point()
}

fn times(a: Vec2, b: Vec2) -> Vec2 {
    Vec2::new(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x)
}

#[cfg(test)]
mod tests {
    use super::*;

    const HALVES: [Influence; 2] = [Influence { bone: 0, weight: 0.5 }, Influence { bone: 1, weight: 0.5 }];

    #[test]
    fn at_a_joint_linear_blending_shrinks_the_radius_by_the_cosine_and_dual_quaternions_keep_it() {
        let (joint, point) = (Point::new(70.0, 20.0), Point::new(70.0, 30.0));
        for degrees in [0.0, 30.0, 90.0, -120.0, 170.0_f64] {
            // The upper bone is turned too, so that the pair straddles the half turn.
            let upper = similar::about(Point::new(5.0, 8.0), 2.9, 1.0);
            let motions = [upper, upper * similar::about(joint, degrees.to_radians(), 1.0)];
            let shrunk = linear(point, &HALVES, &motions).distance(upper * joint);
            assert!((shrunk - 10.0 * (0.5 * degrees).to_radians().cos()).abs() < 1e-9, "{degrees}: {shrunk}");
            let kept = dual_quaternion(point, &HALVES, &motions.map(|motion| DualQuaternion::new(motion, joint)));
            assert!(kept.distance(upper * similar::about(joint, 0.5 * degrees.to_radians(), 1.0) * point) < 1e-9);
        }
    }

    #[test]
    fn a_point_of_one_bone_follows_it_exactly_even_when_it_is_scaled() {
        let motion = similar::about(Point::new(3.0, 4.0), 1.0, 2.5).then_translate(Vec2::new(9.0, -2.0));
        let (whole, point) = ([Influence { bone: 0, weight: 1.0 }], Point::new(-6.0, 11.0));
        let moved = dual_quaternion(point, &whole, &[DualQuaternion::new(motion, Point::new(1.0, 1.0))]);
        assert!(moved.distance(motion * point) < 1e-9);
    }
}
