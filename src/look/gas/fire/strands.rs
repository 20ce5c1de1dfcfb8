//! From the markers of one shape to the knots of each of its tones, and how those blend with others.

use glam::Vec2;
use kurbo::Rect;

use super::chain::Chain;
use super::discs::{bed, disc};
use super::licks::{LICKS, lick};
use super::tongue::{gap, tongue};
use super::{Dials, TONES};
use crate::gas::Marker;
use crate::gas::flames::{Kind, Part};
use crate::geom::ease::smoothstep;
use crate::geom::random;
use crate::look::gas::glow::Lamp;
use crate::look::tuning::{Lerp, Smoothstep, settings};

settings! {
    /// Lengths are in scales. Each array has an entry for each tone.
    STRAND: Strands {
        /// How much of its girth it loses for the heat that its flame lacks.
        chill: [f32; TONES] = [0.0, 0.0, 0.3, 2.7],
        /// The width of a smooth union's fillet, when the style is ragged and when it is smooth.
        fillet: [f32; 2] = [0.12, 0.44],
        /// The share of that for a tongue, down to that for a gap, a fringe, or a tongue that streams out so long.
        slight_fillet: Lerp = Lerp(1.0, 0.6),
        streaming: Smoothstep = Smoothstep(6.0, 10.0),
        bed_fillet: f64 = 3.0,
        /// Past this scale in pixels, fillets grow at only this rate.
        large: f32 = 60.0,
        past_large: f32 = 0.25,
        /// How far outside a flame on a stroke those under it feel it, past its fillet.
        margin: f32 = 0.6,
        knots_a_lamp: usize = 3,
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
    /// Whether a flame that it passes over draws back from it.
    pub casts_shadow: bool,
    pub scale: f32,
    /// The width over which it blends with others.
    pub fillet: f32,
    pub knots: Vec<Knot>,
}

impl Strand {
    /// How far outside it its field matters.
    pub fn margin(&self) -> f32 {
        self.fillet + if self.casts_shadow { STRAND.margin * self.scale } else { 0.0 }
    }

    pub fn area(&self) -> f32 {
        area(&self.knots)
    }

    pub fn lamps(&self) -> impl Iterator<Item = Lamp> {
        let knots = if self.tone == 0 && !self.is_gap && !self.is_bed { &self.knots[..] } else { &[] };
        // Its light is so soft that one lamp serves several knots.
        (1..knots.len()).step_by(STRAND.knots_a_lamp).map(|first| {
            let knots = &knots[first - 1..knots.len().min(first + STRAND.knots_a_lamp)];
            Lamp { at: knots[0].at.midpoint(knots[knots.len() - 1].at), area: area(knots).max(0.0), scale: self.scale }
        })
    }

    pub fn bounds(&self) -> Rect {
        let disc = |knot: &Knot| {
            let (centre, side) = (knot.at.as_dvec2(), 2.0 * f64::from(knot.radius + self.margin()));
            Rect::from_center_size((centre.x, centre.y), (side, side))
        };
        self.knots.iter().map(disc).reduce(|all, one| all.union(one)).unwrap_or_default()
    }
}

fn area(knots: &[Knot]) -> f32 {
    knots.windows(2).map(|pair| (pair[0].radius + pair[1].radius) * pair[0].at.distance(pair[1].at)).sum()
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
        _ if is_gap || part.kind == Kind::Fringe => STRAND.slight_fillet.at(1.0),
        Some(chain) => STRAND.slight_fillet.at(STRAND.streaming.at((chain.length([0.0, 1.0]) / scale).into())),
        None if part.is_moulded => STRAND.slight_fillet.at(0.0),
        None => STRAND.bed_fillet,
    } as f32;
    // A burner's beds and a mould's fuel are renewed all the time, and would throb if they blended with each other.
    let key = if part.kind == Kind::Bed {
        first.position.to_array().map(|it| it.to_bits().into())
    } else if is_bed && part.is_moulded {
        [0; 2]
    } else {
        [first.shape, first.copy.into()]
    };
    let unit = scale.min(STRAND.large + STRAND.past_large * (scale - STRAND.large));
    let fillet = unit * (STRAND.fillet[0] + (STRAND.fillet[1] - STRAND.fillet[0]) * dials.smoothness);
    let strand = |tone: usize| {
        let knots = match part.kind {
            Kind::Bed => markers.iter().flat_map(|marker| bed(marker, tone, dials)).collect(),
            Kind::Fuel => markers.iter().filter_map(|marker| disc(marker, tone, dials)).collect(),
            Kind::Gap => gap(chain.as_ref()?, first, tone, dials)?,
            Kind::Trunk | Kind::Tongue | Kind::Fringe | Kind::Curl | Kind::Flicker => {
                tongue(chain.as_ref()?, first, part, tone, dials)?
            }
            Kind::Ember | Kind::Burner => return None,
        };
        let widest = knots.iter().map(|knot| knot.radius).reduce(f32::max).filter(|&widest| widest > 0.0)?;
        let fillet = (fillet * sharing).min(widest);
        // A loose curl would cut up the whip that it drifts across.
        let casts_shadow = tone == 0 && part.kind != Kind::Curl && part.depth != 0.0;
        Some(Strand { key, tone, is_gap, is_bed, casts_shadow, scale, fillet, knots })
    };
    let mut strands = Vec::from_iter((0..TONES).filter_map(strand));
    for marker in markers.iter().filter(|it| Part::of(it).is_some_and(|part| part.licks_from.is_some())) {
        for (tone, disc) in (0..TONES).filter_map(|tone| Some((tone, disc(marker, tone, dials)?))) {
            strands.extend((0..LICKS).filter_map(|index| {
                let (key, knots) =
                    ([random::mix(marker.id, index), marker.copy.into()], lick(marker, disc, tone, index)?);
                let fillet = (fillet * STRAND.slight_fillet.at(1.0) as f32).min(knots[0].radius);
                Some(Strand { key, tone, is_gap, is_bed: false, casts_shadow: false, scale, fillet, knots })
            }));
        }
    }
    strands
}

/// A factor on how far a tone reaches, and a milder one on its girth.
pub fn warmth(tone: usize, dials: &Dials) -> [f32; 2] {
    let lean = (dials.heat - 0.5) * tone as f32 / (TONES - 1) as f32;
    [1.0 + 1.7 * lean, 1.0 + 0.8 * lean]
}

/// A factor on the girth of a tone in a cool flame, which has no core.
pub fn chill(tone: usize, part: &Part) -> f32 {
    (1.0 - STRAND.chill[tone] * (1.0 - part.heat)).clamp(0.0, 1.0)
}
