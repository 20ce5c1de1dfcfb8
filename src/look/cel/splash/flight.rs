//! Where each point of a sheet is drawn at any age: out fast, hanging, and falling back.

use std::f64::consts::{FRAC_PI_2, TAU};

use kurbo::Point;

use super::Half;
use super::launch::Launch;
use super::pattern::{Pattern, chance};
use super::surroundings::Surroundings;
use crate::geom::ease::smoothstep;
use crate::look::tuning::{Lerp, Smoothstep, settings};
use crate::take::impact::ImpactKind;

/// The cone that one kind of impact throws. Lengths are in the launch's heights.
struct Cone {
    height: f64,
    /// How far the rim goes outwards.
    spread: f64,
    /// How much of that goes as y⁴, which bends the wall out like a trumpet's.
    trumpet: f64,
    /// How much lower it is at the sides.
    dome: f64,
    /// The near half's height as a fraction of the far half's. It is kept low, to show the inside.
    near: f64,
    /// How far the foot flares into the surface, in its radii.
    flare: f64,
    /// How far its root lies under the surface.
    sunk: f64,
    /// The foot's radius, over that of a crown.
    foot: f64,
    /// How far round the axis each half goes, in right angles, and how much of its depth is drawn. A fan is nearly flat.
    sweep: f64,
    roundness: f64,
}

const CROWN: Cone = Cone {
    height: 1.0,
    spread: 0.7,
    trumpet: 0.42,
    dome: 0.1,
    near: 0.86,
    flare: 0.85,
    sunk: 0.0,
    foot: 1.0,
    sweep: 1.0,
    roundness: 1.0,
};
const SPLAT: Cone = Cone {
    height: 0.78,
    spread: 0.84,
    trumpet: 0.35,
    dome: 0.18,
    near: 0.85,
    flare: 0.4,
    sunk: 0.0,
    foot: 1.0,
    sweep: 1.0,
    roundness: 0.8,
};
const FAN: Cone = Cone {
    height: 1.25,
    spread: 1.15,
    trumpet: 0.28,
    dome: 0.62,
    near: 0.66,
    flare: 0.0,
    sunk: 0.12,
    foot: 0.7,
    sweep: 0.58,
    roundness: 0.0,
};

settings! {
    /// Ages are in lives, and lengths in heights.
    FLIGHT: FlightSettings {
        /// Upwards and outwards: the rate at which the first rush dies, and the speed that is left.
        rise: [f64; 2] = [6.5, 0.36],
        spread: [f64; 2] = [3.8, 0.55],
        /// Factors on those, so that the rim is about one height up and one `spread` out as it hangs.
        scales: [f64; 2] = [0.9, 0.9],
        /// Its half-width when it is open, in the foot's widths and in its spread.
        span: [f64; 2] = [0.6, 0.9],
        /// It has fallen this far after one life. A power above 2 makes water hang, and one below makes slime sag.
        fall: f64 = 0.62,
        fall_power: Lerp = Lerp(2.5, 1.7),
        /// The height over which the flare dies away.
        flare_height: f64 = 0.08,
        /// Thick liquid sags back sooner in its longer life.
        sag: Lerp = Lerp(1.0, 1.5),
        /// By y⁴: the rim left first, so it has fallen further, and the fingers arch over.
        arching: Lerp = Lerp(0.8, 1.15),
        /// On a crater's lips it is a taller slope, which dies away over this much of y. It reaches them by age.
        shoulder_height: f64 = 0.24,
        growing: Smoothstep = Smoothstep(0.0, 0.12),
        /// By its height, once that is under the surface.
        afloat: Smoothstep = Smoothstep(-0.22, 0.0),
        /// By y: the root doesn't fall.
        falls: Smoothstep = Smoothstep(0.0, 0.15),
        /// In the air, depth is drawn at least this steeply, even from the side. It eases in by height.
        squash: f64 = 0.26,
        airborne: Smoothstep = Smoothstep(0.0, 0.7),
        /// How much taller it is on the side that it leans to, for each unit of lean.
        downrange: f64 = 0.45,
        /// A slow wave bends the strands as it slackens: how far in x, by age, and how many waves across and up.
        waver: f64 = 0.1,
        wavering: Smoothstep = Smoothstep(-0.1, 0.7),
        waves: [f64; 2] = [0.45, 1.05],
        /// How lopsided it is by chance, in height and in lean.
        lopsided: f64 = 0.2,
        max_lopsided: f64 = 0.6,
        sway: f64 = 0.11,
        /// How much of the angle round the axis goes as x³. Holes would otherwise crowd at the sides.
        side_crowding: f64 = 0.5,
    }
}

