//! One plume of mist. It shoots out as a streak and slows, arching over, with lobes on its back and scoops under it.
//! Then it lets go of its foot, each lobe is hollowed to a crescent, and only specks are left.

use kurbo::{Affine, BezPath, Circle, Point, Vec2};

use super::{MIST, Throw};
use crate::geom::fit::{self, direction};
use crate::geom::random;
use crate::look::cel::TOLERANCE;
use crate::look::cel::dials::Dials;
use crate::look::cel::relief::{Capsule, Relief};
use crate::look::cel::splash::Screens;
use crate::look::tuning::{Lerp, Smoothstep, settings};

settings! {
    /// Times are in its lives. A place on its spine runs from 0 at the foot to 1 at the head.
    PLUME: PlumeSettings {
        /// It covers all but e^(−`drag` t) of its length by t, and creeps on by this much in its life.
        drag: f64 = 6.5,
        creep: f64 = 0.16,
        /// The radians by which its head has arched over, by its age, and those by which it starts more upright.
        arch: Lerp = Lerp(0.2, 0.62),
        upright: f64 = 0.2,
        /// How far its head sinks, in lengths.
        sag: f64 = 0.2,
        /// Its radius in lengths, which grows by the next fraction. Other lengths here are in that radius.
        radius: f64 = 0.175,
        swell: f64 = 0.3,
        /// From a streak to round lobes.
        slowed: Smoothstep = Smoothstep(0.03, 0.4),
        /// Its core's radius along the spine; and when that starts to go and has gone, along the spine.
        core: Lerp = Lerp(0.2, 0.9),
        core_going: Lerp = Lerp(0.16, 0.55),
        core_gone: Lerp = Lerp(0.4, 0.9),
        core_places: [f64; 5] = [0.0, 0.22, 0.44, 0.66, 0.86],
        /// The lattice's step in lengths, and the least in units.
        step: f64 = 0.008,
        min_step: f64 = 2.0,
        /// Its white keeps this many units from the edge, and this much further from the side away from the light.
        rim: f64 = 1.6,
        shade: f64 = 0.13,
    }
}

settings! {
    LOBE: LobeSettings {
        /// For each: its place, the radians from the spine towards the plume's back, and its radius.
        each: [[f64; 3]; 10] = [[0.86, 0.1, 0.78], [0.75, 1.15, 0.55], [0.57, 1.05, 0.66], [0.45, 0.95, 0.34], [0.32, 0.9, 0.4], [0.9, -0.9, 0.44], [0.88, 0.65, 0.3], [0.66, 1.1, 0.22], [0.92, -0.3, 0.24], [0.2, 0.8, 0.2]],
        /// At random: what is added to the first two, and a factor on the third.
        place: Lerp = Lerp(-0.04, 0.04),
        angle: Lerp = Lerp(-0.2, 0.2),
        size: Lerp = Lerp(0.72, 1.25),
        /// From a streak's to a slow plume's: factors on its angle and its radius, and its distance in the core's radii.
        splay: Lerp = Lerp(0.45, 1.0),
        round: Lerp = Lerp(0.55, 1.0),
        out: Lerp = Lerp(1.6, 1.22),
        /// It lies this many of its own radii further in. A small one flies further out, by up to this much.
        sunk: f64 = 0.5,
        flight: f64 = 0.75,
        /// Its life: by its place, and at random.
        life: Lerp = Lerp(0.5, 1.05),
        early: Lerp = Lerp(0.85, 1.0),
        /// By its age in that life.
        alive: Smoothstep = Smoothstep(1.0, 0.72),
        /// Its tail reaches this far back along the spine, and has this fraction of its radius there; both by its age.
        tail: f64 = 0.2,
        root: f64 = 0.3,
        trailing: Smoothstep = Smoothstep(0.9, 0.3),
    }
}

