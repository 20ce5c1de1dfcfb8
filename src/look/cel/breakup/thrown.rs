//! The thin jets that an impact throws are slices of its splash, so they fade where the splash is drawn.

use kurbo::Rect;

use super::mass::{blurred, bounds};
use crate::geom::field::Field;
use crate::look::cel::dials::Dials;
use crate::look::tuning::{Lerp, Smoothstep, settings};
use crate::look::{Subject, position};
use crate::take::record::{Particle, Role};

settings! {
    THROWN: ThrownSettings {
        /// `thrown` is averaged over a blur this wide, or the edge of what is left would be ragged. It is at least
        /// this many of the particles' spacings.
        sigma: f64 = 15.0,
        min_spacings: f64 = 2.5,
        /// A mean below this counts as none, and the rest is stretched to reach 1 at the next.
        mean: Lerp = Lerp(0.08, 0.9),
        /// By the seconds that it has flown: liquid that only flies past keeps its own.
        passing: Smoothstep = Smoothstep(0.15, 0.35),
    }
}

pub struct Thrown {
    /// Outside this there is none.
    area: Rect,
    mean: Field,
    crown: f64,
}

impl Thrown {
    /// `None` if no splash is drawn in the place of any liquid.
    pub fn of(subject: &Subject, dials: &Dials) -> Option<Self> {
        let thrown = Vec::from_iter(subject.particles().filter(|particle| dials.crown > 0.0 && particle.thrown > 0.0));
        let sigma = (THROWN.sigma * dials.unit).max(THROWN.min_spacings * dials.spacing);
        let area = bounds(&thrown, subject)?.inset(3.0 * sigma);
        let mut mean = blurred(thrown.into_iter(), area, sigma, dials, |particle| particle.thrown);
        let all = blurred(subject.particles(), area, sigma, dials, |_| 1.0);
        mean.values.iter_mut().zip(all.values).for_each(|(mean, all)| *mean /= all.max(f32::EPSILON));
        Some(Self { area, mean, crown: dials.crown })
    }

    /// How far a splash is drawn in its place, from 0 to 1.
    #[inline]
    pub fn replaces(&self, particle: &Particle) -> f64 {
        let (at, own, Lerp(none, all)) = (position(particle), f64::from(particle.thrown), THROWN.mean);
        if !self.area.contains(at) || matches!(particle.role, Role::Strand | Role::Gathered | Role::Posed) {
            return own * self.crown;
        }
        let mean = ((f64::from(self.mean.at(at)) - none) / (all - none)).clamp(0.0, 1.0);
        let passing = THROWN.passing.at(particle.flown.into()) * f64::from(1.0 - particle.landed);
        Lerp(mean, own).at(passing) * self.crown
    }
}