settings! {
    /// How far one splash's cone may differ from the usual: by a factor, or for `dome`, by a sum.
    VARIETY: VarietySettings {
        spread: Lerp = Lerp(0.72, 1.22),
        /// By how small it is.
        small: Lerp = Lerp(1.0, 0.6),
        trumpet: Lerp = Lerp(0.5, 1.6),
        dome: Lerp = Lerp(-0.1, 0.2),
        near: Lerp = Lerp(0.7, 1.12),
    }
}

settings! {
    FINGERS: FingerSettings {
        /// The height of the greatest on the far half and on the near, and of the others at random.
        greatest: [f64; 2] = [1.08, 0.98],
        others: Lerp = Lerp(0.72, 1.0),
        /// How far one may bend aside.
        bend: f64 = 0.2,
    }
}

pub struct Flight<'a> {
    pub launch: &'a Launch,
    pub half: Half,
    cone: Cone,
    /// Each finger's x, height and bend, from left to right.
    fingers: Vec<[f64; 3]>,
    phase: f64,
    /// 1 where it rises from the lips of a crater, and 0 where it stands on a flat surface.
    shouldered: f64,
    lopsided: f64,
    lean: f64,
    round: &'a Surroundings,
}

/// What depends on the age alone.
#[derive(Clone, Copy)]
pub struct Moment {
    rise: f64,
    spread: f64,
    fall: f64,
    foot: f64,
    waver: f64,
    grown: f64,
}

/// A point of a sheet in the air.
#[derive(Clone, Copy)]
pub struct Place {
    pub drawn: Point,
    /// Above the surface; negative once it has fallen in. A fan has no surface to fall into.
    pub height: f64,
    /// From the axis: to the right, and towards the viewer.
    pub aside: f64,
    pub depth: f64,
}

impl Cone {
    fn of(launch: &Launch) -> Self {
        let usual = match launch.impact.kind {
            ImpactKind::Plunge => CROWN,
            ImpactKind::Splat => SPLAT,
            ImpactKind::Surge => FAN,
        };
        let dealt = |range: Lerp, which: u64| range.at(chance(launch.seed, 20 + which));
        Self {
            spread: usual.spread * VARIETY.small.at(launch.small) * dealt(VARIETY.spread, 0),
            trumpet: usual.trumpet * dealt(VARIETY.trumpet, 1),
            dome: usual.dome + dealt(VARIETY.dome, 2),
            near: usual.near * dealt(VARIETY.near, 3),
            ..usual
        }
    }
}

impl<'a> Flight<'a> {
    pub fn new(launch: &'a Launch, half: Half, pattern: &Pattern, round: &'a Surroundings) -> Self {
        let tips = pattern.knots.iter().filter_map(|knot| {
            let height = match knot.rank? {
                0 => FINGERS.greatest[half as usize],
                _ if knot.is_at_side() && half == Half::Near => FINGERS.others.0,
                _ => FINGERS.others.at(chance(knot.key, 1)),
            };
            Some([knot.at.x, height, Lerp(-FINGERS.bend, FINGERS.bend).at(chance(knot.key, 2))])
        });
        let mut fingers: Vec<[f64; 3]> = tips.collect();
        fingers.sort_by(|one, other| one[0].total_cmp(&other[0]));
        let signed = |which| Lerp(-1.0, 1.0).at(chance(launch.seed, which));
        let lopsided = (FLIGHT.lopsided * signed(0) + FLIGHT.downrange * launch.lean)
            .clamp(-FLIGHT.max_lopsided, FLIGHT.max_lopsided);
        Self {
            launch,
            half,
            cone: Cone::of(launch),
            fingers,
            shouldered: if round.ground.is_some() && launch.impact.kind == ImpactKind::Plunge {
                launch.perspective.side_on()
            } else {
                0.0
            },
            phase: chance(launch.seed, 6 + half as u64),
            lopsided,
            lean: launch.lean + FLIGHT.sway * signed(1),
            round,
        }
    }

    /// How far a note on its height or width leaves the sheet spreading.
    fn reach(launch: &Launch) -> f64 {
        let natural = launch.natural();
        (launch.height * natural.height).sqrt().min(natural.height) * launch.width / natural.width
    }

    /// Half its width at the rim, when it is open.
    pub fn half_span(launch: &Launch) -> f64 {
        FLIGHT.span[0] * launch.width + FLIGHT.span[1] * Cone::of(launch).spread * Self::reach(launch)
    }

