//! Loose liquid and fast solids that meet a pool or a solid within a frame. They are measured as it begins, while they
//! are still whole.

use glam::Vec2;

use super::ImpactKind;
use super::choice::{Blow, Supply};
use super::flow::{Flow, Matter};
use super::grid::{Means, flood, node};
use super::scale::Scale;
use super::solids::{Meeting, Solids};
use crate::geom::field::{Field, Lattice};
use crate::stage::space::widen;

/// Nothing slower splashes. It is the speed after a fall of 40 px.
const LEAST_SPEED: f32 = 400.0;
/// A square with less in it holds only spray.
const LEAST_FILL: f32 = 0.3;
/// What is narrower than this is debris, if it has been churned or falls into a cavity.
const DEBRIS: f32 = 65.0;
/// What has touched already is slowed before it gets there, so it is looked for this many steps further back.
const CUSHION: f32 = 4.0;
/// A pool's surface runs on across a gap this wide, where a stream or a solid goes in.
const WIDEST_GAP: f32 = 130.0;
/// What arrives within this time is part of one blow.
const BLOW_SECONDS: f32 = 0.22;
/// Or what is no further behind than this.
const LEAST_LENGTH: f32 = 150.0;
/// Its velocity differs by no more than this fraction of the closing speed.
const COHERENCE: f32 = 0.5;
/// A foot's width over the mean width of what struck.
const FLARE: f32 = 1.25;
/// What is this many times as long as it is wide is a stream.
const STREAM: f32 = 2.5;
/// A pool that is shallower than this many widths is only a wet solid.
const SHALLOW: f32 = 0.35;
/// How far the axis is tipped by a glancing blow, as a tangent.
const SLANT: f32 = 0.7;
/// A current carries a splash along by as much as it is faster than the first, up to the second.
const CURRENT: [f32; 2] = [150.0, 200.0];

#[derive(Clone, Copy, Default)]
struct Striker {
    matter: Matter,
    /// How much of its fill is a solid, how much an impact's jet, and how much has been churned.
    solid: f32,
    thrown: f32,
    churned: f32,
    material: u8,
}

/// The touch of one square's striker.
struct Contact {
    index: usize,
    /// From the start of the frame.
    seconds: f32,
    /// With a solid, or with a pool's surface.
    meeting: Meeting,
    is_pool: bool,
}

/// All that comes with a contact.
struct Body {
    whole: Striker,
    width: f32,
    length: f32,
    /// Whether there is more of it than arrives in one blow.
    goes_on: bool,
}

struct Search<'a> {
    flow: &'a Flow,
    solids: &'a Solids,
    scale: &'a Scale,
    strikers: Field<Striker>,
    /// How full each square is, of anything that strikes or stands.
    filled: Field,
    /// How full it is of standing liquid, with narrow gaps closed.
    pools: Field,
    pool_means: Means,
}

pub fn find(flow: &Flow, solids: &Solids, scale: &Scale) -> Vec<Blow> {
    let Some(search) = Search::new(flow, solids, scale) else { return Vec::new() };
    let mut contacts = Vec::from_iter((0..search.strikers.values.len()).filter_map(|index| search.contact(index)));
    contacts.sort_by(|one, other| one.seconds.total_cmp(&other.seconds));
    let mut is_spent = vec![false; search.strikers.values.len()];
    let blow = |contact: &Contact| search.blow(contact, &search.body(contact, &mut is_spent)?);
    contacts.iter().filter_map(blow).collect()
}

