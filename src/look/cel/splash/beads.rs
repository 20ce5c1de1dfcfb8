//! The lace of a sheet, and the drops that it breaks into. Water gathers at the knots while the strands between them
//! thin and snap, and each knot flies on as a comma, with one strand for its tail.

use kurbo::Point;

use super::comma::Comma;
use super::flight::{Flight, Moment, Place};
use super::launch::Launch;
use super::membrane::{torn, torn_at};
use super::pattern::{Knot, Pattern, Strand, chance};
use crate::geom::random;
use crate::look::tuning::{Lerp, Smoothstep, settings};
use crate::take::impact::{Impact, ImpactKind};

settings! {
    /// Radii are in the launch's `detail`, and ages in lives.
    KNOTS: KnotSettings {
        /// The heads of the greatest finger, the next, and the rest.
        greatest: f64 = 0.054,
        second: f64 = 0.043,
        tips: Lerp = Lerp(0.025, 0.038),
        /// Small, medium and large knots: the fraction up to each, and its radius.
        sizes: [(f64, f64); 3] = [(0.3, 0.014), (0.68, 0.025), (1.0, 0.038)],
        /// By x: knots at the sides are seen one behind another, so they are small.
        facing: Smoothstep = Smoothstep(1.5, 0.7),
        /// By y: the water has left the root for the tips.
        high: Smoothstep = Smoothstep(-0.1, 0.6),
        /// A radius is at most this fraction of the knot's room, so that two don't make a lump.
        crowding: f64 = 0.27,
        /// The near half's are smaller.
        near: f64 = 0.88,
        thick: Lerp = Lerp(1.0, 1.55),
        /// By `holes`: with no lace, the fingers have all the water.
        share: Lerp = Lerp(1.25, 1.0),
        /// A small splash keeps its points.
        small: Lerp = Lerp(1.0, 0.7),
        /// A fast finger is pointed, and its head swells as it slows.
        swelling: Smoothstep = Smoothstep(0.1, 0.62),
        /// It has shrunk to nothing by this age: by its radius, and at random.
        large: Smoothstep = Smoothstep(0.008, 0.03),
        life: Lerp = Lerp(1.15, 1.85),
        life_chance: Lerp = Lerp(0.88, 1.1),
        shrinking: Smoothstep = Smoothstep(1.0, 0.42),
        /// One that is hidden shrinks away as it parts from the lace.
        hiding: Smoothstep = Smoothstep(0.76, 0.6),
        /// Those of the lace mostly die in the air, and leave the fingers' heads to land.
        lace_life: f64 = 0.8,
        /// A drop with at least this radius splashes as it lands.
        splashing: f64 = 0.011,
        /// A fan's drops die in the air.
        fan_life: f64 = 0.9,
    }
}

settings! {
    /// Ages are as `membrane::torn` gives them.
    STRANDS: StrandSettings {
        /// The radius at its waist, while the film holds.
        waist: Lerp = Lerp(0.005, 0.01),
        /// When it snaps, at random: one that is no tail, and one that is.
        snap: Lerp = Lerp(0.56, 0.69),
        tail_snap: Lerp = Lerp(0.64, 0.8),
        /// How long it thins before that, and how long its ends take to draw in.
        thinning: f64 = 0.2,
        recoil: f64 = 0.08,
        /// Where it snaps, from its upper end.
        middle: Lerp = Lerp(0.38, 0.62),
        tail_length: f64 = 0.9,
        /// A tail turns to trail along its drop's path in this time.
        turning: f64 = 0.22,
        /// It is drawn as a drop by itself this long after, when what was too thin to show has been drawn in.
        parted: f64 = 0.15,
        /// It then shows this much of the path, in lives, and at most this many radii, as it ages.
        trail: Lerp = Lerp(0.5, 0.1),
        trail_radii: Lerp = Lerp(7.0, 2.7),
        rounding: Smoothstep = Smoothstep(0.62, 1.0),
    }
}

