//! Where each point of a sheet is drawn at any age: out fast, hanging, and falling back.

use std::f64::consts::{FRAC_PI_2, TAU};

use kurbo::Point;

use super::Half;
use super::character::Character;
use super::launch::Launch;
use super::pattern::Pattern;
use super::surroundings::Surroundings;
use crate::geom::ease::smoothstep;
use crate::geom::random::chance;
use crate::look::corrected::Moved;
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
    sunk: 0.02,
    foot: 1.0,
    sweep: 1.0,
    roundness: 1.0,
};
const SPLAT: Cone = Cone {
    height: 0.84,
    spread: 0.95,
    trumpet: 0.35,
    dome: 0.18,
    near: 0.85,
    flare: 0.8,
    sunk: 0.0,
    foot: 1.3,
    sweep: 1.0,
    roundness: 0.8,
};
const FAN: Cone = Cone {
    height: 1.25,
    spread: 1.15,
    trumpet: 0.28,
    dome: 0.56,
    near: 0.56,
    flare: 1.5,
    sunk: 0.03,
    foot: 0.8,
    sweep: 0.58,
    roundness: 0.0,
};

settings! {
    /// Ages are in lives, and lengths in heights.
    FLIGHT: FlightSettings {
        /// Upwards and outwards: the rate at which the first rush dies, and the speed that is left.
        rise: [f64; 2] = [6.5, 0.36],
        /// Thick liquid stretches slowly, so that rate is less by this factor.
        thick_rush: Lerp = Lerp(1.0, 0.7),
        spread: [f64; 2] = [3.8, 0.55],
        thick_spread: Lerp = Lerp(1.0, 0.68),
        /// Factors on those, so that the rim is about one height up and one `spread` out as it hangs.
        scales: [f64; 2] = [0.9, 0.9],
        /// Its half-width when it is open, in the foot's widths and in its spread.
        span: [f64; 2] = [0.6, 0.9],
        /// It has fallen this far after one life. A power above 2 makes it hang.
        fall: f64 = 0.62,
        fall_power: Lerp = Lerp(2.5, 2.7),
        /// The height over which the flare dies away.
        flare_height: f64 = 0.11,
        /// A factor on the flare, by the splash's height in its widths.
        slender: Smoothstep = Smoothstep(1.5, 3.0),
        slender_flare: Lerp = Lerp(1.0, 1.7),
        small_flare: Lerp = Lerp(1.0, 1.5),
        /// A fan's root lies over its crest. That dies away over this much of y.
        drape_height: f64 = 0.2,
        /// Thick liquid is drawn back to its foot, by age, rather than falling. By y: a gob that has left it is not.
        recoiling: Smoothstep = Smoothstep(0.36, 0.98),
        held: Smoothstep = Smoothstep(1.22, 1.0),
        /// It keeps this much of its spread, so it slumps outwards, and is spared as much of its fall.
        slump: f64 = 0.55,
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
        /// How many lobes a half's rim has.
        lobes: f64 = 1.3,
        /// How lopsided it is by chance, in height and in lean.
        lopsided: f64 = 0.2,
        max_lopsided: f64 = 0.6,
        sway: f64 = 0.11,
        /// How much of the angle round the axis goes as x³. Holes would otherwise crowd at the sides.
        side_crowding: f64 = 0.5,
    }
}

settings! {
    FINGERS: FingerSettings {
        /// The height of the greatest on the far half and on the near, and of the others at random.
        greatest: [f64; 2] = [1.08, 0.98],
        others: Lerp = Lerp(0.72, 1.0),
        /// Those at the sides are seen edge on, and would be wires if they were long.
        sides: [f64; 2] = [0.8, 0.66],
        /// How far one may bend aside.
        bend: f64 = 0.2,
        /// It bends by at most this fraction of the way to the next, so that two don't cross.
        room: f64 = 0.3,
        /// They curl outwards as they slow: how far, by age and by y, and how far down for each unit of that.
        curl: f64 = 0.2,
        curling: Smoothstep = Smoothstep(0.0, 0.6),
        droop: f64 = 0.45,
    }
}

pub struct Flight<'a> {
    pub launch: &'a Launch,
    pub half: Half,
    cone: Cone,
    /// Each finger's x, height and bend, from left to right.
    fingers: Vec<[f64; 3]>,
    phase: f64,
    twist: f64,
    /// 1 where it rises from the lips of a crater, and 0 where it stands on a flat surface.
    shouldered: f64,
    lopsided: f64,
    lean: f64,
    pub round: &'a Surroundings,
    /// On the other frames that it was sculpted on, by their seconds from now.
    others: Vec<(f64, Flight<'a>, Moment)>,
}

