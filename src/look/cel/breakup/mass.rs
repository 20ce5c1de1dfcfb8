//! How much liquid flies near each place. Thin liquid breaks up first, and thick liquid from its edges.

use std::f64::consts::PI;

use kurbo::{Point, Rect};

use crate::geom::field::{Field, Lattice};
use crate::geom::random;
use crate::look::cel::dials::Dials;
use crate::look::tuning::{Smoothstep, settings};
use crate::look::{Subject, position};
use crate::take::record::Particle;

settings! {
    MASS: MassSettings {
        /// The deviations of a near blur and a far one. Neither is less than this many of the particles' spacings.
        sigmas: [f64; 2] = [17.0, 80.0],
        min_spacings: f64 = 2.5,
        steps_per_sigma: f64 = 1.5,
        /// A lattice reaches this many deviations past the liquid.
        margin: f64 = 3.0,
        /// Spray that covers much less of the plane than this has no extent.
        spray: f64 = 0.03,
        /// How much a particle counts, by the seconds that it has flown.
        aloft: Smoothstep = Smoothstep(0.0, 0.06),
    }
}

#[derive(Clone, Copy)]
pub struct Thickness {
    /// The fraction of the plane that flying liquid covers, by the far blur.
    pub bulk: f64,
    /// The mean of that and the same by the near blur: highest in the middle of the thickest liquid.
    pub hold: f64,
    /// The far blur over the near one: about a fifth along a strand, and much less in a lone gob.
    pub extent: f64,
    /// Smooth noise of deviation 1, which travels with the liquid.
    pub noise: f64,
}

pub struct FlyingMass {
    near: Field,
    far: Field,
    /// The near blur of a random number for each particle, and its variance where liquid covers the plane.
    noise: Field,
    variance: f64,
}

impl FlyingMass {
    pub fn of(flying: &[&Particle], subject: &Subject, dials: &Dials) -> Self {
        let area = bounds(flying, subject).unwrap_or_default();
        let blurred = |sigma: f64, value: &dyn Fn(&Particle) -> f32| {
            let aloft = |particle: &Particle| MASS.aloft.at(particle.flown.into()) as f32 * (1.0 - particle.landed);
            blurred(flying.iter().copied(), area, sigma, dials, |particle| aloft(particle) * value(particle))
        };
        let [near, far] = MASS.sigmas.map(|sigma| (sigma * dials.unit).max(MASS.min_spacings * dials.spacing));
        Self {
            near: blurred(near, &|_| 1.0),
            far: blurred(far, &|_| 1.0),
            noise: blurred(near, &|particle| random::signed(dials.seed, particle.id)),
            // Each number's is a third, and a Gaussian's square sums to 1 / 4πσ².
            variance: (dials.spacing / near).powi(2) / (12.0 * PI),
        }
    }

    pub fn near(&self, point: Point) -> f64 {
        self.near.at(point).into()
    }

    pub fn at(&self, point: Point) -> Thickness {
        let [near, far, noise] = [&self.near, &self.far, &self.noise].map(|field| f64::from(field.at(point)));
        Thickness {
            bulk: far,
            extent: far / (near + MASS.spray),
            hold: 0.5 * (near + far),
            noise: noise / (self.variance * near).sqrt().max(1e-6),
        }
    }
}

/// The part of the world that they span, unless there are none.
pub fn bounds(particles: &[&Particle], subject: &Subject) -> Option<Rect> {
    let places = particles.iter().map(|particle| Rect::from_points(position(particle), position(particle)));
    Some(places.reduce(|all, one| all.union(one))?.intersect(subject.scene.world_bounds()))
}

/// Over `area`, the fraction of the plane that the particles cover, each counted `value` times.
pub fn blurred<'a>(
    particles: impl Iterator<Item = &'a Particle>,
    area: Rect,
    sigma: f64,
    dials: &Dials,
    value: impl Fn(&Particle) -> f32,
) -> Field {
    let step = sigma / MASS.steps_per_sigma;
    let lattice = Lattice::covering(area.inset(MASS.margin * sigma), step);
    let (mut field, share) = (Field::filled(lattice, 0.0), (dials.spacing / step).powi(2) as f32);
    // The blur needs an empty rim.
    let [open, inside] = [1.0, 2.0].map(|steps| lattice.bounds().inset(-steps * step));
    for particle in particles.filter(|particle| inside.contains(position(particle))) {
        field.deposit(position(particle), share * value(particle));
    }
    field.blur(sigma, &Field::from_fn(lattice, |node| f32::from(open.contains(node))));
    field
}