settings! {
    SPECKS: SpeckSettings {
        /// At full `drops`: the fraction of strands that leave one as they snap, and how many each finger throws ahead.
        satellites: f64 = 0.6,
        thrown: u64 = 2,
        radius: Lerp = Lerp(0.008, 0.018),
        /// They are the only drops of a small splash.
        small: Lerp = Lerp(1.0, 1.7),
        /// The y of one that is thrown ahead, and how far it strays in x.
        ahead: Lerp = Lerp(1.06, 1.3),
        stray: f64 = 0.16,
        born: Lerp = Lerp(0.0, 0.14),
        growth: f64 = 0.1,
        /// For how long it is seen.
        life: Lerp = Lerp(0.55, 1.0),
        trail: f64 = 0.05,
    }
}

/// The points of a strand's spine.
const POINTS: usize = 9;
const BISECTIONS: u32 = 14;

#[derive(Default)]
pub struct Beads {
    /// Those that are still part of the sheet.
    pub joined: Vec<Comma>,
    /// Each with the number that a note hides it by.
    pub free: Vec<(usize, Comma)>,
}

/// A sheet's lace at one age.
struct Lace<'a> {
    flight: &'a Flight<'a>,
    pattern: &'a Pattern,
    now: Moment,
    age: f64,
    torn: f64,
}

pub fn of(flight: &Flight, pattern: &Pattern) -> Beads {
    let age = flight.launch.age();
    let lace = Lace { flight, pattern, now: flight.moment(age), age, torn: torn(flight.launch, age) };
    let mut beads = Beads::default();
    (0..pattern.knots.len()).for_each(|knot| lace.add_knot(knot, &mut beads));
    beads.free.extend(lace.specks());
    beads
}

/// A half's drops are counted through its knots and then its specks. The two halves take turns.
fn number(flight: &Flight, index: usize) -> usize {
    2 * index + flight.half as usize
}

fn is_hidden(flight: &Flight, index: usize) -> bool {
    flight.launch.impact.shape.hidden_drops.contains(number(flight, index))
}

/// A knot's, as it would be with no surface to fall into.
fn radius(flight: &Flight, pattern: &Pattern, index: usize, age: f64) -> f64 {
    let (launch, knot) = (flight.launch, &pattern.knots[index]);
    let full = match knot.rank {
        Some(0) => KNOTS.greatest,
        Some(1) => KNOTS.second,
        Some(_) => KNOTS.tips.at(chance(knot.key, 3)),
        None => KNOTS.sizes.iter().find(|size| chance(knot.key, 3) < size.0).map_or(0.0, |size| size.1),
    };
    let full = if knot.rank.is_some() {
        full
    } else {
        (full * KNOTS.facing.at(knot.at.x.abs()) * KNOTS.high.at(knot.at.y)).min(KNOTS.crowding * knot.room)
    };
    let is_doubled = knot.at.x.abs() > 0.99 && flight.half == super::Half::Near;
    let full = if is_doubled { full.min(KNOTS.sizes[0].1) } else { full };
    let life = KNOTS.life.at(KNOTS.large.at(full)) * KNOTS.life_chance.at(chance(knot.key, 4));
    let life = if knot.rank.is_some() { life } else { life * KNOTS.lace_life };
    let life = if launch.impact.kind == ImpactKind::Surge { KNOTS.fan_life * life } else { life };
    let side = if flight.half == super::Half::Near { KNOTS.near } else { 1.0 };
    let side = side * KNOTS.small.at(launch.small) * KNOTS.share.at(launch.holes.max(launch.thick));
    // One that is still held by the film lasts as long as that does.
    let left = KNOTS.shrinking.at(torn(launch, age).min(age) / life).sqrt() * launch.left_at(age);
    let left = if is_hidden(flight, index) { left * KNOTS.hiding.at(torn(launch, age)) } else { left };
    full * side
        * launch.weight()
        * KNOTS.thick.at(launch.thick)
        * KNOTS.swelling.at(age + 0.25 * launch.thick).sqrt()
        * left
}

