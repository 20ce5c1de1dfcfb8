//! A stroke that feeds itself makes the liquid that its start lacks.

use glam::Vec2;
use rayon::prelude::*;

use crate::directing::{Response, flow_velocity};
use crate::liquid::SolveError;
use crate::liquid::collide::Collider;
use crate::liquid::emit;
use crate::liquid::particles::{Motion, ParticleState, Particles, Tag};
use crate::liquid::sort::GRAIN;
use crate::stage::Stage;
use crate::stage::guide::{Guide, Section, StrokeProfile};
use crate::stage::space::Space;

/// A site is taken if a particle is this near, in spacings, or if more than a surface's worth are within the next.
const TOO_NEAR: f32 = 0.6;
const NEIGHBOURHOOD: f32 = 1.5;
const SURFACE_NEIGHBOURS: usize = 4;
/// Where a stroke leaves a solid at a slant, its lanes start up to this many half-widths before or after its middle.
const SLANT: f32 = 4.0;
/// The most spacings that are searched each way for that.
const LONGEST_SEARCH: f32 = 128.0;

/// The stroke from its inlet on.
struct Mouth<'a> {
    profile: &'a StrokeProfile,
    section: Section,
}

impl Mouth<'_> {
    /// The place that is `along` from the inlet, and the point that is `across` from there. Before the centreline's
    /// start, the line goes straight on.
    fn locate(&self, along: f32, across: f32) -> (f32, Vec2) {
        let trip = self.section.trip + along / self.section.speed_factor;
        let place = self.profile.place_after(trip);
        let (centre, tangent) = self.profile.centreline.frame(place);
        (place, centre + tangent.perp() * across + tangent * (trip.min(0.0) * self.section.speed_factor))
    }

    /// How far along the lane at `across` comes out of a solid, in whole spacings so that rows stay rows.
    fn lane_start(&self, across: f32, spacing: f32, is_open: impl Fn(Vec2) -> bool) -> f32 {
        let mut steps = 1..=(SLANT * self.section.flow_radius / spacing).min(LONGEST_SEARCH) as i32;
        let is_open = |steps: i32| is_open(self.locate(steps as f32 * spacing, across).1);
        let found = match is_open(0) {
            true => steps.find(|&back| !is_open(-back)).map(|back| 1 - back),
            false => steps.find(|&on| is_open(on)),
        };
        found.unwrap_or(0) as f32 * spacing
    }
}

/// Adds a row across the inlet for each particle spacing that the flow has run in the sub-step.
pub fn rows(
    particles: &mut Particles,
    guide: &Guide,
    holder: u16,
    stage: &Stage,
    collider: &Collider,
    space: &Space,
) -> Result<(), SolveError> {
    let (profile, spacing, maker) = (&*guide.profile, space.spacing, particles.enrol(guide.key));
    let inlet = guide.inlet(&stage.obstacles, space);
    let first = inlet.unwrap_or(0.0);
    if first > guide.drawn || first >= profile.centreline.end() {
        return Ok(());
    }
    let ((start, heading), mouth) =
        (profile.centreline.frame(first), Mouth { profile, section: profile.section(first) });
    let run = guide.speed * mouth.section.speed_factor * stage.dt;
    let owed = particles.maker(maker).owed as f32 + run / spacing;
    particles.maker(maker).owed = f64::from(owed.fract());
    let abreast = (2.0 * mouth.section.flow_radius / spacing).round().max(1.0);
    emit::make_room(particles, f64::from(owed * abreast))?;
    let lane = |column: u32| {
        let across = (column as f32 - 0.5 * (abreast - 1.0)) * spacing;
        let start = |_| mouth.lane_start(across, spacing, |at| stage.obstacles.is_open(at, space));
        (inlet.map_or(0.0, start), across)
    };
    let lanes: Vec<(f32, f32)> = (0..abreast as u32).map(lane).collect();

    // In order across the mouth, so that a site's neighbours are one short run.
    let depth = |at: Vec2| (at - start).dot(heading.perp());
    let stagger = lanes.iter().map(|lane| lane.0.abs()).fold(0.0, f32::max);
    let reach = mouth.section.flow_radius + stagger + run + guide.motion_at(first).length() * stage.dt + 2.0 * spacing;
    let all = particles.motions.par_iter().zip(&particles.tags).with_min_len(4 * GRAIN);
    let is_in_way = |(motion, tag): &(&Motion, &Tag)| {
        let passes_over = tag.state.is_ghost() && (tag.holder != holder || guide.layer_at(first) == 0);
        let passes_under = guide.layer_at(first) > 0 && matches!(tag.state, ParticleState::Strand { layer: 0, .. });
        motion.position.distance_squared(start) < reach * reach
            && !passes_over
            && !passes_under
            && tag.state != ParticleState::Gone
    };
    let mut near: Vec<Vec2> = all.filter(is_in_way).map(|(motion, _)| motion.position).collect();
    near.sort_by(|a, b| depth(*a).total_cmp(&depth(*b)));
    let is_taken = |site: Vec2| {
        let [first, last] = [-NEIGHBOURHOOD, NEIGHBOURHOOD]
            .map(|way| near.partition_point(|&at| depth(at) < depth(site) + way * spacing));
        let apart = near[first..last].iter().map(|at| at.distance(site) / spacing);
        apart.clone().any(|apart| apart < TOO_NEAR)
            || apart.filter(|&apart| apart < NEIGHBOURHOOD).count() > SURFACE_NEIGHBOURS
    };

    for row in (0..owed as u32).rev() {
        let travelled = (owed.fract() + row as f32) * spacing;
        for &(along, across) in &lanes {
            let (place, site) = mouth.locate(along + travelled, across);
            let (flow, moved) = (flow_velocity(guide, place, Response::FULL), guide.motion_at(place) * stage.dt);
            let state = ParticleState::Strand {
                t: place / profile.centreline.end(),
                flow,
                layer: guide.layer_at(place),
                native: false,
                emerging: inlet.is_some(),
            };
            let tag = Tag { liquid: guide.liquid.unwrap_or(0), holder, state, ..Tag::default() };
            let (motion, site) = (Motion::new(mouth.locate(along, across).1 + moved, flow), site + moved);
            if space.contains(site) && !is_taken(site) {
                emit::launch(particles, maker, (motion, tag), site, collider, stage.time + f64::from(stage.dt));
            }
        }
    }
    Ok(())
}
