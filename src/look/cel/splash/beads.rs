//! The lace of a sheet, and the drops that it breaks into. Water gathers at the knots while the strands between them
//! thin and snap, and each knot flies on as a comma, with one strand for its tail.

use kurbo::Point;

use super::comma::Comma;
use super::flight::{Flight, Moment};
use super::membrane::{self, torn, torn_at};
use super::pattern::{Pattern, Strand};
use super::{gobs, knots, specks};
use crate::geom::random::chance;
use crate::look::tuning::{Lerp, Smoothstep, settings};

settings! {
    /// Ages are as `membrane::torn` gives them.
    STRANDS: StrandSettings {
        /// The radius at its waist, while the film holds.
        waist: Lerp = Lerp(0.0065, 0.013),
        /// When it snaps, at random: most, and the neck of a finger. Any other that lasted would make an elbow.
        snap: Lerp = Lerp(0.44, 0.52),
        tail_snap: Lerp = Lerp(0.49, 0.57),
        /// How long it thins before that, and how long its ends take to draw in.
        thinning: f64 = 0.12,
        recoil: f64 = 0.065,
        /// Where it snaps, from its upper end.
        middle: Lerp = Lerp(0.38, 0.62),
        tail_length: f64 = 0.8,
        /// What is at the surface is not drawn: by its height in its radii, and by its y.
        clear: Smoothstep = Smoothstep(-1.0, 1.5),
        off_root: Smoothstep = Smoothstep(0.0, 0.1),
        /// A tail turns to trail along its drop's path in this time.
        turning: f64 = 0.13,
        /// It is drawn as a drop by itself this long after, when what was too thin to show has been drawn in.
        parted: f64 = 0.15,
        /// It then shows this much of the path, in lives, and at most this many radii, as it ages.
        trail: Lerp = Lerp(0.5, 0.1),
        trail_radii: Lerp = Lerp(7.0, 2.7),
        rounding: Smoothstep = Smoothstep(0.58, 0.86),
        /// A factor on the last of those, at random, so that some drops are round and some long.
        own_length: Lerp = Lerp(0.15, 1.9),
    }
}

/// The points of a strand's spine.
const POINTS: usize = 9;

#[derive(Default)]
pub struct Beads {
    /// Those that are still part of the sheet.
    pub joined: Vec<Comma>,
    /// Those of them that already read as drops, since the lace is snapping round them.
    pub parting: Numbered,
    pub free: Numbered,
}

/// Each with the number that a note names it by.
pub type Numbered = Vec<(usize, Comma)>;

/// A sheet's lace at one age.
pub struct Lace<'a> {
    pub flight: &'a Flight<'a>,
    pub pattern: &'a Pattern,
    now: Moment,
    pub age: f64,
    torn: f64,
}

pub fn of(flight: &Flight, pattern: &Pattern) -> Beads {
    let age = flight.launch.age();
    let lace = Lace { flight, pattern, now: flight.moment(age), age, torn: torn(flight.launch, age) };
    let mut beads = Beads::default();
    (0..pattern.knots.len()).for_each(|knot| lace.add_knot(knot, &mut beads));
    beads.joined.extend(gobs::of(&lace));
    beads.free.extend(specks::of(&lace));
    beads
}