impl Lace<'_> {
    /// How long ago a strand snapped; negative before.
    fn since_snap(&self, index: usize) -> f64 {
        let span = if self.is_tail(index) { STRANDS.tail_snap } else { STRANDS.snap };
        self.torn - span.at(chance(self.pattern.strands[index].key, 0)) / torn_at(1.0, self.waist(index).y)
    }

    fn is_tail(&self, strand: usize) -> bool {
        self.pattern.knots[self.pattern.strands[strand].ends[0]].tail == Some(strand)
    }

    /// Where a strand snaps.
    fn waist(&self, index: usize) -> Point {
        let Strand { ends, key } = self.pattern.strands[index];
        let along = if self.is_tail(index) { STRANDS.tail_length } else { STRANDS.middle.at(chance(key, 1)) };
        self.pattern.knots[ends[0]].at.lerp(self.pattern.knots[ends[1]].at, along)
    }

    /// 1 in the air, and 0 once `at` has fallen in.
    fn above(&self, at: Point, radius: f64) -> f64 {
        Smoothstep(-radius, 1.5 * radius + f64::EPSILON).at(self.flight.place(at, self.now).height)
            * Smoothstep(0.0, 0.1).at(at.y)
    }

    fn add_knot(&self, index: usize, beads: &mut Beads) {
        let (knot, launch) = (&self.pattern.knots[index], self.flight.launch);
        let radius = radius(self.flight, self.pattern, index, self.age);
        let radius = radius * self.above(knot.at, radius);
        let mut arms = Vec::new();
        let mut is_free = super::membrane::is_gone(launch);
        for (which, strand) in self.pattern.strands.iter().enumerate().filter(|(_, it)| it.ends.contains(&index)) {
            let (since, waist_at) = (self.since_snap(which), self.waist(which));
            let full = STRANDS.waist.at(chance(strand.key, 2)) * launch.weight() * KNOTS.thick.at(launch.thick);
            let grown = KNOTS.swelling.at(self.age).sqrt() * launch.left_at(self.age);
            let waist = full * grown * (-since / STRANDS.thinning).clamp(0.0, 1.0).sqrt() * self.above(waist_at, full);
            let is_own_tail = knot.tail == Some(which);
            let left = if is_own_tail { 1.0 } else { (1.0 - since / STRANDS.recoil).clamp(0.0, 1.0).powi(2) };
            is_free &= since > if is_own_tail { STRANDS.parted } else { STRANDS.recoil };
            if left == 0.0 || radius.max(waist) <= 0.0 {
                continue;
            }
            let along = |step: usize| knot.at.lerp(waist_at, left * step as f64 / (POINTS - 1) as f64);
            let mut spine = Vec::from_iter((0..POINTS).map(|step| self.flight.place(along(step), self.now).drawn));
            let turned =
                if is_own_tail { 1.0 - (1.0 - (since / STRANDS.turning).clamp(0.0, 1.0)).powi(2) } else { 0.0 };
            if turned > 0.0 {
                let round = STRANDS.rounding.at(self.torn);
                let trail = self.trail(knot.at, STRANDS.trail.at(round), radius * STRANDS.trail_radii.at(round));
                spine.iter_mut().zip(trail).for_each(|(at, trailing)| *at = at.lerp(trailing, turned));
            }
            arms.push(Comma { spine, radius, waist, is_tail: is_own_tail });
        }
        if knot.tail.is_none() && radius > 0.0 {
            let spine = self.trail(knot.at, SPECKS.trail, radius * STRANDS.trail_radii.1);
            arms.push(Comma { spine, radius, waist: 0.0, is_tail: true });
        }
        match is_free {
            true => beads.free.extend(arms.into_iter().map(|drop| (number(self.flight, index), drop))),
            false => beads.joined.extend(arms),
        }
    }

    /// The path that `at` has flown in the last `time`, cut down to about `longest`.
    fn trail(&self, at: Point, time: f64, longest: f64) -> Vec<Point> {
        let back = |time: f64| self.flight.place(at, self.flight.moment(self.age - time)).drawn;
        let [head, middle, end] = [0.0, 0.5 * time, time].map(back);
        let length = head.distance(middle) + middle.distance(end);
        let time = time * longest / length.hypot(longest).max(f64::EPSILON);
        let [middle, end] = [0.5 * time, time].map(back);
        // The parabola through the three.
        let bow = 4.0 * (middle - head.midpoint(end));
        (0..POINTS)
            .map(|step| step as f64 / (POINTS - 1) as f64)
            .map(|t| head.lerp(end, t) + bow * t * (1.0 - t))
            .collect()
    }

    /// The smallest drops: those thrown ahead of the fingers, and those left where a strand snaps.
    fn specks(&self) -> Vec<(usize, Comma)> {
        let launch = self.flight.launch;
        let tips = self.pattern.knots.iter().filter(|knot| knot.rank.is_some());
        let thrown = tips.flat_map(|tip| {
            (0..SPECKS.thrown).map(|which| {
                let key = random::mix(tip.key, 10 + which);
                let x = (tip.at.x + Lerp(-SPECKS.stray, SPECKS.stray).at(chance(key, 0))).clamp(-1.0, 1.0);
                (key, Point::new(x, SPECKS.ahead.at(chance(key, 1))), self.age - SPECKS.born.at(chance(key, 2)), 1.0)
            })
        });
        let satellites = self.pattern.strands.iter().enumerate().map(|(index, strand)| {
            (strand.key, self.waist(index), self.since_snap(index) + 0.5 * SPECKS.growth, SPECKS.satellites)
        });
        let speck = |(key, at, since, share): (u64, Point, f64, f64)| {
            let life = SPECKS.life.at(chance(key, 5));
            let dealt = Smoothstep(0.0, 0.1).at(launch.specks * share * (1.0 - launch.thick) - chance(key, 6));
            let size = dealt * Smoothstep(0.0, SPECKS.growth).at(since) * Smoothstep(life, 0.4 * life).at(since);
            let radius = SPECKS.small.at(launch.small)
                * SPECKS.radius.at(chance(key, 7).powi(2))
                * launch.weight()
                * size.sqrt()
                * launch.left_at(self.age);
            (radius > 0.0).then(|| {
                let spine = self.trail(at, SPECKS.trail, radius * STRANDS.trail_radii.0);
                Comma { spine, radius: radius * self.above(at, radius), waist: 0.0, is_tail: true }
            })
        };
        let shown =
            (self.pattern.knots.len()..).zip(thrown.chain(satellites)).filter(|it| !is_hidden(self.flight, it.0));
        shown.filter_map(|(index, it)| Some((number(self.flight, index), speck(it)?))).collect()
    }
}

/// The impacts of the fingers' heads that have come down on the surface that the sheet stands on.
pub fn landings(flight: &Flight, pattern: &Pattern) -> Vec<Impact> {
    let launch = flight.launch;
    let landing = |(index, knot): (usize, &Knot)| {
        let place = |age: f64| flight.place(knot.at, flight.moment(age));
        if knot.rank.is_none() || place(launch.age()).height >= 0.0 {
            return None;
        }
        // Bisection from fixed ends, so that every frame finds the same moment.
        let halved = |[up, down]: [f64; 2], _| match f64::midpoint(up, down) {
            middle if place(middle).height < 0.0 => [up, middle],
            middle => [middle, down],
        };
        let [_, when] = (0..BISECTIONS).fold([0.0, Launch::LIVES_SHOWN], halved);
        let (Place { aside, depth, .. }, radius) = (place(when), radius(flight, pattern, index, when));
        let is_drop = torn(launch, when) > STRANDS.tail_snap.1 && radius > KNOTS.splashing * launch.detail;
        (is_drop && when < launch.age()).then(|| launch.landing(knot.key, when, radius, [aside, depth]))
    };
    pattern.knots.iter().enumerate().filter_map(landing).collect()
}
