//! The pieces that flying liquid breaks into. Each rides beside one particle, with a heavy head, and a tail that lies
//! along the path that it has flown. While they overlap, the gaps between them are the slits of a tearing sheet.

use std::f64::consts::PI;

use kurbo::{Circle, Point, Rect, Vec2};
use rayon::prelude::*;

use super::{Flight, flown, launch};
use crate::geom::field::Lattice;
use crate::geom::{fit::direction, random};
use crate::look::cel::brush::{self, Teardrop};
use crate::look::cel::dials::Dials;
use crate::look::cel::drops::DOWNWARD_NUDGE;
use crate::look::cel::gob::bounds;
use crate::look::cel::relief::Capsule;
use crate::look::cel::silhouette::LEVEL;
use crate::look::cluster::Density;
use crate::look::corrected::Moved;
use crate::look::perspective::Perspective;
use crate::look::solids::SolidField;
use crate::look::tuning::{Lerp, Smoothstep, settings};
use crate::look::{Subject, position, velocity};
use crate::take::record::Particle;

/// One size of piece.
struct Class {
    /// The area of liquid for each.
    area: f64,
    /// At random: the head's radius, and the seconds of flight by which it has shrunk away.
    radius: Lerp,
    life: Lerp,
    /// By the liquid's bulk: thick liquid tears into larger pieces.
    bulk: [Smoothstep; 2],
    /// Its greatest speed across its launch, as a fraction of the launch's.
    fan: f64,
}

const ANY: Smoothstep = Smoothstep(-2.0, -1.0);
/// From the front to the back. The last are drops, and the others commas.
const CLASSES: [Class; 5] = [
    Class {
        area: 17000.0,
        radius: Lerp(32.0, 44.0),
        life: Lerp(2.6, 3.8),
        bulk: [Smoothstep(0.1, 0.45), Smoothstep(1.0, 0.8)],
        fan: 0.14,
    },
    Class {
        area: 6500.0,
        radius: Lerp(17.0, 26.0),
        life: Lerp(2.6, 3.8),
        bulk: [Smoothstep(-0.25, 0.25), Smoothstep(0.8, 0.45)],
        fan: 0.17,
    },
    Class {
        area: 3400.0,
        radius: Lerp(9.0, 14.0),
        life: Lerp(1.6, 3.0),
        bulk: [Smoothstep(-0.3, 0.12), Smoothstep(0.7, 0.35)],
        fan: 0.22,
    },
    Class { area: 1700.0, radius: Lerp(6.0, 9.0), life: Lerp(1.0, 2.2), bulk: [ANY, Smoothstep(0.25, 0.1)], fan: 0.12 },
    Class { area: 2200.0, radius: Lerp(3.5, 6.5), life: Lerp(1.0, 2.4), bulk: [ANY, Smoothstep(0.9, 0.6)], fan: 0.3 },
];

settings! {
    PIECE: PieceSettings {
        /// By the fraction of its life that has passed.
        alive: Smoothstep = Smoothstep(1.0, 0.45),
        /// By wear, over the liquid's hold plus `early`.
        grown: Smoothstep = Smoothstep(0.05, 0.75),
        loose: Smoothstep = Smoothstep(0.4, 0.9),
        early: f64 = 0.2,
        /// By `landed`, and by its particle's weight, which a dissolve takes away.
        aloft: Smoothstep = Smoothstep(0.6, 0.0),
        weight: Smoothstep = Smoothstep(0.0, 0.8),
        /// It gives way to a comma in front, or would be a wart on it. By the gap from that to the middle of its head,
        /// in its own radii and this many units; and by that one's radius over its own.
        room: Smoothstep = Smoothstep(-0.3, 1.3),
        elbow: f64 = 6.0,
        outweighed: Smoothstep = Smoothstep(0.5, 1.8),
        /// The small ones that a splash stands in for come back by the speed of their fall, or nothing would be seen to
        /// land. A plane hides what that does, so from above they don't. They also live longer, by this factor.
        outlasting: Smoothstep = Smoothstep(350.0, 900.0),
        thrown_life: Lerp = Lerp(1.0, 2.5),
        /// The fraction of the drops that show is `drops` times this.
        drop_gain: f64 = 1.4,
    }
}

