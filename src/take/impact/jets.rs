//! The thin jets that an impact throws in a flat simulation. They are slices of its splash, which is drawn instead.

use glam::{DVec2, Vec2};

use super::flow::is_steered;
use super::grid::{Means, node};
use super::scale::Scale;
use super::{Impact, ImpactKind};
use crate::directing::Trail;
use crate::geom::ease::{approach, smoothstep_between};
use crate::geom::field::Field;
use crate::stage::space::narrow;
use crate::take::record::Particle;

/// How long an impact goes on throwing liquid.
const THROWING_SECONDS: f32 = 1.9;
/// How far from it: this many widths at first, and spreading at this fraction of its speed.
const REACH: (f32, f32) = (2.0, 0.5);
/// Liquid is thin where it fills this much of a box round it. A pool's surface fills half.
const THIN: [f32; 2] = [0.4, 0.27];
/// Later it must be this much thinner, between these fractions of `THROWING_SECONDS`, or a pool's rebound would be cut flat.
const LATE_THINNESS: f32 = 0.5;
const LATE: [f32; 2] = [0.2, 0.45];
/// The box reaches this many widths across a jet's way and along it. It is low, to find a jet down to its root.
const PROBE: [f32; 2] = [0.7, 0.3];
/// How far over the struck surface a jet begins, in widths.
const CLEAR: [f32; 2] = [0.05, 0.3];
/// A film that has run this many widths up a wall is a jet too.
const CLIMBED: f32 = 0.8;
/// It stays one as it stalls and heaps up there, so it may fill this much.
const HEAPED: [f32; 2] = [0.7, 0.5];
/// The acceleration that shows that liquid was thrown rather than passing by, over gravity.
const KICKED: [f32; 2] = [0.15, 0.5];
/// Liquid that a stroke has let go of is what the animator drew, so it takes this many times as much.
const DIRECTED: f32 = 8.0;
/// The speed at which liquid that is still held up is on its way into the air.
const RISING: [f32; 2] = [100.0, 300.0];
/// The rates at which liquid comes to be thrown, is drawn on towards 1 in the air, and is itself again in a pool.
const THROWING: f32 = 25.0;
const DEEPENING: f32 = 10.0;
const REJOINING: f32 = 9.0;
/// Less is none.
const TRACE: f32 = 0.01;

/// An impact that is throwing liquid.
struct Thrower {
    foot: Vec2,
    normal: Vec2,
    width: f32,
    speed: f32,
    reach: f32,
    /// The least `remoteness`, by its age.
    spent: f32,
    probe: Vec2,
    thin: [f32; 2],
    /// Liquid that has been made since a surge is a fountain, and not the surge's jet.
    least_age: f32,
}

pub struct Jets<'a> {
    throwers: Vec<Thrower>,
    /// For each square: how far it is where jets are, and whose they mostly are.
    shares: Vec<(f32, u32)>,
    /// What `THROWING` comes to in a frame.
    throwing: f32,
    scale: &'a Scale,
}

/// How near to the edge of an impact's influence a place is, from 0 at its foot to 1; or more.
pub fn remoteness(impact: &Impact, at: Vec2, scale: &Scale) -> f32 {
    Thrower::of(impact, scale).remoteness(at)
}

#[inline]
pub fn is_rising(particle: &Particle, scale: &Scale) -> bool {
    scale.up.dot(particle.velocity.into()) > RISING[0] * scale.speed
}

impl Thrower {
    fn of(impact: &Impact, scale: &Scale) -> Self {
        let (normal, age) = (DVec2::from(impact.normal).as_vec2(), impact.age as f32);
        let (width, speed) = ((impact.width as f32).max(2.0 * scale.step), impact.speed as f32);
        // A wall takes up half of the box.
        let (way, widening) = if scale.is_steep(normal) { (scale.up, 2.0) } else { (normal, 1.0) };
        let [across, along] = PROBE.map(|widths| (widths * width).max(1.5 * scale.step));
        let spent = age / (THROWING_SECONDS * scale.time);
        let late = if impact.kind == ImpactKind::Plunge { smoothstep_between(LATE[0], LATE[1], spent) } else { 0.0 };
        Self {
            foot: narrow(impact.foot()),
            normal,
            width,
            speed,
            reach: REACH.0 * width + REACH.1 * speed * age,
            spent,
            thin: THIN.map(|fill| fill * (1.0 - LATE_THINNESS * late)),
            probe: (way.perp() * across * widening).abs().max((way * along).abs()),
            least_age: if impact.kind == ImpactKind::Surge { age } else { 0.0 },
        }
    }