/// What depends on the age alone.
#[derive(Clone, Copy)]
pub struct Moment {
    rise: f64,
    spread: f64,
    fall: f64,
    foot: f64,
    recoil: f64,
    curl: f64,
    waver: f64,
    grown: f64,
}

/// A point of a sheet in the air.
#[derive(Clone, Copy)]
pub struct Place {
    pub drawn: Point,
    /// Above the surface; negative once it has fallen in. Only its own wave takes back a fan's drops.
    pub height: f64,
    /// From the axis: to the right, and towards the viewer.
    pub aside: f64,
    pub depth: f64,
}

/// How far a sheet that is thick or small has been drawn back to its foot.
pub fn recoil(launch: &Launch, age: f64) -> f64 {
    launch.firm() * FLIGHT.recoiling.at(age)
}

impl Cone {
    fn of(launch: &Launch) -> Self {
        let usual = match launch.impact.kind {
            ImpactKind::Plunge => CROWN,
            ImpactKind::Splat => SPLAT,
            ImpactKind::Surge => FAN,
        };
        let own = Character::of(launch);
        Self {
            spread: usual.spread * own.spread * FLIGHT.thick_spread.at(launch.thick),
            flare: usual.flare
                * FLIGHT.small_flare.at(launch.small)
                * FLIGHT.slender_flare.at(FLIGHT.slender.at(launch.natural().height / launch.natural().width)),
            trumpet: usual.trumpet * own.trumpet,
            dome: (usual.dome + own.dome) * (1.0 - launch.small),
            near: usual.near * own.near,
            ..usual
        }
    }
}

