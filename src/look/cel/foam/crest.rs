//! The crests of waves, and the foam that they leave behind.

use crate::look::cel::dials::Dials;
use crate::look::cel::surface::{SurfaceEdge, SurfaceVertex};
use crate::look::tuning::{Smoothstep, settings};

settings! {
    /// The top of a wave that runs fast and has grown steep.
    CREST: CrestSettings {
        /// By its speed along the level.
        fast: Smoothstep = Smoothstep(220.0, 560.0),
        /// By how far the surface turns, from `reach` before to `reach` after.
        turning: Smoothstep = Smoothstep(0.22, 0.8),
        reach: f64 = 75.0,
        /// By the half-width of the liquid there, or at either end of that reach.
        thick: Smoothstep = Smoothstep(22.0, 50.0),
        /// By the age of the liquid.
        age: Smoothstep = Smoothstep(0.1, 0.45),
        /// It leaves foam this far behind it, where the liquid moves along the surface at these speeds.
        trail: f64 = 620.0,
        trailing: Smoothstep = Smoothstep(-100.0, 200.0),
    }
}

/// From 0 to 1, how far a vertex is on one.
pub fn crest(edge: &SurfaceEdge, index: usize, dials: &Dials) -> f64 {
    let (vertex, unit) = (&edge.vertices[index], dials.unit);
    let fast = CREST.fast.at(vertex.flow.velocity.cross(dials.up()).abs() / unit);
    if fast == 0.0 {
        return 0.0;
    }
    let [before, after] = beside(edge, index, CREST.reach * unit);
    fast * CREST.turning.at(turn(edge, index, CREST.reach * unit))
        * CREST.thick.at(vertex.half_width.max(before.half_width).max(after.half_width) / unit)
        * CREST.age.at(vertex.flow.age)
        * (1.0 - vertex.flow.thrown)
}

/// The strength of each crest, carried back along the edge against its motion, and dying away.
pub fn trailed(edge: &SurfaceEdge, crests: &[f64], unit: f64) -> Vec<f64> {
    let (count, loss) = (crests.len(), edge.stride / (CREST.trail * unit));
    let mut trails = crests.to_vec();
    for way in [1.0, -1.0] {
        let mut trail = 0.0_f64;
        for step in 0..count * if edge.closed { 2 } else { 1 } {
            let index = if way > 0.0 { step % count } else { count - 1 - step % count };
            let vertex = &edge.vertices[index];
            let against = CREST.trailing.at(-way * vertex.flow.velocity.dot(vertex.tangent()) / unit);
            trail = (trail - loss).max(crests[index] * against);
            trails[index] = trails[index].max(trail);
        }
    }
    trails
}

/// The vertices `reach` before and after `index`, or the ends.
pub fn beside(edge: &SurfaceEdge, index: usize, reach: f64) -> [&SurfaceVertex; 2] {
    let steps = (reach / edge.stride).round() as isize;
    [(-steps, 0), (steps, edge.vertices.len() - 1)].map(|(by, end)| &edge.vertices[edge.step(index, by).unwrap_or(end)])
}

/// How far the surface turns between those two: 2 round a hairpin, and negative in a hollow.
pub fn turn(edge: &SurfaceEdge, index: usize, reach: f64) -> f64 {
    let [before, after] = beside(edge, index, reach);
    (after.normal - before.normal).dot(edge.vertices[index].tangent())
}
