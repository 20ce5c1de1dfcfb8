//! From the markers of one shape to the knots of each of its tones.
//!
//! A tongue burns down from its tip, and each tone does so sooner than the one round it. What is left of a tone is
//! always drawn as a whole flame, with a fine tip, a belly and a tail, so it shrinks away and is never a stump.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::Vec2;
use kurbo::Rect;

use super::{Dials, TONES};
use crate::gas::Marker;
use crate::gas::flames::{Kind, Part};
use crate::geom::ease::{smoothstep, smoothstep_between};
use crate::geom::random;
use crate::look::tuning::settings;

settings! {
    /// Lengths are in scales. Each array has an entry for each tone.
    FLAME: Flame {
        /// How far a marker is burnt as the tone leaves it.
        reach: [f32; TONES] = [0.8, 0.63, 0.45, 0.27],
        girth: [f32; TONES] = [1.0, 0.8, 0.6, 0.42],
        /// How far it is drawn in towards the middle of its fire.
        drawn_in: [f32; TONES] = [0.0, 0.06, 0.17, 0.34],
        /// A bed's radius, and how far its centre lies towards the flames.
        bed: [f32; TONES] = [1.28, 1.1, 0.88, 0.6],
        bed_raised: [f32; TONES] = [0.3, 0.22, 0.12, 0.0],
        /// How far inside a body it starts, and the share of the body's life for which it lasts.
        rim: [f32; TONES] = [0.0, 0.17, 0.4, 0.72],
        cooling: [f32; TONES] = [1.0, 1.0, 0.75, 0.5],
        /// How far a gap is burnt as it opens, and for how much longer it grows.
        opening: [f32; TONES] = [0.24, 0.17, 0.11, 0.06],
        widening: f32 = 0.3,
        /// How far from the tip a tongue is widest.
        belly: f32 = 0.6,
        /// How much thinner it is where it is all but burnt.
        thinning: f32 = 0.48,
        /// A mane has this share of its girth at its root, and all of it once it is burnt so far.
        rooting: [f32; 2] = [0.35, 0.3],
        /// The height of a dying tongue's own wave, as a share of its length.
        wriggle: f32 = 0.17,
        /// The width of a smooth union's fillet, when the style is ragged and when it is smooth.
        fillet: [f32; 2] = [0.12, 0.44],
        /// The share of that for a gap or a mane.
        slight_fillet: f32 = 0.55,
        /// Past this scale in pixels, fillets grow at only this rate.
        large: f32 = 60.0,
        past_large: f32 = 0.25,
        /// A tongue with less girth than this is fading out of the drawing.
        faint: f32 = 0.09,
        spacing: f32 = 0.33,
    }
}

#[derive(Clone, Copy)]
pub struct Knot {
    pub at: Vec2,
    pub radius: f32,
    /// How many half steps of the lattice are added to that. At 1 the lattice can't break a fine tip into beads, and at
    /// -1 nothing is left of one.
    pub hair: f32,
    /// See [`Part::depth`].
    pub depth: f32,
}

/// One tone of one shape: the discs of its knots, and unless it is a bed, all between each and the next.
pub struct Strand {
    pub key: (u64, u8),
    pub tone: usize,
    pub is_gap: bool,
    pub is_bed: bool,
    pub scale: f32,
    /// The width over which it blends with others.
    pub fillet: f32,
    pub knots: Vec<Knot>,
}

impl Strand {
    /// How far outside it its field matters.
    pub fn margin(&self, dials: &Dials) -> f32 {
        self.fillet + dials.line + 0.15 * self.scale
    }

    pub fn area(&self) -> f32 {
        self.knots.windows(2).map(|pair| (pair[0].radius + pair[1].radius) * pair[0].at.distance(pair[1].at)).sum()
    }

    pub fn bounds(&self, dials: &Dials) -> Rect {
        let disc = |knot: &Knot| {
            let (centre, side) = (knot.at.as_dvec2(), 2.0 * f64::from(knot.radius + self.margin(dials)));
            Rect::from_center_size((centre.x, centre.y), (side, side))
        };
        self.knots.iter().map(disc).reduce(|all, one| all.union(one)).unwrap_or_default()
    }
}