impl<'a> Flight<'a> {
    pub fn new(launch: &'a Launch, half: Half, pattern: &Pattern, round: &'a Surroundings) -> Self {
        let (own, phase) = (Character::of(launch), chance(launch.seed, 6 + half as u64));
        let tips = pattern.knots.iter().filter_map(|knot| {
            let lobe = 1.0 + own.lobes * (libm::sin(TAU * (0.5 * FLIGHT.lobes * knot.at.x + phase)) - 0.5);
            let height = match knot.rank? {
                0 => FINGERS.greatest[half as usize] * own.horn,
                _ if knot.is_at_side() => FINGERS.sides[half as usize],
                _ => FINGERS.others.at(chance(knot.key, 1)) * lobe,
            };
            Some([knot.at.x, height, Lerp(-FINGERS.bend, FINGERS.bend).at(chance(knot.key, 2))])
        });
        let mut fingers: Vec<[f64; 3]> = tips.collect();
        fingers.sort_by(|one, other| one[0].total_cmp(&other[0]));
        for index in 0..fingers.len() {
            let [x, _, bend] = fingers[index];
            let next = if bend < 0.0 { index.checked_sub(1) } else { Some(index + 1) };
            let room = next.and_then(|next| fingers.get(next)).map_or(1.0, |next| FINGERS.room * (next[0] - x).abs());
            fingers[index][2] = bend.clamp(-room, room);
        }
        let signed = |which| Lerp(-1.0, 1.0).at(chance(launch.seed, which));
        let lopsided = (FLIGHT.lopsided * signed(0) + FLIGHT.downrange * launch.lean)
            .clamp(-FLIGHT.max_lopsided, FLIGHT.max_lopsided);
        let other = |(seconds, launch, round): &'a (f64, Launch, Surroundings)| {
            let flight = Self::new(launch, half, pattern, round);
            let moment = flight.moment(launch.age());
            (*seconds, flight, moment)
        };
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
            phase,
            twist: if half == Half::Far { own.twist } else { -own.twist },
            lopsided,
            lean: launch.lean + FLIGHT.sway * signed(1),
            round,
            others: round.other_frames.iter().map(other).collect(),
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
        let (age, slowed) = (age.max(0.0), FLIGHT.thick_rush.at(self.launch.thick));
        let rush = |[rate, speed]: [f64; 2]| 1.0 - libm::exp(-rate * slowed * age) + speed * age;
        Moment {
            rise: rush(FLIGHT.rise) * FLIGHT.scales[0] * self.launch.height * self.cone.height,
            spread: rush(FLIGHT.spread) * FLIGHT.scales[1] * Self::reach(self.launch) * self.cone.spread,
            recoil: recoil(self.launch, age),
            curl: FINGERS.curl * FINGERS.curling.at(age) * (1.0 - self.launch.small),
            fall: FLIGHT.fall
                * libm::pow(age, FLIGHT.fall_power.at(self.launch.thick))
                * self.launch.height
                * self.cone.height,
            grown: FLIGHT.growing.at(age) * self.shouldered,
            waver: FLIGHT.waver * FLIGHT.wavering.at(age) * (1.0 - self.launch.thick),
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

    pub fn place(&self, at: Point, now: Moment) -> Place {
        let (place, moved) = (self.unsculpted(at, now), self.moved(at));
        Place { drawn: place.drawn + moved.by, ..place }
    }

    /// What sculpts have made of a point, at the age that the splash has.
    pub fn moved(&self, at: Point) -> Moved {
        let place = |seconds: f64| match self.others.iter().find(|other| other.0 == seconds) {
            Some((_, flight, moment)) => flight.unsculpted(at, *moment),
            None => self.unsculpted(at, self.moment(self.launch.age() + seconds / self.launch.life)),
        };
        self.round.warp.moved(self.half.into(), |seconds| place(seconds).drawn)
    }

    pub fn unsculpted(&self, Point { x, y }: Point, now: Moment) -> Place {
        let wave = libm::sin(TAU * (FLIGHT.waves[0] * x + FLIGHT.waves[1] * y + self.phase));
        let (tip, x) =
            (x, x + (1.0 - x * x) * (now.waver * wave * y.min(1.0).sqrt() + self.twist * y.min(1.0).powi(2)));
        let (launch, is_near) = (self.launch, self.half == Half::Near);
        let (sin, cos) = libm::sincos(self.cone.sweep * FRAC_PI_2 * Lerp(x, x * x * x).at(FLIGHT.side_crowding));
        let [tall, bend] = self.rim(tip);
        // All of a fan's near half is smaller, but a crown's two halves meet at the sides.
        let near = if is_near { Lerp(1.0, self.cone.near).at(Lerp(1.0, cos).at(self.cone.roundness)) } else { 1.0 };
        let out = y * Lerp(1.0, tall).at(y.min(1.0).powi(2));
        let recoil = now.recoil * FLIGHT.held.at(y);
        let curl = now.spread * now.curl * sin * y.min(1.0).powi(8) * (1.0 - recoil);
        let risen = now.rise * out * near * (1.0 - self.cone.dome * sin * sin * y) * (1.0 + self.lopsided * sin);
        let risen = risen * (1.0 - recoil) - FINGERS.droop * curl * sin;
        let fallen = launch.down * now.fall * FLIGHT.falls.at(y) * FLIGHT.arching.at(y.min(1.0).powi(4));
        let fallen = fallen * (1.0 - (FLIGHT.slump * launch.thick).max(launch.small) * FLIGHT.held.at(y));
        let free = risen + fallen.dot(launch.up);

        let crest = self.round.crest();
        let flare = crest.map_or(1.0, |crest| crest.footing_beside(sin * now.foot * (1.0 + self.cone.flare)))
            * self.cone.flare
            * libm::exp(-now.rise * y / (FLIGHT.flare_height * launch.height));
        let root = now.foot * (1.0 + self.cone.flare);
        let to_lips = self.round.ground.as_ref().map_or(0.0, |ground| ground.short_of_lips(root, sin)) * now.grown;
        let shoulder = self.cone.flare * now.foot * self.shouldered + to_lips;
        let radius = now.foot * (1.0 + flare * (1.0 - self.shouldered))
            + shoulder * libm::exp(-y / FLIGHT.shoulder_height)
            + now.spread
                * Lerp(1.0, FLIGHT.slump).at(recoil)
                * Lerp(near, 1.0).at(self.cone.roundness.sqrt())
                * Lerp(out, out.powi(2) * y.min(1.0).powi(2)).at(self.cone.trumpet);
        let strayed = curl + now.spread * bend * y.powi(4) + self.lean * risen + fallen.dot(launch.across());
        let floor = match launch.impact.kind {
            ImpactKind::Surge => f64::NEG_INFINITY,
            _ => self.round.ground.as_ref().map_or(0.0, |ground| -ground.drop_off(radius * sin + strayed)),
        };
        let (height, shown) = (free - floor, free.max(floor));
        // What has fallen in is gone, and must not lie on the surface.
        let radius = Lerp(root.min(radius), radius).at(FLIGHT.afloat.at(height.min(0.0) / launch.height));
        let aside = radius * sin + strayed;
        let depth = self.cone.roundness * if is_near { radius * cos } else { -radius * cos };
        let level = launch.perspective.squash;
        let steeper = (FLIGHT.squash - level).max(0.0) * FLIGHT.airborne.at(shown / launch.natural().height);
        let sunk = self.cone.sunk * now.rise * (1.0 - y.min(1.0)) * (1.0 - x * x);
        let (fitted, raised) = self.round.fit(aside, shown - steeper * depth - sunk);
        let raised = raised + crest.map_or(0.0, |crest| crest.drape(fitted) * libm::exp(-y / FLIGHT.drape_height));
        let height = crest.map_or(height, |crest| raised + sunk - crest.stand(fitted));
        let drawn = launch.place(fitted, raised - level * depth);
        Place { drawn: self.round.stop(drawn), height, aside, depth }
    }
}
