//! Fits liquid to the solids that move in a loop, so that a boat never hangs over its own hole.
//!
//! Liquid that a solid holds goes with it. For the rest, the hole where the solid was simulated is filled, and a new one
//! is cut where it is shown.

use std::collections::HashMap;
use std::f64::consts::TAU;

use glam::Vec2;
use kurbo::{Affine, Point, Rect};

use super::basin::{Cell, cell_of};
use crate::evaluated::Posed;
use crate::geom::ease::smoothstep;
use crate::geom::polyline::Polyline;
use crate::geom::random;
use crate::geom::sites::Sites;
use crate::scene::{Frame, Scene};
use crate::stage::space::{narrow, widen};
use crate::take::cycle::Lap;
use crate::take::record::{FloatPose, Particle, Record};

/// How far from a solid a stream is still bent towards it, over how far the solid is moved.
const STREAM_REACH: f64 = 3.0;
/// A solid's waterline is judged from the liquid between these many particle spacings from it. Nearer, a film would count.
const WATERLINE: [f64; 2] = [4.0, 6.0];
/// Spray would count too, so a cell must have this many particles, of the 16 that fill it.
const BULK: usize = 12;
/// The number of sides of a `ConvexHull`.
const SIDES: usize = 128;

/// The solids that move, on one frame.
pub struct Movers(Vec<Mover>);

struct Mover {
    key: u64,
    /// Of the solid as it was simulated, in its own frame.
    hull: ConvexHull,
    own_from_simulated: Affine,
    own_from_shown: Affine,
    shown_from_simulated: Affine,
}

/// A convex polygon round some points, with sides in fixed directions: the k-DOP of Klosowski and others 1998.
struct ConvexHull {
    sides: Vec<(kurbo::Vec2, f64)>,
    bounds: Rect,
}

impl ConvexHull {
    fn round(points: &[Point], margin: f64) -> Option<Self> {
        let bounds = points.iter().map(|&at| Rect::from_points(at, at)).reduce(|all, one| all.union(one))?;
        let side = |index: usize| {
            let (sin, cos) = libm::sincos(TAU * index as f64 / SIDES as f64);
            let normal = kurbo::Vec2::new(cos, sin);
            (normal, points.iter().map(|at| normal.dot(at.to_vec2())).fold(f64::MIN, f64::max) + margin)
        };
        Some(Self { sides: (0..SIDES).map(side).collect(), bounds: bounds.inset(margin) })
    }

    /// The signed distance to it, unless that is over `reach`.
    fn distance(&self, at: Point, reach: f64) -> Option<f64> {
        let beyond = self.sides.iter().map(|(normal, offset)| normal.dot(at.to_vec2()) - offset);
        self.bounds.inset(reach).contains(at).then(|| beyond.fold(f64::MIN, f64::max)).filter(|&gap| gap <= reach)
    }

    fn contains(&self, at: Point) -> bool {
        self.distance(at, 0.0).is_some()
    }
}

impl Movers {
    /// In the take's `record`, `time` frames after the lap's first. Past the lap, they are shown as in the next one.
    pub fn of(lap: &Lap, time: usize, record: &Record) -> Self {
        let [frame, shown_on] = [time, time % lap.clock.length].map(|time| lap.first + time as Frame);
        let (floats, eased) = (&record.floats, &lap.floats[time % lap.clock.length]);
        let (simulated, shown) = (lap.scene.at(frame.into(), floats), lap.eased.at(shown_on.into(), eased));
        let mover = |(element, eased_element): (Posed, Posed)| {
            let is_float = floats.iter().any(|pose| pose.key == element.id.key());
            let mut frames = lap.first..=lap.first + lap.clock.length as Frame;
            let mut moves = || element.is_afloat() || !frames.all(|frame| element.is_still(frame));
            if !element.is_active(frame) || !(is_float || element.kind.solidity().is_some() && moves()) {
                return None;
            }
            let (placement, drawn_on) = place(element, &simulated, floats, frame);
            let eased_placement = place(eased_element, &shown, eased, shown_on).0;
            let lines = Polyline::flatten(&element.outline(drawn_on));
            let thickness = element.kind.solidity().and_then(|solidity| solidity.thickness);
            let thickness = thickness.filter(|_| !lines.iter().all(|line| line.closed));
            let own_from_drawn = element.canvas_from_drawn(drawn_on, 0.0).inverse();
            let points = Vec::from_iter(lines.iter().flat_map(|line| &line.points).map(|&at| own_from_drawn * at));
            Some(Mover {
                key: element.id.key(),
                hull: ConvexHull::round(&points, thickness.map_or(0.0, |it| 0.5 * it.within(frame, 0.0)))?,
                own_from_simulated: placement.inverse(),
                own_from_shown: eased_placement.inverse(),
                shown_from_simulated: eased_placement * placement.inverse(),
            })
        };
        Self(simulated.posed_elements().zip(shown.posed_elements()).filter_map(mover).collect())
    }