settings! {
    /// A piece drifts from its particle, as it would if the slice were one of many through a cone of spray.
    FAN: FanSettings {
        /// Its least speed across its launch, and its greatest along it, as fractions of its greatest across.
        least: f64 = 0.15,
        along: f64 = 0.45,
        /// The least and the most that the launch's speed counts as.
        speed: [f64; 2] = [700.0, 1700.0],
        /// It peels away over this many seconds, and the air stops it over this many.
        peel: f64 = 0.15,
        drag: f64 = 1.5,
        /// Its size, by its particle's distance from the world's edge over its own, which counts up to `far_inside`.
        /// It must have gone when that leaves.
        staying: Smoothstep = Smoothstep(0.0, 0.6),
        far_inside: f64 = 300.0,
        /// The step of the lattice that solids are measured on.
        step: f64 = 16.0,
        /// Its size, by the least clearance between it and its particle, in those steps.
        clear: Smoothstep = Smoothstep(0.1, 2.6),
    }
}

settings! {
    TAIL: TailSettings {
        /// Its length in radii: by the fraction of its life, times a random factor, times one by `stretch`.
        length: Lerp = Lerp(13.0, 3.0),
        ripe: Smoothstep = Smoothstep(0.05, 0.8),
        variety: Lerp = Lerp(0.6, 1.3),
        stretch: Lerp = Lerp(0.55, 1.3),
        /// A drop's is this fraction of that.
        drop: f64 = 0.5,
        /// However slowly it flies, it reaches back no more seconds than this.
        seconds: f64 = 0.26,
        /// It is bent this much more than its path is.
        sag: f64 = 0.6,
        /// Its tip sways by this fraction of its length, counted up to so many radii, this many times a second. The
        /// wave turns through this many radians along it.
        sway: f64 = 0.07,
        max_sway: f64 = 10.0,
        sway_rate: f64 = 0.8,
        sway_turn: f64 = 3.6,
        /// Behind the head it narrows over this many radii, to a random fraction of a straight taper.
        neck: f64 = 2.0,
        belly: Lerp = Lerp(0.15, 0.8),
        /// A thin one swells again this far along, over this much of its length, by up to this fraction of the radius.
        swell_at: f64 = 0.62,
        swell_length: f64 = 0.17,
        swell: f64 = 0.34,
        /// A straight one narrows as this power of the distance from its tip.
        hollow: f64 = 1.2,
        /// The tip's radius, in steps of the density's lattice. A thinner line would fall between its nodes.
        tip: f64 = 0.62,
        /// The density falls from 1 to 0 across its edge in this many deviations of the blur.
        edge: f64 = 2.5,
    }
}

const SPINE_POINTS: usize = 16;
const NOSE_SEGMENTS: u32 = 8;
/// A gob sheds none of this class, nor of those after it.
const MEDIUM: usize = 2;
const DROP: usize = CLASSES.len() - 1;
/// 2^64 over the golden ratio. Its multiples spread evenly.
const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

pub struct Comma {
    pub particle: Particle,
    velocity: Vec2,
    /// From 0 while it is part of the liquid, to 1 when that has worn away round it.
    pub loose: f64,
    pub bounds: Rect,
    /// From the middle of the head to the tip, and the radius at each point.
    spine: [Point; SPINE_POINTS],
    radii: [f64; SPINE_POINTS],
}

/// A piece, before it is given a shape.
struct Piece<'a> {
    particle: &'a Particle,
    class: usize,
    key: u64,
    radius: f64,
    /// The fraction of its life that has passed.
    age: f64,
    loose: f64,
    /// The velocity with which it would leave its particle, if it did so at once.
    fan: Vec2,
}