impl<'a> Search<'a> {
    fn new(flow: &'a Flow, solids: &'a Solids, scale: &'a Scale) -> Option<Self> {
        let (wet, least) = (flow.squares.lattice, 0.5 * LEAST_SPEED * scale.speed);
        let fast = solids.bounds_of_fast(least).filter(|fast| fast.overlaps(scale.watched));
        let fast = fast.map(|fast| fast.intersect(scale.watched));
        let is_slow = |Matter { fill, momentum, .. }| fill < LEAST_FILL || momentum.length() < least * fill;
        if fast.is_none() && flow.squares.values.iter().all(|square| is_slow(square.loose)) {
            return None;
        }
        let lattice = fast.map_or(wet, |fast| Lattice::covering(fast.union(wet.bounds()), wet.step));
        let (mut strikers, mut pools) = (Field::filled(lattice, Striker::default()), Field::filled(lattice, 0.0));
        for ((index, _), square) in lattice.nodes_in(wet.bounds()).zip(&flow.squares.values) {
            let [thrown, churned] = [square.thrown, square.churned].map(|fill| fill.min(square.loose.fill));
            strikers.values[index] =
                Striker { matter: square.loose, solid: 0.0, thrown, churned, material: square.material };
            pools.values[index] = square.standing.fill.min(1.0);
        }
        for (index, fill, velocity) in solids.fast_squares(lattice, least) {
            strikers.values[index].matter.add(fill, node(lattice, index), velocity);
            strikers.values[index].solid += fill;
        }
        let fills =
            strikers.values.iter().zip(&pools.values).map(|(striker, pool)| (striker.matter.fill + pool).min(1.0));
        let filled = Field { lattice, values: fills.collect() };
        close_gaps(&mut pools, solids, scale);
        Some(Self { flow, solids, scale, strikers, filled, pool_means: Means::of(&pools, scale.watched), pools })
    }

    fn is_in_pool(&self, at: Vec2) -> bool {
        self.pools.at(widen(at)) >= 0.5
    }

    /// Where a ray from outside the pools first enters one.
    fn waterline(&self, from: Vec2, ray: Vec2) -> Option<Vec2> {
        let count = (2.0 * ray.length() / self.scale.step).ceil().max(1.0);
        let place = |steps: f32| from + ray * (steps / count);
        let first = (0..=count as u32).map(|steps| steps as f32).find(|&steps| self.is_in_pool(place(steps)))?;
        let [outside, inside] = [first - 1.0, first].map(|steps| self.pools.at(widen(place(steps))));
        (first > 0.0).then(|| place(first - (inside - 0.5) / (inside - outside)))
    }

    /// How much of the way from one place to another is through air.
    fn air(&self, from: Vec2, to: Vec2) -> f32 {
        let count = (2.0 * from.distance(to) / self.scale.step).ceil().max(1.0);
        let fill = |index: u32| self.filled.at(widen(from.lerp(to, (index as f32 + 0.5) / count)));
        from.distance(to) * (1.0 - (0..count as u32).map(fill).sum::<f32>() / count)
    }

    fn contact(&self, index: usize) -> Option<Contact> {
        let (Striker { matter, solid, .. }, scale) = (self.strikers.values[index], self.scale);
        if matter.fill < LEAST_FILL || self.is_in_pool(matter.centre()) {
            return None;
        }
        let (from, is_solid) = (matter.centre(), solid > 0.5 * matter.fill);
        let velocity = matter.velocity() + 0.5 * scale.seconds * scale.gravity;
        let beyond = CUSHION * scale.step;
        let on_solid = if is_solid { None } else { self.solids.meeting(from, velocity, scale.seconds, beyond) };
        let ray = on_solid
            .as_ref()
            .map_or(velocity * scale.seconds + velocity.normalize_or_zero() * beyond, |met| met.at - from);
        let on_pool = self.waterline(from, ray).filter(|&at| !self.solids.covers(at)).and_then(|at| {
            let (normal, velocity) =
                (self.pool_means.outward(at, 3.0 * scale.step)?, self.flow.standing_near(at, beyond).velocity());
            Some(Meeting { at, normal, velocity })
        });
        let (is_pool, meeting) = (on_pool.is_some(), on_pool.or(on_solid)?);
        let relative = velocity - meeting.velocity;
        let seconds = (self.air(from, meeting.at) - 0.2 * scale.step).max(0.0) / relative.length();
        let is_fast = -relative.dot(meeting.normal) > 0.7 * LEAST_SPEED * scale.speed;
        (is_fast && seconds <= scale.seconds).then_some(Contact { index, seconds, meeting, is_pool })
    }