    /// Liquid that stays, with each solid's hole filled. Each particle has the index of any solid that holds it.
    pub fn filled(&self, particles: Vec<Particle>, spacing: f32) -> Vec<(Particle, Option<usize>)> {
        let fillers = Vec::from_iter(self.0.iter().flat_map(|mover| mover.filler(&particles, spacing)));
        let carry = |particle: Particle| {
            let at = widen(particle.position.into());
            let holder = self.0.iter().position(|mover| mover.hull.contains(mover.own_from_simulated * at));
            let at = holder.map_or(particle.position, |index| narrow(self.0[index].shown_from_simulated * at).into());
            (Particle { position: at, ..particle }, holder)
        };
        particles.into_iter().map(carry).chain(fillers.into_iter().map(|filler| (filler, None))).collect()
    }

    /// Whether a solid is shown over liquid that it does not hold.
    pub fn covers(&self, particle: &Particle, holder: Option<usize>) -> bool {
        let at = widen(particle.position.into());
        let mut others = self.0.iter().enumerate().filter(|&(index, _)| Some(index) != holder);
        others.any(|(_, mover)| mover.hull.contains(mover.own_from_shown * at))
    }

    /// Where passing liquid is shown, so that a stream stays joined to the jug that pours it.
    pub fn bend(&self, at: Vec2) -> Vec2 {
        let pull = |mover: &Mover| {
            let shift = mover.shown_from_simulated * widen(at) - widen(at);
            let reach = STREAM_REACH * shift.length();
            let gap = mover.hull.distance(mover.own_from_simulated * widen(at), reach).filter(|_| reach > 0.0)?;
            Some((smoothstep(1.0 - gap / reach), shift))
        };
        let strongest = self.0.iter().filter_map(pull).max_by(|one, other| one.0.total_cmp(&other.0));
        strongest.map_or(at, |(hold, shift)| narrow(widen(at) + shift * hold))
    }
}

impl Mover {
    /// Particles for the part of it that is under the liquid: what lies between the liquid on its sides.
    fn filler(&self, particles: &[Particle], canvas_spacing: f32) -> Vec<Particle> {
        let simulated_from_own = self.own_from_simulated.inverse();
        let spacing = f64::from(canvas_spacing) * self.own_from_simulated.determinant().abs().sqrt();
        let own = |particle: &Particle| self.own_from_simulated * widen(particle.position.into());
        let [nearest, furthest] = WATERLINE.map(|spacings| spacings * spacing);
        let gap = |one: &Particle| self.hull.distance(own(one), 2.0 * furthest);
        let near = Vec::from_iter(particles.iter().filter_map(|one| Some((one, gap(one)?))));
        let mut counts: HashMap<Cell, usize> = HashMap::new();
        near.iter().for_each(|(one, _)| *counts.entry(cell_of(one, canvas_spacing)).or_default() += 1);
        let is_bulk = |one: &Particle| counts[&cell_of(one, canvas_spacing)] >= BULK;
        let wetting = near.iter().filter(|(one, gap)| (nearest..furthest).contains(gap) && is_bulk(one));
        let wetting = Vec::from_iter(wetting.map(|(one, _)| *one));
        let Some(wet) = ConvexHull::round(&Vec::from_iter(wetting.iter().map(|one| own(one))), 0.0) else {
            return Vec::new();
        };
        let Particle { velocity, age, liquid, .. } = *wetting[wetting.len() - 1];
        let like = Particle { velocity, age, liquid, weight: 1.0, landed: 1.0, ..Particle::default() };
        let sites = Sites::covering(wet.bounds, Point::ZERO, spacing);
        let sites = (0..sites.size[1]).flat_map(|row| (0..sites.size[0]).map(move |column| sites.point(column, row)));
        let particle = |site: Point| {
            let [column, row] = [site.x, site.y].map(|along| (along / spacing).round() as i64 as u64);
            let id = random::mix(random::mix(self.key, column), row) >> (u64::BITS - f64::MANTISSA_DIGITS);
            Particle { id, position: narrow(simulated_from_own * site).into(), ..like }
        };
        sites.filter(|&site| wet.contains(site) && self.hull.contains(site)).map(particle).collect()
    }
}

/// Where a solid is on `frame`, and the frame that gives it its outline.
fn place(element: Posed, scene: &Scene, floats: &[FloatPose], frame: Frame) -> (Affine, Frame) {
    let pose = floats.iter().find(|pose| pose.key == element.id.key());
    let drawn_on = pose.map_or(frame, |_| element.span(scene.start())[0]);
    (pose.map_or(Affine::IDENTITY, FloatPose::canvas_from_placed) * element.canvas_from_drawn(drawn_on, 0.0), drawn_on)
}
