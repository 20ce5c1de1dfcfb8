//! Works out where strands pass over each other.

use glam::Vec2;

use super::guide::{Course, Guide};
use crate::geom::sites::extent;

/// A strand is lifted while its edge is within this share of the two half-widths from the other's.
const MARGIN: f32 = 0.5;

/// A point of a strand that later ones may pass over.
#[derive(Clone, Copy)]
struct Mark {
    at: Vec2,
    tangent: Vec2,
    bore: f32,
    trip: f32,
    guide: usize,
    layer: u8,
}

/// Sets the layers of `guides`, which are in order from the lowest up. A stroke passes over its own earlier parts.
pub fn stack(guides: &mut [Guide]) {
    let mut all: Vec<Mark> = Vec::new();
    for (index, guide) in guides.iter_mut().enumerate().filter(|(_, guide)| !guide.collide && guide.pull > 0.0) {
        let (course, track) = (&guide.course, &guide.course.track);
        let every = ((0.5 * course.radius * track.end() / track.length) as usize).max(track.points.len() / 400).max(1);
        let (mut marks, mut travelled) = (near(&all, course), 0.0);
        let earlier = marks.len();
        for start in (0..track.points.len()).step_by(every) {
            let station = course.stations[start];
            let (at, tangent, bore) = (track.points[start], track.tangents[start], station.bore.max(station.radius));
            let is_under = |mark: &&Mark| {
                let (apart, near) = (mark.at.distance(at), (1.0 + MARGIN) * (bore + mark.bore));
                let behind = travelled - mark.trip;
                let behind = if track.closed && !guide.feed { behind.min(track.length - behind) } else { behind };
                // Its own wake is not in its way, unless the line has doubled back on it.
                let doubled_back = mark.tangent.dot(tangent) < -0.3 && apart < bore + mark.bore;
                apart < near && (mark.guide != index || behind > 2.5 * near || doubled_back)
            };
            let layer = marks.iter().filter(is_under).map(|mark| mark.layer.saturating_add(1)).max().unwrap_or(0);
            let end = (start + every).min(track.points.len());
            guide.layers[start..end].fill(layer);
            marks.push(Mark { at, tangent, bore, trip: travelled, guide: index, layer });
            travelled += track.strides[start..end.min(track.strides.len())].iter().sum::<f32>();
        }
        all.extend_from_slice(&marks[earlier..]);
        // One crossing is one layer, or the strand would be drawn in slices.
        for crossing in guide.layers.chunk_by_mut(|a, b| (*a > 0) == (*b > 0)) {
            crossing.fill(crossing.iter().copied().max().unwrap_or(0).min(7));
        }
    }
}

/// The marks that some part of `course` may pass over.
fn near(marks: &[Mark], course: &Course) -> Vec<Mark> {
    let widest = course.stations.iter().map(|station| station.bore.max(station.radius)).fold(0.0, f32::max);
    let (low, high) = extent(course.track.points.iter().copied());
    let is_near =
        |mark: &Mark| (low - mark.at).max(mark.at - high).max_element() <= (1.0 + MARGIN) * (widest + mark.bore);
    marks.iter().copied().filter(is_near).collect()
}