/// Where a shape stands among its like, from 0 to 1. A dial brings them in by this order, each from nothing.
pub fn admitted(marker: &Marker, dial: f32) -> f32 {
    smoothstep(5.0 * (1.2 * dial - random::unit(marker.shape, 0)).min(dial))
}

pub fn of(markers: &[&Marker], dials: &Dials) -> Vec<Strand> {
    let mut links = Vec::from_iter(markers.iter().filter_map(|marker| Link::new(marker, dials)));
    let (first, Some(part)) = (markers[0], Part::of(markers[0])) else { return Vec::new() };
    links.sort_by(|one, other| one.along.total_cmp(&other.along));
    extend(&mut links);
    let scale = links.iter().map(|link| link.scale).sum::<f32>() / links.len() as f32;
    let strand = |tone: usize| {
        let knots = match part.kind {
            Kind::Bed | Kind::Fuel => markers.iter().filter_map(|marker| disc(marker, tone, dials)).collect(),
            Kind::Ember | Kind::Burner => return None,
            _ if links.len() < 2 => return None,
            Kind::Gap => gap(&links, first, tone, dials),
            Kind::Trunk | Kind::Tongue | Kind::Mane | Kind::Lick => tongue(&links, first, part, tone, dials),
        };
        let widest = knots.iter().map(|knot| knot.radius).reduce(f32::max).filter(|&widest| widest > 0.0)?;
        let (is_gap, is_bed) = (part.kind == Kind::Gap, part.kind <= Kind::Fuel);
        let unit = scale.min(FLAME.large + FLAME.past_large * (scale - FLAME.large));
        let fillet = unit * (FLAME.fillet[0] + (FLAME.fillet[1] - FLAME.fillet[0]) * dials.smoothness);
        let fillet = if is_gap || part.kind == Kind::Mane { FLAME.slight_fillet * fillet } else { fillet }.min(widest);
        Some(Strand { key: (first.shape, first.copy), tone, is_gap, is_bed, scale, fillet, knots })
    };
    (0..TONES).filter_map(strand).collect()
}

/// Adds the link that a chain will pay out next, with an age below 0, so that it leaves its burner smoothly.
fn extend(links: &mut Vec<Link>) {
    let count = links.len();
    if count < 2 {
        return;
    }
    let [inner, end, place] =
        if links[0].age > links[count - 1].age { [count - 2, count - 1, count] } else { [1, 0, 0] };
    let (inner, end) = (links[inner], links[end]);
    let on = |value: fn(&Link) -> f32| 2.0 * value(&end) - value(&inner);
    if on(|it| it.age) < 0.0 && (-1e-3..1.001).contains(&on(|it| it.along)) {
        let (along, age, burnt) = (on(|it| it.along), on(|it| it.age), on(|it| it.burnt));
        links.insert(place, Link { at: 2.0 * end.at - inner.at, along, age, burnt, ..end });
    }
}

/// The places along a chain between which it has been paid out.
fn paid(links: &[Link]) -> [f32; 2] {
    [[0, 1], [links.len() - 1, links.len() - 2]].map(|pair| {
        let [end, inner] = pair.map(|index| links[index]);
        end.along + (inner.along - end.along) * if end.age < 0.0 { end.age / (end.age - inner.age) } else { 0.0 }
    })
}

/// A factor on how far a tone reaches, and a milder one on its girth.
fn warmth(tone: usize, dials: &Dials) -> [f32; 2] {
    let lean = (dials.heat - 0.5) * tone as f32 / (TONES - 1) as f32;
    [1.0 + 1.7 * lean, 1.0 + 0.8 * lean]
}

fn disc(marker: &Marker, tone: usize, dials: &Dials) -> Option<Knot> {
    let part = Part::of(marker)?;
    let (left, share) = (1.0 - part.burnt(marker), FLAME.bed[tone] * warmth(tone, dials)[1]);
    let (sin, cos) = libm::sincosf(marker.angle);
    let (at, radius) = if part.kind == Kind::Bed {
        let radius = marker.radius * dials.size * smoothstep(left.min(marker.age / part.span));
        let radius = radius.min(part.room * marker.scale);
        (marker.position + Vec2::new(cos, sin) * radius * FLAME.bed_raised[tone], radius * share)
    } else {
        // A body keeps the size that it was drawn, and cools from the inside out.
        let [reach, girth] = warmth(tone, dials);
        let cooled = smoothstep(marker.age / marker.life / (FLAME.cooling[tone] * reach));
        let radius = marker.radius * smoothstep(left).min(if tone > 0 { 1.0 - cooled * cooled } else { 1.0 });
        (marker.position, radius.min(part.room * marker.scale) - FLAME.rim[tone] * marker.scale / girth)
    };
    Some(Knot { at, radius: radius * marker.weight, hair: 0.0, depth: part.depth }).filter(|knot| knot.radius > 0.0)
}