impl Lace<'_> {
    /// How long ago a strand snapped; negative before.
    pub fn since_snap(&self, index: usize) -> f64 {
        let ends = self.pattern.strands[index].ends.map(|end| &self.pattern.knots[end]);
        // The film at a side is seen edge on. Its strand outlasts it, or it would be left as a hair.
        let lasts = (self.is_tail(index) && ends[0].rank.is_some()) || ends.iter().all(|end| end.is_at_side());
        let span = if lasts { STRANDS.tail_snap } else { STRANDS.snap };
        self.torn - span.at(chance(self.pattern.strands[index].key, 0)) / torn_at(1.0, self.waist(index).y)
    }

    fn is_tail(&self, strand: usize) -> bool {
        self.pattern.knots[self.pattern.strands[strand].ends[0]].tail == Some(strand)
    }

    /// Where a strand snaps.
    pub fn waist(&self, index: usize) -> Point {
        let Strand { ends, key } = self.pattern.strands[index];
        let along = if self.is_tail(index) { STRANDS.tail_length } else { STRANDS.middle.at(chance(key, 1)) };
        self.pattern.knots[ends[0]].at.lerp(self.pattern.knots[ends[1]].at, along)
    }

    /// 1 in the air, and 0 once `at` has fallen in.
    pub fn above(&self, at: Point, radius: f64) -> f64 {
        STRANDS.clear.times(radius + f64::EPSILON).at(self.flight.unsculpted(at, self.now).height)
            * STRANDS.off_root.at(at.y)
    }

    fn add_knot(&self, index: usize, beads: &mut Beads) {
        let (knot, launch) = (&self.pattern.knots[index], self.flight.launch);
        let radius = knots::radius(self.flight, self.pattern, index, self.age);
        let radius = radius * self.above(knot.at, radius);
        let radii =
            Lerp(STRANDS.trail_radii.0, STRANDS.trail_radii.1 * STRANDS.own_length.at(chance(knot.key, 5).powi(2)));
        let mut arms = Vec::new();
        let mut is_free = membrane::is_gone(launch);
        for (which, strand) in self.pattern.strands.iter().enumerate().filter(|(_, it)| it.ends.contains(&index)) {
            let (since, waist_at) = (self.since_snap(which), self.waist(which));
            let full = STRANDS.waist.at(chance(strand.key, 2)) * knots::swelling(launch, self.age);
            let waist = full * (-since / STRANDS.thinning).clamp(0.0, 1.0).sqrt() * self.above(waist_at, full);
            let is_own_tail = knot.tail == Some(which);
            let left = if is_own_tail { 1.0 } else { (1.0 - since / STRANDS.recoil).clamp(0.0, 1.0).powi(2) };
            is_free &= since > if is_own_tail { STRANDS.parted } else { STRANDS.recoil };
            if left == 0.0 || radius.max(waist) <= 0.0 {
                continue;
            }
            let mut spine = self.line(knot.at, knot.at.lerp(waist_at, left));
            let turned =
                if is_own_tail { 1.0 - (1.0 - (since / STRANDS.turning).clamp(0.0, 1.0)).powi(2) } else { 0.0 };
            if turned > 0.0 {
                let round = STRANDS.rounding.at(self.torn);
                let trail = self.trail(knot.at, STRANDS.trail.at(round), radius * radii.at(round));
                spine.iter_mut().zip(trail).for_each(|(at, trailing)| *at = at.lerp(trailing, turned));
            }
            arms.push(Comma { spine, radius, waist, is_tail: is_own_tail });
        }
        if knot.tail.is_none() && radius > 0.0 {
            let spine = self.trail(knot.at, STRANDS.trail.1, radius * radii.1);
            arms.push(Comma { spine, radius, waist: 0.0, is_tail: true });
        }
        let number = knots::number(self.flight, index);
        let is_parting = torn_at(self.torn, knot.at.y) > STRANDS.snap.1;
        for arm in arms.into_iter().map(|arm| self.flight.sculpted(arm, knot.at, Some(number))) {
            if is_free {
                beads.free.push((number, arm));
            } else {
                beads.parting.extend((is_parting && arm.is_tail).then(|| (number, arm.clone())));
                beads.joined.push(arm);
            }
        }
    }

    /// A straight line of the pattern, as it is drawn.
    pub fn line(&self, from: Point, to: Point) -> Vec<Point> {
        let along = |step: usize| from.lerp(to, step as f64 / (POINTS - 1) as f64);
        (0..POINTS).map(|step| self.flight.place(along(step), self.now).drawn).collect()
    }

    /// The path that `at` has flown in the last `time`, cut down to about `longest`.
    pub fn trail(&self, at: Point, time: f64, longest: f64) -> Vec<Point> {
        let back = |time: f64| self.flight.unsculpted(at, self.flight.moment(self.age - time)).drawn;
        let [head, middle, end] = [0.0, 0.5 * time, time].map(back);
        let length = head.distance(middle) + middle.distance(end);
        let time = time * longest / length.hypot(longest).max(f64::EPSILON);
        let [middle, end] = [0.5 * time, time].map(back);
        // The parabola through the three.
        let (bow, sculpted) = (4.0 * (middle - head.midpoint(end)), self.flight.moved(at).about(head));
        (0..POINTS)
            .map(|step| step as f64 / (POINTS - 1) as f64)
            .map(|t| sculpted * (head.lerp(end, t) + bow * t * (1.0 - t)))
            .collect()
    }
}
