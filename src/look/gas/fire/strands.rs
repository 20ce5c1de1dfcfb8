//! From the markers of one shape to the knots of each of its tones.
//!
//! A tongue burns down from its tip, and each tone does so sooner than the one round it. What is left of a tone is
//! always drawn as a whole flame, with a fine tip, a belly and a tail, so it shrinks away and is never a stump.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::Vec2;
use kurbo::Rect;

use super::chain::{Chain, Link, SPENT};
use super::{Dials, TONES};
use crate::gas::Marker;
use crate::gas::flames::{Kind, Part};
use crate::geom::ease::smoothstep;
use crate::geom::random;
use crate::look::gas::glow::Lamp;
use crate::look::tuning::{Lerp, Smoothstep, settings};

settings! {
    /// Lengths are in scales. Each array has an entry for each tone.
    FLAME: Flame {
        /// How far a marker is burnt as the tone leaves it.
        reach: [f32; TONES] = [SPENT, 0.63, 0.45, 0.27],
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
        /// It thins to nothing through this last share, so that a stretch which burns out all at once doesn't pop.
        dying: f32 = 0.12,
        /// A mane has this share of its girth at its root, and all of it once it is burnt so far.
        rooting: [f32; 2] = [0.35, 0.3],
        /// How soon it has its full girth, for the share of its chain that is alight.
        filling: f32 = 1.7,
        /// The height of its own wave as a share of its length, when it is whole and as it dies. That keeps a loose flame
        /// from looking like a leaf.
        wriggle: Lerp = Lerp(0.055, 0.16),
        longest_wriggle: f32 = 2.2,
        /// Likewise for a gap, as a share of its girth.
        gap_wriggle: f32 = 0.3,
        /// The share of the licks that are drawn, when the style is ragged and when it is smooth.
        licks: Lerp = Lerp(1.9, -0.1),
        /// The width of a smooth union's fillet, when the style is ragged and when it is smooth.
        fillet: [f32; 2] = [0.12, 0.44],
        /// The share of that for a tongue, down to that for a gap, a mane, or a tongue that streams out so long.
        slight_fillet: Lerp = Lerp(1.0, 0.6),
        streaming: Smoothstep = Smoothstep(6.0, 10.0),
        bed_fillet: f64 = 3.0,
        /// Past this scale in pixels, fillets grow at only this rate.
        large: f32 = 60.0,
        past_large: f32 = 0.25,
        /// How far outside a flame others feel it, past its fillet.
        margin: f32 = 0.3,
        /// A tongue with less girth than this is fading out of the drawing.
        faint: f32 = 0.09,
    }
}

settings! {
    /// The body of a target or a pose.
    MOULDED: Moulded {
        /// The seconds in which a disc swells.
        swell: f32 = 0.1,
        /// How far inside each tone starts: in scales, and more as a share of the disc. Tongues alone have the core.
        rim: [f32; TONES] = [0.0, 0.22, 0.5, 0.0],
        share: [f32; TONES] = [0.0, 0.03, 0.38, 4.0],
        /// A thin part has the rims of a scale that is this many times its radius.
        thin: f32 = 1.6,
        /// How far each tone lies towards the foot, as a share of its rim.
        sunk: f32 = 0.4,
        /// The share of its tongues that have a core. With more it would be speckled.
        cored: f32 = 0.33,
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
    /// Those that share it are joined with no fillet.
    pub key: [u64; 2],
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
        self.fillet + if self.tone == 0 { dials.line + FLAME.margin * self.scale } else { 0.0 }
    }

    pub fn area(&self) -> f32 {
        self.knots.windows(2).map(|pair| (pair[0].radius + pair[1].radius) * pair[0].at.distance(pair[1].at)).sum()
    }

    pub fn lamps(&self) -> impl Iterator<Item = Lamp> {
        self.knots.array_windows().filter(|_| self.tone == 0 && !self.is_gap && !self.is_bed).map(|[one, next]| Lamp {
            at: one.at,
            area: (one.radius + next.radius).max(0.0) * one.at.distance(next.at),
            scale: self.scale,
        })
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
    let (first, Some(part)) = (markers[0], Part::of(markers[0])) else { return Vec::new() };
    let (is_gap, is_bed) = (part.kind == Kind::Gap, matches!(part.kind, Kind::Bed | Kind::Fuel));
    let chain = if is_bed { None } else { Chain::new(markers, dials.size) };
    let scale = chain.as_ref().map_or(first.scale * dials.size, |chain| chain.mean(|link| link.scale));
    let sharing = match &chain {
        _ if is_gap || part.kind == Kind::Mane => FLAME.slight_fillet.at(1.0),
        Some(chain) => FLAME.slight_fillet.at(FLAME.streaming.at((chain.length([0.0, 1.0]) / scale).into())),
        None if part.is_moulded => FLAME.slight_fillet.at(0.0),
        None => FLAME.bed_fillet,
    } as f32;
    // A burner's beds and a mould's fuel are renewed all the time, and would throb if they blended with each other.
    let key = if part.kind == Kind::Bed {
        first.position.to_array().map(|it| it.to_bits().into())
    } else if is_bed && part.is_moulded {
        [0; 2]
    } else {
        [first.shape, first.copy.into()]
    };
    let strand = |tone: usize| {
        let knots = match part.kind {
            Kind::Bed | Kind::Fuel => markers.iter().filter_map(|marker| disc(marker, tone, dials)).collect(),
            Kind::Gap => gap(chain.as_ref()?, first, tone, dials)?,
            Kind::Trunk | Kind::Tongue | Kind::Mane | Kind::Lick => tongue(chain.as_ref()?, first, part, tone, dials)?,
            Kind::Ember | Kind::Burner => return None,
        };
        let widest = knots.iter().map(|knot| knot.radius).reduce(f32::max).filter(|&widest| widest > 0.0)?;
        let unit = scale.min(FLAME.large + FLAME.past_large * (scale - FLAME.large));
        let fillet = unit * (FLAME.fillet[0] + (FLAME.fillet[1] - FLAME.fillet[0]) * dials.smoothness);
        let fillet = (fillet * sharing).min(widest);
        Some(Strand { key, tone, is_gap, is_bed, scale, fillet, knots })
    };
    (0..TONES).filter_map(strand).collect()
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
    } else if part.is_moulded {
        // Its inner tones lie low in it, and swell and ebb with its heat.
        let radius = marker.radius.min(part.room * marker.scale) * smoothstep(left.min(marker.age / MOULDED.swell));
        let warmth = warmth(tone, dials)[0] * part.heat * left;
        let rim = MOULDED.rim[tone] * marker.scale.min(MOULDED.thin * marker.radius) + MOULDED.share[tone] * radius;
        let rim = rim / warmth.max(f32::EPSILON);
        (marker.position + part.aside * rim * MOULDED.sunk, radius - rim)
    } else {
        // A body keeps the size that it was drawn, and cools from the inside out.
        let [reach, girth] = warmth(tone, dials);
        let cooled = smoothstep(marker.age / marker.life / (FLAME.cooling[tone] * reach));
        let radius = marker.radius * smoothstep(left).min(if tone > 0 { 1.0 - cooled * cooled } else { 1.0 });
        (marker.position, radius.min(part.room * marker.scale) - FLAME.rim[tone] * marker.scale / girth)
    };
    Some(Knot { at, radius: radius * marker.weight, hair: 0.0, depth: part.depth }).filter(|knot| knot.radius > 0.0)
}

