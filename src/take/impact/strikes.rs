//! The blows of drops, streams and solids. Each is measured as the frame in which it lands begins, while it is whole.

use glam::Vec2;

use super::ImpactKind;
use super::choice::{Blow, Supply};
use super::contacts::{Body, CUSHION, Contact, LEAST_SPEED, Search, Struck, WIDEST_GAP};
use super::flow::Flow;
use super::riding::current;
use super::scale::Scale;
use super::solids::{Meeting, Solids};

/// A foot's width over the mean width of what struck.
const FLARE: f32 = 1.25;
/// What is this many times as long as it is wide is a stream.
const STREAM: f32 = 3.0;
/// A stream whose front is less blunt than this sends a thread ahead of it, and strikes when its bulk arrives.
const BLUNT: f32 = 0.65;
/// What is narrower than this is debris, if it has been churned or falls into a cavity.
const DEBRIS: f32 = 50.0;
/// A pool that is shallower than this many widths is only a wet solid.
const SHALLOW: f32 = 0.45;
/// Two places are of one surface if the cosine between their normals is over this.
const EVEN: f32 = 0.85;
/// How far the axis is tipped by a glancing blow, as a tangent.
const SLANT: f32 = 0.7;
/// This fraction of a glancing blow's speed along the surface is thrown up too.
const GLANCING: f32 = 0.7;
/// Two flights that clash throw a fan this many times as wide as one of them.
const CLASH_FLARE: f32 = 2.2;

pub fn find(flow: &Flow, solids: &Solids, scale: &Scale) -> Vec<Blow> {
    let Some(search) = Search::new(flow, solids, scale) else { return Vec::new() };
    let strikes = search.strikes().into_iter().map(|(contact, body)| Strike { search: &search, contact, body });
    strikes.filter_map(|strike| strike.blow().or_else(|| strike.churning())).collect()
}

struct Strike<'a> {
    search: &'a Search<'a>,
    contact: Contact,
    body: Body,
}

