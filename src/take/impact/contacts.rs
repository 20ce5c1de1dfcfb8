//! Where loose liquid and fast solids will meet something within a frame, and how much follows each touch.

use glam::Vec2;

use super::flow::{Flow, Matter};
use super::grid::{Means, Squares, flood, node};
use super::scale::Scale;
use super::solids::{Meeting, Solids};
use crate::geom::field::{Field, Lattice};

/// Nothing slower splashes. It is the speed after a fall of 40 px.
pub const LEAST_SPEED: f32 = 400.0;
/// Two flights must close at this speed, with no less than this fill, or they only mingle.
const CLASHING: (f32, f32) = (1100.0, 0.7);
/// A square with less in it holds only spray.
const LEAST_FILL: f32 = 0.3;
/// What has touched already is slowed before it gets there, so it is looked for this many steps further back.
pub const CUSHION: f32 = 4.0;
/// A pool's surface runs on across a gap this wide, where a stream or a solid goes in.
pub const WIDEST_GAP: f32 = 130.0;
/// What arrives within this time is part of one blow, and so is what is no further behind than this.
const BLOW_SECONDS: f32 = 0.22;
const LEAST_LENGTH: f32 = 150.0;
/// Its velocity differs by no more than this fraction of the closing speed.
const COHERENCE: f32 = 0.5;
/// The least length of liquid and of a solid, over the root of its area. A sheet is no wider for being thin.
const FLATTEST: [f32; 2] = [0.75, 0.45];

#[derive(Clone, Copy, Default)]
pub struct Striker {
    pub matter: Matter,
    /// How much of its fill is a solid, is steered, is an impact's jet, and has been churned.
    solid: f32,
    pub steered: f32,
    pub thrown: f32,
    pub churned: f32,
    pub material: u8,
}

impl Striker {
    pub fn is_solid(&self) -> bool {
        self.solid > 0.5 * self.matter.fill
    }

    /// Strokes pass over one another, and what an impact has thrown is spray.
    fn can_clash(&self) -> bool {
        self.matter.fill > CLASHING.1 && self.solid + self.steered + self.thrown < 0.1
    }

    fn join(self, other: Self) -> Self {
        Self {
            matter: self.matter.join(other.matter),
            solid: self.solid + other.solid,
            steered: self.steered + other.steered,
            thrown: self.thrown + other.thrown,
            churned: self.churned + other.churned,
            material: self.material,
        }
    }
}

/// The touch of one square's striker.
pub struct Contact {
    index: usize,
    /// From the start of the frame.
    pub seconds: f32,
    pub meeting: Meeting,
    pub with: Struck,
}

#[derive(Clone, Copy)]
pub enum Struck {
    Pool,
    Solid,
    /// Other liquid in the air.
    Flight,
}

/// All that comes with a contact.
pub struct Body {
    pub whole: Striker,
    /// Its mean width, and its length along its way.
    pub width: f32,
    pub length: f32,
    /// Whether there is more of it than arrives in one blow.
    pub goes_on: bool,
    /// The mean width of its leading quarter, over that of the whole.
    pub bluntness: f32,
}

/// The liquid and the fast solids as a frame begins.
pub struct Search<'a> {
    pub flow: &'a Flow,
    pub solids: &'a Solids,
    pub scale: &'a Scale,
    strikers: Field<Striker>,
    /// How full each square is, of anything that strikes or stands.
    filled: Field,
    /// How full it is of standing liquid, with narrow gaps closed.
    pools: Field,
    pub pool_means: Means,
    places: Squares,
}

impl<'a> Search<'a> {
    /// `None` where nothing is fast enough to strike.
    pub fn new(flow: &'a Flow, solids: &'a Solids, scale: &'a Scale) -> Option<Self> {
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
            let [steered, thrown, churned] =
                [square.steered, square.thrown, square.churned].map(|fill| fill.min(square.loose.fill));
            strikers.values[index] =
                Striker { matter: square.loose, solid: 0.0, steered, thrown, churned, material: square.material };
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
        let (pool_means, places) = (Means::of(&pools, scale.watched), Squares::of(lattice));
        Some(Self { flow, solids, scale, strikers, filled, pools, pool_means, places })
    }

    /// Each thing that strikes within the frame, with its first touch.
    pub fn strikes(&self) -> Vec<(Contact, Body)> {
        let mut contacts = Vec::from_iter((0..self.strikers.values.len()).filter_map(|index| self.contact(index)));
        contacts.sort_by(|one, other| one.seconds.total_cmp(&other.seconds));
        let mut is_spent = vec![false; self.strikers.values.len()];
        contacts
            .into_iter()
            .filter_map(|contact| self.body(&contact, &mut is_spent).map(|body| (contact, body)))
            .collect()
    }

    pub fn striker_at(&self, at: Vec2) -> Striker {
        self.places.index(at).map_or_else(Striker::default, |index| self.strikers.values[index])
    }

    fn is_in_pool(&self, at: Vec2) -> bool {
        self.places.sample(&self.pools.values, at) >= 0.5
    }

    /// Where a ray from outside the pools first enters one.
    pub fn waterline(&self, from: Vec2, ray: Vec2) -> Option<Vec2> {
        let count = (2.0 * ray.length() / self.scale.step).ceil().max(1.0);
        let place = |steps: f32| from + ray * (steps / count);
        let first = (0..=count as u32).map(|steps| steps as f32).find(|&steps| self.is_in_pool(place(steps)))?;
        let [outside, inside] = [first - 1.0, first].map(|steps| self.places.sample(&self.pools.values, place(steps)));
        (first > 0.0).then(|| place(first - (inside - 0.5) / (inside - outside)))
    }

