//! Particles picked to carry a mark, so that the mark travels with the flow and stays put when the liquid rests.

use kurbo::{Point, Vec2};

use super::dials::Dials;
use super::surface::{FreeSurface, SurfacePoint};
use crate::geom::random;
use crate::look::tuning::{Lerp, Smoothstep, settings};
use crate::look::{position, velocity};
use crate::take::record::Particle;

settings! {
    ANCHOR: AnchorSettings {
        /// No kind of mark takes more than one anchor from this much liquid.
        min_area: f64 = 90.0,
        /// A mark that has shrunk to this size is left out.
        min_size: f64 = 0.08,
        /// By its particle's weight, so that a mark goes with liquid that fades.
        weight: Smoothstep = Smoothstep(0.0, 0.5),
        /// Two marks leave each other alone at this many times the sum of their radii.
        clearance: f64 = 1.3,
        /// The later one's size, by their distance as a fraction of that.
        crowded: Smoothstep = Smoothstep(0.5, 1.0),
        /// How much the earlier one counts, by its own size.
        crowding: Smoothstep = Smoothstep(0.0, 0.6),
    }
}

/// Each kind picks anchors of its own. Its number is hashed, so a new kind goes at the end.
#[derive(Clone, Copy)]
pub enum MarkKind {
    Hook,
    Hole,
    Shadow,
    Rim,
    Sliver,
    Glint,
    Ripple,
    FlowLine,
    Lobe,
    Bubble,
    Drop,
    Billow,
    Lace,
    DarkStreak,
    PaleStreak,
    WhiteStreak,
    Shed,
    Slit,
}

/// How one kind of mark is strewn through the liquid.
#[derive(Clone, Copy)]
pub struct Scatter {
    pub kind: MarkKind,
    /// The area of liquid for each anchor.
    pub area: f64,
    /// About the distance that its marks keep from each other.
    pub spacing: f64,
}

/// The marks of one kind appear one by one as their dial is turned up, each from a random setting of the dial.
#[derive(Clone, Copy)]
pub struct Onset {
    /// The highest such setting.
    pub latest: f64,
    /// How much more of the dial a mark takes to reach its full size.
    pub growth: f64,
}

impl Onset {
    #[inline]
    pub fn at(self, dial: f64, random: f64) -> f64 {
        Smoothstep(0.0, self.growth).at(dial - self.latest * random)
    }
}

#[derive(Clone, Copy)]
pub struct Anchor<'a> {
    pub particle: &'a Particle,
    pub at: Point,
    key: u64,
    /// From 0, where its mark has shrunk away, to 1.
    pub size: f64,
}

impl Anchor<'_> {
    pub fn velocity(&self) -> Vec2 {
        velocity(self.particle)
    }

    /// Its `index`th random number in `0..1`, which is the same for life.
    #[inline]
    pub fn random(&self, index: u64) -> f64 {
        random::chance(self.key, index)
    }
}

/// The particles of a cluster that may carry marks.
pub struct Anchors<'a> {
    all: Vec<Anchor<'a>>,
    /// The area of liquid that each stands for.
    area: f64,
    unit: f64,
}

impl<'a> Anchors<'a> {
    /// `shown` is a factor on the size of every mark at a place.
    pub fn among(particles: &[&'a Particle], shown: impl Fn(Point) -> f64, dials: &Dials) -> Self {
        let own = (dials.spacing / dials.unit).powi(2);
        let anchor = |&particle: &&'a Particle| Anchor {
            particle,
            at: position(particle),
            key: random::mix(dials.seed, particle.id),
            size: 1.0,
        };
        let max_key = (own / ANCHOR.min_area * u64::MAX as f64) as u64;
        let all = particles.iter().map(anchor).filter(|anchor| anchor.key <= max_key);
        let all = all.map(|anchor| Anchor { size: shown(anchor.at), ..anchor });
        Self { all: all.collect(), area: own.max(ANCHOR.min_area), unit: dials.unit }
    }

    pub fn join(mut self, other: Self) -> Self {
        self.all.extend(other.all);
        self
    }

    /// One for about every `area` of liquid, less those to which `size` gives none. Their order never changes.
    pub fn pick(&self, kind: MarkKind, area: f64, size: impl Fn(&Anchor) -> f64) -> Vec<Anchor<'a>> {
        let own = self.all.iter().map(|anchor| Anchor { key: random::mix(anchor.key, kind as u64), ..*anchor });
        let sized = own.filter(|anchor| anchor.random(u64::MAX) * area < self.area).map(|anchor| Anchor {
            size: anchor.size * size(&anchor) * ANCHOR.weight.at(anchor.particle.weight.into()),
            ..anchor
        });
        let mut picked: Vec<_> = sized.filter(|anchor| anchor.size > ANCHOR.min_size).collect();
        picked.sort_by_key(|anchor| anchor.key);
        picked
    }

    /// Picks and spaces out anchors, and gives each with the nearest point of the surface.
    pub fn under(
        &self,
        surface: &FreeSurface,
        Scatter { kind, area, spacing }: Scatter,
        size: impl Fn(&Anchor, SurfacePoint) -> f64,
    ) -> Vec<(Anchor<'a>, SurfacePoint)> {
        let picked = self.pick(kind, area, |anchor| surface.nearest(anchor.at).map_or(0.0, |near| size(anchor, near)));
        let spaced = space_out(picked, |_| 0.5 * spacing * self.unit).into_iter();
        spaced.filter_map(|anchor| Some((anchor, surface.nearest(anchor.at)?))).collect()
    }
}

/// Shrinks each anchor's mark as it nears one that came before it.
pub fn space_out<'a>(anchors: Vec<Anchor<'a>>, radius: impl Fn(&Anchor) -> f64) -> Vec<Anchor<'a>> {
    let mut taken: Vec<(Point, f64, f64)> = Vec::new();
    let spaced = |mut anchor: Anchor<'a>| {
        let (at, own) = (anchor.at, radius(&anchor));
        for &(other, theirs, size) in &taken {
            let clear = ANCHOR.clearance * (own + theirs);
            if at.distance_squared(other) < clear * clear {
                let crowded = ANCHOR.crowded.times(clear).at(at.distance(other));
                anchor.size *= Lerp(1.0, crowded).at(ANCHOR.crowding.at(size));
            }
        }
        (anchor.size > ANCHOR.min_size).then(|| {
            taken.push((at, own, anchor.size));
            anchor
        })
    };
    anchors.into_iter().filter_map(spaced).collect()
}