/// The commas, from the back to the front, and the drops, each with the particle that it rides with.
pub fn shed(flights: &[Flight], subject: &Subject, dials: &Dials) -> (Vec<Comma>, Vec<(Teardrop, Particle)>) {
    let side_on = Perspective::of(subject.scene, subject.frame).side_on();
    let mut pieces: Vec<Piece> = flights.par_iter().filter_map(|flight| Piece::of(flight, side_on, dials)).collect();
    let (mut commas, mut drops) = (Vec::new(), Vec::new());
    if pieces.is_empty() {
        return (commas, drops);
    }
    pieces.sort_by_key(|piece| (piece.class, piece.key));
    let (step, world) = ((FAN.step * dials.unit).max(dials.kernel().sigma), subject.scene.world_bounds());
    let walls = subject.solids.on(Lattice::covering(world, step), FAN.clear.1 * step);
    let inset = |at: Point| (at.x - world.x0).min(world.x1 - at.x).min(at.y - world.y0).min(world.y1 - at.y);
    for mut piece in pieces {
        let (rides, head) = (position(piece.particle), piece.path(0.0, dials));
        piece.radius *= FAN.clear.at(least_clearance(&walls, rides, head) / step)
            * FAN.staying.at(inset(rides) / inset(head).clamp(dials.unit, FAN.far_inside * dials.unit));
        piece.radius *= piece.room(head, &commas, dials);
        match piece.class {
            _ if piece.radius == 0.0 => {}
            DROP if piece.particle.hidden => {}
            DROP => drops.push((piece.drop(dials), *piece.particle)),
            _ => commas.push(piece.comma(dials)),
        }
    }
    commas.reverse();
    (commas, drops)
}

fn least_clearance(walls: &SolidField, from: Point, to: Point) -> f64 {
    let steps = (2.0 * from.distance(to) / walls.clearance.lattice.step) as u32 + 1;
    let clearance = |step: u32| walls.clearance.at(from.lerp(to, f64::from(step) / f64::from(steps)));
    (0..=steps).map(clearance).fold(f32::MAX, f32::min).into()
}

impl<'a> Piece<'a> {
    fn of(flight: &Flight<'a>, side_on: f64, dials: &Dials) -> Option<Self> {
        let &Flight { particle, thickness, wear, fanned, spared, replaced, .. } = flight;
        if wear == 0.0 {
            return None;
        }
        let (class, side) = pick(particle, dials)?;
        let key = random::mix(!dials.seed, particle.id);
        let random = |index: u64| random::chance(key, index);
        let age = flown(particle) / (CLASSES[class].life.at(random(0)) * PIECE.thrown_life.at(replaced));
        let wanted =
            if class == DROP { Smoothstep(0.0, 0.1).at(PIECE.drop_gain * dials.drops - random(1)) } else { 1.0 };
        let falling = PIECE.outlasting.at(-velocity(particle).dot(dials.up()) / dials.unit);
        let outlasting = if class > MEDIUM { side_on * falling } else { 0.0 };
        let size = PIECE.grown.at(wear / (thickness.hold + PIECE.early))
            * PIECE.alive.at(age)
            * CLASSES[class].bulk.iter().map(|suits| suits.at(thickness.bulk)).product::<f64>()
            * (1.0 - spared * f64::from(class >= MEDIUM))
            * PIECE.aloft.at(particle.landed.into())
            * PIECE.weight.at(particle.weight.into())
            * wanted
            * Lerp(1.0 - replaced, 1.0).at(outlasting)
            * if class < MEDIUM { 1.0 - flight.horn } else { 1.0 };
        // Liquid that merely falls has no launch to fan out from.
        let heading = direction(launch(particle) + dials.gravity * FAN.peel);
        let speed = dials.speed(launch(particle)).clamp(FAN.speed[0], FAN.speed[1]) * dials.unit * CLASSES[class].fan;
        let side = Lerp(FAN.least, 1.0).at(side.abs()).copysign(side);
        let fan = (heading.turn_90() * side + heading * FAN.along * (2.0 * random(3) - 1.0)) * speed * fanned;
        let radius = size * CLASSES[class].radius.at(random(4)) * dials.unit;
        let loose = PIECE.loose.at(wear / (thickness.hold + PIECE.early));
        (radius > 0.0).then_some(Self { particle, class, key, radius, age, loose, fan })
    }

    fn random(&self, index: u64) -> f64 {
        random::chance(self.key, index)
    }