    pub fn moment(&self, age: f64) -> Moment {
        let age = age.max(0.0);
        let rush = |[rate, speed]: [f64; 2]| 1.0 - libm::exp(-rate * age) + speed * age;
        Moment {
            rise: rush(FLIGHT.rise) * FLIGHT.scales[0] * self.launch.height * self.cone.height,
            spread: rush(FLIGHT.spread) * FLIGHT.scales[1] * Self::reach(self.launch) * self.cone.spread,
            fall: FLIGHT.fall
                * FLIGHT.sag.at(self.launch.thick)
                * libm::pow(age, FLIGHT.fall_power.at(self.launch.thick))
                * self.launch.height
                * self.cone.height,
            grown: FLIGHT.growing.at(age) * self.shouldered,
            waver: FLIGHT.waver * FLIGHT.wavering.at(age),
            foot: self.cone.foot * self.launch.foot_radius_at(age),
        }
    }

    /// The height and bend of the rim, eased from one finger to the next.
    fn rim(&self, x: f64) -> [f64; 2] {
        let next = self.fingers.partition_point(|finger| finger[0] < x).clamp(1, self.fingers.len() - 1);
        let [left, right] = [self.fingers[next - 1], self.fingers[next]];
        let t = smoothstep((x - left[0]) / (right[0] - left[0]));
        [1, 2].map(|index| Lerp(left[index], right[index]).at(t))
    }

    pub fn place(&self, Point { x, y }: Point, now: Moment) -> Place {
        let wave = libm::sin(TAU * (FLIGHT.waves[0] * x + FLIGHT.waves[1] * y + self.phase));
        let (tip, x) = (x, x + now.waver * wave * (1.0 - x * x) * y.min(1.0).sqrt());
        let (launch, is_near) = (self.launch, self.half == Half::Near);
        let (sin, cos) = libm::sincos(self.cone.sweep * FRAC_PI_2 * Lerp(x, x * x * x).at(FLIGHT.side_crowding));
        let [tall, bend] = self.rim(tip);
        // All of a fan's near half is smaller, but a crown's two halves meet at the sides.
        let near = if is_near { Lerp(1.0, self.cone.near).at(Lerp(1.0, cos).at(self.cone.roundness)) } else { 1.0 };
        let out = y * Lerp(1.0, tall).at(y.min(1.0).powi(2));
        let risen = now.rise * out * near * (1.0 - self.cone.dome * sin * sin * y) * (1.0 + self.lopsided * sin);
        let fallen = launch.down * now.fall * FLIGHT.falls.at(y) * FLIGHT.arching.at(y.min(1.0).powi(4));
        let free = risen + fallen.dot(launch.up);
        let height = if launch.impact.kind == ImpactKind::Surge { f64::INFINITY } else { free };
        let shown = if height.is_finite() { free.max(0.0) } else { free };

        let flare = self.cone.flare * libm::exp(-now.rise * y / (FLIGHT.flare_height * launch.height));
        let root = now.foot * (1.0 + self.cone.flare);
        let to_lips = self.round.ground.as_ref().map_or(0.0, |ground| ground.short_of_lips(root, sin)) * now.grown;
        let shoulder = self.cone.flare * now.foot * self.shouldered + to_lips;
        // A fan's near half lies over the liquid, so it starts from a point.
        let foot =
            if is_near && launch.impact.kind == ImpactKind::Surge { now.foot * y.min(1.0).sqrt() } else { now.foot };
        let radius = foot * (1.0 + flare * (1.0 - self.shouldered))
            + shoulder * libm::exp(-y / FLIGHT.shoulder_height)
            + now.spread
                * Lerp(near, 1.0).at(self.cone.roundness.sqrt())
                * Lerp(out, out.powi(2) * y.min(1.0).powi(2)).at(self.cone.trumpet);
        // What has fallen in is gone, and must not lie on the surface.
        let radius = Lerp(root.min(radius), radius).at(FLIGHT.afloat.at(height.min(0.0) / launch.height));
        let aside = radius * sin + now.spread * bend * y.powi(4) + self.lean * risen + fallen.dot(launch.across());
        let depth = self.cone.roundness * if is_near { radius * cos } else { -radius * cos };
        let level = launch.perspective.squash;
        let steeper = (FLIGHT.squash - level).max(0.0) * FLIGHT.airborne.at(shown / launch.natural().height);
        let sunk = self.cone.sunk * now.rise * (1.0 - y.min(1.0));
        let (fitted, raised) = self.round.fit(aside, shown - steeper * depth - sunk);
        let drawn = launch.foot + launch.across() * fitted + launch.up * (raised - level * depth);
        Place { drawn: self.round.stop(drawn), height, aside, depth }
    }
}