settings! {
    /// What hollows a lobe from behind. Lengths are in the lobe's radii, and times in its life.
    BITE: BiteSettings {
        /// Smaller lobes have none.
        least: f64 = 0.33,
        radius: f64 = 1.0,
        opened: Smoothstep = Smoothstep(0.34, 0.62),
        /// How far behind the lobe's middle it lies.
        behind: Lerp = Lerp(2.0, 0.25),
        advance: Smoothstep = Smoothstep(0.3, 1.0),
        /// It tapers back over this length, to this fraction of its radius.
        length: f64 = 1.5,
        end: f64 = 0.5,
    }
}

settings! {
    /// The hollows under a plume, which meet in points.
    SCOOP: ScoopSettings {
        /// For each: its place and its radius.
        each: [[f64; 2]; 3] = [[0.7, 0.9], [0.46, 0.75], [0.26, 0.55]],
        /// How far from the spine it ends, in the core's radii. It starts to deepen at this age, and ends by its place.
        edge: Lerp = Lerp(0.45, -0.9),
        start: f64 = 0.12,
        end: Lerp = Lerp(0.4, 1.05),
        /// It tapers back over this many of its radii, to this fraction.
        length: f64 = 0.5,
        taper: f64 = 0.8,
    }
}

settings! {
    SPECK: SpeckSettings {
        /// For each lobe, with `drops` at 1.
        count: f64 = 3.6,
        /// In units, by the cube of a random number. It is at most this many of the plume's radii.
        radius: Lerp = Lerp(3.0, 10.0),
        largest: f64 = 0.14,
        /// At random: the radians by which it strays from its lobe, and how far it flies.
        aim: Lerp = Lerp(-0.55, 0.55),
        flight: Lerp = Lerp(0.7, 2.0),
        born: Smoothstep = Smoothstep(0.0, 0.15),
        /// It shrinks from this age, and is gone at a random one.
        shrinking: f64 = 0.55,
        gone: Lerp = Lerp(0.8, 1.0),
        /// In its radii, from a streak's to a slow plume's.
        tail: Lerp = Lerp(5.0, 1.9),
        /// The fraction of its radius that is white.
        white: f64 = 0.72,
    }
}

/// It is shaped in a space of its own, in which it is thrown along x from the origin, so that its lattice is small.
pub struct Plume<'a> {
    throw: Throw,
    screens: &'a Screens,
    canvas_from_plume: Affine,
    /// 1 if it arches clockwise, and otherwise -1.
    side: f64,
    down: Vec2,
    /// How far its head has flown.
    flown: f64,
    radius: f64,
    slowed: f64,
}

struct Lobe {
    key: u64,
    place: f64,
    /// From the spine towards the plume's back, in radians.
    angle: f64,
    centre: Point,
    /// In the plume's radii, when it is whole.
    size: f64,
    /// In its own lives.
    age: f64,
}

fn turned(vector: Vec2, angle: f64) -> Vec2 {
    let (sin, cos) = libm::sincos(angle);
    vector * cos + vector.turn_90() * sin
}

impl<'a> Plume<'a> {
    pub fn new(throw: Throw, screens: &'a Screens, dials: &Dials) -> Self {
        let (age, size) = (throw.age, MIST.long_enough.at(throw.length / dials.unit));
        let (along, rush) = (turned(throw.up, throw.angle), 1.0 - libm::exp(-PLUME.drag * age));
        Self {
            screens,
            canvas_from_plume: Affine::new([along.x, along.y, -along.y, along.x, throw.foot.x, throw.foot.y]),
            side: throw.angle.signum(),
            down: Vec2::new(-dials.up().dot(along), -along.cross(dials.up())),
            flown: throw.length * (rush + PLUME.creep * age),
            radius: throw.length * throw.girth * size * PLUME.radius * rush * (1.0 + PLUME.swell * age),
            slowed: PLUME.slowed.at(age),
            throw,
        }
    }

    fn spine(&self, place: f64) -> Point {
        let Throw { age, length, .. } = self.throw;
        let angle = self.side * (PLUME.arch.at(age) * place * place - PLUME.upright);
        (turned(Vec2::new(self.flown * place, 0.0), angle) + self.down * (PLUME.sag * length * age * age * place))
            .to_point()
    }