    /// Gathers what moves with a contact and follows close behind it, unless an earlier contact has.
    fn body(&self, Contact { index, meeting, .. }: &Contact, is_spent: &mut [bool]) -> Option<Body> {
        let (strikers, scale) = (&self.strikers, self.scale);
        let velocity = strikers.values[*index].matter.velocity();
        let (way, speed) = (velocity - meeting.velocity).normalize_and_length();
        let reach = (speed * BLOW_SECONDS * scale.time).max(LEAST_LENGTH * scale.length);
        let front = strikers.values[*index].matter.centre();
        let squares = flood(strikers.lattice, [*index], |near| {
            let matter = &strikers.values[near].matter;
            let belongs = matter.fill > 0.0
                && matter.velocity().distance(velocity) < COHERENCE * speed
                && matter.centre().distance(front) < reach;
            belongs && !std::mem::replace(&mut is_spent[near], true)
        });
        let parts = || squares.iter().map(|&index| strikers.values[index]);
        let whole = parts().reduce(|all, one| Striker {
            matter: all.matter.join(one.matter),
            solid: all.solid + one.solid,
            thrown: all.thrown + one.thrown,
            churned: all.churned + one.churned,
            material: all.material,
        })?;
        let spread = |Striker { matter, .. }| matter.fill * (matter.centre() - whole.matter.centre()).dot(way).powi(2);
        let area = whole.matter.fill * scale.step * scale.step;
        // The length of a bar with the same variance. A sheet that lands flat is no wider for being thin.
        let length = (12.0 * parts().map(spread).sum::<f32>() / whole.matter.fill).sqrt().max(0.75 * area.sqrt());
        let goes_on = parts().any(|part| part.matter.centre().distance(front) > reach - scale.step);
        Some(Body { whole, width: FLARE * area / length, length, goes_on })
    }

    fn blow(&self, contact: &Contact, &Body { whole, width, length, goes_on }: &Body) -> Option<Blow> {
        let (scale, touch) = (self.scale, &contact.meeting);
        let is_solid = whole.solid > 0.5 * whole.matter.fill;
        let fall = if is_solid { Vec2::ZERO } else { scale.gravity * contact.seconds };
        let velocity = whole.matter.velocity() + fall;
        // No pool stands on a wall: what lies there is the stream's own cushion.
        let is_steep = touch.normal.dot(scale.up) < 0.5 * scale.up.length();
        let depth = if is_steep { width + CUSHION * scale.step } else { (SHALLOW * width).max(2.0 * scale.step) };
        let way = (velocity - touch.velocity).normalize_or_zero();
        let bed = || {
            let probe = touch.velocity + (way - touch.normal) * velocity.length();
            self.solids.meeting(touch.at, probe, 0.0, depth).filter(|bed| !is_solid || bed.velocity == Vec2::ZERO)
        };
        let (kind, surface) = match contact.is_pool.then(bed) {
            None => (ImpactKind::Splat, *touch),
            Some(Some(bed)) if bed.normal.dot(way) < -0.3 => {
                (ImpactKind::Splat, Meeting { at: touch.at.midpoint(bed.at), ..bed })
            }
            Some(_) => (ImpactKind::Plunge, self.surface(touch, width, is_solid)?),
        };
        let (normal, relative) = (surface.normal, velocity - surface.velocity);
        let speed = -relative.dot(normal);
        // A solid that ploughs along throws a bow wave, which is a surge.
        if speed < LEAST_SPEED * scale.speed || is_solid && normal.dot(scale.up) < 0.5 * scale.up.length() {
            return None;
        }
        let is_small = !is_solid && width < DEBRIS * scale.length;
        let is_stream = !is_solid && length > width * if goes_on { 1.0 } else { STREAM };
        // The top of a collapsing heap is weightless too, but no air parts it from the rest.
        let flanks = [-0.4, 0.4].map(|widths| touch.at + normal * scale.step + normal.perp() * (widths * width));
        let is_joined = contact.seconds == 0.0 && flanks.iter().any(|&at| self.filled.at(widen(at)) > 0.9);
        if is_joined && kind == ImpactKind::Plunge && !is_stream && !is_solid {
            return None;
        }
        let is_churned = whole.churned > 0.5 * whole.matter.fill;
        let is_debris =
            whole.thrown > 0.3 * whole.matter.fill || is_small && is_churned && length < 2.0 * STREAM * width;
        let may_be_hidden = kind == ImpactKind::Splat || is_small && !is_stream || is_debris;
        if may_be_hidden && self.flow.is_sunken(surface.at + normal * scale.step, self.solids, scale) {
            return None;
        }
        // The foot is where the middle goes in, rather than where a corner first touches.
        let centre = whole.matter.centre();
        let entry = centre + relative * ((centre - surface.at).dot(normal) / speed);
        let at = surface.at + (entry - surface.at).clamp_length_max(0.5 * width);
        let pool = self.flow.material_near(touch.at, WIDEST_GAP * scale.length);
        Some(Blow {
            kind,
            material: pool.filter(|_| is_solid || kind == ImpactKind::Plunge).unwrap_or(whole.material),
            at: if self.solids.covers(at + normal * scale.step) { surface.at } else { at },
            normal,
            axis: (normal + SLANT * relative.normalize().reject_from_normalized(normal)).normalize(),
            width,
            speed,
            drift: if kind == ImpactKind::Plunge { self.carried(&surface) } else { surface.velocity },
            age: scale.seconds - contact.seconds,

            supply: match (is_debris, is_stream) {
                (true, _) => Supply::Jet,
                (false, true) => Supply::Stream,
                (false, false) => Supply::Lump,
            },
        })
    }