/// A marker of a chain, or a place between two.
#[derive(Clone, Copy)]
struct Link {
    at: Vec2,
    aside: Vec2,
    along: f32,
    age: f32,
    burnt: f32,
    girth: f32,
    room: f32,
    scale: f32,
    depth: f32,
}

impl Link {
    fn new(marker: &Marker, dials: &Dials) -> Option<Self> {
        let (part, Marker { position: at, age, scale, weight, .. }) = (Part::of(marker)?, *marker);
        let (burnt, room) = (part.burnt(marker), part.room * scale);
        // Whatever else it is, it is nothing by the time that it is removed.
        let girth = marker.radius * dials.size * weight * smoothstep_between(1.0, FLAME.reach[0], burnt);
        Some(Self {
            at,
            aside: part.aside * scale,
            along: part.along,
            age,
            burnt,
            girth,
            room,
            scale: scale * dials.size,
            depth: part.depth,
        })
    }

    /// The chain at `along`, and its heading there. Its line is a cubic B-spline, which irons out the air's jitter.
    fn between(links: &[Self], along: f32) -> (Self, Vec2) {
        let index = links.partition_point(|link| link.along <= along).clamp(1, links.len() - 1);
        let (from, to) = (links[index - 1], links[index]);
        let t = ((along - from.along) / (to.along - from.along).max(1e-6)).clamp(0.0, 1.0);
        let before = index.checked_sub(2).map_or(2.0 * from.at - to.at, |index| links[index].at);
        let after = links.get(index + 1).map_or(2.0 * to.at - from.at, |link| link.at);
        let [early, late] = [before + to.at - 2.0 * from.at, from.at + after - 2.0 * to.at];
        let at = from.at.lerp(to.at, t) + (early * (1.0 - t).powi(3) + late * t.powi(3)) / 6.0;
        let heading = to.at - from.at + 0.5 * (late * t * t - early * (1.0 - t).powi(2));
        let mix = |value: fn(&Self) -> f32| value(&from) + (value(&to) - value(&from)) * t;
        let link = Self {
            at,
            aside: from.aside.lerp(to.aside, t),
            along,
            age: mix(|it| it.age),
            burnt: mix(|it| it.burnt),
            girth: mix(|it| it.girth),
            room: mix(|it| it.room),
            scale: mix(|it| it.scale),
            depth: mix(|it| it.depth),
        };
        (link, heading.normalize_or_zero())
    }
}

/// The part of a chain between two places along it, as far as it has markers: each link with its heading and the
/// fraction of the way. Also the whole part's length.
fn walk(links: &[Link], [from, to]: [f32; 2]) -> (impl Iterator<Item = (Link, Vec2, f32)>, f32) {
    let (first, last) = (links[0], links[links.len() - 1]);
    let length: f32 = links.windows(2).map(|pair| pair[0].at.distance(pair[1].at)).sum();
    let length = length * (to - from) / (last.along - first.along).max(1e-6);
    let steps = (length / (FLAME.spacing * first.scale)).clamp(12.0, 64.0).ceil();
    let end = ((paid(links)[1] - from) / (to - from)).min(1.0);
    let fractions = (0..=(end * steps).ceil() as u32).map(move |step| (step as f32 / steps).min(end));
    let link = move |fraction: f32| {
        let (link, heading) = Link::between(links, from + (to - from) * fraction);
        (link, heading, fraction)
    };
    (fractions.map(link), length)
}

