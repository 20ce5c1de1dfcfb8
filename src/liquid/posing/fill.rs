//! A pose on the take's first frame.

use glam::Vec2;

use super::{AGE, Acting};
use crate::geom::field::{Field, Lattice};
use crate::geom::sites::Sites;
use crate::liquid::collide::Collider;
use crate::liquid::particles::{Motion, ParticleState, Particles, Tag};
use crate::liquid::{SolveError, emit};
use crate::stage::barriers::Barriers;
use crate::stage::space::{Space, is_within, narrow, rect, widen};

/// Fills it at once, and empties its troughs.
pub fn fill(
    acting: &mut Acting,
    particles: &mut Particles,
    obstacles: &Barriers,
    space: &Space,
    time: f64,
) -> Result<(), SolveError> {
    let (region, no_sinks) = (acting.passage.region(), Barriers::default());
    let bounds = region.bounds();
    let mut density = Field::filled(Lattice::covering(rect(bounds).inset(1.0), 1.0), 0.0);
    for (motion, tag) in
        particles.motions.iter().zip(&mut particles.tags).filter(|(it, _)| is_within(bounds, it.position))
    {
        if region.is_submerged(motion.position) && region.distance(motion.position) > 0.0 {
            tag.state = ParticleState::Gone;
        } else {
            density.deposit(widen(motion.position), space.spacing * space.spacing);
        }
    }
    particles.compact();
    let sites = Sites::covering(rect(bounds), widen(space.canvas[0] + 0.5 * space.spacing), space.spacing.into());
    let sites =
        (0..sites.size[1]).flat_map(|row| (0..sites.size[0]).map(move |column| narrow(sites.point(column, row))));
    let is_wanted = |&at: &Vec2| space.contains(at) && region.distance(at) < 0.0 && region.hold(at) > 0.0;
    let sites =
        Vec::from_iter(sites.filter(is_wanted).filter(|&at| !region.is_submerged(at) && density.at(widen(at)) < 0.5));
    emit::make_room(particles, sites.len() as f64)?;
    let (collider, maker) = (Collider::new(obstacles, &no_sinks, 1.0, space), particles.enrol(acting.key));
    for &at in &sites {
        let particle = (Motion::new(at, Vec2::ZERO), Tag { liquid: acting.passage.material, ..Tag::default() });
        emit::launch(particles, maker, particle, at, &collider, time - AGE);
    }
    acting.made += sites.len() as i64;
    Ok(())
}