    /// The pool's surface as it lies to either side of a touch. `None` if a solid is well under that.
    fn surface(&self, touch: &Meeting, width: f32, is_solid: bool) -> Option<Meeting> {
        let scale = self.scale;
        let span = width.max(4.0 * scale.step);
        let slope = self.pool_means.outward(touch.at, span).unwrap_or(touch.normal);
        // A crown stands upright on anything but the face of a wave.
        let normal = if slope.dot(scale.up) > 0.7 { scale.up } else { (slope + scale.up).normalize_or(slope) };
        let height = (3.0 * span).max(WIDEST_GAP * scale.length);
        let room = [-1.0, 1.0].map(|side| self.solids.room(touch.at, side * normal.perp(), 2.0 * span));
        let level = |across: f32| {
            let over = touch.at + normal.perp() * across + normal * height;
            self.waterline(over, -2.0 * height * normal).map(|at| (at - touch.at).dot(normal))
        };
        let offsets = [-2.0, -1.5, -1.0, -0.5, 0.0, 0.5, 1.0, 1.5, 2.0].map(|spans| spans * span);
        let mut levels =
            Vec::from_iter(offsets.into_iter().filter(|at| (-room[0]..=room[1]).contains(at)).filter_map(level));
        levels.sort_by(f32::total_cmp);
        let level = *levels.get(levels.len() / 2)?;
        if level > if is_solid { 0.4 * span } else { 0.8 * height } {
            return None;
        }
        let at = touch.at + normal * level.max(-0.5 * span);
        let is_pool =
            (1..=4).any(|steps| self.pool_means.at(at - normal * (steps as f32 * scale.step), 1.5 * scale.step) > 0.8);
        if !is_pool {
            return None;
        }
        Some(Meeting { at, normal, velocity: self.flow.standing_near(at, 3.0 * span).velocity() })
    }

    /// The velocity of a splash on a pool: that of a vessel that carries the pool, or a little of its current.
    fn carried(&self, &Meeting { at, normal, velocity }: &Meeting) -> Vec2 {
        let [least, most] = CURRENT.map(|speed| speed * self.scale.speed);
        let vessel = self.solids.velocity_near(at, 0.0).filter(|own| own.distance(velocity) < 0.5 * own.length());
        let (way, speed) = velocity.reject_from_normalized(normal).normalize_and_length();
        vessel.unwrap_or(way * (speed - least).clamp(0.0, most))
    }
}

/// Fills each narrow gap that lies level between two stretches of a pool, unless a wall parts them.
fn close_gaps(pools: &mut Field, solids: &Solids, scale: &Scale) {
    let lattice = pools.lattice;
    let (stride, count) =
        if scale.up.x.abs() > scale.up.y.abs() { (lattice.width, lattice.height) } else { (1, lattice.width) };
    let (widest, open) = ((WIDEST_GAP * scale.length / scale.step) as usize, pools.values.clone());
    let is_wet = |index: usize| open.get(index).is_some_and(|&fill| fill >= 0.5);
    for start in (stride..open.len()).filter(|&at| is_wet(at) && !is_wet(at + stride) && is_wet(at - stride)) {
        let onwards = (start..).step_by(stride).take((widest + 2).min(count - start / stride % count));
        let Some(end) = onwards.skip(2).find(|&at| is_wet(at)).filter(|&end| is_wet(end + stride)) else { continue };
        if !solids.is_parted(node(lattice, start), node(lattice, end)) {
            let fill = open[start - stride].min(open[end + stride]);
            (start + stride..end).step_by(stride).for_each(|index| pools.values[index] = fill);
        }
    }
}
