//! Particles picked to carry a mark. A mark that rides on one travels with the flow, and stays put when it rests.

use kurbo::{Point, Vec2};

use super::dials::{Dials, mix, ramp};
use super::edge::{Spot, Surface};
use crate::geom::random;
use crate::look::{place, velocity};
use crate::take::record::Particle;

/// No kind of mark takes more than one rider from this much liquid, in square units.
const LEAST_SHARE: f64 = 90.0;

/// A mark smaller than this is left out.
const LEAST_SIZE: f64 = 0.08;

/// The kinds of mark, each of which picks riders of its own.
#[derive(Clone, Copy)]
pub enum Kind {
    Hook,
    Hole,
    Shadow,
    Rim,
    Sliver,
    Glint,
    Ripple,
    FlowLine,
    Puff,
    Bubble,
    Drop,
}

#[derive(Clone, Copy)]
pub struct Rider<'a> {
    pub particle: &'a Particle,
    pub at: Point,
    key: u64,
    /// From 0, where its mark has shrunk away, to 1.
    pub size: f64,
}

impl Rider<'_> {
    pub fn velocity(&self) -> Vec2 {
        velocity(self.particle)
    }

    /// One of its own numbers in `0..1`, the same for life.
    #[inline]
    pub fn lot(&self, which: u64) -> f64 {
        random::unit(self.key, which).into()
    }
}

/// The particles of a patch that may carry marks.
pub struct Riders<'a> {
    all: Vec<Rider<'a>>,
    /// The liquid that each stands for, in square units.
    share: f64,
}

impl<'a> Riders<'a> {
    pub fn among(particles: &[&'a Particle], dials: &Dials) -> Self {
        let own = (dials.spacing / dials.unit).powi(2);
        let rider = |&particle: &&'a Particle| Rider {
            particle,
            at: place(particle),
            key: random::mix(dials.seed, particle.id),
            size: 1.0,
        };
        let all = particles.iter().map(rider).filter(|rider| rider.key <= (own / LEAST_SHARE * u64::MAX as f64) as u64);
        Self { all: all.collect(), share: own.max(LEAST_SHARE) }
    }

    /// One for about every `area` square units of liquid, if `size` gives it any, in an order of rank that never
    /// changes.
    pub fn pick(&self, kind: Kind, area: f64, size: impl Fn(&Rider) -> f64) -> Vec<Rider<'a>> {
        let own = self.all.iter().map(|rider| Rider { key: random::mix(rider.key, kind as u64), ..*rider });
        let sized = own
            .filter(|rider| rider.lot(u64::MAX) * area < self.share)
            .map(|rider| Rider { size: size(&rider), ..rider });
        let mut picked: Vec<_> = sized.filter(|rider| rider.size > LEAST_SIZE).collect();
        picked.sort_by_key(|rider| rider.key);
        picked
    }

    /// Those picked to which `size` gives any, each with its place under the surface, spaced out by `room`.
    pub fn under(
        &self,
        surface: &Surface,
        (kind, area): (Kind, f64),
        room: f64,
        size: impl Fn(&Rider, Spot) -> f64,
    ) -> Vec<(Rider<'a>, Spot)> {
        let picked = self.pick(kind, area, |rider| surface.nearest(rider.at).map_or(0.0, |spot| size(rider, spot)));
        let spaced = space_out(picked, |_| 0.5 * room).into_iter();
        spaced.filter_map(|rider| Some((rider, surface.nearest(rider.at)?))).collect()
    }
}

/// Shrinks each rider as it nears one that came before it, to nothing where their `radius`es overlap by a third.
pub fn space_out<'a>(riders: Vec<Rider<'a>>, radius: impl Fn(&Rider) -> f64) -> Vec<Rider<'a>> {
    let mut taken: Vec<(Point, f64, f64)> = Vec::new();
    let spaced = |mut rider: Rider<'a>| {
        let (at, own) = (rider.at, radius(&rider));
        for &(other, theirs, size) in &taken {
            let clear = 1.3 * (own + theirs);
            if at.distance_squared(other) < clear * clear {
                rider.size *= mix(1.0, ramp(at.distance(other), 0.5 * clear, clear), ramp(size, 0.0, 0.6));
            }
        }
        (rider.size > LEAST_SIZE).then(|| {
            taken.push((at, own, rider.size));
            rider
        })
    };
    riders.into_iter().filter_map(spaced).collect()
}
