//! Which chains a burner pays out, and when. Times are its beats, and lengths are its radii.

use std::ops::Range;

use super::sway::Sway;
use super::{Kind, curl};
use crate::geom::random;

/// A chain has about this many markers to a beat.
const MARKERS_A_BEAT: f32 = 3.5;
/// A chain starts up to this long before or after its beat.
const JITTER: f32 = 0.22;
/// How far a chain's length, girth and span go together, so that there are big, medium and small.
const KINSHIP: f32 = 0.7;

/// A chain that comes again and again, on each side in turn. Each pair is a range that chance picks from.
pub struct Pattern {
    pub kind: Kind,
    every: f32,
    first: f32,
    chance: f32,
    /// Only some burners have it. See `burner::detail`.
    is_detail: bool,
    /// For how long it is paid out, or how long a curl is.
    length: [f32; 2],
    girth: [f32; 2],
    /// How long its tail lasts, in the material's lives.
    span: [f32; 2],
    pub heat: f32,
    /// How far to the side it goes, or at how many radians a curl leaves.
    lane: [f32; 2],
    /// How much further out than its lane its tip goes.
    pub rake: f32,
    pub sway: Sway,
    /// The share of its time for which a curl keeps up with its stroke.
    pub cling: f32,
}

/// One turn of a pattern.
pub struct Chain {
    pub pattern: &'static Pattern,
    pub key: u64,
    start: f32,
    pub length: f32,
    pub girth: f32,
    pub span: f32,
    pub lane: f32,
}

const TRUNK: Pattern = Pattern {
    kind: Kind::Trunk,
    every: 2.0,
    first: 0.0,
    chance: 1.0,
    is_detail: false,
    length: [3.1, 3.6],
    girth: [0.95, 1.1],
    span: [1.2, 1.7],
    heat: 1.0,
    lane: [0.0, 0.2],
    rake: 0.1,
    sway: Sway { lane: 0.0, root: 0.5, peel: 0.7, tuck: 0.8, height: 0.52, phase: 0.0, ripple: 0.25, wag: 0.0 },
    cling: 0.0,
};
/// Each leaves as the trunk swings away from its side, so that a scoop opens between them.
const TONGUE: Pattern = Pattern {
    kind: Kind::Tongue,
    every: 1.0,
    first: 0.05,
    length: [2.2, 2.8],
    girth: [0.5, 0.72],
    span: [0.85, 1.4],
    heat: 0.9,
    lane: [0.85, 1.2],
    ..TRUNK
};
const FLICKER: Pattern = Pattern {
    kind: Kind::Flicker,
    chance: 0.4,
    length: [1.2, 1.5],
    girth: [0.26, 0.34],
    span: [0.55, 0.9],
    heat: 0.7,
    lane: [-1.1, -1.25],
    ..TONGUE
};
const GAP: Pattern = Pattern {
    kind: Kind::Gap,
    every: 1.5,
    first: 1.2,
    length: [0.9, 1.3],
    girth: [0.22, 0.34],
    span: [1.4, 1.75],
    lane: [0.1, 0.5],
    ..TRUNK
};
const EMBER: Pattern = Pattern {
    kind: Kind::Ember,
    every: 0.3,
    first: 0.3,
    length: [0.0, 0.0],
    girth: [0.04, 0.085],
    span: [1.3, 2.1],
    lane: [0.3, 1.6],
    ..TRUNK
};

/// A fire on a disc.
pub const DISC: &[Pattern] = &[
    TRUNK,
    TONGUE,
    FLICKER,
    GAP,
    EMBER,
    Pattern {
        is_detail: true,
        every: 0.4,
        first: 0.2,
        length: [1.1, 1.7],
        girth: [0.34, 0.52],
        span: [0.7, 1.6],
        heat: 1.15,
        lane: [0.1, 1.05],
        ..TONGUE
    },
    Pattern {
        is_detail: true,
        every: 0.3,
        first: 0.2,
        chance: 1.0,
        length: [0.7, 1.1],
        girth: [0.22, 0.34],
        span: [0.45, 0.9],
        heat: 1.0,
        lane: [0.95, 1.25],
        ..FLICKER
    },
    Pattern { is_detail: true, every: 0.6, length: [0.5, 0.9], girth: [0.1, 0.18], span: [0.9, 1.5], ..GAP },
    Pattern { is_detail: true, every: 0.1, girth: [0.02, 0.045], ..EMBER },
];

