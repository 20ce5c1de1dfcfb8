//! Beside a crown, a slice of its crater has two lips that stand up as horns. A round crater has none, so they are
//! worn down to swells, and what flies off them breaks up as fast as the sheet. So does the tongue that a wave
//! throws after its fan.

use kurbo::{Point, Rect};

use crate::geom::field::{Field, Lattice};
use crate::look::cel::dials::Dials;
use crate::look::tuning::{Smoothstep, settings};
use crate::look::{Launch, Subject, position, velocity};
use crate::take::impact::ImpactKind;
use crate::take::record::{Particle, Role};

settings! {
    HORN: HornSettings {
        /// Liquid is thin by the fraction of a blur this wide that it fills. A level surface fills half.
        sigma: f64 = 42.0,
        steps_per_sigma: f64 = 1.4,
        min_spacings: f64 = 5.0,
        thin: Smoothstep = Smoothstep(0.47, 0.26),
        /// By the crown's height in units, and its age in lives.
        large: Smoothstep = Smoothstep(60.0, 160.0),
        risen: Smoothstep = Smoothstep(0.0, 0.12),
        standing: Smoothstep = Smoothstep(2.2, 1.4),
        /// By the distance from its foot in its rim's radii, and the height over its foot in units.
        near: Smoothstep = Smoothstep(2.6, 1.9),
        above: Smoothstep = Smoothstep(5.0, 40.0),
        /// By the distance from its axis in those radii: the pool's rebound is no lip.
        aside: Smoothstep = Smoothstep(0.25, 0.5),
        /// By that height in the crown's own.
        low: Smoothstep = Smoothstep(1.0, 0.65),
        /// By the speed towards the surface, in the impact's own: what is still on its way in is what struck.
        outward: Smoothstep = Smoothstep(0.5, 0.3),
        /// By the seconds since the blow less those that it has flown, since it must have left the pool after that;
        /// and by its age less the blow's, since a fountain's liquid is made later.
        raised: Smoothstep = Smoothstep(-0.12, 0.0),
        older: Smoothstep = Smoothstep(-0.1, 0.0),
    }
}

settings! {
    TONGUE: TongueSettings {
        /// In place of a horn's. It is thicker, and the fan stands on it until that tears.
        thin: Smoothstep = Smoothstep(0.85, 0.42),
        risen: Smoothstep = Smoothstep(0.12, 0.5),
        /// By the seconds that it has flown: the wave itself is held up.
        flown: Smoothstep = Smoothstep(0.04, 0.22),
    }
}

pub struct Horns {
    /// Each with its rim's radius, and how far it acts, from 0 to 1.
    crowns: Vec<(Launch, f64, f64)>,
    area: Rect,
    filled: Field,
    unit: f64,
}

impl Horns {
    /// `None` if no crown stands.
    pub fn of(subject: &Subject, dials: &Dials) -> Option<Self> {
        let own = subject.now.impacts.iter().filter(|impact| {
            impact.material == subject.material && impact.kind != ImpactKind::Splat && !impact.is_placed
        });
        let crown = |launch: Launch| {
            let strength = HORN.large.at(launch.height / dials.unit)
                * if launch.impact.kind == ImpactKind::Surge { TONGUE.risen } else { HORN.risen }.at(launch.age())
                * HORN.standing.at(launch.age());
            (strength > 0.0 && launch.impact.depth == 0.0).then(|| (launch, launch.rim_radius(), strength))
        };
        let crowns = Vec::from_iter(own.filter_map(|impact| crown(Launch::of(impact, subject.scene, subject.frame))));
        let reaches = crowns.iter().map(|(it, rim, _)| Rect::from_points(it.foot, it.foot).inset(HORN.near.0 * rim));
        let area = reaches.reduce(|all, one| all.union(one))?.intersect(subject.scene.world_bounds());
        let sigma = (HORN.sigma * dials.unit).max(HORN.min_spacings * dials.spacing);
        Some(Self { crowns, area, filled: filled(area, sigma, subject), unit: dials.unit })
    }

    /// How far `particle` is part of one, from 0 to 1.
    #[inline]
    pub fn share(&self, particle: &Particle) -> f64 {
        let at = position(particle);
        if !self.area.contains(at) || !matches!(particle.role, Role::Free | Role::Gob) {
            return 0.0;
        }
        let shares = self.crowns.iter().map(|&(ref crown, rim, strength)| {
            let (height, impact) = ((at - crown.foot).dot(crown.up) / self.unit, &crown.impact);
            let aside = (at - crown.foot).dot(crown.across());
            let (above, thin) = match impact.kind {
                ImpactKind::Surge => (TONGUE.flown.at(particle.flown.into()), TONGUE.thin),
                _ => (HORN.above.at(height) * HORN.aside.at(aside.abs() / rim), HORN.thin),
            };
            if above == 0.0 {
                return 0.0;
            }
            strength
                * above
                * thin.at(self.filled.at(at).into())
                * HORN.low.at(height * self.unit / crown.height)
                * HORN.near.at(at.distance(crown.foot) / rim)
                * HORN.outward.at(-velocity(particle).dot(crown.up) / impact.speed)
                * HORN.raised.at(impact.age - f64::from(particle.flown))
                * HORN.older.at(f64::from(particle.age) - impact.age)
        });
        shares.fold(0.0, f64::max)
    }
}

/// The fraction of the plane near each place that liquid or a solid fills.
fn filled(area: Rect, sigma: f64, subject: &Subject) -> Field {
    let step = sigma / HORN.steps_per_sigma;
    let lattice = Lattice::covering(area.inset(3.0 * sigma), step);
    // The blur needs an empty rim.
    let [open, inside] = [1.0, 2.0].map(|steps| lattice.bounds().inset(-steps * step));
    let (mut field, share) = (Field::filled(lattice, 0.0), (subject.spacing() / step).powi(2) as f32);
    for at in subject.now.liquid.particles.iter().map(position).filter(|&at| inside.contains(at)) {
        field.deposit(at, share);
    }
    let open = Field::from_fn(lattice, |node: Point| f32::from(open.contains(node)));
    let clearances = subject.solids.on(lattice, step).clearance.values;
    for ((value, clearance), open) in field.values.iter_mut().zip(clearances).zip(&open.values) {
        *value = open * (*value + 1.0 - clearance / step as f32).min(1.0);
    }
    field.blur(sigma, &open);
    field
}