    fn room(&self, head: Point, in_front: &[Comma], dials: &Dials) -> f64 {
        let reach = self.radius + PIECE.elbow * dials.unit;
        let near = in_front.iter().filter(|comma| comma.bounds.inset(PIECE.room.1 * reach).contains(head));
        let room = |comma: &Comma| {
            let outweighed = PIECE.outweighed.at(comma.radius() / self.radius.max(f64::EPSILON));
            Lerp(1.0, PIECE.room.at(-comma.depth(head) / reach)).at(outweighed)
        };
        near.map(room).product()
    }

    /// Where its head was `ago` seconds before now.
    fn path(&self, ago: f64, dials: &Dials) -> Point {
        let flown = (flown(self.particle) - ago).max(0.0);
        let drift = flown * flown / ((flown + FAN.peel) * (1.0 + 0.5 * flown / FAN.drag));
        position(self.particle) - velocity(self.particle) * ago + dials.gravity * (0.5 * ago * ago) + self.fan * drift
    }

    fn velocity(&self) -> Vec2 {
        velocity(self.particle) + self.fan
    }

    /// The seconds that it takes to fly `fraction` of a comma's length.
    fn tail_seconds(&self, fraction: f64, dials: &Dials) -> f64 {
        let radii = TAIL.length.at(TAIL.ripe.at(self.age)) * TAIL.variety.at(self.random(5));
        let length = fraction * self.radius * radii * TAIL.stretch.at(dials.stretch);
        let seconds = length / (self.velocity().hypot2() + (length / TAIL.seconds).powi(2)).sqrt();
        seconds.min(flown(self.particle))
    }

    fn drop(&self, dials: &Dials) -> Teardrop {
        let head = self.path(0.0, dials);
        Teardrop::straight(
            head,
            self.radius,
            self.path(self.tail_seconds(TAIL.drop, dials), dials) - head - DOWNWARD_NUDGE,
        )
    }

    fn comma(&self, dials: &Dials) -> Comma {
        let seconds = self.tail_seconds(1.0, dials);
        // Closer together at the head, where the width changes fastest.
        let evenly = |index: usize| index as f64 / (SPINE_POINTS - 1) as f64;
        let along = |index: usize| evenly(index).midpoint(evenly(index).powi(2));
        let across = direction(self.velocity()).turn_90();
        let sag = across * (0.5 * TAIL.sag * dials.gravity.dot(across) * seconds * seconds);
        let sway = TAIL.sway * seconds * self.velocity().length().min(TAIL.max_sway * self.radius / seconds.max(1e-6));
        let phase = 2.0 * PI * (self.random(7) - TAIL.sway_rate * flown(self.particle));
        let spine: [Point; SPINE_POINTS] = std::array::from_fn(|index| {
            let x = along(index);
            self.path(seconds * x, dials) + sag * (x * x) + across * (sway * x * libm::sin(phase + TAIL.sway_turn * x))
        });
        let mut behind = [0.0; SPINE_POINTS];
        (1..SPINE_POINTS).for_each(|index| behind[index] = behind[index - 1] + spine[index].distance(spine[index - 1]));
        let (length, belly) = (behind[SPINE_POINTS - 1].max(1e-6), TAIL.belly.at(self.random(6)));
        let tip = (TAIL.tip * dials.kernel().step).min(self.radius);
        let bump = |x: f64| libm::exp(-x * x);
        let swell = TAIL.swell * (1.0 - self.random(6)) * (1.0 - TAIL.ripe.at(self.age));
        let radii = behind.map(|behind| {
            let taper = (1.0 - behind / length) * Lerp(belly, 1.0).at(bump(behind / (TAIL.neck * self.radius)));
            Lerp(tip, self.radius).at(taper + swell * bump((behind / length - TAIL.swell_at) / TAIL.swell_length))
        });
        Comma {
            particle: *self.particle,
            velocity: self.velocity(),
            loose: self.loose,
            bounds: bounds(&spine).inset(self.radius),
            spine,
            radii,
        }
    }
}