/// The low fire beside one that stands on something. Flickers and gaps would be crumbs at its size.
pub const SKIRT: &[Pattern] =
    &[Pattern { every: 1.3, length: [2.2, 2.8], span: [0.6, 0.95], lane: [0.2, 0.6], ..TRUNK }];

const FEATHER: Pattern = Pattern {
    every: 1.5,
    length: [4.4, 5.6],
    girth: [0.9, 1.0],
    span: [0.26, 0.36],
    lane: [0.1, 0.42],
    rake: 1.45,
    sway: Sway { root: 0.3, peel: 1.0, tuck: 0.0, height: 0.5, ripple: -1.3, wag: 0.8, ..TRUNK.sway },
    ..TRUNK
};

/// The mouth of a stroke: long flames that overlap like feathers. Hot ones run together down the middle, and cool ones
/// trail their tips out to each side. Curls that soon let go keep its tail from being a needle.
pub const MOUTH: &[Pattern] = &[
    FEATHER,
    Pattern { every: 1.7, first: 1.0, length: [2.6, 3.8], girth: [0.8, 1.15], heat: 0.6, lane: [0.5, 0.85], ..FEATHER },
    Pattern {
        every: 2.2,
        first: 2.0,
        chance: 0.75,
        length: [4.2, 6.5],
        girth: [0.55, 0.9],
        span: [0.3, 0.45],
        heat: 0.75,
        lane: [0.25, 0.5],
        cling: 0.4,
        ..CURL
    },
];

const CURL: Pattern = Pattern {
    kind: Kind::Curl,
    every: 1.5,
    chance: 0.7,
    length: [6.0, 8.2],
    girth: [0.62, 0.95],
    span: [0.34, 0.48],
    heat: 0.85,
    lane: [0.2, 0.36],
    cling: 0.9,
    ..TRUNK
};
const SPARK: Pattern = Pattern { every: 1.3, girth: [0.06, 0.12], span: [0.7, 1.3], lane: [1.2, 2.4], ..EMBER };

/// A burner that rides along a stroke: big, medium and small curls, and tongues that stand up where it is slow.
pub const CARRIED: &[Pattern] = &[
    Pattern {
        every: 3.1,
        chance: 0.45,
        length: [9.0, 11.5],
        girth: [1.1, 1.4],
        span: [0.48, 0.62],
        cling: 0.7,
        ..CURL
    },
    CURL,
    Pattern {
        every: 1.1,
        chance: 0.12,
        length: [4.0, 5.2],
        girth: [0.3, 0.42],
        span: [0.25, 0.4],
        lane: [0.35, 0.5],
        cling: 0.6,
        ..CURL
    },
    Pattern {
        kind: Kind::Fringe,
        is_detail: true,
        every: 0.9,
        girth: [0.9, 1.4],
        span: [0.8, 1.35],
        heat: 0.92,
        lane: [0.1, 1.1],
        ..TONGUE
    },
    SPARK,
];

/// The burner at the head of a whip. Its curls keep up with it, as a mane.
pub const HEAD: &[Pattern] = &[
    Pattern {
        every: 0.8,
        first: 0.1,
        chance: 1.0,
        length: [6.0, 8.5],
        girth: [0.75, 1.0],
        span: [0.36, 0.52],
        heat: 0.95,
        lane: [0.22, 0.4],
        cling: 1.8,
        ..CURL
    },
    Pattern {
        every: 0.5,
        first: 0.0,
        chance: 1.0,
        length: [3.6, 4.8],
        girth: [0.6, 0.85],
        span: [0.25, 0.35],
        heat: 1.4,
        lane: [0.25, 0.45],
        cling: 3.5,
        ..CURL
    },
    SPARK,
];

/// The same as it flies off the end of its stroke, and bursts.
pub const CRACK: &[Pattern] = &[
    Pattern {
        every: 0.085,
        chance: 1.0,
        length: [4.5, 9.0],
        girth: [0.45, 0.85],
        span: [0.26, 0.38],
        heat: 1.3,
        lane: [1.5, 2.9],
        cling: 0.2,
        ..CURL
    },
    Pattern { every: 0.08, lane: [1.0, 5.0], ..SPARK },
];

