//! A swell travels, and its water only rises and falls. So does that at the foot of a breaker, whose crest alone goes
//! along with it. Water that slid along with its outline would plough into the pool ahead once it was let go.

use glam::Vec2;

use super::outline::Outline;
use super::survey::Pool;
use crate::geom::ease::{smoothstep, smoothstep_between};

/// The fraction of the outline's height above the pool that is its foot.
const FOOT: f32 = 0.35;
/// It turns from a swell into a breaker as its steepest face goes from one of these to the other: each is the cosine
/// between the face's normal and down.
const STEEP: [f32; 2] = [-0.65, -0.1];
/// A face is measured over this many vertices either way, so that a shaky line is no steeper.
const FACE: usize = 5;
/// The fraction of its outline's sliding that the crest of a swell shares.
const DRIFT: f32 = 0.3;

/// Takes the sliding out of the velocities of `outline`. Returns how far it is a breaker, from 0 to 1.
pub fn calm(outline: &mut Outline, pool: Pool) -> f32 {
    let foot = FOOT * (pool.level - outline.bounds()[0].y).max(1.0);
    let raised = |at: Vec2| smoothstep(-Pool::depth(Some(pool), at).max(-foot) / foot);
    let steep = |index: usize| {
        let facing = -outline.chord(index, FACE).normalize_or(Vec2::X).x;
        raised(outline.at(index)) * smoothstep_between(STEEP[0], STEEP[1], facing)
    };
    let steepness = (0..outline.len()).map(steep).fold(0.0, f32::max);
    for index in 0..outline.len() {
        let (outward, vertex) = (outline.outward(index), &mut outline.0[index]);
        let across = if vertex.is_hidden(Some(pool)) { Vec2::ZERO } else { outward * outward.dot(vertex.velocity) };
        vertex.velocity = across.lerp(vertex.velocity, raised(vertex.at) * (DRIFT + (1.0 - DRIFT) * steepness));
    }
    steepness
}
