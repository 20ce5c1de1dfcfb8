//! Flying liquid breaks up. A slice can't fan out or bead, so the drawing does it: the liquid wears away from its edges
//! inwards, while commas and drops swell out of it and fly apart.
//!
//! All of it is a smooth function of each particle's id and flight, and of how much flies near it.

mod commas;
mod heads;
mod horns;
mod mass;
mod overlaps;
pub mod sculpted;
mod thrown;

use std::collections::HashSet;

use rayon::prelude::*;

use super::brush::Teardrop;
use super::dials::Dials;
use super::{Analysis, Marks};
use crate::look::cluster::{Cluster, Density};
use crate::look::tuning::{Lerp, Smoothstep, settings};
use crate::look::{Subject, position, velocity};
use crate::scene::{Frame, Scene, look::LookKind};
use crate::take::record::{Particle, Record};
use commas::Comma;
use horns::Horns;
use mass::FlyingMass;
use thrown::Thrown;

settings! {
    /// Wear is how far liquid has broken up. It has gone when that passes its `Thickness::hold`.
    WEAR: WearSettings {
        /// At full `tear` and full vigour, wear grows by this much a second, after this many seconds of flight.
        rate: f64 = 2.6,
        delay: f64 = 0.06,
        /// A factor on it by `tear`, so that thick liquid hardly breaks at all.
        runny: Smoothstep = Smoothstep(0.0, 0.6),
        /// Liquid that doesn't tear still beads, as if `tear` were this times `drops`, and a factor by `stretch`.
        beading: f64 = 0.9,
        pinching: Smoothstep = Smoothstep(0.2, 0.35),
        /// Vigour, by the speed of its launch. A pour has none.
        launched: Smoothstep = Smoothstep(400.0, 1000.0),
        /// How much that speed counts upwards, sideways and downwards.
        ways: [f64; 3] = [1.4, 0.8, 0.5],
        /// A long fall gives up to this much vigour, by its speed.
        fallen: f64 = 0.4,
        falling: Smoothstep = Smoothstep(1900.0, 2800.0),
        /// A landing shortens `flown` by about e to this power.
        forgotten: f64 = 1.25,
        /// It stops here, so the heart of very thick liquid stays.
        most: f64 = 0.95,
        /// A particle fades over this much wear.
        softness: f64 = 0.14,
        /// How far its hold varies along a strand, which gives it waists.
        uneven: f64 = 0.16,
        /// A shape that the animator drew in the air stays whole for longer, and for good if it is dropped.
        drawn_ways: [f64; 3] = [1.0, 0.6, 0.0],
        drawn_delay: f64 = 0.25,
        /// That ends once it has been flung again, by the seconds between its birth and its launch.
        relaunched: Smoothstep = Smoothstep(0.15, 0.45),
        /// A gob stays whole, by its bulk and its extent.
        small: Smoothstep = Smoothstep(0.1, 0.04),
        compact: Smoothstep = Smoothstep(0.19, 0.11),
        /// The `thrown` times `crown` at which nothing is left of the jet of an impact.
        replaced: f64 = 0.9,
        /// Wear grows this much faster, each second, in what flies from a crater's lip.
        horn: f64 = 5.0,
    }
}

settings! {
    END: EndSettings {
        /// How far back along its path it looks, but no further than this fraction of its flight.
        distances: [f64; 4] = [35.0, 85.0, 145.0, 215.0],
        of_flight: f64 = 0.75,
        /// It has this much wear with nothing there, and none with this fraction of its own thickness.
        wear: f64 = 0.62,
        followed: f64 = 0.85,
        /// By the seconds that it has flown.
        flown: Smoothstep = Smoothstep(0.05, 0.25),
    }
}

/// The liquid of one material as it is drawn.
pub struct Breakup {
    /// For each of the subject's particles.
    is_flying: Vec<bool>,
    /// What is left of the particles that fly, and the weightless ones that mark out the commas.
    particles: Vec<Particle>,
    commas: Vec<Comma>,
    /// The smallest pieces, which are too fine for the density.
    pub drops: Vec<Teardrop>,
    /// The particle that each of those rides with.
    riders: Vec<Particle>,
}