    #[inline]
    fn remoteness(&self, at: Vec2) -> f32 {
        (at.distance(self.foot) / self.reach).max(self.spent)
    }

    /// How far a place is where its jets are, if that is more than `least`.
    #[inline]
    fn share(&self, at: Vec2, least: f32, liquid: &Means, scale: &Scale) -> Option<f32> {
        let offset = at - self.foot;
        let climbed = offset.dot(scale.up) - CLIMBED * self.width;
        let height = offset.dot(self.normal).max(climbed);
        if height <= CLEAR[0] * self.width || offset.length_squared() >= self.reach * self.reach {
            return None;
        }
        let placed = smoothstep_between(1.0, 0.8, self.remoteness(at))
            * smoothstep_between(CLEAR[0], CLEAR[1], height / self.width);
        let (sum, count) = (placed > least).then(|| liquid.roughly(at, self.probe))?;
        let [thick, thin] = if climbed > 0.0 && scale.is_steep(self.normal) { HEAPED } else { self.thin };
        Some(placed * smoothstep_between(thick, thin, sum / count)).filter(|&share| share > least)
    }
}

impl<'a> Jets<'a> {
    /// `fill` is how full each square is. Jets are looked for only in those that `is_stirred` names.
    pub fn new(impacts: &[Impact], fill: &Field, is_stirred: impl Fn(usize) -> bool, scale: &'a Scale) -> Self {
        // The youngest first, since a square goes to the first of those that have it wholly.
        let throwers = impacts.iter().rev().filter(|impact| impact.depth == 0.0).map(|one| Thrower::of(one, scale));
        let throwers = Vec::from_iter(throwers.filter(|thrower| thrower.spent < 1.0));
        let (lattice, mut shares) = (fill.lattice, vec![(0.0, 0); fill.values.len()]);
        if !throwers.is_empty() {
            let liquid = Means::of(fill, scale.watched);
            let stirred = shares.iter_mut().enumerate().filter(|(index, _)| is_stirred(*index));
            for (index, best) in stirred {
                let at = node(lattice, index);
                for (thrower, number) in throwers.iter().zip(0..) {
                    *best = thrower.share(at, best.0, &liquid, scale).map_or(*best, |share| (share, number));
                    if best.0 == 1.0 {
                        break;
                    }
                }
            }
        }
        Self { throwers, shares, throwing: approach(THROWING / scale.time, scale.seconds), scale }
    }

    #[inline]
    pub fn is_in(&self, square: usize) -> bool {
        self.shares[square].0 > 0.0
    }

    /// The `thrown` a frame on of a particle in `square`. `held` is how far it is held up, from 0 to 1.
    #[inline]
    pub fn thrown(&self, particle: &Particle, square: Option<usize>, held: f32) -> f32 {
        let (scale, was) = (self.scale, particle.thrown);
        let square = square.filter(|&square| self.is_in(square) && !is_steered(particle));
        if was == 0.0 && square.is_none() {
            return 0.0;
        }
        let goal = square.map_or(0.0, |square| self.goal(particle, square, held));
        let ease = |rate: f32| if rate > 0.0 { approach(rate / scale.time, scale.seconds) } else { 0.0 };
        let thrown = was + (goal - was).max(0.0) * self.throwing;
        let thrown = thrown + thrown * (1.0 - thrown) * ease(DEEPENING * (1.0 - held));
        let thrown = thrown - (thrown - goal).max(0.0) * ease(REJOINING * held);
        if thrown < TRACE { 0.0 } else { thrown }
    }

    #[inline]
    fn goal(&self, particle: &Particle, square: usize, held: f32) -> f32 {
        let (scale, (share, thrower), velocity) = (self.scale, self.shares[square], Vec2::from(particle.velocity));
        let thrower = &self.throwers[thrower as usize];
        let rising = smoothstep_between(RISING[0], RISING[1], scale.up.dot(velocity) / scale.speed);
        let unit = scale.seconds * scale.pull * if particle.trail == Trail::default() { 1.0 } else { DIRECTED };
        let kicked = smoothstep_between(KICKED[0], KICKED[1], particle.impact / unit);
        // What is still on its way in is what struck.
        let outward = smoothstep_between(-0.25, -0.05, velocity.dot(thrower.normal) / thrower.speed);
        // A film on a wall would otherwise come back in mid-air, with no way there.
        let kept = if scale.is_steep(thrower.normal) { particle.thrown } else { 0.0 };
        if particle.age < thrower.least_age { 0.0 } else { share * kept.max(rising.max(1.0 - held) * kicked * outward) }
    }
}