/// The size of the piece that rides with this particle, if any does, and its side of the fan from -1 to 1. Each run
/// of ids has one piece of each size, so that those of a jet come at a steady rate, and to either side in turn.
fn pick(particle: &Particle, dials: &Dials) -> Option<(usize, f64)> {
    CLASSES.iter().enumerate().find_map(|(class, Class { area, .. })| {
        let run = ((area * (dials.canvas_unit / dials.spacing).powi(2)) as u64).max(1);
        let (key, number) = (random::mix(dials.seed, class as u64), particle.id / run);
        let side = || number.wrapping_mul(GOLDEN).wrapping_add(key) as f64 / u64::MAX as f64;
        (random::mix(key, number) % run == particle.id % run).then(|| (class, 2.0 * side() - 1.0))
    })
}

impl Comma {
    /// A teardrop with this radius and length of tail.
    pub fn straight(particle: &Particle, head: Point, velocity: Vec2, [radius, tail]: [f64; 2], dials: &Dials) -> Self {
        let along = |index: usize| index as f64 / (SPINE_POINTS - 1) as f64;
        let spine: [Point; SPINE_POINTS] = std::array::from_fn(|index| {
            head - direction(velocity + DOWNWARD_NUDGE) * tail.max(f64::EPSILON.sqrt()) * along(index)
        });
        let tip = (TAIL.tip * dials.kernel().step).min(radius);
        let radii = std::array::from_fn(|index| Lerp(tip, radius).at(libm::pow(1.0 - along(index), TAIL.hollow)));
        Self { particle: *particle, velocity, loose: 0.0, bounds: bounds(&spine).inset(radius), spine, radii }
    }

    pub fn radius(&self) -> f64 {
        self.radii[0]
    }

    pub fn head(&self) -> Circle {
        Circle::new(self.spine[0], self.radius())
    }

    pub fn displace(&mut self, moved: Moved) {
        let (place, size) = (moved.about(self.spine[0]), moved.size());
        (self.spine, self.radii) = (self.spine.map(|at| place * at), self.radii.map(|radius| radius * size));
        (self.velocity, self.bounds) = (moved.turned(self.velocity), bounds(&self.spine).inset(self.radius()));
    }

    /// Clockwise, from the tip round the head and back.
    pub fn outline(&self) -> Vec<Point> {
        brush::comma(&self.spine, self.radii, NOSE_SEGMENTS)
    }

    /// How far `point` is inside it; negative outside.
    pub fn depth(&self, point: Point) -> f64 {
        (1..SPINE_POINTS).map(|end| self.depth_in(end, point)).fold(f64::MIN, f64::max)
    }

    /// The same for the part of it that ends on that point of its spine.
    #[inline]
    fn depth_in(&self, end: usize, point: Point) -> f64 {
        let (offset, chord) = (point - self.spine[end - 1], self.spine[end] - self.spine[end - 1]);
        let part = (offset.dot(chord) / chord.hypot2().max(1e-12)).clamp(0.0, 1.0);
        Lerp(self.radii[end - 1], self.radii[end]).at(part) - (offset - chord * part).length()
    }

    /// Weightless copies of its particle along its outline, so that clusters reach round it and the flow is known there.
    pub fn markers(&self) -> impl Iterator<Item = Particle> {
        self.outline().into_iter().chain([self.spine[0]]).map(|at| Particle {
            position: [at.x as f32, at.y as f32],
            velocity: [self.velocity.x as f32, self.velocity.y as f32],
            shift: [0.0; 2],
            weight: 0.0,
            alone: 0.0,
            impact: 0.0,
            froth: 0.0,
            ..self.particle
        })
    }

    /// Raises the density so that its contour takes in the comma.
    pub fn stamp(&self, density: &mut Density, dials: &Dials) {
        let edge = TAIL.edge * dials.kernel().sigma;
        let (margin, slope) = (f64::from(LEVEL) * edge, edge.recip() as f32);
        for end in 1..SPINE_POINTS {
            let part =
                Capsule { ends: [self.spine[end - 1], self.spine[end]], radii: [self.radii[end - 1], self.radii[end]] };
            part.combine(&mut density.field, margin, |value, depth| value.max((LEVEL + slope * depth).min(1.0)));
        }
        let lattice = density.field.lattice;
        let [columns, rows] = lattice.within(self.bounds.inset(margin + TAIL.swell * self.radius()));
        for index in rows.flat_map(|row| columns.clone().map(move |column| row * lattice.width + column)) {
            density.field.values[index] *= density.walls.open.values[index];
        }
    }
}