/// One particle in flight.
struct Flight<'a> {
    particle: &'a Particle,
    thickness: mass::Thickness,
    is_of_a_body: bool,
    /// 1 if it has flown since it was made, and 0 if it has been flung since.
    first: f64,
    wear: f64,
    /// The fraction of that which is not the thinning of a stream's end, whose beads fall in line.
    fanned: f64,
    /// How far it is a gob, which doesn't break up.
    spared: f64,
    /// How far a splash is drawn in its place.
    replaced: f64,
    /// How far it is part of a horn beside a crown.
    horn: f64,
}

impl Breakup {
    pub fn of(subject: &Subject, dials: &Dials) -> Self {
        let thrown = Thrown::of(subject, dials);
        let replaced = |particle: &Particle| thrown.as_ref().map_or(0.0, |thrown| thrown.replaces(particle));
        let horns = Horns::of(subject, dials);
        let horn = |particle: &Particle| horns.as_ref().map_or(0.0, |horns| horns.share(particle));
        let is_flying = |particle: &Particle| {
            (particle.flown > 0.0 && particle.landed < 1.0) || replaced(particle) > 0.0 || horn(particle) > 0.0
        };
        let is_flying = Vec::from_iter(subject.particles().map(is_flying));
        let flying = Vec::from_iter(subject.particles().zip(&is_flying).filter(|pair| *pair.1).map(|pair| pair.0));
        let (mass, bodies) = (FlyingMass::of(&flying, subject, dials), bodies(&flying));
        let flight = |index: usize| {
            let particle = flying[index];
            let (thickness, is_of_a_body) = (mass.at(position(particle)), bodies.contains(&particle.maker()));
            let first = 1.0 - WEAR.relaunched.at(f64::from(particle.age) - flown(particle));
            let horn = horn(particle);
            let torn = wear(particle, if is_of_a_body { first } else { 0.0 }, dials)
                + WEAR.horn * horn * flown(particle) * WEAR.runny.at(breaking(dials));
            let thinned = if is_of_a_body { 0.0 } else { first * thinning(particle, &mass, dials) };
            Flight {
                particle,
                thickness,
                is_of_a_body,
                first,
                wear: torn + thinned,
                fanned: torn / (torn + thinned).max(f64::EPSILON),
                spared: WEAR.small.at(thickness.bulk) * WEAR.compact.at(thickness.extent) * (1.0 - horn),
                replaced: replaced(particle),
                horn,
            }
        };
        let flights: Vec<Flight> = (0..flying.len()).into_par_iter().map(flight).collect();
        let (shed, drops) = commas::shed(&flights, subject, dials);
        let commas = Vec::from_iter(heads::heads(&flights, subject, dials).into_iter().chain(shed));
        let (drops, riders) = drops.into_iter().unzip();
        let left = flights.iter().map(Flight::left).filter(|particle| particle.weight > 0.0);
        Self {
            is_flying,
            particles: left.chain(commas.iter().flat_map(Comma::markers)).collect(),
            commas,
            drops,
            riders,
        }
    }

    pub fn particles<'a>(&'a self, subject: &'a Subject) -> impl Iterator<Item = &'a Particle> {
        subject.particles().zip(&self.is_flying).filter(|pair| !pair.1).map(|pair| pair.0).chain(&self.particles)
    }

    pub fn commas_in(&self, cluster: &Cluster) -> Commas<'_> {
        if self.commas.is_empty() {
            return Commas(Vec::new());
        }
        // A loop shows one particle at several ages.
        let name = |particle: &Particle| (particle.id, particle.age.to_bits());
        let own: HashSet<_> = cluster.particles.iter().filter(|one| one.weight == 0.0).map(|one| name(one)).collect();
        Commas(self.commas.iter().filter(|comma| own.contains(&name(&comma.particle))).collect())
    }
}

/// Those of one cluster, from the back to the front.
pub struct Commas<'a>(Vec<&'a Comma>);

impl Commas<'_> {
    /// `density` with those joined to it whose particles have some `weight`.
    pub fn join(&self, mut density: Density, dials: &Dials, weight: fn(&Particle) -> f32) -> Density {
        self.0.iter().filter(|comma| weight(&comma.particle) > 0.0).for_each(|comma| comma.stamp(&mut density, dials));
        density
    }

    pub fn paint_overlaps(&self, liquid: &Analysis, dials: &Dials, marks: &mut Marks) {
        let shown = self.0.iter().copied().filter(|comma| !comma.particle.hidden);
        overlaps::paint(&Vec::from_iter(shown), liquid, dials, marks);
    }
}