impl Strike<'_> {
    fn velocity(&self) -> Vec2 {
        let falling = if self.body.whole.is_solid() { 0.0 } else { self.contact.seconds };
        self.body.whole.matter.velocity() + falling * self.search.scale.gravity
    }

    fn is_small(&self) -> bool {
        !self.body.whole.is_solid() && self.body.width < DEBRIS * self.search.scale.length
    }

    /// A whole strand, rather than a bead that one has shed.
    fn is_whip(&self) -> bool {
        let Body { whole, width, length, .. } = self.body;
        whole.steered > 0.25 * whole.matter.fill && length > width
    }

    fn supply(&self) -> Supply {
        let Body { whole, width, length, goes_on, .. } = self.body;
        let is_debris = self.is_small() && whole.churned > 0.5 * whole.matter.fill && length < 2.0 * STREAM * width;
        if whole.thrown > 0.3 * whole.matter.fill || is_debris {
            Supply::Jet
        } else if !whole.is_solid() && length > width * if goes_on { FLARE } else { STREAM } {
            Supply::Stream
        } else {
            Supply::Lump
        }
    }

    fn blow(&self) -> Option<Blow> {
        let (Search { flow, solids, scale, .. }, whole) = (self.search, &self.body.whole);
        let (kind, surface) = match self.contact.with {
            Struck::Flight => return self.clash(),
            // A glass that is shoved only pushes the liquid that lies against it.
            Struck::Solid if self.has_touched() && self.is_overtaken() => return None,
            Struck::Solid => (ImpactKind::Splat, self.evened(self.contact.meeting)),
            Struck::Pool => match self.bed() {
                Some(bed) => (ImpactKind::Splat, bed),
                None => (ImpactKind::Plunge, self.surface().filter(|_| !self.is_part_of_pool())?),
            },
        };
        let (normal, relative, supply) = (surface.normal, self.velocity() - surface.velocity, self.supply());
        let (speed, width) = (-relative.dot(normal), FLARE * self.body.width);
        // A solid that ploughs along throws a bow wave, which is a surge.
        if speed < LEAST_SPEED * scale.speed || whole.is_solid() && scale.is_steep(normal) {
            return None;
        }
        if supply == Supply::Stream && self.body.bluntness < BLUNT {
            return None;
        }
        let may_be_hidden =
            kind == ImpactKind::Splat || supply == Supply::Jet || supply == Supply::Lump && self.is_small();
        if may_be_hidden && flow.is_sunken(surface.at + normal * scale.step, solids, scale) {
            return None;
        }
        // The foot is where the middle goes in, rather than where a corner first touches.
        let centre = whole.matter.centre();
        let entry = centre + relative * ((centre - surface.at).dot(normal) / speed);
        let at = surface.at + (entry - surface.at).clamp_length_max(0.5 * width);
        let glancing = if whole.is_solid() || self.is_small() { 0.0 } else { GLANCING };
        let is_adrift = kind == ImpactKind::Plunge && solids.velocity_near(at, 0.0).is_none();
        let pool = flow.material_near(self.contact.meeting.at, WIDEST_GAP * scale.length);
        Some(Blow {
            kind,
            material: pool.filter(|_| whole.is_solid() || kind == ImpactKind::Plunge).unwrap_or(whole.material),
            at: if solids.covers(at + normal * scale.step) { surface.at } else { at },
            normal,
            axis: (normal + SLANT * relative.normalize().reject_from_normalized(normal)).normalize(),
            width,
            speed: Vec2::new(speed, glancing * relative.perp_dot(normal)).length(),
            drift: if is_adrift { current(surface.velocity, normal, scale) } else { Vec2::ZERO },
            age: scale.seconds - self.contact.seconds,
            supply: if self.is_whip() { Supply::Whip } else { supply },
        })
    }

    /// A stream that goes on falling churns its pool until no surface can be found there.
    fn churning(&self) -> Option<Blow> {
        let (scale, at, (way, speed)) =
            (self.search.scale, self.contact.meeting.at, self.velocity().normalize_and_length());
        let is_falling = self.supply() == Supply::Stream && !self.is_small() && way.dot(scale.up) < -0.7;
        let centre = self.body.whole.matter.centre();
        (is_falling && matches!(self.contact.with, Struck::Pool)).then_some(Blow {
            kind: ImpactKind::Plunge,
            material: self.body.whole.material,
            at: centre + way * (at - centre).dot(way),
            normal: scale.up,
            axis: scale.up,
            width: FLARE * self.body.width,
            speed,
            drift: Vec2::ZERO,
            age: scale.seconds - self.contact.seconds,
            supply: Supply::Churning,
        })
    }

    /// Two flights that meet spread across their line. There is none for a fountain that falls on itself.
    fn clash(&self) -> Option<Blow> {
        let (scale, Meeting { at, normal, velocity: theirs }) = (self.search.scale, self.contact.meeting);
        if self.is_small() && self.supply() != Supply::Stream {
            return None;
        }
        let upwards = if normal.perp().dot(scale.up) < 0.0 { -normal.perp() } else { normal.perp() };
        (normal.dot(scale.up).abs() < 0.7).then_some(Blow {
            kind: ImpactKind::Surge,
            material: self.body.whole.material,
            at: at + theirs * self.contact.seconds,
            normal: upwards,
            axis: upwards,
            width: CLASH_FLARE * self.body.width,
            speed: 0.5 * (theirs - self.velocity()).dot(normal).max(0.0),
            drift: 0.5 * (theirs + self.velocity()),
            age: scale.seconds - self.contact.seconds,
            supply: Supply::Stream,
        })
    }

    /// The solid just under what seemed a pool. None stands on a wall: what lies there is a stream's own cushion.
    fn bed(&self) -> Option<Meeting> {
        let (scale, touch, width) = (self.search.scale, &self.contact.meeting, self.body.width);
        let shallow = (SHALLOW * width).max(2.0 * scale.step);
        let depth = if scale.is_steep(touch.normal) { FLARE * width + CUSHION * scale.step } else { shallow };
        let (way, speed) = (self.velocity() - touch.velocity).normalize_and_length();
        let bed = self.search.solids.meeting(touch.at, touch.velocity + (way - touch.normal) * speed, 0.0, depth)?;
        let is_itself = self.body.whole.is_solid() && bed.velocity != Vec2::ZERO;
        (bed.normal.dot(way) < -0.3 && !is_itself).then_some(Meeting { at: touch.at.midpoint(bed.at), ..bed })
    }

    /// A splat stands on the slope across its whole foot, and not on that of the bump which it touches first.
    fn evened(&self, touch: Meeting) -> Meeting {
        let (reach, down) = (FLARE * self.body.width, -touch.normal * self.velocity().length());
        let ground = |side: f32| {
            let over = touch.at + (0.5 * touch.normal + side * touch.normal.perp()) * reach;
            let met = self.search.solids.meeting(over, touch.velocity + down, 0.0, reach)?;
            (met.normal.dot(touch.normal) > EVEN).then_some(met.at)
        };
        let chord = ground(1.0).zip(ground(-1.0)).and_then(|(one, other)| (other - one).try_normalize());
        Meeting { normal: chord.map_or(touch.normal, Vec2::perp), ..touch }
    }

    /// Whether it was touching as the frame began.
    fn has_touched(&self) -> bool {
        self.contact.seconds * self.velocity().length() < 0.2 * self.search.scale.step
    }

    /// Whether it is moving away from what it meets, which is catching up with it.
    fn is_overtaken(&self) -> bool {
        self.velocity().dot(self.contact.meeting.normal) > 0.0
    }

    /// The top of a collapsing heap is loose too, but no air parts it from the rest.
    fn is_part_of_pool(&self) -> bool {
        let (Meeting { at, normal, .. }, step) = (self.contact.meeting, self.search.scale.step);
        let aside = normal.perp() * (self.body.width * if self.supply() == Supply::Stream { 1.2 } else { 0.5 });
        let is_wet = |flank: Vec2| self.search.striker_at(at + normal * step + flank).matter.fill > 0.8;
        self.has_touched() && !self.body.whole.is_solid() && (is_wet(aside) || is_wet(-aside))
    }

    /// The pool's surface, as it lies to either side of any cavity. `None` if the touch is far under that, or the pool
    /// is only a film.
    fn surface(&self) -> Option<Meeting> {
        let (search @ Search { flow, solids, scale, pool_means, .. }, touch) = (self.search, &self.contact.meeting);
        let span = (FLARE * self.body.width).max(4.0 * scale.step);
        let slope = pool_means.outward(touch.at, span).unwrap_or(touch.normal);
        // A crown stands upright on anything but the face of a wave.
        let normal = if slope.dot(scale.up) > 0.7 { scale.up } else { (slope + scale.up).normalize_or(slope) };
        let height = (3.0 * span).max(WIDEST_GAP * scale.length);
        let room = [-1.0, 1.0].map(|side| solids.room(touch.at, side * normal.perp(), 2.0 * span));
        let level = |across: f32| {
            let over = touch.at + normal.perp() * across + normal * height;
            search.waterline(over, -2.0 * height * normal).map(|at| (at - touch.at).dot(normal))
        };
        let offsets = (-4..=4).map(|halves| 0.5 * halves as f32 * span).filter(|at| (-room[0]..=room[1]).contains(at));
        let mut levels = Vec::from_iter(offsets.filter_map(level));
        levels.sort_by(f32::total_cmp);
        // A stream heaps up the water that it lands on.
        let lowest = if self.supply() == Supply::Stream { -0.5 * span } else { 0.0 };
        let level = levels.get(levels.len() / 2)?.max(lowest);
        let (at, deepest) =
            (touch.at + normal * level, if self.body.whole.is_solid() { 0.4 * span } else { 0.8 * height });
        let is_full = |steps: u8| pool_means.at(at - normal * (f32::from(steps) * scale.step), 1.5 * scale.step) > 0.8;
        let is_open_pool = level < deepest && (1..=4).any(is_full);
        is_open_pool.then(|| Meeting { at, normal, velocity: flow.standing_near(at, 3.0 * span).velocity() })
    }
}
