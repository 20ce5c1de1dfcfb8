//! Works out where strands pass over each other.

use glam::Vec2;

use super::guide::{Guide, StrokeProfile};
use crate::geom::sites::extent;

/// A strand is lifted while its edge is within this fraction of the two half-widths from the other's.
const MARGIN: f32 = 0.5;
/// A strand is sampled every so many half-widths, but no more often than this in all.
const SAMPLE_SPACING: f32 = 0.5;
const MAX_SAMPLES: usize = 400;
/// A strand passes over its own part if that is this many clearances further back along it, or runs against it with
/// a cosine under this.
const WAKE_LENGTH: f32 = 2.5;
const DOUBLED_BACK: f32 = -0.3;
const TOP_LAYER: u8 = 7;

/// A point of a strand that later ones may pass over.
#[derive(Clone, Copy)]
struct StrandSample {
    at: Vec2,
    tangent: Vec2,
    flow_radius: f32,
    trip: f32,
    guide: usize,
    layer: u8,
}

/// Sets the layers of `guides`, which are in order from the lowest up. A stroke passes over its own earlier parts.
pub fn stack(guides: &mut [Guide]) {
    let mut all: Vec<StrandSample> = Vec::new();
    for (index, guide) in guides.iter_mut().enumerate().filter(|(_, guide)| !guide.collide && guide.pull > 0.0) {
        let (profile, centreline) = (&guide.profile, &guide.profile.centreline);
        let every = ((SAMPLE_SPACING * profile.radius * centreline.end() / centreline.length) as usize)
            .max(centreline.points.len() / MAX_SAMPLES)
            .max(1);
        let (mut samples, mut travelled) = (near(&all, profile), 0.0);
        let earlier = samples.len();
        for start in (0..centreline.points.len()).step_by(every) {
            let section = profile.sections[start];
            let (at, tangent, flow_radius) =
                (centreline.points[start], centreline.tangents[start], section.flow_radius.max(section.radius));
            let is_under = |sample: &&StrandSample| {
                let (apart, clearance) = (sample.at.distance(at), (1.0 + MARGIN) * (flow_radius + sample.flow_radius));
                let behind = travelled - sample.trip;
                let behind =
                    if centreline.closed && !guide.feed { behind.min(centreline.length - behind) } else { behind };
                // Its own wake is not in its way, unless the line has doubled back on it.
                let doubled_back =
                    sample.tangent.dot(tangent) < DOUBLED_BACK && apart < flow_radius + sample.flow_radius;
                apart < clearance && (sample.guide != index || behind > WAKE_LENGTH * clearance || doubled_back)
            };
            let layer = samples.iter().filter(is_under).map(|sample| sample.layer.saturating_add(1)).max().unwrap_or(0);
            let end = (start + every).min(centreline.points.len());
            guide.layers[start..end].fill(layer);
            samples.push(StrandSample { at, tangent, flow_radius, trip: travelled, guide: index, layer });
            travelled += centreline.strides[start..end.min(centreline.strides.len())].iter().sum::<f32>();
        }
        all.extend_from_slice(&samples[earlier..]);
        // One crossing is one layer, or the strand would be drawn in slices.
        for crossing in guide.layers.chunk_by_mut(|a, b| (*a > 0) == (*b > 0)) {
            crossing.fill(crossing.iter().copied().max().unwrap_or(0).min(TOP_LAYER));
        }
    }
}

/// The samples that some part of `profile` may pass over.
fn near(samples: &[StrandSample], profile: &StrokeProfile) -> Vec<StrandSample> {
    let widest = profile.sections.iter().map(|section| section.flow_radius.max(section.radius)).fold(0.0, f32::max);
    let (low, high) = extent(profile.centreline.points.iter().copied());
    let is_near = |sample: &StrandSample| {
        (low - sample.at).max(sample.at - high).max_element() <= (1.0 + MARGIN) * (widest + sample.flow_radius)
    };
    samples.iter().copied().filter(is_near).collect()
}