fn tongue(chain: &Chain, first: &Marker, part: &Part, tone: usize, dials: &Dials) -> Option<Vec<Knot>> {
    let [reach, girth] = warmth(tone, dials);
    let reach = (FLAME.reach[tone] * if tone > 0 { reach * part.heat } else { 1.0 }).min(SPENT);
    let ([tip, tail], [from, to], is_mane) = (chain.unburnt(reach)?, chain.paid(), part.kind == Kind::Mane);
    let tip = tip.max(from);
    // While it is being paid out, its belly is at the burner.
    let tail = tail.min(tip + (to - tip) / if is_mane { 1.0 } else { FLAME.belly });
    if tip >= tail {
        return None;
    }
    let presence =
        if part.kind == Kind::Lick { admitted(first, FLAME.licks.at(dials.smoothness.into()) as f32) } else { 1.0 };
    let cored = if part.is_moulded && tone + 1 == TONES { admitted(first, MOULDED.cored) } else { 1.0 };
    let girth = presence * cored * girth * FLAME.girth[tone] * libm::tanhf(FLAME.filling * (tail - tip));
    let (phase, length) = (TAU * (random::unit(first.shape, 1) + tip), chain.length([tip, tail]));
    let wriggle = FLAME.wriggle.at(smoothstep(1.5 * tip).into()) as f32;
    let knot = |(link, heading, fraction): (Link, Vec2, f32)| {
        let spent = smoothstep(link.burnt / reach);
        let rooted = if is_mane { smoothstep(FLAME.rooting[0] + link.burnt / FLAME.rooting[1]) } else { 1.0 };
        let dying = smoothstep((1.0 - link.burnt / reach) / FLAME.dying).sqrt();
        let full = link.girth * girth * rooted * dying * (1.0 - FLAME.thinning * spent);
        let height = (wriggle * length.min(FLAME.longest_wriggle * link.scale) * spent).min(link.room);
        let aside = height * libm::sinf(TAU * fraction + phase) * (1.0 - 0.5 * fraction);
        Knot {
            at: link.at + heading.perp() * aside - link.aside * FLAME.drawn_in[tone],
            radius: (full * profile(fraction, dials.smoothness)).min(link.room * FLAME.girth[tone]),
            hair: 2.0 * smoothstep(full.min(link.room) / (FLAME.faint * link.scale)) - 1.0,
            depth: link.depth,
        }
    };
    Some(chain.walk([tip, tail]).map(knot).collect())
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
fn gap(chain: &Chain, first: &Marker, tone: usize, dials: &Dials) -> Option<Vec<Knot>> {
    let opened = smoothstep((chain.mean(|link| link.burnt) - FLAME.opening[tone]) / FLAME.widening);
    let (growth, [from, to]) = (admitted(first, dials.holes) * opened.sqrt(), chain.paid());
    let (phase, reach) = (TAU * random::unit(first.shape, 1), 0.5 * growth.sqrt());
    let ends = [from.max(0.5 - reach), 0.5 + reach];
    let knot = |(link, heading, fraction): (Link, Vec2, f32)| {
        let girth = growth * link.girth;
        Knot {
            at: link.at + heading.perp() * FLAME.gap_wriggle * girth * libm::sinf(TAU * fraction + phase),
            radius: girth * libm::sinf(PI * fraction * fraction).max(0.0),
            hair: 2.0 * smoothstep(girth / (FLAME.faint * link.scale)) - 1.0,
            depth: link.depth,
        }
    };
    (ends[0] < ends[1].min(to)).then(|| chain.walk(ends).map(knot).collect())
}
