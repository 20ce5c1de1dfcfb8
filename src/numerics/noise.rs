//! Seeded eddies.

use glam::Vec2;

use crate::geom::ease::smoothstep;
use crate::geom::random;

/// A flow of about unit speed in eddies of unit size, with no divergence: the curl of value noise (Bridson, Hourihan
/// and Nordenstam 2007).
pub fn curl(key: u64, at: Vec2) -> Vec2 {
    let (corner, t) = (at.floor().as_ivec2(), at - at.floor());
    let value = |x: i32, y: i32| random::signed(random::mix(key, (corner.x + x) as u64), (corner.y + y) as u64);
    let [a, b, c, d] = [value(0, 0), value(1, 0), value(0, 1), value(1, 1)];
    let (eased, slope) = (t.map(smoothstep), 6.0 * t * (1.0 - t));
    let twist = a - b - c + d;
    (Vec2::new(b - a + twist * eased.y, c - a + twist * eased.x) * slope).perp()
}