fn tongue(links: &[Link], first: &Marker, part: &Part, tone: usize, dials: &Dials) -> Vec<Knot> {
    let [reach, girth] = warmth(tone, dials);
    let reach = FLAME.reach[tone] * if tone > 0 { reach * part.heat } else { 1.0 };
    let gone = |pair: &[Link]| {
        let [one, other] = [pair[0].burnt, pair[1].burnt];
        (pair[1].along - pair[0].along) * ((one.max(other) - reach) / (one - other).abs().max(1e-6)).clamp(0.0, 1.0)
    };
    let [from, to] = paid(links);
    let tip = from.max(links[0].along + links.windows(2).map(gone).sum::<f32>());
    // While it is being paid out, its belly is at the burner.
    let is_paying = links[links.len() - 1].age < 0.0;
    let tail = if is_paying {
        (tip + (to - tip) / if part.kind == Kind::Mane { 1.0 } else { FLAME.belly }).min(1.0)
    } else {
        to
    };
    if tip >= to {
        return Vec::new();
    }
    let presence = if part.kind == Kind::Lick { admitted(first, 2.0 * (0.95 - dials.smoothness)) } else { 1.0 };
    let girth = presence * girth * FLAME.girth[tone] * libm::tanhf(1.7 * (tail - tip));
    let phase = TAU * random::unit(first.shape, 1) + 5.0 * tip;
    let (walk, length) = walk(links, [tip, tail]);
    let knot = |(link, heading, fraction): (Link, Vec2, f32)| {
        let spent = (link.burnt / reach).min(1.0);
        let full = link.girth * girth * (1.0 - FLAME.thinning * smoothstep(spent));
        let full = if part.kind == Kind::Mane {
            full * smoothstep(FLAME.rooting[0] + link.burnt / FLAME.rooting[1])
        } else {
            full
        };
        let height =
            FLAME.wriggle * length.min(2.2 * link.scale) * smoothstep(spent) * (0.35 + 0.65 * smoothstep(1.5 * tip));
        let aside = height.min(link.room) * libm::sinf(0.9 * TAU * fraction + phase) * (1.0 - 0.5 * fraction);
        let radius = (full * profile(fraction, dials.smoothness)).min(link.room * FLAME.girth[tone]);
        let hair = 2.0 * smoothstep(full.min(link.room) / (FLAME.faint * link.scale)) - 1.0;
        Knot {
            at: link.at + heading.perp() * aside - link.aside * FLAME.drawn_in[tone],
            radius,
            hair,
            depth: link.depth,
        }
    };
    walk.map(knot).collect()
}

/// A tongue's radius from its tip to its tail, at most 1. The hollower its sides, the sharper it looks.
fn profile(fraction: f32, smoothness: f32) -> f32 {
    if fraction < FLAME.belly {
        let t = fraction / FLAME.belly;
        let hollow = libm::powf(libm::sinf(FRAC_PI_2 * t), 1.9 - 0.9 * smoothness);
        0.75 * hollow + 0.25 * t * (2.0 - t)
    } else {
        let t = (fraction - FLAME.belly) / (1.0 - FLAME.belly);
        libm::powf(libm::cosf(FRAC_PI_2 * t).max(0.0), 1.4 - 0.5 * smoothness)
    }
}

/// A drop with its point up. It opens in the core first, and in the outer tone last.
fn gap(links: &[Link], first: &Marker, tone: usize, dials: &Dials) -> Vec<Knot> {
    let burnt = links.iter().map(|link| link.burnt).sum::<f32>() / links.len() as f32;
    let growth = admitted(first, dials.holes) * smoothstep((burnt - FLAME.opening[tone]) / FLAME.widening).sqrt();
    let (phase, reach) = (TAU * random::unit(first.shape, 1), 0.5 * growth.sqrt());
    let ends = [(0.5 - reach).max(paid(links)[0]), 0.5 + reach];
    if ends[0] >= ends[1].min(paid(links)[1]) {
        return Vec::new();
    }
    let knot = |(link, heading, fraction): (Link, Vec2, f32)| {
        let radius = growth * link.girth * libm::sinf(PI * fraction * fraction).max(0.0);
        let aside = 0.3 * growth * link.girth * libm::sinf(TAU * fraction + phase);
        Knot { at: link.at + heading.perp() * aside, radius, hair: 2.0 * growth - 1.0, depth: link.depth }
    };
    walk(links, ends).0.map(knot).collect()
}
