//! Where two liquids meet, the one behind runs on under the one in front. So nothing shows between them, only the front
//! one's line parts them, and the one behind has no rim or foam there.

use kurbo::Vec2;

use super::dials::Dials;
use crate::geom::field::Field;
use crate::look::cluster::{self, Cluster, Density};
use crate::look::tuning::{Smoothstep, settings};
use crate::look::{Subject, position};
use crate::scene::Material;
use crate::take::record::{Particle, Role};

settings! {
    MEETING: MeetingSettings {
        /// It lies wherever both together are dense, when blurred by this many deviations more. That keeps it well inside
        /// the front one's outline.
        blur: f64 = 2.0,
        inside: Smoothstep = Smoothstep(0.74, 0.9),
        /// Under a layer too thin for that it runs on a little: by its own density, and by that of both.
        beside: Smoothstep = Smoothstep(0.01, 0.15),
        together: Smoothstep = Smoothstep(0.55, 0.85),
        /// By the seconds that the front one has flown. Flying liquid tears, and would show what is under it.
        unflown: Smoothstep = Smoothstep(0.15, 0.0),
    }
}

/// For each material, whether it hides the subject's.
fn fronts(subject: &Subject) -> Vec<bool> {
    let hides = |material: &Material| material.is_cel_liquid() && material.look.cel.fill.0[3] == u8::MAX;
    subject
        .scene
        .materials
        .iter()
        .zip(0..)
        .map(|(material, index)| index > subject.material && hides(material))
        .collect()
}

fn is_in_front(particle: &Particle, fronts: &[bool]) -> bool {
    fronts.get(usize::from(particle.liquid)) == Some(&true)
        && matches!(particle.role, Role::Free | Role::Gathered | Role::Posed)
}

/// The clusters of the subject's `own` particles, each with room for the liquid that lies against it in front.
pub fn clusters<'a>(own: impl Iterator<Item = &'a Particle>, subject: &'a Subject, dials: &Dials) -> Vec<Cluster<'a>> {
    let fronts = fronts(subject);
    let all = if fronts.contains(&true) { &subject.now.liquid.particles[..] } else { &[] };
    let both = own.chain(all.iter().filter(|particle| is_in_front(particle, &fronts)));
    let mut clusters = cluster::clusters(both, subject.scene.world_bounds(), dials.kernel().reach());
    clusters.retain_mut(|cluster| {
        cluster.particles.retain(|particle| particle.liquid == subject.material);
        !cluster.particles.is_empty()
    });
    clusters
}

/// `density`, which is the cluster's, carried on under the liquid in front.
pub fn run_under(mut density: Density, cluster: &Cluster, subject: &Subject, dials: &Dials) -> Density {
    let (fronts, kernel) = (fronts(subject), dials.kernel());
    if !fronts.contains(&true) {
        return density;
    }
    let room = cluster.bounds.inset(kernel.step - kernel.reach());
    let particles = subject.now.liquid.particles.iter();
    let particles = Vec::from_iter(particles.filter(|it| is_in_front(it, &fronts) && room.contains(position(it))));
    if particles.is_empty() {
        return density;
    }
    let weight = |particle: &Particle| particle.shown_weight() * MEETING.unflown.at(particle.flown.into()) as f32;
    let front = Cluster { particles, bounds: cluster.bounds };
    let front = Density::of(&front, subject, kernel, |particle| (weight(particle), Vec2::ZERO)).field;
    let sums = density.field.values.iter().zip(&front.values).map(|(own, front)| own + front);
    let mut both = Field { lattice: front.lattice, values: sums.collect() };
    both.blur(MEETING.blur * kernel.sigma, &density.walls.open);
    for ((own, front), both) in density.field.values.iter_mut().zip(front.values).zip(both.values) {
        let beside = MEETING.beside.at((*own).into()) * MEETING.together.at((*own + front).into());
        *own += front * MEETING.inside.at(both.into()).max(beside) as f32;
    }
    density
}