    /// The way that the spine runs at `place`, turned by `angle` towards the plume's back.
    fn heading(&self, place: f64, angle: f64) -> Vec2 {
        turned(direction(self.spine(place + 0.01) - self.spine(place)), -self.side * angle)
    }

    fn core(&self) -> [Capsule; 4] {
        let radius = |place: f64| {
            let left = Smoothstep(PLUME.core_gone.at(place), PLUME.core_going.at(place)).at(self.throw.age);
            self.radius * PLUME.core.at(place) * left
        };
        std::array::from_fn(|index| {
            let places = [index, index + 1].map(|end| PLUME.core_places[end]);
            Capsule { ends: places.map(|place| self.spine(place)), radii: places.map(radius) }
        })
    }

    fn lobe(&self, [place, angle, size]: [f64; 3], index: u64) -> Lobe {
        let key = random::mix(self.throw.key, index);
        let random = |which| random::chance(key, which);
        let (place, size) = (place + LOBE.place.at(random(0)), size * LOBE.size.at(random(1)));
        let angle = (angle + LOBE.angle.at(random(2))) * LOBE.splay.at(self.slowed);
        let flown = LOBE.flight * random(3) * (1.0 - size) * (0.5 + self.throw.age);
        let out = PLUME.core.at(place) * LOBE.out.at(self.slowed) + flown - LOBE.sunk * size;
        let centre = self.spine(place) + self.heading(place, angle) * (self.radius * out);
        let age = self.throw.age / (LOBE.life.at(place) * LOBE.early.at(random(4))).min(1.0);
        Lobe { key, place, angle, centre, size, age }
    }

    fn body(&self, lobe: &Lobe) -> Capsule {
        let radius = self.radius * lobe.size * LOBE.alive.at(lobe.age) * LOBE.round.at(self.slowed);
        let trailing = LOBE.trailing.at(lobe.age);
        let root = lobe.centre.lerp(self.spine(lobe.place - LOBE.tail), trailing);
        Capsule { ends: [root, lobe.centre], radii: [radius * LOBE.root * trailing, radius] }
    }

    fn bite(&self, lobe: &Lobe) -> Capsule {
        let full = self.radius * lobe.size;
        let behind = full * BITE.behind.at(BITE.advance.at(lobe.age));
        let centre = lobe.centre - self.heading(lobe.place, lobe.angle) * behind;
        let radius = full * BITE.radius * BITE.opened.at(lobe.age);
        let end = centre - self.heading(lobe.place, 0.0) * (BITE.length * full);
        Capsule { ends: [end, centre], radii: [BITE.end * radius, radius] }
    }

    fn scoop(&self, [place, size]: [f64; 2], index: u64) -> Capsule {
        let random = |which| random::chance(random::mix(!self.throw.key, index), which);
        let (place, radius) = (place + LOBE.place.at(random(0)), self.radius * size * LOBE.size.at(random(1)));
        let edge = SCOOP.edge.at(Smoothstep(SCOOP.start, SCOOP.end.at(place)).at(self.throw.age));
        let ahead = self.heading(place, 0.0);
        let under = ahead.turn_90() * self.side;
        let centre = self.spine(place) + under * (self.radius * PLUME.core.at(place) * edge + radius);
        Capsule { ends: [centre - ahead * (SCOOP.length * radius), centre], radii: [SCOOP.taper * radius, radius] }
    }

    /// As much of it as can lie on this side of any thin wall.
    fn screened(&self, Capsule { ends, radii }: Capsule) -> Capsule {
        let kept = [0, 1].map(|end| self.screens.keep_in(Circle::new(self.canvas_from_plume * ends[end], radii[end])));
        let plume_from_canvas = self.canvas_from_plume.inverse();
        Capsule { ends: kept.map(|disc| plume_from_canvas * disc.center), radii: kept.map(|disc| disc.radius) }
    }

