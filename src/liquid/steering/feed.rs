//! A stroke that feeds itself makes the liquid that its start lacks.

use glam::Vec2;
use rayon::prelude::*;

use super::carry;
use crate::liquid::SolveError;
use crate::liquid::collide::Surroundings;
use crate::liquid::emit;
use crate::liquid::particles::{Duty, Motion, Particles, Tag};
use crate::liquid::sort::GRAIN;
use crate::stage::Stage;
use crate::stage::guide::Guide;
use crate::stage::space::Space;

/// A site is taken if a particle is this near, in spacings, or if more than a surface's worth are within the next.
const TOO_NEAR: f32 = 0.6;
const NEIGHBOURHOOD: f32 = 1.5;
const SURFACE_NEIGHBOURS: usize = 4;

/// Adds a row across the start for each particle spacing that the flow has run in the sub-step.
pub fn rows(
    particles: &mut Particles,
    guide: &Guide,
    holder: u16,
    stage: &Stage,
    surroundings: &Surroundings,
    space: &Space,
) -> Result<(), SolveError> {
    let (course, spacing, maker) = (&guide.course, space.spacing, particles.enrol(guide.key));
    let (start, mouth) = (course.track.points[0], course.stations[0]);
    let run = guide.speed * mouth.pace * stage.dt;
    let owed = particles.maker(maker).owed as f32 + run / spacing;
    particles.maker(maker).owed = f64::from(owed.fract());
    let abreast = (2.0 * mouth.bore / spacing).round().max(1.0);
    emit::make_room(particles, f64::from(owed * abreast))?;

    // In order across the mouth, so that a site's neighbours are one short run.
    let depth = |at: Vec2| (at - start).dot(course.track.tangents[0].perp());
    let reach = mouth.bore + run + guide.motion_at(0.0).length() * stage.dt + 2.0 * spacing;
    let all = particles.motions.par_iter().zip(&particles.tags).with_min_len(4 * GRAIN);
    let is_in_way = |(motion, tag): &(&Motion, &Tag)| {
        let passes_over = tag.duty.is_ghost() && (tag.holder != holder || guide.layer_at(0.0) == 0);
        let passes_under = guide.layer_at(0.0) > 0 && matches!(tag.duty, Duty::Strand { layer: 0, .. });
        motion.position.distance_squared(start) < reach * reach
            && !passes_over
            && !passes_under
            && tag.duty != Duty::Gone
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
        let place = course.place_after(travelled / mouth.pace);
        let ((centre, tangent), asked) = (course.track.frame(place), carry::flow(guide, place, 0.0));
        let duty =
            Duty::Strand { share: place / course.track.end(), asked, layer: guide.layer_at(place), native: false };
        let tag = Tag { liquid: guide.liquid.unwrap_or(0), holder, duty, ..Tag::default() };
        let moved = guide.motion_at(place) * stage.dt;
        for column in 0..abreast as u32 {
            let across = (column as f32 - 0.5 * (abreast - 1.0)) * spacing;
            let (born_at, site) =
                (start + moved + course.track.tangents[0].perp() * across, centre + moved + tangent.perp() * across);
            if space.contains(site) && !is_taken(site) {
                emit::launch(
                    particles,
                    maker,
                    (Motion::new(born_at, asked), tag),
                    site,
                    surroundings,
                    stage.time + f64::from(stage.dt),
                );
            }
        }
    }
    Ok(())
}