/// `record` with its particles where they are drawn on `frame`. A comma is a ring of copies of the one that it rides with.
pub fn as_drawn(scene: &Scene, frame: Frame, record: &Record) -> Record {
    let mut particles = Vec::new();
    Subject::with(scene, frame, record, |first| {
        for (look, material) in first.scene.materials.iter().map(|material| &material.look).zip(0..) {
            let subject = &Subject { material, ..*first };
            match look.kind == LookKind::Cel {
                true => particles.extend(Breakup::of(subject, &Dials::of(&look.cel, subject)).particles(subject)),
                false => particles.extend(subject.particles()),
            }
        }
    });
    record.with_particles(particles)
}

impl Flight<'_> {
    fn left(&self) -> Particle {
        let hold = self.thickness.hold * (1.0 + WEAR.uneven * self.thickness.noise).max(0.0);
        let unworn = Smoothstep(WEAR.softness, 0.0).at(self.wear.min(WEAR.most) - hold);
        // Steeply at first. A jet that grew before it faded would go along its whole length at once.
        let unthrown = (1.0 - self.replaced / WEAR.replaced).max(0.0).powi(2);
        let left = Lerp(unworn, 1.0).at(self.spared.max(self.particle.landed.into())) * unthrown * (1.0 - self.horn);
        Particle { weight: self.particle.weight * left as f32, ..*self.particle }
    }
}

/// The makers whose flying particles were all born at once.
fn bodies(flying: &[&Particle]) -> HashSet<u64> {
    let runs = flying.chunk_by(|one, next| one.maker() == next.maker() && one.age == next.age);
    let mut births: Vec<(u64, u32)> = runs.map(|run| (run[0].maker(), run[0].age.to_bits())).collect();
    births.sort_unstable();
    births.dedup();
    births.chunk_by(|one, next| one.0 == next.0).filter(|ages| ages.len() == 1).map(|ages| ages[0].0).collect()
}

/// The wear on the end of a stream that has been shut off, which has nothing behind it on its path.
fn thinning(particle: &Particle, mass: &FlyingMass, dials: &Dials) -> f64 {
    let (at, velocity, flown) = (position(particle), velocity(particle), flown(particle));
    let behind = END.distances.map(|distance| {
        let ago = (distance / dials.speed(velocity).max(1.0)).min(END.of_flight * flown);
        mass.near(at - velocity * ago + dials.gravity * (0.5 * ago * ago))
    });
    let own = mass.near(at).max(f64::EPSILON);
    let followed = behind.iter().map(|behind| (behind / own).min(1.0)).sum::<f64>() / behind.len() as f64;
    END.wear
        * ((END.followed - followed) / END.followed).max(0.0)
        * END.flown.at(flown)
        * WEAR.runny.at(breaking(dials))
}

/// `as_drawn` is how far it is part of a body on its first flight.
fn wear(particle: &Particle, as_drawn: f64, dials: &Dials) -> f64 {
    let (flown, launch) = (flown(particle), launch(particle));
    let rise = launch.dot(dials.up());
    let vigour = |[up, sideways, down]: [f64; 3]| {
        let counted = (launch - dials.up() * rise) * sideways + dials.up() * rise * if rise > 0.0 { up } else { down };
        WEAR.launched.at(dials.speed(counted))
    };
    let falling = WEAR.fallen * WEAR.falling.at(dials.speed(velocity(particle)));
    let wear = vigour(WEAR.ways).max(falling) * (flown - WEAR.delay).max(0.0);
    let wear = Lerp(wear, vigour(WEAR.drawn_ways) * (flown - WEAR.drawn_delay).max(0.0)).at(as_drawn);
    WEAR.rate * breaking(dials) * WEAR.runny.at(breaking(dials)) * wear
}

/// The `tear` that flying liquid wears by.
fn breaking(dials: &Dials) -> f64 {
    dials.tear.max(WEAR.beading * dials.drops * WEAR.pinching.at(dials.stretch))
}

/// The seconds of its flight. The take runs them back down as it lands, which would draw a piece back to its particle.
fn flown(particle: &Particle) -> f64 {
    f64::from(particle.flown) * libm::exp(WEAR.forgotten * f64::from(particle.landed))
}

fn launch(particle: &Particle) -> kurbo::Vec2 {
    kurbo::Vec2::new(particle.launch[0].into(), particle.launch[1].into())
}