    /// The whole of it, and the part that is white.
    pub fn shapes(&self, dials: &Dials) -> [BezPath; 2] {
        let lobes = Vec::from_iter(LOBE.each.into_iter().zip(0..).map(|(lobe, index)| self.lobe(lobe, index)));
        let bodies = self.core().into_iter().chain(lobes.iter().map(|lobe| self.body(lobe)));
        let bodies = Vec::from_iter(bodies.filter(|it| it.radii[1] > 0.0).map(|it| self.screened(it)));
        let mut paths = [BezPath::new(), BezPath::new()];
        if let Some(bounds) = bodies.iter().map(Capsule::bounds).reduce(|all, one| all.union(one)) {
            let mut whole = Relief::over(bounds, (PLUME.step * self.throw.length).max(PLUME.min_step * dials.unit));
            bodies.iter().for_each(|body| whole.add(body));
            let bitten = lobes.iter().filter(|lobe| lobe.size > BITE.least);
            bitten.for_each(|lobe| whole.cut(&self.bite(lobe)));
            SCOOP.each.into_iter().zip(0..).for_each(|(scoop, index)| whole.cut(&self.scoop(scoop, index)));
            let light = self.canvas_from_plume.inverse() * (self.throw.foot + dials.towards_light(self.throw.foot));
            let white = whole.lit(light.to_vec2() * (PLUME.shade * self.radius), PLUME.rim * dials.unit);
            for (path, relief) in paths.iter_mut().zip([whole, white]) {
                relief.outlines().iter().for_each(|line| fit::add_loop(path, line, TOLERANCE * dials.unit));
                path.apply_affine(self.canvas_from_plume);
            }
        }
        lobes.iter().for_each(|lobe| self.add_specks(lobe, dials, &mut paths));
        paths
    }

    fn add_specks(&self, lobe: &Lobe, dials: &Dials, paths: &mut [BezPath; 2]) {
        let (count, age) = (SPECK.count * dials.drops, self.throw.age);
        for index in 0..count.ceil() as u64 {
            let random = |which| random::chance(random::mix(!lobe.key, index), which);
            let full = (SPECK.radius.at(random(0).powi(3)) * dials.unit).min(SPECK.largest * self.radius);
            let alive = SPECK.born.at(age) * Smoothstep(SPECK.gone.at(random(1)), SPECK.shrinking).at(age);
            let way = self.heading(lobe.place, lobe.angle + SPECK.aim.at(random(2)));
            let at =
                lobe.centre + way * (self.radius * (LOBE.sunk * lobe.size + SPECK.flight.at(random(3)) * age.sqrt()));
            let radius = full * alive * (count - index as f64).min(1.0);
            let Circle { center, radius } = self.screens.keep_in(Circle::new(self.canvas_from_plume * at, radius));
            let ahead = direction(way + self.heading(lobe.place, 0.0) + self.down * (3.0 * age * age));
            let ahead = self.canvas_from_plume * ahead.to_point() - self.throw.foot;
            for (path, size) in paths.iter_mut().zip([1.0, SPECK.white]).filter(|_| radius > 0.0) {
                add_speck(path, center, ahead * (radius * size), SPECK.tail.at(self.slowed));
            }
        }
    }
}

/// A teardrop of three curves, clockwise. `nose` is from its middle to its front, and `tail` is in radii.
fn add_speck(path: &mut BezPath, centre: Point, nose: Vec2, tail: f64) {
    let at = |ahead: f64, aside: f64| centre + nose * ahead + nose.turn_90() * aside;
    path.move_to(at(-tail, 0.0));
    path.quad_to(at(-0.7, -1.0), at(0.0, -1.0));
    path.curve_to(at(4.0 / 3.0, -1.0), at(4.0 / 3.0, 1.0), at(0.0, 1.0));
    path.quad_to(at(-0.7, 1.0), at(-tail, 0.0));
    path.close_path();
}