/// One that has run into a solid. Its curls fan out along that.
pub const SPLASH: &[Pattern] = &[
    Pattern {
        every: 0.38,
        chance: 1.0,
        length: [6.0, 10.0],
        girth: [0.9, 1.35],
        span: [0.5, 0.75],
        heat: 0.9,
        lane: [1.0, 1.4],
        cling: 0.2,
        ..CURL
    },
    SPARK,
];

/// One burner among many in a body.
pub const CROWD: &[Pattern] = &[
    Pattern {
        kind: Kind::Fringe,
        every: 1.4,
        first: 0.0,
        length: [2.0, 2.8],
        girth: [0.8, 1.15],
        heat: 0.8,
        lane: [0.1, 0.6],
        ..TONGUE
    },
    Pattern { every: 3.0, ..GAP },
    Pattern { every: 1.0, ..EMBER },
];

/// One in a mould. Its tongues have fine roots, since round ones would stud the shape with bright spots.
pub const MOULD: &[Pattern] = &[
    Pattern {
        kind: Kind::Fringe,
        every: 1.5,
        first: 0.0,
        length: [1.7, 2.8],
        girth: [0.65, 1.1],
        heat: 1.12,
        lane: [0.1, 0.6],
        sway: Sway { height: 0.42, ..TRUNK.sway },
        ..TONGUE
    },
    Pattern { every: 3.0, chance: 0.2, girth: [0.14, 0.22], ..GAP },
    Pattern { every: 1.2, span: [1.2, 1.9], ..EMBER },
];

/// The chains that may have a marker between two readings of the clock of the burner with this key. It has this share
/// of the `detail`.
pub fn chains(patterns: &'static [Pattern], key: u64, clock: Range<f32>, detail: f32) -> impl Iterator<Item = Chain> {
    patterns.iter().zip(0..).flat_map(move |(pattern, number)| {
        let turn_at = |time: f32| ((time - pattern.first) / pattern.every).max(0.0) as u64;
        let turns = turn_at(clock.start - pattern.length[1] - JITTER)..=turn_at(clock.end + JITTER);
        let chains = turns.map(move |turn| pattern.chain(random::mix(random::mix(key, number), turn), turn, key & 1));
        let chance = pattern.chance * if pattern.is_detail { detail } else { 1.0 };
        chains.filter(move |chain| random::unit(chain.key, 0) < chance)
    })
}

impl Pattern {
    /// Its `hand` says which side comes first.
    fn chain(&'static self, key: u64, turn: u64, hand: u64) -> Chain {
        let pick = |salt, [low, high]: [f32; 2]| low + (high - low) * random::unit(key, salt);
        let sized = |salt, range| KINSHIP * pick(6, range) + (1.0 - KINSHIP) * pick(salt, range);
        Chain {
            pattern: self,
            key,
            start: self.first + turn as f32 * self.every + if turn > 0 { pick(1, [-JITTER, JITTER]) } else { 0.0 },
            length: sized(2, self.length),
            girth: sized(4, self.girth),
            span: sized(5, self.span),
            lane: pick(3, self.lane) * if (turn + hand).is_multiple_of(2) { -1.0 } else { 1.0 },
        }
    }
}

/// One of a chain's markers.
pub struct Link {
    pub index: u64,
    /// From 0 for the first to 1 for the last.
    pub fraction: f32,
    /// When it is born.
    pub time: f32,
}

impl Chain {
    /// Those that are born between two readings of the clock.
    pub fn links(&self, clock: Range<f32>) -> impl Iterator<Item = Link> {
        let is_curl = self.pattern.kind == Kind::Curl;
        let (last, beats) =
            if is_curl { (curl::PIECES as f32, 0.0) } else { ((self.length * MARKERS_A_BEAT).ceil(), self.length) };
        let link = move |index: u64| {
            let fraction = index as f32 / last.max(1.0);
            Link { index, fraction, time: self.start + fraction * beats }
        };
        (0..=last as u64).map(link).filter(move |link| clock.contains(&link.time))
    }
}