    /// How much of the way from one place to another is through air.
    fn air(&self, from: Vec2, to: Vec2) -> f32 {
        let count = (2.0 * from.distance(to) / self.scale.step).ceil().max(1.0);
        let fill = |index: u32| self.places.sample(&self.filled.values, from.lerp(to, (index as f32 + 0.5) / count));
        from.distance(to) * (1.0 - (0..count as u32).map(fill).sum::<f32>() / count)
    }

    fn contact(&self, index: usize) -> Option<Contact> {
        let (striker, scale) = (&self.strikers.values[index], self.scale);
        if striker.matter.fill < LEAST_FILL || self.is_in_pool(striker.matter.centre()) {
            return None;
        }
        let (from, beyond) = (striker.matter.centre(), CUSHION * scale.step);
        let velocity = striker.matter.velocity() + 0.5 * scale.seconds * scale.gravity;
        let on_solid =
            if striker.is_solid() { None } else { self.solids.meeting(from, velocity, scale.seconds, beyond) };
        let ray =
            on_solid.map_or(velocity * scale.seconds + velocity.normalize_or_zero() * beyond, |met| met.at - from);
        let (with, meeting) = (self.pool_meeting(from, ray).map(|met| (Struck::Pool, met)))
            .or(on_solid.map(|met| (Struck::Solid, met)))
            .or_else(|| self.flight_meeting(striker, ray).map(|met| (Struck::Flight, met)))?;
        let relative = velocity - meeting.velocity;
        if -relative.dot(meeting.normal) < 0.7 * LEAST_SPEED * scale.speed {
            return None;
        }
        let seconds = self.air(from, meeting.at) / relative.length();
        (seconds <= scale.seconds).then_some(Contact { index, seconds, meeting, with })
    }

    fn pool_meeting(&self, from: Vec2, ray: Vec2) -> Option<Meeting> {
        // Most of what flies is nowhere near one.
        if self.pool_means.roughly(from + 0.5 * ray, 0.5 * ray.abs() + 1.5 * self.scale.step).0 < 0.25 {
            return None;
        }
        let (at, step) = (self.waterline(from, ray).filter(|&at| !self.solids.covers(at))?, self.scale.step);
        let velocity = self.flow.standing_near(at, CUSHION * step).velocity();
        Some(Meeting { at, normal: self.pool_means.outward(at, 3.0 * step)?, velocity })
    }

    /// What comes the other way covers part of the distance, so it is looked for twice as far off.
    fn flight_meeting(&self, striker: &Striker, ray: Vec2) -> Option<Meeting> {
        let (from, velocity) = (striker.can_clash().then(|| striker.matter.centre())?, striker.matter.velocity());
        let (way, length) = ray.normalize_and_length();
        let ahead =
            (1..(2.0 * length / self.scale.step) as u32).map(|steps| from + way * (steps as f32 * self.scale.step));
        let is_oncoming = |other: &&Striker| {
            let theirs = || other.matter.velocity().dot(way);
            other.can_clash() && theirs() < 0.0 && velocity.length() - theirs() > CLASHING.0 * self.scale.speed
        };
        let other =
            ahead.filter_map(|at| Some(&self.strikers.values[self.places.index(at)?])).find(is_oncoming)?.matter;
        Some(Meeting {
            at: other.centre(),
            normal: (other.velocity() - velocity).normalize(),
            velocity: other.velocity(),
        })
    }

    /// Gathers what moves with a contact and follows close behind it, unless an earlier contact has.
    fn body(&self, Contact { index, meeting, .. }: &Contact, is_spent: &mut [bool]) -> Option<Body> {
        let (strikers, scale) = (&self.strikers, self.scale);
        let first = strikers.values[*index].matter;
        let (way, speed) = (first.velocity() - meeting.velocity).normalize_and_length();
        let reach = (speed * BLOW_SECONDS * scale.time).max(LEAST_LENGTH * scale.length);
        let behind = |matter: &Matter| (first.centre() - matter.centre()).dot(way);
        let squares = flood(strikers.lattice, [*index], |near| {
            let matter = &strikers.values[near].matter;
            let belongs = matter.fill > 0.0
                && matter.velocity().distance(first.velocity()) < COHERENCE * speed
                && behind(matter) < reach;
            belongs && !std::mem::replace(&mut is_spent[near], true)
        });
        let parts = || squares.iter().map(|&index| strikers.values[index]);
        let whole = parts().reduce(Striker::join)?;
        let spread = |Striker { matter, .. }| matter.fill * (behind(&matter) - behind(&whole.matter)).powi(2);
        let area = whole.matter.fill * scale.step * scale.step;
        // The length of a bar with the same variance.
        let length = (12.0 * parts().map(spread).sum::<f32>() / whole.matter.fill).sqrt();
        let length = length.max(FLATTEST[usize::from(whole.is_solid())] * area.sqrt());
        let goes_on = parts().any(|part| behind(&part.matter) > reach - scale.step);
        let leading: f32 =
            parts().map(|part| part.matter).filter(|it| behind(it) < 0.25 * length).map(|it| it.fill).sum();
        Some(Body { whole, width: area / length, length, goes_on, bluntness: 4.0 * leading / whole.matter.fill })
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
